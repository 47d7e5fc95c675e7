//! Reads a model's Markdown into styled text. What is not well formed stays as it was written.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::{Emphasis, Run, Style, emphasis, literal, push};

/// Deeper nesting is not indented further, which keeps the output linear in the input.
const DEEPEST_INDENT: usize = 4;
const LONGEST_LANGUAGE: usize = 20;

pub fn read(source: &str) -> Vec<Run> {
    let mut writer = Writer::default();
    let marked = emphasis::settled(&literal::protected(source));
    for (event, span) in Parser::new_ext(&marked, Options::ENABLE_STRIKETHROUGH).into_offset_iter()
    {
        writer.take(event, marked.get(span).unwrap_or_default());
    }
    // Such as a lone `>`, which to Markdown is a quotation of nothing.
    if writer.runs.iter().all(|run| run.text.trim().is_empty()) {
        return vec![Run { text: source.to_owned(), style: Style::PLAIN }];
    }
    writer.runs
}

#[derive(Default)]
struct Writer {
    runs: Vec<Run>,
    bold: usize,
    italic: usize,
    struck: usize,
    quotes: usize,
    /// For each open list, if it is numbered, its first number and how many items it has had.
    lists: Vec<Option<(u64, u64)>>,
    /// For each open link, the address to show after its text.
    links: Vec<Option<String>>,
    /// The language and the text so far of the open code block.
    block: Option<(String, String)>,
    /// Line breaks owed before the next text.
    breaks: usize,
    /// Nothing but a list item's marker is on this line yet.
    after_marker: bool,
}

impl Writer {
    fn take(&mut self, event: Event, source: &str) {
        match event {
            Event::Start(tag) => self.open(tag, source),
            Event::End(tag) => self.close(tag),
            Event::Text(text) | Event::InlineHtml(text) => match &mut self.block {
                Some((_, code)) => code.push_str(&text),
                None => self.prose(&text),
            },
            Event::Html(line) => {
                self.prose(line.trim_end());
                self.break_lines(1);
            }
            Event::Code(code) => self.write(&code, Style::Code),
            Event::SoftBreak | Event::HardBreak => self.break_lines(1),
            Event::Rule => {
                self.prose("———");
                self.break_lines(2);
            }
            _ => self.prose(source),
        }
    }

    fn open(&mut self, tag: Tag, source: &str) {
        match tag {
            Tag::Strong | Tag::Heading { .. } => self.bold += 1,
            Tag::Emphasis => self.italic += 1,
            Tag::Strikethrough => self.struck += 1,
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::List(first_number) => self.lists.push(first_number.map(|first| (first, 0))),
            Tag::Item => self.open_item(source),
            Tag::CodeBlock(kind) => self.block = Some((language(&kind), String::new())),
            // A link never hides its address. pulldown-cmark bounds how far references expand.
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                let is_own_text =
                    source.starts_with('<') || source.starts_with(&format!("[{dest_url}]"));
                let is_hidden = !is_own_text && !dest_url.is_empty();
                self.links.push(is_hidden.then(|| dest_url.into_string()));
            }
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Strong => self.bold -= 1,
            TagEnd::Emphasis => self.italic -= 1,
            TagEnd::Strikethrough => self.struck -= 1,
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            TagEnd::Heading(_) => {
                self.bold -= 1;
                self.break_lines(2);
            }
            TagEnd::Paragraph | TagEnd::HtmlBlock => self.break_lines(2),
            TagEnd::Item => self.after_marker = false,
            TagEnd::List(_) => {
                self.lists.pop();
                self.break_lines(if self.lists.is_empty() { 2 } else { 1 });
            }
            TagEnd::CodeBlock => {
                let (language, code) = self.block.take().unwrap_or_default();
                self.break_lines(1);
                self.write(code.trim_end(), Style::CodeBlock { language });
                self.break_lines(2);
            }
            TagEnd::Link | TagEnd::Image => {
                if let Some(address) = self.links.pop().flatten() {
                    self.write(&format!(" ({address})"), Style::PLAIN);
                }
            }
            _ => {}
        }
    }

    fn open_item(&mut self, source: &str) {
        let indent = "  ".repeat(self.lists.len().saturating_sub(1).min(DEEPEST_INDENT));
        let marker = match self.lists.last_mut() {
            Some(Some((first, count))) => {
                // Years and countdowns keep their numbers. Only `1. 1. 1.` is counted up.
                let digits = source.trim_start().split(['.', ')']).next().unwrap_or_default();
                let written = digits.parse().ok().filter(|number| number != first);
                *count += 1;
                format!("{indent}{}. ", written.unwrap_or(*first + *count - 1))
            }
            _ => format!("{indent}• "),
        };
        self.break_lines(1);
        self.write(&marker, Style::PLAIN);
        self.after_marker = true;
    }

    fn break_lines(&mut self, count: usize) {
        if !self.after_marker {
            self.breaks = self.breaks.max(count);
        }
    }

    fn prose(&mut self, text: &str) {
        let (bold, italic, struck) = (self.bold > 0, self.italic > 0, self.struck > 0);
        self.write(text, Style::Prose(Emphasis { bold, italic, struck }));
    }

    fn write(&mut self, text: &str, style: Style) {
        let starts_line = self.breaks > 0 || self.runs.is_empty();
        if !self.runs.is_empty() {
            push(&mut self.runs, &"\n".repeat(self.breaks), Style::PLAIN);
        }
        if starts_line && self.quotes > 0 && !matches!(style, Style::CodeBlock { .. }) {
            push(&mut self.runs, "> ", Style::PLAIN);
        }
        (self.breaks, self.after_marker) = (0, false);
        push(&mut self.runs, &literal::restored(text), style);
    }
}

fn language(kind: &CodeBlockKind) -> String {
    let CodeBlockKind::Fenced(info) = kind else { return String::new() };
    let is_in_name = |c: &char| c.is_ascii_alphanumeric() || "+-".contains(*c);
    info.chars().take_while(is_in_name).take(LONGEST_LANGUAGE).collect()
}
