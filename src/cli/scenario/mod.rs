//! Scenario files: JSON Lines of what people write, in time order.

mod channels;
mod names;

use std::{
    collections::HashSet,
    fs::File,
    io::{BufRead, BufReader, Read},
    ops::RangeInclusive,
    path::Path,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use chrono::Datelike;
use serde::Deserialize;

use self::{channels::Channels, names::Name};
use crate::{
    chat::{
        AccountId, Addressing, ChatId, Message, MessageId, Origin, PersonaId, Platform, Sender,
        Time, Titles,
    },
    config::Config,
    platform::Signs,
};
pub use names::Names;

const MAX_LINE_BYTES: u64 = 1 << 20;
const YEARS: RangeInclusive<i32> = 1971..=2199;
const EXAMPLE: &str = r#"{"at":"2027-03-01T19:04:00Z","from":"ana","text":"hello"}"#;

#[derive(Default)]
pub struct Scenario {
    pub lines: Vec<Line>,
    pub names: Names,
    channels: Channels,
}

pub struct Line {
    pub message: Message,
    /// The bot that it is written to.
    pub bot: PersonaId,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    at: String,
    from: Name,
    text: String,
    chat: Option<Name>,
    server: Option<Name>,
    private: Option<bool>,
    admin: Option<bool>,
    to_bot: Option<bool>,
    bot: Option<String>,
}

impl Line {
    /// In a group, every bot hears it.
    pub fn as_heard_by(&self, bot: &PersonaId) -> Option<Message> {
        let Self { message, bot: meant } = self;
        let addressing = match message.addressing {
            addressing if bot == meant => addressing,
            _ if message.place.chat.is_dm() => return None,
            Addressing::Nobody => Addressing::Nobody,
            _ => Addressing::Other,
        };
        Some(Message { addressing, ..message.clone() })
    }
}

impl Scenario {
    /// The whole file is checked before any of it is played, and so before any model is paid.
    pub fn read(path: &Path, config: &Config) -> Result<Self> {
        let mut file =
            BufReader::new(File::open(path).with_context(|| path.display().to_string())?);
        let mut scenario = Self::default();
        for number in 1.. {
            let place = || format!("{}, line {number}", path.display());
            let (mut line, mut rest) = (Vec::new(), file.by_ref().take(MAX_LINE_BYTES));
            match rest.read_until(b'\n', &mut line).with_context(place)? {
                0 => break,
                _ => scenario.add(&line, MessageId(number), config).with_context(place)?,
            }
        }
        ensure!(
            !scenario.lines.is_empty(),
            "{}: no lines; one looks like {EXAMPLE}",
            path.display()
        );
        scenario.find_mentions();
        Ok(scenario)
    }

    /// Someone may be named before their first line.
    fn find_mentions(&mut self) {
        let people: HashSet<_> = self.lines.iter().map(|it| it.message.from.id).collect();
        let messages = self.lines.iter_mut().map(|it| &mut it.message);
        for message in messages.filter(|it| !it.place.chat.is_dm()) {
            let is_another = |person| people.contains(&person) && person != message.from.id;
            message.named = self.names.mentioned(&message.text, is_another);
            if message.addressing == Addressing::Nobody && !message.named.is_empty() {
                message.addressing = Addressing::Other;
            }
        }
    }

    fn add(&mut self, line: &[u8], id: MessageId, config: &Config) -> Result<()> {
        ensure!((line.len() as u64) < MAX_LINE_BYTES, "the line is longer than 1 MiB");
        let text =
            str::from_utf8(line).ok().context("it is in another encoding; save it as UTF-8")?;
        let text = text.trim_start_matches('\u{feff}').trim();
        if text.is_empty() {
            return Ok(());
        }
        let written: Written = serde_json::from_str(text).map_err(|error| {
            let cause = error.to_string().replace(" at line 1 column ", " at column ");
            anyhow!("{cause}; a line looks like {EXAMPLE}")
        })?;
        let sent_at = parse_time(&written.at)?;
        if let Some(before) =
            self.lines.last().map(|it| &it.message).filter(|it| it.sent_at > sent_at)
        {
            bail!(
                "it is earlier than the line before ({}); sort the lines by time",
                before.sent_at
            );
        }
        let person = AccountId::new(Platform::Local, self.names.number(written.from)?);
        let mut number = |name: Option<Name>| name.map(|it| self.names.number(it)).transpose();
        let (chat, server) = (number(written.chat)?, number(written.server)?);
        ensure!(
            chat.is_some() || server.is_none(),
            "a DM lies in no `server`; name the `chat` too"
        );
        let channel = chat
            .map(|chat| self.channels.of_line(&mut self.names, (chat, server), written.private));
        let chat = channel.map_or(ChatId::Dm(person), |it| ChatId::Group(it.id));
        let from =
            Sender { id: person, name: self.names.name(person.number).to_owned(), language: None };
        let mentions_me = written.to_bot == Some(true);
        let signs = Signs { mentions_me, answers_me: false, turns_to_another: false };
        let message = Message {
            addressing: signs.addressing(chat, &written.text),
            within: Vec::from_iter(channel.and_then(|it| it.server)),
            titles: Titles {
                chat: channel.map(|it| self.names.name(it.id.number).to_owned()),
                server: channel.and_then(|it| Some(self.names.name(it.server?.number).to_owned())),
            },
            open_to: channel.filter(|it| !it.is_private).and_then(|it| it.server),
            from_admin: channel.is_some() && written.admin == Some(true),
            ..Message::new(from, chat.into(), Origin::Typed(id), sent_at, written.text)
        };
        let bot = written.bot.map(|meant| bot_named(config, &meant)).transpose()?;
        self.lines.push(Line { message, bot: bot.unwrap_or_default() });
        Ok(())
    }
}

fn bot_named(config: &Config, meant: &str) -> Result<PersonaId> {
    let character = config.character(meant).map_err(|unknown| anyhow!("bot: {unknown}"))?;
    ensure!(
        character.id == character.host,
        "bot: `{meant}` has no token of its own; choose it with a line that says \"/persona {meant}\""
    );
    Ok(character.id.clone())
}

pub fn parse_time(text: &str) -> Result<Time> {
    let time: Time = text.trim().parse().map_err(|_| {
        anyhow!("`{text}` is not a time with a zone; write it as 2027-03-01T19:04:00Z")
    })?;
    ensure!(YEARS.contains(&time.year()), "`{text}` is outside the years {YEARS:?}");
    Ok(time)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(fields: &[&str]) -> Result<Vec<Line>> {
        let settings = "personas = { vlad = {}, mira.telegram.token = '1:a' }";
        let (config, file) =
            (Config::new(toml::from_str(settings)?)?, tempfile::NamedTempFile::new()?);
        let line = |rest| format!(r#"{{"at":"2027-03-01T19:04:00Z",{rest}}}"#);
        std::fs::write(&file, Vec::from_iter(fields.iter().map(line)).join("\n"))?;
        Ok(Scenario::read(file.path(), &config)?.lines)
    }

    #[test]
    fn a_channel_keeps_its_server_and_turns_public_only_if_a_line_says_so() {
        let lines = [
            r#","server":"club","private":true"#,
            "",
            r#","server":"club""#,
            r#","private":false"#,
            "",
            r#","server":"work""#,
        ]
        .map(|rest| format!(r#""from":"ana","text":"hi","chat":"mods"{rest}"#));
        let lines = read(&lines.each_ref().map(String::as_str)).unwrap();
        let first = &lines[0].message;
        let seen = lines.iter().map(|Line { message: it, .. }| {
            (it.place == first.place, it.within == first.within, it.open_to.is_some())
        });
        let (closed, open) = ((true, true, false), (true, true, true));
        assert_eq!(
            Vec::from_iter(seen),
            [closed, closed, closed, open, open, (false, false, true)]
        );
    }

    #[test]
    fn every_bot_hears_a_group_and_only_the_one_that_is_meant_hears_a_dm() {
        let lines = read(&[
            r#""from":"ana","text":"remind @Bo and @ana","chat":"c","to_bot":true,"bot":"Mira""#,
            r#""from":"bo","text":"hi @ana","bot":"mira""#,
        ])
        .unwrap();
        let heard = |line: &Line| {
            let bots = ["", "mira"].map(|id| PersonaId(id.to_owned()));
            bots.map(|bot| line.as_heard_by(&bot).map(|it| (it.addressing, it.named.len())))
        };
        assert_eq!(
            heard(&lines[0]),
            [Some((Addressing::Other, 1)), Some((Addressing::Mention, 1))]
        );
        assert_eq!(heard(&lines[1]), [None, Some((Addressing::Direct, 0))]);
        for (bot, cure) in [("vlad", "/persona vlad"), ("igor", "unknown persona")] {
            let fault =
                read(&[&format!(r#""from":"ana","text":"hi","bot":"{bot}""#)]).err().unwrap();
            assert!(format!("{fault:#}").contains(cure), "{fault:#}");
        }
    }
}
