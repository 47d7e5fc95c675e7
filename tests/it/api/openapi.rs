//! The OpenAPI description, held against the server that serves it.

use std::collections::BTreeSet;

use chrono::DateTime;
use serde_json::{Value, json};

use super::{Api, serve, token, with_a_past};
use crate::harness::wait_for;

const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];

struct Description(Value);

impl Description {
    fn follow<'a>(&'a self, value: &'a Value) -> &'a Value {
        value["$ref"].as_str().map_or(value, |it| self.0.pointer(&it[1..]).expect(it))
    }

    /// Each as a method and a path.
    fn routes(&self) -> BTreeSet<String> {
        let paths = self.0["paths"].as_object().unwrap().iter();
        let methods =
            paths.flat_map(|(path, it)| it.as_object().unwrap().keys().map(move |it| (it, path)));
        methods.map(|(method, path)| format!("{} {path}", method.to_uppercase())).collect()
    }

    fn operation(&self, route: &str) -> &Value {
        let (method, path) = route.split_once(' ').unwrap();
        &self.0["paths"][path][method.to_lowercase()]
    }

    /// Stricter than JSON Schema: a field that it does not describe is a fault.
    fn check(&self, schema: &Value, value: &Value) {
        let schema = self.follow(schema);
        let kind = match value {
            Value::Null => "null",
            Value::Bool(_) => "boolean",
            Value::Number(number) if number.is_u64() => "integer",
            Value::Number(_) => "number",
            Value::String(_) => "string",
            Value::Array(_) => "array",
            Value::Object(_) => "object",
        };
        let listed = |key: &str| schema[key].as_array().cloned().unwrap_or_default();
        assert!(
            schema["type"] == kind || listed("type").contains(&json!(kind)),
            "{value}: {schema}"
        );
        assert!(schema["enum"].is_null() || listed("enum").contains(value), "{value}: {schema}");
        let has = |name: &Value| value.get(name.as_str().unwrap()).is_some();
        assert!(listed("required").iter().all(has), "{value}: {schema}");
        if let Some(time) = value.as_str().filter(|_| schema["format"] == "date-time") {
            DateTime::parse_from_rfc3339(time).unwrap();
        }
        value.as_array().into_iter().flatten().for_each(|item| self.check(&schema["items"], item));
        for (name, field) in value.as_object().into_iter().flatten() {
            let own = schema["properties"].get(name).or(schema.get("additionalProperties"));
            self.check(own.unwrap_or_else(|| panic!("{name} is not in {schema}")), field);
        }
    }

    /// Puts each argument where the description has it, and checks the answer against it.
    fn call(&self, api: &Api, route: &str, arguments: &Value) -> (u16, Value) {
        let (operation, mut request) = (self.operation(route), format!("{route}?"));
        for parameter in operation["parameters"].as_array().into_iter().flatten() {
            let parameter = self.follow(parameter);
            let name = parameter["name"].as_str().unwrap();
            let Some(value) = arguments.get(name) else { continue };
            let text = value.as_str().map_or(value.to_string(), str::to_owned);
            request = match parameter["in"] == "path" {
                true => request.replace(&format!("{{{name}}}"), &text),
                false => format!("{request}{name}={text}&"),
            };
        }
        let body = operation.get("requestBody").map_or(String::new(), |_| arguments.to_string());
        let (status, answer) = api.ask(&request, body);
        let described = self.follow(&operation["responses"][status.to_string()]);
        assert!(described.is_object(), "{route} does not list {status}");
        self.check(&described["content"]["application/json"]["schema"], &answer);
        (status, answer)
    }

