//! Tools in a chat completion: offering them, reading the model's calls, and handing back results.

use serde_json::{Map, Value, json};

use super::{
    rejection::{Meaning, Rejection},
    wire,
};
use crate::chat::{Prompt, Tool, ToolCall, ToolId, ToolOffer};

const LONGEST_NAME: usize = 64;
/// Where Google puts the signature of a call.
const SIGNATURE: &str = "extra_content";

/// Makes a plain request one that offers tools.
pub fn offer(request: &mut Value, prompt: &Prompt, offer: &ToolOffer) {
    let system = format!("{}\n{}", prompt.system, offer.guidance);
    let mut messages = wire::messages(&system, &prompt.turns_before_tools());
    for (number, result) in prompt.tools.results.iter().enumerate() {
        // Mistral takes only ids of nine letters and digits.
        let (id, ToolCall { tool, arguments, signature, .. }) =
            (format!("call{number:05}"), &result.call);
        let function =
            json!({"name": name(tool, &offer.tools), "arguments": json!(arguments).to_string()});
        let mut call = json!({"id": id, "type": "function", "function": function});
        if let Some(signature) = signature {
            call[SIGNATURE] = signature.clone();
        }
        messages.push(json!({"role": "assistant", "content": null, "tool_calls": [call]}));
        messages.push(json!({"role": "tool", "tool_call_id": id, "content": result.text}));
    }
    request["messages"] = messages.into();
    request["tools"] = offer.tools.iter().map(|tool| function(tool, &offer.tools)).collect();
}

fn function(tool: &Tool, all: &[Tool]) -> Value {
    let mut parameters = tool.schema.clone();
    // Google refuses the one, and OpenAI an object without the other.
    parameters.remove("$schema");
    parameters.entry("properties").or_insert_with(|| json!({}));
    let (name, description) = (name(&tool.id, all), &tool.description);
    json!({"type": "function", "function": {"name": name, "description": description, "parameters": parameters}})
}

/// Its own, as far as providers allow. Tools that would share one get their server's, and a number.
fn name(id: &ToolId, all: &[Tool]) -> String {
    let fit = |name: &str| -> String {
        let plain = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
        name.chars().map(plain).take(LONGEST_NAME).collect()
    };
    let namesakes = Vec::from_iter(all.iter().filter(|it| fit(&it.id.name) == fit(&id.name)));
    match namesakes.iter().position(|it| it.id == *id).filter(|_| namesakes.len() > 1) {
        Some(place) => fit(&format!("t{place}_{}_{}", id.server, id.name)),
        None => fit(&id.name),
    }
}

/// `None` if it has called only what was not offered, or with arguments that are no object.
pub fn read(body: &Value, offered: &[Tool]) -> Option<Vec<ToolCall>> {
    let all = parsed(body).cloned().unwrap_or_else(|| left_in_text(&wire::content(body)));
    let call = |call: &Value| {
        let function = &call["function"];
        let tool = offered.iter().find(|it| function["name"] == name(&it.id, offered))?;
        let (arguments, signature) =
            (arguments(&function["arguments"])?, call.get(SIGNATURE).cloned());
        Some(ToolCall { tool: tool.id.clone(), arguments, effect: tool.effect, signature })
    };
    Some(Vec::from_iter(all.iter().filter_map(call))).filter(|it| all.is_empty() || !it.is_empty())
}

pub fn parsed(body: &Value) -> Option<&Vec<Value>> {
    body["choices"][0]["message"]["tool_calls"].as_array().filter(|it| !it.is_empty())
}

/// Local servers parse a call only for the models that they know, and pass on the markup of others.
fn left_in_text(content: &str) -> Vec<Value> {
    let after_reasoning = content.rsplit("</think>").next().unwrap_or(content);
    let call = |marked: &str| {
        let json = marked.split("</tool_call>").next().unwrap_or(marked);
        json!({"function": serde_json::from_str::<Value>(json).unwrap_or_default()})
    };
    after_reasoning.split("<tool_call>").skip(1).map(call).collect()
}

/// They should be JSON in a string, but some servers send the object, or nothing for none.
fn arguments(sent: &Value) -> Option<Map<String, Value>> {
    match sent {
        Value::Object(arguments) => Some(arguments.clone()),
        Value::String(text) if !text.trim().is_empty() => serde_json::from_str(text).ok(),
        Value::String(_) | Value::Null => Some(Map::new()),
        _ => None,
    }
}

/// Whether the same request may well be taken without its tools.
pub fn may_be_why(rejection: &Rejection) -> bool {
    let meaning = rejection.meaning();
    let is_named = says(rejection, &["tool", "function"]) && rejection.status != 429;
    is_named && meaning != Meaning::DeadKey
        || matches!(meaning, Meaning::Other | Meaning::NoSystemRole)
}

pub fn are_unsupported(rejection: &Rejection) -> bool {
    says(rejection, &["tool", "function"])
        && says(rejection, &["support", "enable", "requires --"])
        && !says(rejection, &["schema", "parameters"])
}

fn says(rejection: &Rejection, any_of: &[&str]) -> bool {
    let message = rejection.message().to_lowercase();
    !message.trim_start().starts_with('<') && any_of.iter().any(|word| message.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chat::Effect;

    fn tool(server: &str, name: &str) -> Tool {
        let id = ToolId { server: server.to_owned(), name: name.to_owned() };
        Tool { id, description: String::new(), schema: Map::new(), effect: Effect::Reads }
    }

    #[test]
    fn each_tool_has_a_name_of_its_own_that_providers_take() {
        let all = [tool("web", "search"), tool("mail", "search"), tool("sky", "today.rain")];
        let names = all.each_ref().map(|it| name(&it.id, &all));
        assert_eq!(names, ["t0_web_search", "t1_mail_search", "today_rain"]);
    }

    #[test]
    fn a_call_that_the_server_has_left_in_the_text_counts_unless_it_is_only_a_thought() {
        let call = r#"<tool_call>{"name": "rain", "arguments": {"city": "Oslo"}}</tool_call>"#;
        let count = |content: String| {
            let body = json!({"choices": [{"message": {"content": content}}]});
            read(&body, &[tool("sky", "rain")]).map(|calls| calls.len())
        };
        assert_eq!(count(format!("Let me look.\n{call}")), Some(1));
        assert_eq!(count(format!("<think>{call}</think>No idea.")), Some(0));
        assert_eq!(count(call.replace('}', "")), None);
    }

    #[test]
    fn only_a_sound_call_of_what_was_offered_counts() {
        let count = |name: &str, arguments: Value| {
            let calls = json!([{"function": {"name": name, "arguments": arguments}}]);
            let body = json!({"choices": [{"message": {"tool_calls": calls}}]});
            read(&body, &[tool("sky", "rain")]).map(|calls| calls[0].arguments.len())
        };
        assert_eq!(count("rain", json!(r#"{"city": "Oslo"}"#)), Some(1));
        assert_eq!(count("rain", json!({"city": "Oslo"})), Some(1));
        assert_eq!(count("rain", json!("")), Some(0));
        assert_eq!(count("rain", json!(r#"{"city": "Os"#)), None);
        assert_eq!(count("erase", json!("{}")), None);
    }
}
