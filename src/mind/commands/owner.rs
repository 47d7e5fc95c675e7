//! `/usage` and `/pause`, for the bot's owners.

use super::arguments::is_off;
use crate::{
    config::Phrase,
    mind::{
        Step, budget,
        contact::Contact,
        conversation::styles,
        extraction::{self, Backlog, Tally},
        voice::Voice,
    },
    store::Result,
};

pub fn usage(step: &Step, contact: &Contact) -> Result<String> {
    let (voice, spent) = (step.private_voice(contact), budget::spending(step, None)?);
    Ok(voice.say(Phrase::Usage {
        calls: spent.calls,
        cap: step.settings.model.daily_calls,
        background: spent.background,
        lifts: &voice.moment(budget::lifts_at(step)),
        paused: step.world.paused,
        styles: &styles::comparison(step.store, voice)?,
        extraction: extraction_line(step, voice)?.as_deref(),
    }))
}

fn extraction_line(step: &Step, voice: Voice) -> Result<Option<String>> {
    let (tally, failure) = (Tally::load(step.store)?, extraction::cause_of_failure(step.store)?);
    let Backlog { waiting, given_up } = Backlog::count(step.store)?;
    let line = Phrase::ExtractionLine {
        answers: tally.answers,
        unreadable: tally.unreadable,
        kept: tally.kept,
        dropped: tally.dropped,
        waiting: waiting + given_up,
        given_up,
        failure: failure.as_deref(),
    };
    Ok((tally.answers > 0 || waiting + given_up > 0).then(|| voice.say(line)))
}

pub fn pause(step: &mut Step, contact: &Contact, argument: &str) -> String {
    step.world.paused = !is_off(argument);
    step.say(contact, Phrase::PauseSet { paused: step.world.paused })
}
