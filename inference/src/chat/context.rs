//! What the model has made of earlier prompts, so that a new one pays only for its new tokens.

use std::{
    collections::VecDeque,
    fs::File,
    io::{BufWriter, Read, Write},
    path::Path,
};

use anyhow::{Context as _, Result, ensure};
use bytemuck::{cast_slice, cast_slice_mut};

use super::{
    Token,
    math::attention::{Page, SIDE},
};

#[derive(Default)]
pub struct Context {
    pub tokens: Vec<Token>,
    pub pages: Vec<Page>,
}

impl Context {
    pub fn truncate(&mut self, tokens: usize) {
        self.tokens.truncate(tokens);
        self.pages.truncate(tokens.div_ceil(SIDE));
    }

    fn shared_with(&self, tokens: &[Token]) -> usize {
        self.tokens.iter().zip(tokens).take_while(|(own, other)| own == other).count()
    }

    /// The file is the number of tokens, the tokens, the pages, and a hash of all that.
    pub fn save(&self, path: &Path) -> Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(path.parent().context("no folder")?)?;
        let (mut writer, mut hash) = (BufWriter::new(&mut file), blake3::Hasher::new());
        let count = (self.tokens.len() as u32).to_le_bytes();
        for bytes in [&count, cast_slice(&self.tokens)]
            .into_iter()
            .chain(self.pages.iter().map(|it| cast_slice(it)))
        {
            hash.update(bytes);
            writer.write_all(bytes)?;
        }
        writer.write_all(hash.finalize().as_bytes())?;
        writer.into_inner().map_err(|it| it.into_error())?;
        Ok(file.persist(path).map(drop)?)
    }

    pub fn load(path: &Path, window: usize, blank: &Page) -> Result<Self> {
        let (mut file, mut hash) = (File::open(path)?, blake3::Hasher::new());
        let mut fill =
            |bytes: &mut [u8]| file.read_exact(bytes).map(|()| hash.update(bytes).finalize());
        let mut count = [0; 4];
        fill(&mut count)?;
        let count = u32::from_le_bytes(count) as usize;
        ensure!(count <= window, "it is too long");
        let mut context =
            Self { tokens: vec![0; count], pages: vec![blank.clone(); count.div_ceil(SIDE)] };
        let mut so_far = fill(cast_slice_mut(&mut context.tokens))?;
        for page in &mut context.pages {
            so_far = fill(cast_slice_mut(page))?;
        }
        let mut stored = [0; blake3::OUT_LEN];
        fill(&mut stored)?;
        ensure!(so_far == stored, "it is damaged");
        Ok(context)
    }
}

pub struct Contexts {
    /// The one that was used last is at the back.
    kept: VecDeque<Context>,
    most_tokens: usize,
}

impl Contexts {
    pub fn new(most_tokens: usize) -> Self {
        Self { kept: VecDeque::new(), most_tokens }
    }

    pub fn longest_shared(&self, tokens: &[Token]) -> usize {
        self.kept.iter().map(|it| it.shared_with(tokens)).max().unwrap_or(0)
    }

    /// As much of `prefix` as has been worked through. The oldest of the others go, until this
    /// one can grow to `tokens`.
    pub fn take(&mut self, prefix: &[Token], tokens: usize) -> Context {
        let best = self.kept.iter().map(|it| it.shared_with(prefix)).zip(0..).max();
        let mut context = Context::default();
        if let Some((shared, at)) = best {
            // Two chats begin alike too. Only one that shares most of it is the same chat, further on.
            context = match &self.kept[at] {
                other if 2 * shared < other.tokens.len() => Context {
                    tokens: other.tokens[..shared].to_vec(),
                    pages: other.pages[..shared.div_ceil(SIDE)].to_vec(),
                },
                _ => self.kept.remove(at).unwrap_or_default(),
            };
            context.truncate(shared);
        }
        let room = self.most_tokens.saturating_sub(tokens);
        while self.kept.iter().map(|it| it.pages.len() * SIDE).sum::<usize>() > room {
            self.kept.pop_front();
        }
        context
    }

    pub fn keep(&mut self, context: Context) {
        self.kept.extend(Some(context).filter(|it| !it.tokens.is_empty()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns how many of its tokens were cached.
    fn ask(contexts: &mut Contexts, parts: &[(Token, usize)]) -> usize {
        let prompt = Vec::from_iter(parts.iter().flat_map(|&(token, times)| vec![token; times]));
        let cached = contexts.take(&prompt, prompt.len()).tokens.len();
        contexts.keep(Context {
            pages: vec![Page::new(); prompt.len().div_ceil(SIDE)],
            tokens: prompt,
        });
        cached
    }

    #[test]
    fn chats_that_take_turns_keep_their_prefixes_until_there_is_no_room() {
        let mut contexts = Contexts::new(1000);
        assert_eq!(ask(&mut contexts, &[(0, 20), (1, 280), (9, 30)]), 0);
        assert_eq!(ask(&mut contexts, &[(0, 20), (2, 280), (9, 30)]), 20);
        assert_eq!(ask(&mut contexts, &[(0, 20), (1, 300), (9, 30)]), 300);
        assert_eq!(ask(&mut contexts, &[(0, 20), (2, 300), (9, 30)]), 300);

        assert_eq!(ask(&mut contexts, &[(3, 500)]), 0);
        assert_eq!(ask(&mut contexts, &[(0, 20), (2, 320)]), 320);
        assert_eq!(ask(&mut contexts, &[(0, 20), (1, 320)]), 20);
    }

    #[test]
    fn a_saved_context_comes_back_whole_or_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        let (path, blank) = (folder.path().join("prefix"), vec![[[0; 8]; SIDE]]);
        let context = Context { tokens: vec![7; 20], pages: vec![vec![[[5; 8]; SIDE]]; 2] };
        context.save(&path).unwrap();
        let loaded = Context::load(&path, 100, &blank).unwrap();
        assert_eq!((loaded.tokens, loaded.pages), (context.tokens, context.pages));

        let mut bytes = std::fs::read(&path).unwrap();
        bytes[300] ^= 1;
        std::fs::write(&path, &bytes).unwrap();
        assert!(Context::load(&path, 100, &blank).is_err());
    }
}
