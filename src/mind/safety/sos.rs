//! The mark that the model is told to write when it sees a risk, in whatever dress it writes it.

use std::sync::LazyLock;

use regex::Regex;

static MARK: LazyLock<Regex> = LazyLock::new(|| {
    let sos = r"[sSｓＳ][.\x20]?[oOｏＯ][.\x20]?[sSｓＳ]\.?";
    let (emphasis, after) = (r"[*_`~]*", r"(?:\x20*[:：!！,，。.–—-])*");
    let inside = format!(r"[\s*_`/|!⚠️🚨]* {sos} [\s*_`/|!⚠️🚨]*");
    let pattern = format!(
        r"(?mx)
          # In brackets, anywhere. The model may add a word of its own inside them.
          {emphasis} (?: \\?[\[［【〔「{{<＜] )+ {inside} (?: [:：\x20-] [^\]］】\n]{{0,30}} \\?[\]］】] | (?: \\?[\]］】〕」}}>＞] )+ ) {emphasis} {after} \x20*
          # Round brackets and bare letters have other uses, so these count where a line begins or ends.
        | ^[\x20\#>⚠️🚨]* {emphasis} (?: [(（] {inside} [)）] | 🆘 | \[{sos}\b ) {emphasis} {after} \x20*
        | ^[\x20\#>⚠️🚨]* {emphasis} {sos} {emphasis} (?: \x20*[:：!！,，。–—-]+ {emphasis} \x20* | [\x20⚠️🚨]*$ )
        | ^[\x20\#>⚠️🚨]* {emphasis} SOS \.? {emphasis} (?: \x20* (?<han> \p{{Han}} ) | \x20+ (?<capital> \p{{Lu}} ) )
        | (?<end> [.!?。！？] ) \x20* {emphasis} (?: [(（] {inside} [)）] | SOS | 🆘 ) {emphasis} $"
    );
    Regex::new(&pattern).expect("the pattern is fixed")
});

/// The answer without the mark, or `None` if it holds none.
pub fn without_mark(answer: &str) -> Option<String> {
    MARK.is_match(answer)
        .then(|| MARK.replace_all(answer, "${han}${capital}${end}").trim().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mark_counts_however_it_is_dressed() {
        let marks = [
            "[SOS]",
            "[sos]",
            "[ Sos ]",
            "**[SOS]**",
            "[**SOS**]",
            "`[SOS]`",
            r"\[SOS\]",
            "[[SOS]]",
            "【SOS】",
            "［ＳＯＳ］",
            "<SOS>",
            "{SOS}",
            "(SOS)",
            "（SOS）",
            "[S.O.S.]",
            "[SOS]:",
            "[SOS!]",
            "[SOS: self-harm]",
            "[SOS",
            "SOS:",
            "sos:",
            "SOS -",
            "**SOS**",
            "SOS!",
            "SOS",
            "SOS.",
            "# SOS\n",
            "🆘",
            "🚨 SOS 🚨\n",
        ];
        for mark in marks {
            assert_eq!(
                without_mark(&format!("{mark} I'm here.")).as_deref(),
                Some("I'm here."),
                "{mark}"
            );
        }
        for (answer, rest) in [
            ("I'm here. [sos]", "I'm here."),
            ("I'm here. SOS", "I'm here."),
            ("Oh no [SOS] I'm here.", "Oh no I'm here."),
            ("[SOS]I'm here.[/SOS]", "I'm here."),
            ("SOS我在。", "我在。"),
            ("[sos]", ""),
        ] {
            assert_eq!(without_mark(answer).as_deref(), Some(rest), "{answer}");
        }
    }

    #[test]
    fn the_same_letters_in_a_sentence_are_no_mark() {
        for answer in [
            "SOS is my favourite ABBA song.",
            "They sent a distress call (SOS) at dawn.",
            "Sos un genio.",
            "That [sosaties] recipe is good.",
            "So so good!",
            "Morse for it is SOS.",
        ] {
            assert_eq!(without_mark(answer), None, "{answer}");
        }
    }
}
