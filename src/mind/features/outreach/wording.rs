//! What the writer is told: the topics, what was said of them since, and what it has sent lately.

use super::{
    occasions::{self, Wish},
    opener::Opener,
    state::Contact,
    topics::{
        self,
        truth::{self, Since},
    },
};
use crate::{
    config::Usage,
    mind::{kernel::happening::Source, shared::prelude::*},
};

const OPENERS_SHOWN: usize = 2;
/// How far back they are looked for.
const EPISODES_SEARCHED: usize = 100;
const STORY_TURNS_SHOWN: usize = 4;
const SAID_SINCE_SHOWN: usize = 3;
const LINE_CHARACTERS: usize = 160;
/// One sentence, or two short ones.
const ENOUGH_TOKENS: usize = 18;

pub fn prompt(cx: &mut Ctx, contact: &Contact, opener: &Opener) -> Result<Prompt> {
    let (voice, dropped) = (prompt::voice(cx, contact), Dropped::by(cx, contact.id)?);
    let profile = Profile::of(cx, contact.id)?.less(&dropped);
    let profile = Profile::note(cx, contact, &profile.lines(cx, contact))?;
    let other = |it: &Topic| {
        voice.instruct(Instruction::ProfileLine {
            sentence: &it.quote,
            told: Some(&voice.day(it.dated)),
        })
    };
    let choices = Instruction::OpenerChoices {
        since: &said_since(cx, contact, &opener.topic, &dropped)?,
        others: &Vec::from_iter(opener.others.iter().map(other)),
    };
    let rules = cx.config.playbook.rules(voice.language).map(str::to_owned);
    let is_the_story = topics::is_the_story(cx, contact, &opener.topic)?
        && !topics::is_tender(cx, contact, &opener.topic)?;
    let order = match is_the_story {
        true => voice.instruct(Instruction::OpenerStory { person: contact.name() }),
        false => order(cx, contact, opener)?,
    };
    let notes: Vec<_> = rules
        .chain(card::lore_about(cx, contact, &opener.topic.quote))
        .chain(card::post_history(cx, contact))
        .chain([voice.instruct(choices), prompt::now(cx, contact), order])
        .chain(prompt::language(cx, contact))
        .collect();
    let frame = Frame::new(cx, contact, profile.as_deref(), &notes, "", 0);
    // As turns. Quoted in the note, a small model takes them for the topic.
    let mut shown = match is_the_story {
        true => prompt::latest(cx, contact, STORY_TURNS_SHOWN)?,
        false => latest_openers(cx, contact)?,
    };
    // The built-in model would copy whole paragraphs of its last turn.
    if is_the_story && cx.settings.built_in_writer().is_some() {
        shown.retain(Episode::is_theirs);
    }
    // After a loss, the small talk from before it must not come back.
    if topics::is_tender(cx, contact, &opener.topic)? {
        shown.retain(|it| it.at > opener.topic.dated);
    }
    // Only their own words show a language that it has no name for.
    if contact.person.language(cx.config).is_none() {
        shown.extend(
            prompt::latest(cx, contact, 4)?
                .into_iter()
                .rfind(|it| it.is_theirs() && !it.text.is_ascii()),
        );
        shown.sort_by_key(|it| it.id);
        shown.dedup_by_key(|it| it.id);
    }
    shown.retain(|it| !it.texts().any(|text| dropped.is_touched_by(text)));
    shown.iter_mut().for_each(|it| extracts::cut_to_their_start(cx, contact, it));
    let turns = turns::fitting(voice, &shown, frame.room_for_history);
    Ok(Prompt { enough: safety::has_no_body(cx).then_some(ENOUGH_TOKENS), ..frame.around(turns) })
}

/// The oldest first.
pub fn latest_openers(cx: &Ctx, contact: &Contact) -> Result<Vec<Episode>> {
    let mut latest = prompt::latest(cx, contact, EPISODES_SEARCHED)?;
    latest.retain(|it| {
        it.speaker == Speaker::Companion(SentAs::Opener) && it.person == Some(contact.id.person)
    });
    Ok(latest.split_off(latest.len().saturating_sub(OPENERS_SHOWN)))
}

fn said_since(
    cx: &Ctx,
    contact: &Contact,
    topic: &Topic,
    dropped: &Dropped,
) -> Result<Vec<String>> {
    if !truth::is_remark(topic)
        && !matches!(topic.source, Source::Plan | Source::PlanAhead | Source::Care)
    {
        return Ok(Vec::new());
    }
    let (voice, since) = (prompt::voice(cx, contact), Since::read(cx, contact, topic.dated)?);
    // A question has had its answer, and would only draw the writer off.
    let is_news = |it: &&Episode| {
        !topics::is_errand(&Analysis::of(cx.config, &it.text)) && !dropped.is_touched_by(&it.text)
    };
    let line = |it: &Episode| {
        let text = &excerpt(&it.text, LINE_CHARACTERS);
        voice.instruct(Instruction::Recalled {
            speaker: Some(contact.name()),
            text,
            photo: None,
            when: &voice.day(it.at),
        })
    };
    let mut lines = Vec::from_iter(
        since.about(cx, contact, topic).filter(is_news).take(SAID_SINCE_SHOWN).map(line),
    );
    lines.reverse();
    Ok(lines)
}

fn order(cx: &Ctx, contact: &Contact, opener: &Opener) -> Result<String> {
    let (voice, person, topic) = (prompt::voice(cx, contact), contact.name(), &opener.topic);
    let (plan, gentle) = (opener.plan(cx)?, topics::is_tender(cx, contact, topic)?);
    let quote = plan.as_ref().and_then(follow_ups::subject).unwrap_or(&topic.quote);
    let ask = insights::words_for(cx, contact, topic.insight.filter(|_| !gentle), Usage::Ask)?;
    let (dated, in_character) = (&voice.day(topic.dated), cx.config.is_in_character());
    Ok(voice.instruct(match (topic.source, &plan) {
        (Source::PlanAhead, Some(plan)) if !gentle => {
            let wish = occasions::wish_for(cx, plan)?.unwrap_or(Wish::Luck).into();
            Instruction::OpenerWish {
                person,
                wish,
                subject: quote,
                when: occasions::when(cx, contact, plan),
                in_character,
            }
        }
        (Source::Birthday, _) if !gentle => Instruction::OpenerWish {
            person,
            wish: if topic.subdued { "subdued_birthday" } else { "birthday" },
            subject: "",
            when: "today",
            in_character,
        },
        (Source::CheckIn, _) if !gentle => {
            Instruction::OpenerQuestion { person, question: quote, in_character }
        }
        (source, _) => Instruction::Opener {
            person,
            source: source.into(),
            quote,
            dated,
            gentle,
            ask: ask.as_deref(),
            in_character,
        },
    }))
}
