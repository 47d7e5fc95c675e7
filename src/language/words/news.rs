//! What people tell of their lives that must not be missed, and the rules of `news.toml`.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use serde::Deserialize;

use crate::{
    chat::Label,
    language::{
        BadValue, Notation, Rule,
        matcher::{Form, LONGEST, Phrases, Sheet, Step, Token, placed_words},
    },
};

/// A message with more is a list of some other kind.
const MOST_NEWS: usize = 8;

#[apply(Label!)]
pub enum NewsKind {
    Death,
    /// "Rex died". It is a death only if the name is known to be someone's, and not a phone's.
    NamedDeath,
    BreakUp,
    Reunion,
    JobLoss,
    Allergy,
    /// Something that they have, such as asthma.
    Condition,
    /// Something that they are, such as diabetic or vegan.
    Trait,
    /// One of those three is no longer so.
    Retraction,
    Pet,
    Partner,
    Relative,
    Birthday,
}

impl NewsKind {
    /// It is stored just as it is read.
    pub fn is_plain_fact(self) -> bool {
        use NewsKind::*;
        matches!(self, Allergy | Condition | Trait | Pet | Partner | Relative)
    }

    pub fn is_ending(self) -> bool {
        matches!(self, Self::Death | Self::BreakUp | Self::JobLoss)
    }
}

/// All in their own words.
#[derive(Clone, Debug, PartialEq)]
pub struct News {
    pub kind: NewsKind,
    /// The "cat" of "my cat Miso".
    pub noun: Option<String>,
    /// The "Miso" of it, the allergen, or the date.
    pub name: Option<String>,
    pub whole: String,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NewsFile {
    no_blank: Vec<String>,
    unless_near: Vec<String>,
    classes: BTreeMap<String, String>,
    news: BTreeMap<NewsKind, Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    any: Vec<String>,
    #[serde(default)]
    unless: Vec<String>,
}

/// One language's entry for one kind.
pub struct NewsRule {
    /// Its kind and its exceptions.
    rule: Rule<NewsKind>,
    forms: Vec<Form>,
    anchors: Vec<(Vec<Step>, usize)>,
    no_blank: Phrases,
}

impl NewsFile {
    pub fn compile(self, notation: &Notation) -> Result<Vec<NewsRule>, BadValue> {
        let notation = notation.extended(self.classes)?;
        let shared = |key, patterns| notation.compile(key, patterns).map(Step::one_of);
        let no_blank = shared("no_blank", self.no_blank)?;
        let unless_near = shared("unless_near", self.unless_near)?;
        let alone = |step: &Step| Phrases::any_of([vec![step.clone()]]);
        let compile = |kind, Entry { any, unless }| {
            let (mut forms, mut anchors) = (Vec::new(), Vec::new());
            for pattern in any {
                let (form, anchor) = Form::new(&notation, &pattern)?;
                anchors.extend(anchor.into_iter().map(|steps| (steps, forms.len())));
                forms.push(form);
            }
            let unless = Phrases::any_of(notation.compile("unless", unless)?);
            let rule =
                Rule { unless, unless_near: alone(&unless_near), ..Rule::of(kind, Vec::new()) };
            // "Friday" is no name, but it is a date.
            let no_blank =
                if kind == NewsKind::Birthday { Phrases::any_of([]) } else { alone(&no_blank) };
            Ok(NewsRule { rule, forms, anchors, no_blank })
        };
        let blame = |kind, bad: BadValue| bad.within(&format!("news.{kind}"));
        self.news
            .into_iter()
            .map(|(kind, it)| compile(kind, it).map_err(|bad| blame(kind, bad)))
            .collect()
    }
}

/// The rules of all languages together.
pub struct NewsWords {
    rules: Vec<NewsRule>,
    /// Each leads to a rule and one of its forms. Most messages hold none, and cost one pass.
    anchors: Phrases<(usize, usize)>,
}

impl NewsWords {
    pub fn new(mut rules: Vec<NewsRule>) -> Self {
        let anchors = rules.iter_mut().enumerate().flat_map(|(place, rule)| {
            rule.anchors.drain(..).map(move |(steps, form)| (steps, (place, form)))
        });
        Self { anchors: Phrases::new(anchors), rules }
    }

    /// Where two forms read the same words, the one that is listed first has them.
    pub(in crate::language) fn read(&self, text: &str, tokens: &[Token]) -> Vec<News> {
        let (words, places) = placed_words(tokens);
        let typed = |span: Range<usize>| {
            text[places[span.start].start..places[span.end - 1].end].to_owned()
        };
        let is_name = |at: usize| {
            let word = places.get(at).map_or("", |it| &text[it.clone()]);
            word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase)
        };
        let mut starts = BTreeMap::<_, BTreeSet<_>>::new();
        for found in self.anchors.find(&words, |_| true) {
            let near = found.span.start.saturating_sub(LONGEST / 4)..=found.span.start;
            starts.entry(*found.meaning).or_default().extend(near);
        }
        let (mut news, mut taken) = (Vec::new(), Vec::<(NewsKind, Range<usize>)>::new());
        for ((rule, form), starts) in starts {
            let NewsRule { rule, forms, no_blank, .. } = &self.rules[rule];
            let sheet = Sheet { words: &words, is_name: &is_name, no_blank };
            let mut filled =
                starts.into_iter().filter_map(|at| forms[form].fill(&sheet, at)).peekable();
            let excused = filled.peek().map(|_| rule.excused(&words)).unwrap_or_default();
            for it in filled {
                let is_taken = taken.iter().any(|(kind, span)| {
                    let is_alike = *kind == rule.meaning
                        || rule.meaning == NewsKind::NamedDeath && kind.is_ending();
                    is_alike && span.start < it.whole.end && it.whole.start < span.end
                });
                if !is_taken && !excused[it.whole.clone()].contains(&true) && news.len() < MOST_NEWS
                {
                    taken.push((rule.meaning, it.whole.clone()));
                    let [noun, name] =
                        [it.noun, it.blank].map(|span| span.filter(|it| !it.is_empty()).map(typed));
                    news.push(News { kind: rule.meaning, noun, name, whole: typed(it.whole) });
                }
            }
        }
        news
    }
}
