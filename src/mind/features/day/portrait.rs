//! Has the card and the description read for how the persona lives, whenever they change.

use super::findings;
use crate::{chat::Task, config::Portrait, mind::shared::prelude::*};

/// Of the text. The start of each of its parts says who it is.
const MOST_TOKENS: usize = 2000;
const INSTRUCTION_TOKENS: usize = 500;
const LEAST_TOKENS: usize = 200;

/// Each with a hash of the text.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reading {
    #[serde(alias = "interests")]
    Portrait(u64),
    PortraitWithoutSchema(u64),
}

/// By the word lists at once, and by the helper model once.
pub fn on_settings(cx: &mut Ctx) -> Result<()> {
    let hash = hash(cx);
    let is_read = hash.is_some() && hash == cx.day.portrait.by_model;
    adopt(cx, if is_read { cx.day.portrait.clone() } else { cx.config.portrait() })?;
    match hash.filter(|_| !is_read && cx.settings.persona.leaves_its_day_open()) {
        Some(hash) => ask(cx, Reading::Portrait(hash)),
        None => Ok(()),
    }
}

/// The label sets it apart from what an older release stored, which had read the interests alone.
fn hash(cx: &Ctx) -> Option<u64> {
    cx.config.all_described(usize::MAX).map(|text| cx.global.hash(&format!("portrait of {text}")))
}

fn ask(cx: &mut Ctx, job: Reading) -> Result<()> {
    let room = (cx.settings.model.prompt_tokens() as usize).saturating_sub(INSTRUCTION_TOKENS);
    let room = room.clamp(LEAST_TOKENS, MOST_TOKENS);
    let Some(text) = cx.config.all_described(room) else { return Ok(()) };
    if !cx.has_model()
        || budget::spend_on_helper(cx, budget::Payer::of(None, Priority::Background))?.is_some()
    {
        return Ok(());
    }
    let task =
        Task::Extraction { schema: matches!(job, Reading::Portrait(_)).then(findings::schema) };
    let system = cx.voice_in(None, None).instruct(Instruction::Portrait);
    let prompt = Prompt::single(task, system, prompt::as_text(&prompt::shortened(&text, room)));
    calls::ask(cx, Asker::Nobody, CallPurpose::Interests, job, prompt).map(drop)
}

/// An answer that cannot be read leaves the local reading, and is not asked for again.
pub fn on_answer(cx: &mut Ctx, job: Reading, answer: Answer) -> Result<()> {
    let (Reading::Portrait(asked) | Reading::PortraitWithoutSchema(asked)) = job;
    match (answer, job) {
        _ if hash(cx) != Some(asked) => Ok(()),
        (Ok(answer), _) => {
            let portrait = findings::checked(cx, &answer).unwrap_or_else(|| cx.config.portrait());
            adopt(cx, Portrait { by_model: Some(asked), ..portrait })
        }
        (Err(ModelFailure::Refused(_)), Reading::Portrait(_)) => {
            ask(cx, Reading::PortraitWithoutSchema(asked))
        }
        (Err(_), _) => Ok(()),
    }
}

fn adopt(cx: &mut Ctx, portrait: Portrait) -> Result<()> {
    let (now, has_new_activities) = (cx.now, portrait.activities != cx.day.portrait.activities);
    cx.day.portrait = portrait;
    cx.day.change(cx.config, |life, context| {
        life.shed_what_is_foreign(now, context);
        if has_new_activities {
            life.plan_afresh(now);
        }
    });
    super::catch_up(cx)?;
    super::show_status(cx);
    Ok(())
}
