//! What a provider's error means. They agree on no status or code, so their words count for more.

use std::{sync::LazyLock, time::Duration};

use regex::Regex;
use serde_json::Value;

#[derive(Debug, thiserror::Error)]
#[error("status {status}")]
pub struct Rejection {
    pub status: u16,
    pub retry_after: Option<Duration>,
    pub body: Value,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    Passing,
    /// Or an account that is empty or closed.
    DeadKey,
    NoSuchModel,
    NoSystemRole,
    TooLarge,
    Objection,
    Other,
}

/// The first that matches decides. In what they are matched with, `_` and `-` are spaces.
static WORDINGS: LazyLock<[(Meaning, Regex); 5]> = LazyLock::new(|| {
    [
        (
            Meaning::DeadKey,
            "(api ?key|(access|auth|bearer) token|credentials?).{0,40}(not valid|invalid|expired|revoked|disabled|blocked|leaked|suspended|incorrect|not found|missing)\
            |(invalid|incorrect|expired|missing|wrong|no|valid) (x )?(api ?key|(access|auth|bearer) token|credentials)\
            |auth(entication|ori[sz]ation) (error|fail)|unauthori[sz]ed|unauthenticated\
            |insufficient (user )?(quota|balance|credit|funds)|(credit )?balance is (too low|insufficient|exhausted)|exceeded current quota\
            |(out of|no|any|not enough|all available) credits|credits are depleted|(budget|key limit).{0,30}exceeded|spend(ing)? limit|specified api usage limit\
            |billing (hard limit|not active|error|disabled)|arrear|payment required\
            |(account|organi[sz]ation).{0,40}(suspended|deactivated|disabled|restricted|not active|overdue)\
            |余额不足|欠费|额度(已用尽|不足)|(令牌|密钥).{0,6}(无效|过期)|无效的(令牌|密钥)",
        ),
        (
            Meaning::TooLarge,
            "context (length|size|window|limit)|(prompt|input|request|message|payload|batch)s?( size| length)? (is |are |was )?too (long|large)\
            |too many (input )?tokens|tokens.{0,40}exceed|exceed.{0,60}tokens|input token count|token limit exceeded|max(imum)? (model|prompt|sequence|input) len\
            |reduce the length|range of input length|batch size|`inputs` (tokens|must have)|上下文|超长|长度超",
        ),
        (
            Meaning::Objection,
            "content (exists risk|filter|policy|management|moderation|safety)|(inappropriate|prohibited|sensitive|unsafe) content\
            |moderation|flagged|data ?inspection ?failed|high risk|safety (system|filter|reasons|settings)|usage polic|guardrail|敏感|违规|不安全",
        ),
        (
            Meaning::NoSystemRole,
            r"\broles?\b|system (message|prompt|instruction)|developer instruction|['`]system['`]",
        ),
        (
            Meaning::NoSuchModel,
            "model.{0,80}(not found|not exist|n't exist|deprecated|decommissioned|discontinued|retired|shut down|no longer)\
            |(unknown|invalid|unsupported|not a valid|no such) model|supported (api )?model names|no endpoints found for|模型.{0,20}(不存在|下线)",
        ),
    ]
    .map(|(meaning, pattern)| (meaning, Regex::new(pattern).expect("the patterns are fixed")))
});

static PASSING: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        "rate ?limit|per (second|minute)|temporar|unavailable|overload|try again|retry|please wait";
    Regex::new(pattern).expect("the pattern is fixed")
});

impl Rejection {
    pub fn message(&self) -> &str {
        let (body, error) = (&self.body, self.error());
        [&error["message"], error, &body["message"], &body["detail"], body]
            .into_iter()
            .find_map(Value::as_str)
            .unwrap_or("no message")
    }

    pub fn meaning(&self) -> Meaning {
        let words = self.words();
        let worded = WORDINGS.iter().find(|(_, wording)| wording.is_match(&words));
        match (self.status, worded.map(|&(meaning, _)| meaning)) {
            (401, _) => Meaning::DeadKey,
            // Too many calls are under way for the credit that is left.
            (402, _) if self.retry_after.is_some() => Meaning::Passing,
            (402, _) => Meaning::DeadKey,
            (413, _) => Meaning::TooLarge,
            (408 | 409 | 429 | 500.., _) if PASSING.is_match(&words) => Meaning::Passing,
            (_, Some(Meaning::DeadKey)) => Meaning::DeadKey,
            // Local servers answer 500 to what their template or their window does not take.
            (500, Some(meaning)) if meaning != Meaning::NoSuchModel => meaning,
            (408 | 409 | 429 | 500.., _) => Meaning::Passing,
            (_, Some(meaning)) => meaning,
            (403, None) if words.contains("token") || words.contains("key") => Meaning::DeadKey,
            (404 | 410, None) if !words.contains("image") => Meaning::NoSuchModel,
            (_, None) => Meaning::Other,
        }
    }

