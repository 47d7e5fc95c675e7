//! Why a pattern, or any other entry of the operator's, is refused.

/// A well-formed value that cannot be used. The loader adds the file and the line.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{key}: {problem}")]
pub struct BadValue {
    /// Dotted, as in `persona.wake`.
    pub key: String,
    pub problem: String,
}

impl BadValue {
    pub fn new(key: impl Into<String>, problem: impl Into<String>) -> Self {
        Self { key: key.into(), problem: problem.into() }
    }

    pub fn unless(is_sound: bool, key: &str, problem: &str) -> Result<(), Self> {
        if is_sound { Ok(()) } else { Err(Self::new(key, problem)) }
    }

    pub fn unless_share(value: f32, key: &str) -> Result<(), Self> {
        Self::unless((0.0..=1.0).contains(&value), key, "it must be from 0 to 1")
    }

    /// The same fault, in the table that holds its key.
    pub fn within(self, table: &str) -> Self {
        Self { key: format!("{table}.{}", self.key), ..self }
    }
}
