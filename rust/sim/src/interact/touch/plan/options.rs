//! The places and the postures that the planner tries, each with its cost. Lengths are for a body of 1.8 m.

use crate::Part;
use crate::animation::Frames;
use crate::body::ragdoll::FloorPose;
use crate::body::surface::SurfacePoint;
use crate::content::PostureKind;
use crate::control::posing::{PlanningBody, Trunk};
use crate::core::math::{Quat, Vec3, flat, wrap_angle, yaw_of};
use std::f32::consts::{FRAC_PI_2, TAU};
use std::ops::Range;

/// The longest move that counts as a step, in metres.
const MAX_STEP: f32 = 0.35;

/// The character reaches this many radians to the side without turning.
const MAX_ASIDE: f32 = 0.9;

/// From the cheapest to the dearest.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum MovementTier {
    Stay,
    Turn,
    Step,
    Walk,
}

impl MovementTier {
    pub(super) fn between(from: FloorPose, to: FloorPose) -> Self {
        /// A move of up to this many metres needs no step.
        const MIN_STEP: f32 = 0.03;
        /// A change of heading of up to this many radians needs no turn.
        const MIN_TURN: f32 = 0.15;
        match from.centre.distance(to.centre) {
            distance if distance > MAX_STEP => Self::Walk,
            distance if distance > MIN_STEP => Self::Step,
            _ if wrap_angle(to.yaw - from.yaw).abs() > MIN_TURN => Self::Turn,
            _ => Self::Stay,
        }
    }
}

pub(super) fn cost_of_move(from: FloorPose, to: FloorPose) -> f32 {
    /// A turn, a step and a walk have these fixed costs.
    const TURN_COST: f32 = 0.35;
    const STEP_COST: f32 = 0.8;
    const WALK_COST: f32 = 2.6;
    /// Each metre moved and each radian turned add these costs.
    const COST_PER_METRE: f32 = 0.5;
    const COST_PER_RADIAN: f32 = 0.1;
    let base = [0.0, TURN_COST, STEP_COST, WALK_COST][MovementTier::between(from, to) as usize];
    base + COST_PER_METRE * from.centre.distance(to.centre)
        + COST_PER_RADIAN * wrap_angle(to.yaw - from.yaw).abs()
}

pub(super) fn cost_of_trunk(trunk: &Trunk, leg: f32) -> f32 {
    /// Kneeling, crouching and standing on tiptoe have these fixed costs.
    const KNEEL_COST: f32 = 3.2;
    const CROUCH_COST: f32 = 1.3;
    const TIPTOE_COST: f32 = 1.0;
    /// A crouch costs this much more for each leg length of drop.
    const DROP_COST: f32 = 2.0;
    /// A radian of bend has these costs in a lowered and in an upright body. The upright one also pays for
    /// the bend's square.
    const LOWERED_BEND_COST: f32 = 1.5;
    const UPRIGHT_BEND_COST: f32 = 2.0;
    const SQUARED_BEND_COST: f32 = 4.0;
    /// A radian of twist has this cost.
    const TWIST_COST: f32 = 0.8;
    let posture = match trunk.drop {
        _ if trunk.kneel > 0.0 => KNEEL_COST,
        drop if drop > 0.0 => CROUCH_COST + DROP_COST * drop / leg,
        drop if drop < 0.0 => TIPTOE_COST,
        _ => 0.0,
    };
    // Only a body that has gone down as well bends far with ease.
    let bend = if posture > TIPTOE_COST {
        LOWERED_BEND_COST * trunk.bend
    } else {
        UPRIGHT_BEND_COST * trunk.bend + SQUARED_BEND_COST * trunk.bend.powi(2)
    };
    posture + bend + TWIST_COST * trunk.twist.abs() + trunk.sway.abs()
}

