//! When a server counts as down, what a call then costs, and what is announced.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use async_trait::async_trait;
use chrono::TimeDelta;

use super::*;
use crate::chat::{Host, ServerChange, Time};

const THREE: &str = "[model]
    base_url = 'http://a.example'
    name = 'a'
    fallbacks = [
        { base_url = 'http://b.example', name = 'b' },
        { base_url = 'http://c.example', name = 'c' },
    ]";

#[derive(Default)]
struct Fake {
    failure: Mutex<Option<ModelFailure>>,
    calls: AtomicUsize,
    last_task: Mutex<Option<Task>>,
}

#[async_trait]
impl Chat for Fake {
    async fn ask(&self, prompt: &Prompt, _: Vec<Photo>, _: OnDraft<'_>) -> ModelResult {
        self.calls.fetch_add(1, Relaxed);
        *self.last_task.lock() = Some(prompt.task.clone());
        self.failure.lock().clone().map_or(Ok(Completion::of("Hi.")), Err)
    }
}

struct Rig {
    chain: Chain,
    fakes: [Arc<Fake>; 3],
    now: Time,
    /// The model in use after each.
    changes: Vec<Option<String>>,
}

impl Rig {
    fn new() -> Self {
        Self::of(Duty::Writing, &Announced::default())
    }

    fn of(duty: Duty, announced: &Announced) -> Self {
        let (settings, fakes): (Settings, [Arc<Fake>; 3]) =
            (toml::from_str(THREE).unwrap(), Default::default());
        let served = settings.model.servers(duty).into_iter().zip(fakes.clone().map(|it| it as _));
        let chain = Chain::new(duty, &settings, served.collect(), None, announced);
        Self { chain, fakes, now: Time::UNIX_EPOCH, changes: Vec::new() }
    }

    fn fails(&self, place: usize, failure: impl Into<Option<ModelFailure>>) {
        *self.fakes[place].failure.lock() = failure.into();
    }

    fn calls(&self) -> [usize; 3] {
        self.fakes.each_ref().map(|it| it.calls.load(Relaxed))
    }

    /// Returns the failure, if any, and the tries that are paid for.
    async fn attempt(&mut self, attempt: Attempt) -> (Option<ModelFailure>, u32) {
        let route = Route { host: Host::Provider, attempt, asked: self.now };
        let prompt = Prompt::single(Task::Message, String::new(), String::new());
        let (answer, detour) =
            Detour::part_from(self.chain.ask(route, &prompt, &[], &|_| ()).await);
        let Detour { paid, change, .. } = detour.unwrap();
        let model = |it: ServerChange| it.in_use.map(|label| label[..1].to_owned());
        self.changes.extend(change.map(model));
        (answer.err(), paid)
    }

    /// So many calls, each of which must be answered, with so many seconds before each.
    async fn talk(&mut self, calls: usize, seconds: i64) -> u32 {
        let mut all_paid = 0;
        for _ in 0..calls {
            self.now += TimeDelta::seconds(seconds);
            let (failure, paid) = self.attempt(Attempt::Last).await;
            assert_eq!(failure, None);
            all_paid += paid;
        }
        all_paid
    }

    fn heard(&self) -> String {
        self.changes.iter().map(|it| it.as_deref().unwrap_or("-")).collect()
    }
}

fn unavailable() -> ModelFailure {
    ModelFailure::Unavailable { cause: String::new(), retry_after: None }
}

fn dead_key() -> ModelFailure {
    ModelFailure::KeyRejected(String::new())
}

#[tokio::test]
async fn a_passing_error_is_answered_by_the_next_and_changes_nothing() {
    let mut rig = Rig::new();
    for _ in 0..5 {
        rig.fails(0, unavailable());
        assert_eq!(rig.talk(2, 0).await, 2);
        rig.fails(0, None);
        rig.talk(1, 0).await;
    }
    assert_eq!((rig.calls(), rig.heard()), ([15, 10, 0], String::new()));
}

#[tokio::test]
async fn calls_go_down_the_list_and_back_up_with_one_notice_each() {
    let mut rig = Rig::new();
    rig.fails(0, dead_key());
    rig.talk(5, 0).await;
    rig.fails(1, unavailable());
    rig.talk(5, 0).await;
    assert_eq!(rig.calls(), [1, 8, 5]);
    rig.fails(2, unavailable());
    for _ in 0..5 {
        assert_eq!(rig.attempt(Attempt::First).await, (Some(unavailable()), 0));
    }
    rig.fails(1, None);
    rig.talk(5, 0).await;
    rig.fails(0, None);
    rig.talk(5, 301).await;
    assert_eq!(rig.heard(), "bc-ba");
}

#[tokio::test]
async fn one_outage_of_two_servers_is_one_change() {
    let mut rig = Rig::new();
    rig.fails(0, dead_key());
    rig.fails(1, unavailable());
    rig.talk(9, 0).await;
    assert_eq!(rig.heard(), "c");
}

