//! The mark that the model is told to write when it sees a risk, in whatever dress it writes it.

use std::sync::LazyLock;

use regex::Regex;

static MARK: LazyLock<Regex> = LazyLock::new(|| {
    let sos = r"[sSｓＳ][.\x20]?[oOｏＯ][.\x20]?[sSｓＳ]\.?";
    let (emphasis, after) = (r"[*_`~]*", r"(?:\x20*[:：!！,，。.–—-])*");
    let inside = format!(r"[\s*_`/|!⚠️🚨]* {sos} [\s*_`/|!⚠️🚨]*");
    let opening = format!(r"^[\x20\#>⚠️🚨]* {emphasis}");
    // How a sentence to the person begins, and no title goes on.
    let to_them =
        r"(?i:i|you|please|oh|hey|that|this|it|what|are)(?-u:\b) | [A-Z][a-z]+, | [我你请别先]";
    let pattern = format!(
        r"(?mx)
          # In square brackets or the like, anywhere. The model may add a word of its own inside them.
          {emphasis} (?: \\?[\[［【〔⟦{{<＜] )+ {inside} (?: [:：_\x20-] [^\]］】\n]{{0,30}} \\?[\]］】] | (?: \\?[\]］】〕⟧}}>＞] )+ ) {emphasis} {after} \x20*
          # Other brackets and the bare letters have other uses, so these count by where they stand.
        | {opening} (?: [(（] {inside} [)）] | 🆘 | [\[\#]{sos}(?-u:\b) ) {emphasis} {after} \x20*
        | {opening} [「《]? {sos} [」》]? {emphasis} (?: \x20*[:：!！]+ {emphasis} \x20* | [\x20⚠️🚨]*$ )
        | (?: {opening} | (?<pause> [,.!?，。！？]\x20? ) {emphasis} ) [「《]? SOS [」》]? {emphasis} {after} \x20* (?<next> {to_them} )
        | \x20* {emphasis} [(（] {inside} [)）] {emphasis} (?<stop> [.。]? ) $
        | (?<end> [[:punct:]。！？\u{{2600}}-\u{{27bf}}\u{{fe0f}}\u{{1f300}}-\u{{1faff}}] ) \x20+ {emphasis} \#? (?: SOS | 🆘 ) {emphasis} $"
    );
    Regex::new(&pattern).expect("the pattern is fixed")
});

/// The answer without the mark, or `None` if it holds none.
pub fn without_mark(answer: &str) -> Option<String> {
    MARK.is_match(answer)
        .then(|| MARK.replace_all(answer, "${pause}${next}${stop}${end}").trim().to_owned())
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
            ("Oh no, **SOS** I'm here.", "Oh no, I'm here."),
            ("I'm here (SOS).", "I'm here."),
            ("SOS i'm here.", "i'm here."),
            ("I'm here 💙 SOS", "I'm here 💙"),
            ("[SOS_ALERT] I'm here.", "I'm here."),
            ("#SOS I'm here.", "I'm here."),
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
            "SOS是国际求救信号。",
            "我最喜欢「SOS」这首歌。",
            "SOS Children's Villages is a charity.",
            "SOS, by ABBA, is a banger.",
            "Try these:\nSOS - SZA",
            "That [sosaties] recipe is good.",
            "So so good!",
            "Morse for it is SOS.",
        ] {
            assert_eq!(without_mark(answer), None, "{answer}");
        }
    }
}
