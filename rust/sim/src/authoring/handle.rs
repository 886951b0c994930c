//! A gizmo's handles. Each stands for one number, and a drag finds the number that puts it nearest to the mouse.

use super::{EditedRagdoll, Ray};
use crate::Part;
use crate::body::ragdoll::{HULL_SCALES, PartProfile, REFERENCE_HEIGHT};
use crate::core::math::{Pose, Vec3};
use crate::debug_draw::{DebugColour, DebugGeometry, JointView};
use crate::physics::Bounds;
use std::f32::consts::PI;

/// How far out the handles of each axis's least and greatest angle lie, as multiples of the range's drawn radius. They differ,
/// so that the handles stay apart where a range is narrow.
const LIMIT_RADII: [[f32; 2]; 3] = [[1.0, 1.8], [1.0, 1.25], [1.5, 1.75]];

/// The handles that are shown together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HandleSet {
    #[default]
    Size,
    Offset,
    Rotation,
    Limits,
    Frame,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle {
    pub set: HandleSet,
    pub axis: usize,
    /// Which side of the hull, or which end of the range.
    pub is_high: bool,
}

impl Handle {
    pub fn name(self) -> String {
        let (axis, angle) = (["X", "Y", "Z"][self.axis], ["twist", "main swing", "other swing"][self.axis]);
        match self.set {
            HandleSet::Size => format!("{axis} size"),
            HandleSet::Offset => format!("{axis} offset"),
            HandleSet::Rotation => format!("{axis} rotation"),
            HandleSet::Limits => format!("{} {angle}", if self.is_high { "greatest" } else { "least" }),
            HandleSet::Frame => format!("frame's {angle}"),
        }
    }

    pub(super) fn number(self, entry: &mut PartProfile) -> &mut f32 {
        let vector = match self.set {
            HandleSet::Size => &mut entry.reshaping.scale,
            HandleSet::Offset => &mut entry.reshaping.offset,
            HandleSet::Rotation => &mut entry.reshaping.rotation,
            HandleSet::Limits => &mut entry.range.get_or_insert_default()[usize::from(self.is_high)],
            HandleSet::Frame => &mut entry.joint_rotation,
        };
        &mut vector[self.axis]
    }

    /// The least and the greatest that its number can be, and the step that it moves in.
    pub(super) fn scope(self, entry: &PartProfile) -> ([f32; 2], f32) {
        let ([min, max], degree) = (entry.range.unwrap_or_default(), 1f32.to_radians());
        match self.set {
            HandleSet::Size => ([HULL_SCALES.start, HULL_SCALES.end], 0.01),
            HandleSet::Offset => ([-1.0, 1.0], 0.001),
            HandleSet::Rotation | HandleSet::Frame => ([-PI, PI], degree),
            HandleSet::Limits if self.is_high => ([min[self.axis], PI], degree),
            HandleSet::Limits => ([-PI, max[self.axis]], degree),
        }
    }
}

/// What a part's handles are placed by.
struct HandleLayout {
    /// The middle of the hull before it was reshaped, with the part's axes.
    middle: Pose,
    half_extents: Vec3,
    /// The body's size, as a share of the reference body's.
    size: f32,
    /// With its range as it is without the profile's changes.
    joint: Option<JointView>,
}

impl HandleLayout {
    /// The point that a handle is tied to, and where the handle is.
    fn place(&self, handle: Handle, entry: &PartProfile) -> Option<[Vec3; 2]> {
        let (shape, axis, across) = (entry.reshaping, Vec3::AXES[handle.axis], (handle.axis + 1) % 3);
        let (hull, half) = (
            self.middle * Pose::from_parts(shape.offset * self.size, shape.turn()),
            self.half_extents * shape.scale,
        );
        let clear = half + 0.06 * self.size;
        let joint = || {
            let joint = self.joint?;
            let range = entry.range.map_or(joint.range, |[min, max]| joint.range.between(min, max));
            Some(JointView { range: range.turned(entry.joint_rotation), ..joint })
        };
        Some(match handle.set {
            HandleSet::Size => {
                [hull.translation, hull * (axis * half * if handle.is_high { 1.0 } else { -1.0 })]
            }
            HandleSet::Offset => [hull.translation, hull.translation + self.middle.rotation * (axis * clear)],
            HandleSet::Rotation => [hull.translation, hull * (Vec3::AXES[across] * clear)],
            HandleSet::Limits => {
                let joint = joint()?;
                let end = if handle.is_high { joint.range.max } else { joint.range.min };
                let (hub, mark) = (joint.hub(handle.axis), joint.mark(handle.axis, end[handle.axis]));
                [mark, hub.lerp(mark, LIMIT_RADII[handle.axis][usize::from(handle.is_high)])]
            }
            HandleSet::Frame => [joint()?.axis_tip(across); 2],
        })
    }
}

