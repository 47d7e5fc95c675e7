//! The built-in models: fetched from a stand-in hub, and run in the binary's own child processes.

mod fetching;
mod hub;
mod real;
mod running;
mod toy;

use std::fs;

use crate::{
    harness::Bot,
    scene::{ANA, BO, Scene},
    stand_ins::Platform,
};

/// With `[local]` alone. `more` goes on from the end of that table.
fn configure<P: Platform>(scene: &Scene<P>, more: &str) {
    let people = [ANA, BO].map(P::entry);
    let platform = scene.platform.config();
    scene.bot.configure(&format!(
        "[access]\npeople = {people:?}\n[conversation]\ndebounce_ms = 0\n{platform}[local]\n{more}"
    ));
}

fn children(bot: &Bot) -> Vec<i32> {
    let child = |process: fs::DirEntry| {
        let status = fs::read_to_string(process.path().join("status")).ok()?;
        let is_ours =
            status.contains(&format!("\nPPid:\t{}\n", bot.pid())) && !status.contains("zombie");
        process.file_name().to_str()?.parse().ok().filter(|_| is_ours)
    };
    fs::read_dir("/proc").unwrap().flatten().filter_map(child).collect()
}
