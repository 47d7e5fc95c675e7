//! Plans that they tell of, and plans that are called off or moved.

use chrono::Duration;

use super::{
    Found, Plan, Reader, Statement,
    calendar::Lean,
    clauses::Clause,
    cursor::Cursor,
    point::Day,
    shape::{EVENTS, Shape},
    when::When,
};
use crate::language::words::time::{Cue, Ending, Kind, Part};

const LONGEST_SUBJECT: usize = 8;
/// A date without a year that would be further off than this is one that has just gone by.
const FURTHEST_DATE: Duration = Duration::days(300);

impl Reader<'_> {
    pub(super) fn plans(&self, clause: Clause) -> Vec<Found> {
        if !clause.is_short() || clause.is_question() {
            return Vec::new();
        }
        if let Some(found) = self.change_of_plan(clause) {
            return found;
        }
        let mut found = Vec::new();
        let mut shape = Shape::of(clause.words);
        while self.is_plan(&shape, clause.text) {
            found.extend(self.plan(&shape, clause.text));
            // "Exam on Friday and a party on Saturday."
            if !shape.rest.eat(Cue::And) {
                break;
            }
            shape = Shape::of(shape.rest);
        }
        found
    }

    fn plan(&self, shape: &Shape, text: &str) -> Option<Found> {
        let (mut when, subject) = (shape.when, shape.subject);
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
        let subject = subject.quote(text).to_owned();
        Some((Statement::Plan(Plan { subject, starts, over }), when))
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

    /// "The interview was cancelled", "they cancelled my flight", "面试改到周五了".
    fn change_of_plan(&self, clause: Clause) -> Option<Vec<Found>> {
        use Cue::*;
        let mut after = clause.words.tails().find(|tail| tail.starts_with(&[Cancelled, Moved]))?;
        let before = clause.words.before(after);
        let cue = after.one_of(&[Cancelled, Moved])?;
        if before.contains(&[Not, Unreal, Will]) || clause.words.contains(&[You]) {
            return None;
        }
        let mut shape = Shape::of(before.trimmed(&[Passive, Is, Filler]));
        let is_theirs = if shape.names_event() {
            shape.subject.words() <= 4 && !self.is_someone_elses(&shape, clause.text)
        } else {
            shape.subject.len() == 1 && shape.subject.is_only(&[It])
                || shape.subject.is_only(&[Others]) && after.contains(&EVENTS)
        };
        shape.when = When::default();
        let mut found = is_theirs.then(|| vec![(Statement::CalledOff, shape.when)])?;
        if cue == Moved {
            shape.when.eat_expected(&mut after.skipping(&[Perfect])).then_some(())?;
            found.extend(self.plan(&shape, clause.text).filter(|_| shape.names_event()));
        }
        Some(found)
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
