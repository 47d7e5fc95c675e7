//! A message as the answer to the question that it has just asked.

use super::{
    findings::{Finding, Findings},
    grounding::Evidence,
    sequels,
};
use crate::{
    chat::Errand,
    config::{Hint, Tag},
    language::{Reader, Reply},
    mind::shared::prelude::*,
};

/// For this long after it asks, a bare "Berlin" is an answer even if they have written in between.
const ZONE_ANSWER_WITHIN: Duration = Duration::minutes(15);
/// Later than this, an "ok" may be about anything, and only the button lets a tool act.
const LEAVE_WITHIN: Duration = Duration::hours(1);
/// In words, and Chinese characters. A longer message is no mere name of a thing.
const LONGEST_NAME: usize = 6;
/// The substance of "Saturday suits me", which tells of no plan.
const A_WORD: f32 = 0.2;

/// "Yes", "the second", "6pm": the rules read all that there is in it.
pub fn is_plain(cx: &Ctx, contact: &Contact, text: &str) -> bool {
    let is_open_ended = |asked: &Asked| matches!(asked.question, Question::Subject);
    let answers = |asked| !is_open_ended(asked) && answer(cx, contact, asked, text).is_some();
    questions::open(contact).is_some_and(answers) || sequels::read(cx, contact, text).is_some()
}

pub fn read(cx: &Ctx, contact: &Contact, said: &Episode) -> Option<Act> {
    // A "yes" that crossed with the question gives no leave.
    let has_crossed = |asked: &Asked| {
        matches!(asked.question, Question::Consent | Question::Forget(_) | Question::Tool(_))
            && said.at < asked.since
    };
    let asked = questions::open(contact).filter(|asked| !has_crossed(asked));
    let answer = asked.and_then(|asked| answer(cx, contact, asked, &said.text));
    answer.or_else(|| sequels::read(cx, contact, &said.text))
}

fn answer(cx: &Ctx, contact: &Contact, asked: &Asked, text: &str) -> Option<Act> {
    let (reader, analysis) = (cx.reader(contact), Analysis::of(cx.config, text));
    let is_a_name =
        || (1..=LONGEST_NAME).contains(&analysis.cues().length) && !analysis.cues().question;
    if matches!(asked.question, Question::Zone(_)) {
        let is_fresh = !asked.is_passed_over || cx.now - asked.since < ZONE_ANSWER_WITHIN;
        // A bare number is more likely an answer to something else than an offset.
        let may_be_place = is_fresh && text.chars().any(|c| !c.is_ascii_digit());
        let zone = may_be_place.then(|| reader.zone(text))?;
        return zone.filter(|_| !reader.is_plain_word(text)).map(Act::Timezone);
    }
    match (&asked.question, reader.reply(text)) {
        (Question::When(act, offered), Some(Reply::Nth(nth))) if nth < offered.len() => {
            Some(with_time(act, exactly(reader, offered[nth])))
        }
        (Question::When(act, _), Some(Reply::No | Reply::NeverMind)) => {
            Some(Act::NeverMind(act.name()))
        }
        // They take back the request that it asks about, and not the change before.
        (Question::When(act, _) | Question::Which(act, _), _)
            if reader.message(&analysis).statements == [Statement::Undo] =>
        {
            Some(Act::NeverMind(act.name()))
        }
        (Question::When(act, offered), _) => timed(reader, act, offered, text),
        // "Ok?" and "really?" are no leave.
        (Question::Tool(proposal), Some(Reply::Yes))
            if !proposal.has_arrived
                || analysis.cues().question
                || cx.now - asked.since > LEAVE_WITHIN =>
        {
            None
        }
        (question, Some(reply)) => to_reply(question, reply),
        (Question::Which(act, ids), None) if is_a_name() => picked(cx, contact, act, ids, text),
        (Question::Subject, None) if is_a_name() && !analysis.shows(Cue::Acknowledgement) => {
            Some(Act::DropSubject(text.to_owned()))
        }
        _ => None,
    }
}

