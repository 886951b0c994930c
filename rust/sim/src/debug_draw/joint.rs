//! A joint's frame, its range and its present angle.

use super::{DebugColour, DebugGeometry};
use crate::Part;
use crate::animation::Frames;
use crate::body::ragdoll::Blueprint;
use crate::content::Content;
use crate::core::math::{Pose, Vec3};
use crate::physics::drive::{JointAngles, JointRange};

/// The radii of the twist's arc and of the frame's axes, as shares of the swing's.
const TWIST_RADIUS: f32 = 0.45;
const FRAME_RADIUS: f32 = 0.6;

/// A joint is drawn as a hinge if one swing has less room than this, in radians.
const HINGE: f32 = 0.3;

#[derive(Clone, Copy)]
pub(crate) struct JointView {
    /// At the joint, and turned as the parent is.
    pub pose: Pose,
    pub range: JointRange,
    pub angles: JointAngles,
    pub radius: f32,
}

impl JointView {
    pub fn new(blueprint: &Blueprint, content: &Content, frames: &Frames, part: Part) -> Option<Self> {
        let (range, parent) = (blueprint.range(part, content)?, frames[blueprint.parent(part)? as usize]);
        Some(Self {
            pose: Pose::from_parts(frames[part as usize].translation, parent.rotation),
            angles: range.angles(parent.rotation.inverse() * frames[part as usize].rotation),
            range,
            radius: 0.13 * blueprint.height,
        })
    }

    /// Where the child points at these angles.
    fn tip(&self, angles: JointAngles) -> Vec3 {
        self.pose * (self.range.axes_at(angles) * Vec3::X * self.radius)
    }

    fn twist_hub(&self) -> Vec3 {
        self.pose.translation.midpoint(self.tip(self.angles))
    }

    /// What the marks of an angle lie round.
    pub fn hub(&self, axis: usize) -> Vec3 {
        if axis == 0 { self.twist_hub() } else { self.pose.translation }
    }

    /// The place that stands for one angle. A swing's is in the middle of the other swing, and a twist's lies round the child.
    pub fn mark(&self, axis: usize, angle: f32) -> Vec3 {
        let mut angles = if axis == 0 { self.angles } else { self.range.min.midpoint(self.range.max) };
        angles[axis] = angle;
        if axis > 0 {
            return self.tip(angles);
        }
        self.twist_hub()
            + self.pose.rotation * self.range.axes_at(angles) * Vec3::Y * TWIST_RADIUS * self.radius
    }

    pub fn axis_tip(&self, axis: usize) -> Vec3 {
        self.pose * (self.range.socket() * Vec3::AXES[axis] * FRAME_RADIUS * self.radius)
    }

    pub fn draw(&self, sketch: &mut DebugGeometry) {
        /// In radians.
        const TOLERANCE: f32 = 0.01;
        let (hub, JointRange { min, max, .. }) = (self.pose.translation, self.range);
        let steps = |count: usize| (0..=count).map(move |step| step as f32 / count as f32);
        let arc = |axis: usize| {
            steps(20).map(|at| self.mark(axis, min[axis] + (max - min)[axis] * at)).collect::<Vec<_>>()
        };
        if (max - min).y.min((max - min).z) < HINGE {
            sketch.fan(hub, &arc(if (max - min).y > (max - min).z { 1 } else { 2 }), DebugColour::Swing);
        } else {
            let corners = [min, min.with_y(max.y), max, min.with_z(max.z), min];
            let rim =
                corners.windows(2).flat_map(|ends| steps(12).map(|at| self.tip(ends[0].lerp(ends[1], at))));
            sketch.fan(hub, &rim.collect::<Vec<_>>(), DebugColour::Swing);
            [1, 2].into_iter().for_each(|axis| sketch.path(&arc(axis), DebugColour::Axis(axis)));
        }
        sketch.fan(self.twist_hub(), &arc(0), DebugColour::Axis(0));
        (0..3).for_each(|axis| sketch.line(hub, self.axis_tip(axis), DebugColour::Axis(axis)));
        let is_past = (self.angles - max).max(min - self.angles).cmpgt(Vec3::splat(TOLERANCE));
        let ink = |is_past: bool| if is_past { DebugColour::Past } else { DebugColour::Within };
        sketch.arrow(hub, hub.lerp(self.tip(self.angles), 1.15), ink(is_past.test(1) || is_past.test(2)));
        sketch.arrow(self.twist_hub(), self.mark(0, self.angles.x), ink(is_past.test(0)));
    }
}
