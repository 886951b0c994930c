//! How a file names a bone: as `SkeletonProfileHumanoid` does, as Daz does, or as one rig does.

use super::spelling::fold;
use crate::rig::Finger;
use crate::{Part, Side};

/// A bone that every humanoid has, or has a place for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Landmark {
    Part(Part),
    UpperChest,
    Neck,
    /// The crown, which few rigs have a bone for.
    HeadTop,
    Shoulder(Side),
    Toes(Side),
    /// A finger's joint, counted from the knuckle.
    Finger(Side, Finger, usize),
}

impl Landmark {
    pub fn named(name: &str) -> Option<Self> {
        const DAZ_TRUNK: [(&str, Part); 8] = [
            ("hip", Part::Hips),
            ("pelvis", Part::Hips),
            ("abdomenlower", Part::Spine),
            ("abdomenupper", Part::Spine),
            ("chestlower", Part::Chest),
            ("chestupper", Part::Chest),
            ("head", Part::Head),
            ("jaw", Part::Head),
        ];
        let name = fold(name);
        let part = Part::ALL.into_iter().find(|part| part.name().eq_ignore_ascii_case(&name));
        let part = part.or(DAZ_TRUNK.iter().find(|daz| daz.0 == name).map(|daz| daz.1));
        let of_a_side = |side: Side| {
            side.pick(["left", "l"], ["right", "r"])
                .into_iter()
                .find_map(|prefix| Self::of_limb(side, name.strip_prefix(prefix)?))
        };
        match name.as_str() {
            "headtop" => Some(Self::HeadTop),
            "upperchest" => Some(Self::UpperChest),
            "neck" | "neckupper" | "necklower" => Some(Self::Neck),
            _ => part.map(Self::Part).or_else(|| Side::BOTH.into_iter().find_map(of_a_side)),
        }
    }

    /// The names of all but the fingers, with `{s}` for the side.
    pub fn usual_names() -> Vec<String> {
        let parts = Part::ALL
            .into_iter()
            .filter(|part| part.side() != Some(Side::Right))
            .map(|part| part.name().replace("Left", "{s}"));
        parts.chain(["UpperChest", "Neck", "HeadTop", "{s}Shoulder", "{s}Toes"].map(str::to_owned)).collect()
    }

    fn of_limb(side: Side, name: &str) -> Option<Self> {
        const DAZ_LIMBS: [&str; 6] = ["shldrbend", "forearmbend", "hand", "thighbend", "shin", "foot"];
        const FINGERS: [[&str; 2]; 5] =
            [["thumb"; 2], ["index"; 2], ["middle", "mid"], ["ring"; 2], ["little", "pinky"]];
        if let Some(index) = DAZ_LIMBS.iter().position(|daz| *daz == name) {
            return Some(Self::Part([side.arm(), side.leg()][index / 3][index % 3]));
        }
        let joint = |(finger, spellings): (Finger, [&str; 2])| {
            let joints = match finger {
                Finger::Thumb => ["metacarpal", "proximal", "distal", "1", "2", "3"],
                _ => ["proximal", "intermediate", "distal", "1", "2", "3"],
            };
            let is_named =
                |joint: &&str| spellings.iter().any(|spelling| name.strip_prefix(spelling) == Some(joint));
            Some(Self::Finger(side, finger, joints.iter().position(is_named)? % 3))
        };
        match name {
            "shoulder" | "collar" => Some(Self::Shoulder(side)),
            "toes" | "toe" => Some(Self::Toes(side)),
            _ => Finger::ALL.into_iter().zip(FINGERS).find_map(joint),
        }
    }

    /// The part that it moves with.
    pub fn part(self) -> Part {
        match self {
            Self::Part(part) => part,
            Self::UpperChest | Self::Shoulder(_) => Part::Chest,
            Self::Neck | Self::HeadTop => Part::Head,
            Self::Toes(side) => side.foot(),
            Self::Finger(side, ..) => side.hand(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum BoneName {
    Standard(Landmark),
    /// The folded spellings that a rig's own name may have.
    Own([String; 2]),
}

impl BoneName {
    /// `{s}` in the name stands for `side`.
    pub fn new(name: &str, side: Side) -> Self {
        let spellings = [side.name(), side.pick("l", "r")]
            .map(|word| fold(&name.replace("{s}", word).replace("{S}", word)));
        spellings
            .iter()
            .find_map(|spelling| Landmark::named(spelling))
            .map_or(Self::Own(spellings), Self::Standard)
    }

    /// Whether this is the rig's own name for a bone.
    pub fn is_own(&self, bone: &str) -> bool {
        matches!(self, Self::Own(spellings) if spellings.contains(&fold(bone)))
    }
}