fn to_reply(question: &Question, reply: Reply) -> Option<Act> {
    let chosen = |act: &Act, ids: &[RecordId]| Some(with_which(act, Which::Ids(ids.to_vec())));
    match (question, reply) {
        (Question::Consent, Reply::Yes) => Some(Act::Reachout(Consent::On)),
        (Question::Consent, Reply::No) => Some(Act::Reachout(Consent::Off)),
        (Question::Forget(subject), Reply::Yes | Reply::All) => {
            Some(Act::Forget { subject: subject.clone(), is_confirmed: true })
        }
        (Question::Tool(proposal), Reply::Yes) => Some(Act::UseTool(proposal.clone())),
        (Question::Tool(_), Reply::No | Reply::NeverMind) => Some(Act::NeverMind(ActName::UseTool)),
        (Question::Which(act, ids), Reply::All) => chosen(act, ids),
        (Question::Which(act, ids), Reply::Yes) if ids.len() == 1 => chosen(act, ids),
        (Question::Which(act, ids), Reply::Nth(nth)) => chosen(act, ids.get(nth..=nth)?),
        (Question::Which(act, _), Reply::No | Reply::NeverMind) => Some(Act::NeverMind(act.name())),
        (Question::Forget(_), Reply::No | Reply::NeverMind) => {
            Some(Act::NeverMind(ActName::Forget))
        }
        (Question::Subject, Reply::No | Reply::NeverMind) => {
            Some(Act::NeverMind(ActName::DropSubject))
        }
        _ => None,
    }
}

/// "The vet one", "thursday's".
fn picked(cx: &Ctx, contact: &Contact, act: &Act, ids: &[RecordId], text: &str) -> Option<Act> {
    let reader = cx.reader(contact);
    let items =
        Vec::from_iter(ids.iter().filter_map(|&id| follow_ups::find(cx, contact.id, id).ok()?));
    let is_named = |item: &&FollowUp| {
        let is_then =
            item.promise().and_then(|it| reader.names_time(text, it.due, it.repeat.as_ref()));
        reader.only_names(text, item.words().unwrap_or_default()) || is_then == Some(true)
    };
    let named = Vec::from_iter(items.iter().filter(is_named).map(|it| it.id));
    (named.len() == 1).then(|| with_which(act, Which::Ids(named)))
}

/// The act with this time. It adds to the words that they gave before, if the two make one time.
fn timed(reader: Reader, act: &Act, offered: &[Time], time: &str) -> Option<Act> {
    if let [one] = Vec::from_iter(
        offered.iter().filter(|&&at| reader.names_time(time, at, None) == Some(true)),
    )[..]
    {
        return Some(with_time(act, exactly(reader, *one)));
    }
    let time = Some(time.to_owned()).filter(|it| reader.is_time(it))?;
    let joined = act.clone().time_mut().map(|earlier| format!("{earlier} {time}"));
    let joined = joined.filter(|it| reader.schedule(it, &Errand::Text(String::new())).is_ok());
    Some(with_time(act, joined.unwrap_or(time)))
}

fn exactly(reader: Reader, at: Time) -> String {
    reader.zone.unwrap_or(Zone::UTC).local(at).format("%Y-%m-%d %I:%M %P").to_string()
}

fn with_time(act: &Act, words: String) -> Act {
    let mut act = act.clone();
    act.time_mut().into_iter().for_each(|time| time.clone_from(&words));
    act
}

fn with_which(act: &Act, chosen: Which) -> Act {
    let mut act = act.clone();
    act.which_mut().into_iter().for_each(|which| *which = chosen.clone());
    act
}

