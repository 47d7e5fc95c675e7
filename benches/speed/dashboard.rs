//! How long the dashboard's pages take.

use std::time::Duration;

use anyhow::Result;

use crate::rig::Rig;

const PAGES: [&str; 13] = [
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
    "/cost",
    "/health",
    "/metrics",
];

/// It reads every name.
pub fn search_by_name(rig: &Rig) -> Result<Duration> {
    Ok(rig.visit("/people?person=nobody")?.1)
}

/// Each is asked for once, so none finds its records in the cache by having been seen before.
pub fn slowest_page(rig: &Rig) -> Result<Duration> {
    PAGES.iter().try_fold(Duration::ZERO, |slowest, page| Ok(rig.visit(page)?.1.max(slowest)))
}
