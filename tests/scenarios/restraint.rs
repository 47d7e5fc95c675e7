//! Consent and restraint.

use super::story::*;

/// Ana writes each evening, and answers each opener within five minutes.
fn openers_a_week(pace: &str) -> f64 {
    let mut story = Story::new("").with_ana();
    story.say(ANA, &format!("/reachout {pace}"));
    let mut answered = 0;
    while story.now() < day(42, "09:00") {
        story.pass("5m");
        if story.openers().len() > answered
            || (story.now().hour(), story.now().minute()) == (19, 30)
        {
            answered = story.openers().len();
            story.say(ANA, "doing fine over here");
        }
    }
    answered as f64 / 6.0
}

#[test]
fn someone_who_answers_hears_from_it_three_to_seven_times_a_week_and_can_scale_that() {
    let [rarely, on, often] = ["rarely", "on", "often"].map(openers_a_week);
    assert!(
        (3.0..=7.0).contains(&on) && 0.5 < rarely && rarely < on && on < often,
        "{rarely} {on} {often}"
    );
}

#[test]
fn without_consent_it_never_writes_first_and_asks_only_once() {
    let mut story = Story::new("");
    story.say(ANA, "exam tomorrow at 3pm");
    story.pass("3d").say(ANA, "hello again");
    assert_eq!(story.pass("14d").openers(), []);
    let asks: Vec<_> = story.sent.iter().filter(|sent| !sent.message.buttons.is_empty()).collect();
    assert_eq!((asks.len(), asks[0].message.buttons[0].command.as_str()), (1, "/reachout on"));
    assert_eq!(story.holds(Hold::NoConsent).len(), 2);
}

#[test]
fn each_unanswered_opener_doubles_the_wait_and_after_three_it_is_silent_until_they_answer() {
    let mut story = Story::new(MODEL).with_ana();
    let times: Vec<_> = story.pass("60d").openers().iter().map(|sent| sent.at).collect();
    let [first, second, third] = times[..] else { panic!("{times:?}") };
    assert!(
        second - first >= (first - day(0, "09:00")) * 2 && third - second >= (second - first) * 2
    );
    assert_eq!(story.requests.len(), 3);

    story.handle(Event::Incoming(Incoming::Reaction {
        from: ANA,
        chat: ChatId::Dm(ANA),
        emoji: "👍".to_owned(),
    }));
    assert!(story.pass("3d").openers().len() > 3);
}

#[test]
fn small_talk_cannot_crowd_out_a_plan() {
    let mut story = Story::new("").with_ana();
    story.say(ANA, "driving test on march 29th at 10am");
    let openers = story.pass("60d").openers();
    assert_eq!(openers.len(), 3);
    assert_has(&openers[2].message.text, "driving test");
}

#[test]
fn however_many_plans_ripen_there_are_two_openers_a_day_at_most() {
    let mut story = Story::new("").with_ana();
    for plan in ["exam", "dentist", "interview", "concert"] {
        story.say(ANA, &format!("{plan} tomorrow at 9am"));
    }
    let times: Vec<_> = story.pass("5d").openers().iter().map(|sent| sent.at).collect();
    assert_eq!(times.len(), 3);
    assert!(
        times[1] - times[0] >= Duration::minutes(30) && times[2] - times[0] >= Duration::days(1)
    );
}

#[test]
fn plain_requests_and_snooze_are_kept_and_confirmed() {
    for (request, line, silent_days) in [
        ("stop messaging me", "I won't write first", 30),
        ("别再找我了", "不会再主动找你", 30),
        ("/reachout off", "I won't write first", 30),
        ("/snooze 5d", "until Sat 6 Mar, 09:00", 5),
    ] {
        let mut story = Story::new(MODEL).with_ana();
        story.say(ANA, "exam tomorrow at 3pm");
        assert_has(&story.say(ANA, request), line);
        assert_eq!(story.at(day(silent_days, "09:00")).openers(), [], "{request}");
        assert_eq!(story.requests.len(), 1);
        assert_eq!(story.pass("4d").openers().is_empty(), silent_days == 30);
    }
}

