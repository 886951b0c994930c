//! The plain body that is drawn for a player without an avatar: balls, rods, a torso and a head.

use super::{DrawnPose, Proportions};
use crate::core::math::{Pose, Quat, Vec3, arc};
use crate::rig::{Finger, FingerCurls};
use crate::{Part, Side};
use glam::Affine3A;

pub(super) const FINGER_RADIUS: f32 = 0.009;
/// Over the chest's origin, at size 1.
const COLLARBONE_HEIGHT: f32 = 0.145;
pub(super) const LEG_RADII: [f32; 2] = [0.068, 0.05];

/// What a piece of the body is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    Skin,
    Sweater,
    Cuff,
    Trousers,
    Shoe,
    Hair,
    Eye,
    Glint,
    Cheek,
}

/// Transforms for a ball of radius 1, and for a rod of radius 1 and height 1 that stands along Y.
#[derive(Clone, Debug, Default)]
pub struct DefaultMesh {
    pub balls: Vec<(Affine3A, Finish)>,
    pub rods: Vec<(Affine3A, Finish)>,
    /// Each hand as it was last made. Its 31 pieces are most of the mesh, and its fingers seldom move.
    hands: [Option<Box<MadeHand>>; 2],
}

#[derive(Clone, Debug)]
struct MadeHand {
    curls: FingerCurls,
    size: f32,
    /// In the wrist's space.
    pieces: DefaultMesh,
}

impl DefaultMesh {
    /// To the middle of the palm, at size 1.
    pub(crate) const WRIST_TO_PALM: f32 = 0.048;

    /// Adds the whole body but the torso and the head. The first rod is the neck.
    pub fn pose(&mut self, drawn_pose: &DrawnPose, proportions: &Proportions) {
        let size = proportions.size;
        let neck_base = drawn_pose.chest * (proportions.joint(Part::Head) * 0.6);
        let neck_top = drawn_pose.head * proportions.head_pivot();
        self.rod(neck_base, neck_top, 0.044 * size, Finish::Skin);
        for side in Side::BOTH {
            let index = side as usize;
            let joints =
                [drawn_pose.shoulders[index], drawn_pose.elbows[index], drawn_pose.hands[index].translation];
            self.limb(
                joints,
                Proportions::ARM_RADII.map(|radius| radius * size),
                [Finish::Sweater, Finish::Skin],
            );
            // The shoulder moves with the reach, so this joins it to the torso.
            let collarbone = drawn_pose.chest * (Vec3::Y * COLLARBONE_HEIGHT * size);
            self.rod(collarbone, joints[0], Proportions::ARM_RADII[0] * size, Finish::Sweater);
            self.hand(drawn_pose.hands[index], side, drawn_pose.curls[index], size);
            let (hip, foot) = (drawn_pose.chest * proportions.joint(side.leg()[0]), drawn_pose.feet[index]);
            let joints = [hip, drawn_pose.knees[index], foot.translation];
            self.limb(joints, LEG_RADII.map(|radius| radius * size), [Finish::Trousers, Finish::Shoe]);
            let shoe = foot * Pose::from_translation(Vec3::new(0.0, -0.04, 0.05) * size);
            self.ball(shoe, Vec3::new(0.048, 0.036, 0.125) * size, Finish::Shoe);
        }
    }

    /// Adds the hands that show where the real ones are.
    pub fn pose_ghosts(&mut self, drawn_pose: &DrawnPose, proportions: &Proportions) {
        for side in Side::BOTH {
            if let Some(ghost) = drawn_pose.ghosts[side as usize] {
                self.hand(ghost, side, drawn_pose.curls[side as usize], proportions.size);
            }
        }
    }

    pub fn clear(&mut self) {
        self.balls.clear();
        self.rods.clear();
    }

