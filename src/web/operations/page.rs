//! The part of a long list that was asked for.

use serde_json::{Value, json};

use crate::web::fault::Fault;

const MOST_RESULTS: usize = 1000;
const FURTHEST_OFFSET: usize = 100_000;
const USUAL_LIMIT: usize = 100;

pub struct Page {
    pub limit: usize,
    pub offset: usize,
}

impl Page {
    pub fn new(limit: Option<usize>, offset: Option<usize>) -> Result<Self, Fault> {
        let within = |field: &str, value: usize, most: usize| match value <= most {
            true => Ok(value),
            false => Err(Fault::bad_request(format!("{field}: it may be {most} at most"))),
        };
        Ok(Self {
            limit: within("limit", limit.unwrap_or(USUAL_LIMIT), MOST_RESULTS)?,
            offset: within("offset", offset.unwrap_or(0), FURTHEST_OFFSET)?,
        })
    }

    /// Its items under `name`, and how many there are in all.
    pub fn of<T>(&self, name: &str, all: &[T], describe: impl Fn(&T) -> Value) -> Value {
        let shown = all.iter().skip(self.offset).take(self.limit).map(describe);
        json!({name: Vec::from_iter(shown), "total": all.len()})
    }
}
