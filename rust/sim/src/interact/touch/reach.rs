//! The way that a hand takes from the clip's pose to its landing, and back.

use crate::PartSet;
use crate::animation::BodyPose;
use crate::body::surface::{BodySurface, PosedHulls, SurfacePoint};
use crate::control::navigation::FloorPlan;
use crate::control::posing::{ArmPose, ArmSolver};
use crate::core::math::{Pose, Quat, Vec3, flat, smoothstep};
use std::f32::consts::{FRAC_PI_2, PI};

/// As shares of the arm's length: from how far off the surface the hand comes in, and how wide it swings round a body.
const APPROACH: f32 = 0.3;
const SWING_OUT: f32 = 0.22;

/// The detours that are tried: outward, up and forward, as shares of the arm's length.
const DETOURS: [[f32; 3]; 11] = [
    [0.0, 0.0, 0.0],
    [0.3, 0.0, 0.0],
    [0.0, 0.0, -0.3],
    [0.0, 0.3, 0.0],
    [0.35, 0.0, -0.35],
    [0.0, 0.35, -0.35],
    [0.35, 0.35, 0.0],
    [0.6, 0.3, -0.5],
    [-0.25, 0.0, -0.15],
    [0.0, 0.65, -0.4],
    [0.3, 0.7, 0.0],
];

/// How a hand gets past what is in its way.
#[derive(Clone, Copy, Default)]
pub(super) struct ReachRoute {
    goes_round: bool,
    detour: Vec3,
}

/// One arm's reach in one tick.
pub(super) struct ReachPath<'a> {
    pub arm: ArmSolver<'a>,
    pub landed: &'a ArmPose,
    pub on: SurfacePoint,
    /// The centre of the part that the hand lands on.
    pub centre: Vec3,
    /// The clip's joint rotations, its wrist and its elbow's direction.
    clip: [Quat; 3],
    from: Vec3,
    pole: Vec3,
}

impl<'a> ReachPath<'a> {
    pub fn new(
        target: &BodyPose,
        arm: ArmSolver<'a>,
        landed: &'a ArmPose,
        on: SurfacePoint,
        centre: Vec3,
    ) -> Self {
        let parts = arm.side.arm();
        Self {
            arm,
            landed,
            on,
            centre,
            clip: parts.map(|part| target.joint_rotation(part)),
            from: arm.chain(parts.map(|part| target.joint_rotation(part)))[2].translation,
            pole: target.pole(parts),
        }
    }

    /// The joints' rotations.
    fn joints(&self, way: ReachRoute, progress: f32) -> [Quat; 3] {
        /// The detour is scaled by this factor at the start of the reach, and by this much less at its end.
        const DETOUR_START_SCALE: f32 = 1.3;
        const DETOUR_FALLOFF: f32 = 0.6;
        /// The elbow's direction blends in over this first share of the reach.
        const POLE_RAMP: f32 = 0.7;
        /// The hand turns to the surface between these shares of the reach.
        const HAND_TURN_START: f32 = 0.4;
        const HAND_TURN_END: f32 = 0.9;
        /// The shoulder, and the joints below it, blend in from the clip over these first shares of the
        /// reach.
        const SHOULDER_RAMP: f32 = 0.35;
        const LOWER_ARM_RAMP: f32 = 0.5;
        let (arm, to, weight) = (
            self.arm.shrugged(self.on.point, smoothstep(0.0, 1.0, progress)),
            self.landed.frames[2],
            smoothstep(0.0, 1.0, progress),
        );
        if progress >= 1.0 {
            let parents = [arm.chest, self.landed.frames[0], self.landed.frames[1]];
            return [0, 1, 2]
                .map(|bone| parents[bone].rotation.inverse() * self.landed.frames[bone].rotation);
        }
        let (ends, off) = ([self.from, to.translation], self.on.normal * APPROACH * arm.length());
        let wrist = if way.goes_round {
            round(ends, self.centre, arm.shoulder, weight, SWING_OUT * arm.length())
        } else {
            over(ends, off, weight)
        };
        let detour = arm.chest.rotation * (way.detour * Vec3::new(arm.side.sign(), 1.0, 1.0)) * arm.length();
        let wrist = wrist + detour * (PI * weight).sin() * (DETOUR_START_SCALE - DETOUR_FALLOFF * weight);
        let pole = self.pole.lerp(self.landed.pole, smoothstep(0.0, POLE_RAMP, progress));

        // The hand is carried by the forearm at first, and turns to the surface as it comes near.
        let forearm = arm.place(Pose::from_parts(wrist, to.rotation), pole).frames[1].rotation;
        let landed_wrist = self.landed.frames[1].rotation.inverse() * to.rotation;
        let rotation =
            (forearm * landed_wrist).slerp(to.rotation, smoothstep(HAND_TURN_START, HAND_TURN_END, progress));
        let solved = arm.place(Pose::from_parts(wrist, rotation), pole).frames.map(|frame| frame.rotation);
        [0, 1, 2].map(|bone| {
            let parent = if bone == 0 { arm.chest.rotation } else { solved[bone - 1] };
            self.clip[bone].slerp(
                parent.inverse() * solved[bone],
                smoothstep(0.0, if bone == 0 { SHOULDER_RAMP } else { LOWER_ARM_RAMP }, progress),
            )
        })
    }

