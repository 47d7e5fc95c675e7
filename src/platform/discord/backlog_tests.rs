//! The order in which chats are read on in, and when that counts as done.

use std::iter;

use super::*;
use crate::chat::{AccountId, MessageId, Platform};

const MINUTE: Duration = Duration::from_secs(60);

fn dm(number: i64) -> ChatId {
    ChatId::Dm(AccountId::new(Platform::Discord, number))
}

fn bookmark(number: i64, last: i64) -> Bookmark {
    Bookmark { last: Some(MessageId(last)), ..Bookmark::unheard(dm(number)) }
}

/// The higher a chat's number, the later it was written in.
fn behind_in(chats: i64) -> (Backlog<&'static str>, Instant) {
    let mut backlog = Backlog::default();
    backlog.begin((1..=chats).map(|number| bookmark(number, number)));
    (backlog, Instant::now())
}

fn start_all(backlog: &mut Backlog<&str>, now: Instant) -> Vec<ChatId> {
    iter::from_fn(|| Some(backlog.next(now)?.chat)).collect()
}

#[test]
fn whoever_is_writing_goes_first_and_then_the_latest() {
    let (mut backlog, now) = behind_in(3);
    backlog.begin([Bookmark::unheard(dm(9))]);
    assert_eq!(backlog.next_is_urgent(), Some(false));
    assert!(backlog.admit(dm(1), "live", now).is_empty());
    assert_eq!(backlog.next_is_urgent(), Some(true));
    assert_eq!(backlog.admit(dm(7), "no gap", now), ["no gap"]);
    assert_eq!(start_all(&mut backlog, now), [1, 3, 2, 9].map(dm));
    assert_eq!(backlog.close(dm(1)), ["live"]);
    backlog.close(dm(3));
    assert!(!backlog.is_read(now));
    backlog.close(dm(2));
    assert!(backlog.is_read(now));
}

#[test]
fn one_chat_that_always_fails_is_awaited_for_ten_minutes_and_tried_for_ever() {
    let (mut backlog, now) = behind_in(2);
    start_all(&mut backlog, now);
    backlog.close(dm(1));
    backlog.failed(dm(2), None, now);
    assert!(backlog.next(now).is_none() && !backlog.is_read(now + 9 * MINUTE));
    assert!(backlog.is_read(now + 10 * MINUTE));
    assert_eq!(start_all(&mut backlog, now + 600 * MINUTE), [dm(2)]);
}

#[test]
fn while_most_chats_fail_it_is_never_caught_up() {
    let (mut backlog, now) = behind_in(3);
    start_all(&mut backlog, now);
    backlog.close(dm(1));
    backlog.failed(dm(2), None, now);
    backlog.failed(dm(3), None, now);
    assert!(!backlog.is_read(now + 600 * MINUTE));
}

#[test]
fn what_is_live_waits_half_a_minute_for_a_history_that_fails() {
    let (mut backlog, now) = behind_in(1);
    backlog.admit(dm(1), "help", now);
    backlog.next(now);
    assert!(backlog.failed(dm(1), Some(MINUTE), now).is_empty());
    assert!(backlog.next(now + LONGEST_REST_WHILE_HOLDING).is_some());
    assert_eq!(backlog.failed(dm(1), None, now + LONGEST_HOLD), ["help"]);
    assert_eq!(backlog.admit(dm(1), "more", now + LONGEST_HOLD), ["more"]);

    backlog.begin([bookmark(1, 50)]);
    assert_eq!(backlog.next(now + MINUTE).unwrap().last, Some(MessageId(1)));
}

#[test]
fn a_flood_is_let_through_and_not_dropped() {
    let (mut backlog, now) = behind_in(1);
    let flood = 2 * MOST_HELD;
    assert_eq!((0..flood).flat_map(|_| backlog.admit(dm(1), "hi", now)).count(), flood);
}
