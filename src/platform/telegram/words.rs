//! A message's words as plain text, with its links written out and its mentions noted.

use std::ops::Range;

use telegram_reqwest::Url;

use super::wire;
use crate::platform::addressing::join_around_mentions;

pub struct Words<'a> {
    me: &'a wire::Me,
    text: String,
    /// The stretches of the text that lead to the bot, whatever they say.
    links_to_me: Vec<Range<usize>>,
    mentions_another: bool,
}

/// Where a stretch of text leads.
pub enum Target<'a> {
    User(i64),
    Username(&'a str),
    Address(&'a str),
}

impl<'a> Words<'a> {
    pub fn new(me: &'a wire::Me) -> Self {
        Self { me, text: String::new(), links_to_me: Vec::new(), mentions_another: false }
    }

    pub fn text(&self) -> String {
        self.text.trim().to_owned()
    }

    pub fn mentions_another(&self) -> bool {
        self.mentions_another
    }

    /// Where what is pushed next will start.
    pub fn end(&self) -> usize {
        self.text.len()
    }

    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub fn new_line(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }

    /// Takes all that was pushed since `start` as the label of a link.
    pub fn link(&mut self, start: usize, target: Target) {
        match target {
            _ if self.is_me(&target) => self.links_to_me.push(start..self.end()),
            Target::Address(url) if !url.starts_with("tg://user") => {
                if self.text[start..] != *url {
                    self.push(&format!(" ({url})"));
                }
            }
            _ => self.mentions_another = true,
        }
    }

    /// Telegram lists entities in the order of their offsets, and links never overlap.
    pub fn push_with_entities(&mut self, text: &str, entities: &[wire::Entity]) {
        let units = Vec::from_iter(text.encode_utf16());
        let mut done = 0;
        for entity in entities {
            let end = entity.offset.saturating_add(entity.length).min(units.len());
            let (Some(before), Some(label)) =
                (units.get(done..entity.offset), units.get(entity.offset..end))
            else {
                continue;
            };
            let label = String::from_utf16_lossy(label);
            let target = match (&entity.user, &entity.url) {
                (Some(user), _) => Target::User(user.id),
                (_, Some(url)) => Target::Address(url),
                _ if entity.kind == "mention" => Target::Username(&label),
                _ => continue,
            };
            self.push(&String::from_utf16_lossy(before));
            let start = self.end();
            self.push(&label);
            self.link(start, target);
            done = end;
        }
        self.push(&String::from_utf16_lossy(&units[done..]));
    }

    /// The text, and whether it named the bot. `None` for a command to another bot.
    pub fn without_my_name(&self) -> Option<(String, bool)> {
        let text = self.text.as_str();
        if let Some((command, rest)) = text.split_once('@')
            && command.strip_prefix('/').is_some_and(|word| leading_name(word) == word)
        {
            let name = leading_name(rest);
            let without = || format!("{command}{}", rest[name.len()..].trim_end());
            return self.is_my_username(name).then(|| (without(), true));
        }

        let typed = text.match_indices('@').filter_map(|(at, _)| {
            let name = leading_name(&text[at + 1..]);
            let is_mention = self.is_my_username(name) && !text[..at].ends_with(is_in_name);
            is_mention.then(|| at..at + 1 + name.len())
        });
        // A link with any other label keeps it, since those are the writer's words.
        let linked = self.links_to_me.iter().filter(|&link| {
            let label = text[link.clone()].trim().trim_start_matches('@');
            self.is_my_username(label) || label.to_lowercase() == self.me.first_name.to_lowercase()
        });
        let mut names = Vec::from_iter(typed.chain(linked.cloned()));
        names.sort_by_key(|name| name.start);

        let (mut pieces, mut start) = (Vec::new(), 0);
        for name in &names {
            pieces.extend(text.get(start..name.start));
            start = start.max(name.end);
        }
        pieces.push(&text[start..]);
        Some((join_around_mentions(pieces), !names.is_empty() || !self.links_to_me.is_empty()))
    }

    fn is_me(&self, target: &Target) -> bool {
        match *target {
            Target::User(id) => id == self.me.id,
            Target::Username(name) => self.is_my_username(name.trim_start_matches('@')),
            Target::Address(url) => Url::parse(url).is_ok_and(|url| self.is_my_address(&url)),
        }
    }

    fn is_my_address(&self, url: &Url) -> bool {
        match (url.scheme(), url.host_str()) {
            ("tg", _) => url.query_pairs().any(|(key, value)| match &*key {
                "id" | "user_id" => value.parse() == Ok(self.me.id),
                "domain" => self.is_my_username(&value),
                _ => false,
            }),
            (_, Some("t.me" | "telegram.me")) => self.is_my_username(url.path().trim_matches('/')),
            _ => false,
        }
    }

    fn is_my_username(&self, name: &str) -> bool {
        name.eq_ignore_ascii_case(&self.me.username)
    }
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn leading_name(text: &str) -> &str {
    text.split(|c| !is_in_name(c)).next().unwrap_or_default()
}
