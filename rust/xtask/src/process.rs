//! Runs other programs.

use crate::Result;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

/// Says what is being done now.
pub fn announce(step: &str) {
    eprintln!("==> {step}");
}

pub fn on_path(program: &str) -> Option<PathBuf> {
    let name = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|folder| folder.join(&name))
        .find(|path| path.is_file())
}

pub fn cargo(arguments: &[&str]) -> Result {
    run(cargo_command().args(arguments))
}

pub fn cargo_command() -> Command {
    let cargo = std::env::var_os("CARGO").unwrap_or("cargo".into());
    let mut command = Command::new(cargo);
    // These describe xtask itself, and some build scripts would run again whenever they change.
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("CARGO_PKG_"))
    {
        command.env_remove(name);
    }
    command.current_dir(crate::files::root());
    command
}

/// Runs a command, and gives its standard output.
pub fn read(command: &mut Command) -> Result<String> {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| format!("cannot run {}: {error}", name(command)))?;
    if output.status.success() {
        Ok(String::from_utf8(output.stdout)?)
    } else {
        Err(format!("{} failed ({})", name(command), output.status).into())
    }
}

/// Runs a command in this terminal.
pub fn run(command: &mut Command) -> Result {
    let status = Running::start(command)?.0.wait()?;
    if status.success() { Ok(()) } else { Err(format!("{} failed ({status})", name(command)).into()) }
}

fn name(command: &Command) -> String {
    command.get_program().to_string_lossy().into_owned()
}

/// A child that is ended when this is dropped.
pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> Result<Self> {
        command.spawn().map(Self).map_err(|error| format!("cannot run {}: {error}", name(command)).into())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Both fail only for a child that has ended already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Output {
    pub status: ExitStatus,
    /// Both streams, in order.
    pub lines: Vec<String>,
}

/// A program was ended because it took too long, or fell silent.
#[derive(Debug)]
pub struct Stalled(String);

impl std::fmt::Display for Stalled {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Stalled {}

/// Runs a command, and keeps its output. Lines that `show` accepts are printed as they come.
pub fn capture(command: Command, limit: Duration, show: impl Fn(&str) -> bool) -> Result<Output> {
    watch(command, limit, limit, show)
}

/// Likewise, and ends the command if it prints nothing for as long as `patience`.
pub fn watch(
    mut command: Command,
    limit: Duration,
    patience: Duration,
    show: impl Fn(&str) -> bool,
) -> Result<Output> {
    let (reader, writer) = std::io::pipe()?;
    let mut child = Running::start(command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer))?;
    let program = name(&command);
    // The command holds the pipe's write ends, and the reader only ends once those are closed.
    drop(command);
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let lines = BufReader::new(reader).split(b'\n').map_while(std::io::Result::ok);
        lines
            .map(|line| String::from_utf8_lossy(&line).trim_end().to_owned())
            .try_for_each(|line| sender.send(line))
    });
    let (start, mut lines) = (Instant::now(), Vec::new());
    loop {
        match receiver.recv_timeout(limit.saturating_sub(start.elapsed()).min(patience)) {
            Ok(line) if start.elapsed() < limit => {
                if show(&line) {
                    writeln!(std::io::stdout(), "{line}")?;
                }
                lines.push(line);
            }
            Err(mpsc::RecvTimeoutError::Disconnected) => {
                return Ok(Output { status: child.0.wait()?, lines });
            }
            _ => {
                let tail = lines[lines.len().saturating_sub(20)..].join("\n");
                let seconds = start.elapsed().as_secs();
                return Err(Stalled(format!(
                    "{program} was ended after {seconds} s. Its last lines:\n{tail}"
                ))
                .into());
            }
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_falls_silent_is_ended_and_its_last_lines_are_told() {
        let mut command = Command::new("sh");
        command.args(["-c", "echo the last word; exec sleep 600"]);
        let error =
            watch(command, Duration::from_secs(600), Duration::from_secs(2), |_| false).err().unwrap();
        assert!(error.is::<Stalled>() && error.to_string().ends_with("the last word"), "{error}");
    }
}
