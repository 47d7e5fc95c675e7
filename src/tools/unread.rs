//! Why a link or a file gave no text.

use serde::{Deserialize, Serialize};

/// Its words name no address and quote nothing, so they are fit for the log and for a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Unread {
    #[error("reading links is turned off")]
    Off,
    #[error("it is not an http or https link")]
    NotWeb,
    #[error("it leads to a private address")]
    Private,
    #[error("the site cannot be reached")]
    Unreachable,
    #[error("the site answered with status {0}")]
    Status(u16),
    #[error("the site redirects too often")]
    Redirects,
    #[error("the site is too slow")]
    Slow,
    #[error("it is larger than {mebibytes} MiB")]
    TooLarge { mebibytes: usize },
    #[error("it is neither a page, text nor a PDF")]
    NotText,
    #[error("the file is neither Unicode text nor a PDF")]
    NotUnicode,
    #[error("the page has no text, or shows it only to a browser")]
    BlankPage,
    #[error("the PDF has no text; it may be a scan")]
    BlankPdf,
    #[error("the PDF's fonts are missing, or do not say which letters they draw")]
    UnnamedLetters,
    #[error("the PDF needs a password")]
    Password,
    #[error("the PDF is damaged")]
    Damaged,
    #[error("reading it takes too much time or memory")]
    TooHard,
    #[error("too much else is being read")]
    Busy,
    #[error("the process that reads it cannot be started")]
    NoProcess,
}
