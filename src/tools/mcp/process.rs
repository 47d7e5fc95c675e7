//! A stdio server's process, and all that it starts.

use std::{
    env, io,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::Stdio,
};

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

use crate::config::McpServer;

/// Dropping it kills its group at once. rmcp's own child does that in a task, which never runs
/// at shutdown.
pub struct Process(Child);

impl Process {
    pub fn start(
        command: &Path,
        settings: &McpServer,
    ) -> io::Result<(Self, ChildStdout, ChildStdin)> {
        let child = Command::new(find(command, settings)?)
            .args(&settings.args)
            .current_dir(&settings.folder)
            .env_clear()
            .envs(settings.env.iter().map(|(name, value)| (name, value.expose())))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            // It may quote its keys and the calls.
            .stderr(Stdio::null())
            .process_group(0)
            .kill_on_drop(true)
            .spawn()?;
        let mut process = Self(child);
        let pipes = process.0.stdout.take().zip(process.0.stdin.take());
        let (output, input) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        Ok((process, output, input))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Nothing has waited for it, so its id cannot have gone to another process.
        if let Some(group) = self.0.id().and_then(|id| Pid::from_raw(id.try_into().ok()?)) {
            kill_process_group(group, Signal::KILL).ok();
        }
    }
}

/// A bare name is looked for in the table's `PATH`, and then in the bot's.
fn find(command: &Path, settings: &McpServer) -> io::Result<PathBuf> {
    if command.is_absolute() {
        return Ok(command.to_owned());
    }
    let own = settings.env.get("PATH").map(|it| it.expose().into());
    let lists = [own, env::var_os("PATH")];
    let folders = lists.iter().flatten().flat_map(env::split_paths);
    let is_program = |path: &PathBuf| {
        path.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
    };
    let found = folders.map(|it| settings.folder.join(it).join(command)).find(is_program);
    found.ok_or_else(|| {
        io::Error::other("it is not in PATH; name the program alone, and the rest in args")
    })
}
