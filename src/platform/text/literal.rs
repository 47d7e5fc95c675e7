//! Hides from the Markdown parser what a chat means as written: sums, faces, paths and addresses.
//!
//! A hidden sign is swapped for one of Unicode's noncharacters. [`restored`] swaps it back in all
//! that the parser gives, so hiding a sign inside code does no harm.

use std::{borrow::Cow, sync::LazyLock};

use regex::{Captures, Regex};

const SIGNS: &str = r"\*_~`>[+-=#";
const FIRST_STAND_IN: u32 = 0xFDD0;
/// A letter to the parser, and nothing once restored.
pub const FILLER: char = '\u{FDEF}';

static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    let in_face = r"[^\n()（）*`[:alnum:]\p{Han}]{0,5}";
    let folder = r"[\w.$~()-]+ (?: \ [\w.$~()-]+ ){0,3} \\+";
    let cron_field = r"(?: \*(?:/[0-9]+)? | [0-9][0-9,/-]* )";
    let pattern = format!(
        r"(?xm)
          (?<markup> `[^`\n]+` | \\[*~`\#>$-] | [0-9]\\\. | ^\ *(?: -{{3,}} | ={{3,}} | ~~~[a-z]* )\s*$ )
        | (?<shrug> \\+_\( )
        | (?<escape> \\_ )
        # Addresses and Windows paths
        | https?://[!-~&&[^*`<>()\[\]\\]]*[[:alnum:]/=]
        | (?: (?-u:\b)[A-Za-z]: | %\w+% | \\\\?[[:alnum:]][\w.$-]* ) \\+ (?:{folder})* (?:\*\.)? [\w.$-]*
        | \\\\?
        # Names such as `__init__`, and a cron line
        | (?-u:\b) __ (?: [a-z][a-z0-9_]* | [A-Z][A-Z0-9_]* ) __ (?-u:\b)
        | (?<lead> ^\ * (?: (?:[->]|[0-9]+\.)\ + )? ) (?<cron> \* (?:\ +{cron_field}){{4}} )
        # Faces
        | [(（] \*? {in_face} `? {in_face} \*? [)）] | (?-u:\B) \*[_.oO0wω-]\* (?-u:\B)
        # Lines that only look like a quotation, a list, an underline, a fence or a link's definition
        | ^\ *(?: >+[^\s>*`] | \+ | \*\ [^*\n]*\w[^*\n]*\ \*\ *$ | [*\#]\ *$ | [-=][-=\ ]?[-=]?\ *$ | \[[^\]\n]*\]: )
        | ~{{3,}}
        # A link without an address
        | \[[^\[\]\n]*\]\([^():\n]*\)"
    );
    Regex::new(&pattern).expect("the pattern is fixed")
});

pub fn protected(source: &str) -> String {
    let source = source.replace(is_stand_in, "");
    let protect = |found: &Captures| match found.name("markup").or(found.name("escape")) {
        Some(markup) => markup.as_str().to_owned(),
        // Models write its arm with one, two or three backslashes.
        None if found.name("shrug").is_some() => hidden(r"\_("),
        None if found.name("cron").is_some() => found["lead"].to_owned() + &hidden(&found["cron"]),
        None => hidden(&found[0]),
    };
    LITERAL.replace_all(&source, protect).into_owned()
}

pub fn hidden(text: &str) -> String {
    let stand_in = |c| char::from_u32(FIRST_STAND_IN + SIGNS.find(c)? as u32);
    text.chars().map(|c| stand_in(c).unwrap_or(c)).collect()
}

pub fn restored(text: &str) -> Cow<'_, str> {
    if !text.contains(is_stand_in) {
        return text.into();
    }
    let sign = |c: char| SIGNS.chars().nth((u32::from(c) - FIRST_STAND_IN) as usize);
    text.chars().filter_map(|c| if is_stand_in(c) { sign(c) } else { Some(c) }).collect()
}

fn is_stand_in(c: char) -> bool {
    (FIRST_STAND_IN..=FILLER.into()).contains(&c.into())
}
