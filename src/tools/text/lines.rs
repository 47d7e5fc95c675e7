//! Makes words and lines of a PDF's letters, which have only their places.

use hayro_interpret::kurbo::{Point, Vec2};
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};
use unicode_normalization::UnicodeNormalization;

/// In ems. Kerning is less, and the tightest space between words is more.
const WORD_GAP: f64 = 0.15;
/// In ems. An index or an exponent is nearer to the baseline.
const LINE_GAP: f64 = 0.6;

pub struct Letter {
    /// Several characters, for a ligature.
    pub text: String,
    pub start: Point,
    /// One em, in the direction of the line.
    pub em: Vec2,
    /// In ems.
    pub width: f64,
}

impl Letter {
    pub fn in_place_of(drawn: &[Self], text: String) -> Option<Self> {
        let first = drawn.first()?;
        let width = drawn.iter().map(|it| first.offset(it).x + it.width).fold(0.0, f64::max);
        Some(Self { text, width, ..*first })
    }

    pub fn covers(&self, other: &Self) -> bool {
        self.text == other.text && self.offset(other).length() < 0.1
    }

    /// Where the other starts, in ems along the line and across it.
    fn offset(&self, other: &Self) -> Vec2 {
        let step = other.start - self.start;
        Vec2::new(self.em.dot(step), self.em.cross(step)) / self.em.length_squared()
    }

    fn is_right_to_left(&self) -> bool {
        self.text.chars().any(|it| matches!(bidi_class(it), BidiClass::R | BidiClass::AL))
    }
}

/// In the order in which they are drawn, which keeps columns apart.
pub fn text(letters: &[Letter]) -> String {
    let lines = letters.chunk_by(|a, b| a.offset(b).y.abs().min(b.offset(a).y.abs()) < LINE_GAP);
    Vec::from_iter(lines.map(line).filter(|it| !it.is_empty())).join("\n")
}

fn line(letters: &[Letter]) -> String {
    let mut letters = Vec::from_iter(letters);
    let right_to_left = letters.iter().filter(|it| it.is_right_to_left()).count();
    if let Some(first) = letters.first().copied().filter(|_| right_to_left > 0) {
        letters.sort_by(|a, b| first.offset(a).x.total_cmp(&first.offset(b).x));
    }
    let (mut text, mut last) = (String::new(), None::<&Letter>);
    for &letter in &letters {
        // A step back within one em sets an accent.
        if last.is_some_and(|it| !(-1.0..it.width + WORD_GAP).contains(&it.offset(letter).x)) {
            text.push(' ');
        }
        match letter.is_right_to_left() {
            true => text.extend(letter.text.chars().rev()),
            false => text.push_str(&letter.text),
        }
        last = Some(letter);
    }
    if right_to_left > 0 {
        // Applied to what is shown, the rules for showing text give back the order of writing.
        let level = if right_to_left * 2 > letters.len() { Level::rtl() } else { Level::ltr() };
        text = ParagraphBidiInfo::new(&text, Some(level)).reorder_line(0..text.len()).into_owned();
    }
    Vec::from_iter(as_typed(&text).split_whitespace()).join(" ")
}

/// Fonts name radicals, ligatures and joined forms where a person would type plain characters.
fn as_typed(text: &str) -> String {
    let mut typed = String::new();
    for letter in text.chars() {
        match letter {
            '\u{2f00}'..='\u{2fdf}' | '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => {
                typed.extend(letter.nfkc())
            }
            _ if letter.is_control() && !letter.is_whitespace() => {}
            _ => typed.push(letter),
        }
    }
    typed
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each letter is 5 wide, at a size of 10.
    fn drawn(runs: &[(&str, f64, f64)]) -> String {
        let letters = runs.iter().flat_map(|&(run, x, y)| {
            run.chars().zip(0..).map(move |(letter, place)| Letter {
                text: letter.into(),
                start: Point::new(x + 5.0 * f64::from(place), y),
                em: Vec2::new(10.0, 0.0),
                width: 0.5,
            })
        });
        text(&Vec::from_iter(letters))
    }

    #[test]
    fn a_gap_parts_words_and_a_step_down_parts_lines() {
        let runs = [
            ("Te", 0.0, 50.0),
            ("a", 9.5, 50.0),
            ("3", 80.0, 50.0),
            ("H", 0.0, 38.0),
            ("2", 5.0, 35.0),
        ];
        assert_eq!(drawn(&runs), "Tea 3\nH2");
    }

    #[test]
    fn letters_are_as_a_person_would_type_them() {
        assert_eq!(drawn(&[("oﬃce ⾬，x²", 0.0, 0.0)]), "office 雨，x²");
        assert_eq!(drawn(&[("םולש", 40.0, 0.0), ("25 םלוע", 0.0, 0.0)]), "שלום עולם 25");
    }
}
