//! Fed only by the actor, so that systemd restarts a bot whose mind is stuck.

use std::time::{Duration, Instant};

use sd_notify::NotifyState;

pub struct Watchdog {
    pub every: Duration,
    fed: Instant,
}

impl Watchdog {
    pub fn from_environment() -> Option<Self> {
        sd_notify::watchdog_enabled().map(|limit| Self { every: limit / 4, fed: Instant::now() })
    }

    pub fn feed(&mut self) {
        if self.fed.elapsed() >= self.every {
            self.fed = Instant::now();
            let _unheard = sd_notify::notify(&[NotifyState::Watchdog]);
        }
    }
}
