//! The chat completion's JSON: strict in what is sent, lenient in what is read.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::rejection::Rejection;
use crate::{
    chat::{Bill, Ending, Prompt, Task, Turn},
    config::{ModelSettings, Provider},
    model::traits::Photo,
};

/// OpenAI's newer models refuse the older name, which is the only one that many others know.
const LIMIT: &str = "max_tokens";
const NEWER_LIMIT: &str = "max_completion_tokens";
const REASONING: [&str; 3] = ["reasoning", "reasoning_effort", "thinking"];

pub fn model_for<'a>(settings: &'a ModelSettings, task: &'a Task) -> &'a str {
    let named = match task {
        Task::Message | Task::MessageWithPhotos { .. } | Task::Caption(_) => None,
        Task::File(_) | Task::Link(_) | Task::Tool(_) => None,
        Task::Transcription(_) => settings.transcription.as_deref(),
        Task::Helper | Task::Extraction { .. } | Task::Reading { .. } => settings.helper.as_deref(),
        Task::Opinion { model, .. } => model.as_deref(),
    };
    named.unwrap_or(settings.name())
}

pub fn messages(system: &str, turns: &[Turn]) -> Vec<Value> {
    let turns = turns.iter().map(|turn| json!({"role": turn.role, "content": turn.text}));
    [json!({"role": "system", "content": system})].into_iter().chain(turns).collect()
}

/// It offers no tools.
pub fn request(settings: &ModelSettings, prompt: &Prompt) -> Value {
    let messages = messages(&prompt.system, &prompt.alternating_turns());
    let model = model_for(settings, &prompt.task);
    let mut body = json!({"model": model, "messages": messages});
    let sets_reasoning = REASONING.iter().any(|name| settings.extra_body.contains_key(*name));
    let preset = Provider::at(settings.url()).filter(|it| it.model == model && !sets_reasoning);
    for (key, value) in preset.iter().flat_map(Provider::request_fields) {
        body[key] = value;
    }
    if ![LIMIT, NEWER_LIMIT].iter().any(|name| settings.extra_body.contains_key(*name)) {
        let name = if settings.is_openai() { NEWER_LIMIT } else { LIMIT };
        body[name] = settings.max_reply_tokens.get().into();
    }
    if let Task::Extraction { schema: Some(schema) } | Task::Reading { schema: Some(schema) } =
        &prompt.task
    {
        // A strict schema may have no optional field, and a reading is shorter for leaving them out.
        let (name, strict) =
            if prompt.task.is_reading() { ("reading", false) } else { ("findings", true) };
        let format = json!({"name": name, "strict": strict, "schema": schema});
        body["response_format"] = json!({"type": "json_schema", "json_schema": format});
        // Both call for the likeliest words. OpenAI's reasoning models refuse the setting.
        if !settings.is_openai() {
            body["temperature"] = 0.into();
        }
    }
    for (key, value) in &settings.extra_body {
        body[key] = value.clone();
    }
    body
}

/// A model writes an object's fields in the order of its schema's `properties`, which a `Value`
/// sorts by name. This sends them in the order of `required`.
pub struct InOrder<'a> {
    value: &'a Value,
    keys: &'a [Value],
}

pub fn in_order(value: &Value) -> InOrder<'_> {
    InOrder { value, keys: &[] }
}

impl Serialize for InOrder<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Value::Object(fields) = self.value else { return self.value.serialize(out) };
        let required = self.value["required"].as_array();
        let mut fields = Vec::from_iter(fields);
        fields
            .sort_by_key(|(key, _)| self.keys.iter().take_while(|&it| it != key.as_str()).count());
        out.collect_map(fields.into_iter().map(|(key, value)| {
            let keys = required.filter(|_| key == "properties").map_or(&[][..], Vec::as_slice);
            (key, InOrder { value, keys })
        }))
    }
}

