//! The goal adviser: what this conversation should find out or achieve, and what is in the way.

use std::collections::BTreeMap;

use chrono::serde::{ts_seconds, ts_seconds_option};
use serde::{Deserialize, Serialize};

use super::{
    Brief,
    message::Message,
    state::{Call, Reading},
    suggestion::{Adviser, Class, Cut, Subject, Suggestion},
    view::{Advice, View, quoted},
};
use crate::{
    chat::{Time, excerpt},
    config::{
        Playbook,
        playbook::{Fill, Goal, Line, Sign},
    },
    language::{Analysis, Cue, Cues},
};

const COLLECTED_CHARACTERS: usize = 500;
const PROMISES_NAMED: usize = 2;

/// Words that met a goal or raised an objection, for the operator to read.
#[derive(Debug, PartialEq)]
pub struct Collected {
    /// The goal's or the objection's.
    pub id: String,
    pub words: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Goals {
    progress: BTreeMap<String, Progress>,
    /// The goal that the latest reply asked about.
    awaited: Option<String>,
    /// Raised, and not yet met.
    objection: Option<String>,
    #[serde(with = "ts_seconds_option")]
    paused_until: Option<Time>,
    /// A key goal has been met since the latest reply.
    advanced: bool,
    /// One lull in a sitting may be filled with a lesser goal.
    lull_used: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Progress {
    tries: u8,
    met: bool,
    #[serde(with = "ts_seconds")]
    at: Time,
}

impl Goals {
    pub fn begin_sitting(&mut self) {
        (self.objection, self.advanced, self.lull_used) = (None, false, false);
    }

    pub fn hear(&mut self, now: Time, playbook: &Playbook, message: &Message) -> Vec<Collected> {
        self.progress.retain(|id, progress| {
            let goal = playbook.goals.iter().find(|goal| goal.id == *id);
            goal.is_some_and(|goal| goal.again_after().is_none_or(|wait| now - progress.at < wait))
        });
        let Some(words) = collectable(message.said.text(), message.cues) else {
            self.awaited = None;
            return Vec::new();
        };
        let wanted = if message.objects() {
            self.take_objections(now, playbook, message)
        } else {
            self.take_answers(now, playbook, message)
        };
        wanted.into_iter().map(|id| Collected { id: id.to_owned(), words: words.clone() }).collect()
    }

    /// Returns the ids under which the message is collected.
    fn take_objections<'p>(
        &mut self,
        now: Time,
        playbook: &'p Playbook,
        message: &Message,
    ) -> Vec<&'p str> {
        let all = playbook.objections.iter().enumerate();
        let raised = all.filter(|(nth, _)| message.signs.contains(&Sign::Objects(*nth)));
        let raised: Vec<_> = raised.map(|(_, objection)| objection).collect();
        let pause = raised.iter().filter_map(|objection| objection.pause()).max();
        let until = pause.and_then(|pause| now.checked_add_signed(pause));
        self.paused_until = self.paused_until.max(until);
        self.objection = raised.first().map(|objection| objection.id.clone());
        self.awaited = None;
        raised.into_iter().filter(|it| it.collect).map(|it| it.id.as_str()).collect()
    }

