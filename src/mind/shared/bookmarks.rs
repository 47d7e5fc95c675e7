//! Which messages have been taken in: so that none is answered twice, and none is missed.

use std::collections::BTreeMap;

use chrono::DurationRound;

use super::{
    addresses, admission,
    deferred::Deferred,
    erased,
    identity::{ChatMember, Contact, Person, person_of},
};
use crate::{
    chat::{Bookmark, DmChannelId},
    config::{Access, AllowList},
    mind::kernel::prelude::*,
};

/// Discord may stop a bot that opens many DMs at once, so the rest are left for the next start.
const MEMBERS_DMS_OPENED: usize = 25;

/// Members by the day on which they were last active, so that the recent ones are found at once.
#[derive(Clone, Serialize, Deserialize)]
struct LastRead {
    day: Time,
    #[serde(rename = "tie")]
    member: MemberId,
    within: Vec<GroupId>,
    last: MessageId,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    recent: Vec<MessageId>,
}

impl LastRead {
    fn of(id: MemberId, member: &ChatMember) -> Option<Self> {
        // Someone may have used only slash commands.
        let last =
            member.seen.latest().or(member.last_heard.map(MessageId::first_on_discord_at))?;
        let recent = member.seen.ids();
        Some(Self {
            day: member.active_on?,
            member: id,
            within: member.within.clone(),
            last,
            recent,
        })
    }
}

record! {
    LastRead as "last-read",
    key: (Time, MemberId) = |it| (it.day, it.member),
    about: |it| Some(it.member.person)
}

/// A channel that it listens to need have nobody who addresses it.
#[derive(Clone, Serialize, Deserialize)]
struct Listened {
    /// Where the listening was turned on: the server, or the channel itself.
    switch: ChatId,
    chat: ChatId,
    within: Vec<GroupId>,
    last: MessageId,
}

record!(Listened as "listened", key: (ChatId, ChatId) = |it| (it.switch, it.chat), about: |_| None);

pub fn note_overheard(
    cx: &mut Ctx,
    switch: ChatId,
    message: &Message,
    last: MessageId,
) -> Result<()> {
    match message.place.chat {
        chat if chat.platform() == Platform::Discord => {
            cx.store.shared().put(&Listened { switch, chat, within: message.within.clone(), last })
        }
        _ => Ok(()),
    }
}

pub fn end_listening(cx: &mut Ctx, switch: ChatId) -> Result<()> {
    cx.store.shared().remove_all::<Listened>(switch).map(drop)
}

#[derive(Clone, Serialize, Deserialize)]
struct DmChannel {
    #[serde(rename = "person")]
    account: AccountId,
    channel: DmChannelId,
}

record! {
    DmChannel as "dm-channel",
    key: PersonId = |it| person_of(it.account),
    about: |it| Some(it.key())
}

/// Nothing is kept of a stranger, or of someone who was erased and has not written since.
pub fn note_dm(cx: &mut Ctx, account: AccountId, channel: DmChannelId) -> Result<()> {
    let person = person_of(account);
    let may_be_kept = Person::load(&cx.store, person)?.is_some()
        || admission::admits(cx, MemberId { person, chat: ChatId::Dm(account) }, &[])?
            && erased::up_to(cx, person)?.is_none();
    if may_be_kept { cx.store.shared().put(&DmChannel { account, channel }) } else { Ok(()) }
}

/// One of the two has written. Only Discord needs a bookmark: Telegram keeps what was not fetched.
pub fn renew(cx: &mut Ctx, id: MemberId, member: &mut ChatMember) -> Result<()> {
    if id.chat.platform() != Platform::Discord {
        return Ok(());
    }
    if let Some(before) = LastRead::of(id, member) {
        cx.store.shared().remove(&before);
    }
    member.active_on = cx.now.duration_trunc(Duration::days(1)).ok();
    LastRead::of(id, member).map_or(Ok(()), |after| cx.store.shared().put(&after))
}

