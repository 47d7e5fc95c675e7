//! Who goes first: into the actor, to the model, and to a platform.

use super::*;
use crate::{
    chat::PersonId,
    config::Config,
    mind::{CallId, Event, Mind, Priority, Priority::*, Relayed, Request, SendId, SendRequest},
    platform::Adapters,
    runtime::{
        household::HouseholdInbox,
        long_jobs::LongJobs,
        model_queue::{ModelLines, ModelQueue},
        outbox::Outbox,
        stream::{Input, Inputs, Job, Stream},
    },
    store::Store,
};

const CLUB: ChatId = ChatId::Group(GroupId::new(Platform::Local, -1));

fn dm(person: i64) -> ChatId {
    ChatId::Dm(account(person))
}

#[tokio::test]
async fn results_go_first_and_a_flood_delays_only_what_must_stay_behind_it() {
    let (stream, mut inputs) = Stream::new();
    let flood = [(1, CLUB, "a"), (2, CLUB, "b"), (3, CLUB, "c"), (3, dm(3), "d"), (4, dm(4), "e")];
    for (from, chat, text) in flood {
        stream.put(message(from, chat, text)).await.unwrap();
    }
    assert!(futures::poll!(std::pin::pin!(stream.stored())).is_pending());
    stream.report(Input::Event(Event::Rewritten));
    let order = std::iter::from_fn(|| inputs.pop()).map(|input| match input {
        Input::Event(Event::Incoming(Incoming::Message(message))) => message.text,
        Input::Step(_) => "barrier".to_owned(),
        _ => "result".to_owned(),
    });
    assert_eq!(Vec::from_iter(order), ["result", "a", "e", "b", "c", "d", "barrier"]);
}

#[test]
fn relays_take_turns_by_chat_and_notes_keep_their_place_among_them() {
    let (stream, mut inputs) = Stream::new();
    let relay = |from, text| stream.relay(Relayed::Incoming(message(from, dm(from), text)));
    stream.relay(Relayed::Notes);
    for (from, text) in [(1, "a"), (1, "b"), (1, "c"), (2, "d")] {
        relay(from, text);
    }
    stream.relay(Relayed::Notes);
    relay(3, "e");
    let order = std::iter::from_fn(|| inputs.pop()).map(|input| match input {
        Input::Event(Event::Relayed(Relayed::Incoming(Incoming::Message(it)))) => it.text,
        _ => "notes".to_owned(),
    });
    assert_eq!(Vec::from_iter(order), ["notes", "a", "d", "b", "c", "notes", "e"]);
}

#[tokio::test]
async fn a_platform_waits_for_a_guest_that_is_behind() {
    let ((host, mut hosts), (guest, mut guests)) = (Stream::new(), Stream::new());
    let inbox = HouseholdInbox { host, guests: vec![guest.clone()] };
    (0..1024).for_each(|_| guest.relay(Relayed::Incoming(message(1, dm(1), "flood"))));
    let mut put = inbox.put(message(1, dm(1), "more"));
    assert!(futures::poll!(&mut put).is_pending() && hosts.pop().is_none());
    guests.pop();
    put.await.unwrap();

    let (mut mind, mut store) =
        (Mind::new(Arc::new(Config::new(<_>::default()).unwrap()), 1), Store::in_memory());
    let mut stored = inbox.stored();
    for inputs in [&mut hosts, &mut guests] {
        assert!(futures::poll!(&mut stored).is_pending());
        let Some(Input::Step(step)) = std::iter::from_fn(|| inputs.pop()).last() else {
            panic!("it is not last")
        };
        step(&mut mind, &mut store, Time::UNIX_EPOCH).unwrap().1();
    }
    stored.await.unwrap();
}

struct Calls(ModelQueue, Inputs, Host);

impl Calls {
    fn at_once(most: u32) -> Self {
        Self::joining(&ModelLines::default(), "", &format!("model.concurrency = {most}"))
    }

    fn joining(lines: &ModelLines, who: &str, settings: &str) -> Self {
        let ((stream, inputs), settings) = (Stream::new(), toml::from_str(settings).unwrap());
        let queue =
            lines.join(PersonaId(who.to_owned()), (&settings, echo()), Adapters::new(), stream);
        Self(queue, inputs, Host::Provider)
    }

