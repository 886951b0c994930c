//! What a player's body was given in each tick, as a text file. `docs/recordings.md` has the format.
//!
//! Each number is written with the digits that read back as the very same one, so a replay repeats the motion exactly.

use super::{HandInput, Proportions, Trackers};
use crate::content::decode;
use crate::math::{Pose, Quat, Vec3};
use std::fmt::Write;

const SIGNATURE: &str = "embrace-recording";
const VERSION: u32 = 1;

/// About 45 minutes at 90 Hz.
pub const MAX_RECORDING_BYTES: usize = 128 << 20;

const POSE: [&str; 7] = ["x", "y", "z", "qx", "qy", "qz", "qw"];
const HAND: [&str; 6] = ["thumb", "index", "middle", "ring", "little", "squeeze"];
const SIZES: [&str; 3] = ["scale", "size", "arm_size"];

/// One tick.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub trackers: Trackers,
    pub proportions: Proportions,
}

#[derive(Debug)]
pub struct Recording {
    pub ticks_per_second: u32,
    /// At least one.
    pub samples: Vec<Sample>,
}

fn columns() -> Vec<String> {
    let named = |of: &'static str, keys: &'static [&str]| keys.iter().map(move |key| format!("{of}_{key}"));
    let hands = ["left", "right"].into_iter().flat_map(|side| named(side, &POSE).chain(named(side, &HAND)));
    SIZES
        .map(str::to_owned)
        .into_iter()
        .chain(named("origin", &POSE))
        .chain(named("head", &POSE))
        .chain(hands)
        .collect()
}

impl Sample {
    /// Adds its line to `text`.
    pub fn write(&self, text: &mut String) {
        let (Trackers { origin, scale, head, hands }, Proportions { size, arm_size }) =
            (self.trackers, self.proportions);
        let of_pose = |pose: Option<Pose>| {
            let numbers = pose.map(|pose| (pose.translation.to_array(), pose.rotation.to_array()));
            (0..POSE.len())
                .map(move |at| numbers.map(|(place, turn)| if at < 3 { place[at] } else { turn[at - 3] }))
        };
        let of_hand = |hand: Option<HandInput>| {
            let inputs =
                (0..HAND.len()).map(move |at| hand.map(|hand| *hand.curls.get(at).unwrap_or(&hand.squeeze)));
            of_pose(hand.map(|hand| hand.grip)).chain(inputs)
        };
        let fields =
            [scale, size, arm_size].map(Some).into_iter().chain(of_pose(Some(origin))).chain(of_pose(head));
        for field in fields.chain(hands.into_iter().flat_map(of_hand)) {
            // A string takes whatever is written to it.
            _ = field.map(|number| write!(text, "{number}"));
            text.push(',');
        }
        text.pop();
        text.push('\n');
    }

    fn read(line: &str, columns: &[String]) -> Result<Self, String> {
        let mut row = Row { fields: line.split(',').map(str::trim).collect(), columns, next: 0 };
        if row.fields.len() != columns.len() {
            return Err(format!(
                "it has {} values, and needs {}, with commas between them",
                row.fields.len(),
                columns.len()
            ));
        }
        let ([scale], [size, arm_size]) = (row.numbers(1e-6, 1e6)?, row.numbers(0.1, 3.0)?);
        let (origin, head) = (row.pose()?, row.unless_empty(POSE.len(), Row::pose)?);
        let mut hand = || {
            row.unless_empty(POSE.len() + HAND.len(), |row| {
                Ok(HandInput {
                    grip: row.pose()?,
                    curls: row.numbers(0.0, 1.0)?,
                    squeeze: row.numbers::<1>(0.0, 1.0)?[0],
                })
            })
        };
        let hands = [hand()?, hand()?];
        Ok(Self {
            trackers: Trackers { origin, scale, head, hands },
            proportions: Proportions { size, arm_size },
        })
    }
}

struct Row<'a> {
    fields: Vec<&'a str>,
    columns: &'a [String],
    next: usize,
}

