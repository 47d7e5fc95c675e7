//! The queue for Neo4j, and what people are told of the copy there.

use std::collections::HashMap;

use betimes::{
    memory::{
        Entity, Episode, Fact, NewEpisode, Provenance, Speaker, Vector,
        graphiti::{Item, Uuid},
    },
    mind::{
        GlobalState,
        admin::Bring,
        mirror::{self, Backlog, Progress, Waiting},
    },
    store::{Record, Store},
};
use serde_json::{Value, json};

use super::story::*;

/// Never contacted: a [`Copy`] stands in.
const SERVER: &str = "graph.url = 'bolt://127.0.0.1:1'\n";
pub const EVERY_SCOPE: &str = "graph = { url = 'bolt://127.0.0.1:1', scopes = '*' }\n";
const TOLD: &str = "graph database";

/// It learns of changes only by the queue.
#[derive(Default)]
pub struct Copy(HashMap<Uuid, Value>);

impl Copy {
    fn catch_up(&mut self, story: &mut Story) {
        while let Some(waiting) = Waiting::next(story.store(), 7).unwrap() {
            waiting.removed.iter().for_each(|(_, uuid)| drop(self.0.remove(uuid)));
            self.0.extend(
                waiting.written.iter().filter_map(|&(scope, it)| read(story.store(), scope, it)),
            );
            story.request(|cx| mirror::note(cx, Progress::Applied(waiting)));
        }
    }

    pub fn catch_up_and_check(&mut self, story: &mut Story) {
        self.catch_up(story);
        let store = story.store();
        let keys = [Store::key_page::<Episode>, Store::key_page::<Entity>, Store::key_page::<Fact>]
            .map(|keys| keys(store, (), None, usize::MAX).unwrap());
        let items = keys.iter().flatten().filter_map(|key| Item::at(key));
        assert_eq!(self.0, items.filter_map(|(scope, item)| read(store, scope, item)).collect());
    }

    fn text(&self) -> String {
        self.0.values().map(Value::to_string).collect()
    }
}

fn read(store: &Store, scope: Scope, item: Item) -> Option<(Uuid, Value)> {
    let names = mirror::names(&store.get::<GlobalState>(()).unwrap()?, &PersonaId::default());
    let vector = match item {
        Item::Episode(id) => store.json(&Vector::path((scope, id))).unwrap(),
        _ => None,
    };
    Some((names.uuid(scope, item), json!([store.json(&item.path(scope)).unwrap()?, vector])))
}

fn mirroring(scopes: &str) -> Story {
    Story::new(&format!("{SERVER}graph.scopes = {scopes}"))
}

fn backlog(story: &Story) -> Backlog {
    Backlog::of(story.store()).unwrap()
}

#[test]
fn nothing_is_queued_or_announced_until_a_scope_is_listed() {
    let mut story = Story::new(SERVER);
    story.say(ANA, "hello");
    assert_lacks(&story.say(ANA, "/privacy"), TOLD);
    assert_lacks(&story.stored(), "mirror");
}

#[test]
fn only_the_listed_scopes_are_queued_and_their_people_are_told() {
    let (mut story, mut copy) = (mirroring("['Telegram: 1', 'telegram:-7']"), Copy::default());
    story.say(ANA, "quince");
    story.say(BO, "damson");
    assert_has(&story.say(ANA, "/privacy"), "of this chat is also copied");
    assert_lacks(&story.say(BO, "/privacy"), TOLD);

    story.say_in_club(BO, "medlar");
    assert_has(&story.say_in_club(BO, "/privacy"), "of this chat is also copied");
    assert_has(&story.say(BO, "/privacy"), "of some groups that you are in is also copied");
    copy.catch_up(&mut story);
    assert_eq!(
        ["quince", "damson", "medlar"].map(|it| copy.text().contains(it)),
        [true, false, true]
    );
    assert_eq!(backlog(&story), Backlog::default());
}

#[test]
fn a_group_is_not_told_that_a_members_dm_is_mirrored() {
    let mut story = mirroring("'telegram:1'");
    story.say(ANA, "hello");
    assert_lacks(&story.say_in_club(ANA, "/privacy"), TOLD);
}

#[test]
fn an_erasure_waits_for_the_mirror_without_naming_anyone() {
    let (mut story, mut copy) = (Story::new(EVERY_SCOPE), Copy::default());
    story.say(ANA, "quince");
    story.say(BO, "damson");
    copy.catch_up(&mut story);
    story.say(ANA, "medlar");
    story.say(ANA, "/forget confirm");
    story.pass("2h").restart_at(day(1, "09:00"));
    assert_lacks(&story.stored(), "telegram:1");
    assert_has(&copy.text(), "quince");

    copy.catch_up_and_check(&mut story);
    assert_eq!(["quince", "damson"].map(|it| copy.text().contains(it)), [false, true]);
}

#[test]
fn a_backlog_stops_growing_and_asks_for_a_repair() {
    let mut story = mirroring("'no*'");
    for thousand in 0..11 {
        let episode = |number| NewEpisode {
            identity: format!("{thousand} {number}"),
            speaker: Speaker::Agent(String::new()),
            at: None,
            text: "a note".to_owned(),
            provenance: Provenance::default(),
        };
        assert!(!backlog(&story).is_incomplete);
        story.take_in(Bring {
            group_id: "notes".into(),
            episodes: (0..1000).map(episode).collect(),
            extract: false,
        });
    }
    assert_eq!(backlog(&story), Backlog { records: 10_000, is_incomplete: true });
}
