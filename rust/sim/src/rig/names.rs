//! What a bone's name says about it, whatever the naming scheme.

use super::Finger;
use crate::{Part, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Chest,
    Neck,
    Head,
    UpperArm,
    LowerArm,
    Hand,
    Finger(Finger),
    UpperLeg,
    LowerLeg,
    /// The whole leg in some rigs, and the shin in others.
    Leg,
    Foot,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ParsedName {
    pub role: Option<Role>,
    pub side: Option<Side>,
}

/// Words that mark a control, a socket or an end point rather than a bone of the body.
const HELPERS: &[&str] = &[
    "ik",
    "ctrl",
    "control",
    "pole",
    "target",
    "mch",
    "twist",
    "roll",
    "end",
    "tip",
    "leaf",
    "nub",
    "top",
    "slot",
    "socket",
    "metacarpal",
    "carpal",
];

/// A name's last words, run together. Longer spellings come before those that they end with.
const ENDINGS: &[(&str, Role)] = &[
    ("upperarm", Role::UpperArm),
    ("armupper", Role::UpperArm),
    ("shldrbend", Role::UpperArm),
    ("shldr", Role::UpperArm),
    ("lowerarm", Role::LowerArm),
    ("armlower", Role::LowerArm),
    ("forearm", Role::LowerArm),
    ("forearmbend", Role::LowerArm),
    ("elbow", Role::LowerArm),
    ("arm", Role::UpperArm),
    ("hand", Role::Hand),
    ("wrist", Role::Hand),
    ("upperleg", Role::UpperLeg),
    ("legupper", Role::UpperLeg),
    ("upleg", Role::UpperLeg),
    ("thigh", Role::UpperLeg),
    ("thighbend", Role::UpperLeg),
    ("lowerleg", Role::LowerLeg),
    ("leglower", Role::LowerLeg),
    ("shin", Role::LowerLeg),
    ("calf", Role::LowerLeg),
    ("knee", Role::LowerLeg),
    ("leg", Role::Leg),
    ("foot", Role::Foot),
    ("ankle", Role::Foot),
    ("head", Role::Head),
    ("neck", Role::Neck),
    ("chest", Role::Chest),
];

const FINGERS: &[(&str, Finger)] = &[
    ("thumb", Finger::Thumb),
    ("index", Finger::Index),
    ("middle", Finger::Middle),
    ("mid", Finger::Middle),
    ("ring", Finger::Ring),
    ("little", Finger::Little),
    ("pinky", Finger::Little),
];

pub(super) fn read(name: &str) -> ParsedName {
    let mut words = words(name);
    let mut side = None;
    words.retain(|word| {
        let found = match word.as_str() {
            "l" | "left" => Some(Side::Left),
            "r" | "right" => Some(Side::Right),
            _ => None,
        };
        side = found.or(side);
        found.is_none()
    });
    // A name in one case has no word breaks to go by: "LEFTFOREARM".
    for word in &mut words {
        for (spelling, found) in [("left", Side::Left), ("right", Side::Right)] {
            if side.is_none() && word.contains(spelling) {
                (side, *word) = (Some(found), word.replacen(spelling, "", 1));
            }
        }
    }
    if words.iter().any(|word| HELPERS.contains(&word.as_str())) {
        return ParsedName { role: None, side };
    }
    words.retain(|word| !["def", "jnt", "joint", "bone", "bind"].contains(&word.as_str()));
    let joined = words.concat();
    let finger = FINGERS.iter().find(|(spelling, _)| words.iter().any(|word| word.ends_with(spelling)));
    let ending = ENDINGS.iter().find(|(spelling, _)| joined.ends_with(spelling));
    ParsedName { role: ending.map(|found| found.1).or(finger.map(|found| Role::Finger(found.1))), side }
}

/// Whether a bone's name says that it is this part.
pub(crate) fn suggests(name: &str, part: Part) -> bool {
    let (meaning, joined) = (read(name), words(name).concat());
    let says = |words: &[&str]| words.iter().any(|word| joined.contains(word));
    let Some(side) = part.side() else {
        return meaning.side.is_none()
            && match part {
                Part::Hips => says(&["hip", "pelvis"]),
                Part::Head => meaning.role == Some(Role::Head),
                _ => says(&["spine", "chest", "abdomen", "torso"]),
            };
    };
    let roles = [Role::UpperArm, Role::LowerArm, Role::Hand, Role::UpperLeg, Role::LowerLeg, Role::Foot];
    let role = side.arm().into_iter().chain(side.leg()).zip(roles).find(|own| own.0 == part).map(|own| own.1);
    let is_leg = meaning.role == Some(Role::Leg) && side.leg()[..2].contains(&part);
    meaning.side == Some(side) && (meaning.role == role || is_leg)
}

pub(super) fn is_collarbone(name: &str) -> bool {
    words(name).iter().any(|word| ["shoulder", "clavicle", "collar"].iter().any(|own| word.ends_with(own)))
}

/// Whether it is the eyeball on that side, and not a lid, a brow or a control.
pub(super) fn is_eye(name: &str, side: Side) -> bool {
    let mut words = words(name);
    words.retain(|word| {
        !["l", "r", "left", "right", "def", "jnt", "joint", "bone", "bind"].contains(&word.as_str())
    });
    let joined = words.concat();
    let is_helper = words.iter().any(|word| HELPERS.contains(&word.as_str()) || word == "master");
    let is_named = read(name).side == Some(side)
        && !is_helper
        && ["eye", "eyeball"].iter().any(|own| joined.ends_with(own));
    is_named || name == side.pick("左目", "右目")
}

/// Lower-case words, split at everything but letters and where the case rises.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut words = vec![String::new()];
    for (index, &letter) in letters.iter().enumerate() {
        let after_lower = index > 0 && letters[index - 1].is_lowercase();
        let before_lower = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        if !letter.is_alphabetic() || (letter.is_uppercase() && (after_lower || before_lower)) {
            words.push(String::new());
        }
        if let (true, Some(word)) = (letter.is_alphabetic(), words.last_mut()) {
            word.extend(letter.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_common_schemes_agree_on_a_left_forearm() {
        for name in [
            "LeftLowerArm",
            "mixamorig:LeftForeArm",
            "DEF-forearm.L",
            "lowerarm_l",
            "J_Bip_L_LowerArm",
            "lForearmBend",
            "lowerarm01.L",
            "Bip01 L Forearm",
            "MIXAMORIG_LEFTFOREARM",
            "LForeArm",
        ] {
            assert_eq!(
                read(name),
                ParsedName { role: Some(Role::LowerArm), side: Some(Side::Left) },
                "{name}"
            );
        }
    }

    #[test]
    fn an_eyeball_is_told_from_what_lies_round_it() {
        for name in [
            "LeftEye",
            "mixamorig:LeftEye",
            "DEF-eye.L",
            "J_Adj_L_FaceEye",
            "CC_Base_L_Eye",
            "lEye",
            "eyeball_l",
            "左目",
        ] {
            assert!(is_eye(name, Side::Left) && !is_eye(name, Side::Right), "{name}");
        }
        for name in
            ["eyelid.L", "LeftEyebrow", "eye_target.L", "LeftEye_End", "eyes", "MCH-eye.L", "master_eye.L"]
        {
            assert!(!is_eye(name, Side::Left), "{name}");
        }
    }

    #[test]
    fn controls_and_end_points_have_no_role() {
        for name in ["handIK.l", "IK-foot.r", "HeadTop_End", "handslot.l", "lowerarm_twist_01_l"] {
            assert_eq!(read(name).role, None, "{name}");
        }
    }
}
