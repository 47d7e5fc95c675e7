//! Restarts, time off, jumping clocks and changed settings.

use Category::*;

use super::*;

fn slept(happened: &[Happening]) -> Vec<Span> {
    let night = |h: &Happening| if let Happening::Slept(night) = h { Some(*night) } else { None };
    happened.iter().filter_map(night).collect()
}

#[test]
fn a_year_of_restarts_changes_nothing_and_the_record_stays_small() {
    let setup = "[persona]\ntimezone = 'Europe/Berlin'\ninterests = ['swimming', 'kites']";
    let mut steady = Sim::new(setup, 9, MONDAY);
    let mut restarted = steady.clone();
    steady.pass_days(365);
    let mut largest = 0;
    while restarted.life.next_wake() <= steady.now {
        restarted.wake();
        let stored = serde_json::to_string(&restarted.life).unwrap();
        largest = largest.max(stored.len());
        restarted.life = serde_json::from_str(&stored).unwrap();
    }
    assert!(restarted.log == steady.log && restarted.life == steady.life);
    assert!(largest < 3 * 1024, "{largest} bytes");
}

#[test]
fn waking_early_or_twice_does_nothing() {
    let mut sim = Sim::new("", 2, MONDAY);
    for _ in 0..60 {
        sim.wake();
        let before = sim.life.clone();
        for at in [sim.now, sim.now - minutes(10), before.next_wake() - Duration::milliseconds(1)] {
            assert_eq!(sim.jump(at), []);
            assert_eq!(sim.life, before);
        }
    }
}

#[test]
fn an_activity_goes_on_after_a_short_absence() {
    let mut sim = Sim::with_plans("", &[(Work, 0, 180)]);
    sim.address(Address { urgency: 1.0, closeness: 1.0, ..Address::default() });
    assert_eq!(sim.jump(sim.now + minutes(60)), []);
    sim.pass(120);
    assert_eq!(sim.done(), [(0, 180)]);
}

#[test]
fn what_fell_due_while_it_was_off_did_not_happen() {
    let mut sim = Sim::with_plans("", &[(Work, 0, 60), (Walk, 90, 60), (Study, 300, 60)]);
    sim.jump(sim.now + minutes(120));
    assert_eq!(sim.changes(), [(Change::Cancelled, Reason::Missed)]);
    sim.pass(240);
    assert_eq!(sim.done(), [(0, 60), (300, 60)]);
}

#[test]
fn a_week_off_is_left_empty() {
    let mut sim = Sim::with_plans("", &[(Work, 0, 60), (Walk, 90, 60)]);
    let happened = sim.jump("2027-03-08T03:00:00Z".parse().unwrap());
    assert!(matches!(
        happened[..],
        [Happening::ActivityOver { .. }, Happening::PlanChanged { .. }]
    ));
    assert_eq!(sim.life.timeline(), []);
    let back = sim.now;
    assert_eq!(slept(&sim.wake())[0].start, back);
    assert!(sim.life.plans().count() > 0);
}

#[test]
fn a_clock_set_back_neither_freezes_it_nor_reuses_numbers() {
    let mut sim = Sim::new("", 4, MONDAY);
    sim.pass_days(3);
    let last = sim.life.timeline().last().unwrap().number;
    let happened = sim.jump(sim.now - Duration::days(400));
    assert!(happened.iter().all(|h| matches!(h, Happening::PlanChanged { .. })));
    assert_eq!(sim.life.timeline(), []);
    sim.pass_days(1);
    assert_eq!(sim.life.timeline()[0].number, last + 1);
}

#[test]
fn a_new_zone_takes_effect_at_once() {
    let mut sim = Sim::with_plans("", &[(Work, 0, 180), (Walk, 200, 60)]);
    sim.pass(30);
    sim.setup.persona.timezone = "Pacific/Auckland".parse().unwrap();
    sim.jump(sim.now);
    assert!(matches!(sim.doing(), Doing::Asleep { .. }));
    assert_eq!(sim.done(), [(0, 30)]);
    assert_eq!(sim.changes(), [(Change::Cancelled, Reason::NewSchedule)]);

    let fell_asleep = sim.now;
    sim.pass(60);
    sim.setup.persona.timezone = crate::chat::Tz::UTC;
    assert_eq!(slept(&sim.jump(sim.now)), [Span::new(fell_asleep, sim.now)]);
    assert!(sim.life.plans().count() > 0);
}

#[test]
fn a_later_waking_time_lengthens_the_same_night() {
    let mut sim = Sim::new("", 1, "2027-03-01T03:00:00Z");
    sim.setup = Setup::parse("persona.wake = '10:00'");
    assert_eq!(sim.jump(sim.now + minutes(60)), []);
    assert!((400..=440).contains(&slept(&sim.wake())[0].length().num_minutes()));
}

#[test]
fn clock_changes_shorten_and_lengthen_the_night() {
    for (start, hours) in [("2027-03-27T12:00:00Z", 7), ("2027-10-30T12:00:00Z", 9)] {
        let mut sim = Sim::new("persona.timezone = 'Europe/Berlin'", 1, start);
        sim.pass_days(1);
        assert!((slept(&sim.log)[0].length() - Duration::hours(hours)).abs() <= minutes(40));
    }
}
