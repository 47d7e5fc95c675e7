//! A year of talk under a retention of 30 days, in which nothing may go on growing.

use std::collections::BTreeMap;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::folders::folder;

const SETTINGS: &str = "memory.retention = '30d'\nmodel.daily_calls = 100000";
const REGULARS: i64 = 100;
/// Rings of a fixed number of entries, which take longer than the retention to fill.
const RINGS: [(&str, usize, usize); 2] = [("journal", 100, 100), ("decision", 0, 4040)];

#[derive(Clone, Copy, Debug, Default)]
struct Size {
    records: usize,
    bytes: usize,
}

/// By kind. An entry of the index of people counts with its record.
fn sizes(story: &Story) -> BTreeMap<String, Size> {
    let mut sizes = BTreeMap::<_, Size>::new();
    for line in story.stored().lines().filter_map(|line| line.strip_prefix(r#"{"key":""#)) {
        let is_index = line.starts_with("about/");
        let kind = line.split('/').nth(if is_index { 2 } else { 0 }).unwrap();
        let size = sizes.entry(kind.to_owned()).or_default();
        size.records += usize::from(!is_index);
        size.bytes += line.len();
    }
    sizes
}

fn bytes_outside_the_rings(sizes: &BTreeMap<String, Size>) -> usize {
    let others = sizes.iter().filter(|(kind, _)| RINGS.iter().all(|ring| ring.0 != *kind));
    others.map(|(_, size)| size.bytes).sum()
}

/// Regulars write once a week, and a quarter of them let it write first. The others write every
/// eighth week, so that all they said has expired by then. Every fifth person writes in a group.
fn live_a_year(store: Store, people: i64, mut each_month: impl FnMut(i64, &Story)) {
    let mut story = Story::over(store, &settings(SETTINGS), 1, day(0, "00:00")).with_a_note_taker();
    let mut dice = ChaCha8Rng::seed_from_u64(1);
    let mut sizes_by_month = Vec::new();
    for today in 0..365 {
        for number in (today % 7..people).step_by(7) {
            let is_regular = number < REGULARS;
            if !is_regular && today / 7 % 8 != number % 8 {
                continue;
            }
            let person = AccountId::new(Platform::Discord, 1000 + number);
            let chat = match number % 5 {
                4 => ChatId::Group(GroupId::new(Platform::Discord, number % 50)),
                _ => ChatId::Dm(person),
            };
            let time = day(today, "09:00") + Duration::seconds(number * 12 * 3600 / people);
            story.at(time);
            if today < if is_regular { 7 } else { 56 } {
                let consents = is_regular && number % 4 == 0;
                story.say(person, "/timezone UTC");
                story.say(person, if consents { "/reachout on" } else { "/reachout off" });
                story.say_in(chat, person, "I live in Bergen");
            }
            let word = format!("week{}x", today / 7);
            let text = match dice.random_range(0..6) {
                0 => format!("I live in Town{today}"),
                1 => format!("{word} exam tomorrow at 3pm"),
                2 => format!("I'm so stressed about {word}"),
                3 => format!("I decided to sell {word}"),
                4 => "remind me in 2 days to stretch".to_owned(),
                _ => format!("what do you think of {word}?"),
            };
            story.say_in(chat, person, &text);
        }
        // The story's own notes would grow without end.
        *story = Surroundings::default();
        story = story.with_a_note_taker();
        if today % 30 == 29 {
            sizes_by_month.push(sizes(&story));
            each_month(today / 30 + 1, &story);
        }
    }

    let (early, late) = (&sizes_by_month[3], sizes_by_month.last().unwrap());
    let (before, after) = (bytes_outside_the_rings(early), bytes_outside_the_rings(late));
    assert!(after * 100 < before * 120, "{before} to {after}: {early:?} grew to {late:?}");
    for (kind, for_each_person, for_all) in RINGS {
        assert!(late[kind].records <= for_each_person * people as usize + for_all, "{kind}");
    }
    let stored = story.stored();
    // A plan is kept until a week after its time.
    (0..45).for_each(|week| assert_lacks_in_any_line(&stored, &format!("week{week}x")));
    assert_has(&stored, "week51x");
    story.store().audit();
}

#[track_caller]
fn assert_lacks_in_any_line(stored: &str, words: &str) {
    stored.lines().for_each(|line| assert_lacks(line, words));
}

#[test]
fn a_year_with_a_few_people_leaves_the_store_no_larger_than_four_months_do() {
    live_a_year(Store::in_memory(), 10, |_, _| ());
}

#[test]
#[ignore = "takes many minutes"]
fn a_year_with_a_thousand_people_is_bounded_on_the_disk_and_in_memory() {
    let (_dir, folder) = folder();
    let mut months = Vec::new();
    live_a_year(folder.open_or_create().unwrap(), 1000, |month, story| {
        let files = walkdir::WalkDir::new(&folder.data_dir).into_iter();
        let disk: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let resident = status.split("RssAnon:").nth(1).unwrap().split_whitespace().next().unwrap();
        let (disk, resident) = (disk >> 20, resident.parse::<u64>().unwrap() >> 10);
        let sizes = sizes(story);
        let all = sizes.values().map(|size| size.bytes).sum::<usize>() >> 20;
        let rest = bytes_outside_the_rings(&sizes) >> 20;
        println!(
            "month {month}: records {all} MiB ({rest} outside the rings), disk {disk} MiB, memory {resident} MiB"
        );
        months.push((disk, resident));
    });
    // The file swells between rewrites, so halves of the year are compared at their largest.
    let (disk, resident): (Vec<_>, Vec<_>) = months.into_iter().unzip();
    for sizes in [disk, resident] {
        let [first, second] = [&sizes[..6], &sizes[6..]].map(|half| *half.iter().max().unwrap());
        assert!(second * 100 < first * 120, "{sizes:?}");
    }
}