    /// Returns the calls that are cut off for it.
    fn ask(&mut self, id: u64, person: i64, priority: Priority, text: &str) -> Vec<CallId> {
        let turns = vec![Turn { role: Role::User, text: text.to_owned() }];
        let prompt = Prompt { turns, ..Prompt::default() };
        let (place, person) =
            (Some(dm(person).into()), Some(PersonId::first_met_on(account(person))));
        let (host, attempt, asked) = (self.2, crate::chat::Attempt::Last, Time::UNIX_EPOCH);
        self.0.push(Request {
            id: CallId(id),
            place,
            person,
            priority,
            prompt,
            host,
            attempt,
            asked,
        });
        self.0.dispatch()
    }

    async fn next_answered(&mut self) -> u64 {
        until(|| self.1.wait(Duration::ZERO)).await;
        let Some(Input::Ended(Job::Call(call), _)) = self.1.pop() else { panic!("no answer") };
        self.0.forget(call);
        assert_eq!(self.0.dispatch(), []);
        call.0
    }
}

#[tokio::test]
async fn background_work_never_keeps_the_only_place_and_rests_after_a_third_try() {
    let mut calls = Calls::at_once(1);
    calls.ask(0, 0, Background, "ponder");
    for id in 1..=3 {
        assert_eq!(calls.ask(id, 1, Reply, "hi"), [CallId(0)]);
        assert_eq!(calls.next_answered().await, id);
    }
    assert_eq!(calls.ask(4, 1, Reply, "hi"), []);
    assert_eq!(calls.next_answered().await, 4);
}

#[tokio::test]
async fn characters_on_one_server_share_its_places_and_each_pays_for_its_own_second_try() {
    let lines = ModelLines::default();
    let mut wren = Calls::joining(&lines, "", "model.concurrency = 1");
    let mut vlad = Calls::joining(&lines, "vlad", "model.concurrency = 8");
    let mut mira = Calls::joining(&lines, "mira", "model.base_url = 'http://127.0.0.1:1'");
    wren.ask(1, 0, Background, "ponder");
    mira.ask(1, 1, Reply, "hi");
    assert_eq!(mira.next_answered().await, 1);
    assert!(wren.1.pop().is_none(), "another server has places of its own");

    assert_eq!(vlad.ask(1, 1, Reply, "hi"), []);
    assert!(matches!(wren.1.pop(), Some(Input::Nudge)));
    assert_eq!(vlad.next_answered().await, 1);
    // It has not begun again, or this would cut it off again.
    vlad.ask(2, 1, Reply, "hi");
    assert!(wren.1.pop().is_none());
    assert_eq!((wren.0.dispatch(), wren.0.dispatch()), (vec![CallId(1)], vec![]));
}

#[tokio::test]
async fn a_full_line_for_the_built_in_model_turns_away_whoever_floods_it_and_never_distress() {
    let mut calls = Calls::at_once(1);
    calls.ask(60, 6, Reply, "ponder");
    calls.2 = Host::BuiltIn;
    for id in 0..=32 {
        calls.ask(id, 1, Reply, "ponder");
    }
    calls.ask(50, 3, Distress, "help");
    assert!(calls.1.pop().is_none());
    calls.ask(51, 2, Reply, "hi");
    assert_eq!(calls.next_answered().await, 32);
}

#[tokio::test]
async fn beside_a_reply_it_gives_way_twice_and_to_distress_always() {
    let mut calls = Calls::at_once(2);
    calls.ask(0, 0, Background, "ponder");
    calls.ask(9, 9, Reply, "ponder");
    for id in [1, 2] {
        assert_eq!(calls.ask(id, 1, Reply, "hi"), [CallId(0)]);
        assert_eq!(calls.next_answered().await, id);
    }
    assert_eq!(calls.ask(3, 1, Reply, "hi"), []);
    assert_eq!(calls.ask(4, 2, Distress, "hi"), [CallId(0)]);
    assert_eq!([calls.next_answered().await, calls.next_answered().await], [4, 3]);
}

#[tokio::test]
async fn people_take_turns_at_a_busy_model_and_background_work_gets_one_too() {
    let mut calls = Calls::at_once(2);
    calls.ask(50, 9, Reply, "ponder");
    (1..=30).for_each(|id| drop(calls.ask(id, 1, Reply, "hi")));
    calls.ask(0, 0, Background, "hi");
    calls.ask(99, 2, Reply, "hi");
    let mut order = Vec::new();
    for _ in 0..23 {
        order.push(calls.next_answered().await);
    }
    assert_eq!([&order[..4], &order[20..]].concat(), [1, 2, 99, 3, 20, 0, 21]);
}

