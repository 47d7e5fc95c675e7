//! Holds an answer to a JSON schema, byte by byte. No schema of ours nests without end, so each is
//! a regular expression.

use std::cell::RefCell;

use anyhow::{Context, Result, bail};
use regex::escape;
use regex_automata::{
    Anchored, MatchKind,
    hybrid::{
        LazyStateID,
        dfa::{Cache, DFA},
    },
    util::start,
};
use serde_json::Value;

const CACHE_BYTES: usize = 64 << 20;
/// A range of up to so many numbers is held to exactly.
const MOST_LISTED: i64 = 1000;

pub struct Grammar {
    automaton: DFA,
    cache: RefCell<Cache>,
    state: LazyStateID,
}

impl Grammar {
    pub fn of(schema: &Value) -> Result<Self> {
        // Clearing the cache would take the meaning from `state`.
        let config = DFA::config()
            .match_kind(MatchKind::All)
            .cache_capacity(CACHE_BYTES)
            .minimum_cache_clear_count(Some(0));
        let automaton =
            DFA::builder().configure(config).build(&format!(r"{}\z", pattern(schema)?))?;
        let mut cache = automaton.create_cache();
        let state =
            automaton.start_state(&mut cache, &start::Config::new().anchored(Anchored::Yes))?;
        Ok(Self { automaton, cache: cache.into(), state })
    }

    fn after(&self, bytes: &[u8]) -> Option<LazyStateID> {
        let cache = &mut self.cache.borrow_mut();
        let step = |state, &byte| {
            self.automaton.next_state(cache, state, byte).ok().filter(|it| !it.is_dead())
        };
        bytes.iter().try_fold(self.state, step)
    }

    pub fn allows(&self, bytes: &[u8]) -> bool {
        self.after(bytes).is_some()
    }

    pub fn advance(&mut self, bytes: &[u8]) {
        self.state = self.after(bytes).unwrap_or(self.state);
    }

    pub fn is_complete(&self) -> bool {
        self.automaton
            .next_eoi_state(&mut self.cache.borrow_mut(), self.state)
            .is_ok_and(|it| it.is_match())
    }

    /// What completes an answer that has run out of tokens.
    pub fn close(&mut self) -> Vec<u8> {
        let mut closing = Vec::new();
        while let Some(byte) =
            b"\"]},".iter().copied().chain(0..=255).find(|&it| self.allows(&[it]))
        {
            self.advance(&[byte]);
            closing.push(byte);
        }
        closing
    }
}

fn pattern(schema: &Value) -> Result<String> {
    let number = |key: &str| schema[key].as_i64();
    let one_of = |choices: Vec<String>| format!("(?:{})", choices.join("|"));
    if let Some(choices) = schema["enum"].as_array() {
        return Ok(one_of(choices.iter().map(|it| escape(&it.to_string())).collect()));
    }
    Ok(match schema["type"].as_str() {
        Some("boolean") => "(?:true|false)".to_owned(),
        Some("integer") => match number("minimum").zip(number("maximum")) {
            Some((least, most)) if (0..MOST_LISTED).contains(&most.saturating_sub(least)) => {
                one_of((least..=most).map(|it| it.to_string()).collect())
            }
            _ => "(?:0|[1-9][0-9]{0,8})".to_owned(),
        },
        Some("string") => {
            format!(r#""(?:[^"\\\x00-\x1f]|\\["\\/nt]){}""#, times(0, number("maxLength")))
        }
        Some("array") => {
            let (item, least) = (pattern(&schema["items"])?, number("minItems").unwrap_or(0));
            let more = times((least - 1).max(0), number("maxItems").map(|it| it - 1));
            format!(r"\[(?:{item}(?:,{item}){more}){}\]", if least == 0 { "?" } else { "" })
        }
        Some("object") => object(schema)?,
        _ => bail!("the schema has a type that is not supported"),
    })
}

fn times(least: i64, most: Option<i64>) -> String {
    format!("{{{least},{}}}", most.map(|it| it.to_string()).unwrap_or_default())
}

/// The required fields in their order, and then the others.
fn object(schema: &Value) -> Result<String> {
    let fields = schema["properties"].as_object().context("an object has no properties")?;
    let required = Vec::from_iter(
        schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str),
    );
    anyhow::ensure!(!required.is_empty(), "an object requires none of its fields");
    let field = |name: &str| {
        anyhow::Ok(format!(r#""{}":{}"#, escape(name), pattern(&schema["properties"][name])?))
    };
    let mut pattern =
        required.iter().map(|name| field(name)).collect::<Result<Vec<_>>>()?.join(",");
    for name in fields.keys().filter(|name| !required.contains(&name.as_str())) {
        pattern += &format!("(?:,{})?", field(name)?);
    }
    Ok(format!(r"\{{{pattern}\}}"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const ANSWER: &str =
        r#"{"say":"é \"聊\"","is":true,"acts":[{"act":"go","line":12},{"act":"go on"}]}"#;

    fn grammar() -> Grammar {
        let act = json!({
            "type": "object",
            "properties": {"act": {"enum": ["go", "go on"]}, "line": {"type": "integer", "minimum": 1, "maximum": 12}},
            "required": ["act"],
        });
        let acts = json!({"type": "array", "items": act, "minItems": 1, "maxItems": 2});
        let schema = json!({
            "type": "object",
            "properties": {"say": {"type": "string", "maxLength": 6}, "is": {"type": "boolean"}, "acts": acts},
            "required": ["say", "is", "acts"],
        });
        Grammar::of(&schema).unwrap()
    }

    #[test]
    fn only_what_fits_the_schema_is_allowed() {
        assert!(grammar().allows(ANSWER.as_bytes()));
        for (right, wrong) in [
            ("é ", "é is long "),
            ("é ", "\n"),
            ("true", "null"),
            ("12", "13"),
            ("go on", "stop"),
            ("\"is\":true,", ""),
            ("}]", "},{\"act\":\"go\"}]"),
            ("]}", "]}\n"),
        ] {
            assert!(!grammar().allows(ANSWER.replace(right, wrong).as_bytes()), "{wrong}");
        }
    }

    #[test]
    fn an_answer_that_is_cut_off_anywhere_still_parses() {
        for length in 0..=ANSWER.len() {
            let (mut grammar, begun) = (grammar(), &ANSWER.as_bytes()[..length]);
            grammar.advance(begun);
            assert_eq!(grammar.is_complete(), length == ANSWER.len());
            let whole: Value = serde_json::from_slice(&[begun, &grammar.close()].concat()).unwrap();
            assert!(whole["acts"][0]["act"].is_string());
        }
    }
}
