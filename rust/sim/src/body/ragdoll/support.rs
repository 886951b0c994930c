//! What balance asks of the body in one tick, and how much outside help it may have.

use crate::PartSet;
use crate::core::math::{STANDARD_GRAVITY, Vec3};
use crate::physics::drive::ChaseBudget;

/// The most help that a body which can fall ever gets: a share of its weight, and newton-metres.
const MAX_WEIGHT_SHARE: f32 = 0.25;
const MAX_TORQUE: f32 = 60.0;

/// That torque is for a body of this mass times height. Smaller ones get less, and larger ones no more.
const REFERENCE_SIZE: f32 = 70.0 * 1.7;

/// The help for a body that may not fall: a multiple of its weight, and a lever as a share of its height.
const UNFAILING_WEIGHTS: f32 = 2.0;
const UNFAILING_LEVER: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Assist {
    None,
    /// This share of the most that there can be.
    Capped(f32),
    Unfailing,
}

impl Assist {
    pub fn budget(self, mass: f32, height: f32, strength: f32) -> ChaseBudget {
        let weight = mass * STANDARD_GRAVITY;
        let [max_force, max_torque] = match self {
            Self::None => [0.0; 2],
            Self::Capped(share) => {
                [MAX_WEIGHT_SHARE * weight, MAX_TORQUE * (mass * height / REFERENCE_SIZE).min(1.0)]
                    .map(|most| most * share)
            }
            Self::Unfailing => {
                [UNFAILING_WEIGHTS * weight, UNFAILING_WEIGHTS * weight * UNFAILING_LEVER * height]
            }
        };
        ChaseBudget { max_force: max_force * strength, max_torque: max_torque * strength }
    }

    /// The frequencies of the assist's linear and angular springs.
    pub fn hertz(self) -> [f32; 2] {
        if self == Self::Unfailing { [1.5, 3.0] } else { [1.0, 2.0] }
    }
}

/// What a foot does where it meets the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sole {
    Grips,
    /// Friction holds it to this velocity, and to this spin about the vertical, since a clip that walks on the spot has to skate.
    Skates {
        velocity: Vec3,
        spin: f32,
    },
    /// It is in mid-step, and must not trip if it scuffs.
    Glides,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct BalanceCommand {
    pub assist: Assist,
    /// The share of the assist's force that may be used. Its torque is whole.
    pub force_share: f32,
    /// The assist leaves the height to the legs.
    pub legs_carry_it: bool,
    /// The share of the assist's force that acts on the chest, where it has the best lever, and not on the hips.
    pub on_chest: f32,
    /// Scales the frequencies of the assist's springs.
    pub briskness: f32,
    /// The target has been fitted to the ground.
    pub is_grounded: bool,
    /// The game is moving it through the air, and has gravity in hand.
    pub is_borne: bool,
    /// Scales every motor.
    pub tone: f32,
    /// Scales the friction.
    pub traction: f32,
    pub soles: [Sole; 2],
    /// The hips' target follows the hips, so the assist damps toward this velocity and not toward the target's.
    pub settles_to: Option<Vec3>,
    /// The parts that balance has posed, whose ranges give way to it.
    pub poses: PartSet,
}

impl BalanceCommand {
    pub const NONE: Self = Self {
        assist: Assist::None,
        force_share: 1.0,
        legs_carry_it: false,
        on_chest: 0.0,
        briskness: 1.0,
        is_grounded: false,
        is_borne: false,
        tone: 1.0,
        traction: 1.0,
        soles: [Sole::Grips; 2],
        settles_to: None,
        poses: PartSet(0),
    };

    /// For a body that is not humanoid.
    pub const WITHOUT_BALANCE: Self = Self { assist: Assist::Capped(1.0), ..Self::NONE };
}
