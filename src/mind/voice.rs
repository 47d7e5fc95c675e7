//! Fixed phrases and times, in one person's language and zone.

use chrono::{Datelike, Duration};
use unicode_segmentation::UnicodeSegmentation;

use crate::{
    chat::{Button, ChatId, Language, Time, Zone},
    config::{Instruction, Phrase, Phrases},
};

#[derive(Clone, Copy)]
pub struct Voice<'a> {
    pub phrases: &'a Phrases,
    pub language: Language,
    /// Without one, times are given in UTC, and say so.
    pub zone: Option<Zone>,
    pub now: Time,
    pub choice: u64,
}

impl Voice<'_> {
    pub fn say(&self, phrase: Phrase) -> String {
        self.phrases.say(self.language, phrase, self.choice)
    }

    pub fn instruct(&self, instruction: Instruction) -> String {
        self.phrases.instruct(self.language, instruction)
    }

    pub fn button(&self, label: Phrase, command: impl Into<String>) -> Button {
        Button { label: self.say(label), command: command.into() }
    }

    pub fn date(&self, at: Time) -> String {
        self.zone.unwrap_or(Zone::UTC).local(at).date().to_string()
    }

    /// A time that someone named by their own clock. In a group the hour would give their zone away.
    pub fn appointment(&self, at: Time, chat: ChatId) -> String {
        if chat.is_dm() { self.moment(at) } else { self.date(at) }
    }

    pub fn moment(&self, at: Time) -> String {
        let local = self.zone.unwrap_or(Zone::UTC).local(at);
        self.say(Phrase::Moment {
            weekday: local.weekday().num_days_from_monday(),
            day: local.day(),
            month: local.month(),
            year: ((at - self.now).abs() > Duration::days(180)).then(|| local.year()),
            time: &local.format("%H:%M").to_string(),
            utc: self.zone.is_none(),
        })
    }
}

/// One line of at most `limit` characters and an ellipsis, cut between graphemes.
pub fn excerpt(text: &str, limit: usize) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let Some((cut, _)) = line.char_indices().nth(limit) else { return line };
    let starts = line.grapheme_indices(true).map(|(start, _)| start);
    let end = starts.take_while(|&start| start <= cut).last().unwrap_or(0);
    format!("{}…", line[..end].trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_is_one_line_cut_between_graphemes() {
        assert_eq!(excerpt("two\n  lines", 20), "two lines");
        assert_eq!(excerpt(&format!("a{}", "聊".repeat(3000)), 3), "a聊聊…");
        assert_eq!(excerpt("ab👨‍👩‍👧", 4), "ab…");
    }
}
