//! The call that reads one batch, and what is done with its answer.

use findings::Findings;

use super::{
    endings, failures, findings,
    known::{self, Item},
    learning,
    queue::{self, Batch, Tally},
};
use crate::{
    chat::Task,
    mind::shared::{prelude::*, prompt::as_text},
};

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
    /// Each under its label.
    #[serde(default)]
    known: Vec<(String, Item)>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extracting {
    Extraction(Shown),
}

pub fn on_cut_off(cx: &mut Ctx, Extracting::Extraction(shown): Extracting, (): ()) -> Result<()> {
    Chore::Extract.at(cx, shown.scope, cx.now)
}

pub fn on_chore(cx: &mut Ctx, scope: Scope) -> Result<()> {
    if !followed::extracts(cx) || calls::is_under_way(cx, scope, CallPurpose::Extraction)? {
        return Ok(());
    }
    let Some(mut batch) = queue::next(cx, scope)? else { return Ok(()) };
    let episodes = batch.read(cx)?;
    let said = episodes.iter().filter(|it| it.speaker.name().is_some());
    if said.map(|episode| episode.text.len()).sum::<usize>() < LEAST_BYTES {
        cx.store.remove(&batch);
        return queue::go_on(cx, scope);
    }
    if budget::spend_on_helper(cx, budget::Payer::of_scope(scope))?.is_some() {
        return Chore::Extract.at(cx, scope, cx.now + queue::AFTER_REFUSAL);
    }
    batch.begun = true;
    cx.store.put(&batch)?;
    let with_schema = !batch.schema_refused && !cx.global.schema_refused;
    let (prompt, known) = prompt(cx, scope, &episodes, with_schema)?;
    let lines = episodes.iter().map(|it| (it.id, cx.global.hash(&it.text))).collect();
    let job =
        Extracting::Extraction(Shown { scope, batch: batch.number, with_schema, lines, known });
    calls::ask(cx, Asker::Scope(scope), CallPurpose::Extraction, job, prompt).map(drop)
}

fn prompt(
    cx: &Ctx,
    scope: Scope,
    episodes: &[Episode],
    with_schema: bool,
) -> Result<(Prompt, Vec<(String, Item)>)> {
    let owner = scope.owner().map(|it| Person::load(&cx.store, it)).transpose()?.flatten();
    // A fact in other words than theirs could not be held to its line.
    let written = owner.and_then(|it| it.written_language).filter(|&it| cx.config.offers(it));
    let (voice, zone) = (cx.voice_in(written, None), learning::zone(cx, scope)?);
    let line = |(number, episode): (usize, &Episode)| {
        let when = zone.local(episode.at).format("%a %Y-%m-%d %H:%M");
        let speaker = learning::speaker_name(cx, episode);
        as_text(&format!("{number}. [{when}] {speaker}: {}", queue::shown_text(cx, episode)))
    };
    let lines: Vec<_> = (1..).zip(episodes).map(line).collect();
    if episodes.iter().any(|it| it.overheard) {
        return Ok((among_themselves(cx, &lines, episodes, with_schema), Vec::new()));
    }
    let mut open = Vec::new();
    for stored in cx.store.scan_back::<FollowUp>(scope).take(OPEN_MATTERS_SHOWN) {
        if let FollowUpKind::Matter(matter) = stored?.kind {
            open.push(as_text(&matter.text));
        }
    }
    let shown = known::shown(cx, scope, episodes)?.into_iter();
    let (known, words): (Vec<_>, Vec<_>) =
        shown.map(|(label, item, words)| ((label, item), as_text(&words))).unzip();
    let language = written.filter(|&it| it != Language::ENGLISH).map(|it| cx.config.name_of(it));
    let text = voice.instruct(Instruction::ExtractionCase {
        lines: &lines,
        open: &open,
        known: &words,
        language,
        is_story: episodes.iter().any(|it| story::parted(cx.config, it).is_some()),
    });
    let task = Task::Extraction {
        schema: with_schema.then(|| findings::schema(lines.len(), &known, false)),
    };
    Ok((Prompt::single(task, voice.instruct(Instruction::Extraction), text), known))
}

