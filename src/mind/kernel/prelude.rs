//! The names that most of the mind uses, from the kernel and below.

pub use chrono::Duration;
pub use serde::{Deserialize, Serialize};

pub use super::{
    Action, AdminRequest, Broadcast, CallId, Changes, Ctx, ExportFile, GlobalState, Notice, Owned,
    Priority, Relayed, SendId, Survey, Voice, budget,
    calls::{self, Answer, Asker, Call},
    clock, group_migration,
    happening::{ActName, By, CallPurpose, Entry, Evidence, Happening, Hold, Topic, Workings},
    links::{self, Link},
    outbox::{self, Handling, Purpose, QueuedMessage},
    provider, roll,
    usage::tokens,
};
pub use crate::{
    chat::{
        AccountId, Bill, ChatId, Command, CommandName, Delivery, Forward, GroupId, Incoming,
        InsightId, Language, Markup, MemberId, Message, MessageId, ModelFailure, ModelResult,
        Origin, Outgoing, PersonId, PersonaId, Place, Platform, Prompt, Role, Scope, SentAs, Time,
        Turn, Zone, excerpt,
    },
    config::{Config, Instruction, MonitorMode, Pattern, Phrase, SignalKind},
    language::{Analysis, Cue, Cues, Distress, Statement, Terms, has_word},
    life::Doing,
    memory::{
        Collected, Embeddings, Enclosure, Entity, EntityKind, Episode, EpisodeId, Fact, FollowUp,
        FollowUpKind, MatterKind, Pin, RecordId, Relation, ScopeInfo, Signal, Speaker, Summary,
        search::Found,
    },
    store::{Alarm, Key, Record, Result, Store, StoreError},
};

pub(crate) use crate::{
    chat::Label,
    store::{alarm, record},
};
