//! Writes a body's input to a file, and plays one back.

use embrace_sim::body::player::{MAX_RECORDING_BYTES, Playback, Recording, Sample};
use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, Engine, FileAccess};
use godot::global::error_string;
use godot::prelude::*;

pub fn ticks_per_second() -> u32 {
    Engine::singleton().get_physics_ticks_per_second().unsigned_abs()
}

fn open(path: &GString, mode: ModeFlags, fix: &str) -> Result<Gd<FileAccess>, String> {
    let cause = || error_string(FileAccess::get_open_error().ord().into());
    FileAccess::open(path, mode).ok_or_else(|| format!("\"{path}\" cannot be opened ({}). {fix}", cause()))
}

/// Moves a file to the first free name like `take.1.csv`.
fn set_aside(path: &GString) -> Result<(), String> {
    let (stem, ending) = (path.get_basename(), path.get_extension());
    let numbered = |number: u32| GString::from(format!("{stem}.{number}.{ending}").trim_end_matches('.'));
    let free = (1..u32::MAX).map(numbered).find(|name| !FileAccess::file_exists(name));
    match free.map(|free| DirAccess::rename_absolute(path, &free)) {
        Some(godot::global::Error::OK) => Ok(()),
        _ => Err(format!(
            "the earlier recording \"{path}\" cannot be renamed, so it is left as it is. Give another path."
        )),
    }
}

pub struct Recorder {
    path: GString,
    file: Gd<FileAccess>,
    ticks_per_second: u32,
    /// The lines that are not in the file yet, and their number.
    pending: (String, u32),
    written: usize,
}

impl Recorder {
    pub fn start(path: &GString) -> Result<Self, String> {
        let start =
            FileAccess::open(path, ModeFlags::READ).map(|mut file| file.get_buffer(1024)).unwrap_or_default();
        if !start.is_empty() && !Recording::is_one(start.as_slice()) {
            return Err(format!(
                "\"{path}\" exists and is not a recording, so it is left as it is. Give another path."
            ));
        }
        if !start.is_empty() {
            set_aside(path)?;
        }
        if !path.get_base_dir().is_empty() && !DirAccess::dir_exists_absolute(&path.get_base_dir()) {
            DirAccess::make_dir_recursive_absolute(&path.get_base_dir());
        }
        let (file, ticks_per_second) =
            (open(path, ModeFlags::WRITE, "Give a path in user://.")?, ticks_per_second());
        Ok(Self {
            path: path.clone(),
            file,
            ticks_per_second,
            pending: (Recording::heading(ticks_per_second), 0),
            written: 0,
        })
    }

    /// After an error the recording is over. What it has so far can be replayed.
    pub fn add(&mut self, sample: &Sample) -> Result<(), String> {
        /// No line is longer than this.
        const LINE_BYTES: usize = 4096;
        if std::mem::replace(&mut self.ticks_per_second, ticks_per_second()) != self.ticks_per_second {
            if self.written == 0 && self.pending.1 == 0 {
                self.pending.0.clear();
            }
            self.pending.0 += &Recording::heading(self.ticks_per_second);
        }
        let cause = if self.written + self.pending.0.len() + LINE_BYTES > MAX_RECORDING_BYTES {
            format!("it has reached {} MB. Start another", MAX_RECORDING_BYTES >> 20)
        } else {
            sample.write(&mut self.pending.0);
            self.pending.1 += 1;
            // A crash then costs a quarter of a second at most.
            if 4 * self.pending.1 < self.ticks_per_second || self.flush() {
                return Ok(());
            }
            "the file cannot be written to. Make room on the disk".to_owned()
        };
        Err(format!("the recording to \"{}\" ends here, since {cause}.", self.path))
    }

    fn flush(&mut self) -> bool {
        let is_stored = self.file.store_buffer(&self.pending.0.as_bytes().into());
        self.file.flush();
        self.written += self.pending.0.len();
        self.pending.0.clear();
        self.pending.1 = 0;
        is_stored
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.flush();
        self.file.close();
    }
}

pub struct Replay {
    pub path: GString,
    pub playback: Playback,
}

impl Replay {
    pub fn open(path: &GString) -> Result<Self, String> {
        let mut file = open(path, ModeFlags::READ, "Give the path of a recording.")?;
        let (length, about) =
            (file.get_length(), |fault: String| format!("\"{path}\" cannot be replayed: {fault}"));
        Recording::check_size(length).map_err(about)?;
        let recording = Recording::read(file.get_buffer(length as i64).as_slice()).map_err(about)?;
        let (own, wanted) = (ticks_per_second(), recording.ticks_per_second());
        if own != wanted {
            return Err(about(format!(
                "it has {wanted} ticks a second, and physics has {own}. Set Engine.physics_ticks_per_second to {wanted} first."
            )));
        }
        Ok(Self { path: path.clone(), playback: Playback::new(recording) })
    }
}
