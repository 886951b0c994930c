//! Places the player's feet, which are only drawn. They stay planted, and step when left behind.

use super::Proportions;
use crate::animation::swing_foot;
use crate::core::math::{Pose, Quat, Vec3, flat, lag_step, move_toward, smoothstep, turn_between};
use crate::physics::{FrameMotion, PartHandle, World};
use crate::{Part, Side};

/// A foot steps when it is this far from its place, in metres at size 1 or in radians.
const STEP_DISTANCE: f32 = 0.11;
const STEP_TURN: f32 = 0.6;

/// A planted foot is dragged along beyond this distance, at speeds that no stride could keep up with.
const MAX_STRIDE: f32 = 0.42;

/// How long a step takes on the spot and at a run, in seconds.
const STANDING_STEP_TIME: f32 = 0.42;
const RUNNING_STEP_TIME: f32 = 0.2;
const RUNNING_SPEED: f32 = 3.5;

/// The ground is looked for this far above and below the floor.
const GROUND_RANGE: f32 = 0.45;

/// What the player stands on, and how.
pub(super) struct FloorFrame {
    /// The floor's height.
    pub floor: f32,
    /// The torso's heading.
    pub facing: Quat,
}

pub(super) struct Gait {
    /// The ankles' anatomical frames, as they step and as they are drawn.
    feet: [Pose; 2],
    pub drawn_feet: [Pose; 2],
    /// The pose, from the chest, that a posture or a tracker gives each foot, and its weight.
    placed: [(Pose, f32); 2],
    /// The foot that is in the air, where it left from, and the share of its step that is done.
    swing: Option<(Side, Pose, f32)>,
    /// The point on the floor that the body is over, and its smoothed velocity over the ground.
    centre: Option<Vec3>,
    velocity: Vec3,
}

impl Gait {
    pub fn new() -> Self {
        Self {
            feet: [Pose::IDENTITY; 2],
            drawn_feet: [Pose::IDENTITY; 2],
            placed: Default::default(),
            swing: None,
            centre: None,
            velocity: Vec3::ZERO,
        }
    }

    /// How far the legs have left their gait, from 0 to 1.
    pub fn placed_weight(&self) -> f32 {
        self.placed[0].1.min(self.placed[1].1)
    }

    /// The way that the stepping feet face.
    pub fn heading(&self) -> Quat {
        self.feet[0].rotation.slerp(self.feet[1].rotation, 0.5)
    }

    /// Takes each foot that has a `place` there, in place of its steps.
    pub fn place_feet(&mut self, places: [Option<Pose>; 2], chest: Vec3, dt: f32) {
        /// In seconds: the time in which a foot leaves its gait, and the lag with which it follows its place.
        const BLEND_TIME: f32 = 0.3;
        const LAG: f32 = 0.04;
        for (side, (place, (offset, weight))) in places.into_iter().zip(&mut self.placed).enumerate() {
            let step = if *weight > 0.0 { lag_step(LAG, dt) } else { 1.0 };
            *offset = place.map_or(*offset, |place| offset.lerp(&place.append_translation(-chest), step));
            *weight = move_toward(*weight, f32::from(place.is_some()), dt / BLEND_TIME);
            self.drawn_feet[side] =
                self.feet[side].lerp(&offset.append_translation(chest), smoothstep(0.0, 1.0, *weight));
        }
    }

    pub fn advance(
        &mut self,
        world: &World,
        torso: PartHandle,
        carry: &FrameMotion,
        FloorFrame { floor, facing }: FloorFrame,
        proportions: &Proportions,
        dt: f32,
    ) {
        let (chest, size) = (world.pose(torso), proportions.size);

        let centre = (chest * proportions.joint(Part::Spine)).with_y(floor);
        let ground = |at: Vec3| {
            world.ground_under(torso, at.with_y(floor + GROUND_RANGE * size), 2.0 * GROUND_RANGE * size)
        };
        let ankle = proportions.ankle_height();
        let place = |side: Side, lead: Vec3| {
            let spot = centre + facing * Vec3::X * proportions.joint(side.foot()).x * 1.2 + lead;
            let toes_out = Quat::from_rotation_y(0.12 * side.sign());
            Pose::from_parts(
                spot.with_y(ground(spot).map_or(floor, |ground| ground.point.y) + ankle),
                facing * toes_out,
            )
        };
        let Some(last) = self.centre.replace(centre).filter(|_| carry.jump.is_none()) else {
            (self.feet, self.swing) = (Side::BOTH.map(|side| place(side, Vec3::ZERO)), None);
            return;
        };
        // On a platform the feet go with that. Over nothing, they keep their height above the origin.
        let drift = ground(centre).map_or(Vec3::Y * (centre.y - last.y), |ground| ground.velocity * dt);
        self.velocity = self.velocity.lerp(flat(centre - last - drift) / dt, lag_step(0.1, dt));
        for foot in self.feet.iter_mut().chain(self.swing.as_mut().map(|swing| &mut swing.1)) {
            let offset = foot.translation + drift - centre;
            let height = offset.y.clamp(ankle - GROUND_RANGE * size, ankle + GROUND_RANGE * size);
            foot.translation = centre + flat(offset).clamp_length_max(MAX_STRIDE * size).with_y(height);
        }

        let hurry = (self.velocity.length() / (RUNNING_SPEED * size)).min(1.0);
        let step_time = STANDING_STEP_TIME + (RUNNING_STEP_TIME - STANDING_STEP_TIME) * hurry;
        let goal =
            |side| place(side, (self.velocity * step_time / 2.0).clamp_length_max(0.8 * MAX_STRIDE * size));
        let urge = |side: Side| {
            let (foot, goal) = (self.feet[side as usize], goal(side));
            (foot.translation.distance(goal.translation) / (STEP_DISTANCE * size))
                .max(turn_between(foot.rotation, goal.rotation).length() / STEP_TURN)
        };
        self.swing = self.swing.or_else(|| {
            let [left, right] = Side::BOTH.map(urge);
            let side = if left > right { Side::Left } else { Side::Right };
            (left.max(right) > 1.0).then_some((side, self.feet[side as usize], 0.0))
        });
        if let Some((side, from, done)) = self.swing {
            let done = (done + dt / step_time).min(1.0);
            self.feet[side as usize] = swing_foot(from, goal(side), done, 2.0 * proportions.shin_length());
            self.swing = (done < 1.0).then_some((side, from, done));
        }
    }
}
