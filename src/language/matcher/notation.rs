//! Compiles the pattern notation, which the head of `words/en/cues.toml` explains.

use std::{cell::OnceCell, collections::BTreeMap, sync::Arc};

use super::{
    Phrases, Rule, Step, Tokenizer,
    choice::Choice,
    pattern_words,
    phrases::{Extent, LONGEST},
};
use crate::language::BadValue;

const SYMBOLS: [char; 10] = ['(', ')', '[', ']', '|', '@', '~', '#', '^', '$'];
const DEEPEST: usize = 12;

type Branches = Vec<Vec<Step>>;

/// Compiles the patterns of one language, which share its classes.
pub struct Notation {
    tokenizer: Tokenizer,
    /// Each as written, and as compiled.
    classes: BTreeMap<String, (String, OnceCell<Arc<Choice>>)>,
}

impl Notation {
    /// Compiles every class now, so that a fault shows even in one that nothing names.
    pub fn new(tokenizer: &Tokenizer, classes: BTreeMap<String, String>) -> Result<Self, BadValue> {
        Self { tokenizer: tokenizer.clone(), classes: BTreeMap::new() }.extended(classes)
    }

    /// With more classes, which may name these.
    pub fn extended(&self, classes: BTreeMap<String, String>) -> Result<Self, BadValue> {
        let mut extended =
            Self { tokenizer: self.tokenizer.clone(), classes: self.classes.clone() };
        extended
            .classes
            .extend(classes.into_iter().map(|(name, it)| (name, (it, OnceCell::new()))));
        for name in extended.classes.keys() {
            extended.class(name, 0)?;
        }
        Ok(extended)
    }

    /// A part of a pattern, which may match no word at all.
    pub(super) fn fragment(&self, key: &str, pattern: &str) -> Result<Branches, BadValue> {
        Parser::new(self, key, pattern).branches(0, None)
    }

    /// A rule of full weight. A fault is blamed on `key`, or on `unless`.
    pub fn rule<T>(
        &self,
        meaning: T,
        (key, any): (&str, &str),
        unless: Option<&str>,
    ) -> Result<Rule<T>, BadValue> {
        let any = self.compile(key, [any])?;
        let unless = Phrases::any_of(self.compile("unless", unless)?);
        Ok(Rule { unless, ..Rule::of(meaning, any) })
    }

    /// Like `compile`, but an entry without symbols is a plain phrase, which may hold punctuation.
    pub(in crate::language) fn phrases(
        &self,
        key: &str,
        entries: &[String],
    ) -> Result<Branches, BadValue> {
        let (patterns, plain): (Vec<_>, _) = entries.iter().partition(|it| it.contains(SYMBOLS));
        let spelt = |text: &&String| Step::spelling(pattern_words(&self.tokenizer.cut(text)));
        let plain = plain.iter().map(spelt).filter(|steps| steps.len() <= LONGEST);
        Ok(self.compile(key, patterns)?.into_iter().chain(plain).collect())
    }

    pub(in crate::language) fn compile(
        &self,
        key: &str,
        patterns: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<Branches, BadValue> {
        let mut all = Vec::new();
        for pattern in patterns {
            let mut parser = Parser::new(self, key, pattern.as_ref());
            let branches = parser.branches(0, None)?;
            if branches.iter().any(|steps| Extent::of(steps).fewest == 0) {
                return Err(parser.fault("it needs a word that is not optional"));
            }
            all.extend(branches);
        }
        Ok(all)
    }

    fn class(&self, name: &str, depth: usize) -> Result<Option<&Arc<Choice>>, BadValue> {
        let Some((pattern, compiled)) = self.classes.get(name) else { return Ok(None) };
        if compiled.get().is_none() {
            let branches =
                Parser::new(self, &format!("classes.{name}"), pattern).branches(depth, None)?;
            compiled.get_or_init(|| Arc::new(Choice::new(branches)));
        }
        Ok(compiled.get())
    }
}

/// What is left of a pattern, and what to blame for a fault in it.
struct Parser<'a> {
    notation: &'a Notation,
    key: &'a str,
    pattern: &'a str,
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn new(notation: &'a Notation, key: &'a str, pattern: &'a str) -> Self {
        Self { notation, key, pattern, rest: pattern }
    }

    /// Reads up to the bracket that closes them, or else to the end.
    fn branches(&mut self, depth: usize, close: Option<char>) -> Result<Branches, BadValue> {
        if depth > DEEPEST {
            return Err(self.fault("it nests too deeply, or a class names itself"));
        }
        let mut branches = vec![self.sequence(depth)?];
        while self.eat('|') {
            branches.push(self.sequence(depth)?);
        }
        match close {
            Some(close) if !self.eat(close) => Err(self.fault(&format!("a `{close}` is missing"))),
            None if !self.rest.is_empty() => {
                Err(self.fault("it closes a bracket that is not open"))
            }
            _ => Ok(branches),
        }
    }

    fn sequence(&mut self, depth: usize) -> Result<Vec<Step>, BadValue> {
        let mut steps = Vec::new();
        loop {
            self.rest = self.rest.trim_start();
            if self.rest.is_empty() || self.rest.starts_with(['|', ')', ']']) {
                break;
            }
            match SYMBOLS.into_iter().find(|&symbol| self.eat(symbol)) {
                Some(symbol) => steps.push(self.after(symbol, depth + 1)?),
                None => steps.extend(self.literal()?),
            }
        }
        if steps.is_empty() {
            return Err(self.fault("an alternative is empty"));
        }
        if Extent::of(&steps).most > LONGEST {
            return Err(self.fault(&format!("it can span more than {LONGEST} words")));
        }
        Ok(steps)
    }

    fn literal(&mut self) -> Result<Vec<Step>, BadValue> {
        let literal = self.take_while(|c| !c.is_whitespace() && !SYMBOLS.contains(&c));
        let words = pattern_words(&self.notation.tokenizer.cut(literal));
        if words.is_empty() || literal.contains(['*', '+', '\\', '{', '.']) {
            return Err(self.fault(&format!("`{literal}` is not a word")));
        }
        Ok(Step::spelling(words))
    }

    fn after(&mut self, symbol: char, depth: usize) -> Result<Step, BadValue> {
        Ok(match symbol {
            '(' => Step::one_of(self.branches(depth, Some(')'))?),
            '[' => Step::one_of(self.branches(depth, Some(']'))?.into_iter().chain([Vec::new()])),
            '@' => {
                let name = self.take_while(|c| c.is_ascii_lowercase() || c == '_');
                let class = self.notation.class(name, depth)?.cloned();
                Step::OneOf(
                    class.ok_or_else(|| self.fault(&format!("there is no class `{name}`")))?,
                )
            }
            '~' => match self.take_while(|c| c.is_ascii_digit()).parse() {
                Ok(most @ 1..=9) => Step::Gap(most),
                _ => return Err(self.fault("a gap is written `~1` to `~9`")),
            },
            '#' => Step::Number,
            '^' if self.eat('^') => Step::TextStart,
            '^' => Step::ClauseStart,
            _ if self.eat('$') => Step::TextEnd,
            _ => Step::ClauseEnd,
        })
    }

    fn fault(&self, problem: &str) -> BadValue {
        BadValue::new(self.key, format!("`{}`: {problem}", self.pattern.trim()))
    }

    fn eat(&mut self, symbol: char) -> bool {
        self.rest.strip_prefix(symbol).inspect(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest;
        taken
    }
}
