//! `<any>.zones.json`.

use super::BoneName;
use super::json::{Node, Result};
use crate::Side;
use crate::math::Vec3;

/// A ray whose last exit from a part is a place on the body.
#[derive(Clone, Debug, PartialEq)]
pub struct ZoneDef {
    /// For the left and the right side.
    pub bone: [BoneName; 2],
    pub toward: [BoneName; 2],
    pub along: f32,
    /// Outward, up and forward, on a body that stands with its arms down.
    pub direction: Vec3,
}

impl ZoneDef {
    /// Whether a body has one on each side.
    pub fn is_paired(&self) -> bool {
        self.bone[0] != self.bone[1] || self.toward[0] != self.toward[1] || self.direction.x != 0.0
    }
}

pub(super) fn read(file: Node) -> Result<Vec<(String, ZoneDef)>> {
    let zone = |node: Node| {
        let keys = node.object(&["bone", "toward", "along", "dir"])?;
        let (bone, toward, direction) = (keys.need("bone")?.text()?, keys.text("toward")?, keys.need("dir")?);
        let [forward, outward, up] = direction.numbers(-1e3..=1e3)?;
        let def = ZoneDef {
            bone: Side::BOTH.map(|side| BoneName::new(bone, side)),
            toward: Side::BOTH.map(|side| BoneName::new(if toward.is_empty() { bone } else { toward }, side)),
            along: keys.number("along", -2.0..=3.0)?.unwrap_or(0.0),
            direction: Vec3::new(outward, up, forward)
                .try_normalize()
                .ok_or_else(|| direction.expected("a direction"))?,
        };
        Ok((node.key.to_owned(), def))
    };
    file.entries()?.map(zone).collect()
}