pub(super) fn posture(kind: PostureKind, depth: f32, leg: f32) -> Trunk {
    /// A crouch drops by the first share of the leg's length, and by the second more at full depth.
    const CROUCH_DROP: f32 = 0.12;
    const CROUCH_DROP_PER_DEPTH: f32 = 0.36;
    /// A crouch and a bend each lean by a base angle, and by a further angle at full depth, in radians.
    const CROUCH_BEND: f32 = 0.2;
    const CROUCH_BEND_PER_DEPTH: f32 = 0.3;
    const HINGE_BEND: f32 = 0.35;
    const HINGE_BEND_PER_DEPTH: f32 = 1.15;
    match kind {
        PostureKind::Kneel => Trunk { kneel: 1.0, sit: depth, ..Trunk::default() },
        PostureKind::Crouch => Trunk {
            drop: (CROUCH_DROP + CROUCH_DROP_PER_DEPTH * depth) * leg,
            bend: CROUCH_BEND + CROUCH_BEND_PER_DEPTH * depth,
            ..Trunk::default()
        },
        PostureKind::Bend => {
            Trunk { bend: HINGE_BEND + HINGE_BEND_PER_DEPTH * depth, hinges: true, ..Trunk::default() }
        }
    }
}

/// The trunks that may bring a shoulder to a point that is `rise` above it. `given` is the touch's own posture.
pub(super) fn trunks(body: &PlanningBody, rise: f32, arm: f32, given: Option<Trunk>) -> Vec<Trunk> {
    /// Each posture is tried once the target is above or below the shoulder by these many arm lengths.
    const TIPTOE_ABOVE: f32 = 0.1;
    const DIP_BELOW: f32 = 0.55;
    const CROUCH_BELOW: f32 = 1.1;
    const KNEEL_BELOW: f32 = 1.5;
    const SQUAT_BELOW: f32 = 1.9;
    /// The postures lower the hips by these shares of the leg's length.
    const DIP_DROP: f32 = 0.12;
    const CROUCH_DROPS: [f32; 3] = [0.24, 0.36, 0.47];
    const SQUAT_DROPS: [f32; 2] = [0.56, 0.65];
    const HINGE_DROPS: [f32; 3] = [0.15, 0.3, 0.44];
    /// A high and a low kneel sit back on the heels by these shares.
    const HIGH_KNEEL_SIT: f32 = 0.5;
    const LOW_KNEEL_SIT: f32 = 0.95;
    /// These bends are tried in each posture, in radians.
    const UPRIGHT_BENDS: [f32; 4] = [0.0, 0.15, 0.3, 0.5];
    const TIPTOE_BENDS: [f32; 2] = [0.0, 0.12];
    const DIP_BENDS: [f32; 3] = [0.3, 0.55, 0.8];
    const CROUCH_BENDS: [f32; 4] = [0.45, 0.7, 0.95, 1.25];
    const HIGH_KNEEL_BENDS: [f32; 2] = [0.15, 0.35];
    const LOW_KNEEL_BENDS: [f32; 3] = [0.2, 0.45, 0.7];
    const SQUAT_BENDS: [f32; 3] = [0.7, 1.0, 1.3];
    const HINGE_BENDS: [f32; 2] = [1.3, 1.7];
    const GIVEN_POSTURE_BENDS: [f32; 3] = [0.0, 0.2, 0.4];
    /// A trunk whose bend is in this range also tries these twists, all in radians.
    const TWISTING_BENDS: Range<f32> = 0.01..0.8;
    const TWISTS: [f32; 3] = [0.0, 0.35, -0.35];
    /// A trunk that is bent beyond this angle also tries these sways, all in radians.
    const SWAYING_BEND: f32 = 0.9;
    const SWAYS: [f32; 2] = [0.4, -0.4];
    let (leg, upright) = (body.blueprint.leg_length(), Trunk::default());
    let mut postures: Vec<(Trunk, &[f32])> = vec![(upright, &UPRIGHT_BENDS)];
    if rise > TIPTOE_ABOVE * arm {
        postures.push((Trunk { drop: -body.tiptoe_height(), ..upright }, &TIPTOE_BENDS));
    }
    if rise < -DIP_BELOW * arm {
        postures.push((Trunk { drop: DIP_DROP * leg, ..upright }, &DIP_BENDS));
    }
    if rise < -CROUCH_BELOW * arm {
        postures
            .extend(CROUCH_DROPS.map(|share| (Trunk { drop: share * leg, ..upright }, &CROUCH_BENDS[..])));
    }
    if rise < -KNEEL_BELOW * arm {
        postures.extend(
            [(HIGH_KNEEL_SIT, &HIGH_KNEEL_BENDS[..]), (LOW_KNEEL_SIT, &LOW_KNEEL_BENDS)]
                .map(|(sit, bends)| (Trunk { kneel: 1.0, sit, ..upright }, bends)),
        );
    }
    if rise < -SQUAT_BELOW * arm {
        postures.extend(SQUAT_DROPS.map(|share| (Trunk { drop: share * leg, ..upright }, &SQUAT_BENDS[..])));
        postures.extend(
            HINGE_DROPS.map(|share| (Trunk { drop: share * leg, hinges: true, ..upright }, &HINGE_BENDS[..])),
        );
    }
    if let Some(given) = given {
        postures = vec![(given, &GIVEN_POSTURE_BENDS)];
    }
    let bent = postures
        .into_iter()
        .flat_map(|(trunk, bends)| bends.iter().map(move |bend| Trunk { bend: trunk.bend + bend, ..trunk }));
    bent.flat_map(|trunk| {
        let twists =
            if TWISTING_BENDS.contains(&trunk.bend) && trunk.kneel == 0.0 { &TWISTS[..] } else { &[0.0] };
        // A trunk that is bent double rolls instead, which takes one shoulder lower.
        let sways = if trunk.bend > SWAYING_BEND { &SWAYS[..] } else { &[] };
        twists
            .iter()
            .map(move |&twist| Trunk { twist, ..trunk })
            .chain(sways.iter().map(move |&sway| Trunk { sway, ..trunk }))
    })
    .collect()
}

