//! A job, a pass or an engagement is still on a friend's mind the next day.

use super::merits::{self, Merits};
use crate::mind::{
    features::outreach::state::Contact, kernel::happening::Source, shared::prelude::*,
};

const FRESH_FOR: Duration = Duration::days(3);

/// `remarks` are their latest messages, the newest first.
pub fn topic(cx: &Ctx, contact: &Contact, remarks: &[Episode]) -> Option<Topic> {
    // Whatever has gone wrong since may have undone it, without naming it.
    let sours = |said: &Analysis| {
        said.calls_something_off()
            || [Cue::Trouble, Cue::Heavy, Cue::Ceased].into_iter().any(|it| said.shows(it))
            || said.shows(Cue::Outcome) && !said.shows(Cue::GoodNews)
    };
    let (told, _) = remarks
        .iter()
        .take_while(|it| cx.now - it.at < FRESH_FOR && it.id > contact.own.raised.talk)
        .map(|it| (it, Analysis::of(cx.config, &it.text)))
        .take_while(|(it, said)| !it.heavy && !sours(said))
        .find(|(_, said)| said.shows(Cue::GoodNews))?;
    let merits = Merits::aged(cx.now - told.at, FRESH_FOR, 1.0, 1.0);
    history::may_be_quoted(cx, told).then(|| {
        merits::topic(Source::GoodNews, Evidence::Episode(told.id), told.at, &told.text, merits)
    })
}
