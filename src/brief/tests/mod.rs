//! A conversation in simulated time, read through the real word lists and playbooks.

mod goals;
mod pruning;
mod readings;
mod scenes;

use std::sync::LazyLock;

use super::{
    suggestion::{Class, Subject, Suggestion},
    *,
};
use crate::{brief::rapport::Rapport, config::playbook::Line};

const PLAYBOOK_NAMES: [&str; 3] = ["companion", "enquiry", "collections"];

static CONFIGS: LazyLock<[Config; 3]> = LazyLock::new(|| {
    let settings = |name| toml::from_str(&format!("persona.playbook = '{name}'")).unwrap();
    PLAYBOOK_NAMES.map(|name| Config::new(settings(name)).unwrap())
});

#[derive(Clone)]
struct Chat {
    now: Time,
    context: Context<'static>,
    situation: Situation,
    style: BriefStyle,
    rapport: Rapport,
    briefing: BriefState,
}

impl Chat {
    fn under(playbook: &str) -> Self {
        let nth = PLAYBOOK_NAMES.iter().position(|name| *name == playbook).unwrap();
        Self {
            now: "2026-03-02T09:00:00Z".parse().unwrap(),
            context: Context::of(&CONFIGS[nth]),
            situation: Situation::default(),
            style: BriefStyle::Judgement,
            rapport: Rapport::default(),
            briefing: BriefState::default(),
        }
    }

    fn hear(&mut self, text: &str) -> Heard {
        self.now += Duration::seconds(30);
        let said = Analysis::of(self.context.words, text);
        let cues = said.cues();
        self.rapport.observe(self.now, &cues);
        self.situation.rapport = self.rapport.at(self.now);
        self.situation.distress = cues.distress;
        self.briefing.hear(self.now, &self.context, &said, &cues)
    }

    fn brief(&self) -> Brief {
        self.briefing.brief(self.now, &self.context, &self.situation, self.style)
    }

    fn send(&mut self, brief: &Brief, reply: &str) {
        self.briefing.replied(self.now, &self.context, brief, reply);
    }

    /// Replies as a model would that asks a question whenever it is given a goal.
    fn reply(&mut self) -> Brief {
        let brief = self.brief();
        self.send(&brief, if kept(&brief).any(Suggestion::steers) { "And?" } else { "I see." });
        brief
    }

    fn turn(&mut self, text: &str) -> Brief {
        self.hear(text);
        self.reply()
    }

    fn dated(&self, text: &str, hours_ahead: i64, when: &str) -> Dated {
        Dated { text: text.into(), at: self.now + Duration::hours(hours_ahead), when: when.into() }
    }
}

fn kept(brief: &Brief) -> impl Iterator<Item = &Suggestion> {
    brief.suggestions.iter().filter(|suggestion| suggestion.is_kept())
}