/// The same for what the model has read: a yes, a time or an item alone completes the act that waits.
pub fn complete(cx: &Ctx, contact: &Contact, mut read: Vec<Act>, findings: &Findings) -> Vec<Act> {
    let (Some(asked), reader) = (questions::open(contact), cx.reader(contact)) else { return read };
    let (words, both) = (&cx.config.reading, &findings.both());
    let is_new = |act: &Act| match act.name() {
        ActName::Remind => words.has(Hint::NewReminder, both),
        ActName::Plan => reader.substance(&findings.english) > A_WORD,
        ActName::ChangeReminder | ActName::SnoozeReminder => false,
        _ => !act.is_observation(),
    };
    let is_of_all = |it: &Finding| it.is_of_all && words.has(Hint::All, both);
    // "I'm fine thanks" and "ok so anyway" are no yes, whatever they are labelled.
    let first_words = findings.english.split([',', '.', '!', ';']).next().unwrap_or_default();
    let is_yes = reader.reply(first_words) == Some(Reply::Yes)
        && !words.speaks_against(Tag::Yes, first_words)
        || read.contains(&Act::Reachout(Consent::On));
    // "My mum arrives tomorrow" has a time, and is no answer.
    let is_chat = findings.acts.iter().all(|it| it.tag == Tag::Other)
        && (reader.substance(&findings.english) > A_WORD
            || reader.is_of_the_past(&findings.english));
    // A gist may run on into the question: "Yes, I can be left alone".
    if matches!(asked.question, Question::Consent) && reader.reply(first_words) == Some(Reply::Yes)
    {
        read.retain(|it| *it != Act::Reachout(Consent::Off));
    }
    let completed = match (&asked.question, findings.acts.first().map(|it| it.tag)) {
        _ if findings.is_void => return read,
        // "Yes, but at four" is for the model that proposed it to answer.
        (Question::Tool(_), _) => return read,
        (Question::When(act, offered), _) if !read.iter().any(is_new) && !is_chat => {
            let time = Evidence::of(cx, contact, findings).any_time(findings);
            time.and_then(|time| timed(reader, act, offered, &time))
        }
        (Question::Which(act, ids), _) if findings.acts.iter().any(is_of_all) => {
            Some(with_which(act, Which::Ids(ids.clone())))
        }
        (Question::Which(act, ids), _) if let Some(id) = named(cx, contact, ids, findings) => {
            Some(with_which(act, Which::Ids(vec![id])))
        }
        // What cannot be undone waits for a yes that the rules can read.
        (Question::Forget(_), Some(Tag::Yes)) => None,
        (question, Some(Tag::Yes)) | (question @ Question::Consent, Some(Tag::WriteFirst)) => {
            to_reply(question, Reply::Yes).filter(|_| is_yes)
        }
        (question, Some(Tag::No)) => to_reply(question, Reply::No),
        _ => None,
    };
    let in_gist = || {
        answer(cx, contact, asked, &findings.english)
            .filter(|it| !matches!(it, Act::DropSubject(_) | Act::Forget { .. }))
    };
    if let Some(completed) = completed.or_else(in_gist) {
        read.retain(Act::is_observation);
        read.push(completed);
    }
    read
}

/// The one item that a few words of theirs name, unless the gist shows that they spare it.
fn named(cx: &Ctx, contact: &Contact, ids: &[RecordId], findings: &Findings) -> Option<RecordId> {
    let (reader, keywords) =
        (cx.reader(contact), dropped::keywords(cx.config, &findings.own_words));
    let items = ids.iter().filter_map(|&id| follow_ups::find(cx, contact.id, id).ok()?);
    let fit = |it: &FollowUp| it.words().map_or(0.0, |words| reader.fit(&keywords, words));
    let is_picked = |id| findings.acts.iter().any(|it| it.item == Some(id));
    // A weak fit will do if the model has picked the same.
    let mut named = items.filter(|it| fit(it) > 0.0);
    let is_spared = cx.config.reading.speaks_against(Tag::Yes, &findings.english);
    let has_picked = findings.acts.iter().any(|it| it.item.is_some());
    let one = named.next().filter(|_| named.next().is_none() && !is_spared)?;
    (is_picked(one.id) || has_picked && fit(&one) > 0.5).then_some(one.id)
}
