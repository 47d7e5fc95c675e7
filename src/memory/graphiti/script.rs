//! The graph as a Cypher script for Neo4j: one statement a line, and users' text only in literals.

use std::{
    collections::HashMap,
    fmt::{self, Write as _},
    fs::File,
    io::{self, Write},
};

use serde_json::Value;

use super::{Kind, Names, Rows, statements};
use crate::{
    chat::Time,
    memory::{Entity, Episode, Fact, Scope, ScopeInfo, Vector},
    store::{self, Record},
};

const ROWS_A_STATEMENT: usize = 200;

/// Returns the number of episodes, entities and facts. `companion` is its name as a speaker.
pub fn write(
    backup: &File,
    names: &Names,
    companion: &str,
    now: Time,
    out: impl Write,
) -> io::Result<usize> {
    let scopes = store::records_in::<ScopeInfo>(backup)?.map(|it| it.map(|it| (it.scope, it.name)));
    let scopes = scopes.collect::<io::Result<HashMap<_, _>>>()?;
    let rows = |scope: Scope| {
        let name = scopes.get(&scope).cloned().unwrap_or_else(|| scope.to_string());
        Rows { names, companion, scope, group_id: names.group_id(scope, &name) }
    };
    let mut script = Script { backup, out };
    statements::indexes().try_for_each(|index| writeln!(script.out, "{index};"))?;
    let episode = |it: Episode| Some(rows(it.scope).episode(&it, None)?.values);
    let mut records = script.unwind(&Kind::Episode.write(), episode)?;
    script.unwind(statements::WRITE_EMBEDDING, |it: Vector| Some(rows(it.scope).embedding(&it)))?;
    let entity = |it: Entity| Some(rows(it.scope).entity(&it, now).values);
    records += script.unwind(&Kind::Entity.write(), entity)?;
    records +=
        script.unwind(&Kind::Fact.write(), |it: Fact| Some(rows(it.scope).fact(&it).values))?;
    script.out.flush().map(|()| records)
}

struct Script<'a, W> {
    backup: &'a File,
    out: W,
}

impl<W: Write> Script<'_, W> {
    /// Runs `clauses` on a `row` for each record of one kind, and returns their number.
    fn unwind<R: Record>(
        &mut self,
        clauses: &str,
        row: impl Fn(R) -> Option<Value>,
    ) -> io::Result<usize> {
        let mut all =
            store::records_in::<R>(self.backup)?.filter_map(|it| it.map(&row).transpose());
        let mut written = 0;
        loop {
            let rows = all.by_ref().take(ROWS_A_STATEMENT).collect::<io::Result<Vec<_>>>()?;
            if rows.is_empty() {
                return Ok(written);
            }
            written += rows.len();
            writeln!(self.out, "UNWIND {} AS row {clauses};", Literal(&rows.into()))?;
        }
    }
}

/// A value as Cypher spells it. The keys of its maps are our own, and need no quotes.
struct Literal<'a>(&'a Value);

impl fmt::Display for Literal<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |place| if place == 0 { "" } else { ", " };
        match self.0 {
            Value::String(text) => quote(text, f),
            Value::Array(items) => {
                f.write_char('[')?;
                for (place, item) in items.iter().enumerate() {
                    write!(f, "{}{}", comma(place), Literal(item))?;
                }
                f.write_char(']')
            }
            Value::Object(fields) => {
                f.write_char('{')?;
                for (place, (key, value)) in fields.iter().enumerate() {
                    write!(f, "{}{key}: {}", comma(place), Literal(value))?;
                }
                f.write_char('}')
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => self.0.fmt(f),
        }
    }
}

fn quote(text: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    f.write_char('\'')?;
    let mut last = None;
    for character in text.chars() {
        match character {
            // Cypher reads `\u` before it reads literals, so the two are never left side by side.
            'u' | 'U' if last == Some('\\') => write!(f, "' + '{character}")?,
            '\'' | '\\' => write!(f, "\\{character}")?,
            '\n' | '\r' | '\t' => write!(f, "{}", character.escape_default())?,
            _ if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') => {
                write!(f, "\\u{:04x}", u32::from(character))?;
            }
            _ => f.write_char(character)?,
        }
        last = Some(character);
    }
    f.write_char('\'')
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn text_cannot_leave_its_literal_or_its_line() {
        let row = json!([{"name": "O'Neil\\'}]) DELETE n;\r\n小猫\0\\u0027", "until": null}]);
        let spelled =
            r"[{name: 'O\'Neil\\\'}]) DELETE n;\r\n小猫\u0000\\' + 'u0027', until: null}]";
        assert_eq!(Literal(&row).to_string(), spelled);
    }
}
