//! The chat completion's JSON: strict in what is sent, lenient in what is read.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::Photo;
use crate::{
    chat::{Prompt, Role, Task, Turn},
    config::ModelSettings,
};

/// OpenAI's newer models refuse the older name, which is the only one that many others know.
const LIMIT: &str = "max_tokens";
const NEWER_LIMIT: &str = "max_completion_tokens";

pub fn request(settings: &ModelSettings, prompt: &Prompt) -> Value {
    let mut messages = vec![json!({"role": "system", "content": prompt.system})];
    let turns = alternating(&prompt.turns);
    messages.extend(turns.iter().map(|turn| json!({"role": turn.role, "content": turn.text})));
    let named = match &prompt.task {
        Task::Message | Task::MessageWithPhotos { .. } | Task::File(_) => None,
        Task::Transcription(_) => settings.transcription.as_deref(),
        Task::Helper | Task::Extraction { .. } => settings.helper.as_deref(),
        Task::Opinion { model, .. } => model.as_deref(),
    };
    let mut body = json!({"model": named.unwrap_or(settings.name()), "messages": messages});
    if ![LIMIT, NEWER_LIMIT].iter().any(|name| settings.extra_body.contains_key(*name)) {
        let name = if settings.is_openai() { NEWER_LIMIT } else { LIMIT };
        body[name] = settings.max_reply_tokens.get().into();
    }
    if let Task::Extraction { schema: Some(schema) } = &prompt.task {
        let format = json!({"name": "findings", "strict": true, "schema": schema});
        body["response_format"] = json!({"type": "json_schema", "json_schema": format});
        // Notes call for the likeliest words. OpenAI's reasoning models refuse the setting.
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
        fields.sort_by_key(|(key, _)| self.keys.iter().position(|it| it == key.as_str()));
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

/// Many chat templates demand turns that are not empty, alternate, and begin with the user's.
fn alternating(turns: &[Turn]) -> Vec<Turn> {
    let mut merged: Vec<Turn> = Vec::new();
    for turn in turns.iter().filter(|turn| !turn.text.trim().is_empty()) {
        match merged.last_mut() {
            Some(last) if last.role == turn.role => {
                last.text.push('\n');
                last.text.push_str(&turn.text);
            }
            _ => merged.push(turn.clone()),
        }
    }
    if merged.first().is_none_or(|first| first.role != Role::User) {
        merged.insert(0, Turn { role: Role::User, text: "…".to_owned() });
    }
    merged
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

pub fn hit_the_limit(body: &Value) -> bool {
    body["choices"][0]["finish_reason"] == "length"
}

/// Some gateways answer 200 with an error, whose code is the status that they meant.
pub fn error_status(body: &Value) -> Option<u16> {
    let error = body.get("error").filter(|error| !error.is_null())?;
    Some(error["code"].as_u64().and_then(|code| code.try_into().ok()).unwrap_or(200))
}

pub fn error_message(body: &Value) -> &str {
    let in_a_list = &body[0]["error"]["message"];
    [&body["error"]["message"], in_a_list, &body["error"], &body["message"], &body["detail"], body]
        .into_iter()
        .find_map(Value::as_str)
        .unwrap_or("no message")
}

pub fn is_out_of_credit(body: &Value) -> bool {
    body["error"]["code"] == "insufficient_quota"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_alternate_from_the_user_and_none_is_empty() {
        let turn = |role, text: &str| Turn { role, text: text.to_owned() };
        let (user, bot) = (Role::User, Role::Assistant);
        let turns = [turn(bot, "hi"), turn(user, "a"), turn(bot, " "), turn(user, "b")];
        assert_eq!(alternating(&turns), [turn(user, "…"), turn(bot, "hi"), turn(user, "a\nb")]);
    }

    #[test]
    fn the_limit_goes_by_the_name_that_the_provider_knows() {
        let limits = |toml: &str| {
            let prompt = Prompt { task: Task::Message, system: "s".to_owned(), turns: Vec::new() };
            let body = request(&toml::from_str(toml).unwrap(), &prompt);
            (body[LIMIT].as_u64(), body[NEWER_LIMIT].as_u64())
        };
        let local = "base_url = 'http://127.0.0.1:1/v1'\n";
        assert_eq!(limits("api_key = 'k'"), (None, Some(1024)));
        assert_eq!(limits(local), (Some(1024), None));
        assert_eq!(limits(&format!("{local}extra_body.{NEWER_LIMIT} = 9")), (None, Some(9)));
    }

    #[test]
    fn each_task_goes_to_its_own_model_or_else_to_the_one_that_writes() {
        let models = |toml: &str, judge: Option<&str>| {
            let (model, timeout) = (judge.map(str::to_owned), std::time::Duration::ZERO);
            let tasks = [Task::Message, Task::Helper, Task::Opinion { model, timeout }];
            tasks.map(|task| {
                let prompt = Prompt { task, system: String::new(), turns: Vec::new() };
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
    fn only_spoken_content_is_read() {
        let said = |message| content(&json!({"choices": [{"message": message}]}));
        assert_eq!(said(json!({"content": "hi", "reasoning_content": "plan"})), "hi");
        let parts = json!([{"type": "thinking", "text": "plan"}, {"type": "text", "text": "hi"}]);
        assert_eq!(said(json!({"content": parts})), "hi");
        assert_eq!(said(json!({"content": null})), "");
        assert_eq!(content(&json!([1])), "");
    }
}
