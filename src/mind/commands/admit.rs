//! `/admit`: an owner lets a person or a group in, or takes that back.

use crate::{
    config::AllowList,
    mind::shared::{person_of, prelude::*, titles},
};
use roll::Rank;

/// Of each list, so that the answer fits in a message or two.
const MOST_LISTED: usize = 30;
/// As it is copied from a message, or as a slash command of Discord's writes a mention.
const AROUND_AN_ID: [char; 8] = ['"', '“', '”', ',', '<', '@', '!', '>'];

#[derive(Clone, Copy)]
enum Whom {
    Person(AccountId),
    Group(GroupId),
}

/// Of several words in one command, the last of these goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Wish {
    Admit,
    Unblock,
    Owner,
    Off,
    NoOwner,
}

pub fn run(cx: &mut Ctx, contact: &Contact, message: &Message, argument: &str) -> Result<String> {
    let voice = cx.voice(contact);
    let Some((whom, wish)) = read(message, argument) else {
        let is_asked = message.place.chat.is_dm() && argument.is_empty();
        let lines = if is_asked { listing(cx, voice)? } else { Vec::new() };
        return Ok(voice.say(Phrase::AdmitUsage { lines: &lines }));
    };
    let mut lines = Vec::new();
    for whom in whom {
        let outcome = match whom {
            Whom::Person(account) if account == message.from.id => "yourself",
            Whom::Person(account) => set_person(cx, account, wish)?,
            Whom::Group(group) => set_group(cx, message, group, wish == Wish::Admit)?,
        };
        let who = &name(cx, Some(message), whom)?;
        lines.push(voice.say(Phrase::Admitted { who, outcome }));
    }
    Ok(lines.join("\n"))
}

/// In a group, naming nobody means whoever it replies to, or else the group.
fn read(message: &Message, argument: &str) -> Option<(Vec<Whom>, Wish)> {
    let (mut whom, mut wishes, mut rest) = (Vec::new(), Vec::new(), argument.to_owned());
    let (mut is_group, mut here) = (false, message.widest_group());
    for ping in &message.named {
        rest = rest.replace(&format!("@{}", ping.name), " ");
        whom.push(Whom::Person(ping.person));
    }
    for word in rest.split_whitespace().map(|it| it.trim_matches(AROUND_AN_ID)) {
        match &*word.to_lowercase() {
            "owner" => wishes.push(Wish::Owner),
            "unblock" => wishes.push(Wish::Unblock),
            "off" => wishes.push(Wish::Off),
            "group" | "server" => is_group = true,
            "channel" => (is_group, here) = (true, message.place.chat.group()),
            _ => {
                let bare = word.parse().ok().map(|it| AccountId::new(message.from.id.platform, it));
                whom.push(Whom::Person(bare.or(word.parse().ok())?));
            }
        }
    }
    for whom in &mut whom {
        // Only Telegram tells a group from a person by the id alone.
        if let Whom::Person(id) = *whom
            && (is_group || id.number < 0)
        {
            *whom = Whom::Group(GroupId::new(id.platform, id.number));
        }
    }
    if whom.is_empty() {
        let answered = message.quote.as_ref().and_then(|it| it.account);
        let answered = answered.filter(|&it| !is_group && it != message.from.id);
        whom.push(answered.map(Whom::Person).or(here.map(Whom::Group))?);
    }
    let wish = match wishes.iter().copied().max().unwrap_or(Wish::Admit) {
        Wish::Off if wishes.contains(&Wish::Owner) => Wish::NoOwner,
        wish => wish,
    };
    let has_group = whom.iter().any(|it| matches!(it, Whom::Group(_)));
    (!has_group || matches!(wish, Wish::Admit | Wish::Off)).then_some((whom, wish))
}

