//! After `/forget`, nothing is left: first in the records, and within a day on the disk.

use super::*;
use crate::folders::{bytes_under, folder};
use betimes::{
    memory::{Episode, Fact, Scope, search::Query},
    mind::{admin, awareness::Overview},
    store::Folder,
};

fn finds(story: &mut Story, scope: Scope, words: &str) -> bool {
    let found = story.search(Query::new(scope, words.to_owned(), 50));
    format!("{found:?}").contains(words)
}

#[test]
fn nothing_of_a_person_is_left_in_any_record_index_or_prompt() {
    let ways: [fn(&mut Story); 3] = [
        |story| drop(story.say(CY, "/forget confirm")),
        |story| drop(story.say_in(GUILD, CY, "/forget confirm")),
        |story| {
            assert!(
                story.request(move |cx| admin::erase_person(cx, person(CY)))
                    && !story.request(move |cx| admin::erase_person(cx, person(CY)))
            )
        },
    ];
    for erase in ways {
        let (mut story, dm) = (full_story(Store::in_memory()), dm(CY));
        let (keys, guild) =
            (story.keys_about(CY), MemberId { person: person(CY), chat: GUILD }.scope());
        for kind in
            ["journal", "decision", "collected", "vector", "fact", "signal", "call", "letter"]
        {
            assert!(keys.iter().any(|key| key.starts_with(&format!("{kind}/"))), "{kind}");
        }
        let (config, language) = (config(&settings("")), Language::default());
        let noticed = Overview::of(story.store(), &config, language, dm, story.now()).unwrap();
        assert!(!noticed.insights.is_empty());
        assert!(finds(&mut story, dm, "Quincy") && finds(&mut story, guild, "Quincy"));
        let dees = story.store().all_about::<Episode>(person(DEE)).unwrap().len();

        erase(&mut story);
        let (sent, asked) = (story.sent.len(), story.requests.len());
        for _ in ["at once", "once every timer has rung"] {
            for trace in ["marmalade", "Quincy", "Abidjan", "424242"] {
                assert_lacks(&story.stored(), trace);
            }
            story.store().audit();
            assert!(!finds(&mut story, dm, "Quincy") && !finds(&mut story, guild, "Quincy"));
            story.pass("30d");
        }
        assert_eq!(story.sent.len(), sent);
        assert_eq!(story.store().all_about::<Episode>(person(DEE)).unwrap().len(), dees);
        assert_eq!(story.store().all::<Fact>(GUILD).unwrap()[0].sentence, "Lives in Bergen");
        story.say_in(GUILD, DEE, "who lives where, and what do they sell?");
        for request in &story.requests[asked..] {
            assert_lacks(&text_of(request), "marmalade");
            assert_lacks(&text_of(request), "Quincy");
        }
    }
}

#[test]
fn what_they_write_right_after_forget_is_answered_and_what_came_right_before_is_not() {
    let mut story = Story::new(MODEL);
    let before = story.message(ANA, ChatId::Dm(ANA), "marmalade");
    story.receive(before.clone());
    story.say(ANA, "/forget confirm");
    assert_eq!(story.receive(before), "");
    assert_has(&story.say(ANA, "hello again"), "I see.");
}

fn is_on_disk(folder: &Folder, person: AccountId) -> bool {
    String::from_utf8_lossy(&bytes_under(&folder.data_dir)).contains(&format!("{person}/"))
}

#[test]
fn the_bytes_go_at_once_unless_the_store_was_rewritten_less_than_a_day_ago() {
    let (_dir, folder) = folder();
    let mut story = Story::over(folder.open_or_create().unwrap(), "", 1, day(0, "09:00"));
    for person in [ANA, BO, CY] {
        story.say(person, "hello");
    }
    story.say(ANA, "/forget confirm");
    story.pass("1s");
    assert!(!is_on_disk(&folder, ANA) && is_on_disk(&folder, BO));

    story.pass("1m").say(BO, "/forget confirm");
    story.restart_at(day(0, "12:00")).at(day(1, "08:59"));
    assert!(is_on_disk(&folder, BO));
    story.at(day(1, "09:00"));
    assert!(!is_on_disk(&folder, BO) && is_on_disk(&folder, CY));
    assert_lacks(&story.stored(), "timer/rewrite");
}

#[test]
fn the_bytes_of_what_retention_removed_go_a_month_later() {
    let (_dir, folder) = folder();
    let store = folder.open_or_create().unwrap();
    let mut story = Story::over(store, "memory.retention = '7d'", 1, day(0, "09:00"));
    let has_episodes =
        || String::from_utf8_lossy(&bytes_under(&folder.data_dir)).contains("episode/");
    story.say(ANA, "hello");

    story.at(day(9, "09:00"));
    assert_lacks(&story.stored(), "episode/");
    assert!(has_episodes());
    story.at(day(39, "09:00"));
    assert!(!has_episodes());
}
