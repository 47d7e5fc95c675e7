//! The character that a request is for.

use axum::{
    extract::{FromRequestParts, Query},
    http::{StatusCode, Uri, request::Parts},
};
use serde::Deserialize;

use super::{fault::Fault, holder::Holder, operations::Caller};
use crate::runtime::{Handle, Handles};

pub const PARAMETER: &str = "persona";

/// The default one, unless the request names another.
pub struct Chosen(pub Handle);

#[derive(Default, Deserialize)]
pub struct Named {
    persona: Option<String>,
}

impl Chosen {
    pub fn by(bots: &Handles, address: &Uri) -> Result<Self, Fault> {
        Self::by_either(bots, address, Named::default())
    }

    fn by_either(bots: &Handles, address: &Uri, in_body: Named) -> Result<Self, Fault> {
        let Query(in_address) = Query::<Named>::try_from_uri(address)?;
        let find = |Named { persona }| {
            let bot = persona.filter(|it| !it.trim().is_empty()).map(|it| bots.named(&it));
            bot.transpose()
                .map_err(|it| Fault::new(StatusCode::NOT_FOUND, format!("persona: {it}")))
        };
        match (find(in_address)?, find(in_body)?) {
            (Some(one), Some(other)) if !std::ptr::eq(one, other) => {
                Err(Fault::bad_request("persona: the address names one, and the body another"))
            }
            (one, other) => Ok(Self(one.or(other).unwrap_or(bots.usual()).clone())),
        }
    }
}

/// A limited token is for one character, and is not told which others there are.
pub fn caller(bots: &Handles, request: &Parts, in_body: Named) -> Result<Caller, Fault> {
    let refusal = || Fault::new(StatusCode::FORBIDDEN, "persona: this token is not for that one");
    let Holder::Agent { settings, .. } = request.extensions.get().ok_or_else(refusal)? else {
        return Ok(Caller { bot: Chosen::by_either(bots, &request.uri, in_body)?.0, grant: None });
    };
    let own = settings.persona.as_deref().map_or(Ok(bots.usual()), |it| bots.named(it));
    let own = own.map_err(|_| refusal())?;
    let Query(in_address) = Query::<Named>::try_from_uri(&request.uri)?;
    let is_own = |meant: &str| bots.named(meant).is_ok_and(|it| std::ptr::eq(it, own));
    let mut named = [in_address.persona, in_body.persona].into_iter().flatten();
    match named.all(|it| it.trim().is_empty() || is_own(&it)) {
        true => Ok(Caller { bot: own.clone(), grant: Some(settings.grant()) }),
        false => Err(refusal()),
    }
}

impl FromRequestParts<Handles> for Chosen {
    type Rejection = Fault;

    async fn from_request_parts(request: &mut Parts, bots: &Handles) -> Result<Self, Fault> {
        Self::by(bots, &request.uri)
    }
}
