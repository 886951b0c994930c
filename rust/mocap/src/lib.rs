//! Reads motion captures, and fits the motion model to them. `cargo xtask fit` runs this.

mod anatomy;
mod bvh;
pub mod gait;
pub mod idle;
pub mod rising;

use anatomy::{Bones, Calibration};
use bvh::Capture;
use embrace_sim::animation::Frames;
use embrace_sim::animation::motion::Recording;
use serde::Deserialize;
use std::path::Path;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Every take is resampled to this many frames a second.
pub const RATE: f32 = 120.0;

/// These people's walks are left out of the fit, to check it against.
const HELD_OUT: [&str; 3] = ["cmu_06", "cmu_12", "cmu_35"];

/// A line of `index.tsv`.
#[derive(Deserialize)]
struct Entry {
    file: String,
    fps: f32,
    metres_per_unit: f32,
    skip_first_frames: usize,
}

pub struct Take {
    /// Such as `accad_f1` and `turn_around`.
    pub person: String,
    pub action: String,
    pub recording: Recording,
}

impl Take {
    pub fn is_held_out(&self) -> bool {
        HELD_OUT.contains(&self.person.as_str())
    }
}

/// Reads every take that the folder's `index.tsv` lists.
pub fn load_takes(folder: &Path) -> Result<Vec<Take>> {
    let index = folder.join("index.tsv");
    let mut reader = (csv::ReaderBuilder::new().delimiter(b'\t').from_path(&index)).map_err(|error| {
        format!("{}: {error}. Point EMBRACE_TEST_DATA at the test data.", index.display())
    })?;
    let mut captures = Vec::new();
    for entry in reader.deserialize() {
        let entry: Entry = entry?;
        let bones = read_bones(folder, &entry).map_err(|error| format!("{}: {error}", entry.file))?;
        captures.push((entry, bones));
    }
    let take = |(entry, bones): &(Entry, Vec<Bones>)| {
        let words: Vec<&str> = entry.file.trim_end_matches(".bvh").split('_').collect();
        let (person, action) = words.split_at(words.len().min(2));
        let person = person.join("_");
        let find =
            |action: &str| captures.iter().find(|other| other.0.file == format!("{person}_{action}.bvh"));
        let [upright, moving] = ["stand", "walk"].map(|action| find(action).map_or(bones, |other| &other.1));
        let calibration = Calibration::new(upright, moving, entry.fps);
        let frames: Vec<Frames> = bones.iter().map(|bones| calibration.frames(bones)).collect();
        let recording =
            Recording { frames: resample(&frames, entry.fps), rate: RATE, leg_length: bones[0].leg_length() };
        Take { person, action: action.join("_"), recording }
    };
    Ok(captures.iter().map(take).collect())
}

fn read_bones(folder: &Path, entry: &Entry) -> Result<Vec<Bones>> {
    let capture = Capture::parse(&std::fs::read_to_string(folder.join(&entry.file))?, entry.metres_per_unit)?;
    let bones: Vec<Bones> = Bones::all_of(&capture)?.into_iter().skip(entry.skip_first_frames).collect();
    if bones.len() < 3 { Err("it has too few frames".into()) } else { Ok(bones) }
}

fn resample(frames: &[Frames], rate: f32) -> Vec<Frames> {
    let at = |index: usize| {
        let place = index as f32 * rate / RATE;
        let (before, after) = (frames.get(place as usize)?, frames.get(place as usize + 1)?);
        Some(std::array::from_fn(|part| before[part].lerp(&after[part], place.fract())))
    };
    (0..).map_while(at).collect()
}

pub fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}
