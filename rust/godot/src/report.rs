//! Messages for the user, each naming its node.

use embrace_sim::Part;
use embrace_sim::core::math::Vec3;
use godot::global::{push_error, push_warning};
use godot::prelude::*;

pub fn error(node: &Gd<Node>, message: &str) {
    push_error(&[about(node, message)]);
}

pub fn dropped_packet(node: &Gd<Node>, fault: &str) {
    push_warning(&[about(node, &format!("a packet was dropped, because {fault}. No more are reported."))]);
}

fn about(node: &Gd<Node>, message: &str) -> Variant {
    let place = if node.is_inside_tree() { node.get_path().to_string() } else { node.get_name().to_string() };
    format!("{} \"{place}\": {message}", node.get_class()).to_variant()
}

/// A standing fault, which is reported when it appears and not again until it has changed or gone.
#[derive(Default)]
pub struct ErrorLatch(Option<String>);

impl ErrorLatch {
    /// Whether there is anything to report or to forget. Asking spares a tick the lookup of its node.
    pub fn concerns<T, E>(&self, result: &Result<T, E>) -> bool {
        result.is_err() || self.0.is_some()
    }

    /// Reports the error as a warning, if it is new.
    pub fn warn(&mut self, node: &Gd<Node>, result: Result<(), String>) {
        let fault = result.err();
        fault.iter().filter(|_| fault != self.0).for_each(|message| push_warning(&[about(node, message)]));
        self.0 = fault;
    }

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
    let parts: Vec<Part> = parts.collect();
    let found = Part::from_name(&name.to_string()).filter(|part| parts.contains(part));
    if found.is_none() {
        unknown_part(node, name, parts.iter().map(|part| part.name()));
    }
    found
}

pub fn unknown_part<'a>(node: &Gd<Node>, name: &StringName, known: impl Iterator<Item = &'a str>) {
    error(
        node,
        &format!(
            "\"{name}\" is not a part that can be used here. Use one of {}.",
            known.collect::<Vec<_>>().join(", ")
        ),
    );
}

/// For `_get_configuration_warnings`.
pub fn warnings<T>(result: Result<T, impl ToString>) -> PackedStringArray {
    result.err().map(|fault| sentence(fault.to_string())).into_iter().collect()
}

/// With a capital letter.
pub fn sentence(fault: String) -> GString {
    let mut letters = fault.chars();
    GString::from(&letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>())
}

/// Brings numbers into their ranges as they are read, and remembers the first that is not a number.
#[derive(Default)]
pub struct ValueChecker(Option<&'static str>);

impl ValueChecker {
    pub fn number(&mut self, name: &'static str, value: f32, usual: f32, [least, most]: [f32; 2]) -> f32 {
        self.0 = self.0.or(value.is_nan().then_some(name));
        if value.is_nan() { usual } else { value.clamp(least, most) }
    }

    pub fn verdict(self) -> Result<(), String> {
        self.0.map_or(Ok(()), |name| {
            Err(format!("{name} is not a number, so its default is used. Give it one."))
        })
    }
}
