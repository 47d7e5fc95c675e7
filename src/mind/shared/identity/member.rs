//! What holds for a person in one chat, as far as more than one feature needs it.

use super::{
    consent::Consent,
    contact::{Keyed, MemberState},
};
use crate::chat::Ping;
use crate::{brief::rapport::Rapport, chat::ThreadId, mind::kernel::prelude::*};

const HEAVY_FOR: Duration = Duration::hours(48);
/// Within this, someone who goes on talking gets the model's replies and not the same lines again.
const CRISIS_LASTS: Duration = Duration::minutes(30);
const FOCUS_LASTS: Duration = Duration::days(1);
/// It outlasts a "thanks".
const FOCUS_TURNS: u8 = 2;
const REPLIES_KEPT: usize = 4;
const LIVE_FOR: Duration = Duration::minutes(5);
/// The system text and a short message.
const LEAST_TOKENS: usize = 300;
/// After this the whole size is tried again, in case the server's window has grown.
const SHRUNK_FOR: Duration = Duration::days(1);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ChatMember {
    /// Where they last wrote.
    pub thread: Option<ThreadId>,
    /// Likewise, if this stands for several chats: a server's channel, or the DM of their second account.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<ChatId>,
    pub(in crate::mind::shared) within: Vec<GroupId>,
    /// The group's own, as of their last message. Times there go by it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group_zone: Option<Zone>,
    /// Whom the reminder that they are asking for is to reach.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reminding: Option<Addressees>,
    /// The bot is blocked or shut out here, until they write again.
    pub unreachable: bool,
    pub last_heard: Option<Time>,
    /// Their latest message was a voice note of their own.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub spoke: bool,
    pub seen: Seen,
    /// The day under which its bookmark is filed.
    pub(in crate::mind::shared) active_on: Option<Time>,
    pub consent: Consent,
    /// It is off only because they have not answered the question.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub owes_consent: bool,
    pub rapport: Rapport,
    /// When their latest conversation held something heavy, if it did.
    pub heavy_at: Option<Time>,
    pub(in crate::mind::shared) crisis: Option<Crisis>,
    pub replies: Replies,
    pub is_owed_a_reply: bool,
    /// In a group: they have since spoken to someone else.
    pub turned_away: bool,
    /// `/new` hides what came before this from the model.
    pub history_from: EpisodeId,
    pub shrunk: Option<Shrunk>,
    /// A plan that ripened in mid-conversation, for the next reply to ask about.
    pub offered: Option<RecordId>,
    /// The name that they have asked for. It stays in this chat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub called: Option<String>,
    /// They asked for it on their second account.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_called_on_second: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub focus: Option<Focus>,
    /// The earliest of their messages that still waits for its reading.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unread_from: Option<EpisodeId>,
}

impl MemberState for ChatMember {
    const KIND: &'static str = "tie";
}

impl ChatMember {
    pub fn load(store: &Store, id: MemberId) -> Result<Option<Self>> {
        Ok(store.get_or_fail::<Keyed<MemberId, Self>>(id)?.map(|keyed| keyed.record))
    }

    pub fn all_of(store: &Store, person: PersonId) -> Result<Vec<(MemberId, Self)>> {
        let members = store.all_about::<Keyed<MemberId, Self>>(person)?;
        Ok(members.into_iter().map(|keyed| (keyed.id, keyed.record)).collect())
    }

    /// What was asked for or is to be heeded in another DM of theirs holds in this one too.
    pub fn take_over_from(&mut self, other: &Self) {
        self.consent = self.consent.stricter(other.consent);
        self.history_from = self.history_from.max(other.history_from);
        self.take_care_from(other);
    }

    /// A hard time goes on with another account, or another character.
    pub fn take_care_from(&mut self, other: &Self) {
        self.heavy_at = self.heavy_at.max(other.heavy_at);
        self.crisis = self.crisis.into_iter().chain(other.crisis).max_by_key(|it| it.since);
    }

    pub fn save(self, store: &mut Store, id: MemberId) -> Result<()> {
        store.put(&Keyed { id, record: self })
    }

    pub fn within(&self) -> &[GroupId] {
        &self.within
    }

    /// Whether something heavy that they said is still fresh.
    pub fn is_after_heavy(&self, now: Time) -> bool {
        self.heavy_at.is_some_and(|at| now - at < HEAVY_FOR) || self.is_after_crisis(now)
    }

