//! The settings that bear on every scope. A pass over all scopes is made only when one has changed.

use crate::mind::kernel::prelude::*;

/// The settings that the scopes' timers were set by.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Followed {
    retention_seconds: Option<i64>,
    embeddings: Option<String>,
    extracts: bool,
}

record!(Followed as "followed");

/// Which have been turned on, or given another value.
pub struct Changes {
    pub retention: bool,
    pub embeddings: bool,
    pub extraction: bool,
}

pub fn extracts(cx: &Ctx) -> bool {
    cx.has_model() && cx.settings.memory.extract
}

pub fn follow(cx: &mut Ctx) -> Result<Changes> {
    let before = cx.store.get_or_default::<Followed>(())?;
    let now = Followed {
        retention_seconds: cx.settings.memory.retention.map(|kept| kept.num_seconds()),
        embeddings: cx.settings.model.embeddings.clone(),
        extracts: extracts(cx),
    };
    if now != before {
        cx.store.shared().put(&now)?;
    }
    Ok(Changes {
        retention: now.retention_seconds.is_some()
            && now.retention_seconds != before.retention_seconds,
        embeddings: now.embeddings.is_some() && now.embeddings != before.embeddings,
        extraction: now.extracts && !before.extracts,
    })
}
