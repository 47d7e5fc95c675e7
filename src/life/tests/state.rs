//! Moods, boredom, after-effects and daydreams.

use Category::*;

use super::*;

#[test]
fn it_is_bored_after_thirty_minutes_with_nothing_to_do() {
    let mut sim = Sim::with_plans("", &[(Work, 0, 60)]);
    sim.pass(75);
    sim.life.overhear(sim.now);
    sim.pass(14);
    let before = sim.state();
    assert_eq!(sim.doing(), Doing::Free { bored: false });
    sim.pass(1);
    assert_eq!(sim.doing(), Doing::Free { bored: true });
    assert!(sim.state().boredom > before.boredom);
    assert!(sim.state().wish_for_company > before.wish_for_company);
    sim.life.converse(sim.now, 0.5);
    assert!(sim.state().wish_for_company < before.wish_for_company);
}

#[test]
fn the_night_has_its_edges() {
    let mut sim = Sim::with_plans("", &[]);
    let Span { start: bedtime, end: morning } = sim.life.day.night();
    for (at, expected) in [
        (bedtime - minutes(5), Doing::AboutToSleep { morning }),
        (bedtime, Doing::Asleep { morning }),
        (morning, Doing::JustAwake { until: morning + minutes(15) }),
    ] {
        sim.run_until(at);
        assert_eq!(sim.doing(), expected);
        assert!(sim.state().sleepiness > 0.6 && !sim.life.is_free_at(at));
    }
}

#[test]
fn activities_leave_their_mark() {
    let after = |plans: &[_]| {
        let mut sim = Sim::with_plans("", plans);
        sim.pass(60);
        sim.state()
    };
    let unchanged = after(&[]);
    assert!(after(&[(Meal, 0, 45)]).energy > unchanged.energy);
    assert!(after(&[(Leisure, 0, 60)]).mood > unchanged.mood);
    assert!(after(&[(Work, 0, 60)]).energy < unchanged.energy);
    assert!(after(&[(Training, 0, 60)]).energy < unchanged.energy);
}

#[test]
fn only_something_it_did_is_given_as_a_cause() {
    let mut sim = Sim::with_plans("", &[(Leisure, 0, 180)]);
    sim.life.inner.temper = 0.2;
    assert_eq!(sim.life.notable_mood(sim.now), None);
    let mut flattered = sim.clone();
    (0..5).for_each(|_| flattered.life.treat(sim.now, 1.0));
    assert_eq!(flattered.life.notable_mood(sim.now).unwrap().cause, None);
    sim.pass(180);
    assert_eq!(sim.life.notable_mood(sim.now).unwrap().cause, sim.life.timeline().last());
}

#[test]
fn treatment_moves_its_mood_only_within_the_daily_total() {
    for warmth in [1.0, -1.0, f32::INFINITY] {
        let mut sim = Sim::with_plans("", &[]);
        (0..100).for_each(|_| sim.life.treat(sim.now, warmth));
        assert!((sim.state().mood - 0.5 * warmth.signum()).abs() < 0.001);
    }
}

#[test]
fn a_very_bad_mood_makes_it_withdraw_but_rudeness_does_not() {
    for (temper, withdraws) in [(-0.7, true), (-0.5, false)] {
        let mut sim = Sim::with_plans("", &[(Commute, 0, 30)]);
        sim.life.inner.temper = temper;
        (0..100).for_each(|_| sim.life.treat(sim.now, -1.0));
        sim.pass(30);
        assert_eq!(matches!(sim.doing(), Doing::Withdrawn { .. }), withdraws);
        assert_eq!(sim.life.is_free_at(sim.now), !withdraws);
        sim.pass(90);
        assert!(sim.life.is_free_at(sim.now));
    }
}

#[test]
fn it_drifts_off_in_a_quarter_of_its_quiet_lulls() {
    let mut before = Sim::with_plans("", &[(Meal, 0, 30)]);
    before.pass(45);
    let drifts = |seed, last_message| {
        let mut life = Life { seed, ..before.life.clone() };
        life.overhear(last_message);
        life.advance(life.next_wake(), before.setup.context());
        life.daydream.is_some()
    };
    let count = |last_message| (0..2000).filter(|&seed| drifts(seed, last_message)).count();
    assert!((450..=550).contains(&count(before.now - minutes(60))));
    assert_eq!(count(before.now), 0);
}

#[test]
fn being_addressed_ends_a_daydream() {
    let mut sim = Sim::with_plans("", &[]);
    sim.life.daydream = Some(Span::lasting(sim.now, minutes(30)));
    sim.pass(10);
    assert!(matches!(sim.doing(), Doing::Daydreaming { .. }));
    assert_eq!(sim.address(Address::default()).reply_at, sim.now);
    let entry = sim.life.today().last().unwrap();
    assert_eq!(entry.span.length(), minutes(10));
    assert_eq!(entry.describe(&WORDS, Language::ENGLISH), "daydreaming");
}
