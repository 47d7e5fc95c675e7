//! Embeddings follow their episodes in the background, and nothing depends on them.

use super::story::*;
use betimes::{
    memory::{NewEpisode, Provenance, Scope, Speaker, Vector, search::Query},
    mind::admin::Bring,
};

fn settings(model: &str) -> String {
    format!("{MODEL}model.embeddings = '{model}'\n")
}

/// It knows that a cat is a pet, and nothing else.
fn animals(text: &str) -> Option<Vec<f32>> {
    Some(if text.contains("cat") || text.contains("pet") { vec![1.0, 0.0] } else { vec![0.0, 1.0] })
}

fn story_with(settings: &str) -> Story {
    let mut story = Story::new(settings);
    story.embedder = animals;
    story
}

fn bring(story: &mut Story, texts: impl IntoIterator<Item = impl ToString>) -> Scope {
    let episode = |text: String| NewEpisode {
        identity: text.clone(),
        speaker: Speaker::Person("Ana".to_owned()),
        at: None,
        text,
        provenance: Provenance::default(),
    };
    let episodes = texts.into_iter().map(|text| episode(text.to_string())).collect();
    story.take_in(Bring { group_id: "notes".to_owned(), episodes, extract: false }).scope
}

fn best(story: &mut Story, scope: Scope, text: &str) -> Option<String> {
    let found = story.search(Query::new(scope, text.to_owned(), 1));
    found.episodes.into_iter().next().map(|(episode, _)| episode.text)
}

/// The model of each stored vector.
fn models(story: &Story) -> Vec<String> {
    story.store().all::<Vector>(()).unwrap().into_iter().map(|vector| vector.model).collect()
}

#[test]
fn an_episode_is_found_at_once_and_its_embedding_follows() {
    let mut story = story_with(&settings("small"));
    let scope = bring(&mut story, ["my cat", "my taxes"]);
    assert_eq!(best(&mut story, scope, "taxes").unwrap(), "my taxes");
    assert_eq!(best(&mut story, scope, "pet"), None);

    story.embedded.clear();
    assert_eq!(story.pass("7d").embedded, [["Ana: my cat", "Ana: my taxes"]]);
    assert_eq!(best(&mut story, scope, "pet").unwrap(), "my cat");
}

#[test]
fn a_reply_is_reminded_of_what_shares_no_word_with_the_message() {
    let mut story = story_with(&settings("small"));
    story.say(ANA, "my cat is called Miso");
    for number in 0..60 {
        story.pass("1h").say(ANA, &format!("{number} {}", "filler ".repeat(20)));
    }
    assert_lacks(&story.last_prompt(), "Miso");
    story.pass("1h").say(ANA, "remember my pet?");
    assert_has(&story.last_prompt(), "my cat is called Miso");
}

#[test]
fn turning_embeddings_on_or_changing_the_model_embeds_everything_in_batches() {
    let mut story = story_with(MODEL);
    let scope = bring(&mut story, ["my cat"]);
    bring(&mut story, 1..100);
    assert!(story.pass("1h").embedded.is_empty());
    for model in ["small", "large"] {
        story.reconfigure(&settings(model));
        story.embedded.clear();
        assert_eq!(Vec::from_iter(story.pass("1m").embedded.iter().map(Vec::len)), [64, 36]);
        assert_eq!(models(&story), [model; 100]);
        assert_eq!(best(&mut story, scope, "pet").unwrap(), "my cat");
    }
}

#[test]
fn a_failing_server_loses_nothing_and_replies_go_on() {
    let mut story = Story::new(&settings("small"));
    story.say(ANA, "my cat is called Miso");
    for number in 0..12 {
        assert_has(&story.pass("5m").say(ANA, &format!("filler {number}")), "I see.");
    }
    let scope = dm(ANA);
    assert_has(&best(&mut story, scope, "Miso").unwrap(), "Miso");
    story.embedded.clear();
    assert_eq!(story.pass("1h").embedded.len(), 4);
    assert!(models(&story).is_empty());

    story.embedder = animals;
    story.restart_at(day(0, "12:00"));
    assert_eq!(models(&story).len(), 26);
    assert_has(&best(&mut story, scope, "pet").unwrap(), "Miso");
}

#[test]
fn calls_count_against_the_cap_and_the_rest_waits_for_the_next_day() {
    let mut story = story_with(&format!("{}model.daily_calls = 4", settings("small")));
    let scope = bring(&mut story, ["my cat"]);
    bring(&mut story, 1..200);
    assert_eq!(models(story.pass("1h")).len(), 128);
    let found = ["pet", "pet", "pet", "cat"].map(|text| best(&mut story, scope, text).is_some());
    assert_eq!(found, [true, true, false, true]);
    assert_eq!((story.embedded.len(), story.calls(CallPurpose::Embedding)), (4, 4));
    assert_eq!(models(story.at(day(1, "01:00"))).len(), 200);
}

#[test]
fn a_long_text_is_cut_to_what_a_small_model_takes() {
    let mut story = story_with(&settings("small"));
    bring(&mut story, ["안녕".repeat(2000)]);
    assert!((400..512).contains(&story.pass("1m").embedded[0][0].len()));
}

#[test]
fn a_reranker_reorders_the_best_and_paging_still_shows_each_once() {
    let mut story = Story::new("local.reranker = 'default'");
    let scope = bring(&mut story, (0..45).map(|number| format!("tea number {number} 茶")));
    let all = |story: &mut Story, text: &str| {
        let page = |offset| {
            story.search(Query { offset, ..Query::new(scope, text.to_owned(), 20) }).episodes
        };
        Vec::from_iter([0, 20, 40].map(page).concat().into_iter().map(|(episode, _)| episode.text))
    };
    let (mut unranked, in_chinese) = (all(&mut story, "tea"), all(&mut story, "我喜欢什么茶"));
    assert!(!unranked[0].contains("25"));

    story.reranker = |text| Some(if text.contains("25") { 9.0 } else { -9.0 });
    let reranked = all(&mut story, "tea");
    let moved = unranked.remove(unranked.iter().position(|it| it.contains("25")).unwrap());
    assert_eq!((&reranked[0], &reranked[1..]), (&moved, &unranked[..]));
    assert_eq!(all(&mut story, "我喜欢什么茶"), in_chinese, "the default knows only English");
}
