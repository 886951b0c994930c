//! Somewhere for Godot to draw.

use crate::Result;
use crate::process::{self, Running};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

pub fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// The user's own display, or an Xvfb server that lasts as long as this does.
pub struct Screen(Option<(Running, String)>);

impl Screen {
    pub fn open() -> Result<Self> {
        if has_display() { Ok(Self(None)) } else { Self::start_virtual() }
    }

    pub fn start_virtual() -> Result<Self> {
        let xvfb = process::on_path("Xvfb")
            .ok_or("drawing needs a display or Xvfb. On Debian: sudo apt-get install xvfb")?;
        let mut command = Command::new(xvfb);
        command.args(["-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset"]);
        let mut server = Running::start(command.stdout(Stdio::piped()).stderr(Stdio::null()))?;
        // It writes the number of a free display once it is ready.
        let number = server.0.stdout.take().and_then(|output| BufReader::new(output).lines().next()?.ok());
        Ok(Self(Some((server, format!(":{}", number.ok_or("Xvfb did not start")?)))))
    }

    pub fn attach(&self, command: &mut Command) {
        if let Some((_, display)) = &self.0 {
            command.env("DISPLAY", display).env_remove("WAYLAND_DISPLAY");
        }
    }
}
