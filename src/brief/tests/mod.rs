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

static CUE_WORDS: LazyLock<CueWords> = LazyLock::new(|| CueWords::load(None).unwrap());
static WORDS: LazyLock<BriefWords> = LazyLock::new(|| BriefWords::load(None).unwrap());
static PLAYBOOKS: LazyLock<[Playbook; 3]> =
    LazyLock::new(|| PLAYBOOK_NAMES.map(|name| Playbook::load(name).unwrap()));

#[derive(Clone)]
struct Chat {
    now: Time,
    context: Context<'static>,
    situation: Situation,
    style: BriefStyle,
    rapport: Rapport,
    counsel: BriefState,
}

impl Chat {
    fn under(playbook: &str) -> Self {
        let nth = PLAYBOOK_NAMES.iter().position(|name| *name == playbook).unwrap();
        Self {
            now: "2026-03-02T09:00:00Z".parse().unwrap(),
            context: Context { cue_words: &CUE_WORDS, words: &WORDS, playbook: &PLAYBOOKS[nth] },
            situation: Situation::default(),
            style: BriefStyle::Judgement,
            rapport: Rapport::default(),
            counsel: BriefState::default(),
        }
    }

    fn hear(&mut self, text: &str) -> Heard {
        self.now += Duration::seconds(30);
        let cues = Cues::read(&CUE_WORDS, text);
        self.rapport.observe(self.now, &cues);
        self.situation.rapport = self.rapport.at(self.now);
        self.situation.distress = cues.distress;
        self.counsel.hear(self.now, &self.context, text, &cues)
    }

    fn brief(&self) -> Brief {
        self.counsel.brief(self.now, &self.context, &self.situation, self.style)
    }

    fn send(&mut self, brief: &Brief, reply: &str) {
        self.counsel.replied(self.now, &self.context, brief, reply);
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