/// The same, in one of the chats that the contact stands for.
pub fn renew_at(cx: &mut Ctx, contact: &mut Contact, chat: ChatId) -> Result<()> {
    let there = addresses::member_at(contact.id, chat);
    if there == contact.id {
        return renew(cx, there, &mut contact.member);
    }
    let Some(mut member) = ChatMember::load(&cx.store, there)? else { return Ok(()) };
    renew(cx, there, &mut member)?;
    member.save(cx.store.shared(), there)
}

/// Where to read on in each Discord chat, and the DMs in which a first message may be waiting.
/// The stores are those of all the characters that share the token, the host's first.
pub fn bookmarks(stores: &[&Store], access: &Access) -> Result<Vec<Bookmark>> {
    let access = &stores.first().map_or(Ok(access.clone()), |host| roll::access(host, access))?;
    let (mut chats, mut members) = (Chats::default(), Vec::new());
    for read in stores.iter().flat_map(|it| it.scan_back::<LastRead>(())) {
        let LastRead { member, within, last, recent, .. } = read?;
        let chat = member.chat;
        if let ChatId::Group(group) = chat
            && access.member_dms
            && within.iter().chain([&group]).any(|group| access.groups.contains(group))
        {
            members.push(member.account());
        }
        let bookmark = chats.of(chat, within);
        bookmark.pass(last);
        recent.into_iter().for_each(|id| bookmark.take_in(id));
    }
    for listened in stores.iter().flat_map(|it| it.scan::<Listened>(())) {
        let Listened { chat, within, last, .. } = listened?;
        chats.of(chat, within).pass(last);
    }
    for deferred in stores.iter().flat_map(|it| it.scan::<Deferred>(())) {
        let Message { place, within, origin, .. } = deferred?.message;
        if let (Platform::Discord, Origin::Typed(id)) = (place.chat.platform(), origin) {
            chats.of(place.chat, within).last.get_or_insert(id);
        }
    }
    for stored in stores.iter().flat_map(|it| it.scan::<DmChannel>(())) {
        let DmChannel { account, channel } = stored?;
        chats.of(ChatId::Dm(account), Vec::new()).channel = Some(channel);
    }
    // Discord gives a bot no list of its DMs, so it looks in those of the people it would answer.
    let may_write = |person: &&AccountId| {
        person.platform == Platform::Discord && !access.blocked.contains(person)
    };
    let listed = match &access.people {
        AllowList::Only(people) => Some(people),
        AllowList::All => None,
    };
    for &person in listed.into_iter().flatten().chain(&access.owners).filter(may_write) {
        chats.of(ChatId::Dm(person), Vec::new());
    }
    let most = chats.0.len() + MEMBERS_DMS_OPENED;
    for &person in members.iter().filter(may_write) {
        if chats.0.len() < most {
            chats.of(ChatId::Dm(person), Vec::new());
        }
    }
    Ok(chats.0.into_values().collect())
}

#[derive(Default)]
struct Chats(BTreeMap<ChatId, Bookmark>);

impl Chats {
    fn of(&mut self, chat: ChatId, within: Vec<GroupId>) -> &mut Bookmark {
        self.0.entry(chat).or_insert_with(|| Bookmark { within, ..Bookmark::unheard(chat) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_record_of_format_1_gives_a_bookmark_without_a_channel() {
        let stored = r#"{"day": "2020-03-19T00:00:00Z", "within": [], "last": 40,
            "tie": {"person": "discord:42", "chat": {"dm": "discord:42"}}}"#;
        let mut store = Store::in_memory();
        store.put(&serde_json::from_str::<LastRead>(stored).unwrap()).unwrap();
        let found = bookmarks(&[&store], &Access::default()).unwrap();
        let found = Vec::from_iter(found.iter().map(|it| (it.last, it.channel)));
        assert_eq!(found, [(Some(MessageId(40)), None)]);
    }
}