/// For what a group has said among itself.
fn among_themselves(cx: &Ctx, lines: &[String], episodes: &[Episode], with_schema: bool) -> Prompt {
    let written =
        cx.config.language_of(&Vec::from_iter(episodes.iter().map(|it| &*it.text)).join("\n"));
    let (voice, foreign) =
        (cx.voice_in(written, None), written.filter(|&it| it != Language::ENGLISH));
    let language = foreign.map(|it| cx.config.name_of(it));
    let text = voice.instruct(Instruction::ExtractionCase {
        lines,
        open: &[],
        known: &[],
        language,
        is_story: false,
    });
    let task =
        Task::Extraction { schema: with_schema.then(|| findings::schema(lines.len(), &[], true)) };
    Prompt::single(task, voice.instruct(Instruction::GroupExtraction), text)
}

/// Only for a talk in a DM that is all still there.
fn keep_summary(cx: &mut Ctx, scope: Scope, lines: &[Option<Episode>], text: &str) -> Result<()> {
    let Some(lines) = lines.iter().map(Option::as_ref).collect::<Option<Vec<_>>>() else {
        return Ok(());
    };
    let (Some(first), Some(last), Some(_)) = (lines.first(), lines.last(), scope.owner()) else {
        return Ok(());
    };
    let theirs =
        Vec::from_iter(lines.iter().filter(|it| it.is_theirs()).map(|it| &*it.text)).join("\n");
    let is_grounded = Keys::of(cx, text, "").are_in(&Terms::of(&cx.config.search_words, &theirs));
    if !is_grounded
        || !lines.iter().all(|it| it.is_live())
        || last.id.time() - first.id.time() >= Summary::LONGEST_SPAN
    {
        return Ok(());
    }
    let text = excerpt(text, findings::SENTENCE_CHARACTERS);
    history::note_summary(cx, &Summary { scope, first: first.id, last: last.id, text })
}

pub fn on_answer(cx: &mut Ctx, job: Extracting, answer: Answer) -> Result<()> {
    let Extracting::Extraction(Shown { scope, batch, with_schema, lines, known }) = job;
    let Some(mut batch) = cx.store.get::<Batch>((scope, batch))? else { return Ok(()) };
    let answer = match answer {
        Ok(answer) => answer,
        Err(ModelFailure::Refused(_)) if with_schema => {
            batch.schema_refused = true;
            cx.store.put(&batch)?;
            return Chore::Extract.at(cx, scope, cx.now);
        }
        Err(ModelFailure::TooLarge(_) | ModelFailure::Objected(_)) if batch.episodes.len() > 1 => {
            return queue::halve(cx, batch);
        }
        Err(ModelFailure::Objected(_)) => {
            cx.store.remove(&batch);
            return queue::go_on(cx, scope);
        }
        Err(failure) => return queue::failed(cx, batch, &failure),
    };
    // Only an answer without it shows that the schema was what the provider refused.
    if batch.schema_refused {
        provider::note_schema_refused(cx);
    }
    cx.store.remove(&batch);
    failures::clear_if_mended(cx, scope)?;
    let mut tally = cx.store.get_or_default::<Tally>(())?;
    tally.answers += 1;
    match Findings::parse(&answer) {
        Some(findings) => {
            let current = |&(id, hash): &(EpisodeId, u64)| {
                let episode = cx.store.get::<Episode>((scope, id))?;
                Ok(episode.filter(|it| cx.global.hash(&it.text) == hash && it.may_be_shown()))
            };
            let lines = lines.iter().map(current).collect::<Result<Vec<_>>>()?;
            let offered = findings.offered;
            // The summary may repeat what it was shown, and that may have been removed meanwhile.
            if known.iter().all(|(_, item)| item.is_stored(cx, scope)) {
                keep_summary(cx, scope, &lines, &findings.summary)?;
            }
            // A story is kept in its summary alone. Nothing else stands without real words to back it.
            let lines = Vec::from_iter(lines.into_iter().map(|it| story::real(cx.config, it?)));
            let said = Vec::from_iter(lines.iter().flatten().cloned());
            let changes = Vec::from_iter(
                known
                    .iter()
                    .filter_map(|(label, item)| Some((*item, *findings.changes.get(label)?))),
            );
            let summary = findings.summary.clone();
            let kept = learning::learn(cx, scope, &lines, findings)?;
            changes.into_iter().try_for_each(|it| known::apply(cx, scope, &said, &summary, it))?;
            said.first().map_or(Ok(()), |first| endings::mark(cx, scope, first.id))?;
            cx.broadcast(Broadcast::Learned(scope));
            tally.kept += kept;
            tally.dropped += offered - kept;
        }
        None => tally.unreadable += 1,
    }
    cx.store.put(&tally)?;
    queue::go_on(cx, scope)
}
