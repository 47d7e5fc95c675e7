//! Tells a card from the lorebooks and presets that are shared beside cards.
//!
//! They too may have a name, a description and a system prompt.

use super::{
    fields::{DESCRIPTION, EXAMPLES, GREETING, PERSONALITY, SCENARIO},
    json::{Object, Value},
};

/// Those of samplers, and then those of prompt templates.
const SETTINGS: &str = "temperature temp top_p top_k top_a min_p typical_p rep_pen \
    repetition_penalty frequency_penalty presence_penalty sampler_order samplers \
    input_sequence output_sequence system_sequence stop_sequence story_string prompt_order \
    instruction_template";
const BOOKS: &[&str] = &["lorebook", "world_info", "world_book", "book"];

/// `fields` is the part of `top` that would hold a card's fields.
pub fn refuse_others(top: &Object, fields: &Object) -> Result<(), String> {
    let own = [GREETING, PERSONALITY, SCENARIO, EXAMPLES, &["char_persona", "character_book"]];
    let is_card = own.into_iter().flatten().any(|name| fields.has(name))
        || top.text(&["spec"])?.starts_with("chara_card");
    let holds_book = fields.each(BOOKS).any(|book| book.is_object() || book.is_list());
    if is_lorebook(fields) || !is_card && holds_book {
        let cure = "add it to a card in a card editor";
        return Err(format!("this is a lorebook, not a character card; {cure}"));
    }
    match SETTINGS.split(' ').find(|name| !is_card && fields.has(name)) {
        Some(name) => Err(format!("this is no character card: it is a preset, with `{name}`")),
        None => Ok(()),
    }
}

/// Themes and chat logs have a name too.
pub fn could_be_blank_card(fields: &Object) -> bool {
    let mut names = [DESCRIPTION, GREETING, EXAMPLES, &["character_book"]].into_iter().flatten();
    fields.values().len() == 1 || names.any(|name| fields.has(name))
}

/// RisuAI keeps its entries in `data`.
fn is_lorebook(fields: &Object) -> bool {
    let has_entries = fields.has("entries") || fields.get(&["data"]).is_some_and(Value::is_list);
    has_entries && [GREETING, PERSONALITY].iter().all(|names| fields.get(names).is_none())
}
