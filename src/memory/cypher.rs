//! The graph as a Cypher script for Neo4j: one statement a line, and users' text only in literals.

use std::{
    collections::HashMap,
    fmt::{self, Write as _},
    fs::File,
    io::{self, Write},
};

use serde_json::{Value, json};

use super::{Entity, Episode, EpisodeId, Fact, Scope, ScopeInfo};
use crate::store::{self, Record};

const ROWS_A_STATEMENT: usize = 200;

const EPISODES: &str = "MERGE (n:Episode {id: row.id}) SET n += row, n.at = datetime(row.at)";
/// Retention may have removed an episode, and then there is no link to it.
const ENTITIES: &str = "MERGE (n:Entity {id: row.id}) SET n += row WITH n, row \
    UNWIND row.episodes AS id MATCH (e:Episode {id: id}) MERGE (e)-[:MENTIONS]->(n)";
const FACTS: &str = "MATCH (s:Entity {id: row.subject}) MATCH (o:Entity {id: row.object}) \
    MERGE (s)-[f:FACT {id: row.id}]->(o) SET f += row, \
    f.valid_at = datetime(row.valid_at), f.invalid_at = datetime(row.invalid_at), \
    f.learned_at = datetime(row.learned_at), f.end_learned_at = datetime(row.end_learned_at)";

/// Returns the number of episodes, entities and facts. `companion` is its name as a speaker.
pub fn write(backup: &File, companion: &str, out: impl Write) -> io::Result<usize> {
    let shelves = store::records_in::<ScopeInfo>(backup)?;
    let names = shelves.map(|shelf| shelf.map(|it| (it.scope, it.name)));
    let names = names.collect::<io::Result<HashMap<_, _>>>()?;
    let group_id = |scope| names.get(&scope).cloned().unwrap_or_else(|| scope.to_string());
    let mut script = Script { backup, out, rows: 0 };
    for label in ["Episode", "Entity"] {
        writeln!(
            script.out,
            "CREATE CONSTRAINT IF NOT EXISTS FOR (n:{label}) REQUIRE n.id IS UNIQUE;"
        )?;
    }
    script.unwind(EPISODES, |it: Episode| {
        json!({
            "id": id(it.scope, it.id), "group_id": group_id(it.scope), "at": it.at,
            "speaker": it.speaker.name().unwrap_or(companion), "role": <&str>::from(&it.speaker),
            "text": it.text, "source": it.brought.as_ref().map_or("chat", |it| &it.source),
        })
    })?;
    script.unwind(ENTITIES, |it: Entity| {
        json!({
            "id": id(it.scope, it.id), "group_id": group_id(it.scope), "name": it.name,
            "kind": it.kind, "aliases": it.aliases, "episodes": ids(it.scope, &it.episodes),
        })
    })?;
    script.unwind(FACTS, |it: Fact| {
        json!({
            "id": id(it.scope, it.id), "group_id": group_id(it.scope),
            "subject": id(it.scope, it.subject), "object": id(it.scope, it.object),
            "relation": it.relation, "fact": it.sentence, "episodes": ids(it.scope, &it.episodes),
            "valid_at": it.valid_at, "invalid_at": it.invalid_at,
            "learned_at": it.learned_at, "end_learned_at": it.end_learned_at,
        })
    })?;
    script.out.flush().map(|()| script.rows)
}

/// It holds the scope, so that no link can cross from one to another.
fn id(scope: Scope, id: impl fmt::Display) -> String {
    format!("{scope}/{id}")
}

fn ids(scope: Scope, episodes: &[EpisodeId]) -> Vec<String> {
    episodes.iter().map(|episode| id(scope, episode)).collect()
}

struct Script<'a, W> {
    backup: &'a File,
    out: W,
    rows: usize,
}

impl<W: Write> Script<'_, W> {
    /// Runs `clauses` on a `row` for each record of one kind.
    fn unwind<R: Record>(&mut self, clauses: &str, row: impl Fn(R) -> Value) -> io::Result<()> {
        let mut records = store::records_in::<R>(self.backup)?;
        loop {
            let rows = records.by_ref().take(ROWS_A_STATEMENT).map(|record| record.map(&row));
            let rows = rows.collect::<io::Result<Vec<_>>>()?;
            if rows.is_empty() {
                return Ok(());
            }
            self.rows += rows.len();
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
    use super::*;

    #[test]
    fn text_cannot_leave_its_literal_or_its_line() {
        let row = json!([{"name": "O'Neil\\'}]) DELETE n;\r\n小猫\0\\u0027", "until": null}]);
        let spelled =
            r"[{name: 'O\'Neil\\\'}]) DELETE n;\r\n小猫\u0000\\' + 'u0027', until: null}]";
        assert_eq!(Literal(&row).to_string(), spelled);
    }
}