    /// Returns the ids under which the message is collected.
    fn take_answers<'p>(
        &mut self,
        now: Time,
        playbook: &'p Playbook,
        message: &Message,
    ) -> Vec<&'p str> {
        let mut wanted = Vec::new();
        for (nth, goal) in playbook.goals.iter().enumerate() {
            let answers = message.signs.contains(&Sign::Answers(nth))
                || goal.any_answer && is_an_answer(message);
            let awaited = self.awaited.as_ref() == Some(&goal.id);
            if !(message.signs.contains(&Sign::Meets(nth)) || awaited && answers) {
                continue;
            }
            // A goal that is met again is collected again: people change their minds.
            let progress = self.progress.entry(goal.id.clone()).or_default();
            self.advanced |= goal.key && !progress.met;
            (progress.met, progress.at) = (true, now);
            self.awaited.take_if(|_| awaited);
            wanted.extend(goal.collect.then_some(goal.id.as_str()));
        }
        wanted
    }

    pub fn advise(&self, view: &View) -> Vec<Suggestion> {
        let mut advice = Advice::new(view, Adviser::Goal);
        let (playbook, language) = (view.context.playbook, view.situation.language);
        for rule in playbook.rules(language) {
            advice.offer(Class::Constraint, Subject::Rule, rule);
        }
        let objection =
            playbook.objections.iter().find(|it| Some(&it.id) == self.objection.as_ref());
        if let Some(objection) = objection {
            // One that stops the goals has to be honoured, however they feel.
            let class = if objection.pause().is_some() { Class::Constraint } else { Class::Goal };
            advice.offer(
                class,
                Subject::Objection(objection.id.clone()),
                objection.say.get(language),
            );
        }
        self.steer(view, &mut advice);
        let steers = advice.offered.iter().any(|it| it.steers() && it.is_kept());
        if view.calls(Call::AboutPromise) {
            advice.act_on(Line::Promise, &promises(view));
        } else if view.calls(Call::Advice) {
            advice.act(Line::Advise);
        } else if view.open(Call::Question) > 1 || view.calls(Call::Question) && steers {
            // With nothing to distract it, a model answers a question unbidden.
            advice.act(Line::Answer);
        }
        if self.advanced {
            advice.act(Line::Acknowledge);
        }
        advice.notice(Reading::Objections, Line::Resisting);
        advice.offered
    }

    /// Offers one goal at most, since a reply should ask one thing.
    fn steer(&self, view: &View, advice: &mut Advice) {
        let open = || view.context.playbook.goals.iter().filter(|goal| self.is_open(goal));
        let (goal, subject): (_, fn(String) -> Subject) = match open().find(|goal| goal.key) {
            Some(goal) => (Some(goal), Subject::KeyGoal),
            None => {
                if let Some(plan) = &view.situation.follow_up {
                    let very = Analysis::of(view.context.words, plan).shows(Cue::Heavy);
                    let fill = Fill { what: &quoted(plan), very, ..Fill::default() };
                    advice.line(Line::FollowUp, fill);
                    return;
                }
                (open().next().filter(|_| view.is_lull() && !self.lull_used), Subject::Goal)
            }
        };
        let Some(goal) = goal else { return };
        let text = goal.say.get(view.situation.language);
        advice.offer(Class::Goal, subject(goal.id.clone()), text).cut = self.obstacle(view, goal);
    }

    fn is_open(&self, goal: &Goal) -> bool {
        let progress = self.progress.get(&goal.id).copied().unwrap_or_default();
        !progress.met && goal.tries.is_none_or(|tries| progress.tries < tries)
    }

    fn obstacle(&self, view: &View, goal: &Goal) -> Option<Cut> {
        let obstacles = [
            (view.situation.in_group && !goal.in_groups, Cut::InGroup),
            (self.paused_until.is_some_and(|until| view.now < until), Cut::Paused),
            (self.objection.is_some(), Cut::ObjectionFirst),
            (view.state.level(Reading::Trust) < goal.needs_trust, Cut::TooLittleTrust),
        ];
        obstacles.into_iter().find_map(|(holds, cut)| holds.then_some(cut))
    }

    pub fn replied(&mut self, now: Time, brief: &Brief, asked: bool) {
        // Its own question stands while it only clears up one of theirs.
        let stands = brief.keeps(Line::Confused) || brief.keeps(Line::Answer) && !asked;
        let earlier = self.awaited.clone();
        self.awaited.take_if(|_| !stands);
        self.advanced = false;
        for suggestion in brief.suggestions.iter().filter(|it| it.is_kept()) {
            match &suggestion.subject {
                Subject::Objection(id) => drop(self.objection.take_if(|raised| raised == id)),
                Subject::KeyGoal(id) | Subject::Goal(id) => {
                    let progress = self.progress.entry(id.clone()).or_default();
                    (progress.tries, progress.at) = (progress.tries.saturating_add(1), now);
                    // A model does not always ask what it is told to. If it asked before, that stands.
                    self.awaited = (asked || earlier.as_ref() == Some(id)).then(|| id.clone());
                    self.lull_used = true;
                }
                Subject::Line(_) | Subject::Rule | Subject::Insight(_) | Subject::Manner(_) => {}
            }
        }
    }
}

/// What the operator may be shown of a message. What is said in a crisis is nobody's business.
pub fn collectable(text: &str, cues: &Cues) -> Option<String> {
    cues.distress.is_none().then(|| excerpt(text, COLLECTED_CHARACTERS))
}

fn is_an_answer(message: &Message) -> bool {
    let aside = [
        Cue::Evasion,
        Cue::Farewell,
        Cue::Impatience,
        Cue::Confusion,
        Cue::Suspicion,
        Cue::Correction,
    ];
    let cues = message.cues;
    let has_words = cues.length > 0 && cues.fingerprint.is_some();
    let is_outburst = cues.heavy || cues.poke || cues.hostility > 0.0;
    has_words
        && !is_outburst
        && !cues.question
        && !aside.into_iter().any(|cue| message.said.shows(cue))
}

/// The soonest, and a sign that there are more.
fn promises(view: &View) -> String {
    let mut all: Vec<_> = view.situation.promises.iter().collect();
    all.sort_by_key(|promise| promise.at);
    let mut named: Vec<_> = all.iter().take(PROMISES_NAMED).map(|it| view.dated(it)).collect();
    named.extend((all.len() > PROMISES_NAMED).then(|| "…".to_owned()));
    named.join("; ")
}
