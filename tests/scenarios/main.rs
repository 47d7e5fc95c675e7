//! The whole mind in simulated time. Each test is a short story that begins on a Monday morning.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod access;
mod acts;
mod awareness;
mod backfill;
mod backlog;
mod built_in;
mod busy_group;
mod clock;
mod commands;
mod cost;
mod crisis_answers;
mod data;
mod embeddings;
mod enclosures;
mod faults;
mod folders;
mod friends;
mod gates;
mod groups;
mod layout;
mod long_jobs;
mod lookups;
mod memory;
mod mirror;
mod model;
mod notices;
mod openers;
mod own_day;
mod owners;
mod personas;
mod plans;
mod privacy;
mod provider;
mod reminders;
mod restraint;
mod safety;
mod second_opinion;
mod small_model;
mod speaking;
mod stickers;
mod story;
mod turns;
mod why;
