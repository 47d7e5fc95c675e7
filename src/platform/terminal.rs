//! The terminal: typed lines in, messages out.

use std::{
    fs::OpenOptions,
    io::{self, Write},
    os::unix::fs::OpenOptionsExt,
    path::Path,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use rustyline::{DefaultEditor, ExternalPrinter};

use super::text::{self, Run, Style};
use crate::chat::{
    AccountId, Attachment, ChatId, Incoming, Markup, Message, Origin, Outgoing, Platform, Sender,
    Time,
};

pub const PERSON: AccountId = AccountId::new(Platform::Local, 1);

pub enum Typed {
    Line(String),
    NothingYet,
    End,
}

/// Reads on a thread of its own, so that a reminder can arrive while the prompt is showing.
pub struct Terminal {
    prompts: mpsc::Sender<()>,
    lines: mpsc::Receiver<String>,
    /// Writes above the prompt. There is none unless this is really a terminal.
    printer: Option<Box<dyn ExternalPrinter>>,
    prompting: bool,
    /// What shows of a reply that has not been sent yet, on a line that is still open.
    start: String,
}

impl Terminal {
    pub fn open() -> rustyline::Result<Self> {
        let mut editor = DefaultEditor::new()?;
        let printer = editor.create_external_printer().ok().map(|printer| Box::new(printer) as _);
        let prompt = if printer.is_some() { "> " } else { "" };
        let (prompts, asked) = mpsc::channel();
        let (typed, lines) = mpsc::channel();
        thread::spawn(move || {
            while asked.recv().is_ok()
                && let Ok(line) = editor.readline(prompt)
            {
                let _unkept = editor.add_history_entry(&line);
                let _ended = typed.send(line);
            }
        });
        Ok(Self { prompts, lines, printer, prompting: false, start: String::new() })
    }

    pub fn read(&mut self, patience: Duration) -> Typed {
        if !std::mem::replace(&mut self.prompting, true) {
            let _ended = self.prompts.send(());
        }
        match self.lines.recv_timeout(patience) {
            Ok(line) => {
                self.prompting = false;
                Typed::Line(line)
            }
            Err(RecvTimeoutError::Timeout) => Typed::NothingYet,
            Err(RecvTimeoutError::Disconnected) => Typed::End,
        }
    }

    pub fn print(&mut self, text: &str) {
        self.end_start();
        self.write(printable(text) + "\n");
    }

    fn write(&mut self, text: String) {
        let _unread = match &mut self.printer {
            Some(printer) if self.prompting => printer.print(text).map_err(io::Error::other),
            _ => io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()),
        };
    }

    /// `words` are all of a reply so far. Only what is new is written.
    pub fn show_start(&mut self, speaker: &str, words: &str) {
        // Above a prompt, only whole lines can be written. And emphasis must be shown whole.
        let is_ready = !self.prompting
            && ["*", "**", "`"].iter().all(|it| words.matches(it).count().is_multiple_of(2));
        if let Some(new) = words.strip_prefix(&self.start).filter(|it| is_ready && !it.is_empty()) {
            let label = if self.start.is_empty() {
                format!("{}: ", printable(speaker))
            } else {
                String::new()
            };
            self.write(label + &self.body(new, Markup::Markdown));
            self.start = words.to_owned();
        }
    }

    /// The reply that has begun to show is not going on.
    pub fn end_start(&mut self) {
        if !std::mem::take(&mut self.start).is_empty() {
            self.write("\n".to_owned());
        }
    }

    /// An attachment is saved in `folder`.
    pub fn show(&mut self, speaker: &str, message: &Outgoing, folder: &Path) {
        // A reply may come in several messages, of which the first have shown already.
        if let Some(later) = self.start.strip_prefix(&message.text).filter(|it| !it.is_empty()) {
            self.start = later.trim_start().to_owned();
            return;
        }
        let words = match message.text.strip_prefix(&self.start).filter(|_| !self.start.is_empty())
        {
            Some(rest) => {
                self.start.clear();
                self.body(rest, message.markup)
            }
            None => {
                self.end_start();
                format!("{}: {}", printable(speaker), self.body(&message.text, message.markup))
            }
        };
        let buttons = message.buttons.iter().map(|it| format!("[{}] {}", it.label, it.command));
        let file = message.attachment.iter().map(|file| match save(file, folder) {
            Ok(()) => folder.join(&file.name).display().to_string(),
            Err(error) => format!("{}: {error}", folder.join(&file.name).display()),
        });
        let footer = message.footer.iter().flat_map(|it| it.lines()).map(|it| format!("({it})"));
        let lines = buttons.chain(file).chain(footer);
        let rest: String = lines.map(|line| format!("\n  {}", printable(&line))).collect();
        self.write(format!("{words}{rest}\n"));
    }

    fn body(&self, text: &str, markup: Markup) -> String {
        let (space, words) = text.split_at(text.len() - text.trim_start().len());
        // A pipe cannot show styles, so it gets the markers that stand for them.
        let message = Outgoing { markup, ..Outgoing::plain(ChatId::Dm(PERSON), words.to_owned()) };
        let words = match self.printer {
            Some(_) => text::body(&message).iter().map(styled).collect(),
            None => printable(words),
        };
        (printable(space) + &words).replace('\n', "\n  ")
    }
}

fn styled(run: &Run) -> String {
    let text = printable(&run.text);
    let Style::Prose(it) = run.style else { return text };
    let codes = [(it.bold, "\x1b[1m"), (it.italic, "\x1b[3m"), (it.struck, "\x1b[9m")];
    let codes: String = codes.iter().filter(|(is_on, _)| *is_on).map(|(_, code)| *code).collect();
    if codes.is_empty() { text } else { format!("{codes}{text}\x1b[0m") }
}

fn save(file: &Attachment, folder: &Path) -> io::Result<()> {
    let mut options = OpenOptions::new();
    options.write(true).create(true).truncate(true).mode(0o600);
    options.open(folder.join(&file.name))?.write_all(file.content.as_bytes())
}

pub fn message(text: &str, now: Time) -> Incoming {
    // Told that "you" wrote a message, a small model repeats it as its own.
    let name = std::env::var("USER").unwrap_or_else(|_| "Guest".to_owned());
    let from = Sender { id: PERSON, name, language: None };
    let place = ChatId::Dm(PERSON).into();
    Incoming::Message(Message::new(from, place, Origin::Button, now, text.to_owned()))
}

/// Nobody's text may steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::text::tests::markdown;

    #[test]
    fn emphasis_is_shown_and_no_other_control_code() {
        let shown: String =
            text::body(&markdown("**你好！**吗 2*3*4 \x1b[2J")).iter().map(styled).collect();
        assert_eq!(shown, "\x1b[1m你好！\x1b[0m吗 2*3*4 [2J");
    }
}
