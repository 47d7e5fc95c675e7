//! The OpenAPI description, which also gives the MCP tools their schemas.

use std::sync::LazyLock;

use serde_json::{Map, Value, json};

use super::{chosen, operations::Operation};

pub const TEXT: &str = include_str!("../../docs/openapi.json");

static DESCRIPTION: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(TEXT).expect("the description is fixed"));

/// All of an operation's arguments as one object, wherever its route takes them. The character is
/// left out, since an MCP client is connected to one.
pub fn arguments_of(operation: Operation) -> Value {
    let route = route_of(operation);
    let body = &route["requestBody"]["content"]["application/json"]["schema"];
    let mut properties = body["properties"].as_object().cloned().unwrap_or_default();
    let mut required = body["required"].as_array().cloned().unwrap_or_default();
    for parameter in route["parameters"].as_array().into_iter().flatten() {
        let (name, mut schema) = (&parameter["name"], parameter["schema"].clone());
        schema["description"] = parameter["description"].clone();
        properties.insert(name.as_str().unwrap_or_default().to_owned(), schema);
        required.extend((parameter["required"] == true).then(|| name.clone()));
    }
    properties.remove(chosen::PARAMETER);
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

pub fn answer_of(operation: Operation) -> Value {
    route_of(operation)["responses"]["200"]["content"]["application/json"]["schema"].take()
}

fn route_of(operation: Operation) -> Value {
    let paths = DESCRIPTION["paths"].as_object().into_iter().flat_map(Map::values);
    let mut routes = paths.filter_map(Value::as_object).flat_map(Map::values);
    routes.find(|it| it["operationId"] == operation.name()).map(inlined).unwrap_or_default()
}

/// With each `$ref` replaced by what it points to, since not every client follows them.
fn inlined(value: &Value) -> Value {
    let target = value["$ref"].as_str().and_then(|it| DESCRIPTION.pointer(it.strip_prefix('#')?));
    match target.unwrap_or(value) {
        Value::Object(fields) => fields.iter().map(|(key, it)| (key, inlined(it))).collect(),
        Value::Array(items) => items.iter().map(inlined).collect(),
        plain => plain.clone(),
    }
}
