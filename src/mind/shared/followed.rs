//! The settings that bear on every scope. When one has changed, the scopes hear of it in slices.

use crate::mind::kernel::prelude::*;

const SCOPES_IN_A_STEP: usize = 200;

/// The settings that the scopes' timers were set by.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Followed {
    retention_seconds: Option<i64>,
    embeddings: Option<String>,
    extracts: bool,
    /// What the scopes have yet to hear of.
    #[serde(default)]
    unheard: Changes,
}

record!(Followed as "followed");

pub fn extracts(cx: &Ctx) -> bool {
    cx.has_model() && cx.settings.memory.extract
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Timer {
    /// With the first scope of the next slice.
    TellScopes(Option<Scope>),
}

alarm!(Timer: Self::TellScopes(_) => name: Followed::KIND, about: None);

/// Retention starts afresh if the clock was far ahead, since its timers then are too.
pub fn follow(cx: &mut Ctx, clock_was_ahead: bool) -> Result<()> {
    let before = cx.store.get_or_default::<Followed>(())?;
    let retention_seconds = cx.settings.memory.retention.map(|kept| kept.num_seconds());
    let (embeddings, extracts) = (cx.settings.embedder_name(), extracts(cx));
    let mut unheard = before.unheard;
    unheard.retention |= retention_seconds.is_some()
        && (clock_was_ahead || retention_seconds != before.retention_seconds);
    unheard.embeddings |= embeddings.is_some() && embeddings != before.embeddings;
    unheard.extraction |= extracts && !before.extracts;
    let now = Followed { retention_seconds, embeddings, extracts, unheard };
    if now != before {
        cx.store.shared().put(&now)?;
    }
    if unheard == Changes::default() {
        Ok(())
    } else {
        on_timer(cx, Timer::TellScopes(None), cx.now)
    }
}

pub fn on_timer(cx: &mut Ctx, Timer::TellScopes(from): Timer, _: Time) -> Result<()> {
    let followed = cx.store.get_or_default::<Followed>(())?;
    let scopes = cx.store.scan_from::<ScopeInfo>((), from).take(SCOPES_IN_A_STEP + 1);
    let mut scopes = scopes.collect::<Result<Vec<_>>>()?;
    let next = scopes.drain(SCOPES_IN_A_STEP.min(scopes.len())..).next();
    for info in scopes {
        cx.broadcast(Broadcast::SettingsChanged(info, followed.unheard));
    }
    match next {
        Some(next) => cx.store.set_timer(cx.now, Timer::TellScopes(Some(next.scope))),
        None => {
            cx.store.cancel_timer(&Timer::TellScopes(None))?;
            cx.store.shared().put(&Followed { unheard: Changes::default(), ..followed })
        }
    }
}