    pub fn pose(&self, target: &mut BodyPose, way: ReachRoute, progress: f32) {
        target.move_shoulder(
            self.arm.side,
            self.arm.shrugged(self.on.point, smoothstep(0.0, 1.0, progress)).shoulder,
        );
        self.arm
            .side
            .arm()
            .into_iter()
            .zip(self.joints(way, progress))
            .for_each(|(part, joint)| target.set_joint_rotation(part, joint));
    }

    /// The least time that a way takes, in seconds.
    pub fn time(&self, way: ReachRoute) -> f32 {
        /// The wrist's speed is capped in m/s, and its acceleration in m/s².
        const MAX_SPEED: f32 = 2.6;
        const MAX_ACCELERATION: f32 = 13.0;
        const SAMPLES: usize = 12;
        let wrists: [Vec3; SAMPLES + 1] = std::array::from_fn(|index| {
            self.arm.chain(self.joints(way, index as f32 / SAMPLES as f32))[2].translation
        });
        let step = wrists.windows(2).map(|at| at[0].distance(at[1])).fold(0.0, f32::max);
        let bend = wrists.windows(3).map(|at| (at[0] + at[2]).distance(2.0 * at[1])).fold(0.0, f32::max);
        (step / MAX_SPEED).max((bend / MAX_ACCELERATION).sqrt()) * SAMPLES as f32
    }