    /// A sleeve or a trouser leg with its cuff, and the joint that shows beyond that.
    fn limb(&mut self, [root, middle, end]: [Vec3; 3], [upper, lower]: [f32; 2], [cloth, bare]: [Finish; 2]) {
        self.joint(root, upper, cloth);
        self.rod(root, middle, upper, cloth);
        // A long ball tapers the lower half from the width of the upper.
        let (cuff, hem) = (end.move_towards(middle, 1.7 * lower), end.move_towards(middle, 0.7 * lower));
        self.joint(middle, upper, cloth);
        let taper = Pose::from_parts(middle.lerp(cuff, 0.2), arc(Vec3::Y, cuff - middle));
        self.ball(
            taper,
            Vec3::new(0.98 * upper, 0.36 * middle.distance(cuff) + 0.5 * upper, 0.98 * upper),
            cloth,
        );
        self.rod(middle, cuff, lower, cloth);
        self.rod(cuff, hem, 1.04 * lower, Finish::Cuff);
        self.joint(end.midpoint(hem), 0.8 * lower, bare);
    }

    pub(crate) fn hand(&mut self, wrist: Pose, side: Side, curls: FingerCurls, size: f32) {
        let slot = &mut self.hands[side as usize];
        let made =
            slot.get_or_insert_with(|| Box::new(MadeHand { curls, size: f32::NAN, pieces: Self::default() }));
        if (made.curls, made.size) != (curls, size) {
            (made.curls, made.size) = (curls, size);
            made.pieces.clear();
            made.pieces.add_hand(side, curls, size);
        }
        let wrist = Affine3A::from_rotation_translation(wrist.rotation, wrist.translation);
        self.balls.extend(made.pieces.balls.iter().map(|&(ball, finish)| (wrist * ball, finish)));
        self.rods.extend(made.pieces.rods.iter().map(|&(rod, finish)| (wrist * rod, finish)));
    }

    fn add_hand(&mut self, side: Side, curls: FingerCurls, size: f32) {
        let along = side.hand().axis();
        self.ball(
            Pose::from_translation(along * Self::WRIST_TO_PALM * size),
            Vec3::new(0.058, 0.019, 0.046) * size,
            Finish::Skin,
        );
        for finger in Finger::ALL {
            for [from, to] in finger_bones(finger, side, curls[finger as usize]) {
                let [from, to] = [from, to].map(|point| point * size);
                self.rod(from, to, FINGER_RADIUS * size, Finish::Skin);
                self.joint(to, FINGER_RADIUS * size, Finish::Skin);
            }
        }
    }

    fn ball(&mut self, pose: Pose, radii: Vec3, finish: Finish) {
        self.balls.push((
            Affine3A::from_scale_rotation_translation(radii, pose.rotation, pose.translation),
            finish,
        ));
    }

    fn joint(&mut self, centre: Vec3, radius: f32, finish: Finish) {
        self.ball(Pose::from_translation(centre), Vec3::splat(radius), finish);
    }

    fn rod(&mut self, from: Vec3, to: Vec3, radius: f32, finish: Finish) {
        let scale = Vec3::new(radius, from.distance(to).max(1e-4), radius);
        self.rods.push((
            Affine3A::from_scale_rotation_translation(scale, arc(Vec3::Y, to - from), from.midpoint(to)),
            finish,
        ));
    }
}

/// The ends of a finger's three bones, in the hand's anatomical space and at size 1.
pub(super) fn finger_bones(finger: Finger, side: Side, curl: f32) -> [[Vec3; 2]; 3] {
    let mirror = Vec3::new(side.sign(), 1.0, 1.0);
    let (knuckle, direction, length) = match finger {
        Finger::Thumb => (Vec3::new(0.025, -0.005, 0.025), Vec3::new(0.65, -0.1, 0.75), 0.085),
        Finger::Index => (Vec3::new(0.082, 0.0, 0.029), Vec3::X, 0.082),
        Finger::Middle => (Vec3::new(0.088, 0.0, 0.01), Vec3::X, 0.088),
        Finger::Ring => (Vec3::new(0.085, 0.0, -0.01), Vec3::X, 0.082),
        Finger::Little => (Vec3::new(0.078, 0.0, -0.029), Vec3::X, 0.068),
    };
    let (mut joint, mut direction) = (knuckle * mirror, direction * mirror);
    let axis = finger.curl_axis(direction);
    [(0.45, 0), (0.3, 1), (0.25, 2)].map(|(share, index)| {
        direction = Quat::from_axis_angle(axis, finger.fist()[index] * curl) * direction;
        let from = joint;
        joint += direction * share * length;
        [from, joint]
    })
}
