//! One child process, and the lines that pass between it and the bot.

use std::{env, io, process::Stdio, thread};

use betimes_inference::{Report, Setup};
use serde::Serialize;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdin, ChildStdout, Command},
};

pub const SUBCOMMAND: &str = "infer";

/// Dropping it ends it.
pub struct Process {
    _child: Child,
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
}

impl Process {
    /// With 0 threads it takes all cores. More than there are would only wait for each other.
    pub async fn start(setup: &Setup, threads: usize) -> io::Result<Self> {
        let cores = thread::available_parallelism()?.get();
        let threads = if threads == 0 { cores } else { threads.min(cores) };
        // After an upgrade the path holds another version, and Linux says that ours is deleted.
        let binary =
            env::current_exe().ok().filter(|it| it.exists()).unwrap_or("/proc/self/exe".into());
        let mut child = Command::new(binary)
            .arg0("betimes")
            .arg(SUBCOMMAND)
            .envs(setup.environment(threads))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()?;
        let (input, output) =
            child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let mut process = Self { _child: child, input, output: BufReader::new(output).lines() };
        process.send(setup).await.map(|()| process)
    }

    pub async fn send(&mut self, line: &impl Serialize) -> io::Result<()> {
        self.input.write_all((serde_json::to_string(line)? + "\n").as_bytes()).await
    }

    /// Nothing is lost if the future is dropped.
    pub async fn report(&mut self) -> io::Result<Report> {
        let line =
            self.output.next_line().await?.ok_or_else(|| io::Error::other("its process ended"))?;
        // The parser's own error may quote what the model wrote.
        serde_json::from_str(&line).map_err(|_| io::Error::other("its report cannot be read"))
    }
}