/// Returns how things now stand, which the configuration has a say in.
fn set_person(cx: &mut Ctx, account: AccountId, wish: Wish) -> Result<&'static str> {
    // A button that is pressed late must neither cost an owner their rank nor lift a block.
    roll::change(cx, account, |it| {
        it.is_blocked &= wish != Wish::Unblock;
        it.rank = match wish {
            Wish::Admit | Wish::Unblock => it.rank.max(Some(Rank::Admitted)),
            Wish::Owner => Some(Rank::Owner),
            Wish::NoOwner => it.rank.min(Some(Rank::Admitted)),
            Wish::Off => None,
        };
    })?;
    let (listed, dm) = (roll::of(cx, account)?, MemberId::dm(person_of(account)));
    Ok(match (wish, listed.rank) {
        _ if listed.is_blocked => "still_blocked",
        _ if !admission::admits(cx, dm, &[])? => "out",
        (Wish::Off, Some(_)) | (Wish::NoOwner, Some(Rank::Owner)) => "still_listed",
        (Wish::Off, None) => "still_member",
        (_, rank) => {
            admission::welcome(cx, account)?;
            if rank == Some(Rank::Owner) { "owner" } else { "person" }
        }
    })
}

fn set_group(
    cx: &mut Ctx,
    message: &Message,
    group: GroupId,
    admits: bool,
) -> Result<&'static str> {
    // A group that has become a supergroup may be listed under either number.
    let first = group_migration::inward(&cx.store, ChatId::Group(group))?;
    let latest = group_migration::outward(&cx.store, first.into())?.chat;
    let mut ids = Vec::from_iter([first, latest].into_iter().filter_map(ChatId::group));
    if admits {
        return ids
            .iter()
            .take(1)
            .try_for_each(|&it| roll::set_group(cx, it, true))
            .map(|()| "group");
    }
    let was_listed = admission::admits_group(cx, first, &ids)?;
    ids.iter().try_for_each(|&it| roll::set_group(cx, it, false))?;
    if admission::admits_group(cx, first, &ids)? {
        return Ok("still_listed");
    }
    // The chat that this is said in may be admitted as a channel, or with its server.
    let around = Vec::from_iter(message.within.iter().copied().chain(message.place.chat.group()));
    if around.contains(&group) {
        ids = around;
    }
    Ok(match (admission::admits_group(cx, first, &ids)?, was_listed) {
        (false, true) => "out",
        _ => "apart",
    })
}

fn name(cx: &Ctx, message: Option<&Message>, whom: Whom) -> Result<String> {
    let (known, id) = match whom {
        Whom::Person(account) => {
            // What they are called in their DM is not for a group to see.
            let is_private = message.is_none_or(|it| it.place.chat.is_dm());
            let known = Person::if_readable(&cx.store, person_of(account))?.filter(|_| is_private);
            (known.map(|it| it.name), account.to_string())
        }
        Whom::Group(group) => (titles::of(&cx.store, group)?, group.to_string()),
    };
    Ok(known.filter(|it| !it.is_empty()).map_or(id.clone(), |name| format!("{name} ({id})")))
}

fn listing(cx: &Ctx, voice: Voice) -> Result<Vec<String>> {
    fn only<Id>(list: AllowList<Id>, whom: fn(Id) -> Whom) -> Option<Vec<Whom>> {
        match list {
            AllowList::All => None,
            AllowList::Only(ids) => Some(ids.into_iter().map(whom).collect()),
        }
    }
    let access = roll::access(&cx.store, &cx.settings.access)?;
    let mut lines = Vec::new();
    for (list, all) in [
        ("owners", only(AllowList::Only(access.owners), Whom::Person)),
        ("people", only(access.people, Whom::Person)),
        ("groups", only(access.groups, Whom::Group)),
        ("blocked", only(AllowList::Only(access.blocked), Whom::Person)),
    ] {
        let names = all.iter().flatten().take(MOST_LISTED).map(|&it| name(cx, None, it));
        let mut names = names.collect::<Result<Vec<_>>>()?;
        names.extend(
            all.as_ref()
                .map_or(Some("*"), |it| it.get(MOST_LISTED).map(|_| "…"))
                .map(str::to_owned),
        );
        lines.extend(
            (!names.is_empty()).then(|| voice.say(Phrase::AdmitList { list, names: &names })),
        );
    }
    Ok(lines)
}
