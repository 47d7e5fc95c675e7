//! `/export`: every record about a person, as JSON files.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Answer;
use crate::{
    chat::Attachment,
    config::Phrase,
    mind::{Ctx, contact::Contact, letters::QueuedMessage},
    store::{Record, Result},
};

/// Indented, this stays under Discord's 10 MiB for a file.
const RECORD_BYTES_A_FILE: usize = 4 << 20;

pub fn files(cx: &Ctx, contact: &Contact) -> Result<Vec<Answer>> {
    let mut kinds = cx.store.everything_about(contact.id.person)?;
    // Messages on their way, which may be earlier exports.
    kinds.remove(QueuedMessage::KIND);
    let pages = paged(kinds);
    let parts = pages.len();
    let file = |(part, records)| {
        let export = json!({"person": contact.id.person, "exported": cx.now, "records": records});
        let name = if parts == 1 {
            "betimes-export.json".to_owned()
        } else {
            format!("betimes-export-{part}.json")
        };
        let attachment = Some(Attachment { name, content: format!("{export:#}") });
        Answer { attachment, ..Answer::personal(cx.say(contact, Phrase::Exported { part, parts })) }
    };
    Ok((1..).zip(pages).map(file).collect())
}

type Kinds = BTreeMap<String, Vec<Value>>;

fn paged(kinds: Kinds) -> Vec<Kinds> {
    let (mut pages, mut page, mut bytes) = (Vec::new(), Kinds::new(), 0);
    for (kind, records) in kinds {
        for record in records {
            if bytes > RECORD_BYTES_A_FILE {
                pages.push(std::mem::take(&mut page));
                bytes = 0;
            }
            bytes += record.to_string().len();
            page.entry(kind.clone()).or_default().push(record);
        }
    }
    pages.push(page);
    pages
}
