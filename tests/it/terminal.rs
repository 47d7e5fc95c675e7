//! A person at a terminal: a subcommand on a pseudo-terminal, with all that it has shown.

use std::{
    fs::File,
    io::{Read, Write},
    process::Child,
    sync::{Arc, Mutex},
    thread,
};

use rustix::{
    fs::{Mode, OFlags},
    pty::{self, OpenptFlags},
    termios::{self, LocalModes},
};

use crate::harness::{Bot, wait_for, wait_until};

pub struct Terminal {
    process: Child,
    keyboard: File,
    shown: Arc<Mutex<Vec<u8>>>,
    /// How much of that has been read.
    read: usize,
}

impl Terminal {
    pub fn run(bot: &Bot, arguments: &[&str]) -> Self {
        let ours =
            pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        pty::grantpt(&ours).and_then(|()| pty::unlockpt(&ours)).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let theirs =
            rustix::fs::open(pty::ptsname(&ours, []).unwrap(), flags, Mode::empty()).unwrap();
        let (mut command, end) = (bot.command(arguments), || theirs.try_clone().unwrap());
        let process =
            command.env("TERM", "xterm").stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();

        let (keyboard, shown) = (File::from(ours), Arc::<Mutex<Vec<u8>>>::default());
        let (mut screen, all) = (keyboard.try_clone().unwrap(), shown.clone());
        thread::spawn(move || {
            let mut piece = [0; 1024];
            while let Ok(length @ 1..) = screen.read(&mut piece) {
                all.lock().unwrap().extend(&piece[..length]);
            }
        });
        Self { process, keyboard, shown, read: 0 }
    }

    pub fn shown(&self) -> String {
        String::from_utf8_lossy(&self.shown.lock().unwrap()).into_owned()
    }

    /// Returns what has been shown since the last call, as far as these words.
    #[track_caller]
    pub fn read_to(&mut self, words: &str) -> String {
        let end =
            wait_for(words, || self.shown()[self.read..].find(words)) + self.read + words.len();
        self.shown()[std::mem::replace(&mut self.read, end)..end].to_owned()
    }

    /// Both the line editor and the question for a secret turn the terminal's own echo off, and
    /// may drop what is typed before that.
    #[track_caller]
    pub fn answer(&mut self, question: &str, answer: &str) {
        self.read_to(question);
        let modes = || termios::tcgetattr(&self.keyboard).unwrap().local_modes;
        wait_until("the terminal to listen", || !modes().contains(LocalModes::ECHO));
        write!(self.keyboard, "{answer}\r").unwrap();
    }

    pub fn wait_for_exit(&mut self) -> Option<i32> {
        wait_for("the command to end", || self.process.try_wait().unwrap()).code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
        if thread::panicking() {
            eprintln!("--- the terminal\n{}", self.shown());
        }
    }
}
