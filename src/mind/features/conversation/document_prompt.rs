//! What a reply's prompt shows of pages and files. They go ahead of the question: put after it, or
//! left in the history, they get small talk from a small model, and no answer.

use super::{documents, exchange::Contact};
use crate::{
    language::{Terms, without_links},
    mind::shared::prelude::*,
};

/// In turns. For so long, a question that has a word in common with one may be about it.
const IN_REACH: usize = 12;

#[derive(Default)]
pub struct Shown {
    pub text: String,
    pub notes: Vec<String>,
    /// How to answer a question from them.
    pub in_place_of_the_brief: Option<String>,
}

/// Takes the documents out of `pending`, or else finds the earlier ones that it may be about.
pub fn of(cx: &Ctx, contact: &Contact, pending: &mut [Episode], room: usize) -> Result<Shown> {
    let (voice, words) = (prompt::voice(cx, contact), &cx.config.search_words);
    let said = Analysis::of(cx.config, question(pending));
    let take =
        |it: &mut Episode| Vec::from_iter(it.enclosures.extract_if(.., |it| it.is_document()));
    let mut shown = Vec::from_iter(pending.iter_mut().flat_map(take));
    let (is_new, asks) = (!shown.is_empty(), said.cues().question);
    if !is_new && !said.shows(Cue::AboutCompanion) {
        let latest = prompt::latest(cx, contact, IN_REACH)?.into_iter().rev();
        if let Some((back, mut episode)) = latest.enumerate().find(|(_, it)| documents::has_any(it))
        {
            shown = take(&mut episode);
            let has_a_word =
                || shown.iter().any(|it| Terms::of(words, it.text()).overlaps(said.terms()));
            let is_meant = if back < documents::JUST_NOW {
                asks || has_a_word()
            } else {
                asks && has_a_word()
            };
            shown.retain(|_| is_meant);
        }
    }
    let Some(last) = shown.last() else { return Ok(Shown::default()) };
    let wish = Instruction::FromDocument {
        is_page: matches!(last, Enclosure::Page { .. }),
        is_new,
        asks,
        is_plain: [Language::ENGLISH, Language::CHINESE].contains(&voice.language)
            && !cx.config.is_in_character(),
    };
    let mut texts = Vec::from_iter(shown.iter_mut().filter_map(Enclosure::document_mut));
    let is_cut = extracts::share(words, &mut texts, said.text(), room);
    let text = Vec::from_iter(shown.iter().filter_map(|it| turns::enclosed(voice, it))).join("\n");
    let mut notes = Vec::from_iter(is_cut.then(|| voice.instruct(Instruction::Extracts)));
    // In a crisis and in a trade, the brief goes first.
    let is_free = contact.member.distress_at(cx.now).is_none() && cx.config.playbook.is_casual();
    let mut wish = Some(voice.instruct(wish));
    notes.extend(wish.take_if(|_| !(asks && is_free)));
    Ok(Shown { text: prompt::as_text(&text), notes, in_place_of_the_brief: wish })
}

/// Their own words.
pub fn question(pending: &[Episode]) -> String {
    Vec::from_iter(pending.iter().map(|it| without_links(&it.text))).join("\n")
}
