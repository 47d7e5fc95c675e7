//! The persona and memory adviser: its own day, its history with them, and what has worked.

use chrono::Duration;
use serde::{Deserialize, Serialize};

use super::{
    Brief,
    message::Message,
    state::{Call, Reading},
    suggestion::{Adviser, Suggestion},
    view::{Advice, NOTABLE, View, quoted},
};
use crate::{config::playbook::Line, language::Cue};

const LONG_ABSENCE: Duration = Duration::days(3);
const PLAN_IS_NEAR: Duration = Duration::hours(18);
const HURT: f32 = 0.25;
const WARY_BELOW: f32 = 0.3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Persona {
    jokes: Reception,
    questions: Reception,
}

/// How one way of replying has gone down with them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Reception {
    score: i8,
    /// The latest reply tried it, and their next message is the verdict.
    on_trial: bool,
}

impl Reception {
    const CONVINCING: i8 = 4;
    const MOST: i8 = 6;

    fn judge(&mut self, verdict: i8) {
        if std::mem::take(&mut self.on_trial) {
            self.score = self.score.saturating_add(verdict).clamp(-Self::MOST, Self::MOST);
        }
    }
}

impl Persona {
    pub fn begin_sitting(&mut self) {
        (self.jokes.on_trial, self.questions.on_trial) = (false, false);
    }

    pub fn hear(&mut self, message: &Message) {
        let cues = message.cues;
        let put_off = cues.hostility > 0.0 || message.said.shows(Cue::Impatience);
        let verdict = |welcomed: bool| match () {
            _ if put_off => -2,
            _ if welcomed => 1,
            _ => -i8::from(message.is_terse()),
        };
        self.jokes.judge(verdict(message.said.shows(Cue::Playfulness)));
        self.questions.judge(verdict(cues.disclosure));
    }

    pub fn advise(&self, view: &View) -> Vec<Suggestion> {
        let mut advice = Advice::new(view, Adviser::Persona);
        standing(view, &mut advice);
        if view.is_casual() {
            own_day(view, &mut advice);
            history(view, &mut advice);
            self.what_has_worked(view, &mut advice);
        }
        advice.offered
    }

    fn what_has_worked(&self, view: &View, advice: &mut Advice) {
        if self.jokes.score >= Reception::CONVINCING && view.is_light() {
            advice.state(Line::LikesJokes, "");
        }
        if self.questions.score >= Reception::CONVINCING {
            advice.state(Line::LikesQuestions, "");
        } else if self.questions.score <= -Reception::CONVINCING {
            advice.state(Line::DislikesQuestions, "");
        }
    }

    pub fn replied(&mut self, brief: &Brief, asked: bool) {
        self.jokes.on_trial = brief.keeps(Line::Playful) || brief.keeps(Line::LikesJokes);
        self.questions.on_trial = asked;
    }
}

/// How it stands with them just now.
fn standing(view: &View, advice: &mut Advice) {
    if view.calls(Call::Correction) {
        advice.act(Line::Corrected);
    }
    advice.notice(Reading::Corrections, Line::Careful);
    let trust = view.state.level(Reading::Trust);
    if trust < WARY_BELOW {
        advice.reading(Line::Wary, trust);
    }
    let rapport = &view.situation.rapport;
    // An apology has already healed much of the hurt that it is for.
    if view.calls(Call::Apology) && rapport.hurt >= HURT / 4.0 {
        advice.act(Line::Forgive);
    } else if view.is_casual() && rapport.hurt >= HURT && rapport.hostility < NOTABLE {
        advice.reading(Line::Reserved, rapport.hurt);
    } else if view.is_casual() {
        advice.notice(Reading::Warmth, Line::Warm);
    }
}

fn own_day(view: &View, advice: &mut Advice) {
    let situation = view.situation;
    match &situation.doing {
        Some(doing) if view.calls(Call::AboutCompanion) => {
            advice.act_on(Line::Doing, &quoted(doing))
        }
        Some(doing) => advice.state(Line::Doing, &quoted(doing)),
        None => {}
    }
    if situation.sleepy {
        advice.state(Line::Sleepy, "");
    }
    if let Some(mood) = situation.mood.filter(|_| view.is_light()) {
        advice.state(if mood > 0.0 { Line::HighMood } else { Line::LowMood }, "");
    }
}

fn history(view: &View, advice: &mut Advice) {
    let situation = view.situation;
    if view.state.replies == 0 && situation.since_last_talk >= LONG_ABSENCE {
        advice.state(Line::Reunion, "");
    }
    if situation.rapport.closeness >= NOTABLE {
        advice.reading(Line::Close, situation.rapport.closeness);
    }
    let ahead = situation.plans.iter().filter(|plan| plan.at > view.now);
    if let Some(plan) =
        ahead.min_by_key(|plan| plan.at).filter(|it| it.at - view.now < PLAN_IS_NEAR)
    {
        advice.state(Line::PlanAhead, &view.dated(plan));
    }
}
