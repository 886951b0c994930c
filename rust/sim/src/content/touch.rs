//! `<name>.touch.json`.

use super::BoneName;
use super::json::{Node, Object, Result};
use crate::Side;

/// One of a left and right pair.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SideChoice {
    #[default]
    Near,
    Far,
    Left,
    Right,
}

impl SideChoice {
    /// The side, if it is named outright.
    pub fn side(self) -> Option<Side> {
        [(Self::Left, Side::Left), (Self::Right, Side::Right)]
            .into_iter()
            .find(|named| named.0 == self)
            .map(|named| named.1)
    }
}

impl From<Side> for SideChoice {
    fn from(side: Side) -> Self {
        side.pick(Self::Left, Self::Right)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Elbow {
    Out,
    #[default]
    Down,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Motion {
    #[default]
    Rest,
    Stroke,
    Rub,
    Pat,
    Squeeze,
    Strike,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Look {
    #[default]
    Target,
    Face,
    None,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reaction {
    Look,
    Flinch,
    HeadBack,
    #[default]
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PostureKind {
    Kneel,
    Crouch,
    Bend,
}

/// One hand, or the mouth, on the other body.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ContactDef {
    pub zone: String,
    pub side: SideChoice,
    pub hand: SideChoice,
    pub is_mouth: bool,
    /// It meets the other's same part halfway, and has no zone.
    pub meets: bool,
    pub elbow: Elbow,
    pub motion: Motion,
    pub period: f32,
    /// How far a strike draws back.
    pub strike: f32,
    /// Finger curl, from 0 to 1.
    pub grip: f32,
    /// The distance kept from the surface.
    pub gap: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TouchDef {
    pub contacts: Vec<ContactDef>,
    pub reach: f32,
    /// `None` lasts until stopped.
    pub hold: Option<f32>,
    pub release: f32,
    /// How near the two bodies come, centre to centre.
    pub close: Option<f32>,
    pub mutual: bool,
    pub look: Look,
    pub reaction: Reaction,
    pub closes_eyes: bool,
    /// How far the head tilts aside.
    pub tilt: f32,
    /// With its depth, from 0 to 1.
    pub posture: Option<(PostureKind, f32)>,
    pub family: String,
    pub label: String,
    /// The other's parts that the hands may sink into.
    pub enter: Vec<BoneName>,
}

pub(super) const CONTACT_KEYS: [&str; 11] =
    ["zone", "side", "hand", "part", "meet", "elbow", "motion", "period", "strike", "grip", "gap"];
const TOUCH_KEYS: [&str; 15] = [
    "contacts",
    "reach",
    "hold",
    "release",
    "close",
    "mutual",
    "look",
    "reaction",
    "closeEyes",
    "tilt",
    "posture",
    "sit",
    "family",
    "label",
    "enter",
];

pub(super) fn read(file: Node) -> Result<TouchDef> {
    let keys = file.object(&[&CONTACT_KEYS[..], &TOUCH_KEYS].concat())?;
    let postures = [
        ("kneel", Some(PostureKind::Kneel)),
        ("crouch", Some(PostureKind::Crouch)),
        ("bend", Some(PostureKind::Bend)),
        ("none", None),
        ("", None),
    ];
    let (posture, sit) = (keys.choice("posture", &postures)?.flatten(), keys.number("sit", 0.0..=1.0)?);
    let reactions = [
        ("look", Reaction::Look),
        ("flinch", Reaction::Flinch),
        ("headBack", Reaction::HeadBack),
        ("none", Reaction::None),
    ];
    let enter = keys.read("enter", Node::texts)?.unwrap_or_default();
    Ok(TouchDef {
        contacts: read_contacts(keys, posture.is_some())?,
        reach: keys.number("reach", 0.0..=3600.0)?.unwrap_or(0.6),
        hold: Some(keys.number("hold", -1.0..=3600.0)?.unwrap_or(1.5)).filter(|seconds| *seconds >= 0.0),
        release: keys.number("release", 0.0..=3600.0)?.unwrap_or(0.5),
        close: keys.number("close", 0.0..=200.0)?.map(|centimetres| centimetres / 100.0),
        mutual: keys.flag("mutual")?,
        look: keys
            .choice("look", &[("target", Look::Target), ("face", Look::Face), ("none", Look::None)])?
            .unwrap_or_default(),
        reaction: keys.choice("reaction", &reactions)?.unwrap_or_default(),
        closes_eyes: keys.flag("closeEyes")?,
        tilt: keys.number("tilt", -90.0..=90.0)?.unwrap_or(0.0).to_radians(),
        posture: posture
            .map(|kind| (kind, sit.unwrap_or(if kind == PostureKind::Kneel { 0.0 } else { 0.7 }))),
        family: keys.text("family")?.to_owned(),
        label: keys.text("label")?.to_owned(),
        enter: enter.into_iter().flat_map(|name| Side::BOTH.map(|side| BoneName::new(name, side))).collect(),
    })
}

fn read_contacts(file: Object, has_posture: bool) -> Result<Vec<ContactDef>> {
    let listed =
        file.read("contacts", |list| list.list()?.map(|node| node.object(&CONTACT_KEYS)).collect())?;
    let listed: Vec<Object> = listed.unwrap_or_default();
    if listed.is_empty() && has_posture && file.text("zone")?.is_empty() && !file.flag("meet")? {
        return Ok(Vec::new());
    }
    let entries = if listed.is_empty() { vec![file] } else { listed };
    let contacts = entries.into_iter().map(|own| read_contact(own, file)).collect::<Result<Vec<_>>>()?;
    let mouths = contacts.iter().filter(|contact| contact.is_mouth).count();
    if mouths > 1 || contacts.len() - mouths > 2 {
        return Err(file
            .need("contacts")?
            .fault("\"contacts\" has too many entries, expected at most two hands and a mouth"));
    }
    Ok(contacts)
}

/// It takes the keys that it lacks from the file.
fn read_contact(own: Object, file: Object) -> Result<ContactDef> {
    let from = |key: &str| if own.get(key).is_some() { own } else { file };
    let picks = [
        ("near", SideChoice::Near),
        ("far", SideChoice::Far),
        ("left", SideChoice::Left),
        ("right", SideChoice::Right),
    ];
    let motions = [
        ("rest", Motion::Rest),
        ("stroke", Motion::Stroke),
        ("rub", Motion::Rub),
        ("pat", Motion::Pat),
        ("squeeze", Motion::Squeeze),
        ("strike", Motion::Strike),
    ];
    let number = |key: &str, range| from(key).number(key, range);
    let motion = from("motion").choice("motion", &motions)?.unwrap_or_default();
    let contact = ContactDef {
        zone: from("zone").text("zone")?.to_owned(),
        side: from("side").choice("side", &picks)?.unwrap_or_default(),
        hand: from("hand").choice("hand", &picks)?.unwrap_or_default(),
        is_mouth: from("part").choice("part", &[("hand", false), ("mouth", true)])?.unwrap_or(false),
        meets: from("meet").flag("meet")?,
        elbow: from("elbow")
            .choice("elbow", &[("out", Elbow::Out), ("down", Elbow::Down)])?
            .unwrap_or_default(),
        motion,
        period: (number("period", 0.0..=3600.0)?.filter(|period| *period > 0.0))
            .unwrap_or(if motion == Motion::Pat { 0.5 } else { 1.2 }),
        strike: number("strike", 0.0..=100.0)?.unwrap_or(15.0) / 100.0,
        grip: number("grip", 0.0..=1.0)?.unwrap_or(0.15),
        gap: number("gap", -10.0..=100.0)?.unwrap_or(0.0).max(0.0) / 100.0,
    };
    if contact.zone.is_empty() && !contact.meets {
        return Err(own.0.fault("a contact has no \"zone\". Add one, such as \"zone\": \"shoulder\", or \"meet\", or a \"posture\""));
    }
    Ok(contact)
}

impl ContactDef {
    /// Whether hands that meet do so raised and palm to palm, and not low and side by side.
    pub fn meets_high(&self) -> bool {
        self.motion == Motion::Strike || self.elbow == Elbow::Out
    }
}

impl TouchDef {
    /// Whether it is an embrace of two, with one arm over the other's and one under.
    pub fn interlaces(&self) -> bool {
        self.mutual
            && self.close.is_some()
            && matches!(&self.contacts[..], [first, second] if first.elbow != second.elbow)
    }
}