impl EditedRagdoll {
    /// The box round a part's hull as it was fitted.
    pub(super) fn plain_bounds(&self, part: Part) -> Bounds {
        let plan = self.blueprint.part(part);
        plan.draft.overrides.plain_bounds.unwrap_or(plan.bounds)
    }

    fn layout(&self, part: Part) -> HandleLayout {
        let (bounds, plain) = (self.plain_bounds(part), self.blueprint.plain_range(part, &self.content));
        HandleLayout {
            middle: self.blueprint.frames(&self.pose)[part as usize]
                * Pose::from_translation(bounds.center()),
            half_extents: bounds.half_extents(),
            size: self.blueprint.height / REFERENCE_HEIGHT,
            joint: self.joint(part).zip(plain).map(|(joint, range)| JointView { range, ..joint }),
        }
    }

    /// A part's handles and their places. The lines that tie them to it are added to `sketch`.
    pub fn handles(&self, part: Part, set: HandleSet, sketch: &mut DebugGeometry) -> Vec<(Handle, Vec3)> {
        let (layout, entry) = (self.layout(part), self.entry(part));
        let ends =
            if matches!(set, HandleSet::Size | HandleSet::Limits) { &[false, true][..] } else { &[true] };
        let handles = (0..3).flat_map(|axis| ends.iter().map(move |&is_high| Handle { set, axis, is_high }));
        let place = |handle: Handle| {
            let [from, at] = layout.place(handle, &entry)?;
            sketch.line(from, at, DebugColour::Axis(handle.axis));
            Some((handle, at))
        };
        handles.filter_map(place).collect()
    }

    /// A handle's number, with its unit.
    pub fn reading(&self, part: Part, handle: Handle) -> String {
        let mut entry = self.spelt_out(part, handle);
        // The entry is newer than the blueprint while a drag goes on.
        entry.range = self.entry(part).range.or(entry.range);
        let shown = self.shown_number(part, handle, &entry);
        match handle.set {
            HandleSet::Size => format!("{shown:.1} cm ({:.0}%)", *handle.number(&mut entry) * 100.0),
            HandleSet::Offset => format!("{shown:.1} cm"),
            _ => format!("{shown:.0}°"),
        }
    }

    /// The part's entry, with the handle dragged to a ray.
    pub fn dragged(&self, part: Part, handle: Handle, ray: &Ray) -> PartProfile {
        /// Of two numbers that are as near to the ray, the one nearer to the last is taken. This is how much
        /// farther off it may be, in metres for each unit of the number.
        const LOYALTY: f32 = 0.002;
        let (layout, mut entry) = (self.layout(part), self.spelt_out(part, handle));
        let (([least, most], step), last) = (handle.scope(&entry), *handle.number(&mut entry));
        let mut miss = |number: f32| {
            *handle.number(&mut entry) = number;
            let at = layout.place(handle, &entry).map_or(Vec3::NAN, |place| place[1]);
            (at - ray.origin).reject_from(ray.dir).length() + LOYALTY * (number - last).abs()
        };
        let numbers =
            ((least / step).round() as i32..=(most / step).round() as i32).map(|count| count as f32 * step);
        let best = numbers
            .map(|number| (miss(number), number))
            .filter(|found| found.0.is_finite())
            .min_by(|a, b| a.0.total_cmp(&b.0));
        *handle.number(&mut entry) = best.map_or(last, |best| best.1);
        entry
    }

    /// The part's entry, with its present range written into it if the handle is one of that.
    pub(super) fn spelt_out(&self, part: Part, handle: Handle) -> PartProfile {
        let (entry, range) = (self.entry(part), self.blueprint.range(part, &self.content));
        let ends = range.filter(|_| handle.set == HandleSet::Limits).map(|range| [range.min, range.max]);
        PartProfile { range: ends.or(entry.range), ..entry }
    }
}