/// Without photos the content stays a string, which is all that some servers read.
pub fn attach(request: &mut Value, photos: Vec<Photo>) {
    let mut turns = request["messages"].as_array_mut().into_iter().flatten();
    let Some(turn) = turns.rfind(|turn| turn["role"] == "user").filter(|_| !photos.is_empty())
    else {
        return;
    };
    let words = json!({"type": "text", "text": turn["content"].take()});
    let picture = |photo: Photo| json!({"type": "image_url", "image_url": {"url": photo.data_url}});
    turn["content"] = [words].into_iter().chain(photos.into_iter().map(picture)).collect();
}

/// For a model that takes no system role, that text opens the first turn.
pub fn fold_system(request: &mut Value) {
    let Some(messages) = request["messages"].as_array_mut() else { return };
    let [system, first, ..] = &mut messages[..] else { return };
    let words = match &mut first["content"] {
        Value::Array(parts) => &mut parts[0]["text"],
        text => text,
    };
    *words =
        [&system["content"], words].map(|it| it.as_str().unwrap_or_default()).join("\n\n").into();
    messages.remove(0);
}

/// The text alone: reasoning comes in other fields, or in parts of another type.
pub fn content(body: &Value) -> String {
    let message = &body["choices"][0]["message"];
    match &message["content"] {
        Value::String(text) => text.clone(),
        Value::Array(parts) => {
            let spoken = parts.iter().filter(|part| part["type"] == "text");
            spoken.filter_map(|part| part["text"].as_str()).collect()
        }
        _ => message["refusal"].as_str().unwrap_or_default().to_owned(),
    }
}

pub fn ending(body: &Value) -> Ending {
    match body["choices"][0]["finish_reason"].as_str() {
        Some("length") => Ending::TokenLimit,
        _ => Ending::Finished,
    }
}

/// A server that does not count may send zeros.
pub fn tokens(body: &Value) -> Option<Bill> {
    let count = |paths: &[&str]| {
        let counts = paths.iter().filter_map(|path| body["usage"].pointer(path)?.as_u64());
        counts.filter(|&it| u32::try_from(it).is_ok()).max().unwrap_or(0)
    };
    let prompt = count(&["/prompt_tokens", "/input_tokens"]);
    let cached = count(&[
        "/prompt_tokens_details/cached_tokens",
        "/prompt_cache_hit_tokens",
        "/cached_tokens",
    ]);
    // Some count the reasoning, which is paid for as output, only in the total.
    let rest = count(&["/total_tokens"]).saturating_sub(prompt);
    let output = count(&["/completion_tokens", "/output_tokens"]).max(rest);
    (prompt > 0).then(|| Bill::counted(prompt, cached, output))
}

