//! The vocabulary that every other part speaks: ids, messages and commands.

pub mod code;
mod command;
mod completion;
mod cost;
mod detour;
mod excerpt;
mod ids;
mod incoming;
mod label;
mod language;
mod outgoing;
mod person;
mod prompt;
mod recording;
mod reminder;
mod tool;
mod zone;

pub use command::{Command, CommandName};
pub use completion::{Completion, Ending, ModelFailure, ModelResult};
pub use cost::{Amount, Bill, Money, Price};
pub use detour::{Attempt, Detour, Duty, Outage, Route, ServerChange};
pub use excerpt::excerpt;
pub use ids::{
    AccountId, ChatId, DmChannelId, GroupId, InsightId, MessageId, PersonaId, Place, Platform,
    ThreadId,
};
pub use incoming::{
    Addressing, Bookmark, Forward, Hearing, Incoming, Interaction, Media, MediaKind, Message,
    Origin, Quote, Sender, Titles,
};
pub(crate) use label::Label;
pub use language::{Language, is_han};
pub use outgoing::{
    Attachment, Button, Delivery, Form, Markup, MenuItem, Moment, Outgoing, Ping, SentAs,
};
pub use person::{MemberId, PersonId, Scope};
pub use prompt::{BYTES_A_TOKEN, Host, Prompt, Role, Task, Turn};
pub use recording::{Recording, SoundFormat, Voicing};
pub use reminder::{Ahead, Errand, Period, Repeat};
pub use tool::{Effect, Tool, ToolCall, ToolId, ToolOffer, ToolResult, ToolUse};
pub use zone::{Tz, Zone};

/// An instant. Stored times are UTC; a zone is applied only to read or show one.
pub type Time = chrono::DateTime<chrono::Utc>;
