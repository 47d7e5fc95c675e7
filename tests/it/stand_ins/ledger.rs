//! What a platform has seen the bot do, and the trouble it has in store for it.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, mpsc},
    thread,
    time::{Duration, Instant},
};

use axum::{
    http::StatusCode,
    response::{IntoResponse, Response},
};

use super::Played;
use crate::harness::{wait_for, wait_until};

/// A message of the bot's that people can see.
#[derive(Clone, Debug, Default)]
pub struct Sent {
    pub id: i64,
    pub chat: i64,
    /// As it went over the wire.
    pub text: String,
    /// The spans that show in bold.
    pub bold: Vec<String>,
    pub pinged: Vec<String>,
    /// Each button's command.
    pub buttons: Vec<String>,
    /// Its name and its content.
    pub file: Option<(String, String)>,
    pub voice: Option<Played>,
    pub sticker: Option<String>,
    pub reply_to: Option<i64>,
    pub topic: Option<i64>,
    /// Only the person who asked sees it.
    pub is_ephemeral: bool,
}

/// What becomes of one attempt to send.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    RateLimited,
    HangsBeforeAccepting,
    HangsAfterAccepting,
    /// A proxy on the way back garbles the answer.
    FailsAfterAccepting,
    /// A gateway answers with this status.
    StatusAfterAccepting(u16),
}

/// An attempt that the platform accepted, which on Discord may be a repeat that does not show.
#[derive(Clone, Debug)]
pub struct Accepted {
    pub chat: i64,
    pub text: String,
    pub arrived: Instant,
    /// When the answer was handed to the connection.
    pub confirmed: Arc<OnceLock<Instant>>,
}

/// What is to happen between accepting an attempt and answering it.
pub(super) struct Admission {
    fault: Option<Fault>,
    delay: Duration,
    confirmed: Arc<OnceLock<Instant>>,
}

/// Why a platform turns a well-formed message away.
pub enum Refusal {
    Blocked,
    RateLimited,
}

#[derive(Default)]
pub struct Ledger(Mutex<Entries>);

#[derive(Default)]
pub struct Entries {
    pub sent: Vec<Sent>,
    /// The chat and the text of each attempt to send, whatever came of it.
    pub attempts: Vec<(i64, String)>,
    pub accepted: Vec<Accepted>,
    /// From accepting a message to saying so.
    pub confirms_after: Duration,
    pub typing_in: HashSet<i64>,
    pub blocked_by: HashSet<i64>,
    /// The names in the command menu.
    pub menu: Vec<String>,
    /// Messages that were refused for coming too fast.
    pub throttled: usize,
    pub downloads: usize,
    pub is_token_revoked: bool,
    pub has_no_limits: bool,
    /// By a setting of the person's, or for want of a permission in the group.
    pub forbids_voice: bool,
    pub forbids_stickers: bool,
    /// Hears of each attempt as it arrives.
    pub listener: Option<mpsc::Sender<(Instant, Sent)>>,
    pub(super) has_signed_in: bool,
    faults: VecDeque<(String, Fault)>,
    /// For each allowance, how much of it was in use, and when.
    allowances: HashMap<String, (f64, Instant)>,
    broken_rules: Vec<String>,
}

/// So many messages at once, and then so many a second.
pub struct Limit {
    pub of: String,
    pub burst: f64,
    pub per_second: f64,
}

impl Ledger {
    pub fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until the bot has signed in since the last call.
    #[track_caller]
    pub fn wait_for_sign_in(&self) {
        wait_until("the bot to sign in", || std::mem::take(&mut self.entries().has_signed_in));
    }

    /// Befalls the next attempt whose text holds `words`.
    pub fn plan(&self, words: &str, fault: Fault) {
        self.entries().faults.push_back((words.to_owned(), fault));
    }

    pub fn sent_to(&self, chat: i64) -> Vec<Sent> {
        self.entries().sent.iter().filter(|sent| sent.chat == chat).cloned().collect()
    }

    pub fn times_sent(&self, words: &str) -> usize {
        self.entries().sent.iter().filter(|sent| sent.text.contains(words)).count()
    }

