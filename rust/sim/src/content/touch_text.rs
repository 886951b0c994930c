//! Edits a touch file key by key. Its comments, its order and its layout stay as they are.

use super::json::{self, Node, quoted};
use super::json_edit::{self, find};
use super::touch::{self, SideChoice};
use super::touch_key::{Key, KeyKind, KeyValue};
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp};

/// The text of a touch file. A `contact` is an index in its `contacts`, and `None` the file's own keys.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TouchText(pub String);

impl TouchText {
    /// A plain touch on a zone, which the gesture menu lists.
    pub fn on_zone(zone: &str, label: &str) -> Self {
        let [zone, label] = [zone, label].map(quoted);
        Self(format!(
            "{{\n  \"family\": \"Touch\",\n  \"label\": {label},\n  \"zone\": {zone},\n  \"look\": \"face\",\n  \"reaction\": \"look\"\n}}\n"
        ))
    }

    /// With another caption in the gesture menu.
    pub fn with_label(&self, label: &str) -> Option<Self> {
        let key = Key::all().into_iter().find(|key| key.name == "label")?;
        self.with(None, &key, Some(KeyValue::Text(label.to_owned())))
    }

    /// The value that applies: the contact's own, or the file's, or else the default.
    pub fn effective(&self, contact: Option<usize>, key: &Key) -> Option<KeyValue> {
        let derived = || {
            let def = json::parse(self.0.as_bytes(), touch::read).ok()?.0;
            match key.name {
                "period" => Some(def.contacts.get(contact.unwrap_or(0))?.period),
                "sit" => Some(def.posture?.1),
                _ => None,
            }
        };
        self.get(contact, key)
            .or_else(|| self.get(None, key))
            .or(key.default.clone())
            .or_else(|| derived().map(KeyValue::Number))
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
            own.map_or(Ok(None), |own| own.open_object()?.read(key.name, |node| key.kind.value(node)))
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
            let mut found = find(&own, key.name);
            let Some(value) = value else {
                found.into_iter().for_each(CstObjectProp::remove);
                return Some(());
            };
            let value = match value {
                KeyValue::Number(number) => CstInputValue::Number(number.to_string()),
                KeyValue::Flag(flag) => CstInputValue::Bool(flag),
                KeyValue::Text(text) if key.kind == KeyKind::Bones => CstInputValue::Array(
                    text.split(',').map(str::trim).filter(|name| !name.is_empty()).map(Into::into).collect(),
                ),
                KeyValue::Text(text) => CstInputValue::String(text),
            };
            match found.pop() {
                Some(property) => property.set_value(value),
                None => drop(own.append(key.name, value)),
            }
            Some(())
        })
    }

    /// With one more contact. The other hand goes to the other side of a zone that `is_paired`, and else to the shoulder.
    /// After two hands it is the mouth. `None` if there can be no more.
    pub fn with_contact(&self, is_paired: impl Fn(&str) -> bool) -> Option<Self> {
        let contacts = json::parse(self.0.as_bytes(), touch::read).ok()?.0.contacts;
        let hands: Vec<_> = contacts.iter().filter(|contact| !contact.is_mouth).collect();
        let keys = match hands[..] {
            [_, _] if contacts.len() > 2 => return None,
            [_, _] => vec![("part", "mouth"), ("zone", "cheek")],
            [first] if is_paired(&first.zone) => {
                let side = match first.side {
                    SideChoice::Left => "right",
                    SideChoice::Right => "left",
                    SideChoice::Near | SideChoice::Far => "near",
                };
                vec![("zone", first.zone.as_str()), ("side", side)]
            }
            _ => vec![("part", "hand"), ("zone", "shoulder")],
        };
        let added = CstInputValue::Object(
            keys.into_iter().map(|(key, value)| (key.to_owned(), value.into())).collect(),
        );
        self.edit(|file| {
            let first = vec![CstInputValue::Object(Vec::new()); contacts.len()];
            // Without a list the file's own keys are the first contact.
            let list = find(&file, "contacts")
                .pop()
                .unwrap_or_else(|| file.append("contacts", CstInputValue::Array(first)));
            list.array_value()?.append(added);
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
        json_edit::edit(&self.0, edit).map(Self)
    }
}