/// Where to stand for a hand to reach `target`, with what it costs beyond the move.
pub(super) fn places(
    from: FloorPose,
    target: SurfacePoint,
    size: f32,
    may_step: bool,
) -> Vec<(FloorPose, f32)> {
    /// At each place these headings are tried, in radians off the direction of the target.
    const HEADINGS: [f32; 3] = [0.0, 0.45, -0.45];
    /// A radian of heading off the target has this cost.
    const HEADING_COST: f32 = 0.3;
    /// Steps of these lengths toward the target are tried, in metres.
    const SHORT_STEP: f32 = 0.17;
    const MEDIUM_STEP: f32 = 0.26;
    const LONG_STEP: f32 = 0.345;
    const BACK_STEP: f32 = -0.2;
    /// A long step is also tried at this many radians to either side.
    const DIAGONAL: f32 = 0.6;
    /// A surface faces sideways while the vertical part of its unit normal is below this.
    const MAX_SIDEWAYS_NORMAL_Y: f32 = 0.7;
    /// Places before a surface that faces sideways are this many radians apart.
    const BEARING_STEP: f32 = 0.38;
    /// A surface that faces up has this many places round it.
    const BEARINGS: f32 = 10.0;
    /// These distances from the target are tried, in metres.
    const DISTANCES: [f32; 6] = [0.3, 0.37, 0.45, 0.54, 0.65, 0.8];
    /// The preferred place is this many radians off the surface's normal, and each radian from there has this
    /// cost.
    const BEARING_COST: f32 = 0.25;
    const PREFERRED_BEARING: f32 = 0.8;
    /// The preferred place is this many metres from the target, and each metre from there has this cost.
    const DISTANCE_COST: f32 = 1.5;
    const PREFERRED_DISTANCE: f32 = 0.48;
    let facing = |centre: Vec3, aside: f32| {
        (FloorPose { centre, yaw: yaw_of(target.point - centre) + aside }, HEADING_COST * aside.abs())
    };
    let faces_it = wrap_angle(facing(from.centre, 0.0).0.yaw - from.yaw).abs() < MAX_ASIDE;
    let mut places = Vec::from_iter((faces_it || !may_step).then_some((from, 0.0)));
    if !may_step {
        return places;
    }
    places.extend(HEADINGS.map(|aside| facing(from.centre, aside)));
    let toward = flat(target.point - from.centre).normalize_or(Vec3::Z);
    for (length, turn) in [
        (SHORT_STEP, 0.0),
        (MEDIUM_STEP, 0.0),
        (LONG_STEP, 0.0),
        (LONG_STEP, DIAGONAL),
        (LONG_STEP, -DIAGONAL),
        (BACK_STEP, 0.0),
    ] {
        let centre = from.centre + Quat::from_rotation_y(turn) * toward * length;
        places.extend(HEADINGS.map(|aside| facing(centre, aside)));
    }
    // A zone that faces up can be reached from any side.
    let (outward, is_level) = (
        yaw_of(flat(target.normal).try_normalize().unwrap_or(-toward)),
        target.normal.y.abs() < MAX_SIDEWAYS_NORMAL_Y,
    );
    for step in -4i32..6 {
        let turn = if is_level { BEARING_STEP * step.min(4) as f32 } else { TAU * step as f32 / BEARINGS };
        for distance in DISTANCES {
            let centre =
                flat(target.point) + Quat::from_rotation_y(outward + turn) * Vec3::Z * distance * size;
            // Right in front of a surface the wrist has to bend far back.
            let awkward = if is_level { BEARING_COST * (turn.abs() - PREFERRED_BEARING).abs() } else { 0.0 }
                + DISTANCE_COST * (distance - PREFERRED_DISTANCE).abs();
            places.extend(
                HEADINGS.map(|aside| facing(centre, aside)).map(|(place, cost)| (place, cost + awkward)),
            );
        }
    }
    places
}

