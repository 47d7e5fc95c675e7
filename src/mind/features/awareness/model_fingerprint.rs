//! Which model and persona its replies come from, so that `drift` knows what to compare and to blame.

use crate::{
    config::{Particulars, Usage},
    mind::shared::prelude::*,
};

/// A new model drifts in every chat at once, and one alert says it.
const BETWEEN_ALERTS: Duration = Duration::days(1);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ModelFingerprint {
    /// Replies before this were fixed phrases or another persona's. `None` while there is no model.
    pub since: Option<Time>,
    /// When the model last changed, as "old → new".
    pub change: Option<(Time, String)>,
    model: String,
    persona: u64,
    alerted: Option<Time>,
}

impl Owned for ModelFingerprint {}
record!(ModelFingerprint as "voicing");

impl ModelFingerprint {
    /// Of another program, nothing is known but its replies.
    pub fn of_an_agent() -> Self {
        Self { since: Some(Time::UNIX_EPOCH), ..Self::default() }
    }
}

/// A new persona is meant to sound different, and starts a new baseline. A new model does not.
pub fn follow_settings(cx: &mut Ctx) -> Result<()> {
    let (before, persona) =
        (cx.store.get_or_default::<ModelFingerprint>(())?, &cx.settings.persona);
    let described = (&persona.name, cx.config.description(), &persona.playbook);
    let (model, persona) = (cx.settings.writer_name(), cx.global.hash(&format!("{described:?}")));
    let after = match before.since.filter(|_| persona == before.persona) {
        _ if !cx.has_model() => ModelFingerprint::default(),
        None => {
            ModelFingerprint { since: Some(cx.now), model, persona, ..ModelFingerprint::default() }
        }
        Some(_) if model != before.model => {
            let change = Some((cx.now, format!("{} → {model}", before.model)));
            ModelFingerprint { change, model, ..before.clone() }
        }
        Some(_) => before.clone(),
    };
    if after == before { Ok(()) } else { cx.store.put(&after) }
}

/// Tells the owners where and when the voice drifted, and nothing of what was said.
pub fn alert(cx: &mut Ctx, scope: Scope, insight: &Insight) -> Result<()> {
    let (fingerprint, config) = (cx.store.get_or_default::<ModelFingerprint>(())?, cx.config);
    if fingerprint.alerted.is_some_and(|at| cx.now - at < BETWEEN_ALERTS) {
        return Ok(());
    }
    cx.store.put(&ModelFingerprint { alerted: Some(cx.now), ..fingerprint })?;
    let (subject, drift) = (
        cx.store.get::<ScopeInfo>(scope)?.map(|info| info.name).unwrap_or_default(),
        &insight.finding,
    );
    posting::tell_owners(cx, |voice| {
        let (words, language) = (&config.awareness_words, voice.language);
        let quote = &insight.words(config, language, Usage::Finding, "").unwrap_or_default();
        let details: &Vec<_> = &drift.evidence.iter().map(|id| voice.moment(id.time())).collect();
        let particulars = Particulars { subject: &subject, quote, count: 0, details };
        words.say(language, drift.pattern, Usage::Alert, particulars).unwrap_or_default()
    })
}
