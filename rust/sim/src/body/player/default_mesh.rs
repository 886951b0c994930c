//! The plain body that is drawn for a player without an avatar: balls, rods and a torso.

use super::{DrawnPose, Proportions};
use crate::core::math::{Pose, Quat, Vec3, arc};
use crate::rig::{Finger, FingerCurls, ring};
use crate::{Part, Side};
use glam::Affine3A;

pub(super) const FINGER_RADIUS: f32 = 0.009;
pub(super) const LEG_RADII: [f32; 2] = [0.068, 0.05];

/// Transforms for a ball of radius 1, and for a rod of radius 1 and height 1 that stands along Y.
#[derive(Clone, Debug, Default)]
pub struct DefaultMesh {
    pub balls: Vec<Affine3A>,
    pub rods: Vec<Affine3A>,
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

    /// The torso's triangles at size 1, clockwise from outside.
    pub fn torso_triangles() -> impl Iterator<Item = [Vec3; 3]> {
        let rings = Self::torso_rings();
        let band = |pair: &[Vec<Vec3>]| {
            let (below, above) = (&pair[0], &pair[1]);
            let quad = |here: usize| {
                let next = (here + 1) % below.len();
                [[below[here], below[next], above[here]], [below[next], above[next], above[here]]]
            };
            (0..below.len()).flat_map(quad).collect::<Vec<_>>()
        };
        rings.windows(2).flat_map(band).collect::<Vec<_>>().into_iter()
    }

    /// From the bottom up. The first and the last are points.
    fn torso_rings() -> Vec<Vec<Vec3>> {
        let [bottom, .., top] = Proportions::TORSO;
        let levels = [[bottom[0] - 0.02, 0.0, 0.0]].into_iter().chain(Proportions::TORSO).chain([[
            top[0] + 0.01,
            0.0,
            0.0,
        ]]);
        levels.map(|[y, width, depth]| ring(Vec3::Y * y, width, depth).collect()).collect()
    }

    /// Adds the whole body but the torso.
    pub fn pose(&mut self, drawn_pose: &DrawnPose, proportions: &Proportions) {
        let size = proportions.size;
        // The eyes are inside the head, so the player sees only its back faces, which are not drawn.
        self.ball(
            drawn_pose.head * Pose::from_translation(Proportions::HEAD[0] * size),
            Proportions::HEAD[1] * size,
        );
        let neck_base = drawn_pose.chest * (proportions.joint(Part::Head) * 0.6);
        self.rod(neck_base, drawn_pose.head * proportions.head_pivot(), 0.042 * size);
        for side in Side::BOTH {
            let index = side as usize;
            let joints =
                [drawn_pose.shoulders[index], drawn_pose.elbows[index], drawn_pose.hands[index].translation];
            self.limb(joints, Proportions::ARM_RADII.map(|radius| radius * size));
            self.hand(drawn_pose.hands[index], side, drawn_pose.curls[index], size);
            let (hip, foot) = (drawn_pose.chest * proportions.joint(side.leg()[0]), drawn_pose.feet[index]);
            self.limb(
                [hip, drawn_pose.knees[index], foot.translation],
                LEG_RADII.map(|radius| radius * size),
            );
            self.ball(
                foot * Pose::from_translation(Vec3::new(0.0, -0.04, 0.05) * size),
                Vec3::new(0.048, 0.036, 0.125) * size,
            );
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

    fn limb(&mut self, [root, middle, end]: [Vec3; 3], [upper, lower]: [f32; 2]) {
        self.joint(root, 1.1 * upper);
        self.rod(root, middle, upper);
        self.joint(middle, upper);
        let cuff = end.move_towards(middle, 1.2 * lower);
        self.rod(middle, cuff, lower);
        self.joint(cuff, lower);
        self.joint(end, 0.75 * lower);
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
        self.balls.extend(made.pieces.balls.iter().map(|ball| wrist * *ball));
        self.rods.extend(made.pieces.rods.iter().map(|rod| wrist * *rod));
    }

    fn add_hand(&mut self, side: Side, curls: FingerCurls, size: f32) {
        let along = side.hand().axis();
        self.ball(
            Pose::from_translation(along * Self::WRIST_TO_PALM * size),
            Vec3::new(0.058, 0.019, 0.046) * size,
        );
        for finger in Finger::ALL {
            for [from, to] in finger_bones(finger, side, curls[finger as usize]) {
                let [from, to] = [from, to].map(|point| point * size);
                self.rod(from, to, FINGER_RADIUS * size);
                self.joint(to, FINGER_RADIUS * size);
            }
        }
    }

    fn ball(&mut self, pose: Pose, radii: Vec3) {
        self.balls.push(Affine3A::from_scale_rotation_translation(radii, pose.rotation, pose.translation));
    }

    fn joint(&mut self, centre: Vec3, radius: f32) {
        self.ball(Pose::from_translation(centre), Vec3::splat(radius));
    }

    fn rod(&mut self, from: Vec3, to: Vec3, radius: f32) {
        let scale = Vec3::new(radius, from.distance(to).max(1e-4), radius);
        self.rods.push(Affine3A::from_scale_rotation_translation(
            scale,
            arc(Vec3::Y, to - from),
            from.midpoint(to),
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
