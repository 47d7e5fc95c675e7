//! How much of a task one step does.

use crate::mind::shared::prelude::*;

/// The records that one step may go through: some ten milliseconds' work.
pub const SLICE: usize = 400;
/// Reading this much text costs as much as one more record.
const BYTES_A_RECORD: usize = 200;

pub enum Progress {
    Done { records: usize },
    Unfinished,
}

impl Progress {
    /// After going through `records` of the `most` that were asked for.
    pub fn after(records: usize, most: usize) -> Self {
        if records < most { Self::Done { records } } else { Self::Unfinished }
    }
}

/// The next episodes whose text is to be read.
pub fn episodes(
    cx: &Ctx,
    scope: Scope,
    from: EpisodeId,
    most: usize,
) -> Result<(Vec<Episode>, Progress)> {
    let (mut episodes, mut records) = (Vec::new(), 0);
    for episode in cx.store.scan_from::<Episode>(scope, from) {
        let episode = episode?;
        records += 1 + episode.texts().map(str::len).sum::<usize>() / BYTES_A_RECORD;
        episodes.push(episode);
        if records >= most {
            break;
        }
    }
    Ok((episodes, Progress::after(records, most)))
}
