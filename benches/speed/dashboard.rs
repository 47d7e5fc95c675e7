//! How long the dashboard's pages take.

use std::time::Duration;

use anyhow::Result;

use crate::rig::Rig;

const PAGES: [&str; 11] = [
    "/",
    "/people",
    "/people?person=telegram:100007",
    "/people/collected",
    "/decisions",
    "/decisions?page=40",
    "/decisions?person=telegram:100007",
    "/opinion",
    "/memory",
    "/memory?group_id=telegram:100007&q=today",
    "/health",
];

/// These rank everyone who has written that day, which here is the whole crowd.
const BY_PERSON: [&str; 2] = ["/cost", "/metrics"];

/// It reads every name.
pub fn search_by_name(rig: &Rig) -> Result<Duration> {
    Ok(rig.visit("/people?person=nobody")?.1)
}

pub fn cost_by_person(rig: &Rig) -> Result<Duration> {
    slowest(rig, &BY_PERSON)
}

pub fn slowest_other_page(rig: &Rig) -> Result<Duration> {
    slowest(rig, &PAGES)
}

/// Each is asked for once, so none finds its records in the cache by having been seen before.
fn slowest(rig: &Rig, pages: &[&str]) -> Result<Duration> {
    pages.iter().try_fold(Duration::ZERO, |slowest, page| Ok(rig.visit(page)?.1.max(slowest)))
}