/// Some gateways answer 200 with an error, beside the choices or inside one, whose code is the
/// status that they meant.
pub fn rejection_in(body: &Value) -> Option<Rejection> {
    let choice = &body["choices"][0];
    let reason = choice["finish_reason"].as_str().unwrap_or_default();
    let is_broken_off = matches!(
        reason,
        "error" | "abort" | "aborted" | "content_filter" | "insufficient_system_resource"
    );
    let error = match [&body["error"], &choice["error"]] {
        [Value::Null, Value::Null] if is_broken_off => json!({"message": reason}),
        [Value::Null, Value::Null] => return None,
        [Value::Null, error] | [error, _] => error.clone(),
    };
    let status = error["code"].as_u64().and_then(|code| code.try_into().ok());
    let (status, body) = (status.unwrap_or(500), json!({"error": error}));
    Some(Rejection { status, retry_after: None, body })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_goes_by_the_name_that_the_provider_knows() {
        let limits = |toml: &str| {
            let prompt = Prompt::default();
            let body = request(&toml::from_str(toml).unwrap(), &prompt);
            (body[LIMIT].as_u64(), body[NEWER_LIMIT].as_u64())
        };
        let local = "base_url = 'http://127.0.0.1:1/v1'\n";
        assert_eq!(limits("api_key = 'k'"), (None, Some(1024)));
        assert_eq!(limits(local), (Some(1024), None));
        assert_eq!(limits(&format!("{local}extra_body.{NEWER_LIMIT} = 9")), (None, Some(9)));
    }

    #[test]
    fn a_providers_usual_model_is_asked_not_to_reason_unless_the_operator_says() {
        let sent = |toml: &str| {
            let prompt = Prompt::default();
            request(&toml::from_str(toml).unwrap(), &prompt)
        };
        assert_eq!(sent("")["reasoning_effort"], "none");
        assert_eq!(sent("extra_body.reasoning_effort = 'low'")["reasoning_effort"], "low");
        assert_eq!(sent("name = 'another'")["reasoning_effort"], Value::Null);
        let routed = sent("base_url = 'https://openrouter.ai/api/v1'");
        assert_eq!(
            [&routed["model"], &routed["reasoning"]["effort"]],
            ["openai/gpt-6-luna", "none"]
        );
        let direct = sent("base_url = 'https://api.deepseek.com'");
        assert_eq!([&direct["model"], &direct["thinking"]["type"]], ["deepseek-flash", "disabled"]);
    }

    #[test]
    fn each_task_goes_to_its_own_model_or_else_to_the_one_that_writes() {
        let models = |toml: &str, judge: Option<&str>| {
            let (model, timeout) = (judge.map(str::to_owned), std::time::Duration::ZERO);
            let tasks = [Task::Message, Task::Helper, Task::Opinion { model, timeout }];
            tasks.map(|task| {
                let prompt = Prompt::bare(task);
                request(&toml::from_str(toml).unwrap(), &prompt)["model"].take()
            })
        };
        assert_eq!(models("name = 'a'\nhelper = 'b'", Some("c")), ["a", "b", "c"]);
        assert_eq!(models("name = 'a'", None), ["a"; 3]);
    }

    #[test]
    fn a_schemas_properties_go_in_the_order_of_its_required_keys() {
        let schema = json!({"items": {"properties": {"a": 1, "b": 2}, "required": ["b", "a"]}});
        let sent = serde_json::to_string(&in_order(&schema)).unwrap();
        assert_eq!(sent, r#"{"items":{"properties":{"b":2,"a":1},"required":["b","a"]}}"#);
    }

    #[test]
    fn photos_join_the_last_turn_of_the_user() {
        let turn = |text| json!({"role": "user", "content": text});
        let mut request = json!({"messages": [turn("hi"), turn("look")]});
        attach(&mut request, Vec::new());
        attach(&mut request, vec![Photo { data_url: "data:".to_owned() }]);
        let parts = json!([{"type": "text", "text": "look"}, {"type": "image_url", "image_url": {"url": "data:"}}]);
        assert_eq!(request["messages"], json!([turn("hi"), {"role": "user", "content": parts}]));
    }

    #[test]
    fn tokens_are_known_only_if_the_provider_has_counted_them() {
        let counted = |it| tokens(&json!({"usage": {"prompt_tokens": it, "completion_tokens": 7}}));
        assert_eq!(counted(json!(90)), Some(Bill::counted(90, 0, 7)));
        assert_eq!([json!(0), json!(-1), json!(null), json!(1_u64 << 40)].map(counted), [None; 4]);
    }

    #[test]
    fn cached_tokens_and_reasoning_are_found_where_each_provider_puts_them() {
        for mut usage in [
            json!({"completion_tokens": 30, "prompt_tokens_details": {"cached_tokens": 64}}),
            json!({"completion_tokens": 30, "prompt_cache_hit_tokens": 64, "prompt_tokens_details": null}),
            json!({"completion_tokens": 5, "total_tokens": 120, "cached_tokens": 64}),
        ] {
            usage["prompt_tokens"] = json!(90);
            assert_eq!(tokens(&json!({"usage": usage})), Some(Bill::counted(90, 64, 30)));
        }
    }

    #[test]
    fn only_spoken_content_is_read() {
        let said = |message| content(&json!({"choices": [{"message": message}]}));
        assert_eq!(said(json!({"content": "hi", "reasoning_content": "plan"})), "hi");
        let parts = json!([{"type": "thinking", "text": "plan"}, {"type": "text", "text": "hi"}]);
        assert_eq!(said(json!({"content": parts})), "hi");
        assert_eq!(said(json!({"content": null})), "");
        assert_eq!(content(&json!([1])), "");
    }
}
