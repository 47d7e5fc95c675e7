//! Where committed values live, and the view of them with pending changes laid over.

use std::{cmp::Ordering, collections::BTreeMap, ops::Range};

use super::{Result, Value};

/// `None` removes the key.
pub type Changes = BTreeMap<String, Option<Value>>;
pub type Entries<'a> = Box<dyn Iterator<Item = Result<(String, Value)>> + 'a>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Order {
    Rising,
    Falling,
}

impl Order {
    pub fn arrange<'a, T>(
        self,
        rising: impl DoubleEndedIterator<Item = T> + 'a,
    ) -> Box<dyn Iterator<Item = T> + 'a> {
        match self {
            Self::Rising => Box::new(rising),
            Self::Falling => Box::new(rising.rev()),
        }
    }

    /// What a scan of `keys` has left once it has passed `last`.
    pub fn after(self, last: Option<&String>, keys: &Range<String>) -> Range<String> {
        match (self, last) {
            (_, None) => keys.clone(),
            (Self::Rising, Some(last)) => format!("{last}\0")..keys.end.clone(),
            (Self::Falling, Some(last)) => keys.start.clone()..last.clone(),
        }
    }

    fn compare(self, a: &str, b: &str) -> Ordering {
        match self {
            Self::Rising => a.cmp(b),
            Self::Falling => b.cmp(a),
        }
    }
}

pub trait Backing: Send + Sync {
    fn get(&self, key: &str) -> Result<Option<Value>>;
    fn scan(&self, keys: Range<String>, order: Order) -> Entries<'_>;
    /// The same data, for another thread to read.
    fn share(&self) -> Box<dyn Backing>;
    /// All or nothing.
    fn apply(&mut self, changes: Changes) -> Result<()>;
    /// Drops whatever it still holds of removed values.
    fn rewrite(&mut self, _progress: &mut dyn FnMut()) -> Result<()> {
        Ok(())
    }
}

/// No key holds a tilde, or any character after it.
pub fn starting_with(prefix: &str) -> Range<String> {
    prefix.to_owned()..[prefix, "~"].concat()
}

impl Backing for BTreeMap<String, Value> {
    fn get(&self, key: &str) -> Result<Option<Value>> {
        Ok(BTreeMap::get(self, key).cloned())
    }

    fn share(&self) -> Box<dyn Backing> {
        Box::new(self.clone())
    }

    fn scan(&self, keys: Range<String>, order: Order) -> Entries<'_> {
        let entries = self.range(keys);
        order.arrange(entries.map(|(key, value)| Ok((key.clone(), value.clone()))))
    }

    fn apply(&mut self, changes: Changes) -> Result<()> {
        for (key, change) in changes {
            match change {
                Some(value) => self.insert(key, value),
                None => self.remove(&key),
            };
        }
        Ok(())
    }
}

pub fn overlay<'a>(
    committed: Entries<'a>,
    pending: &'a Changes,
    keys: Range<String>,
    order: Order,
) -> Entries<'a> {
    let mut committed = committed.peekable();
    let mut pending = order.arrange(pending.range(keys)).peekable();
    Box::new(std::iter::from_fn(move || {
        loop {
            let first = match (committed.peek(), pending.peek()) {
                (Some(Ok((old, _))), Some((new, _))) => order.compare(old, new),
                (None, Some(_)) => Ordering::Greater,
                _ => Ordering::Less,
            };
            match first {
                Ordering::Less => return committed.next(),
                Ordering::Equal => drop(committed.next()),
                Ordering::Greater => {}
            }
            if let (key, Some(value)) = pending.next()? {
                return Some(Ok((key.clone(), value.clone())));
            }
        }
    }))
}
