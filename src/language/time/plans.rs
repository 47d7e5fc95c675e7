//! Plans that they tell of.

use chrono::{Datelike, Duration, NaiveDate};

use super::{
    Found, Plan, Reader, Statement,
    calendar::{Calendar, Lean},
    clauses::Clause,
    cursor::Cursor,
    point::Day,
    shape::{EVENTS, Shape},
    when::When,
};
use crate::{
    chat::Zone,
    language::words::time::{Ask, Cue, Ending, Kind, Part},
};

const LONGEST_SUBJECT: usize = 8;
/// A date without a year that would be further off than this is one that has just gone by.
const FURTHEST_DATE: Duration = Duration::days(300);

impl Reader<'_> {
    pub(super) fn plans(&self, clause: Clause) -> Vec<Found> {
        let is_about_reminder = || clause.words.holds(&[Ask::Reminder, Ask::Reminders]);
        if !clause.is_short() || clause.is_question() || is_about_reminder() {
            return Vec::new();
        }
        let mut found = Vec::new();
        let mut shape = Shape::of(clause.words);
        while self.is_plan(&shape, clause.text) {
            let plan = self.plan(shape.subject, shape.when, clause.text);
            found.extend(plan.map(|plan| (Statement::Plan(plan), shape.when)));
            // "Exam on Friday and a party on Saturday."
            if !shape.rest.eat(Cue::And) {
                break;
            }
            shape = Shape::of(shape.rest);
        }
        found
    }

    /// A plan from its subject and a time alone, like "thursday at 2", read whole or not at all.
    pub fn plan_at(&self, subject: &str, time: &str) -> Option<Plan> {
        let tokens = self.words.scan(time);
        let (mut rest, mut when) = (Cursor(&tokens), When::default());
        when.eat_expected(&mut rest);
        let plan = self.plan(Cursor(&self.words.scan(subject)), when, subject)?;
        let is_whole = rest.is_empty() && !plan.subject.is_empty();
        is_whole.then(|| Plan { subject: subject.trim().to_owned(), ..plan })
    }

    /// The plan on the last day that the text names, whatever else it says.
    pub fn plan_within(&self, subject: &str, text: &str) -> Option<Plan> {
        let tokens = self.words.scan(text);
        let (mut rest, mut last) = (Cursor(&tokens), None);
        while !rest.is_empty() {
            let (start, mut when) = (rest, When::default());
            match when.eat(&mut rest) {
                true if when.at.day.is_some() => last = Some(start.before(rest)),
                true => {}
                false => rest.advance(1),
            }
        }
        self.plan_at(subject, last?.quote(text))
    }

    /// The month and day of the one day that these words begin with: "12 march 1990", "friday".
    pub fn day_of_year(&self, words: &str) -> Option<(u32, u32)> {
        let (tokens, mut when) = (self.words.scan(words), When::default());
        when.eat_expected(&mut Cursor(&tokens));
        let date = match when.at.day.filter(|_| when.is_single())? {
            // A leap year has every date.
            Day::Date { month, day, .. } => NaiveDate::from_ymd_opt(2000, month, day?)?,
            Day::Ahead(_)
            | Day::Coming(_)
            | Day::OfWeek(..)
            | Day::OfMonth(_)
            | Day::Holiday(..) => {
                Calendar { now: self.now, zone: self.zone.unwrap_or(Zone::UTC) }.date(when.at)?
            }
            _ => return None,
        };
        Some((date.month(), date.day()))
    }

    fn plan(&self, subject: Cursor, mut when: When, text: &str) -> Option<Plan> {
        let is_late = subject.contains(&[Cue::EveningEvent]);
        if is_late && when.at.day.is_some() && when.at.clock.is_none() {
            when.at.part.get_or_insert(Part::Evening);
        }
        let (starts, over) =
            self.occasion(&when, if is_late { Lean::Late } else { Lean::Waking })?;
        if matches!(when.at.day, Some(Day::Date { year: None, .. }))
            && over - self.now > FURTHEST_DATE
        {
            return None;
        }
        let has_clock = when.at.clock.is_some() && when.zone.or(self.zone).is_some()
            || when.after.is_some_and(|span| !span.is_whole_days());
        Some(Plan { subject: subject.quote(text).to_owned(), starts, over, has_clock })
    }

    /// The less a clause says that the plan is theirs and to come, the more its subject must.
    fn is_plan(&self, shape: &Shape, text: &str) -> bool {
        use Cue::*;
        let Shape { subject, when, rest, .. } = *shape;
        if !when.has_start()
            || !is_quotable(subject)
            || self.is_not_happening(shape)
            || self.is_someone_elses(shape, text)
        {
            return false;
        }
        let is_timely = shape.is_on_another_day() || when.at.has_hour() || when.after.is_some();
        let is_doing =
            self.first_word_ends(subject, Ending::Ongoing) || subject.starts_with(&[Goes]);
        if shape.is_led_by(&[Have, Will]) || is_doing && shape.is_led_by(&[Me, Being]) {
            return shape.names_event() || is_timely;
        }
        // "Interview tomorrow at 3pm super nervous": so definite a plan outweighs the words after it.
        let is_definite = shape.names_event()
            && shape.is_on_another_day()
            && when.at.clock.is_some()
            && !rest.contains(&[Not, You, Is]);
        // "The exam is hard today", "exam tomorrow sounds bad" and "I like the party tonight".
        let is_remark = subject.contains(&[Is, Verdict, Others])
            || !(is_definite || rest.is_only(&[Filler]) || rest.starts_with(&[Link, And]))
            || shape.leads.last() == Some(&Me) && !subject.starts_with_kind(Kind::Han);
        let is_outing = is_doing && is_timely && !shape.has_copula && !shape.is_led_by(&[Got, Is]);
        !is_remark && (shape.names_event() || is_outing || shape.is_diary_entry())
    }

    /// Whether it is denied, past, supposed, or nothing to ask about afterwards.
    fn is_not_happening(&self, shape: &Shape) -> bool {
        use Cue::*;
        let Shape { subject, rest, .. } = *shape;
        let opens_badly =
            subject.starts_with(&[NoPlan]) || self.first_word_ends(subject, Ending::Past);
        opens_badly && !subject.starts_with(&EVENTS)
            || subject.contains(&[Not, Past, Unreal, You, QuestionWord, Cancelled])
            || subject.tails().skip(1).any(|it| it.starts_with(&[Moved]) && !it.is_chinese())
            || subject.contains(&[NoPlan]) && !shape.names_event() && !shape.is_led_by(&[Will])
            || rest.contains(&[Past, Unreal, Cancelled]) && !rest.starts_with(&[And])
            || shape.is_perfect && !shape.is_surely_future()
    }

    /// "Her exam", "my boss flies out" and "Tom's interview", but not "my sister's wedding".
    fn is_someone_elses(&self, shape: &Shape, text: &str) -> bool {
        let mut subject = shape.subject;
        if subject.starts_with(&EVENTS) || shape.is_led_by(&[Cue::Have]) {
            return false;
        }
        if subject.eat(Cue::People) {
            return !subject.starts_with(&[Cue::Of]);
        }
        let typed = Cursor(&subject.0[..subject.len().min(1)]).quote(text);
        let is_possessive = self.words.stem(typed, Ending::Possessive).is_some();
        subject.starts_with(&[Cue::Others])
            || is_possessive && !shape.is_led_by(&[Cue::My, Cue::Will])
    }

    fn first_word_ends(&self, words: Cursor, ending: Ending) -> bool {
        let is_inflected = |word: &str| self.words.stem(word, ending).is_some();
        !words.starts_with(&[Cue::Uninflected])
            && words.first().is_some_and(|it| is_inflected(&it.word))
    }
}

/// Whether it would make sense in "How did it go: …?".
fn is_quotable(subject: Cursor) -> bool {
    let is_fragment = subject.is_only(&[Cue::Common, Cue::Filler])
        || subject.starts_with_kind(Kind::Mark)
        || subject.len() == 1 && subject.starts_with_kind(Kind::Han)
        || When::default().eat(&mut { subject });
    !is_fragment && subject.words() <= LONGEST_SUBJECT
}
