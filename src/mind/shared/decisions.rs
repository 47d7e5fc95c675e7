//! The latest decisions about everyone, by outcome, so that a page of them reads no other record.

use crate::mind::kernel::{happening::Entry, prelude::*};

/// Of each outcome, so that many replies do not crowd out a few openers.
const KEPT: u64 = 1000;
/// So many more go together: they lie side by side, and the disk is read once for them all.
const SPARE: u64 = 10;

#[apply(Label!)]
pub enum Outcome {
    Wrote,
    Held,
    Replied,
    Failed,
    Acted,
    Deliberated,
    LookedUp,
}

impl Outcome {
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    pub fn of(happening: &Happening) -> Option<Self> {
        match happening {
            Happening::Sent { sent_as: SentAs::Opener | SentAs::Interjection, .. } => {
                Some(Self::Wrote)
            }
            Happening::Held { .. } => Some(Self::Held),
            Happening::Brief(_) => Some(Self::Replied),
            Happening::ReplyFailed { .. } => Some(Self::Failed),
            Happening::Act { .. } => Some(Self::Acted),
            Happening::Deliberation { .. } => Some(Self::Deliberated),
            Happening::LookedUp { .. } => Some(Self::LookedUp),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Decision {
    outcome: Outcome,
    number: u64,
    entry: Entry,
}

record! {
    Decision as "decision",
    key: (&'static str, u64) = |it| (it.outcome.name(), it.number),
    about: |it| it.entry.member.map(|member| member.person)
}

pub fn note(store: &mut Store, outcome: Outcome, entry: &Entry) -> Result<()> {
    let last = store.last::<Decision>(outcome.name())?;
    let number = last.map_or(0, |last| last.number + 1);
    if let Some(oldest) = number.checked_sub(KEPT + SPARE - 1)
        && oldest.is_multiple_of(SPARE)
    {
        let old = store.scan_within(outcome.name(), oldest..oldest + SPARE);
        old.collect::<Result<Vec<Decision>>>()?.iter().for_each(|old| store.remove(old));
    }
    store.put(&Decision { outcome, number, entry: entry.clone() })
}

/// The latest first.
pub fn latest(store: &Store, outcome: Outcome, most: usize) -> Result<Vec<Entry>> {
    store.scan_back::<Decision>(outcome.name()).take(most).map(|it| Ok(it?.entry)).collect()
}

pub fn about(store: &Store, person: PersonId) -> Result<Vec<Entry>> {
    Ok(store.all_about::<Decision>(person)?.into_iter().map(|it| it.entry).collect())
}

/// A brief or a lookup may quote anything of theirs, so none outlives the removal of a message.
pub fn forget(
    store: &mut Store,
    person: PersonId,
    quotes_it: impl Fn(&Entry) -> bool,
) -> Result<()> {
    let theirs = store.all_about::<Decision>(person)?;
    store.remove_each(theirs.iter().filter(|it| {
        matches!(it.outcome, Outcome::Replied | Outcome::LookedUp) || quotes_it(&it.entry)
    }));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chat::Time;

    #[test]
    fn the_latest_thousand_are_always_there_and_few_more() -> Result<()> {
        let mut store = Store::in_memory();
        for count in 1..=KEPT + 3 * SPARE {
            let happening = Happening::sent(count.to_string(), SentAs::Opener);
            let entry = Entry { at: Time::UNIX_EPOCH, member: None, happening, workings: None };
            note(&mut store, Outcome::Wrote, &entry)?;
            store.commit()?;
            if count >= KEPT {
                let numbers = store.all::<Decision>(())?.into_iter().map(|it| it.number);
                assert!(numbers.eq(count - KEPT - (count - KEPT) % SPARE..count), "at {count}");
            }
        }
        Ok(())
    }
}
