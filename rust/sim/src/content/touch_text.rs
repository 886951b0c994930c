//! Edits a touch file key by key. Its comments, its order and its layout stay as they are.

use super::json::{self, Node, Result};
use super::spelling::fold;
use super::touch::CONTACT_KEYS;
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};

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
    /// Names, which are edited as one text with commas.
    Names,
    PlanSummary(Vec<String>),
}

/// A key that a touch file may have, as the shipped schema describes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    pub name: String,
    pub kind: KeyKind,
    pub help: String,
    /// `None` if other keys decide.
    pub default: Option<KeyValue>,
}

impl Key {
    pub fn all() -> Vec<Self> {
        let read = |file: Node| {
            let keys = file.open_object()?.need("properties")?.entries()?;
            keys.filter(|node| node.key != "contacts").map(Self::read).collect()
        };
        let schema = include_bytes!("../../../../addons/embrace/schemas/touch.schema.json");
        json::parse(schema, read).map_or(Vec::new(), |found| found.0)
    }

    pub fn is_of_a_contact(&self) -> bool {
        CONTACT_KEYS.contains(&self.name.as_str())
    }

    fn read(node: Node) -> Result<Self> {
        let keys = node.open_object()?;
        let end = |key: &str| keys.need(key)?.number(f32::MIN..=f32::MAX);
        let kind = match keys.read("type", Node::texts)?.unwrap_or_default()[..] {
            [] => KeyKind::PlanSummary(keys.need("enum")?.texts()?.into_iter().map(str::to_owned).collect()),
            ["number"] => KeyKind::Number([end("minimum")?, end("maximum")?]),
            ["boolean"] => KeyKind::Flag,
            ["string"] => KeyKind::Text,
            _ => KeyKind::Names,
        };
        let default = keys.read("default", |node| kind.value(node))?;
        Ok(Self { name: node.key.to_owned(), help: keys.text("description")?.to_owned(), kind, default })
    }
}

impl KeyKind {
    fn value(&self, node: Node) -> Result<KeyValue> {
        match self {
            Self::Number(_) => node.number(f32::MIN..=f32::MAX).map(KeyValue::Number),
            Self::Flag => node.flag().map(KeyValue::Flag),
            _ => node.texts().map(|texts| KeyValue::Text(texts.join(", "))),
        }
    }
}

/// The text of a touch file. A `contact` is an index in its `contacts`, and `None` the file's own keys.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TouchText(pub String);

impl TouchText {
    pub fn decode(bytes: &[u8]) -> Self {
        Self(json::decode(bytes))
    }

    pub fn contact_count(&self) -> usize {
        let count = |file: Node| Ok(file.open_object()?.need("contacts")?.list()?.len());
        json::parse(self.0.as_bytes(), count).map_or(0, |found| found.0)
    }

    pub fn get(&self, contact: Option<usize>, key: &Key) -> Option<KeyValue> {
        let read = |file: Node| {
            let own = contact.map_or(Ok(Some(file)), |at| {
                Ok::<_, String>(file.open_object()?.need("contacts")?.list()?.nth(at))
            })?;
            own.map_or(Ok(None), |own| own.open_object()?.read(&key.name, |node| key.kind.value(node)))
        };
        json::parse(self.0.as_bytes(), read).ok()?.0
    }

    /// With a key set, or with `None` removed. Like the other edits, it gives `None` for a text that is broken.
    pub fn with(&self, contact: Option<usize>, key: &Key, value: Option<KeyValue>) -> Option<Self> {
        self.edit(|file| {
            let own = match contact {
                Some(at) => find(&file, "contacts").pop()?.array_value()?.elements().get(at)?.as_object()?,
                None => file,
            };
            let mut found = find(&own, &key.name);
            let Some(value) = value else {
                found.into_iter().for_each(CstObjectProp::remove);
                return Some(());
            };
            let value = match value {
                KeyValue::Number(number) => CstInputValue::Number(number.to_string()),
                KeyValue::Flag(flag) => CstInputValue::Bool(flag),
                KeyValue::Text(text) if key.kind == KeyKind::Names => CstInputValue::Array(
                    text.split(',').map(str::trim).filter(|name| !name.is_empty()).map(Into::into).collect(),
                ),
                KeyValue::Text(text) => CstInputValue::String(text),
            };
            match found.pop() {
                Some(property) => property.set_value(value),
                None => drop(own.append(&key.name, value)),
            }
            Some(())
        })
    }

    /// With one more contact, which takes its keys from the file.
    pub fn with_contact(&self) -> Option<Self> {
        self.edit(|file| {
            let empty = || CstInputValue::Object(Vec::new());
            // Without a list the file's own keys are the first contact.
            let list = find(&file, "contacts")
                .pop()
                .unwrap_or_else(|| file.append("contacts", CstInputValue::Array(vec![empty()])));
            list.array_value()?.append(empty());
            Some(())
        })
    }

    pub fn without_contact(&self, contact: usize) -> Option<Self> {
        self.edit(|file| {
            find(&file, "contacts").pop()?.array_value()?.elements().into_iter().nth(contact)?.remove();
            Some(())
        })
    }

    fn edit(&self, edit: impl FnOnce(CstObject) -> Option<()>) -> Option<Self> {
        // This refuses what is too large or too deep.
        json::parse(self.0.as_bytes(), |_| Ok(())).ok()?;
        let root = CstRootNode::parse(&self.0, &Default::default()).ok()?;
        edit(root.object_value()?)?;
        Some(Self(root.to_string()))
    }
}

fn find(object: &CstObject, key: &str) -> Vec<CstObjectProp> {
    let is_named =
        |property: &CstObjectProp| property.decoded_name().is_some_and(|name| fold(&name) == fold(key));
    object.properties().into_iter().filter(is_named).collect()
}