    pub fn times_tried(&self, words: &str) -> usize {
        self.entries().attempts.iter().filter(|(_, text)| text.contains(words)).count()
    }

    #[track_caller]
    pub fn wait_for(&self, chat: i64, what: &str, is_it: impl Fn(&Sent) -> bool) -> Sent {
        wait_for(&format!("{what} in chat {chat}"), || self.sent_to(chat).into_iter().find(&is_it))
    }

    #[track_caller]
    pub fn wait_for_text(&self, chat: i64, words: &str) -> Sent {
        self.wait_for(chat, &format!("{words:?}"), |sent| sent.text.contains(words))
    }

    /// Fails the test at its end.
    pub(super) fn broke(&self, rule: &str) {
        self.entries().broken_rules.push(rule.to_owned());
    }

    /// Decides on an attempt. The caller accepts the message and then calls [`Fault::befall`].
    pub(super) async fn admit(&self, sent: &Sent, limits: &[Limit]) -> Result<Admission, Refusal> {
        let fault = self.entries().admit(sent, limits)?;
        if fault == Some(Fault::HangsBeforeAccepting) {
            std::future::pending::<()>().await;
        }
        let (mut entries, confirmed) = (self.entries(), Arc::<OnceLock<_>>::default());
        let (chat, text, arrived) = (sent.chat, sent.text.clone(), Instant::now());
        entries.accepted.push(Accepted { chat, text, arrived, confirmed: confirmed.clone() });
        Ok(Admission { fault, delay: entries.confirms_after, confirmed })
    }

    /// Called as the stand-in goes away.
    pub(super) fn close(&self) {
        let entries = self.entries();
        if thread::panicking() {
            let line = |sent: &Sent| format!("{}: {:.300?}\n", sent.chat, sent.text);
            eprintln!("--- sent\n{}", entries.sent.iter().map(line).collect::<String>());
            return eprintln!("--- broken rules: {:?}", entries.broken_rules);
        }
        assert!(entries.broken_rules.is_empty(), "broken rules: {:?}", entries.broken_rules);
    }
}

impl Entries {
    fn admit(&mut self, sent: &Sent, limits: &[Limit]) -> Result<Option<Fault>, Refusal> {
        self.attempts.push((sent.chat, sent.text.clone()));
        if let Some(listener) = &self.listener {
            let _gone = listener.send((Instant::now(), sent.clone()));
        }
        if self.blocked_by.contains(&sent.chat) {
            return Err(Refusal::Blocked);
        }
        if !self.has_no_limits && !limits.iter().all(|limit| self.spend(limit)) {
            self.throttled += 1;
            return Err(Refusal::RateLimited);
        }
        let planned = self.faults.iter().position(|(words, _)| sent.text.contains(words));
        match planned.and_then(|index| self.faults.remove(index)) {
            Some((_, Fault::RateLimited)) => Err(Refusal::RateLimited),
            planned => Ok(planned.map(|(_, fault)| fault)),
        }
    }

    fn spend(&mut self, limit: &Limit) -> bool {
        let now = Instant::now();
        let (used, at) = self.allowances.entry(limit.of.clone()).or_insert((0.0, now));
        *used = (*used - (now - *at).as_secs_f64() * limit.per_second).max(0.0);
        *at = now;
        // A second's worth of slack, for requests that a busy machine bunches up.
        let has_room = *used + 1.0 <= limit.burst + limit.per_second;
        *used += f64::from(has_room);
        has_room
    }
}

impl Fault {
    /// The answer that the bot gets in place of `answer`, once its message has been accepted.
    pub(super) async fn befall(admission: Admission, answer: Response) -> Response {
        let Admission { fault, delay, confirmed } = admission;
        // Even a sleep of no time waits for the timer's next millisecond.
        if !delay.is_zero() {
            tokio::time::sleep(delay).await;
        }
        match fault {
            Some(Self::HangsAfterAccepting) => std::future::pending().await,
            Some(Self::FailsAfterAccepting) => Response::new("<html>".into()),
            Some(Self::StatusAfterAccepting(code)) => {
                StatusCode::from_u16(code).unwrap().into_response()
            }
            _ => {
                confirmed.get_or_init(Instant::now);
                answer
            }
        }
    }
}
