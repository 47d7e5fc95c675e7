//! What every adviser sees, and the means by which it words its suggestions.

use super::{
    Context, Dated, Situation,
    prune::Pressure,
    state::{Call, Reading, State},
    suggestion::{Adviser, Class, Mark, Subject, Suggestion},
};
use crate::{
    chat::{Time, excerpt},
    config::{
        BriefStyle,
        playbook::{Fill, Formality, Line},
    },
};

/// From this level, a reading is worth acting on.
pub const NOTABLE: f32 = 0.45;
/// Of the person's words or a title.
const QUOTED_CHARACTERS: usize = 48;

pub struct View<'a> {
    pub now: Time,
    pub context: &'a Context<'a>,
    pub situation: &'a Situation,
    pub style: BriefStyle,
    /// As of `now`.
    pub state: &'a State,
}

impl View<'_> {
    pub fn shows(&self, reading: Reading) -> bool {
        self.state.level(reading) >= NOTABLE
    }

    pub fn open(&self, call: Call) -> u8 {
        self.state.calls.get(&call).copied().unwrap_or(0)
    }

    pub fn calls(&self, call: Call) -> bool {
        self.open(call) > 0
    }

    /// The strongest painful feeling. Of equals, the gravest.
    pub fn pain(&self) -> (Reading, f32) {
        let levels = Reading::PAINFUL.map(|reading| (reading, self.state.level(reading)));
        levels.into_iter().fold(levels[0], |most, next| if next.1 > most.1 { next } else { most })
    }

    pub fn pressure(&self) -> Pressure {
        let thresholds = self.context.playbook.thresholds;
        Pressure {
            very_upset: self.situation.distress.is_some() || self.pain().1 >= thresholds.very_upset,
            out_of_patience: self.state.level(Reading::Patience) <= thresholds.out_of_patience,
            leaving: self.calls(Call::Farewell),
        }
    }

    pub fn is_casual(&self) -> bool {
        self.context.playbook.formality == Formality::Casual
    }

    /// Nothing is amiss that a joke or a change of subject would slight.
    pub fn is_light(&self) -> bool {
        let rapport = &self.situation.rapport;
        self.pain().1.max(rapport.hostility).max(rapport.hurt) < 0.25
    }

    /// They have little to say, and no reason to be left alone.
    pub fn is_lull(&self) -> bool {
        self.state.level(Reading::Terseness) >= 0.6
            && self.state.calls.is_empty()
            && self.is_light()
    }

    pub fn say(&self, line: Line, fill: Fill) -> String {
        self.context.lines.say(self.context.playbook, self.situation.language, line, fill)
    }

    pub fn dated(&self, dated: &Dated) -> String {
        let what = &quoted(&dated.text);
        self.say(Line::Dated, Fill { what, when: &dated.when, ..Fill::default() })
    }
}

pub fn quoted(text: &str) -> String {
    excerpt(text, QUOTED_CHARACTERS).replace(['“', '”'], "'")
}

/// One adviser's suggestions for one reply.
pub struct Advice<'a> {
    view: &'a View<'a>,
    adviser: Adviser,
    pub offered: Vec<Suggestion>,
}

impl<'a> Advice<'a> {
    pub fn new(view: &'a View<'a>, adviser: Adviser) -> Self {
        Self { view, adviser, offered: Vec::new() }
    }

    pub fn offer(&mut self, class: Class, subject: Subject, text: &str) -> &mut Suggestion {
        let (adviser, text) = (self.adviser, text.to_owned());
        self.offered.push_mut(Suggestion { adviser, class, subject, text, cut: None, mark: None })
    }

    /// Something to do in this reply.
    pub fn act(&mut self, line: Line) {
        self.act_on(line, "");
    }

    pub fn act_on(&mut self, line: Line, what: &str) {
        self.line(line, Fill { what, ..Fill::default() });
    }

    /// A state, which is mentioned when it appears or `what` changes.
    pub fn state(&mut self, line: Line, what: &str) {
        self.mark(line, Fill { what, ..Fill::default() });
    }

    /// A state that the `readings` style gives as its `level`.
    pub fn reading(&mut self, line: Line, level: f32) {
        let view = self.view;
        let very = line.is_painful() && view.pressure().very_upset;
        let name = view.context.lines.reading(view.situation.language, line);
        let suggestion = self.mark(line, Fill { very, ..Fill::default() });
        if let Some(what) = name.filter(|_| view.style == BriefStyle::Readings) {
            let level = (level * 10.0).round() as u8;
            suggestion.text = view.say(Line::Reading, Fill { what, level, ..Fill::default() });
        }
    }

    /// Offers `line` if `reading` is notable.
    pub fn notice(&mut self, reading: Reading, line: Line) {
        if self.view.shows(reading) {
            self.reading(line, self.view.state.level(reading));
        }
    }

    fn mark(&mut self, line: Line, fill: Fill) -> &mut Suggestion {
        let suggestion = self.line(line, fill);
        suggestion.mark = Some(Mark::of(&format!("{line} {} {}", fill.very, fill.what)));
        suggestion
    }

    pub fn line(&mut self, line: Line, fill: Fill) -> &mut Suggestion {
        self.offer(Class::of(line), Subject::Line(line), &self.view.say(line, fill))
    }
}
