//! Finds a PDF's text, by having its pages drawn on a device that keeps only the letters.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    time::Instant,
};

use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, SoftMask,
    font::{Glyph, GlyphRun},
    hayro_cmap::{BfString, WritingMode},
    hayro_syntax::{
        LoadPdfError, Pdf,
        object::{self, Dict},
        page::Page,
    },
    interpret_page,
    kurbo::{Affine, BezPath, Point, Rect, Vec2},
};

use super::{
    limit::{MOST_CHARACTERS, cut, marked_as_cut},
    lines::{self, Letter},
};
use crate::tools::Unread;

/// The units in which a glyph is measured.
const EM: f64 = 1000.0;

pub fn is_pdf(bytes: &[u8]) -> bool {
    bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start().starts_with(b"%PDF-")
}

/// No page is begun after the deadline.
pub fn text(bytes: Vec<u8>, deadline: Instant) -> Result<String, Unread> {
    let pdf = catch_unwind(|| Pdf::new(bytes)).map_err(|_| Unread::Damaged)?;
    let pdf = pdf.map_err(|error| match error {
        LoadPdfError::Decryption(_) => Unread::Password,
        LoadPdfError::Invalid => Unread::Damaged,
    })?;
    let (cache, mut pages, mut length) = (InterpreterCache::new(), Vec::new(), 0);
    let mut loss = pdf.pages().is_empty().then_some(Unread::Damaged);
    for page in pdf.pages().iter() {
        if length > MOST_CHARACTERS || Instant::now() > deadline {
            loss = Some(Unread::TooHard);
            break;
        }
        match catch_unwind(AssertUnwindSafe(|| page_text(page, &cache))) {
            Ok(Ok(text)) if text.is_empty() => {}
            Ok(Ok(text)) => {
                length += text.chars().count();
                pages.push(text);
            }
            Ok(Err(cause)) => loss = Some(cause),
            Err(_) => loss = Some(Unread::Damaged),
        }
    }
    match (cut(&pages.join("\n\n")), loss) {
        (text, loss) if text.is_empty() => Err(loss.unwrap_or(Unread::BlankPdf)),
        (text, Some(_)) => Ok(marked_as_cut(text)),
        (text, None) => Ok(text),
    }
}

fn page_text<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>) -> Result<String, Unread> {
    let (width, height) = page.render_dimensions();
    let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
    let settings = InterpreterSettings::default();
    let mut context = Context::new(Affine::IDENTITY, bounds, cache, page.xref(), settings);
    let mut sheet = Sheet::default();
    interpret_page(page, &mut context, &mut sheet);
    if sheet.unnamed > sheet.letters.len() {
        return Err(Unread::UnnamedLetters);
    }
    Ok(lines::text(&sheet.letters))
}

#[derive(Default)]
struct Sheet {
    letters: Vec<Letter>,
    /// The glyphs for which the font names no character.
    unnamed: usize,
    /// The open marks, each with where it began and the text that it stands for.
    marks: Vec<(usize, Option<String>)>,
}

impl Device<'_> for Sheet {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, '_>, props: DrawProps<'_>, _: &DrawMode) {
        let before = self.letters.len();
        for glyph in run.glyphs() {
            let text = match glyph.as_unicode() {
                Some(BfString::Char(letter)) => letter.to_string(),
                Some(BfString::String(letters)) => letters,
                None if self.marks.iter().any(|(_, text)| text.is_some()) => String::new(),
                None => {
                    self.unnamed += 1;
                    continue;
                }
            };
            let advance = match &**glyph {
                Glyph::Outline(it) => it.advance_width(),
                Glyph::Type3(it) => it.advance_width(),
            };
            let (em, width) = match run.writing_mode() {
                WritingMode::Vertical => (Vec2::new(0.0, -EM), 1.0),
                WritingMode::Horizontal => {
                    (Vec2::new(EM, 0.0), advance.map_or(0.5, |it| f64::from(it) / EM))
                }
            };
            let place = props.transform * glyph.transform();
            let start = place * Point::ZERO;
            self.letters.push(Letter { text, start, em: place * em.to_point() - start, width });
        }
        // Text is drawn twice to give it an outline, or to make it bold.
        let (old, new) = self.letters.split_at(before);
        let earlier = old.len().checked_sub(new.len()).map(|from| &old[from..]);
        if earlier.is_some_and(|it| it.iter().zip(new).all(|(old, new)| new.covers(old))) {
            self.letters.truncate(before);
        }
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let text = properties.and_then(|it| it.get::<object::String<'_>>(b"ActualText"));
        // It is UTF-16 or UTF-8 after a BOM, and else nearly Windows-1252.
        let text = text.map(|it| encoding_rs::WINDOWS_1252.decode(it.as_bytes()).0.into_owned());
        self.marks.push((self.letters.len(), text));
    }

    /// Where letters merge or change places, as in Hindi, only the mark knows what was written.
    fn end_marked_content(&mut self) {
        if let Some((from, Some(text))) = self.marks.pop() {
            let drawn = self.letters.split_off(from.min(self.letters.len()));
            self.letters.extend(Letter::in_place_of(&drawn, text));
        }
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'_>, _: &DrawMode) {}
    fn draw_image(&mut self, _: Image<'_, '_>, _: ImageDrawProps<'_>) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(
        &mut self,
        _: f32,
        _: Option<SoftMask<'_>>,
        _: BlendMode,
        _: bool,
        _: bool,
    ) {
    }
    fn pop_transparency_group(&mut self) {}
}
