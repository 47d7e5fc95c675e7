//! Records as plain JSON, for what must handle every kind, or a kind as an earlier release wrote it.

use serde_json::Value as Json;

use super::{
    Result, Store, Value, about,
    backing::{Order, starting_with},
};
use crate::chat::PersonId;

impl Store {
    pub fn json(&self, key: &str) -> Result<Option<Json>> {
        self.decoded(key)
    }

    /// The first records of a kind whose keys lie beyond `after`.
    pub fn json_page(
        &self,
        kind: &str,
        after: Option<&String>,
        most: usize,
    ) -> Result<Vec<(String, Json)>> {
        let mut keys = starting_with(&format!("{kind}/"));
        keys.start = after.map_or(keys.start, |after| format!("{after}\0"));
        let page = self.entries(keys, Order::Rising).take(most);
        page.map(|entry| entry.and_then(|(key, value)| Ok((key.clone(), value.decode(&key)?))))
            .collect()
    }

    /// `about` is needed only if the key is new.
    pub fn put_json(&mut self, key: String, json: &Json, about: Option<PersonId>) {
        if let Some(pointer) = about.and_then(|person| about::pointer_for(person, &key)) {
            self.change(pointer, Some(Value::from_json("null")));
        }
        self.change(key, Some(Value::from_json(json.to_string())));
    }
}