    /// Neither a cheerful chat since nor "it was a joke" ends this.
    pub fn is_after_crisis(&self, now: Time) -> bool {
        self.recent_crisis(now).is_some()
    }

    pub fn recent_crisis(&self, now: Time) -> Option<Distress> {
        self.crisis.filter(|crisis| now - crisis.since < HEAVY_FOR).map(|crisis| crisis.kind)
    }

    /// Help is going out in this very step.
    pub fn is_being_helped(&self, now: Time) -> bool {
        self.crisis.is_some_and(|crisis| crisis.since == now)
    }

    pub fn distress_at(&self, now: Time) -> Option<Distress> {
        let holds = |crisis: &Crisis| (crisis.since..crisis.since + CRISIS_LASTS).contains(&now);
        self.crisis.filter(|it| holds(it) && !it.is_taken_back).map(|crisis| crisis.kind)
    }

    /// A reply is owed, or the two have just been going back and forth.
    pub fn is_in_conversation(&self, now: Time) -> bool {
        let lively = match self.replies.0[..] {
            [.., earlier, last] => now - last < LIVE_FOR && last - earlier < LIVE_FOR * 2,
            _ => false,
        };
        lively || self.is_owed_a_reply
    }
}

/// Of "remind us" or "remind @dev".
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Addressees {
    pub named: Vec<Ping>,
    /// It also names a role, everyone, or someone whom the platform did not know.
    pub has_unknown: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Crisis {
    pub kind: Distress,
    pub since: Time,
    /// They have said that it was a joke.
    #[serde(default)]
    pub is_taken_back: bool,
}

/// The reminder or plan that "it" and "that" mean.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Focus {
    id: RecordId,
    since: Time,
    /// Their turns since then that were about something else.
    turns: u8,
}

impl Focus {
    pub fn on(id: RecordId, now: Time) -> Self {
        Self { id, since: now, turns: 0 }
    }

    pub fn at(self, now: Time) -> Option<RecordId> {
        (now - self.since < FOCUS_LASTS).then_some(self.id)
    }

    /// They have spoken of nothing else since.
    pub fn fresh_at(self, now: Time) -> Option<RecordId> {
        self.at(now).filter(|_| self.turns == 0)
    }

    pub fn a_turn_later(self) -> Option<Self> {
        Some(Self { turns: self.turns + 1, ..self }).filter(|it| it.turns < FOCUS_TURNS)
    }
}

/// When the latest replies were sent, the oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Replies(Vec<Time>);

impl Replies {
    pub fn note(&mut self, now: Time) {
        self.0.push(now);
        self.0.drain(..self.0.len().saturating_sub(REPLIES_KEPT));
    }

    pub fn last(&self) -> Option<Time> {
        self.0.last().copied()
    }

    pub fn fourth_last(&self) -> Option<Time> {
        self.0.first().copied().filter(|_| self.0.len() == REPLIES_KEPT)
    }
}

/// A prompt size that is below one which the server refused. Each chat finds its own, since some
/// texts take far more tokens than they seem to, and those must not cut everyone's history short.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shrunk {
    tokens: usize,
    since: Time,
}

impl Shrunk {
    /// `None` if no prompt can be that small.
    pub fn below(refused: usize, now: Time) -> Option<Self> {
        Some(Self { tokens: refused * 3 / 4, since: now }).filter(|it| it.tokens >= LEAST_TOKENS)
    }

    pub fn tokens_at(self, now: Time) -> Option<usize> {
        (self.since..self.since + SHRUNK_FOR).contains(&now).then_some(self.tokens)
    }
}

const IDS_KEPT: usize = 12;

/// A person's latest messages in a chat. Ids start again under a new bot token, so time leads.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Seen(Vec<(i64, MessageId)>);

impl Seen {
    pub fn ids(&self) -> Vec<MessageId> {
        self.0.iter().map(|&(_, id)| id).collect()
    }

    /// False if the message was seen before. Anything older than all that are kept was.
    pub fn insert(&mut self, sent_at: Time, id: MessageId) -> bool {
        let mark = (sent_at.timestamp(), id);
        match self.0.binary_search(&mark) {
            Ok(_) => return false,
            Err(0) if self.0.len() == IDS_KEPT => return false,
            Err(place) => self.0.insert(place, mark),
        }
        self.0.drain(..self.0.len().saturating_sub(IDS_KEPT));
        true
    }

    pub fn latest(&self) -> Option<MessageId> {
        self.0.last().map(|&(_, id)| id)
    }
}
