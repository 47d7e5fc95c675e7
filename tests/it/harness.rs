//! Runs the binary in a folder of its own, and waits for what it does.

use std::{
    ffi::{OsStr, OsString},
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use chrono::TimeDelta;
use rustix::process::{Pid, Resource, Rlimit, Signal, kill_process, prlimit};
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_betimes");
/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(45);

#[track_caller]
pub fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(Instant::now() < deadline, "waited in vain for {what}");
        thread::sleep(Duration::from_millis(5));
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    wait_for(what, || holds().then_some(()));
}

/// One installation: a configuration, a key, a data folder and at most one running process.
pub struct Bot {
    folder: TempDir,
    environment: Vec<(OsString, OsString)>,
    process: Option<Child>,
}

#[derive(Debug)]
pub struct Finished {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Bot {
    /// With an empty folder, which is also its home and its working directory.
    pub fn unconfigured() -> Self {
        Self { folder: TempDir::new().unwrap(), environment: Vec::new(), process: None }
    }

    pub fn new(config: &str) -> Self {
        let bot = Self::unconfigured();
        bot.configure(config);
        bot
    }

    /// Replaces `config.toml`, and puts `data_dir` and `key_file` on its first two lines.
    pub fn configure(&self, config: &str) {
        let (data, key) = (self.path("data"), self.path("key"));
        let draft = self.path("config.draft");
        fs::write(&draft, format!("data_dir = {data:?}\nkey_file = {key:?}\n{config}")).unwrap();
        fs::rename(draft, self.path("config.toml")).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn set_env(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.environment.push((name.into(), value.as_ref().into()));
    }

    /// Runs a subcommand to its end.
    pub fn run(&self, arguments: &[&str]) -> Finished {
        self.run_with_input(arguments, "")
    }

    /// Runs a subcommand that must succeed, and returns its stdout.
    #[track_caller]
    pub fn output(&self, arguments: &[&str]) -> String {
        let run = self.run(arguments);
        assert_eq!(run.code, Some(0), "{run:?}");
        run.stdout
    }

    /// Runs a subcommand that must exit with 78 and say each of `words`. Returns all that it said.
    #[track_caller]
    pub fn refuses(&self, arguments: &[&str], words: &[&str]) -> String {
        let Finished { code, stdout, stderr } = self.run(arguments);
        let said = stdout + &stderr;
        assert!(code == Some(78) && words.iter().all(|it| said.contains(it)), "{code:?}: {said}");
        said
    }

    pub fn run_with_input(&self, arguments: &[&str], input: &str) -> Finished {
        let mut command = self.command(arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = command.spawn().unwrap();
        // It may have ended without reading.
        let _ = process.stdin.take().unwrap().write_all(input.as_bytes());
        let output = process.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Finished {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// The whole store as JSON Lines.
    pub fn export(&self) -> String {
        let _ = fs::remove_file(self.path("export.jsonl"));
        self.output(&["export", "export.jsonl", "--format", "jsonl"]);
        fs::read_to_string(self.path("export.jsonl")).unwrap()
    }

    /// The automatic backups, the oldest day first.
    pub fn backups(&self) -> Vec<PathBuf> {
        let files = fs::read_dir(self.path("data/backups")).into_iter().flatten();
        let mut files = Vec::from_iter(files.map(|file| file.unwrap().path()));
        files.retain(|file| file.extension().is_some_and(|it| it == "backup"));
        files.sort();
        files
    }

    /// What a sealed backup holds, as JSON Lines.
    pub fn unseal(&self, backup: &Path) -> String {
        let elsewhere = Self::new("");
        fs::copy(self.path("key"), elsewhere.path("key")).unwrap();
        elsewhere.output(&["restore", backup.to_str().unwrap()]);
        elsewhere.export()
    }

    /// Starts `betimes run`, or starts it again.
    pub fn start(&mut self) {
        self.spawn(&["run", "--config", "config.toml"]);
    }

    /// Starts a subcommand that goes on until it is stopped.
    pub fn spawn(&mut self, arguments: &[&str]) {
        self.launch(self.command(arguments));
    }

    /// With SIGXFSZ ignored, a write beyond the limit on a file's size fails as on a full disk.
    pub fn start_on_a_disk_that_may_fill(&mut self) {
        let mut shell = self.command_of("/bin/sh");
        shell.args(["-c", r#"trap '' XFSZ; exec "$0" run --config config.toml"#, BINARY]);
        self.launch(shell);
    }

    /// The log still has room, but the store is past the limit already.
    pub fn fill_the_disk(&self) {
        let limit = Rlimit { current: Some(8192), maximum: Some(8192) };
        prlimit(Pid::from_raw(self.pid().cast_signed()), Resource::Fsize, limit).unwrap();
    }

    /// Takes effect at its next start.
    pub fn make_its_clock_movable(&mut self) {
        self.write("clock.c", include_str!("stand_ins/clock.c"));
        let mut compiler = Command::new("cc");
        compiler.args(["-shared", "-fPIC", "-o", "clock.so", "clock.c"]).current_dir(&self.folder);
        assert!(compiler.status().unwrap().success());
        self.set_env("LD_PRELOAD", self.path("clock.so"));
        self.set_env("CLOCK_OFFSET", self.path("offset"));
        self.move_its_clock(TimeDelta::zero());
    }

    /// To so far from the real time.
    pub fn move_its_clock(&self, offset: TimeDelta) {
        self.write("offset.draft", offset.num_seconds().to_string());
        fs::rename(self.path("offset.draft"), self.path("offset")).unwrap();
    }

    fn launch(&mut self, mut command: Command) {
        assert!(self.process.is_none(), "it is running already");
        let log = File::options().create(true).append(true).open(self.path("log")).unwrap();
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log);
        self.process = Some(command.spawn().unwrap());
    }

    pub fn pid(&self) -> u32 {
        self.process.as_ref().expect("it is not running").id()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_raw(self.pid().cast_signed()).unwrap(), signal).unwrap();
    }

    /// Sends SIGTERM, and returns the exit code.
    pub fn terminate(&mut self) -> Option<i32> {
        self.signal(Signal::TERM);
        self.wait_for_exit()
    }

    pub fn kill(&mut self) {
        self.signal(Signal::KILL);
        assert_eq!(self.wait_for_exit(), None, "it had ended by itself");
    }

    pub fn wait_for_exit(&mut self) -> Option<i32> {
        let process = self.process.as_mut().expect("it is not running");
        let status = wait_for("the bot to exit", || process.try_wait().unwrap());
        self.process = None;
        status.code()
    }

    /// What every `betimes run` so far has written to stderr.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.path("log")).unwrap_or_default()).into_owned()
    }

    #[track_caller]
    pub fn wait_for_log(&self, words: &str) {
        wait_until(&format!("{words:?} in the log"), || self.log().contains(words));
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.command_of(BINARY);
        command.args(arguments);
        // Only a test that is about links has one followed, and then to a site of its own.
        let config = fs::read_to_string(self.path("config.toml")).unwrap_or_default();
        if !config.contains("[tools") && arguments.first() != Some(&"read") {
            command.env("BETIMES_TOOLS__LINKS", "false");
        }
        command
    }

    fn command_of(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).env_clear();
        // Tests run side by side, so each takes whatever port is free.
        command.env("BETIMES_WEB__LISTEN", "127.0.0.1:0");
        command.env("HOME", self.folder.path()).env("TZ", "UTC").envs(self.environment.clone());
        command
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        if let Some(mut process) = self.process.take() {
            let _ = process.kill();
            let _ = process.wait();
        }
        if thread::panicking() {
            eprintln!("--- the bot's log\n{}", self.log());
        } else {
            assert!(!self.log().contains("panicked"), "{}", self.log());
        }
    }
}
