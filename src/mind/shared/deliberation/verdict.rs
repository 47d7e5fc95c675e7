//! What the second opinion may answer.

use serde::Deserialize;
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Verdict {
    Allow,
    Wait,
    Skip,
    /// To the offered candidate at this index.
    Swap(usize),
}

#[derive(Deserialize)]
struct Written {
    verdict: String,
    #[serde(default)]
    topic: Value,
}

impl Verdict {
    /// Candidates are numbered from 1. Words around the one object, such as a code fence, are ignored.
    pub fn read(answer: &str, offered: usize) -> Option<Self> {
        let object = answer.get(answer.find('{')?..=answer.rfind('}')?)?;
        let Written { verdict, topic } = serde_json::from_str(object).ok()?;
        let number = topic.as_u64().or_else(|| topic.as_str()?.parse().ok());
        let index =
            number.and_then(|n| usize::try_from(n).ok()?.checked_sub(1)).filter(|&i| i < offered);
        match verdict.trim().to_lowercase().as_str() {
            "wait" => Some(Self::Wait),
            _ if !topic.is_null() && index.is_none() => None,
            "skip" => Some(Self::Skip),
            "allow" => Some(Self::Allow),
            "swap" => index.map(Self::Swap),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_clear_verdict_on_an_offered_topic_is_read() {
        for (answer, expected) in [
            (r#"{"verdict": "allow"}"#, Some(Verdict::Allow)),
            ("```json\n{\"verdict\":\"Skip\",\"topic\":null}\n```", Some(Verdict::Skip)),
            (r#"{"verdict": "swap", "topic": "2"}"#, Some(Verdict::Swap(1))),
            (r#"{"verdict": "swap", "topic": 3}"#, None),
            (r#"{"verdict": "swap", "topic": 0}"#, None),
            (r#"{"verdict": "swap"}"#, None),
            (r#"{"verdict": "allow", "topic": 9}"#, None),
            (r#"{"verdict": "skip", "topic": 9}"#, None),
            (r#"{"verdict": "allow"} or {"verdict": "wait"}"#, None),
            (r#"{"verdict": "yes"}"#, None),
            ("} allow {", None),
            ("allow", None),
        ] {
            assert_eq!(Verdict::read(answer, 2), expected, "{answer}");
        }
    }
}
