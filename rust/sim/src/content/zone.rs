//! `<any>.zones.json`.

use super::json::{self, Node, Result};
use super::{BoneName, Problem, report};
use crate::Side;
use crate::core::math::Vec3;

/// A ray whose last exit from a part is a place on the body.
#[derive(Clone, Debug, PartialEq)]
pub struct ZoneDef {
    /// For the left and the right side.
    pub bone: [BoneName; 2],
    pub toward: [BoneName; 2],
    pub along: f32,
    /// Outward, up and forward, on a body that stands with its arms down.
    pub direction: Vec3,
    /// Set if the other side has none.
    pub only: Option<Side>,
}

impl ZoneDef {
    /// Whether a body has one on each side.
    pub fn is_paired(&self) -> bool {
        self.only.is_none()
            && (self.bone[0] != self.bone[1] || self.toward[0] != self.toward[1] || self.direction.x != 0.0)
    }

    /// The sides to ask a body for, to get each of its places once.
    pub fn sides(&self) -> impl Iterator<Item = Side> + use<> {
        Side::BOTH.into_iter().take(1 + usize::from(self.is_paired()))
    }
}

/// A zone as it is written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ZoneEntry {
    pub bone: String,
    /// Empty for the bone itself.
    pub toward: String,
    pub along: f32,
    pub direction: Vec3,
    pub only: Option<Side>,
}

impl ZoneEntry {
    /// `None` if it has no direction.
    pub fn def(&self) -> Option<ZoneDef> {
        let toward = if self.toward.is_empty() { &self.bone } else { &self.toward };
        Some(ZoneDef {
            bone: Side::BOTH.map(|side| BoneName::new(&self.bone, side)),
            toward: Side::BOTH.map(|side| BoneName::new(toward, side)),
            along: Some(self.along).filter(|along| along.is_finite())?.clamp(-2.0, 3.0),
            direction: self.direction.try_normalize()?,
            only: self.only,
        })
    }

    /// The zones of a file, in its order.
    pub fn load(path: &str, bytes: &[u8]) -> (Vec<(String, Self)>, Vec<Problem>) {
        let (zones, problems) = report(path, json::parse(bytes, read_entries));
        (zones.unwrap_or_default(), problems)
    }

    /// The text of a file that has these zones.
    pub fn file(zones: &[(String, Self)]) -> String {
        let line = |(name, zone): &(String, Self)| {
            let [name, bone, toward] = [name, &zone.bone, &zone.toward].map(|text| json::quoted(text));
            let Vec3 { x: outward, y: up, z: forward } = zone.direction;
            let toward = if zone.toward.is_empty() {
                String::new()
            } else {
                format!(", \"toward\": {toward}, \"along\": {}", zone.along)
            };
            let side = zone
                .only
                .map_or(String::new(), |side| format!(", \"side\": \"{}\"", side.name().to_lowercase()));
            format!("  {name}: {{ \"bone\": {bone}{toward}, \"dir\": [{forward}, {outward}, {up}]{side} }}")
        };
        format!("{{\n{}\n}}\n", zones.iter().map(line).collect::<Vec<_>>().join(",\n"))
    }
}

pub(super) fn read(file: Node) -> Result<Vec<(String, ZoneDef)>> {
    Ok(read_entries(file)?.into_iter().filter_map(|(name, zone)| Some((name, zone.def()?))).collect())
}

fn read_entries(file: Node) -> Result<Vec<(String, ZoneEntry)>> {
    let zone = |node: Node| {
        let keys = node.object(&["bone", "toward", "along", "dir", "side"])?;
        let (bone, direction) = (keys.need("bone")?.text()?, keys.need("dir")?);
        let [forward, outward, up] = direction.numbers(-1e3..=1e3)?;
        let sides = [("left", Some(Side::Left)), ("right", Some(Side::Right)), ("both", None)];
        let entry = ZoneEntry {
            bone: bone.to_owned(),
            toward: keys.text("toward")?.to_owned(),
            along: keys.number("along", -2.0..=3.0)?.unwrap_or(0.0),
            direction: Vec3::new(outward, up, forward),
            only: keys.choice("side", &sides)?.flatten(),
        };
        entry.def().ok_or_else(|| direction.expected("a direction"))?;
        Ok((node.key.to_owned(), entry))
    };
    file.entries()?.map(zone).collect()
}
