//! `<name>.touch.json`.

use super::json::{self, Within};
use serde::Deserialize;

/// One of a left and right pair.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pick {
    #[default]
    Near,
    Far,
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Elbow {
    Out,
    #[default]
    Down,
}

/// One hand on one zone.
#[derive(Clone, Debug, PartialEq)]
pub struct ContactDef {
    pub zone: String,
    pub side: Pick,
    pub hand: Pick,
    pub elbow: Elbow,
    /// Finger curl, from 0 to 1.
    pub grip: f32,
    /// The distance kept from the surface.
    pub gap: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TouchDef {
    pub contacts: Vec<ContactDef>,
    pub reach: f32,
    /// `None` lasts until stopped.
    pub hold: Option<f32>,
    pub release: f32,
    /// How near the two bodies come, centre to centre.
    pub close: Option<f32>,
    /// How far the head tilts aside.
    pub tilt: f32,
}

/// A whole file, or one entry of its `contacts`, which takes the keys it lacks from the file.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Keys {
    zone: Option<String>,
    side: Option<Pick>,
    hand: Option<Pick>,
    elbow: Option<Elbow>,
    grip: Option<Within<0, 1>>,
    gap: Option<Within<0, 100>>,
    #[serde(default)]
    contacts: Vec<Keys>,
    reach: Option<Within<0, 3600>>,
    hold: Option<Within<-1, 3600>>,
    release: Option<Within<0, 3600>>,
    close: Option<Within<0, 200>>,
    tilt: Option<Within<-90, 90>>,
}

pub(super) fn parse(bytes: &[u8], warnings: &mut Vec<String>) -> Result<TouchDef, String> {
    let file: Keys = json::parse(bytes, warnings)?;
    let entries = if file.contacts.is_empty() { std::slice::from_ref(&file) } else { &file.contacts };
    if entries.len() > 2 {
        return Err(format!(
            "\"contacts\" has {} entries, expected at most one for each hand.",
            entries.len()
        ));
    }
    let contact = |own: &Keys| {
        Some(ContactDef {
            zone: own.zone.as_ref().or(file.zone.as_ref())?.clone(),
            side: own.side.or(file.side).unwrap_or_default(),
            hand: own.hand.or(file.hand).unwrap_or_default(),
            elbow: own.elbow.or(file.elbow).unwrap_or_default(),
            grip: own.grip.or(file.grip).unwrap_or_default().0,
            gap: own.gap.or(file.gap).unwrap_or_default().0 / 100.0,
        })
    };
    let contacts: Option<Vec<ContactDef>> = entries.iter().map(contact).collect();
    Ok(TouchDef {
        contacts: contacts
            .ok_or("a contact has no \"zone\", expected one such as \"zone\": \"back_side\".")?,
        reach: file.reach.map_or(0.6, |seconds| seconds.0),
        hold: Some(file.hold.map_or(1.5, |seconds| seconds.0)).filter(|seconds| *seconds >= 0.0),
        release: file.release.map_or(0.5, |seconds| seconds.0),
        close: file.close.map(|centimetres| centimetres.0 / 100.0),
        tilt: file.tilt.unwrap_or_default().0.to_radians(),
    })
}
