//! What has been raised with one person, so that nothing is raised twice.

use crate::mind::shared::prelude::*;

const QUOTES_KEPT: usize = 8;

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
}

impl Raised {
    pub fn includes(&self, cx: &Ctx, topic: &Topic) -> bool {
        self.quotes.contains(&fingerprint(cx, topic))
    }

    pub fn note(&mut self, cx: &Ctx, scope: Scope, topic: &Topic) -> Result<()> {
        for evidence in &topic.evidence {
            match evidence {
                Evidence::Episode(_) => self.talk = history::after_all_turns(cx, scope)?,
                Evidence::Fact(id) => self.memory = self.memory.max(*id),
                Evidence::Timeline(number) => self.timeline = self.timeline.max(*number),
            }
        }
        self.quotes.push(fingerprint(cx, topic));
        self.quotes.drain(..self.quotes.len().saturating_sub(QUOTES_KEPT));
        Ok(())
    }
}

fn fingerprint(cx: &Ctx, topic: &Topic) -> u16 {
    cx.global.hash(&topic.quote) as u16
}
