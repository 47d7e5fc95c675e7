//! One store, grown tenfold twice by real messages, and what each size costs.

use anyhow::Result;
use walkdir::WalkDir;

use crate::{
    dashboard,
    rig::{REPLY, Rig, milliseconds, people},
    stand_ins::Platform,
    table::{Target, row, single},
    waits,
};

const AT_ONCE: usize = 1000;
/// Of each kind, for a cost.
const SAMPLES: usize = 3;
const MEMORY_TARGET: Target = Target::AtMost(150.0);
const PAGE_TARGET: Target = Target::AtMost(100.0);
const DISK_TARGET: Target = Target::AtMost(6.0);
/// Time enough for all to be set before the first is due.
const REMINDER: &str = "/remind in 10 seconds stretch";

/// Starts are in seconds, the page in milliseconds, costs in those of CPU, memory in megabytes,
/// and the disk in kilobytes a person.
struct Costs {
    first_start: f64,
    later_start: f64,
    peak_memory: f64,
    disk: f64,
    slowest_page: f64,
    cost_by_person: f64,
    search_by_name: f64,
    message: f64,
    wake: f64,
}

pub fn grow_to(size: i64) -> Result<()> {
    let (mut rig, everyone) = (Rig::new(), people(size));
    let (mut stages, mut known) = (Vec::new(), 0);
    for count in [everyone.len() / 100, everyone.len() / 10, everyone.len()] {
        stages.push(stage(&mut rig, &everyone[..count], known)?);
        known = count;
    }
    let each = |figure: fn(&Costs) -> f64| [1, 2].map(|stage| figure(&stages[stage]));
    let growth = |cost: fn(&Costs) -> f64| [1, 2].map(|n| cost(&stages[n]) / cost(&stages[n - 1]));
    let name = format!("Start to ready with {size} people, s");
    row(&name, each(|it| it.later_start), Target::AtMost(1.0));
    let name = "The same, straight after the run in which they joined";
    row(name, each(|it| it.first_start), Target::AtMost(1.0));
    row("Peak resident memory with them, MB", each(|it| it.peak_memory), MEMORY_TARGET);
    row("Disk for a person with one exchange, KB", each(|it| it.disk), DISK_TARGET);
    row("The dashboard's Cost page or metrics, ms", each(|it| it.cost_by_person), PAGE_TARGET);
    row("Its slowest other page, ms", each(|it| it.slowest_page), PAGE_TARGET);
    row("Its search for a name, ms", each(|it| it.search_by_name), Target::None);
    row("A message and its reply, ms of CPU", each(|it| it.message), Target::None);
    row("The same, against a tenth of the people", growth(|it| it.message), Target::AtMost(1.5));
    row("A wake and its reminder, ms of CPU", each(|it| it.wake), Target::None);
    row("The same, against a tenth of the people", growth(|it| it.wake), Target::AtMost(1.5));
    // Only now, since it would leave the next size a tidier store than use does.
    rig.start("");
    waits::behind_upkeep(&rig)?;
    single("Peak resident memory meanwhile, MB", rig.megabytes("VmHWM")?, MEMORY_TARGET);
    single("Disk for a person afterwards, KB", kilobytes_each(&rig, &everyone)?, DISK_TARGET);
    Ok(())
}

fn stage(rig: &mut Rig, crowd: &[i64], known: usize) -> Result<Costs> {
    // Otherwise all their conversations would wait for a lull together, as no real ones do.
    rig.start("extract = false");
    for newcomers in crowd[known..].chunks(AT_ONCE) {
        newcomers.iter().for_each(|&person| rig.telegram.dm(person, "/reachout on"));
        rig.talk(newcomers, Rig::write_on_telegram)?;
    }
    let mut peak_memory = rig.megabytes("VmHWM")?;
    rig.stop()?;
    let disk = kilobytes_each(rig, crowd)?;
    let first_start = rig.start("").as_secs_f64();
    let (message, wake) = (least_cost(rig, crowd, message)?, least_cost(rig, crowd, wake)?);
    peak_memory = peak_memory.max(rig.megabytes("VmHWM")?);
    rig.stop()?;
    let later_start = rig.start("").as_secs_f64();
    let slowest_page = milliseconds(dashboard::slowest_other_page(rig)?);
    let cost_by_person = milliseconds(dashboard::cost_by_person(rig)?);
    let search_by_name = milliseconds(dashboard::search_by_name(rig)?);
    rig.stop()?;
    Ok(Costs {
        first_start,
        later_start,
        peak_memory,
        disk,
        slowest_page,
        cost_by_person,
        search_by_name,
        message,
        wake,
    })
}

/// Each sample is spread evenly over the crowd. Other work on the machine only adds to a cost.
fn least_cost(
    rig: &mut Rig,
    crowd: &[i64],
    cost: fn(&mut Rig, &[i64]) -> Result<f64>,
) -> Result<f64> {
    // An odd step takes in both languages.
    let (step, mut least) = ((crowd.len() / AT_ONCE).saturating_sub(1) | 1, f64::INFINITY);
    for first in 0..SAMPLES {
        let sample: Vec<_> =
            crowd.iter().copied().skip(first).step_by(step).take(AT_ONCE).collect();
        least = least.min(cost(rig, &sample)? / sample.len() as f64);
    }
    Ok(least)
}

fn message(rig: &mut Rig, people: &[i64]) -> Result<f64> {
    let clock = rig.cpu_clock()?;
    people.iter().for_each(|&person| rig.write_on_telegram(person));
    rig.wait_for(people.len(), REPLY)?;
    Ok(milliseconds(clock.elapsed()?))
}

fn wake(rig: &mut Rig, people: &[i64]) -> Result<f64> {
    people.iter().for_each(|&person| rig.telegram.dm(person, REMINDER));
    // The errand is all that the receipts of both languages share.
    rig.wait_for(people.len(), "stretch")?;
    let clock = rig.cpu_clock()?;
    rig.wait_for(people.len(), "⏰")?;
    Ok(milliseconds(clock.elapsed()?))
}

fn kilobytes_each(rig: &Rig, crowd: &[i64]) -> Result<f64> {
    let sizes =
        WalkDir::new(rig.bot.path("data/store")).into_iter().map(|it| Ok(it?.metadata()?.len()));
    Ok(sizes.sum::<Result<u64>>()? as f64 / 1e3 / crowd.len() as f64)
}
