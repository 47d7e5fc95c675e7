//! The code that one account is given, the other sends, and the first then confirms.

use crate::{chat::code, mind::shared::prelude::*};

const LENGTH: usize = 8;
const LASTS: Duration = Duration::minutes(10);
/// For so long it is told from one that never was.
const KNOWN_FOR: Duration = Duration::days(1);
const MOST_GUESSES: usize = 5;
const GUESSES_WITHIN: Duration = Duration::hours(1);

/// Each person has only their latest.
#[derive(Clone, Serialize, Deserialize)]
struct Code {
    hash: u64,
    owner: PersonId,
    name: String,
    ends: Time,
    state: State,
}

impl Owned for Code {}
record!(Code as "link-code", key: u64 = |it| it.hash, about: |it| Some(it.owner));

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum State {
    Open,
    Claimed,
    Used,
}

/// Apart from the code, so that it is erased with whoever sent it.
#[derive(Clone, Serialize, Deserialize)]
struct Claimant {
    hash: u64,
    person: PersonId,
}

impl Owned for Claimant {}
record!(Claimant as "link-claim", key: u64 = |it| it.hash, about: |it| Some(it.person));

/// It goes by a keyed hash, so that neither `/forget` nor a restart grants more.
#[derive(Clone, Serialize, Deserialize)]
struct Guesses {
    hash: u64,
    wrong: Vec<Time>,
}

impl Owned for Guesses {}
record!(Guesses as "link-guesses", key: u64 = |it| it.hash, about: |_| None);

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Timer {
    /// Of a code, or of someone's guesses.
    LinkLapses(u64),
}

alarm!(Timer: Self::LinkLapses(hash) => name: (Code::KIND, hash), about: None);

#[apply(Label!)]
pub enum Refusal {
    NotInDm,
    Wrong,
    Used,
    Expired,
    /// It was sent from the account that it was given to.
    Own,
    TooManyGuesses,
    AlreadyLinked,
    NothingToConfirm,
    NotLinked,
}

/// Whose code it is.
pub struct Claim {
    pub owner: PersonId,
    pub name: String,
}

pub fn on_code_timer(cx: &mut Ctx, Timer::LinkLapses(hash): Timer, _: Time) -> Result<()> {
    cx.store.remove_all::<Code>(hash)?;
    cx.store.remove_all::<Claimant>(hash)?;
    cx.store.remove_all::<Guesses>(hash).map(drop)
}

fn hash(cx: &Ctx, typed: &str) -> u64 {
    cx.global.hash(&format!("link code {}", code::plain(typed)))
}

pub fn issue(cx: &mut Ctx, owner: PersonId, name: &str) -> Result<String> {
    for earlier in cx.store.all_about::<Code>(owner)? {
        let timer = Timer::LinkLapses(earlier.hash);
        cx.store.cancel_timer(&timer)?;
        on_code_timer(cx, timer, cx.now)?;
    }
    let code = code::draw(cx.dice, LENGTH);
    let (hash, name) = (hash(cx, &code), name.to_owned());
    cx.store.put(&Code { hash, owner, name, ends: cx.now + LASTS, state: State::Open })?;
    cx.store.set_timer(cx.now + KNOWN_FOR, Timer::LinkLapses(hash)).map(|()| code)
}

pub fn claim(cx: &mut Ctx, person: PersonId, code: &str) -> Result<Result<Claim, Refusal>> {
    let guesser = cx.global.hash(&format!("link guesses {person}"));
    let mut wrong = cx.store.get::<Guesses>(guesser)?.map(|it| it.wrong).unwrap_or_default();
    wrong.retain(|&at| cx.now - at < GUESSES_WITHIN);
    if wrong.len() >= MOST_GUESSES {
        return Ok(Err(Refusal::TooManyGuesses));
    }
    let Some(code) = cx.store.get::<Code>(hash(cx, code))? else {
        wrong.push(cx.now);
        cx.store.put(&Guesses { hash: guesser, wrong })?;
        cx.store.set_timer(cx.now + GUESSES_WITHIN, Timer::LinkLapses(guesser))?;
        return Ok(Err(Refusal::Wrong));
    };
    let refusals = [
        (code.state != State::Open, Refusal::Used),
        (cx.now > code.ends, Refusal::Expired),
        (code.owner == person, Refusal::Own),
        (is_either_linked(cx, Link { first: code.owner, second: person })?, Refusal::AlreadyLinked),
    ];
    if let Some((_, refusal)) = refusals.into_iter().find(|it| it.0) {
        return Ok(Err(refusal));
    }
    let claim = Claim { owner: code.owner, name: code.name.clone() };
    cx.store.put(&Claimant { hash: code.hash, person })?;
    cx.store.put(&Code { state: State::Claimed, ends: cx.now + LASTS, ..code }).map(|()| Ok(claim))
}

fn is_either_linked(cx: &Ctx, link: Link) -> Result<bool> {
    Ok(links::of(&cx.store, link.first)?.or(links::of(&cx.store, link.second)?).is_some())
}

pub fn confirm(cx: &mut Ctx, owner: PersonId) -> Result<Result<Link, Refusal>> {
    let code = cx.store.all_about::<Code>(owner)?.pop().filter(|it| it.state == State::Claimed);
    let claimant = code.as_ref().map(|it| cx.store.get::<Claimant>(it.hash)).transpose()?.flatten();
    let Some((code, claimant)) = code.zip(claimant) else {
        return Ok(Err(Refusal::NothingToConfirm));
    };
    let (link, is_late) = (Link { first: owner, second: claimant.person }, cx.now > code.ends);
    use_up(cx, code)?;
    Ok(if is_late {
        Err(Refusal::Expired)
    } else if is_either_linked(cx, link)? {
        Err(Refusal::AlreadyLinked)
    } else {
        Ok(link)
    })
}

/// Their own code, one that they have sent, and this one, which others have seen.
pub fn cancel(cx: &mut Ctx, person: PersonId, seen: &str) -> Result<()> {
    let sent = cx.store.all_about::<Claimant>(person)?.into_iter().map(|it| it.hash);
    let mut codes: Vec<Code> = cx.store.get_each(sent.chain([hash(cx, seen)]))?;
    codes.extend(cx.store.all_about(person)?);
    codes.into_iter().try_for_each(|code| use_up(cx, code))
}

fn use_up(cx: &mut Ctx, code: Code) -> Result<()> {
    cx.store.remove_all::<Claimant>(code.hash)?;
    cx.store.put(&Code { state: State::Used, ..code })
}