    /// The name and schema of each argument, and whether it is required.
    fn arguments(&self, route: &str) -> Vec<(&str, &Value, bool)> {
        let operation = self.operation(route);
        let parameters =
            operation["parameters"].as_array().into_iter().flatten().map(|it| self.follow(it));
        let parameters = parameters
            .map(|it| (it["name"].as_str().unwrap(), &it["schema"], it["required"] == true));
        let body = self.follow(&operation["requestBody"]["content"]["application/json"]["schema"]);
        let fields = body["properties"].as_object().into_iter().flatten().map(|(name, schema)| {
            (name.as_str(), schema, body["required"].as_array().unwrap().contains(&json!(name)))
        });
        parameters.chain(fields).collect()
    }
}

#[test]
fn it_has_every_route_and_method_of_the_server_and_no_other() {
    let (_bot, api) = serve("");
    let description = Description(api.get("openapi.json"));
    // axum cannot list its routes.
    let declared = regex::Regex::new(r#"\.route\(\s*"([^"]+)""#).unwrap();
    let declared = declared.captures_iter(include_str!("../../../src/web/api.rs"));
    let paths = declared.map(|it| format!("/v1{}", it[1].replace('*', "")));
    let paths = paths.chain(["/healthcheck".to_owned()]);
    let routes = paths.flat_map(|path| METHODS.map(|method| format!("{method} {path}")));
    let served = routes.filter(|route| api.ask(&route.replace(['{', '}'], ""), "").0 != 405);
    assert_eq!(BTreeSet::from_iter(served), description.routes());
}

#[test]
fn every_answer_is_as_described_and_every_stated_limit_holds() {
    let tokens = token("other", "scopes = 'h'\nread_only = true")
        + &token("slow", "scopes = 'g'\nrequests_per_minute = 1");
    let (_bot, api, _model) = with_a_past(&tokens);
    let description = Description(api.get("openapi.json"));
    let id = api.add("g", 2, "green tea").rsplit('/').next().unwrap().to_owned();
    let sample = json!({
        "group_id": "g", "episode_body": "black tea", "query": "Lisbon", "id": id,
        "from": "2024-01-03", "paused_until": "2024-02-01", "as_of": "2024-01-10",
    });
    let mut routes = Vec::from_iter(description.routes());
    routes.retain(|route| !route.ends_with("openapi.json"));
    // What erases comes last, and the episode before its scope.
    routes.sort_by_key(|route| route.starts_with("DELETE"));
    for route in &routes {
        let call = |api: &Api, arguments: &Value| description.call(api, route, arguments);
        for (name, schema, is_required) in description.arguments(route) {
            let too_long =
                schema["maxLength"].as_u64().map(|most| json!("x".repeat(most as usize + 1)));
            let too_large = schema["maximum"].as_u64().map(|most| json!(most + 1));
            let mut wrong = Vec::from_iter(too_long.or(too_large).map(|value| {
                let mut arguments = sample.clone();
                arguments[name] = value;
                arguments
            }));
            if is_required && !route.contains('{') {
                wrong.push(sample.clone());
                wrong.last_mut().unwrap().as_object_mut().unwrap().remove(name);
            }
            for (status, answer) in wrong.iter().map(|arguments| call(&api, arguments)) {
                assert!(
                    status == 400 && answer.to_string().contains(name),
                    "{route} {name}: {answer}"
                );
            }
        }
        if route.contains("/v1") {
            assert_eq!(call(&api.of("nobody"), &sample).0, 401);
            call(&api.of("other"), &sample);
        }
        let (status, answer) = call(&api, &sample);
        // An empty list would agree with any schema.
        let is_empty = |(name, it): (&String, &Value)| name != "low_spells" && *it == json!([]);
        assert!(
            status == 200 && !answer.as_object().unwrap().iter().any(is_empty),
            "{route}: {answer}"
        );
    }
    let misdated = json!({"group_id": "g", "episode_body": "tea", "at": "2999-01-01"});
    assert_eq!(description.call(&api, "POST /v1/episodes", &misdated).0, 422);
    let slow = || description.call(&api.of("slow"), "GET /v1/groups", &sample).0;
    wait_for("a 429", || (slow() == 429).then_some(()));
}
