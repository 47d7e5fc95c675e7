//! A day like the one before an earlier low spell. The threshold is the likeness, from 0 to 1.

use chrono::Duration;

use super::*;
use crate::mind::shared::insights::Watch;

/// Messages, decisions, and the shares that switch topic, come in haste, are negative, are unsure.
type Profile = [f64; 6];
const LEAST_SPREAD: Profile = [2.0, 1.0, 0.2, 0.2, 0.15, 0.15];
/// So that no one measure makes the likeness.
const HIGHEST_Z: f64 = 3.0;
const UNUSUAL: f64 = 3.0;
const LEAST_MESSAGES: usize = 3;
const HASTE: Duration = Duration::minutes(2);

pub struct Energy;

impl Monitor for Energy {
    fn charter(&self) -> Charter {
        Charter { mode: MonitorMode::Record, threshold: 0.8, caring: true, ..Charter::HOURLY }
    }

    fn look(&self, scene: &Scene) -> Result<Vec<Finding>> {
        let spells = Watch::load(scene.store, scene.scope)?.low_spells;
        if spells.last().is_none_or(|last| scene.now - last.end < Duration::days(2)) {
            return Ok(Vec::new());
        }
        let theirs: Vec<_> = scene.theirs(WINDOW_DAYS)?.collect();
        let mut days: Vec<_> =
            theirs.chunk_by(|a, b| scene.day_of(a.id()) == scene.day_of(b.id())).collect();
        let today =
            days.pop_if(|day| scene.day_of(day[0].id()) == 0 && day.len() >= LEAST_MESSAGES);
        let Some(today) = today.filter(|_| days.len() >= LEAST_HISTORY) else {
            return Ok(Vec::new());
        };
        let earlier = days.iter().map(|day| profile(scene, day)).collect::<Result<Vec<_>>>()?;
        let oddness = |day: Profile| -> Profile {
            std::array::from_fn(|nth| {
                let usual = Baseline::of(earlier.iter().map(|day| day[nth]));
                usual.z(day[nth], LEAST_SPREAD[nth]).clamp(-HIGHEST_Z, HIGHEST_Z)
            })
        };
        let now = oddness(profile(scene, today)?);
        for spell in spells.iter().rev().filter(|_| distance(&now) >= UNUSUAL) {
            let run_up = scene.day_before(spell.start)?;
            let run_up: Vec<_> = run_up.iter().filter(|said| scene.counts(said)).collect();
            let then = oddness(profile(scene, &run_up)?);
            let agreement: f64 = now.iter().zip(then).map(|(a, b)| a * b).sum();
            let likeness = agreement / (distance(&now) * distance(&then));
            if run_up.len() >= LEAST_MESSAGES
                && distance(&then) >= UNUSUAL
                && likeness >= scene.threshold
            {
                let evidence = today.iter().rev().map(|said| said.id());
                return Ok(vec![Finding::new(Pattern::RunUp, 0.8 * likeness, evidence)]);
            }
        }
        Ok(Vec::new())
    }
}

fn profile(scene: &Scene, day: &[&Said]) -> Result<Profile> {
    use SignalKind::*;
    let count = |kinds: &[SignalKind], sign| -> Result<f64> {
        let extracted: Vec<_> = scene.signals(kinds)?.map(|signal| signal.episode).collect();
        let shows = |said: &&&Said| {
            extracted.contains(&said.id())
                || said.has(sign)
                || kinds.iter().any(|&it| said.reads_as(it))
        };
        Ok(day.iter().filter(shows).count() as f64)
    };
    let messages = day.len().max(1) as f64;
    let share_of_turns = |holds: fn(&Said, &Said) -> bool| {
        day.windows(2).filter(|pair| holds(pair[0], pair[1])).count() as f64 / messages
    };
    Ok([
        messages,
        count(&[Decided], Sign::Decided)?,
        share_of_turns(|a, b| !a.terms().overlaps(b.terms())),
        share_of_turns(|a, b| b.episode.at - a.episode.at < HASTE),
        count(&[Tired, Stressed, Low], Sign::Downbeat)? / messages,
        count(&[Undecided], Sign::Hedge)? / messages,
    ])
}
