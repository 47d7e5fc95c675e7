//! The adviser that speaks for the monitors: a manner to keep to, and at most one remark.

use super::{
    state::Reading,
    suggestion::{Adviser, Class, Cut, Subject, Suggestion},
    view::{Advice, View},
};
use crate::{
    chat::InsightId,
    config::{Pattern, playbook::Line},
};

/// What an insight asks of the reply.
#[derive(Clone, Debug)]
pub struct Noticed {
    pub pattern: Pattern,
    pub text: String,
    /// `None` for a manner, which the person is not told of.
    pub remark: Option<Remark>,
}

#[derive(Clone, Copy, Debug)]
pub struct Remark {
    pub id: InsightId,
    /// It suits someone who is upset.
    pub caring: bool,
}

/// Advises last, so as to repeat none of the `others` and to give way to them.
pub fn advise(view: &View, others: &mut [Suggestion]) -> Vec<Suggestion> {
    let mut advice = Advice::new(view, Adviser::Noticed);
    let noticed = &view.situation.noticed;
    let wants_peace = noticed.iter().any(|it| matches!(it.pattern, Pattern::Focus | Pattern::Flow));
    if wants_peace
        || noticed.iter().any(|it| matches!(it.pattern, Pattern::Friction | Pattern::Exhaustion))
    {
        let leads = others.iter_mut().filter(|it| it.is(Line::Lead) || it.is(Line::Deepen));
        leads.for_each(|it| it.cut = Some(Cut::Contradicts));
    }
    let offers = |line| others.iter().any(|it| it.is(line));
    let wants_no_more = wants_peace
        || view.shows(Reading::Venting)
        || offers(Line::NoQuestion)
        || noticed.iter().any(|it| it.pattern == Pattern::Vent);
    let mut is_taken =
        !view.state.calls.is_empty() || others.iter().any(|it| it.steers() && it.is_kept());
    for Noticed { pattern, text, remark } in noticed {
        match remark {
            Some(Remark { id, caring }) => {
                let jars = wants_no_more || !(*caring || view.is_light());
                let cut = is_taken.then_some(Cut::Outranked).or(jars.then_some(Cut::Contradicts));
                advice.offer(Class::Goal, Subject::Insight(*id), text).cut = cut;
                is_taken |= cut.is_none();
            }
            None if said_by(*pattern).is_some_and(offers) => {}
            None => {
                let jars = *pattern == Pattern::Play && !view.is_light();
                advice.offer(Class::Tone, Subject::Manner(*pattern), text).cut =
                    jars.then_some(Cut::Contradicts);
            }
        }
    }
    advice.offered
}

fn said_by(pattern: Pattern) -> Option<Line> {
    match pattern {
        Pattern::Vent => Some(Line::Listen),
        Pattern::Play => Some(Line::Playful),
        Pattern::Advice => Some(Line::Advise),
        Pattern::Exhaustion => Some(Line::Tired),
        _ => None,
    }
}
