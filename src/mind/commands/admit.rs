//! `/admit`: an owner lets a person or a group in, or takes that back.

use super::arguments::is_off;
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

pub fn run(cx: &mut Ctx, contact: &Contact, message: &Message, argument: &str) -> Result<String> {
    let voice = cx.voice(contact);
    let Some((whom, rank)) = read(message, argument) else {
        let is_asked = message.place.chat.is_dm() && argument.is_empty();
        let lines = if is_asked { listing(cx, voice)? } else { Vec::new() };
        return Ok(voice.say(Phrase::AdmitUsage { lines: &lines }));
    };
    let mut lines = Vec::new();
    for whom in whom {
        let outcome = match whom {
            Whom::Person(account) if account == message.from.id => "yourself",
            Whom::Person(account) => set_person(cx, account, rank)?,
            Whom::Group(group) => set_group(cx, group, rank.is_some())?,
        };
        let who = &name(cx, Some(message), whom)?;
        lines.push(voice.say(Phrase::Admitted { who, outcome }));
    }
    Ok(lines.join("\n"))
}

/// Whom it names, and what they are to be. In a group, naming nobody means the group.
fn read(message: &Message, argument: &str) -> Option<(Vec<Whom>, Option<Rank>)> {
    let (mut whom, mut rank, mut is_group) = (Vec::new(), Some(Rank::Admitted), false);
    let mut rest = argument.to_owned();
    for ping in &message.named {
        rest = rest.replace(&format!("@{}", ping.name), " ");
        whom.push(Whom::Person(ping.person));
    }
    for word in rest.split_whitespace().map(|it| it.trim_matches(AROUND_AN_ID)) {
        match &*word.to_lowercase() {
            "owner" => rank = Some(Rank::Owner),
            "group" | "server" | "channel" => is_group = true,
            _ if is_off(word) => rank = None,
            _ => {
                let bare = word.parse().ok().map(|it| AccountId::new(message.from.id.platform, it));
                let id = bare.or(word.parse().ok())?;
                // Only Telegram tells a group from a person by the id alone.
                whom.push(match is_group || id.number < 0 {
                    true => Whom::Group(GroupId::new(id.platform, id.number)),
                    false => Whom::Person(id),
                });
            }
        }
    }
    if whom.is_empty() {
        whom.push(Whom::Group(message.widest_group()?));
    }
    let has_group = whom.iter().any(|it| matches!(it, Whom::Group(_)));
    (!has_group || rank != Some(Rank::Owner)).then_some((whom, rank))
}

/// Returns how things now stand, which the configuration has a say in.
fn set_person(cx: &mut Ctx, account: AccountId, rank: Option<Rank>) -> Result<&'static str> {
    roll::change(cx, account, |it| {
        // A button that is pressed late must not cost an owner their rank.
        it.rank = rank.map(|rank| it.rank.map_or(rank, |held| held.max(rank)));
        it.is_blocked &= rank.is_none();
    })?;
    let (listed, dm) = (roll::of(cx, account)?, MemberId::dm(person_of(account)));
    Ok(match (rank, listed.rank) {
        (Some(_), _) if listed.is_blocked => "still_blocked",
        (Some(_), held) => {
            admission::welcome(cx, account)?;
            if held == Some(Rank::Owner) { "owner" } else { "person" }
        }
        (None, _) if !admission::admits(cx, dm, &[])? => "out",
        (None, Some(_)) => "still_listed",
        (None, None) => "still_member",
    })
}

fn set_group(cx: &mut Ctx, group: GroupId, is_admitted: bool) -> Result<&'static str> {
    // A group that has become a supergroup may be on the roll under either number.
    let first = group_migration::inward(&cx.store, ChatId::Group(group))?.group().unwrap_or(group);
    roll::set_group(cx, group, false)?;
    roll::set_group(cx, first, is_admitted)?;
    Ok(match roll::has_group(cx, group)? || roll::has_group(cx, first)? {
        true if is_admitted => "group",
        true => "still_listed",
        false => "out",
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
