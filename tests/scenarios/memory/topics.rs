//! What extraction finds reaches the gates and becomes something to write about.

use super::*;
use betimes::mind::journal::Topic;

fn topics(story: &Story, source: &str) -> Vec<Topic> {
    let topic = |entry: &Entry| match &entry.happening {
        Happening::Sent { topic, .. } => topic.clone(),
        _ => None,
    };
    story
        .journal
        .iter()
        .filter_map(topic)
        .filter(|topic| <&str>::from(topic.source) == source)
        .collect()
}

/// Ana says hello each evening, which answers whatever it wrote.
fn keep_in_touch(story: &mut Story, days: i64) {
    let first = (story.now() - day(0, "00:00")).num_days() + 1;
    for number in first..first + days {
        story.at(day(number, "19:00")).say(ANA, "hey");
    }
}

#[test]
fn a_shared_memory_comes_up_once_with_its_fact_and_episode_as_evidence() {
    let mut story = remembering("", vec![fact("cello", "does", "cello")]).with_ana();
    keep_in_touch(story.tell("I play the cello"), 21);
    let [topic] = &topics(&story, "memory")[..] else { panic!("{:?}", story.openers()) };
    let kinds =
        topic.evidence.iter().map(|it| it.to_string().split(':').next().unwrap().to_owned());
    assert_eq!(
        (topic.quote.as_str(), Vec::from_iter(kinds)),
        ("does cello", vec!["fact".into(), "episode".into()])
    );
}

#[test]
fn an_open_matter_is_followed_up_unless_it_was_settled() {
    let open = |words, done| {
        (words, "loops", json!({"kind": "thread", "text": "the landlord's answer", "done": done}))
    };
    for (later, follow_ups) in [("nothing new otherwise", 1), ("the landlord said yes", 0)] {
        let mut story =
            remembering("", vec![open("waiting", false), open("said yes", true)]).with_ana();
        keep_in_touch(story.tell("waiting on my landlord").tell(later), 5);
        assert_eq!(topics(&story, "matter").len(), follow_ups);
    }
}

#[test]
fn its_own_promise_is_kept() {
    let promise = json!({"kind": "promise", "text": "see what it can find"});
    let mut story = remembering("", vec![("I see", "loops", promise)]).with_ana();
    let mut model = std::mem::replace(&mut story.model, Box::new(|_| None));
    story.model = Box::new(move |it| {
        model(it).map(|it| it.map(|it| it.replace("I see.", "I see what I can find.")))
    });
    story.tell("I need a book for the train").at(day(4, "20:00"));
    assert_eq!(topics(&story, "own_promise")[0].quote, "I see what I can find.");
}

#[test]
fn something_that_it_noticed_leads_to_a_gentle_question() {
    let tired = json!({"kind": "tired", "about": "nuits de garde"});
    let mut story = remembering("", vec![("nuits", "signals", tired)]).with_ana();
    story.tell("trois nuits de garde").at(day(2, "20:00"));
    assert_eq!(topics(&story, "noticed").len(), 1);
    assert!(story.requests.iter().any(|it| text_of(it).contains("Ask gently how they are now")));
}

#[test]
fn a_plan_that_only_the_model_could_read_is_asked_about_afterwards() {
    let plan = json!({"kind": "plan", "text": "Vorstellungsgespräch", "due": "2027-03-03 15:00"});
    let mut story = remembering("", vec![("Mittwoch", "loops", plan)]).with_ana();
    story.tell("Mittwoch habe ich ein Vorstellungsgespräch").at(day(2, "17:00"));
    assert_eq!(topics(&story, "plan").len(), 0);
    assert_eq!(topics(story.at(day(4, "17:00")), "plan").len(), 1);
}

#[test]
fn an_absence_that_only_the_model_could_read_closes_the_gate_until_they_withdraw_it() {
    let away = || vec![("Freitag", "busy", json!({"until": "2027-03-05"}))];
    let mut story = remembering("", away()).with_ana();
    story.tell("bin bis Freitag nicht erreichbar").at(day(7, "09:00"));
    assert!(story.openers()[0].at >= day(4, "09:00"));

    let mut story = remembering("", away()).with_ana();
    story.say(ANA, "bin bis Freitag nicht erreichbar");
    story.tell("I'm back").at(day(7, "09:00"));
    assert!(story.openers()[0].at < day(4, "09:00"));
}

#[test]
fn an_absence_of_minutes_is_taken_for_an_invention() {
    let mut story = remembering("", vec![("tram", "busy", json!({"until": "2027-03-01 09:15"}))]);
    story.tell("the tram is yellow");
    assert_eq!(
        story.store().get_or_default::<betimes::mind::extraction::Tally>(()).unwrap().dropped,
        1
    );
}

#[test]
fn imported_history_raises_no_thought() {
    let plan = json!({"kind": "plan", "text": "interview", "due": "2027-03-02 15:00"});
    let mut story = remembering("", vec![("interview", "loops", plan)]).with_ana();
    story.bring("telegram:1", day(0, "08:00"), "job interview tomorrow at 3pm");
    keep_in_touch(&mut story, 5);
    assert!(["plan", "matter", "recent"].iter().all(|source| topics(&story, source).is_empty()));
}

#[test]
fn a_habit_is_not_raised_once_it_is_given_up_in_words_that_its_fact_lacks() {
    let mut story = remembering("", vec![fact("bouldering", "does", "bouldering")]).with_ana();
    story.tell("I love bouldering, I'm at the wall every week");
    keep_in_touch(story.tell("cancelled my wall membership"), 21);
    assert!(topics(&story, "memory").is_empty());
}
