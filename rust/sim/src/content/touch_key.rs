//! The keys of a touch file as a form shows them. Their types, ranges, defaults and help are the shipped schema's.

use super::json::{self, Node, Object, Result};
use super::touch::CONTACT_KEYS;

/// Each group's title, and its keys with their captions and units.
type Group = (&'static str, &'static [(&'static str, &'static str, &'static str)]);

#[rustfmt::skip]
const GROUPS: [Group; 6] = [
    ("Contact", &[("zone", "Zone", ""), ("side", "Zone's side", ""), ("part", "Touch with", ""), ("hand", "Which hand", ""), ("elbow", "Elbow", ""), ("meet", "Meet halfway", "")]),
    ("Hand", &[("motion", "Motion", ""), ("period", "Cycle", "s"), ("grip", "Finger curl", ""), ("gap", "Gap to skin", "cm"), ("strike", "Draw back", "cm")]),
    ("Timing", &[("reach", "Reach", "s"), ("hold", "Hold", "s"), ("release", "Release", "s")]),
    ("Body", &[("posture", "Posture", ""), ("sit", "Depth", ""), ("look", "Look at", ""), ("tilt", "Head tilt", "°"), ("close", "Come within", "cm"), ("closeEyes", "Close eyes", "")]),
    ("Response", &[("reaction", "Reaction", ""), ("mutual", "Gives it back", ""), ("enter", "May sink into", "")]),
    ("Menu", &[("family", "Family", ""), ("label", "Caption", "")]),
];

#[derive(Clone, Debug, PartialEq)]
pub enum KeyValue {
    Number(f32),
    Flag(bool),
    Text(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum KeyKind {
    /// Its least and its greatest.
    Number([f32; 2]),
    Flag,
    Text,
    Zone,
    /// Their value is one text, with commas between the names.
    Bones,
    Choice(Vec<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    pub name: &'static str,
    pub group: &'static str,
    pub caption: &'static str,
    pub unit: &'static str,
    pub kind: KeyKind,
    pub help: String,
    /// `None` if other keys decide.
    pub default: Option<KeyValue>,
}

impl Key {
    /// Group by group.
    pub fn all() -> Vec<Self> {
        let read = |file: Node| {
            let schemas = file.open_object()?.need("properties")?.open_object()?;
            let keys = GROUPS.into_iter().flat_map(|(group, keys)| keys.iter().map(move |key| (group, *key)));
            keys.map(|(group, (name, caption, unit))| {
                let schema = schemas.need(name)?.open_object()?;
                let kind = KeyKind::read(name, schema)?;
                let default = schema.read("default", |node| kind.value(node))?;
                Ok(Self {
                    name,
                    group,
                    caption,
                    unit,
                    help: schema.text("description")?.to_owned(),
                    kind,
                    default,
                })
            })
            .collect()
        };
        let schema = include_bytes!("../../../../addons/embrace/schemas/touch.schema.json");
        json::parse(schema, read).map_or(Vec::new(), |found| found.0)
    }

    pub fn is_of_a_contact(&self) -> bool {
        CONTACT_KEYS.contains(&self.name)
    }
}

impl KeyKind {
    fn read(name: &str, schema: Object) -> Result<Self> {
        let end = |key: &str| schema.need(key)?.number(f32::MIN..=f32::MAX);
        Ok(match schema.read("type", Node::texts)?.unwrap_or_default()[..] {
            [] => Self::Choice(schema.need("enum")?.texts()?.into_iter().map(str::to_owned).collect()),
            ["number"] => Self::Number([end("minimum")?, end("maximum")?]),
            ["boolean"] => Self::Flag,
            ["string"] if name == "zone" => Self::Zone,
            ["string"] => Self::Text,
            _ => Self::Bones,
        })
    }

    pub(super) fn value(&self, node: Node) -> Result<KeyValue> {
        match self {
            Self::Number(_) => node.number(f32::MIN..=f32::MAX).map(KeyValue::Number),
            Self::Flag => node.flag().map(KeyValue::Flag),
            _ => node.texts().map(|texts| KeyValue::Text(texts.join(", "))),
        }
    }
}