/// An outbox, with the test in the actor's place.
struct Sends {
    outbox: Outbox,
    inputs: Inputs,
    platform: Arc<FakePlatform>,
    posted: u64,
    ended: Vec<Delivery>,
}

impl Sends {
    fn with_limits(chat: usize, overall: usize) -> Self {
        Self::by(&PersonaId::default(), chat, overall)
    }

    fn by(sender: &PersonaId, chat: usize, overall: usize) -> Self {
        let ((stream, inputs), (platform, adapters)) =
            (Stream::new(), FakePlatform::with_limits(chat, overall));
        let long_jobs = LongJobs::new(&Store::in_memory(), stream.clone());
        let mut outbox =
            Outbox::new(sender, &adapters, &long_jobs, &stream, &CancellationToken::new());
        outbox.dispatch();
        Self { outbox, inputs, platform, posted: 0, ended: Vec::new() }
    }

    /// It gets as far as it can before the next is posted.
    async fn post(&mut self, person: i64, chat: ChatId, priority: Priority, text: &str) {
        self.posted += 1;
        self.outbox.push(SendRequest {
            id: SendId(self.posted),
            person: PersonId::first_met_on(account(person)),
            priority,
            message: Outgoing::plain(chat, text),
            export: None,
            sent_as: SentAs::Reply,
            posted: Time::UNIX_EPOCH,
            stale: Time::MAX_UTC,
            late: None,
            parts_sent: 0,
            unconfirmed: 0,
        });
        self.outbox.dispatch();
        tokio::task::yield_now().await;
    }

    /// Goes on until so many have ended, and returns what was sent.
    async fn until_ended(&mut self, count: usize) -> String {
        until(|| {
            match self.inputs.pop() {
                Some(Input::GaveWay(sending)) => self.outbox.put_back(sending),
                Some(Input::Delivered(chat, send, outcome)) => {
                    self.outbox.finished(chat, send);
                    self.ended.push(outcome);
                }
                Some(Input::Event(Event::Delivered { outcome, .. })) => self.ended.push(outcome),
                _ => {}
            }
            self.outbox.dispatch();
            self.ended.len() == count
        })
        .await;
        self.platform.sent()
    }
}

#[tokio::test]
async fn in_a_chat_distress_overtakes_people_take_turns_and_each_keeps_their_order() {
    let mut sends = Sends::with_limits(0, 100);
    for (person, priority, text) in [
        (3, Notice, "c1"),
        (1, Reply, "a1"),
        (1, Reply, "a2"),
        (2, Reply, "b1"),
        (3, Reminder, "c2"),
        (1, Distress, "help"),
    ] {
        sends.post(person, CLUB, priority, text).await;
    }
    sends.platform.chat_limit.add_permits(6);
    assert_eq!(sends.until_ended(6).await, "help c1 c2 a1 b1 a2");
}

#[tokio::test]
async fn at_the_overall_limit_refusals_go_last_and_too_many_are_dropped() {
    let mut sends = Sends::with_limits(1000, 0);
    for stranger in 100..140 {
        sends.post(stranger, dm(stranger), Refusal, "no").await;
    }
    sends.post(1, dm(1), Reply, "yes").await;
    sends.platform.overall_limit.add_permits(100);
    assert_eq!(sends.until_ended(41).await, format!("yes{}", " no".repeat(32)));
    assert_eq!(sends.ended[..8], [Delivery::Dropped; 8]);
}

#[tokio::test]
async fn chats_that_wait_out_a_pause_hold_no_slot() {
    let mut sends = Sends::with_limits(1000, 1000);
    for person in 100..400 {
        sends.post(person, dm(person), Reply, "later").await;
    }
    sends.post(1, dm(1), Notice, "now").await;
    assert_eq!(sends.until_ended(1).await, "now");
}

#[tokio::test]
async fn two_characters_that_post_alike_at_one_instant_have_different_nonces() {
    let mut nonces = Vec::new();
    for sender in ["", "vlad", ""] {
        let mut sends = Sends::by(&PersonaId(sender.to_owned()), 1, 1);
        sends.post(1, dm(1), Reply, "hi").await;
        until(|| sends.platform.sent() == "hi").await;
        nonces.append(&mut sends.platform.nonces.lock().unwrap());
    }
    assert!(nonces[0] != nonces[1] && nonces[0] == nonces[2]);
}
