//! All the running characters, as the web side sees them.

use std::sync::Arc;

use futures::future::join_all;

use super::Handle;

/// The default character is always there, and comes first.
#[derive(Clone)]
pub struct Handles(pub(super) Arc<[Handle]>);

impl Handles {
    pub fn all(&self) -> &[Handle] {
        &self.0
    }

    pub fn usual(&self) -> &Handle {
        &self.0[0]
    }

    /// The character that holds what is chosen for all on this one's token.
    pub fn host_of(&self, bot: &Handle) -> &Handle {
        let config = bot.config();
        self.0.iter().find(|it| it.config().cast.me == *config.cast.host()).unwrap_or(self.usual())
    }

    /// By key or name. The error lists those that there are.
    pub fn named(&self, meant: &str) -> Result<&Handle, String> {
        let config = self.usual().config();
        let id = &config.character(meant)?.id;
        let found = self.0.iter().find(|it| it.config().cast.me == *id);
        found.ok_or_else(|| format!("`{meant}` is not running"))
    }

    /// Why one of them is not healthy, if one is not.
    pub async fn trouble(&self) -> Option<String> {
        let troubles = join_all(self.0.iter().map(Handle::trouble)).await;
        self.0.iter().zip(troubles).find_map(|(bot, trouble)| {
            let config = bot.config();
            trouble.map(
                |it| if config.is_default() { it } else { format!("{}: {it}", config.cast.me) },
            )
        })
    }
}
