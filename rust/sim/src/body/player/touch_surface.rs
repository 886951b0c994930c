//! The player's body as others touch it: the avatar, or else the plain body that is drawn without one.

use super::default_mesh::LEG_RADII;
use super::{Avatar, Player, Proportions};
use crate::body::surface::BodySurface;
use crate::core::math::{Quat, Similarity, Vec3, sphere};
use crate::core::time_slicing::{WorkBudget, complete};
use crate::rig::{Bone, Humanoid, Skeleton, Skin, fit_hulls, ring, wrap};
use crate::{Part, Side};
use rapier3d::prelude::SharedShape;
use std::sync::Arc;

pub(super) struct TouchSurface {
    pub avatar: Avatar,
    skin: Arc<Skin>,
    pub is_plain: bool,
    /// With the proportions that it was made for.
    pub surface: Option<(Proportions, Arc<BodySurface>)>,
}

impl Player {
    /// Says which avatar the player has, if any.
    pub fn wear(&mut self, avatar: Option<(Humanoid, Skin)>) {
        self.touch_surface = avatar.map(|(humanoid, skin)| TouchSurface {
            avatar: Avatar::new(humanoid),
            skin: Arc::new(skin),
            is_plain: false,
            surface: None,
        });
        self.fit_touch_surface();
    }

    /// Makes the touch surface anew if the player's size has changed.
    pub(super) fn fit_touch_surface(&mut self) {
        let proportions = self.proportions;
        let fits = |touch_surface: &TouchSurface| {
            touch_surface
                .surface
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
                surface: None,
            })
        };
        self.touch_surface =
            self.touch_surface.take().filter(|touch_surface| !touch_surface.is_plain).or_else(plain);
        let Some(TouchSurface { avatar, skin, is_plain, surface }) = &mut self.touch_surface else { return };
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
        *surface = Some((proportions, Arc::new(made)));
    }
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
