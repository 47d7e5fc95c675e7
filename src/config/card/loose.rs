//! Reads a field in whichever type a form left it.
//!
//! One that makes no sense counts as missing, and the log names it. Only a limit refuses a card.

use tracing::warn;

use super::json::{Object, Value};

/// Of lists and tables in place of a text.
const DEEPEST: usize = 4;

impl<'a> Object<'a> {
    pub fn text(&self, names: &[&str]) -> Result<String, String> {
        let mut texts = self.each(names).map(Value::text);
        texts.find(|text| text.as_deref() != Ok("")).unwrap_or(Ok(String::new()))
    }

    pub fn texts(&self, names: &[&str]) -> Result<Vec<String>, String> {
        self.get(names).map_or(Ok(Vec::new()), Value::texts)
    }

    pub fn flag(&self, names: &[&str]) -> Option<bool> {
        self.read(names, "true or false", |value| value.number().map(|number| number != 0.0))
    }

    pub fn number(&self, names: &[&str]) -> Option<f64> {
        // As a number, `false` would turn "no probability" into "never".
        let set = self.get(names)?.boolean() != Some(false);
        set.then(|| self.read(names, "a number", Value::number))?
    }

    pub fn count(&self, names: &[&str]) -> Option<usize> {
        self.number(names).map(|number| number as usize)
    }

    pub fn read<T>(
        &self,
        names: &[&str],
        expected: &str,
        read: impl Fn(&Value<'a>) -> Option<T>,
    ) -> Option<T> {
        self.each(names).find_map(|value| {
            read(value).or_else(|| {
                value.pass_over(expected);
                None
            })
        })
    }
}

impl Value<'_> {
    /// Editors write `false` for "none", which needs no warning.
    pub fn pass_over(&self, expected: &str) {
        if self.boolean() != Some(false) {
            warn!("in the card, {}", self.fault(format!("is not {expected}, and is ignored")));
        }
    }

    /// A list is read as its lines, and a table as a line for each trait.
    pub fn text(&self) -> Result<String, String> {
        self.within_limit()?.joined("\n", DEEPEST)
    }

    /// One text is a list of one.
    pub fn texts(&self) -> Result<Vec<String>, String> {
        let text = |item: &Self| match item.is_object() {
            true => item.object()?.get(&["text", "content"]).unwrap_or(item).text(),
            false => item.text(),
        };
        match self.within_limit()?.is_list() {
            true => self.items()?.iter().map(text).collect(),
            false => Ok(vec![text(self)?]),
        }
    }

    fn joined(&self, separator: &str, depth: usize) -> Result<String, String> {
        if depth == 0 || !self.is_list() && !self.is_object() {
            return Ok(self.word().unwrap_or_else(|| {
                self.pass_over("text");
                String::new()
            }));
        }
        let mut parts = Vec::new();
        for item in self.items()? {
            let is_trait = self.is_object() && item.name() != "text";
            match item.joined(if is_trait { ", " } else { separator }, depth - 1)? {
                text if text.is_empty() => {}
                text if is_trait => parts.push(format!("{}: {text}", item.name())),
                text => parts.push(text),
            }
        }
        Ok(parts.join(separator))
    }

    fn number(&self) -> Option<f64> {
        let word = self.word().or(self.boolean().map(|it| it.to_string()))?;
        match word.to_lowercase().trim_matches([' ', '%']) {
            "true" | "yes" | "on" => Some(1.0),
            "false" | "no" | "off" => Some(0.0),
            digits => digits.parse().ok().filter(|number: &f64| number.is_finite()),
        }
    }
}
