//! The first pass over all the files, which asks what a file leaves open.

use std::{
    io::{self, IsTerminal},
    path::Path,
};

use anyhow::{Result, bail, ensure};
use chrono::NaiveDate;

use super::progress;
use crate::import::{self, DateOrder, Export, Fault, Hints, Route};

/// Returns the whole files, and how many were refused. In a folder, one bad file must not stop
/// the capture of all others, and files of other kinds are to be expected.
pub fn all(path: &Path, hints: Hints, route: &Route) -> Result<(Vec<Export>, usize)> {
    let files = import::files_in(path)?;
    let bytes = files.iter().filter_map(|file| file.metadata().ok()).map(|it| it.len()).sum();
    let (bar, mut exports, mut refused) = (progress("Checking", bytes)?, Vec::new(), 0);
    for file in files {
        let check = |hints| Export::check(&file, hints, route, &|bytes| bar.inc(bytes));
        let mut checked = check(hints);
        if let Err(Fault::DateOrder { line, readings }) = &checked
            && io::stdin().is_terminal()
            && let Some(order) = bar.suspend(|| ask(&file, *line, readings))?
        {
            checked = check(Hints { date_order: Some(order), ..hints });
        }
        match checked {
            Ok(found) => exports.extend(found),
            Err(fault) if file == path => bail!("{}: {fault}; nothing was stored", path.display()),
            Err(Fault::Unknown(cause)) => {
                bar.suspend(|| {
                    eprintln!("{}: passed over, as no export ({cause})", file.display())
                });
            }
            Err(fault) => {
                bar.suspend(|| eprintln!("{}: {fault}; none of it is stored", file.display()));
                refused += 1;
            }
        }
    }
    ensure!(!exports.is_empty(), "{}: found no file that can be imported", path.display());
    Ok((exports, refused))
}

/// `None` if the answer is none of the choices.
fn ask(
    file: &Path,
    line: u64,
    readings: &[(DateOrder, NaiveDate)],
) -> io::Result<Option<DateOrder>> {
    eprintln!(
        "{}: day and month cannot be told apart. Which date is on line {line}?",
        file.display()
    );
    let choices = || readings.iter().zip(1..);
    for ((order, day), number) in choices() {
        eprintln!("  {number}  {} ({order})", day.format("%-d %B %Y"));
    }
    eprint!("Its number: ");
    let answer = io::stdin().lines().next().transpose()?.unwrap_or_default();
    let answer = answer.trim();
    let chosen = choices()
        .find(|&(&(order, _), number)| answer.parse() == Ok(number) || answer.parse() == Ok(order));
    Ok(chosen.map(|(&(order, _), _)| order))
}
