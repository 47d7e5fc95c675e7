//! Cuts suggestions until those that are left can all be followed at once.

use std::collections::BTreeSet;

use super::suggestion::{Class, Cut, Mark, Subject, Suggestion};
use crate::config::playbook::Line;

const MOST_ACTIONS: usize = 2;

/// What prunes for as long as it lasts, whether or not it is mentioned.
#[derive(Clone, Copy, Debug)]
pub struct Pressure {
    pub very_upset: bool,
    pub out_of_patience: bool,
    pub leaving: bool,
}

/// Leaves them in the order of their rank.
pub fn prune(suggestions: &mut [Suggestion], mentioned: &BTreeSet<Mark>, pressure: Pressure) {
    suggestions.sort_by_key(Suggestion::rank);
    let mut room = if pressure.out_of_patience { 1 } else { MOST_ACTIONS };
    // Answering for a promise is an action too, though it never displaces comfort.
    if !pressure.very_upset && suggestions.iter().any(|it| it.is(Line::Promise)) {
        room -= 1;
    }
    for suggestion in suggestions.iter_mut().filter(|it| it.class != Class::Constraint) {
        suggestion.cut = suggestion.cut.or_else(|| untimely(suggestion, mentioned, pressure));
        if suggestion.is_kept() && suggestion.class.is_core() {
            match room.checked_sub(1) {
                Some(left) => room = left,
                None if pressure.out_of_patience => suggestion.cut = Some(Cut::OutOfPatience),
                None => suggestion.cut = Some(Cut::Outranked),
            }
        }
    }
    for nth in 0..suggestions.len() {
        let (higher, suggestion) = (&suggestions[..nth], &suggestions[nth]);
        if suggestion.is_kept() && higher.iter().any(|it| it.is_kept() && rules_out(it, suggestion))
        {
            suggestions[nth].cut = Some(Cut::Contradicts);
        }
    }
}

fn untimely(it: &Suggestion, mentioned: &BTreeSet<Mark>, pressure: Pressure) -> Option<Cut> {
    let comforts =
        matches!(it.subject, Subject::Line(line) if line == Line::Comfort || line.is_painful());
    let reasons = [
        (it.mark.is_some_and(|mark| mentioned.contains(&mark)), Cut::Lasting),
        (pressure.very_upset && !comforts, Cut::VeryUpset),
        (pressure.out_of_patience && !it.class.is_core(), Cut::OutOfPatience),
        (pressure.leaving && it.steers(), Cut::Leaving),
    ];
    reasons.into_iter().find_map(|(holds, cut)| holds.then_some(cut))
}

/// One suggestion decides whether the reply asks anything, and where it goes next.
fn rules_out(higher: &Suggestion, lower: &Suggestion) -> bool {
    use Line::*;
    let directs = |it: &Suggestion| {
        let lines = [Listen, NoQuestion, Lead, Deepen, DislikesQuestions, LikesQuestions];
        lines.into_iter().any(|line| it.is(line))
    };
    let settles = higher.steers()
        || matches!(higher.subject, Subject::Objection(_) | Subject::Line(Farewell | Advise));
    directs(lower) && (settles || directs(higher))
}