#[tokio::test]
async fn a_day_of_hanging_costs_one_call_and_few_wait_for_it() {
    let mut rig = Rig::new();
    rig.fails(0, ModelFailure::TimedOut);
    assert_eq!(rig.talk(2880, 30).await, 2881);
    assert!(rig.calls()[0] < 300, "{:?}", rig.calls());
    rig.fails(0, None);
    rig.talk(11, 30).await;
    assert_eq!(rig.heard(), "ba");
}

#[tokio::test]
async fn a_day_of_paid_failures_costs_little() {
    let mut rig = Rig::new();
    rig.fails(0, ModelFailure::Empty(None));
    assert!(rig.talk(2880, 30).await < 2880 + 60);
    assert_eq!(rig.heard(), "b");
}

#[tokio::test]
async fn a_server_that_keeps_relapsing_rests_ever_longer() {
    let mut rig = Rig::new();
    for _ in 0..60 {
        rig.fails(0, unavailable());
        rig.talk(3, 0).await;
        rig.fails(0, None);
        rig.talk(1, 31).await;
    }
    assert!(rig.changes.len() <= 18, "{}", rig.heard());
}

#[tokio::test]
async fn a_refusal_goes_back_to_be_mended_also_from_a_server_that_is_down() {
    let (mut rig, too_large) = (Rig::new(), ModelFailure::TooLarge(String::new()));
    rig.fails(0, too_large.clone());
    for attempt in [Attempt::First, Attempt::Smaller].repeat(20) {
        assert_eq!(rig.attempt(attempt).await, (Some(too_large.clone()), 0));
    }
    rig.talk(3, 0).await;
    assert_eq!((rig.calls(), rig.heard()), ([43, 3, 0], "b".to_owned()));
    // The second is not given a prompt that was cut down for the first.
    assert_eq!(rig.attempt(Attempt::Smaller).await, (Some(too_large.clone()), 0));
    assert_eq!(rig.attempt(Attempt::First).await, (None, 1));

    rig.now += TimeDelta::minutes(1);
    assert_eq!(rig.attempt(Attempt::First).await.0, Some(too_large));
    rig.fails(0, None);
    assert_eq!(rig.attempt(Attempt::Smaller).await, (None, 1));
    assert_eq!((rig.calls(), rig.heard()), ([45, 4, 0], "ba".to_owned()));
}

#[tokio::test]
async fn a_prompt_that_all_refuse_counts_against_none() {
    let (mut rig, objected) = (Rig::new(), ModelFailure::Objected(String::new()));
    (0..2).for_each(|place| rig.fails(place, objected.clone()));
    rig.fails(2, dead_key());
    for _ in 0..9 {
        assert_eq!(rig.attempt(Attempt::Last).await, (Some(objected.clone()), 2));
    }
    assert_eq!(rig.heard(), "");
}

#[tokio::test]
async fn the_second_opinions_model_is_named_to_the_first_alone() {
    let rig = Rig::of(Duty::Judging, &Announced::default());
    rig.fails(0, ModelFailure::TimedOut);
    let task = |model| Task::Opinion { model, timeout: SLOW };
    let prompt = Prompt::single(task(Some("judge".to_owned())), String::new(), String::new());
    let route = Route { host: Host::Provider, attempt: Attempt::Last, asked: rig.now };
    rig.chain.ask(route, &prompt, &[], &|_| ()).await.unwrap();
    let asked = rig.fakes.each_ref().map(|it| it.last_task.lock().take());
    assert_eq!(asked, [Some(prompt.task), Some(task(None)), None]);
}

#[tokio::test]
async fn a_question_about_photos_goes_to_no_server_that_cannot_see() {
    let rig = Rig::new();
    let prompt = Prompt::single(Task::Helper, String::new(), String::new());
    let route = Route { host: Host::Provider, attempt: Attempt::Last, asked: rig.now };
    let photos = Vec::from_iter(Photo::new(b"\xff\xd8\xff"));
    assert!(rig.chain.ask(route, &prompt, &photos, &|_| ()).await.is_err());
    assert_eq!(rig.calls(), [0; 3]);
}

#[tokio::test]
async fn characters_and_duties_that_meet_the_same_fault_announce_it_once() {
    let gone =
        ModelFailure::NoSuchModel { name: "a".into(), cause: String::new(), on_offer: vec![] };
    for failure in [dead_key(), gone] {
        let announced = Announced::default();
        let mut rigs = [Duty::Helping, Duty::Judging, Duty::Writing, Duty::Writing]
            .map(|it| Rig::of(it, &announced));
        for failure in [Some(failure), None] {
            for rig in &mut rigs {
                rig.fails(0, failure.clone());
                rig.talk(2, 60).await;
            }
        }
        assert_eq!(rigs.each_ref().map(Rig::heard), ["", "", "ba", ""]);
    }
}
