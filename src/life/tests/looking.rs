//! The look ten minutes before: one scenario for each outcome.

use Category::*;

use super::*;

/// Talks through the look at the first plan, and lives on until bedtime.
fn absorbed(absorption: f32, plans: &[(Category, i64, i64)]) -> Sim {
    let mut sim = Sim::with_plans("", plans);
    sim.pass(plans[0].1 - 11);
    sim.life.converse(sim.now, absorption);
    sim.run_until(sim.life.day.bedtime());
    sim
}

#[test]
fn it_looks_ten_minutes_before() {
    let mut sim = Sim::with_plans("", &[(Work, 30, 120)]);
    sim.pass(19);
    sim.life.converse(sim.now, 0.7);
    assert_eq!(sim.life.next_wake(), sim.now + minutes(1));
    assert_eq!(sim.wake().len(), 1);
}

#[test]
fn deeply_absorbed_it_moves_something_unimportant_an_hour_on() {
    let sim = absorbed(0.9, &[(Leisure, 30, 90)]);
    assert_eq!(sim.changes(), [(Change::Moved, Reason::Conversation)]);
    assert_eq!(sim.done(), [(90, 90)]);
}

#[test]
fn a_move_that_would_clash_is_not_made() {
    let sim = absorbed(0.9, &[(Leisure, 30, 90), (Study, 150, 90)]);
    assert_eq!((sim.changes(), sim.done()), (vec![], vec![(30, 90), (150, 90)]));
}

#[test]
fn absorbed_it_puts_things_off_and_what_follows_slips() {
    for (absorption, category) in [(0.7, Leisure), (0.7, Work), (0.9, Work)] {
        let sim = absorbed(absorption, &[(category, 30, 90), (Study, 125, 90)]);
        let reasons = [Reason::Conversation, Reason::RunningLate];
        assert_eq!(sim.changes(), reasons.map(|reason| (Change::PutOff, reason)));
        let start = sim.done()[0].0;
        assert!((40..=60).contains(&start));
        assert_eq!(sim.done(), [(start, 90), (start + 95, 90)]);
    }
}

#[test]
fn somewhat_absorbed_it_shortens_only_what_matters() {
    assert_eq!(absorbed(0.4, &[(Work, 30, 200)]).done(), [(30, 140)]);
    assert_eq!(absorbed(0.4, &[(Leisure, 30, 200)]).done(), [(30, 200)]);
    assert_eq!(absorbed(0.2, &[(Work, 30, 200)]).done(), [(30, 200)]);
}

#[test]
fn spent_and_miserable_it_drops_what_does_not_matter() {
    for (category, energy, temper, is_dropped) in [
        (Leisure, 0.1, -0.8, true),
        (Work, 0.1, -0.8, false),
        (Leisure, 0.9, -0.8, false),
        (Leisure, 0.1, 0.0, false),
    ] {
        let mut sim = Sim::with_plans("", &[(category, 30, 90)]);
        (sim.life.inner.energy, sim.life.inner.temper) = (energy, temper);
        sim.pass(180);
        assert_eq!(sim.done().is_empty(), is_dropped);
        assert_eq!(sim.changes() == [(Change::Dropped, Reason::NoEnergy)], is_dropped);
    }
}

#[test]
fn what_is_moved_to_a_bad_hour_is_cancelled() {
    for (plan, reason) in [
        ((Walk, 450, 60), Reason::UnreasonableHour),
        ((Other, 560, 30), Reason::UnreasonableHour),
        ((Leisure, 540, 100), Reason::NearBedtime),
    ] {
        let sim = absorbed(0.9, &[plan]);
        let moved = (Change::Moved, Reason::Conversation);
        assert_eq!(sim.changes(), [moved, (Change::Cancelled, reason)]);
        assert_eq!(sim.done(), []);
    }
}
