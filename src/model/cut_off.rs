//! An answer that ran into the token limit.

use std::sync::LazyLock;

use regex::Regex;
use unicode_segmentation::UnicodeSegmentation;

/// Reasoning speaks of the person and of the reply. A reply speaks to the person.
static ABOUT_THE_REPLY: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?xi)
        ^\W* ( (okay|ok|alright|hmm+|so|first)\W+ )* (
            let('s|\ me)\ (see|think|check|break|unpack)\b | we\ (need|have)\ to\ (produce|write|output|follow)
            | (thinking|thought|reasoning|analysis|plan)(\ process)?\W*[:\n]
            | \w+\ (asks|is\ asking|just\ asked|wants\ to\ know|greets|is\ greeting)\b )
        | \b(the|this)\ user('s\ (message|question|request)|\ (is|was|has|just|might|seems|says|said|asks|asked|wants|wrote|greets|mentioned))\b
        | \b(i|we)('ll|\ will|\ need\ to|\ should|\ must|\ have\ to|\ could)\ (respond|reply|acknowledge|craft|draft|answer\ (with|in|as))\b
        | \blet\ me\ (craft|draft|re-?read)\b | \b(my|the)\ (response|reply)\ should\b
        | \bsystem\ (prompt|message)\b | \bthe\ (persona|instructions\ say)\b | \b(stay|be)\ in\ character\b
        | \b(der\ (be)?nutzer|el\ usuario|l'utilisateur|o\ usuário)\ (fragt|möchte|pregunta|quiere|demande|veut|pergunta|quer)\b
        | (用户|对方)(说|问|想|发|提|在问|现在|刚) | 我(需要|应该|得).{0,12}(回复|回应) | 思考过程";
    Regex::new(pattern).expect("the pattern is fixed")
});

pub fn reads_as_reasoning(answer: &str) -> bool {
    ABOUT_THE_REPLY.is_match(answer)
}

/// It ends at its last whole sentence, or else trails off.
pub fn to_whole_sentences(answer: &str) -> String {
    match answer.split_sentence_bound_indices().last() {
        _ if answer.ends_with(['.', '!', '?', '。', '！', '？']) => answer.to_owned(),
        Some((last, _)) if last > answer.len() / 2 => answer[..last].trim_end().to_owned(),
        _ => format!("{answer}…"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_does_not_stop_in_mid_sentence() {
        for (answer, expected) in [
            ("It costs £2.50 in oak. Do you", "It costs £2.50 in oak."),
            ("It costs £2.50 in oak. Like it?", "It costs £2.50 in oak. Like it?"),
            ("这张桌子是橡木的。你想", "这张桌子是橡木的。"),
            ("Let me tell you about Rome. It", "Let me tell you about Rome."),
            ("Okay, so type the user name. I have", "Okay, so type the user name."),
            ("Yes. And the one in oak costs", "Yes. And the one in oak costs…"),
        ] {
            assert_eq!(to_whole_sentences(answer), expected);
            assert!(!reads_as_reasoning(answer));
        }
    }

    #[test]
    fn talk_about_the_reply_is_reasoning() {
        for answer in [
            "Okay, so Ana is asking about dinner and",
            "We need to produce a short casual text. Maybe",
            "Ana said hello. I should reply warmly, and",
            "Thinking Process:\n1. Analyze the",
            "The user wants a",
            "Ana asks about dinner. She likes pasta, so maybe",
            "It is about dinner. I'll respond warmly with",
            "嗯，用户问的是晚饭，我",
        ] {
            assert!(reads_as_reasoning(answer), "{answer}");
        }
    }
}
