//! The player's body as others touch it: the avatar, or else the plain body that is drawn without one.

use super::default_mesh::LEG_RADII;
use super::{Avatar, DrawnPose, Player, Proportions, Trackers};
use crate::body::BodySnapshot;
use crate::body::ragdoll::{Place, heading};
use crate::body::surface::BodySurface;
use crate::content::{Catalogue, ZoneDef};
use crate::core::math::{Pose, Quat, Similarity, Vec3, flat, sphere};
use crate::core::time_slicing::{WorkBudget, complete};
use crate::physics::World;
use crate::rig::{Bone, Humanoid, Skeleton, SkeletonPose, Skin, fit_hulls, ring, wrap};
use crate::{Part, Side};
use once_cell::sync::Lazy;
use rapier3d::prelude::SharedShape;
use std::sync::Arc;

static NO_ZONES: Lazy<Arc<Catalogue<ZoneDef>>> = Lazy::new(Arc::default);

pub(super) struct TouchSurface {
    avatar: Avatar,
    skin: Arc<Skin>,
    is_plain: bool,
    /// With the proportions that it was made for.
    anatomy: Option<(Proportions, Arc<BodySurface>)>,
}

impl Player {
    /// Says which avatar the player has, if any.
    pub fn wear(&mut self, avatar: Option<(Humanoid, Skin)>) {
        self.touch_surface = avatar.map(|(humanoid, skin)| TouchSurface {
            avatar: Avatar::new(humanoid),
            skin: Arc::new(skin),
            is_plain: false,
            anatomy: None,
        });
        self.fit_touch_surface();
    }

    /// Makes the touch surface anew if the player's size has changed.
    pub(super) fn fit_touch_surface(&mut self) {
        let proportions = self.proportions;
        let fits = |touch_surface: &TouchSurface| {
            touch_surface
                .anatomy
                .as_ref()
                .is_some_and(|(made_for, _)| (made_for.size / proportions.size - 1.0).abs() < 0.01)
        };
        if self.touch_surface.as_ref().is_some_and(fits) {
            return;
        }
        let plain = || {
            Some(TouchSurface {
                avatar: Avatar::new(plain_rig(&proportions)?),
                skin: Arc::default(),
                is_plain: true,
                anatomy: None,
            })
        };
        self.touch_surface =
            self.touch_surface.take().filter(|touch_surface| !touch_surface.is_plain).or_else(plain);
        let Some(TouchSurface { avatar, skin, is_plain, anatomy }) = &mut self.touch_surface else { return };
        let (humanoid, scale) = (avatar.humanoid(), avatar.scale(&proportions));
        let (hulls, height) = fit_hulls(humanoid, &skin.points(), scale);
        let hulls = Part::ALL.map(|part| {
            is_plain
                .then(|| plain_hull(&proportions, part))
                .flatten()
                .unwrap_or_else(|| hulls[part as usize].clone())
        });
        let made =
            complete(BodySurface::new(humanoid, skin, hulls, scale, height, &mut WorkBudget::default()));
        *anatomy = Some((proportions, Arc::new(made)));
    }

    /// `pose` is only for its memory.
    pub(crate) fn snapshot(&mut self, world: &World, mut pose: SkeletonPose) -> Option<BodySnapshot> {
        self.fit_touch_surface();
        // The origin has already moved in this tick, and the bodies have not.
        let trackers = Trackers { origin: self.tracking.origin, ..self.trackers };
        let (outline, landmarks) = (self.outline(world, &trackers), self.landmarks(world));
        let TouchSurface { avatar, is_plain, anatomy, .. } = self.touch_surface.as_mut()?;
        avatar.pose(Similarity::IDENTITY, &outline, &self.proportions);
        pose.copy_from(avatar.posed());
        let anatomy = anatomy.as_ref()?.1.clone();
        let frames = Part::ALL.map(|part| match part {
            _ if !*is_plain || part.is_leg() => anatomy.humanoid.part_pose(&pose, part),
            Part::Head => head_frame(&outline, &self.proportions),
            _ => landmarks.frame(part),
        });
        let place = Place { centre: flat(outline.chest.translation), yaw: heading(outline.chest.rotation) };
        Some(BodySnapshot {
            id: self.id,
            is_player: true,
            handles: landmarks.handles,
            anatomy,
            zones: NO_ZONES.clone(),
            pose,
            frames,
            place,
            root: flat(outline.head.translation),
            is_stepping: false,
            eyes: outline.head.translation,
            blueprint: None,
        })
    }
}

fn head_frame(outline: &DrawnPose, proportions: &Proportions) -> Pose {
    outline.head * Pose::from_parts(proportions.head_pivot(), Quat::from_rotation_y(std::f32::consts::PI))
}

/// A skeleton in a T-pose with the plain body's joints.
fn plain_rig(proportions: &Proportions) -> Option<Humanoid> {
    let chest_height = proportions.ankle_height() - proportions.joint(Part::LeftFoot).y;
    let offset = |part: Part| match (part.parent(), part.is_arm()) {
        (None, _) => proportions.joint(part) + Vec3::Y * chest_height,
        (Some(parent), true) if parent.is_arm() => {
            part.axis() * proportions.arm_lengths()[usize::from(part.next().is_none())]
        }
        (Some(parent), _) => proportions.joint(part) - proportions.joint(parent),
    };
    let bone = |part: Part| Bone {
        name: part.name().to_owned(),
        parent: part.parent().map(|parent| parent as usize),
        rest: Similarity::new(offset(part), Quat::IDENTITY, 1.0),
    };
    Humanoid::fit(&Skeleton::new(Part::ALL.map(bone).into()).ok()?, &[], &Default::default()).ok()
}

/// The shape that `DefaultMesh` draws for a part. `None` where an average person's is near enough.
fn plain_hull(proportions: &Proportions, part: Part) -> Option<SharedShape> {
    let size = proportions.size;
    let rod = |length: f32, radius: f32| {
        Some(SharedShape::capsule(Vec3::ZERO, part.axis() * length, radius * size))
    };
    let ellipsoid = |centre: Vec3, radii: Vec3| {
        wrap(&sphere(300).map(|point| centre + point * radii * size).collect::<Vec<_>>())
    };
    if part.is_torso() {
        let rings = Proportions::TORSO.iter().flat_map(|&[y, width, depth]| ring(Vec3::Y * y, width, depth));
        return wrap(&rings.map(|point| point * size - proportions.joint(part)).collect::<Vec<_>>());
    }
    let Some(side) = part.side() else {
        let centre = (Proportions::HEAD[0] * size - proportions.head_pivot()) * Vec3::new(1.0, 1.0, -1.0);
        return ellipsoid(centre, Proportions::HEAD[1]);
    };
    match [Side::arm, Side::leg].map(|limb| limb(side).iter().position(|own| *own == part)) {
        [Some(2), _] => ellipsoid(part.axis() * 0.07 * size, Vec3::new(0.07, 0.018, 0.046)),
        [Some(bone), _] => rod(proportions.arm_lengths()[bone], Proportions::ARM_RADII[bone]),
        [_, Some(bone @ (0 | 1))] => rod(proportions.shin_length(), LEG_RADII[bone]),
        _ => None,
    }
}