impl Row<'_> {
    fn numbers<const N: usize>(&mut self, least: f32, most: f32) -> Result<[f32; N], String> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            let (field, column) = (self.fields[self.next], &self.columns[self.next]);
            let found = field.parse().ok().filter(|found| (least..=most).contains(found));
            *number = found.ok_or_else(|| {
                format!("{column} is \"{field:.40}\", expected a number from {least} to {most}")
            })?;
            self.next += 1;
        }
        Ok(numbers)
    }

    fn pose(&mut self) -> Result<Pose, String> {
        let (place, turn) =
            (Vec3::from_array(self.numbers(-1e5, 1e5)?), Quat::from_array(self.numbers(-1.01, 1.01)?));
        match (turn.length() - 1.0).abs() {
            ..1e-5 => Ok(Pose::from_parts(place, turn)),
            // It has been rounded since it was recorded.
            ..0.05 => Ok(Pose::from_parts(place, turn.normalize())),
            _ => {
                Err(format!("the rotation that ends with {} is not of length 1", self.columns[self.next - 1]))
            }
        }
    }

    /// Something that is not tracked has all of its `count` values empty.
    fn unless_empty<T>(
        &mut self,
        count: usize,
        read: impl FnOnce(&mut Self) -> Result<T, String>,
    ) -> Result<Option<T>, String> {
        if self.fields[self.next..][..count].iter().all(|field| field.is_empty()) {
            self.next += count;
            return Ok(None);
        }
        read(self).map(Some)
    }
}

impl Recording {
    /// The lines before the first sample.
    pub fn heading(ticks_per_second: u32) -> String {
        format!("{SIGNATURE},{VERSION},{ticks_per_second}\n{}\n", columns().join(","))
    }

    /// Whether a file that starts with `bytes` is one, of any version.
    pub fn is_one(bytes: &[u8]) -> bool {
        decode(bytes).trim_start().starts_with(SIGNATURE)
    }

    pub fn check_size(bytes: u64) -> Result<(), String> {
        let fault = || {
            format!("it is larger than {} MB. Cut it after the lines that matter.", MAX_RECORDING_BYTES >> 20)
        };
        (bytes <= MAX_RECORDING_BYTES as u64).then_some(()).ok_or_else(fault)
    }

    /// The error gives the line, the cause and the fix.
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        Self::check_size(bytes.len() as u64)?;
        let (text, columns) = (decode(bytes), columns());
        let is_blank = |line: &str| line.trim_matches([',', ' ', '\t', '\n']).is_empty();
        let mut lines = (1..).zip(text.split_inclusive('\n')).filter(|(_, line)| !is_blank(line));
        let mut next_fields = || {
            lines.next().into_iter().flat_map(|(_, line)| line.split(',').map(str::trim)).collect::<Vec<_>>()
        };
        let (first, second) = (next_fields(), next_fields());
        let [SIGNATURE, version, rate, ..] = first[..] else {
            return Err(format!(
                "it does not start with \"{SIGNATURE},\". Use a file that start_recording has written."
            ));
        };
        if version.parse() != Ok(VERSION) {
            return Err(format!(
                "it has version \"{version:.20}\" of the format, and this Embrace reads {VERSION}. Update Embrace."
            ));
        }
        let ticks_per_second = rate.parse().ok().filter(|rate| *rate > 0);
        let ticks_per_second =
            ticks_per_second.ok_or("its first line must end with the physics ticks a second, such as 90.")?;
        if second != columns {
            return Err(format!(
                "its second line must name the columns, in this order: {}.",
                columns.join(",")
            ));
        }
        let mut samples = Vec::new();
        for (number, line) in lines {
            match Sample::read(line, &columns) {
                Ok(sample) => samples.push(sample),
                // A crash cuts the last line short, and is just what recordings are for.
                Err(_) if !line.ends_with('\n') && line.split(',').count() <= columns.len() => {}
                Err(fault) => return Err(format!("line {number}: {fault}. Correct or delete that line.")),
            }
        }
        if samples.is_empty() {
            return Err("it has no ticks. Record for longer.".to_owned());
        }
        Ok(Self { ticks_per_second, samples })
    }
}