#[test]
fn someone_eight_hours_ahead_hears_nothing_until_their_day() {
    let mut story = Story::new("");
    story.say(ANA, "/timezone +8");
    story.say(ANA, "/reachout on");
    // It is over at 03:50 on their clock, and 19:50 on the companion's.
    story.say(ANA, "flight tomorrow at 1:50am");
    story.pass("10d");
    assert_eq!(story.openers_on("flight").len(), 1);
    assert!(story.openers().iter().all(|sent| (8..22).contains(&((sent.at.hour() + 8) % 24))));
}

#[test]
fn usual_quiet_hours_give_way_to_a_night_owl_but_hours_that_they_set_never_do() {
    let late_openers = |command| {
        let mut story = Story::new("persona = { bedtime = '03:00', wake = '11:00' }").with_ana();
        story.say(ANA, command);
        for night in 0..21 {
            story.at(day(night, "23:40")).say(ANA, "ok");
        }
        story.openers().iter().filter(|sent| !(8..22).contains(&sent.at.hour())).count()
    };
    assert!(late_openers("/status") > 0);
    assert_eq!(late_openers("/quiet 22:00-08:00"), 0);
}

#[test]
fn quiet_hours_without_a_zone_are_kept_by_not_writing_at_all() {
    let mut story = Story::new("");
    story.say(ANA, "/reachout on");
    assert_has(&story.say(ANA, "/quiet 22:00-08:00"), "/timezone");
    assert_eq!(story.pass("7d").openers(), []);
}

#[test]
fn a_thought_that_expires_in_quiet_hours_lapses_once() {
    let mut story = Story::new("").with_ana();
    story.say(ANA, "exam today at 11am");
    story.say(ANA, "/quiet 06:00-05:00");
    story.pass("10d");
    let lapses = |entry: &&Entry| {
        matches!(entry.happening, Happening::Held { reason: Reason::Happened, retry_at: None, .. })
    };
    assert_eq!(story.journal.iter().filter(lapses).count(), 1);
    story.say(ANA, "/quiet off");
    assert_eq!(story.pass("5d").openers_on("exam"), []);
}

#[test]
fn someone_who_blocked_it_gets_no_retry_and_no_opener_until_they_write() {
    let mut story = Story::new("").with_ana();
    story.platform = Box::new(|_| Some(Delivery::Unreachable));
    assert_eq!(story.pass("20d").openers().len(), 1);
    story.platform = Box::new(|_| Some(Delivery::Sent));
    story.say(ANA, "hi");
    assert!(story.pass("3d").openers().len() > 1);
}

#[test]
fn how_often_one_person_hears_from_it_does_not_depend_on_how_many_it_knows() {
    let heard_by_ana = |others: i64| {
        let mut story = Story::new("").with_ana();
        for number in 0..others {
            story.say(AccountId::new(Platform::Discord, number), "/reachout on");
        }
        let to_ana = |sent: &Sent| (sent.message.place.chat == ChatId::Dm(ANA)).then_some(sent.at);
        story.pass("20d").openers().iter().filter_map(to_ana).collect::<Vec<_>>()
    };
    assert_eq!((heard_by_ana(0).len(), heard_by_ana(30)), (3, heard_by_ana(0)));
}

#[test]
fn a_changed_timezone_moves_the_learned_hours_at_once() {
    let mut story = Story::new("").with_ana();
    for evening in 0..14 {
        story.at(day(evening, "19:20")).say(ANA, "ok");
    }
    story.say(ANA, "/timezone +8");
    assert_has(&story.say(ANA, "/memory"), "around at 19:00");
    let moved = story.now();
    let next = story.pass("5d").openers().into_iter().find(|sent| sent.at > moved).unwrap();
    assert!((9..=12).contains(&next.at.hour()), "{next:?}");
}
