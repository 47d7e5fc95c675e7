//! What has been raised with one person, so that nothing is raised twice.

use crate::mind::{kernel::happening::Source, shared::prelude::*};

const QUOTES_KEPT: usize = 8;
const EPISODES_KEPT: usize = 24;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Raised {
    /// What they said up to here has had its opener.
    pub talk: EpisodeId,
    /// So have the facts up to this one.
    pub memory: RecordId,
    /// So has what it did, up to this entry of its timeline.
    pub timeline: u64,
    /// Hashes of the latest quotes, since the same thing can be said or done again.
    quotes: Vec<u16>,
    /// The latest messages that were topics, so that a fact drawn from one is not the next.
    pub episodes: Vec<EpisodeId>,
    /// How many of its own questions it has asked.
    pub questions: u64,
    /// When it last asked how they are holding up.
    pub care: Option<Time>,
    pub birthday: Option<Time>,
}

impl Raised {
    pub fn includes(&self, cx: &Ctx, topic: &Topic) -> bool {
        self.quotes.contains(&fingerprint(cx, topic))
    }

    pub fn note(&mut self, cx: &Ctx, scope: Scope, topic: &Topic) -> Result<()> {
        match topic.source {
            Source::CheckIn => self.questions += 1,
            Source::Birthday => self.birthday = Some(cx.now),
            Source::PlanAhead => {}
            _ => self.note_evidence(cx, scope, topic)?,
        }
        if matches!(topic.source, Source::Care | Source::Noticed) {
            self.care = Some(cx.now);
        }
        Ok(())
    }

    fn note_evidence(&mut self, cx: &Ctx, scope: Scope, topic: &Topic) -> Result<()> {
        for evidence in &topic.evidence {
            match evidence {
                Evidence::Episode(id) => {
                    self.talk = history::after_all_turns(cx, scope)?;
                    self.episodes.push(*id);
                }
                Evidence::Fact(id) => self.memory = self.memory.max(*id),
                Evidence::Timeline(number) => self.timeline = self.timeline.max(*number),
            }
        }
        self.episodes.drain(..self.episodes.len().saturating_sub(EPISODES_KEPT));
        self.quotes.push(fingerprint(cx, topic));
        self.quotes.drain(..self.quotes.len().saturating_sub(QUOTES_KEPT));
        Ok(())
    }
}

fn fingerprint(cx: &Ctx, topic: &Topic) -> u16 {
    cx.global.hash(&topic.quote) as u16
}
