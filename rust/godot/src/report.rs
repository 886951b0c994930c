//! Messages for the user, each naming its node.

use embrace_sim::Part;
use embrace_sim::math::Vec3;
use godot::global::push_error;
use godot::prelude::*;

pub fn error(node: &Gd<Node>, message: &str) {
    let place = if node.is_inside_tree() { node.get_path().to_string() } else { node.get_name().to_string() };
    push_error(&[format!("{} \"{place}\": {message}", node.get_class()).to_variant()]);
}

/// A standing fault, which is reported when it appears and not again until it has changed or gone.
#[derive(Default)]
pub struct Complaint(Option<String>);

impl Complaint {
    /// Reports the error, if it is new, and passes on the value.
    pub fn check<T>(&mut self, node: &Gd<Node>, result: Result<T, impl ToString>) -> Option<T> {
        let fault = result.as_ref().err().map(ToString::to_string);
        if let Some(message) = fault.as_ref().filter(|_| fault != self.0) {
            error(node, message);
        }
        self.0 = fault;
        result.ok()
    }
}

/// The value that a numeric property takes: `value` within `range`, or `current` if that is not a number.
pub fn sane(node: &Gd<Node>, property: &str, value: f32, current: f32, range: [f32; 2]) -> f32 {
    if value.is_nan() {
        error(
            node,
            &format!("{property} must be a number from {} to {}. It stays {current}.", range[0], range[1]),
        );
        return current;
    }
    value.clamp(range[0], range[1])
}

/// A vector that is finite. Any other is reported.
pub fn finite(node: &Gd<Node>, name: &str, value: Vector3) -> Option<Vec3> {
    if !value.is_finite() {
        error(node, &format!("{name} must be finite, and {value} is ignored."));
    }
    value.is_finite().then(|| crate::convert::vec3(value))
}

/// Looks a part up among `parts`, and reports a name that is none of them.
pub fn part(node: &Gd<Node>, name: &StringName, parts: impl Iterator<Item = Part>) -> Option<Part> {
    let (name, parts) = (name.to_string(), parts.collect::<Vec<Part>>());
    let found = parts.iter().copied().find(|part| part.name() == name);
    if found.is_none() {
        let names: Vec<&str> = parts.iter().map(|part| part.name()).collect();
        error(
            node,
            &format!("\"{name}\" is not a part that can be used here. Use one of {}.", names.join(", ")),
        );
    }
    found
}

/// For `_get_configuration_warnings`.
pub fn warnings<T>(result: Result<T, impl ToString>) -> PackedStringArray {
    let sentence = |fault: String| {
        let mut letters = fault.chars();
        GString::from(
            &letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>(),
        )
    };
    result.err().map(|fault| sentence(fault.to_string())).into_iter().collect()
}
