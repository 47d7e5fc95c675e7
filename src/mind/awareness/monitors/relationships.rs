//! Someone who has dropped out of their talk. The threshold is the silence, in usual gaps.

use super::*;
use crate::memory::{Entity, EntityKind, Episode};

const LEAST_DAYS_MENTIONED: usize = 4;
/// In days. Past the longest, the silence is itself the rhythm.
const SILENCE: std::ops::Range<i64> = 10..90;
/// If they have hardly written at all, it is not this person who is missing.
const LEAST_DAYS_SINCE: usize = 4;

pub struct Relationships;

impl Monitor for Relationships {
    fn charter(&self) -> Charter {
        Charter { threshold: 3.0, ..Charter::DAILY }
    }

    fn look(&self, scene: &Scene) -> Result<Vec<Finding>> {
        let people = scene.entities()?.iter().filter(|it| it.kind == EntityKind::Person);
        people.filter_map(|person| dropped_out(scene, person).transpose()).collect()
    }
}

fn dropped_out(scene: &Scene, person: &Entity) -> Result<Option<Finding>> {
    let mentions = scene.marks(person.episodes.clone());
    let days = mentions.days();
    let usual_gap = median(days.windows(2).map(|pair| (pair[1] - pair[0]) as f64));
    let Some((&silence, usual_gap)) = days.first().zip(usual_gap) else { return Ok(None) };
    if days.len() < LEAST_DAYS_MENTIONED
        || !SILENCE.contains(&silence)
        || (silence as f64) < scene.threshold * usual_gap
        || scene.when(silence, |_| true)?.days().len() < LEAST_DAYS_SINCE
    {
        return Ok(None);
    }
    // Extraction does not note every mention.
    let names: Vec<_> = person.names().map(|name| scene.terms(name)).collect();
    let named =
        scene.when(WINDOW_DAYS, |said| names.iter().any(|name| said.terms().covers(name)))?;
    if named.in_days(0..SILENCE.start).count() > 0 {
        return Ok(None);
    }
    for &id in mentions.ids.iter().chain(&named.ids) {
        let Some(episode) = scene.store.get::<Episode>((scene.scope, id))? else { continue };
        let is_themselves = person.names().any(|name| episode.speaker.name() == Some(name));
        // After a death or a break-up, the silence has a reason.
        if is_themselves || crate::language::Analysis::of(scene.config, &episode.text).cues().heavy
        {
            return Ok(None);
        }
    }
    let finding = Finding::new(Pattern::DroppedOut, 0.5 + days.len() as f64 / 100.0, mentions.ids);
    Ok(Some(finding.missing(&person.name).counting(silence)))
}
