//! Lines and triangles that show what is otherwise unseen, for the editor's gizmos and the debug view.

mod gizmos;
mod joint;
mod outline;

use crate::Side;
use crate::body::player::{DefaultMesh, DrawnPose, Proportions, default_shapes};
use crate::body::surface::SurfacePoint;
use crate::content::{Content, GripMark};
use crate::core::math::{Pose, Quat, Vec3, align, arc};
use crate::physics::Bounds;
use crate::rig::{SkeletonPose, Skin};
pub(crate) use joint::JointView;
pub use outline::Outlines;
use std::f32::consts::TAU;

/// What a mark stands for. The host chooses the colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DebugColour {
    Shape,
    Selected,
    /// X, Y or Z. In a joint, those are the twist, the main swing and the other swing.
    Axis(usize),
    Swing,
    /// A joint's present angle, within its range and past it.
    Within,
    Past,
    Zone,
    OwnZone,
    Contact,
    Support,
    Capture,
    /// A thing that is not in the scene, such as a ball or a stand-in.
    Ghost,
}

#[derive(Clone, Debug, Default)]
pub struct DebugGeometry {
    pub lines: Vec<([Vec3; 2], DebugColour)>,
    /// Tinted areas, which hide nothing.
    pub veils: Vec<([Vec3; 3], DebugColour)>,
    /// The faces of solid things, counter-clockwise from outside.
    pub faces: Vec<([Vec3; 3], DebugColour)>,
}

impl DebugGeometry {
    pub fn append(&mut self, other: &Self) {
        self.lines.extend(&other.lines);
        self.veils.extend(&other.veils);
        self.faces.extend(&other.faces);
    }

    pub(crate) fn line(&mut self, from: Vec3, to: Vec3, ink: DebugColour) {
        self.lines.push(([from, to], ink));
    }

    pub(crate) fn path(&mut self, points: &[Vec3], ink: DebugColour) {
        self.lines.extend(points.windows(2).map(|pair| ([pair[0], pair[1]], ink)));
    }

    /// A path, and the area between it and `hub`.
    pub(crate) fn fan(&mut self, hub: Vec3, rim: &[Vec3], ink: DebugColour) {
        self.path(rim, ink);
        self.veils.extend(rim.windows(2).map(|pair| ([hub, pair[0], pair[1]], ink)));
    }

    pub(crate) fn disc(&mut self, on: SurfacePoint, radius: f32, ink: DebugColour) {
        const STEPS: usize = 16;
        let spoke = on.normal.any_orthonormal_vector() * radius;
        let rim = |step: usize| {
            on.point + Quat::from_axis_angle(on.normal, TAU * step as f32 / STEPS as f32) * spoke
        };
        self.fan(on.point, &(0..=STEPS).map(rim).collect::<Vec<_>>(), ink);
    }

    pub(crate) fn arrow(&mut self, from: Vec3, to: Vec3, ink: DebugColour) {
        self.line(from, to, ink);
        let (turn, size) = (arc(Vec3::Y, to - from), (0.25 * from.distance(to)).min(0.04));
        for way in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
            self.line(to, to + turn * (0.4 * way - Vec3::Y) * size, ink);
        }
    }

    /// A low cone that stands on a surface.
    pub(crate) fn stud(&mut self, on: SurfacePoint, radius: f32, ink: DebugColour) {
        let place = glam::Affine3A::from_scale_rotation_translation(
            Vec3::splat(radius),
            arc(Vec3::Y, on.normal),
            on.point + on.normal * radius / 2.0,
        );
        self.solid(rapier3d::prelude::Cone::new(0.5, 1.0).to_trimesh(12), place, ink);
    }

    /// A solid ball of radius 1, put in its place by `place`.
    pub(crate) fn ball(&mut self, place: glam::Affine3A, ink: DebugColour) {
        self.solid(rapier3d::prelude::Ball::new(1.0).to_trimesh(12, 8), place, ink);
    }

    fn solid(
        &mut self,
        (points, triangles): (Vec<Vec3>, Vec<[u32; 3]>),
        place: glam::Affine3A,
        ink: DebugColour,
    ) {
        let face =
            |corners: &[u32; 3]| (corners.map(|corner| place.transform_point3(points[corner as usize])), ink);
        self.faces.extend(triangles.iter().map(face));
    }

    pub(crate) fn skin(&mut self, skin: &Skin, pose: &SkeletonPose, ink: DebugColour) {
        let points = (0..skin.vertex_count() as u32).map(|vertex| skin.position(vertex, pose)).collect();
        // Godot's triangles run clockwise.
        self.solid(
            (points, skin.triangles().iter().map(|&[a, b, c]| [a, c, b]).collect()),
            glam::Affine3A::IDENTITY,
            ink,
        );
    }

    /// The edges of a box that is given in the space of `pose`.
    pub(crate) fn cuboid(&mut self, pose: Pose, bounds: Bounds, ink: DebugColour) {
        let corners = bounds.vertices().map(|corner| pose * corner);
        Bounds::EDGES_VERTEX_IDS
            .into_iter()
            .for_each(|(from, to)| self.line(corners[from], corners[to], ink));
    }

    /// The player's plain body. Without `with_head`, it can be seen from its own eyes.
    pub fn player(&mut self, pose: &DrawnPose, proportions: &Proportions, with_head: bool) {
        let mut body = DefaultMesh::default();
        body.pose(pose, proportions);
        body.rods.drain(..usize::from(!with_head));
        self.pieces(body);
        let head = with_head.then(|| (pose.head, default_shapes::head()));
        for (place, triangles) in [(pose.chest, default_shapes::torso())].into_iter().chain(head) {
            let placed = |point: Vec3| place * (point * proportions.size);
            self.faces.extend(
                triangles.into_iter().map(|([a, b, c], _)| ([a, c, b].map(placed), DebugColour::Ghost)),
            );
        }
    }

    fn pieces(&mut self, mesh: DefaultMesh) {
        mesh.balls.into_iter().for_each(|(ball, _)| self.ball(ball, DebugColour::Ghost));
        let rod = rapier3d::prelude::Cylinder::new(0.5, 1.0).to_trimesh(10);
        mesh.rods.into_iter().for_each(|(place, _)| self.solid(rod.clone(), place, DebugColour::Ghost));
    }

    /// An adult's hand that holds on at a mark. It is a right hand unless the mark says otherwise.
    pub fn grip(mark: &GripMark, content: &Content) -> Self {
        let (side, grip) = (
            mark.hand.unwrap_or(if mark.supports() { Side::Left } else { Side::Right }),
            content.grip_of(mark),
        );
        let rotation = align([Vec3::NEG_Y, side.hand().axis()], [mark.normal, mark.fingers]);
        let palm = mark.position - mark.normal * (grip.gap + Proportions::PALM.x);
        let (mut hand, mut sketch) = (DefaultMesh::default(), Self::default());
        hand.hand(
            Pose::from_parts(palm - rotation * side.hand().axis() * DefaultMesh::WRIST_TO_PALM, rotation),
            side,
            grip.curls(),
            1.0,
        );
        sketch.pieces(hand);
        sketch.arrow(mark.position, mark.position + mark.normal * 0.05, DebugColour::Selected);
        sketch
    }
}
