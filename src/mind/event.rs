//! What the mind is told.

use std::sync::Arc;

use super::Relayed;
use super::{
    features::{awareness::Report, export},
    kernel::Scan,
};
use crate::mind::shared::prelude::*;

pub enum Event {
    /// The process has started. Whatever was under way when it last stopped is taken up.
    Started,
    Reconfigured(Arc<Config>),
    Incoming(Incoming),
    Relayed(Relayed),
    /// Handles the earliest timer, if it is due.
    Wake,
    Answered {
        call: CallId,
        answer: ModelResult,
    },
    Recalled {
        call: CallId,
        found: Found,
    },
    Embedded {
        call: CallId,
        answer: ModelResult<Embeddings>,
    },
    /// A background call gave its place to a reply, and waits to be made again.
    Interrupted(CallId),
    Surveyed(Report),
    Scanned {
        call: CallId,
        files: Vec<ExportFile>,
    },
    Rewritten,
    Voiced {
        send: SendId,
        outcome: crate::chat::Voicing,
    },
    PartsSent {
        send: SendId,
        parts: usize,
        /// The attempts at the next part that may have arrived.
        unconfirmed: u32,
    },
    Delivered {
        send: SendId,
        outcome: Delivery,
    },
    /// The mind raises these two itself, for what it finds at a start.
    Unsent(SendId),
    Unanswered(CallId),
}

impl Scan {
    pub fn run(self, store: &Store) -> Event {
        let Self { call, person, now } = self;
        match export::divide(store, person, now) {
            Ok(files) => Event::Scanned { call, files },
            Err(fault) => {
                Event::Answered { call, answer: Err(ModelFailure::Refused(fault.to_string())) }
            }
        }
    }
}

impl ExportFile {
    pub fn read(&self, store: &Store) -> Result<String> {
        export::read(store, self)
    }
}
