//! Messages that are stored, and wait to be read.

use serde::{Deserialize, Serialize};

use super::{Ctx, intake};
use crate::{
    chat::{Incoming, Message, PersonId},
    store::{Record, Result},
};

#[derive(Clone, Serialize, Deserialize)]
pub struct Deferred {
    number: u64,
    pub message: Message,
}

impl Record for Deferred {
    const KIND: &'static str = "aside";
    type Key = (PersonId, u64);

    fn key(&self) -> Self::Key {
        (self.message.from.id, self.number)
    }

    fn about(&self) -> Option<PersonId> {
        Some(self.message.from.id)
    }
}

pub fn resume(cx: &mut Ctx) -> Result<()> {
    for deferred in cx.store.all::<Deferred>(())? {
        cx.store.remove(&deferred);
        intake::receive(cx, Incoming::Message(deferred.message))?;
    }
    Ok(())
}
