//! It writes first only once it has read what came while it was away.

use super::story::*;

fn away_over_an_interview() -> Story {
    let mut story = Story::new("").with_ana();
    story.say(ANA, "job interview tomorrow at 3pm");
    story.handle(Event::Incoming(Incoming::FellBehind(Platform::Telegram)));
    assert_eq!(story.at(day(2, "12:00")).openers(), []);
    story
}

fn catch_up(story: &mut Story) -> &mut Story {
    story.handle(Event::Incoming(Incoming::CaughtUp(Platform::Telegram)));
    story
}

#[test]
fn a_no_in_the_backlog_stops_the_opener_that_was_due() {
    let mut story = away_over_an_interview();
    story.say(ANA, "/reachout off");
    assert_eq!(catch_up(&mut story).pass("3d").openers(), []);
}

#[test]
fn otherwise_it_goes_out_once_the_platform_has_caught_up() {
    let mut story = away_over_an_interview();
    assert_eq!(catch_up(&mut story).pass("1d").openers_on("interview").len(), 1);
}

#[test]
fn an_opener_that_waits_for_its_platform_is_withdrawn_when_that_falls_behind() {
    let mut story = Story::new("").with_ana();
    story.say(ANA, "job interview tomorrow at 3pm");
    story.platform = Box::new(|_| None);
    story.until(|story| !story.openers().is_empty());
    story.handle(Event::Incoming(Incoming::FellBehind(Platform::Discord)));
    assert_eq!(story.withdrawn.len(), 0);
    story.handle(Event::Incoming(Incoming::FellBehind(Platform::Telegram)));
    assert_eq!(story.withdrawn.len(), 1);
}
