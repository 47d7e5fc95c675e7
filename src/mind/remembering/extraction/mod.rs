//! Reading a conversation at its lull: one helper call for entities, facts, loops, availability
//! and signals.

mod failures;
mod findings;
mod learning;
mod queue;

use serde::{Deserialize, Serialize};

pub use failures::{Backlog, Failing, MOST_COUNTED, cause_of_failure, retry_failed};
pub use queue::{Batch, Tally, calls_for, enqueue, go_on, is_on};

use super::Chore;
use crate::{
    chat::{ModelFailure, Prompt, Role, Task, Turn, Zone},
    config::Instruction,
    memory::{Episode, EpisodeId, Loop, LoopKind, Scope},
    mind::{
        Step, awareness, budget,
        calls::{self, Job},
        contact::Person,
        prompt::as_text,
    },
    store::Result,
};
use findings::Findings;

/// "ok" and "good night" are not worth a call.
const LEAST_BYTES: usize = 12;
const OPEN_MATTERS_SHOWN: usize = 8;

/// The batch in one call.
#[derive(Clone, Serialize, Deserialize)]
pub struct Shown {
    pub scope: Scope,
    batch: u64,
    with_schema: bool,
    /// Each with a hash of its text, since it may be edited meanwhile.
    lines: Vec<(EpisodeId, u64)>,
}

pub(super) fn ask(step: &mut Step, scope: Scope) -> Result<()> {
    let reading = |job: &Job| matches!(job, Job::Extraction(_));
    if !queue::is_on(step) || calls::is_under_way(step, scope, reading)? {
        return Ok(());
    }
    let Some(mut batch) = queue::next(step, scope)? else { return Ok(()) };
    let episodes = batch.read(step)?;
    let said = episodes.iter().filter(|it| it.speaker.name().is_some());
    if said.map(|episode| episode.text.len()).sum::<usize>() < LEAST_BYTES {
        step.store.remove(&batch);
        return queue::go_on(step, scope);
    }
    if budget::spend_on(step, scope)?.is_some() {
        return Chore::Extract.at(step, scope, step.now + queue::AFTER_REFUSAL);
    }
    batch.begun = true;
    step.store.put(&batch)?;
    let with_schema = !batch.schema_refused && !step.world.schema_refused;
    let prompt = prompt(step, scope, &episodes, with_schema)?;
    let lines = episodes.iter().map(|it| (it.id, step.world.hash(&it.text))).collect();
    let shown = Shown { scope, batch: batch.number, with_schema, lines };
    calls::ask(step, None, Job::Extraction(shown), prompt).map(drop)
}

/// The clock by which the lines are dated, and the model's dates are read.
fn zone(step: &Step, scope: Scope) -> Result<Zone> {
    let owner = scope.owner().map(|person| Person::load(step.store, person)).transpose()?;
    Ok(owner.flatten().and_then(|person| person.zone).unwrap_or(step.persona_zone()))
}

fn prompt(step: &Step, scope: Scope, episodes: &[Episode], with_schema: bool) -> Result<Prompt> {
    let (voice, zone) = (step.voice_in(None, None), zone(step, scope)?);
    let line = |(number, episode): (usize, &Episode)| {
        let when = zone.local(episode.at).format("%a %Y-%m-%d %H:%M");
        let speaker = learning::speaker_name(step, episode);
        as_text(&format!("{number}. [{when}] {speaker}: {}", queue::shown_text(step, episode)))
    };
    let lines: Vec<_> = (1..).zip(episodes).map(line).collect();
    let mut open = Vec::new();
    for stored in step.store.scan_back::<Loop>(scope).take(OPEN_MATTERS_SHOWN) {
        if let LoopKind::Matter(matter) = stored?.kind {
            open.push(as_text(&matter.text));
        }
    }
    let text = voice.instruct(Instruction::ExtractionCase { lines: &lines, open: &open });
    Ok(Prompt {
        task: Task::Extraction { schema: with_schema.then(|| findings::schema(lines.len())) },
        system: voice.instruct(Instruction::Extraction),
        turns: vec![Turn { role: Role::User, text }],
    })
}

pub fn answered(step: &mut Step, shown: Shown, answer: Result<String, ModelFailure>) -> Result<()> {
    let Shown { scope, batch, with_schema, lines } = shown;
    let Some(mut batch) = step.store.get::<Batch>((scope, batch))? else { return Ok(()) };
    let answer = match answer {
        Ok(answer) => answer,
        Err(ModelFailure::Refused(_)) if with_schema => {
            batch.schema_refused = true;
            step.store.put(&batch)?;
            return Chore::Extract.at(step, scope, step.now);
        }
        Err(ModelFailure::TooLarge(_) | ModelFailure::Objected(_)) if batch.episodes.len() > 1 => {
            return queue::halve(step, batch);
        }
        Err(ModelFailure::Objected(_)) => {
            step.store.remove(&batch);
            return queue::go_on(step, scope);
        }
        Err(failure) => return queue::failed(step, batch, &failure),
    };
    // Only an answer without it shows that the schema was what the provider refused.
    step.world.schema_refused |= batch.schema_refused;
    step.store.remove(&batch);
    failures::clear_if_mended(step.store, scope)?;
    let mut tally = Tally::load(step.store)?;
    tally.answers += 1;
    match Findings::parse(&answer) {
        Some(findings) => {
            let current = |&(id, hash): &(EpisodeId, u64)| {
                let episode = step.store.get::<Episode>((scope, id))?;
                Ok(episode.filter(|episode| step.world.hash(&episode.text) == hash))
            };
            let lines = lines.iter().map(current).collect::<Result<Vec<_>>>()?;
            let offered = findings.offered;
            let kept = learning::learn(step, scope, &lines, findings)?;
            awareness::news(step, scope)?;
            tally.kept += kept;
            tally.dropped += offered - kept;
        }
        None => tally.unreadable += 1,
    }
    step.store.put(&tally)?;
    queue::go_on(step, scope)
}
