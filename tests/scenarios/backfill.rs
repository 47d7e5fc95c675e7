//! What an imported history teaches, and what it must not.

use super::story::{ANA, Story, day};
use betimes::{
    chat::Time,
    memory::{NewEpisode, Provenance, Speaker},
    mind::{admin, admin::Bring},
};

fn said(speaker: fn(String) -> Speaker, at: Time) -> NewEpisode {
    NewEpisode {
        identity: at.to_string(),
        speaker: speaker(String::new()),
        at: Some(at),
        text: "job interview tomorrow at 3pm".to_owned(),
        provenance: Provenance::default(),
    }
}

fn import(story: &mut Story, episodes: Vec<NewEpisode>) {
    story.request(move |cx| {
        admin::backfill(cx, vec![Bring { group_id: ANA.to_string(), episodes, extract: false }])
    });
}

/// The days on which Ana was seen, and her lasting marks for each hour, rounded.
fn habit(story: &Story) -> (u64, Vec<(usize, u32)>) {
    let key = story.keys_about(ANA).into_iter().find(|key| key.starts_with("outreach/"));
    let habit = &story.store().json(&key.unwrap()).unwrap().unwrap()["record"]["habit"];
    let marks = habit["lasting"].as_array().unwrap().iter();
    let marks = marks.map(|marks| marks.as_f64().unwrap().round() as u32).enumerate();
    (habit["days"].as_u64().unwrap(), marks.filter(|it| it.1 > 0).collect())
}

#[test]
fn each_of_their_hours_counts_once_in_whatever_order_it_comes() {
    let evenings = (-5..0).flat_map(|number| ["19:05", "19:40"].map(|clock| day(number, clock)));
    let in_order: Vec<_> = evenings.collect();
    for order in [[0, 1, 2, 3, 4, 5, 6, 7, 8, 9], [9, 2, 0, 7, 4, 8, 1, 6, 3, 5]] {
        let mut story = Story::new("");
        for place in order {
            let others = [(Speaker::Other as fn(_) -> _, "03:00"), (Speaker::Agent, "04:00")];
            let mut batch = Vec::from(others.map(|(who, clock)| said(who, day(-1, clock))));
            batch.push(said(Speaker::Person, in_order[place]));
            import(&mut story, batch);
        }
        assert_eq!(habit(&story), (5, vec![(19, 5)]));
    }
}

#[test]
fn an_hour_in_which_they_also_wrote_to_it_is_not_marked_again() {
    let mut story = Story::new("");
    story.say(ANA, "hello");
    story.at(day(0, "12:00")).say(ANA, "hello again");
    import(&mut story, ["07:10", "09:30"].map(|at| said(Speaker::Person, day(0, at))).into());
    assert_eq!(habit(&story), (1, vec![(7, 1), (9, 1), (12, 1)]));
}

#[test]
fn it_grants_no_consent_and_raises_no_thought() {
    let mut story = Story::new("");
    import(&mut story, (-20..0).map(|it| said(Speaker::Person, day(it, "19:00"))).collect());
    assert!(!story.stored().contains("/thought/"));
    story.pass("7d");
    assert!(story.sent.is_empty());
    story.say(ANA, "hello");
    assert!(story.pass("7d").openers().is_empty());
}
