//! What a player's body was given in each tick, as a text file. `docs/recordings.md` has the format.
//!
//! Each number is written with the digits that read back as the very same one, so a replay repeats the motion exactly.

use super::{HandInput, Proportions, Trackers};
use crate::content::{decode, fold};
use crate::core::math::{Pose, Quat, Vec3};
use csv::{ReaderBuilder, StringRecord, Trim};
use std::fmt::Write;

const SIGNATURE: &str = "embrace-recording";
const VERSION: u32 = 1;

/// In ticks a second.
const MAX_RATE: f64 = 100_000.0;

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
    /// Each physics rate that it was made with, and the first sample that has it. At least one.
    rates: Vec<(usize, u32)>,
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
        let (Trackers { origin, scale, head, hands, .. }, Proportions { size, arm_size }) =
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

    fn read(mut row: Row) -> Result<Self, String> {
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
            trackers: Trackers { origin, scale, head, hands, ..Trackers::default() },
            proportions: Proportions { size, arm_size },
        })
    }
}

struct Row<'a> {
    /// One for each of `columns`.
    fields: Vec<&'a str>,
    columns: &'a [String],
    next: usize,
    /// Whether the file's numbers so far have had decimal commas, once that is known.
    has_decimal_commas: &'a mut Option<bool>,
}

impl Row<'_> {
    fn numbers<const N: usize>(&mut self, least: f32, most: f32) -> Result<[f32; N], String> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            let (field, column) = (self.fields[self.next], &self.columns[self.next]);
            let has_comma = field.contains(',');
            if (has_comma || field.contains('.'))
                && *self.has_decimal_commas.get_or_insert(has_comma) != has_comma
            {
                return Err(format!(
                    "{column} is \"{field:.40}\", and earlier numbers have the other decimal mark"
                ));
            }
            let found = field.replace(',', ".").parse().ok().filter(|found| (least..=most).contains(found));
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
    /// The physics rate at its start.
    pub fn ticks_per_second(&self) -> u32 {
        self.rate_at(0)
    }

    pub(super) fn rate_at(&self, sample: usize) -> u32 {
        self.rates[self.rates.partition_point(|rate| rate.0 <= sample).saturating_sub(1)].1
    }

    /// The lines before the first sample, and before the first at each further rate.
    pub fn heading(ticks_per_second: u32) -> String {
        format!("{SIGNATURE},{VERSION},{ticks_per_second}\n{}\n", columns().join(","))
    }

    /// Whether a file that starts with `bytes` is one, of any version.
    pub fn is_one(bytes: &[u8]) -> bool {
        delimiter(&decode(bytes)).is_some()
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
        let delimiter = delimiter(&text).ok_or_else(|| {
            format!("it does not start with \"{SIGNATURE},\". Use a file that start_recording has written.")
        })?;
        let mut reader = ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .trim(Trim::All)
            .from_reader(text.as_bytes());
        let (mut recording, mut record) =
            (Self { rates: Vec::new(), samples: Vec::new() }, StringRecord::new());
        let (mut layout, mut has_decimal_commas) = (None::<Columns>, None);
        while reader.read_record(&mut record).map_err(|fault| format!("it is not CSV: {fault}."))? {
            let fields: Vec<&str> = record.iter().collect();
            let Some(first) = fields.iter().position(|field| !field.is_empty()) else { continue };
            // A record's own position is that of any blank lines before it.
            let is_unfinished = reader.position().byte() as usize == text.len() && !text.ends_with('\n');
            let line = reader.position().line() - u64::from(!is_unfinished);
            let at_line = |fault: String| format!("line {line}: {fault}");
            if fields[first].eq_ignore_ascii_case(SIGNATURE) {
                recording
                    .rates
                    .push((recording.samples.len(), read_rate(&fields[first + 1..]).map_err(at_line)?));
                layout = None;
            } else if let Some(layout) = &layout {
                let row = layout.arrange(&fields).map(|fields| Row {
                    fields,
                    columns: &columns,
                    next: 0,
                    has_decimal_commas: &mut has_decimal_commas,
                });
                match row.and_then(Sample::read) {
                    Ok(sample) => recording.samples.push(sample),
                    // A crash cuts the last line short, and is just what recordings are for.
                    Err(_)
                        if is_unfinished && (fields.len() < layout.width || fields.last() == Some(&"")) => {}
                    Err(fault) => return Err(at_line(format!("{fault}. Correct or delete that line."))),
                }
            } else if !recording.rates.is_empty() {
                layout = Some(Columns::read(&fields, &columns).map_err(at_line)?);
            }
        }
        if recording.samples.is_empty() {
            return Err("it has no ticks. Record for longer.".to_owned());
        }
        Ok(recording)
    }
}

/// What follows the signature, which spreadsheets choose by the user's language.
fn delimiter(text: &str) -> Option<u8> {
    /// A title or a few empty rows may come first, within this many bytes.
    const PREAMBLE: usize = 1000;
    let start = text
        .as_bytes()
        .windows(SIGNATURE.len())
        .take(PREAMBLE)
        .position(|bytes| bytes.eq_ignore_ascii_case(SIGNATURE.as_bytes()))?;
    text.bytes()
        .skip(start + SIGNATURE.len())
        .find(|byte| !b"\" ".contains(byte))
        .filter(|byte| b",;\t|".contains(byte))
}

/// From the fields that follow the signature.
fn read_rate(fields: &[&str]) -> Result<u32, String> {
    let text = |at: usize| fields.get(at).copied().unwrap_or_default();
    // A spreadsheet may give a whole column decimals.
    let whole = |at: usize| {
        text(at)
            .replace(',', ".")
            .parse::<f64>()
            .ok()
            .filter(|number| number.fract() == 0.0 && *number >= 1.0)
    };
    if whole(0) != Some(VERSION.into()) {
        return Err(format!(
            "it has version \"{:.20}\" of the format, and this Embrace reads {VERSION}. Update Embrace.",
            text(0)
        ));
    }
    let rate = whole(1).filter(|rate| *rate <= MAX_RATE).map(|rate| rate as u32);
    rate.ok_or_else(|| "it must end with the physics ticks a second, such as 90.".to_owned())
}

/// Where in a line each column is.
struct Columns {
    places: Vec<usize>,
    /// The fields up to the last that has a name.
    width: usize,
}

impl Columns {
    fn read(names: &[&str], columns: &[String]) -> Result<Self, String> {
        let place = |column: &String| {
            let mut found = (0..names.len()).filter(|&at| fold(names[at]) == fold(column));
            found.next().filter(|_| found.next().is_none()).ok_or_else(|| {
                format!("it must name the columns, and has not exactly one \"{column}\". Correct the names.")
            })
        };
        let width = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        Ok(Self { places: columns.iter().map(place).collect::<Result<_, _>>()?, width })
    }

    /// A line's fields in the columns' order. Empty fields at its end may be missing, or more than needed.
    fn arrange<'a>(&self, fields: &[&'a str]) -> Result<Vec<&'a str>, String> {
        if fields.iter().skip(self.width).any(|field| !field.is_empty()) {
            return Err(format!("it has {} values, and needs {}", fields.len(), self.width));
        }
        Ok(self.places.iter().map(|&at| fields.get(at).copied().unwrap_or_default()).collect())
    }
}
