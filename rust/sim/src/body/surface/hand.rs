//! A hand's palm and fingers, in its anatomical space.

use super::{BodySurface, ZoneRay};
use crate::Side;
use crate::core::math::{Quat, Vec3};
use crate::rig::Finger;

/// The middle of the palm is this share of the way from the wrist to the knuckles.
const PALM_SHARE: f32 = 0.68;

pub(crate) struct FingerShape {
    pub finger: Finger,
    /// The three joints and the tip, at rest.
    pub joints: [Vec3; 4],
    axis: Vec3,
}

impl FingerShape {
    /// The last joint and the tip.
    pub fn curled(&self, curl: f32) -> [Vec3; 2] {
        let (mut angle, mut point) = (0.0, self.joints[0]);
        let [_, last, tip] = [0, 1, 2].map(|joint| {
            angle += self.finger.fist()[joint] * curl;
            point += Quat::from_axis_angle(self.axis, angle) * (self.joints[joint + 1] - self.joints[joint]);
            point
        });
        [last, tip]
    }
}

#[derive(Default)]
pub(crate) struct HandShape {
    /// The middle of the palm's skin. The palm faces along -Y.
    pub palm: Vec3,
    pub fingers: Vec<FingerShape>,
}

impl HandShape {
    pub fn new(surface: &BodySurface, side: Side) -> Self {
        let (hand, frame) = (side.hand(), surface.frame(side.hand()));
        let finger = |finger: Finger| {
            let bones = surface.humanoid.finger_bones(side, finger);
            let found: Vec<Vec3> =
                bones.map(|bone| frame.inverse_transform_point(surface.standing.position(bone))).collect();
            let [first, second, ..] = found[..] else { return None };
            let third = found.get(2).copied().unwrap_or(second + (second - first) * 0.6);
            let joints = [first, second, third, third + (third - second) * 0.85];
            Some(FingerShape { finger, joints, axis: finger.curl_axis(second - first) })
        };
        let fingers: Vec<FingerShape> = Finger::ALL.into_iter().filter_map(finger).collect();
        let knuckles: Vec<Vec3> = fingers
            .iter()
            .filter(|shape| shape.finger != Finger::Thumb)
            .map(|shape| shape.joints[0])
            .collect();
        let middle = match knuckles.len() {
            0 => surface.hull_proxy(hand).centre * 0.75,
            count => knuckles.into_iter().sum::<Vec3>() / count as f32 * PALM_SHARE,
        };
        let ray = ZoneRay { part: hand, origin: frame * middle, direction: frame.rotation * Vec3::NEG_Y };
        Self { palm: frame.inverse_transform_point(surface.position(&surface.spot(ray))), fingers }
    }

    pub fn finger(&self, finger: Finger) -> Option<&FingerShape> {
        self.fingers.iter().find(|shape| shape.finger == finger)
    }
}
