//! "Why isn't it writing?", in one sentence.

use betimes::mind::admin::{self, Cause};

use super::story::*;

fn ask(story: &mut Story) -> admin::Quietness {
    story.request(|cx| admin::why_quiet(cx, MemberId::dm(person(ANA)), Language::ENGLISH)).unwrap()
}

#[test]
fn the_person_and_the_operator_get_the_same_sentence_as_things_change() {
    let mut story = Story::new("");
    for (said, cause) in [
        ("/status", Cause::NeverAsked),
        ("hello", Cause::NotAnswered),
        ("/reachout off", Cause::SaidNo),
        ("/reachout on", Cause::Free),
        ("/quiet 08:00-18:00", Cause::ZoneUnknown),
        ("/timezone UTC", Cause::QuietHours),
        ("/snooze 3d", Cause::Snoozed),
    ] {
        story.at(story.now().max(day(0, "15:00"))).say(ANA, said);
        let (seen, told) = (ask(&mut story), story.say(ANA, "/why"));
        let is_its_day = (cause, seen.silence.cause) == (Cause::Free, Cause::Resting);
        assert!(seen.silence.cause == cause || is_its_day, "{said}: {}", seen.sentence);
        assert_eq!(told.lines().next(), Some(&*seen.sentence));
    }
}

#[test]
fn whenever_it_names_a_time_or_a_lasting_cause_it_keeps_to_that() {
    let mut causes = Vec::new();
    for said in ["hello", "job interview on 9 March at 3pm"] {
        let mut story = Story::new("").with_ana();
        story.say(ANA, said);
        for _ in 0..24 * 25 {
            let (silence, before) = (ask(&mut story).silence, story.openers().len());
            causes.push(silence.cause);
            let later = story.now() + Duration::hours(1);
            // Its own day may end a little sooner than it expects.
            if silence.until.is_none_or(|until| until > later) && silence.cause != Cause::Resting {
                assert_eq!(story.at(later).openers().len(), before, "{silence:?}");
            }
            story.at(later);
        }
    }
    assert!(
        [Cause::TooSoon, Cause::QuietHours, Cause::Unanswered].iter().all(|it| causes.contains(it))
    );
}
