//! The tools as a client's model sees them, and its arguments made ready for an operation.

use std::sync::Arc;

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde_json::Value;
use strum::IntoEnumIterator;

use crate::{
    config::{AgentWords, Grant},
    web::{openapi, operations::Operation},
};

const GROUP_ID: &str = "group_id";

/// Only those that the grant allows.
pub fn list(words: &AgentWords, grant: Option<&Grant>) -> Vec<Tool> {
    let is_allowed = |it: &Operation| it.only_reads() || grant.is_none_or(|it| !it.read_only);
    Operation::iter().filter(is_allowed).filter_map(|it| describe(it, words, grant)).collect()
}

fn describe(operation: Operation, words: &AgentWords, grant: Option<&Grant>) -> Option<Tool> {
    let (own, mut arguments) =
        (words.tools.get(operation.name())?, openapi::arguments_of(operation));
    let has_default = default_scope(operation, grant).is_some();
    if let Some(grant) = grant
        && let Some(Value::String(about)) =
            arguments.pointer_mut("/properties/group_id/description")
    {
        let more = if has_default { &words.one_scope } else { &words.some_scopes };
        *about = format!("{about} {}", more.replace("{}", &grant.listed()));
    }
    arguments["required"].as_array_mut()?.retain(|name| !has_default || name != GROUP_ID);
    let hints = ToolAnnotations::with_title(&own.title)
        .read_only(operation.only_reads())
        .destructive(operation.erases())
        .idempotent(true)
        .open_world(false);
    let object = |schema: Value| schema.as_object().cloned().map(Arc::new);
    let tool = Tool::new(operation.name(), own.description.clone(), object(arguments)?);
    let tool = tool.with_raw_output_schema(object(openapi::answer_of(operation))?);
    Some(tool.with_title(&own.title).with_annotations(hints))
}

/// A client with one scope need not name it, except to erase it.
fn default_scope(operation: Operation, grant: Option<&Grant>) -> Option<String> {
    grant?.only_scope().filter(|_| !operation.erases())
}

/// An unknown argument is refused: a model that wrote `date` for `as_of` would trust the answer.
pub fn complete(
    operation: Operation,
    grant: Option<&Grant>,
    mut given: JsonObject,
) -> Result<Value, String> {
    let schema = openapi::arguments_of(operation);
    let known =
        Vec::from_iter(schema["properties"].as_object().into_iter().flat_map(|it| it.keys()));
    let known = Vec::from_iter(known.into_iter().map(String::as_str));
    given.retain(|_, value| !value.is_null());
    if let Some(unknown) = given.keys().find(|name| !known.contains(&name.as_str())) {
        return Err(format!("{unknown}: there is no such argument; it takes {}", known.join(", ")));
    }
    if let Some(scope) = default_scope(operation, grant).filter(|_| known.contains(&GROUP_ID)) {
        given.entry(GROUP_ID).or_insert(scope.into());
    }
    Ok(given.into())
}
