//! Whose token a request bears.

use crate::config::{TokenSettings, WebSettings};

/// The guard leaves one on each request that it lets in.
#[derive(Clone)]
pub enum Holder {
    Operator,
    Agent { name: String, settings: TokenSettings },
}

impl Holder {
    /// The agent whose token has this hash. Hashes compare in constant time.
    pub fn agent_with(web: &WebSettings, hash: blake3::Hash) -> Option<Self> {
        let has_it = |own: &TokenSettings| {
            own.token.as_ref().is_some_and(|it| hash == blake3::hash(it.expose().as_bytes()))
        };
        let (name, settings) = web.tokens.iter().find(|(_, own)| has_it(own))?;
        Some(Self::Agent { name: name.clone(), settings: settings.clone() })
    }
}
