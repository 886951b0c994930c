//! `embrace_names.gd` has a constant for each name that the sim gives.

use embrace_sim::body::ragdoll::State;
use embrace_sim::content::{Expression, TouchGesture};
use embrace_sim::interact::hug::{Gesture, Style};
use embrace_sim::interact::touch::Outcome;

const CONSTANTS: &str = include_str!("../../../../addons/embrace/embrace_names.gd");
const REFUSALS: &str = include_str!("../../src/interact/touch/refusal.rs");

#[test]
fn each_name_has_its_constant() {
    use Outcome::*;
    let codes = REFUSALS.lines().filter_map(|line| line.split_once("=> \"")?.1.strip_suffix("\","));
    let groups: [(&str, Vec<&str>); _] = [
        (
            "STATE",
            [State::Standing, State::Staggering, State::Fallen, State::GettingUp].map(State::name).into(),
        ),
        ("STYLE", [Style::Front, Style::Side, Style::Behind, Style::OneArm].map(Style::name).into()),
        ("GESTURE", [Gesture::Hold, Gesture::Rub, Gesture::Pat, Gesture::Squeeze].map(Gesture::name).into()),
        ("GESTURE", TouchGesture::ALL.map(TouchGesture::name).into()),
        ("OUTCOME", [Completed, Stopped, TargetLost, Blocked, NotAllowed].map(Outcome::name).into()),
        ("EXPRESSION", Expression::ALL.map(Expression::name).into()),
        ("REFUSAL", codes.collect()),
    ];
    for (prefix, names) in groups {
        assert!(!names.is_empty(), "{prefix}");
        for name in names {
            let line = format!("const {prefix}_{}: StringName = &\"{name}\"", name.to_uppercase());
            assert!(CONSTANTS.contains(&line), "{line}");
        }
    }
}
