//! Keeps one branch of each `{{#if}}` in a greeting.
//!
//! A card's variables are never set, so a condition that asks for one does not hold.

// Noncharacters mark the branches until the macros within them are filled in.
const HOLDS: char = '\u{FDD2}';
const FAILS: char = '\u{FDD3}';
const ELSE: char = '\u{FDD4}';
const END: char = '\u{FDD5}';

/// `None` if the macro is no part of a condition. `name` is in lower case.
pub fn mark(name: &str, argument: &str) -> Option<char> {
    let opening = |holds| if holds { HOLDS } else { FAILS };
    match (name, argument.trim()) {
        ("#if" | "if" | "#if_pure" | "#when", condition) => Some(opening(holds(condition))),
        ("#unless", condition) => Some(opening(!holds(condition))),
        ("else", "") | ("", "else") => Some(ELSE),
        ("/" | "/if" | "/if_pure" | "/when" | "/unless", _) => Some(END),
        _ => None,
    }
}

pub fn settled(marked: &str) -> String {
    // For each open condition, whether its present branch is shown.
    let (mut open, mut shown) = (Vec::new(), String::new());
    let is_shown = |open: &[bool]| open.last() != Some(&false);
    for c in marked.chars() {
        match c {
            HOLDS | FAILS => open.push(c == HOLDS && is_shown(&open)),
            ELSE => {
                if let Some(was_shown) = open.pop() {
                    open.push(!was_shown && is_shown(&open));
                }
            }
            END => _ = open.pop(),
            _ if is_shown(&open) => shown.push(c),
            _ => {}
        }
    }
    shown
}

fn holds(condition: &str) -> bool {
    let subject = condition.trim_start_matches('!').trim().to_lowercase();
    let always = ["1", "true", "char", "user", super::macros::CHAR, super::macros::USER];
    always.contains(&subject.as_str()) != condition.starts_with('!')
}
