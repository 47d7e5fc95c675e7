//! Requests for a reminder or a greeting: which words are the time, and which the errand.

use super::{
    Errand, Reader, Reminder, Unscheduled, amounts::Clock, clauses::Clause, cursor::Cursor,
    when::When,
};
use crate::language::words::time::{Cue, Gap, Kind, Part};

const REQUESTS: [Cue; 4] = [Cue::Remind, Cue::Nudge, Cue::GreetMorning, Cue::GreetNight];
const TRIMMINGS: [Cue; 3] = [Cue::Trailer, Cue::Please, Cue::QuestionEnd];

/// What follows "remind me".
struct Request<'t> {
    when: When,
    /// "To" or "about".
    connector: Option<Cue>,
    errand: Cursor<'t>,
    /// The rest of the errand, if the time stood in its middle.
    sequel: Cursor<'t>,
}

pub fn is_request(clause: Clause) -> bool {
    opening(&mut { clause.words }).is_some()
}

/// Eats "could you tomorrow remind me".
fn opening(words: &mut Cursor) -> Option<(Cue, When)> {
    let mut when = When::default();
    loop {
        if let Some(cue) = words.one_of(&REQUESTS) {
            return (!when.bygone && !words.starts_with(&[Cue::Perfect])).then_some((cue, when));
        }
        if !when.eat(words) {
            words.one_of(&[Cue::Filler, Cue::Please])?;
        }
    }
}

impl<'t> Request<'t> {
    fn read(mut when: When, mut words: Cursor<'t>) -> Self {
        while when.eat_expected(&mut words) || words.one_of(&[Cue::Please, Cue::Trailer]).is_some()
        {
        }
        let connector = words.one_of(&[Cue::ErrandTo, Cue::ErrandAbout]);
        let errand = words.trimmed(&TRIMMINGS);
        let mut request = Self { when, connector, errand, sequel: Cursor(&[]) };
        // In "at 8 to book a table for Friday" and "tomorrow about the exam at 3", the second time
        // is the errand's own.
        let is_settled = when.at.clock.is_some() || when.after.is_some() || when.lasting.is_some();
        if !is_settled && (when.is_empty() || connector != Some(Cue::ErrandAbout)) {
            request.take_last_time();
        }
        request
    }

    fn take_last_time(&mut self) {
        let (known, whole) = (self.when, self.errand);
        let mut rest = whole;
        while !rest.is_empty() {
            let (mut when, start) = (known, rest);
            if !when.eat(&mut rest) {
                rest.advance(1);
                continue;
            }
            // "Walk for 20 minutes" says how long, and not when.
            let adds_start = when.has_start() || when.every.is_some() || !when.is_single();
            if adds_start && !when.has_end() && (known.is_empty() || when.at.clock.is_some()) {
                (self.when, self.errand, self.sequel) = (when, whole.before(start), rest);
            }
        }
    }

    fn errand(&self, text: &str) -> Errand {
        if !self.errand.is_empty() && self.sequel.is_empty() {
            if self.errand.is_only(&[Cue::GoodMorning, Cue::GreetMorning]) {
                return Errand::GoodMorning;
            }
            if self.errand.is_only(&[Cue::GoodNight, Cue::GreetNight]) {
                return Errand::GoodNight;
            }
        }
        let parts = [self.errand.trimmed(&TRIMMINGS).quote(text), self.sequel.quote(text)];
        let space = if self.sequel.starts_with_kind(Kind::Han) { "" } else { " " };
        Errand::Text(close_brackets(parts.join(space).trim()))
    }

    /// Whether it asks for a reminder, unlike "remind me what we said" or "remind me of home".
    fn is_meant(&self, clause: Clause) -> bool {
        let Self { when, connector, errand, sequel } = *self;
        let is_han = errand.starts_with_kind(Kind::Han);
        let has_hour = when.at.clock.is_some() || when.after.is_some();
        if connector.is_none() && errand.starts_with(&[Cue::QuestionWord]) {
            return false;
        }
        if connector != Some(Cue::ErrandTo) && !has_hour && errand.contains(&[Cue::QuestionWord]) {
            return false;
        }
        if when.is_empty() {
            let is_direct = clause.opens_sentence() || clause.words.contains(&[Cue::Please]);
            let is_musing = errand.contains(&[Cue::Musing]);
            return is_direct && !is_musing && (connector == Some(Cue::ErrandTo) || is_han);
        }
        let is_recollection =
            when.bygone || !sequel.is_empty() || !has_hour && errand.contains(&[Cue::Past]);
        connector == Some(Cue::ErrandTo) || is_han || errand.is_empty() || !is_recollection
    }
}

impl Reader<'_> {
    /// The argument of `/remind`.
    pub fn reminder(&self, text: &str) -> Result<Reminder, Unscheduled> {
        let tokens = self.words.scan(text);
        let mut words = Cursor(&tokens);
        let (cue, when) = words.attempt(opening).unwrap_or_else(|| {
            words.eat(Cue::Myself);
            (Cue::Remind, When::default())
        });
        self.fulfil(cue, &Request::read(when, words), Cursor(&tokens), text)
    }

    /// An errand runs on over commas, up to the next thing that stands by itself.
    pub(super) fn continues_errand(&self, errand: Clause, next: Clause) -> bool {
        let is_aside = next.words.is_only(&[Cue::Filler, Cue::Courtesy])
            || next.words.starts_with(&[Cue::OpensClause])
                && (errand.words.gap() == Gap::Pause || !self.plans(next).is_empty());
        !is_aside && !is_request(next) && self.presence(next).is_none()
    }

    pub(super) fn requested_reminder(
        &self,
        clause: Clause,
    ) -> Option<Result<Reminder, Unscheduled>> {
        let mut words = clause.words;
        let (cue, when) = opening(&mut words)?;
        let request = Request::read(when, words);
        let When { at, after, every, .. } = request.when;
        let has_hour = at.clock.is_some() || after.is_some();
        let is_meant = match cue {
            Cue::Remind => request.is_meant(clause),
            Cue::Nudge => has_hour && request.is_meant(clause),
            _ => request.errand.is_empty() && (request.when.has_start() || every.is_some()),
        };
        is_meant.then(|| self.fulfil(cue, &request, clause.words, clause.text))
    }

    fn fulfil(
        &self,
        cue: Cue,
        request: &Request,
        whole: Cursor,
        text: &str,
    ) -> Result<Reminder, Unscheduled> {
        let errand = match cue {
            Cue::GreetMorning => Errand::GoodMorning,
            Cue::GreetNight => Errand::GoodNight,
            _ => request.errand(text),
        };
        let mut when = request.when;
        let usual = match errand {
            Errand::GoodMorning => Some((Part::Morning, 8)),
            Errand::GoodNight => Some((Part::Evening, 22)),
            Errand::Text(_) => whole.contains(&[Cue::Waking]).then_some((Part::Morning, 8)),
        };
        if let Some((part, hour)) = usual
            && when.after.is_none()
            && (when.has_start() || when.every.is_some())
            && *when.at.part.get_or_insert(part) == part
        {
            when.at.clock.get_or_insert(Clock { hour, minute: 0, exact: true, bare: false });
        }
        self.schedule(when, errand)
    }
}

/// A bracket is no token, so one that ends the errand was left out of it.
fn close_brackets(errand: &str) -> String {
    let open = [('(', ')'), ('（', '）'), ('《', '》')].into_iter();
    let unclosed = open.filter(|&(a, z)| errand.rfind(a) > errand.rfind(z));
    errand.chars().chain(unclosed.map(|(_, z)| z)).collect()
}
