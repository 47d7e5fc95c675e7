//! Whose turn it is, between the companion and one person in one chat.

use std::collections::VecDeque;

use super::{documents::Source, note_record::NoteRecord, tool_rounds::Rounds};
use crate::{
    brief::{Brief, BriefState},
    chat::{Media, Quote, ToolCall},
    config::BriefStyle,
    language::Claim,
    mind::shared::{MemberState, prelude::*},
};

/// Of a flood, the latest are answered. All stay in the history.
pub const MOST_UNANSWERED: usize = 50;
/// A whole album.
pub const MOST_PHOTOS: usize = 10;

pub type Contact = crate::mind::shared::Contact<Conversation>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Conversation {
    pub exchange: Exchange,
    pub brief: BriefState,
}

impl MemberState for Conversation {
    const KIND: &'static str = "conversation";

    fn publish(&self, member: &mut ChatMember) {
        member.is_owed_a_reply = self.exchange.is_owed_a_reply();
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Timer {
    /// It is time to begin a reply, or to send its next part.
    Reply(MemberId),
}

impl Timer {
    pub const LABEL: &str = "reply";
}

alarm!(Timer: Self::Reply(member) => name: (Self::LABEL, member), about: Some(member.person));

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Exchange {
    /// Messages that no reply has been begun for.
    pub waiting: Option<Burst>,
    pub answering: Option<Reply>,
    /// The history in a prompt begins after this. It moves in blocks, so that providers can cache the rest.
    pub shown_from: EpisodeId,
    /// The channel or topic whose history that is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shown_in: Option<Place>,

    /// The provider refused these without saying why. Whether they are to blame shows at the next reply.
    pub refused: Vec<EpisodeId>,
    /// Replies in a row that the provider gave only once the history was left out.
    pub without_history: u8,
    pub notes: NoteRecord,
    /// A time was read without their zone, and the next reply should ask for it.
    pub wants_zone: bool,
    /// Receipts that wait to go under the next reply.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub asides: Vec<String>,
    /// At their last request, until they go on to something else.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub done_before: Vec<Claim>,
    /// The helper model is judging how urgent their message is.
    pub appraising: bool,
    /// To its last message, until they next write.
    pub reaction: Option<String>,
    /// Of the last reply's brief, until they answer it.
    pub unanswered_style: Option<BriefStyle>,
}

/// Messages that are answered together. What is here is gone once they are answered.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Burst {
    pub began: Time,
    /// When its day lets it reply.
    pub not_before: Time,
    pub episodes: Vec<EpisodeId>,
    pub last_message: Option<MessageId>,
    pub quote: Option<Quote>,
    pub reaction: Option<String>,
    pub photos: Vec<Media>,
    /// Something came that the model cannot be shown.
    pub unopened: bool,
    pub in_album: bool,
    /// It shows distress, and waits for no pause.
    pub is_urgent: bool,
    /// How often its reply was begun again because they wrote on.
    pub redos: u8,
    /// Model calls that have failed for it.
    pub failures: u8,
    /// They have been told that the model is down.
    pub excused: bool,
    /// When it first found the model down.
    pub failing_since: Option<Time>,
    pub extent: Extent,
    pub attempt: crate::chat::Attempt,
    /// Of its latest prompt.
    pub prompt_tokens: usize,
    /// When that went out.
    pub asked: Time,
    pub known: Known,
    /// The links and files that have been tried for it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fetched: Vec<Source>,
    #[serde(skip_serializing_if = "Rounds::is_empty")]
    pub rounds: Rounds,
}

/// What the rules and the reading have made of a burst, as far as its reply must heed it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Known {
    /// It looks like nothing but a request, so no reply is begun until it has been read.
    pub is_request: bool,
    /// What they have been told of their requests.
    pub receipts: Vec<String>,
    pub done: Vec<Claim>,
    pub asks_if_human: bool,
    pub is_farewell: bool,
    /// A guard has had the reply asked for again.
    pub was_unfit: bool,
    pub told: Option<safety::Told>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reply {
    pub burst: Burst,
    pub brief: Brief,
    pub stage: Stage,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// With the search or the model call that it waits for.
    Wording(Option<CallId>),
    /// Worded, while what it answers is still being read.
    Held(String),
    /// Held likewise, where the model wants a tool to change something.
    Proposing(ToolCall),
    Sending(Parts),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parts {
    pub markup: Markup,
    pub unsent: VecDeque<String>,
    /// One is with the platform. Otherwise it is pausing before the next.
    pub in_flight: bool,
    /// It answers a conversation that has since been put away.
    #[serde(default)]
    pub disowned: bool,
    /// Holds the parts that have arrived.
    pub episode: Option<EpisodeId>,
    /// Of all the parts together.
    pub length: usize,
    /// It is one voice message, which has been paid for.
    #[serde(default)]
    pub is_spoken: bool,
}

impl Burst {
    pub fn new(now: Time) -> Self {
        Self { began: now, not_before: now, ..Self::default() }
    }

    /// A later message can bring the reply forward, but never puts it off.
    fn absorb(&mut self, later: Self) {
        self.not_before = self.not_before.min(later.not_before);
        self.episodes.extend(later.episodes);
        self.episodes.sort();
        self.episodes.dedup();
        self.rounds.absorb(later.rounds);
        self.episodes.drain(..self.episodes.len().saturating_sub(MOST_UNANSWERED));
        self.photos.extend(later.photos);
        self.unopened |= later.unopened || self.photos.len() > MOST_PHOTOS;
        self.photos.truncate(MOST_PHOTOS);
        (self.in_album, self.is_urgent) = (later.in_album, later.is_urgent);
        self.last_message = later.last_message.or(self.last_message);
        self.quote = later.quote.or(self.quote.take());
        let (known, later) = (&mut self.known, later.known);
        (known.is_request, known.is_farewell) =
            (known.is_request && later.is_request, later.is_farewell);
        known.asks_if_human |= later.asks_if_human;
        known.receipts.extend(later.receipts);
        known.done.extend(later.done);
    }

    pub fn is_being_read(&self, member: &ChatMember) -> bool {
        member.unread_from.is_some_and(|first| self.episodes.iter().any(|&id| id >= first))
    }

    /// Those of its messages that have not been deleted or withheld since.
    pub fn read(&self, cx: &Ctx, contact: &Contact) -> Result<Vec<Episode>> {
        let scope = contact.id.scope();
        let mut said = cx.store.get_each(self.episodes.iter().map(|&id| (scope, id)))?;
        said.retain(Episode::may_be_shown);
        Ok(said)
    }
}

impl Exchange {
    /// The burst that is being answered.
    pub fn burst_mut(&mut self) -> Option<&mut Burst> {
        self.answering.as_mut().map(|reply| &mut reply.burst)
    }

    pub fn enter(&mut self, stage: Stage) {
        if let Some(reply) = &mut self.answering {
            reply.stage = stage;
        }
    }

    pub fn add(&mut self, later: Burst) {
        match &mut self.waiting {
            Some(burst) => burst.absorb(later),
            None => self.waiting = Some(later),
        }
    }

    /// Its reply came to nothing, so the burst waits again, ahead of whatever came since.
    pub fn put_back(&mut self) {
        let Some(reply) = self.answering.take() else { return };
        if let Some(since) = self.waiting.replace(reply.burst) {
            self.add(since);
        }
    }

    /// What they said that is being answered.
    pub fn being_answered(&self, cx: &Ctx, contact: &Contact) -> Result<String> {
        let Some(reply) = &self.answering else { return Ok(String::new()) };
        Ok(Vec::from_iter(reply.burst.read(cx, contact)?.into_iter().map(|it| it.text)).join("\n"))
    }

    pub fn is_owed_a_reply(&self) -> bool {
        self.waiting.is_some() || self.answering.is_some()
    }
}

/// What a reply's prompt holds besides the system text and the messages to answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extent {
    #[default]
    Whole,
    /// No memory, brief, quote or photo.
    HistoryOnly,
    Alone,
}

impl Extent {
    pub fn narrower(self) -> Option<Self> {
        match self {
            Self::Whole => Some(Self::HistoryOnly),
            Self::HistoryOnly => Some(Self::Alone),
            Self::Alone => None,
        }
    }
}
