//! `<any>.grips.json`, and the file beside a prop's model.

use super::json::{self, Node, Result};
use super::{Problem, report};
use crate::Side;
use crate::core::math::Vec3;
use crate::rig::{Finger, FingerCurls};

/// A way to close the hand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GripDef {
    pub curl: f32,
    /// The palm's clearance.
    pub gap: f32,
    pub index_out: bool,
}

impl GripDef {
    pub fn curls(&self) -> FingerCurls {
        Finger::ALL.map(|finger| if self.index_out && finger == Finger::Index { 0.0 } else { self.curl })
    }
}

pub(super) fn read(file: Node) -> Result<Vec<(String, GripDef)>> {
    let grip = |node: Node| {
        let keys = node.object(&["curl", "gap", "index_out"])?;
        let def = GripDef {
            curl: keys.number("curl", 0.0..=1.0)?.unwrap_or(0.7),
            gap: keys.number("gap", -10.0..=100.0)?.unwrap_or(0.0) / 100.0,
            index_out: keys.flag("index_out")?,
        };
        Ok((node.key.to_owned(), def))
    };
    file.entries()?.map(grip).collect()
}

/// Where a prop is held, in the prop's space.
#[derive(Clone, Debug, PartialEq)]
pub struct GripMark {
    pub kind: String,
    /// `None` suits either.
    pub hand: Option<Side>,
    pub position: Vec3,
    /// The way that the palm faces.
    pub normal: Vec3,
    pub fingers: Vec3,
    pub curl: Option<f32>,
}

impl GripMark {
    /// Whether it is for the supporting hand.
    pub fn supports(&self) -> bool {
        super::fold(&self.kind) == "twohand"
    }
}

/// What `<model>.prop.json` says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PropFile {
    pub grips: Vec<GripMark>,
    /// The rigged twin's file, and its clips' lengths.
    pub twin: Option<String>,
    pub clips: Vec<(String, f32)>,
}

impl PropFile {
    pub const ENDINGS: [&str; 2] = [".prop.json", ".ulmat"];

    pub fn load(path: &str, bytes: &[u8]) -> (Self, Vec<Problem>) {
        let (file, problems) = report(path, json::parse(bytes, Self::read));
        (file.unwrap_or_default(), problems)
    }

    fn read(file: Node) -> Result<Self> {
        let file = file.open_object()?;
        let rig = file.read("rig", Node::open_object)?;
        let lengths = |clips: Node| {
            clips.entries()?.map(|clip| Ok((clip.key.to_owned(), clip.number(0.0..=3600.0)?))).collect()
        };
        Ok(Self {
            grips: file.read("grips", |grips| grips.list()?.map(read_mark).collect())?.unwrap_or_default(),
            twin: rig.map(|rig| rig.need("file")?.text().map(str::to_owned)).transpose()?,
            clips: rig.map_or(Ok(None), |rig| rig.read("clips", lengths))?.unwrap_or_default(),
        })
    }
}

fn read_mark(node: Node) -> Result<GripMark> {
    let keys = node.object(&["name", "kind", "hand", "pos_cm", "normal", "fingers", "curl"])?;
    let direction = |node: Node| {
        Vec3::from(node.numbers(-1e3..=1e3)?).try_normalize().ok_or_else(|| node.expected("a direction"))
    };
    let (left, right) = (Some(Side::Left), Some(Side::Right));
    let hands = [("l", left), ("r", right), ("left", left), ("right", right), ("either", None), ("", None)];
    Ok(GripMark {
        kind: keys.read("kind", Node::text)?.unwrap_or("power").to_owned(),
        hand: keys.choice("hand", &hands)?.flatten(),
        position: Vec3::from(keys.need("pos_cm")?.numbers(-1e4..=1e4)?) / 100.0,
        normal: direction(keys.need("normal")?)?,
        fingers: direction(keys.need("fingers")?)?,
        curl: keys.number("curl", -1.0..=1.0)?.filter(|curl| *curl >= 0.0),
    })
}

impl super::Content {
    /// The grip that a mark names, with the mark's own curl.
    pub(crate) fn grip_of(&self, mark: &GripMark) -> GripDef {
        let kind = self.grips.get(&mark.kind).or(self.grips.get("power"));
        let kind = kind.copied().unwrap_or(GripDef { curl: 0.85, gap: 0.0, index_out: false });
        GripDef { curl: mark.curl.unwrap_or(kind.curl), ..kind }
    }
}
