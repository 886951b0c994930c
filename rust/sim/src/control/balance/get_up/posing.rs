//! Fits the recorded postures of getting up to one body and to where it really is.

use crate::animation::BodyPose;
use crate::animation::motion::{Posture, pelvis};
use crate::body::ragdoll::FloorPose;
use crate::control::balance::BalanceContext;
use crate::control::balance::stance::on_ground;
use crate::core::math::{Pose, Quat, Vec3, flat, rotation_vector, smoothstep};
use crate::{Part, Side};

/// A capture's lower back bends far more than a rig's one joint there. This share of the bend is made at the hips instead.
const BEND_AT_HIPS: f32 = 0.65;

/// In radians.
const KNEELING: f32 = 0.6;

/// A squat keeps the pelvis at least this many leg lengths above the ankles, which leaves room for bulky thighs.
const LOWEST_SQUAT: f32 = 0.5;

/// The soles are this multiple of the least width apart.
const STANCE_WIDTH: f32 = 1.5;

/// The feet come in by turns, over these shares of the tuck, and rise by this many leg lengths on the way.
const STEPS: [std::ops::Range<f32>; 2] = [0.0..0.55, 0.35..0.9];
const STEP_LIFT: f32 = 0.06;

/// On its feet it leans against this multiple of the capture point's offset, by at most this share of its height.
const RIGHTING: f32 = 0.7;
const MOST_RIGHTING: f32 = 0.06;

pub(super) fn with_straighter_back(mut posture: Posture) -> Posture {
    let moved = Vec3::X * posture.turn(Part::Spine).x.max(0.0) * BEND_AT_HIPS;
    posture.set_turn(Part::Spine, posture.turn(Part::Spine) - moved);
    posture.set_turn(Part::Hips, posture.turn(Part::Hips) + moved);
    for thigh in Side::BOTH.map(|side| side.leg()[0]) {
        let rotation = Quat::from_scaled_axis(-moved) * posture.rotation(thigh);
        posture.set_turn(thigh, rotation_vector(rotation));
    }
    posture
}

/// Puts the palms on the floor under the shoulders, by `weight`. `floor` is a height.
pub(super) fn plant_hands(
    context: &BalanceContext,
    target: &mut BodyPose,
    heading: Quat,
    floor: f32,
    weight: f32,
) {
    /// As shares of an arm's length: how far a hand is outside its shoulder, with that on the floor and with the arm straight.
    const WIDTHS: [f32; 2] = [0.35, 0.1];
    /// And how far ahead of it.
    const AHEAD: f32 = 0.25;
    for side in Side::BOTH {
        let [shoulder, elbow, wrist] = side.arm().map(|part| target.position(part));
        let length = shoulder.distance(elbow) + elbow.distance(wrist);
        let height = floor + context.blueprint.part(side.hand()).bounds.half_extents().y;
        let width = WIDTHS[0] + (WIDTHS[1] - WIDTHS[0]) * ((shoulder.y - height) / length).clamp(0.0, 1.0);
        let place = (shoulder + heading * Vec3::new(width * side.sign(), 0.0, AHEAD) * length)
            .with_y(height.min(wrist.y));
        let pole = target.pole(side.arm()).lerp(heading * Vec3::new(0.5 * side.sign(), 0.3, -1.0), weight);
        if weight > 0.0 {
            target.reach(side, wrist.lerp(place, weight), pole);
        }
        let flat_palm = heading * Quat::from_rotation_y(-1.3 * side.sign());
        let rotation = target.part(side.hand()).rotation.slerp(flat_palm, weight);
        target.roll_forearm(side, rotation);
        target.set_rotation(side.hand(), rotation);
        target.curl_fingers(side, [0.1; 5], weight);
    }
}

/// Bends the knees further in the middle of the push-up, so that they bear the weight and not the toes.
pub(super) fn onto_knees(mut posture: Posture, done: f32) -> Posture {
    let bend = Vec3::X * KNEELING * smoothstep(0.3, 0.7, done) * (1.0 - 0.5 * smoothstep(0.8, 1.0, done));
    for [thigh, shin, _] in Side::BOTH.map(Side::leg) {
        posture.set_turn(thigh, posture.turn(thigh) - 0.5 * bend);
        posture.set_turn(shin, posture.turn(shin) + bend);
    }
    posture
}

fn squat_height(context: &BalanceContext, target: &BodyPose) -> f32 {
    (pelvis(&target.frames()).y - target.position(Part::LeftFoot).y).max(LOWEST_SQUAT * context.leg_length())
}

fn knee_direction(heading: Quat, side: Side) -> Vec3 {
    /// Ahead, and a little up and out.
    const LEFT: Vec3 = Vec3::new(0.25, 0.3, 1.0);
    heading * LEFT.with_x(LEFT.x * side.sign())
}

/// Brings the feet in under the centre of mass, with a share of the tuck `done`. `floor` is a height.
pub(super) fn tuck_feet(context: &BalanceContext, target: &mut BodyPose, yaw: f32, floor: f32, done: f32) {
    let (place, height) = (FloorPose { centre: flat(context.centre), yaw }, squat_height(context, target));
    let hips = context.frame(Part::Hips);
    // The legs are solved from where the hips really are, but for their height.
    let lift = floor + context.ankle_height(Side::Left) + height - pelvis(&context.frames).y;
    let to_target = target.part(Part::Hips)
        * hips
            .append_translation(Vec3::Y * lift.clamp(-0.1 * context.leg_length(), 0.1 * context.leg_length()))
            .inverse();
    for (side, range) in Side::BOTH.into_iter().zip(STEPS) {
        let share = smoothstep(range.start, range.end, done);
        let aside = Vec3::X * side.sign() * STANCE_WIDTH * context.blueprint.least_width() / 2.0;
        let sole = place.then(FloorPose { centre: aside, yaw: 0.15 * side.sign() });
        let planted = to_target * on_ground(context, side, sole, floor);
        let arc = to_target.rotation
            * Vec3::Y
            * STEP_LIFT
            * context.leg_length()
            * (std::f32::consts::PI * share).sin();
        let foot = target.part(side.foot()).lerp(&planted, share).append_translation(arc);
        let pole =
            target.pole(side.leg()).lerp(to_target.rotation * knee_direction(place.rotation(), side), share);
        target.plant(side, foot, pole);
    }
}

/// Puts the body over its feet, which lie flat where they are. `tipping` is from between those to the capture point.
pub(super) fn stand_on_feet(
    context: &BalanceContext,
    target: &mut BodyPose,
    yaw: f32,
    floor: f32,
    tipping: Vec3,
) {
    let soles = Side::BOTH.map(|side| context.sole_place(side, context.frame(side.foot())));
    let feet: [Pose; 2] = Side::BOTH.map(|side| on_ground(context, side, soles[side as usize], floor));
    let height = feet[0].translation.y.min(feet[1].translation.y) + squat_height(context, target);
    let centre = soles[0].centre.midpoint(soles[1].centre)
        - (tipping * RIGHTING).clamp_length_max(MOST_RIGHTING * context.blueprint.height);
    target.move_hips(Vec3::Y * (height - pelvis(&target.frames()).y));
    for _ in 0..3 {
        target.move_hips(centre - flat(context.blueprint.centre_of_mass(&target.frames())));
        for side in Side::BOTH {
            target.plant(side, feet[side as usize], knee_direction(Quat::from_rotation_y(yaw), side));
        }
    }
}
