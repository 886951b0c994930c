//! The names of a body's parts, and how they hang together.

use glam::Vec3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Left, Side::Right];

    /// The side's direction along anatomical X, which points to the body's left.
    pub fn sign(self) -> f32 {
        self.pick(1.0, -1.0)
    }

    pub fn other(self) -> Side {
        self.pick(Side::Right, Side::Left)
    }

    pub fn name(self) -> &'static str {
        self.pick("Left", "Right")
    }

    pub fn pick<T>(self, left: T, right: T) -> T {
        match self {
            Side::Left => left,
            Side::Right => right,
        }
    }

    /// Upper arm, lower arm and hand.
    pub fn arm(self) -> [Part; 3] {
        use Part::*;
        self.pick([LeftUpperArm, LeftLowerArm, LeftHand], [RightUpperArm, RightLowerArm, RightHand])
    }

    /// Upper leg, lower leg and foot.
    pub fn leg(self) -> [Part; 3] {
        use Part::*;
        self.pick([LeftUpperLeg, LeftLowerLeg, LeftFoot], [RightUpperLeg, RightLowerLeg, RightFoot])
    }

    pub fn hand(self) -> Part {
        self.arm()[2]
    }

    pub fn foot(self) -> Part {
        self.leg()[2]
    }
}

macro_rules! parts {
    ($($name:ident),*) => {
        /// A part, named as in Godot's `SkeletonProfileHumanoid`. Parents come before their children.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Part { $($name),* }

        impl Part {
            pub const ALL: [Part; Part::COUNT] = [$(Part::$name),*];

            pub fn name(self) -> &'static str {
                match self { $(Part::$name => stringify!($name)),* }
            }
        }
    };
}

parts!(
    Hips,
    Spine,
    Chest,
    Head,
    LeftUpperArm,
    LeftLowerArm,
    LeftHand,
    RightUpperArm,
    RightLowerArm,
    RightHand,
    LeftUpperLeg,
    LeftLowerLeg,
    LeftFoot,
    RightUpperLeg,
    RightLowerLeg,
    RightFoot
);

impl Part {
    pub const COUNT: usize = 16;
    pub const TORSO: [Part; 3] = [Part::Hips, Part::Spine, Part::Chest];

    pub fn from_name(name: &str) -> Option<Part> {
        Part::ALL.into_iter().find(|part| part.name() == name)
    }

    pub fn parent(self) -> Option<Part> {
        use Part::*;
        match self {
            Hips => None,
            Head | LeftUpperArm | RightUpperArm => Some(Chest),
            LeftUpperLeg | RightUpperLeg => Some(Hips),
            _ => Some(Part::ALL[self as usize - 1]),
        }
    }

    /// Whether this part is `other` or lies under it.
    pub fn hangs_from(self, other: Part) -> bool {
        other.subtree().contains(&(self as usize))
    }

    /// The indices of this part and all that hang from it.
    pub fn subtree(self) -> std::ops::Range<usize> {
        const ENDS: [usize; Part::COUNT] = [16, 10, 10, 4, 7, 7, 7, 10, 10, 10, 13, 13, 13, 16, 16, 16];
        self as usize..ENDS[self as usize]
    }

    /// The part at this one's far end.
    pub fn next(self) -> Option<Part> {
        let next = *Part::ALL.get(self as usize + 1)?;
        (next.parent() == Some(self)).then_some(next)
    }

    pub fn side(self) -> Option<Side> {
        Side::BOTH.into_iter().find(|side| side.arm().contains(&self) || side.leg().contains(&self))
    }

    pub fn is_torso(self) -> bool {
        Part::TORSO.contains(&self)
    }

    /// True for hands too.
    pub fn is_arm(self) -> bool {
        (Part::LeftUpperArm..=Part::RightHand).contains(&self)
    }

    /// True for feet too.
    pub fn is_leg(self) -> bool {
        self >= Part::LeftUpperLeg
    }

    /// The direction in which the part runs in a T-pose, in anatomical space.
    pub fn axis(self) -> Vec3 {
        match self.side() {
            None => Vec3::Y,
            Some(side) if self.is_arm() => Vec3::X * side.sign(),
            Some(side) if self == side.foot() => Vec3::Z,
            Some(_) => Vec3::NEG_Y,
        }
    }
}

/// A set of parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PartSet(pub(crate) u16);

impl PartSet {
    pub fn contains(self, part: Part) -> bool {
        self.0 & (1 << part as u16) != 0
    }

    pub const ALL: Self = Self(u16::MAX);
    pub const ARMS: Self = Self(0b11_1111 << Part::LeftUpperArm as u16);

    pub const LEGS: Self = Self(0b11_1111 << Part::LeftUpperLeg as u16);

    pub fn of(parts: impl IntoIterator<Item = Part>) -> Self {
        parts.into_iter().collect()
    }

    pub fn iter(self) -> impl Iterator<Item = Part> + Clone {
        let rests = std::iter::successors(Some(self.0), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.map_while(|rest| Part::ALL.get(rest.trailing_zeros() as usize).copied())
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn insert(&mut self, part: Part) {
        self.0 |= 1 << part as u16;
    }
}

impl FromIterator<Part> for PartSet {
    fn from_iter<I: IntoIterator<Item = Part>>(parts: I) -> Self {
        let mut set = Self::default();
        parts.into_iter().for_each(|part| set.insert(part));
        set
    }
}
