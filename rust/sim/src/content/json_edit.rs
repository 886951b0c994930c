//! Edits a JSON text in place. Its comments, its order and its layout stay as they are.

use super::json;
use super::spelling::fold;
use jsonc_parser::cst::{CstObject, CstObjectProp, CstRootNode};

/// `None` for a text that is broken.
pub(super) fn edit(text: &str, edit: impl FnOnce(CstObject) -> Option<()>) -> Option<String> {
    // This refuses what is too large or too deep.
    json::parse(text.as_bytes(), |_| Ok(())).ok()?;
    let root = CstRootNode::parse(text, &Default::default()).ok()?;
    edit(root.object_value()?)?;
    Some(root.to_string())
}

/// The properties that have this key, in any spelling.
pub(super) fn find(object: &CstObject, key: &str) -> Vec<CstObjectProp> {
    let is_named =
        |property: &CstObjectProp| property.decoded_name().is_some_and(|name| fold(&name) == fold(key));
    object.properties().into_iter().filter(is_named).collect()
}
