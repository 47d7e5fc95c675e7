//! Whether this machine has the disk and the memory, said before either runs out.

use std::path::Path;

use anyhow::{Result, ensure};
use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::protocol::Role;

/// Elsewhere candle multiplies, and keeps each matrix in a second layout.
pub const COPIES_OF_CHAT_WEIGHTS: u64 = if cfg!(target_arch = "x86_64") { 1 } else { 2 };

pub fn gigabytes(bytes: u64) -> String {
    match bytes {
        ..1_000_000_000 => format!("{} MB", bytes.div_ceil(1_000_000)),
        _ => format!("{:.1} GB", bytes as f64 / 1e9),
    }
}

pub fn check_disk(folder: &Path, needed: u64) -> Result<()> {
    let disk = rustix::fs::statvfs(folder)?;
    let free = disk.f_bavail.saturating_mul(disk.f_frsize);
    ensure!(
        needed <= free,
        "it needs {} of disk, and {} has {} free; make room, or set local.dir",
        gigabytes(needed),
        folder.display(),
        gigabytes(free)
    );
    Ok(())
}

/// `weights` is their size as they are loaded. A machine that does not tell is taken to have enough.
pub fn check_memory(role: Role, weights: u64) -> Result<()> {
    let needed = match role {
        Role::Chat => weights.saturating_mul(COPIES_OF_CHAT_WEIGHTS).saturating_add(weights / 3),
        _ => weights.saturating_mul(2),
    };
    let free = free_memory().unwrap_or(u64::MAX);
    ensure!(
        needed <= free,
        "it needs {} of memory, and {} is free",
        gigabytes(needed),
        gigabytes(free)
    );
    Ok(())
}

fn free_memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let own = sysinfo::get_current_pid().ok()?;
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[own]),
        false,
        ProcessRefreshKind::nothing(),
    );
    // A cgroup's own count of what is free leaves out cached files, which give way.
    let in_container = system
        .process(own)
        .and_then(Process::cgroup_limits)
        .map(|it| it.total_memory.saturating_sub(it.rss));
    [Some(system.available_memory()), in_container].into_iter().flatten().filter(|&it| it > 0).min()
}