    /// Google's comes in a list.
    fn error(&self) -> &Value {
        &self.body.get(0).unwrap_or(&self.body)["error"]
    }

    /// A gateway passes the provider's own error on as `raw`. Other fields may quote the chat.
    fn words(&self) -> String {
        let error = self.error();
        let fields = [&error["code"], &error["type"], &error["status"], &error["metadata"]["raw"]];
        let named = fields.into_iter().chain([&self.body["code"]]).filter_map(Value::as_str);
        // A gateway's page of HTML has words and roles of its own.
        let message = Some(self.message()).filter(|it| !it.trim_start().starts_with('<'));
        Vec::from_iter(named.chain(message)).join("\n").to_lowercase().replace(['_', '-'], " ")
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{Meaning::*, *};

    fn meaning(status: u16, body: Value) -> Meaning {
        Rejection { status, retry_after: None, body }.meaning()
    }

    #[test]
    fn an_error_is_known_by_its_words_whatever_its_status() {
        for (status, message, expected) in [
            (400, "API key not valid. Please pass a valid API key.", DeadKey),
            (400, "Incorrect API key provided: xa***bc.", DeadKey),
            (400, "Your credit balance is too low to access the API.", DeadKey),
            (403, "Key limit exceeded (total limit).", DeadKey),
            (429, "余额不足或无可用资源包,请充值。", DeadKey),
            (429, "You exceeded your current quota. Please retry in 31s.", Passing),
            (
                429,
                "Rate limit reached for model `x` on tokens per minute. See /settings/billing",
                Passing,
            ),
            (
                400,
                "request (4200 tokens) exceeds the available context size (2048 tokens)",
                TooLarge,
            ),
            (400, "This model's maximum context length is 2048 tokens.", TooLarge),
            (500, "input is too large to process. increase the physical batch size", TooLarge),
            (400, "Content Exists Risk", Objection),
            (403, "This model requires moderation. Your input was flagged.", Objection),
            (400, "Developer instruction is not enabled for models/gemma-3-27b-it", NoSystemRole),
            (
                500,
                "Conversation roles must alternate user/assistant/user/assistant/...",
                NoSystemRole,
            ),
            (400, "Model Not Exist", NoSuchModel),
            (400, "The model `old-8b` has been decommissioned.", NoSuchModel),
            (404, "Not Found", NoSuchModel),
            (503, "<html><body role=main>Model not found</body></html>", Passing),
            (400, "Unsupported parameter: 'temperature'", Other),
            (403, "Forbidden", Other),
            (403, "Authorization failed", DeadKey),
            (403, "invalid token", DeadKey),
            (400, "prompt has 5000 tokens which exceeds the limit of 4096", TooLarge),
            (429, "Too many tokens processed", Passing),
            (429, "Rate limit exceeded. You have no credits for a higher one", Passing),
            (500, "The moderation service is temporarily unavailable", Passing),
            (503, "model worker no longer responding", Passing),
            (404, "No endpoints found that support image input", Other),
        ] {
            assert_eq!(
                meaning(status, json!({"error": {"message": message}})),
                expected,
                "{message}"
            );
        }
    }

    #[test]
    fn or_by_its_code() {
        assert_eq!(meaning(429, json!({"error": {"code": "insufficient_quota"}})), DeadKey);
        assert_eq!(meaning(422, json!({"error": {"type": "budget_exceeded"}})), DeadKey);
        assert_eq!(meaning(400, json!([{"error": {"status": "UNAUTHENTICATED"}}])), DeadKey);
        let passed_on =
            json!({"message": "Provider returned error", "metadata": {"raw": "content_filter"}});
        assert_eq!(meaning(400, json!({"error": passed_on})), Objection);
    }

    #[test]
    fn a_402_passes_only_if_it_says_when() {
        let meaning =
            |retry_after| Rejection { status: 402, retry_after, body: Value::Null }.meaning();
        assert_eq!([None, Some(Duration::from_secs(2))].map(meaning), [DeadKey, Passing]);
    }
}