    /// The way on which the forearm and the hand brush least against either body, a player's `eyes` and the level. It differs from one that has `failed`.
    pub fn best_way(
        &self,
        surface: &BodySurface,
        bodies: [(&PosedHulls, PartSet); 2],
        eyes: Option<Vec3>,
        level: FloorPlan,
        failed: Option<ReachRoute>,
    ) -> ReachRoute {
        /// The hand is tested against the level with this radius, in metres.
        const HAND_RADIUS: f32 = 0.035;
        /// An obstruction by the level costs as much as this many metres of overlap.
        const OBSTRUCTION_COST: f32 = 0.1;
        /// A surface faces away if the cosine between its normal and the way to the shoulder is below this.
        const BEHIND_COSINE: f32 = -0.1;
        /// A route is tested at these shares of the reach.
        const PROGRESS_SAMPLES: [f32; 6] = [0.55, 0.42, 0.68, 0.3, 0.8, 0.2];
        /// A detour within this many arm lengths of one that has failed costs more.
        const FAILED_DETOUR_RADIUS: f32 = 0.5;
        /// The arm keeps this many metres clear of the other body where it can.
        const CLEARANCE: f32 = 0.02;
        /// A detour of an arm's length costs as much as this many metres of overlap.
        const DETOUR_COST: f32 = 0.06;
        /// It keeps this many metres from a player's eyes, and each metre less costs this many.
        const EYE_CLEARANCE: f32 = 0.16;
        const EYE_COST: f32 = 2.0;
        let parts = self.arm.side.arm();
        let brushing = |way: ReachRoute, progress: f32| {
            let frames = self.arm.chain(self.joints(way, progress));
            let balls = (1..3).flat_map(|bone| {
                surface
                    .hull_proxy(parts[bone])
                    .balls
                    .iter()
                    .step_by(bone)
                    .map(move |ball| (frames[bone] * ball.0, ball.1))
            });
            let depth = |(centre, radius): (Vec3, f32)| {
                bodies[0].0.overlap(bodies[0].1, centre, radius)
                    + bodies[1].0.overlap(bodies[1].1, centre, radius + CLEARANCE)
                    + eyes.map_or(0.0, |eyes| {
                        EYE_COST * (EYE_CLEARANCE + radius - eyes.distance(centre)).max(0.0)
                    })
            };
            let hand = [frames[2].translation, frames[2] * (surface.hull_proxy(parts[2]).centre * 2.0)];
            balls.map(depth).fold(0.0, f32::max)
                + if level.is_obstructed(hand, HAND_RADIUS) { OBSTRUCTION_COST } else { 0.0 }
        };
        let is_behind = flat(self.on.normal).dot(flat(self.arm.shoulder - self.on.point).normalize_or_zero())
            < BEHIND_COSINE;
        let mut best = (f32::MAX, ReachRoute::default());
        // An arm that goes round a player is not swung over their head.
        let detours = DETOURS.into_iter().filter(|detour| !(is_behind && eyes.is_some() && detour[1] > 0.0));
        for (detour, goes_round) in detours.flat_map(|detour| {
            [(detour, is_behind), (detour, false)].into_iter().take(1 + usize::from(is_behind))
        }) {
            let way = ReachRoute { goes_round, detour: detour.into() };
            let mut costs = PROGRESS_SAMPLES.into_iter().map(|progress| brushing(way, progress));
            let cost = costs.try_fold(
                DETOUR_COST * way.detour.length()
                    + failed.map_or(0.0, |failed| {
                        (FAILED_DETOUR_RADIUS - failed.detour.distance(way.detour)).max(0.0)
                    }),
                |sum, cost| Some(sum + cost).filter(|_| sum < best.0),
            );
            best = cost.filter(|cost| *cost < best.0).map_or(best, |cost| (cost, way));
        }
        best.1
    }
}

/// The wrist rises near its own body, and comes down on the surface from `off` it.
fn over([from, to]: [Vec3; 2], off: Vec3, weight: f32) -> Vec3 {
    /// The curve's first control point rises by this share of the height that is to be gained.
    const EARLY_RISE: f32 = 0.75;
    let corners = [from, from + Vec3::Y * EARLY_RISE * (to.y + off.y - from.y).max(0.0), to + off, to];
    let [a, b, c] = [0, 1, 2].map(|index| corners[index].lerp(corners[index + 1], weight));
    a.lerp(b, weight).lerp(b.lerp(c, weight), weight)
}

/// The wrist goes round the upright line through `centre`, on the side of `shoulder`, and so not through the body.
fn round(ends: [Vec3; 2], centre: Vec3, shoulder: Vec3, weight: f32, swing_out: f32) -> Vec3 {
    let near = flat(shoulder - centre).normalize_or(Vec3::X);
    let [from, to] = ends.map(|point| {
        let offset = flat(point - centre);
        Vec3::new(near.cross(offset).y.atan2(near.dot(offset)), offset.length(), point.y)
    });
    let [angle, radius, height] = from.lerp(to, weight).to_array();
    let wide = swing_out * (PI * weight).sin() * ((to.x - from.x).abs() / FRAC_PI_2).min(1.0);
    (centre + Quat::from_rotation_y(angle) * near * (radius + wide)).with_y(height)
}