/// The trunks for standing close to a body whose chest is `rise` above this one's.
pub(super) fn close_trunks(body: &PlanningBody, rise: f32) -> Vec<Trunk> {
    /// A difference in height of up to this many metres needs no rising or crouching.
    const LEVEL_TOLERANCE: f32 = 0.12;
    /// The hips move forward by this many metres per radian of bend.
    const SHIFT_PER_BEND: f32 = 0.2;
    /// The hips move no farther beyond a bend of this many radians.
    const MAX_SHIFTING_BEND: f32 = 0.25;
    /// These bends are tried, in radians.
    const BENDS: [f32; 4] = [0.0, 0.12, 0.25, 0.4];
    let drops = match rise {
        rise if rise > LEVEL_TOLERANCE => vec![0.0, -body.tiptoe_height()],
        rise if rise < -LEVEL_TOLERANCE => vec![0.0, -0.5 * rise, -rise],
        _ => vec![0.0],
    };
    let lean = |drop: f32, bend: f32| Trunk {
        drop,
        bend,
        shift: Vec3::Z * SHIFT_PER_BEND * bend.min(MAX_SHIFTING_BEND),
        ..Trunk::default()
    };
    drops.into_iter().flat_map(|drop| BENDS.map(|bend| lean(drop, bend))).collect()
}

/// Places about `close` from the other body. `beside` is the side of it on which to stand facing its way, as a sign.
pub(super) fn close_places(
    from: FloorPose,
    other: (FloorPose, &Frames),
    close: f32,
    bearing: f32,
    beside: Option<f32>,
) -> Vec<(FloorPose, f32)> {
    /// These distances beyond `close`, and these offsets to the side, are tried, in metres.
    const EXTRA_DISTANCES: [f32; 7] = [0.04, 0.09, 0.13, 0.17, 0.22, 0.28, 0.35];
    const SIDE_OFFSETS: [f32; 5] = [0.0, -0.05, 0.05, -0.1, 0.1];
    /// A body that stands beside the other turns toward it by this many radians.
    const BESIDE_TURN: f32 = 0.45;
    /// The offsets of a body that stands beside the other are shifted by this many metres.
    const BESIDE_OFFSET: f32 = 0.1;
    /// The preferred place is this many metres off centre, and each metre from there has this cost.
    const OFFSET_COST: f32 = 4.0;
    const PREFERRED_OFFSET: f32 = 0.03;
    let (centre, mut places) = (flat(other.1[Part::Chest as usize].translation), vec![(from, 0.0)]);
    let bearing = beside.map_or(bearing, |sign| other.0.yaw + FRAC_PI_2 * sign);
    let toward = Quat::from_rotation_y(bearing);
    for extra in EXTRA_DISTANCES {
        for aside in SIDE_OFFSETS {
            let (yaw, aside) = match beside {
                Some(sign) => (other.0.yaw - BESIDE_TURN * sign, (aside + BESIDE_OFFSET) * sign),
                None => (bearing + std::f32::consts::PI, aside),
            };
            places.push((
                FloorPose { centre: centre + toward * Vec3::new(aside, 0.0, close + extra), yaw },
                OFFSET_COST * (aside + PREFERRED_OFFSET).abs(),
            ));
        }
    }
    places
}
