//! The pacing adviser: how they feel, how far the talk has got, and whether to lead or to listen.

use serde::{Deserialize, Serialize};

use super::{
    state::{Call, Reading},
    suggestion::{Adviser, Suggestion},
    view::{Advice, NOTABLE, View},
};
use crate::config::playbook::{Formality, Line};

/// Replies after which a talk may have depth.
const SETTLED_IN: u8 = 5;
/// More replies in a row that ask something make an interrogation.
const MOST_QUESTIONS: u8 = 2;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pacing {
    questions_in_a_row: u8,
}

impl Pacing {
    pub fn advise(&self, view: &View) -> Vec<Suggestion> {
        let mut advice = Advice::new(view, Adviser::Pacing);
        feeling(view, &mut advice);
        friction(view, &mut advice);
        register(view, &mut advice);
        self.lead_or_listen(view, &mut advice);
        if let Some(line) = length(view) {
            advice.act(line);
        }
        advice.offered
    }

    fn lead_or_listen(&self, view: &View, advice: &mut Advice) {
        let engagement = view.situation.rapport.engagement;
        let openness = view.state.level(Reading::Openness);
        if view.calls(Call::Farewell) {
            // Someone in distress is not waved off.
            if view.situation.distress.is_none() {
                advice.act(Line::Farewell);
            }
        } else if view.shows(Reading::Venting) {
            advice.act(Line::Listen);
        } else if self.questions_in_a_row >= MOST_QUESTIONS {
            advice.act(Line::NoQuestion);
        } else if !view.is_casual() || view.situation.in_group {
            // Small talk has no place here.
        } else if view.is_lull() {
            advice.state(Line::Lead, "");
        } else if view.state.replies >= SETTLED_IN && engagement.max(openness) >= 0.6 {
            advice.reading(Line::Deepen, engagement.max(openness));
        }
    }

    pub fn replied(&mut self, asked: bool) {
        self.questions_in_a_row = if asked { self.questions_in_a_row.saturating_add(1) } else { 0 };
    }
}

fn feeling(view: &View, advice: &mut Advice) {
    if view.situation.distress.is_some() {
        advice.act(Line::Distress);
    }
    let very_upset = view.pressure().very_upset;
    if very_upset {
        advice.act(Line::Comfort);
    }
    let (pain, level) = view.pain();
    if level < NOTABLE.min(view.context.playbook.thresholds.very_upset) {
        advice.notice(Reading::Joy, Line::Glad);
        return advice.notice(Reading::Tiredness, Line::Tired);
    }
    let line = match pain {
        Reading::Grief => Line::Grieving,
        Reading::Anxiety => Line::Anxious,
        Reading::Anger => Line::Angry,
        _ => Line::Sad,
    };
    advice.reading(line, level);
}

fn friction(view: &View, advice: &mut Advice) {
    let rapport = &view.situation.rapport;
    if rapport.hostility >= NOTABLE {
        advice.reading(Line::Hostile, rapport.hostility);
    }
    if view.pressure().out_of_patience {
        advice.reading(Line::Impatient, view.state.level(Reading::Patience));
    }
    if rapport.pestering() {
        advice.state(Line::Pestering, "");
    }
    advice.notice(Reading::Repetitions, Line::Repeated);
    advice.notice(Reading::Confusion, Line::Confused);
    advice.notice(Reading::Urgency, Line::Urgent);
}

fn register(view: &View, advice: &mut Advice) {
    match view.context.playbook.formality {
        Formality::Casual if view.is_light() => advice.notice(Reading::Playfulness, Line::Playful),
        Formality::Casual => {}
        Formality::Polite => advice.act(Line::Polite),
        Formality::Formal => advice.act(Line::Formal),
    }
}

/// Through this, a state goes on working when it is no longer mentioned.
fn length(view: &View) -> Option<Line> {
    let (pressure, situation) = (view.pressure(), view.situation);
    if situation.distress.is_some() {
        return None;
    }
    if pressure.leaving || pressure.out_of_patience && !pressure.very_upset {
        return Some(Line::OneSentence);
    }
    let wants_more = view.calls(Call::Advice) || view.shows(Reading::Wordiness);
    let pressed = pressure.very_upset || situation.in_group || view.shows(Reading::Urgency);
    if wants_more && !pressed {
        return Some(Line::FiveSentences);
    }
    let subdued = view.pain().1.max(situation.rapport.hostility) >= NOTABLE
        || view.shows(Reading::Tiredness)
        || view.state.level(Reading::Terseness) >= 0.6
        || situation.sleepy && view.is_casual();
    (pressed || subdued).then_some(Line::TwoSentences)
}
