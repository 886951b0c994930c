//! What an `EmbraceCloth` does in each physics tick.

use super::EmbraceCloth;
use super::renderer::ClothRenderer;
use crate::bridge::PoseHook;
use crate::nodes::mounting::{BoneMount, MountParent, place_of};
use crate::stage::{GatherOrder, Member, StageMembership};
use embrace_sim::body::ragdoll::Activity;
use embrace_sim::soft::cloth::{Cloth, Pattern};
use godot::classes::{MeshInstance3D, Skeleton3D};
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

pub(super) struct LiveCloth {
    pub membership: StageMembership,
    pub pattern: Arc<Pattern>,
    instance: Gd<MeshInstance3D>,
    renderer: ClothRenderer,
    hanger: ClothAnchor,
}

enum ClothAnchor {
    Node(MountParent),
    Skin { skeleton: Gd<Skeleton3D>, frames: Rc<RefCell<Vec<SkinBind>>>, _tap: PoseHook },
}

/// One of the skin's binds that the cloth follows.
struct SkinBind {
    number: usize,
    bone: i32,
    bind: Transform3D,
    bone_mount: BoneMount,
    /// What the perch read in the last pose that was drawn.
    poses: [Transform3D; 2],
}

impl EmbraceCloth {
    /// With the `membership` of an earlier cloth of the same mesh, it goes on from where that is.
    fn sew(&self, membership: Option<StageMembership>) -> Result<LiveCloth, String> {
        let source = self.source()?;
        let pattern = Arc::new(self.cut(&source)?);
        let membership = membership
            .or_else(|| StageMembership::bodiless(&self.to_gd().upcast()))
            .ok_or("it is in no 3D world. Add it to one.")?;
        membership.stage_mut().sim.replace_cloth(Cloth::new(membership.id, pattern.clone()));
        let hanger =
            source.skin.as_ref().map_or(ClothAnchor::Node(MountParent::Nothing), |(skeleton, binds)| {
                let frame = |number: usize| {
                    let (bone, bind) = binds[number];
                    let bone_mount = BoneMount::new(&membership, skeleton, bone);
                    SkinBind { number, bone, bind, bone_mount, poses: bone_mount.read(skeleton) }
                };
                let frames =
                    Rc::new(RefCell::new(pattern.used_frames().into_iter().map(frame).collect::<Vec<_>>()));
                let shared = frames.clone();
                let read = move |skeleton: &mut Gd<Skeleton3D>| {
                    shared
                        .borrow_mut()
                        .iter_mut()
                        .for_each(|frame| frame.poses = frame.bone_mount.read(skeleton));
                };
                ClothAnchor::Skin { skeleton: skeleton.clone(), frames, _tap: PoseHook::new(skeleton, read) }
            });
        Ok(LiveCloth {
            instance: source.instance.clone(),
            renderer: ClothRenderer::new(source, &pattern),
            membership,
            pattern,
            hanger,
        })
    }

    /// Makes the cloth anew if anything has changed that it is made from.
    fn survey(&mut self) {
        let key = self.key();
        if self.sewn.as_ref().is_none_or(|sewn| sewn.0 != key) {
            let earlier = self.sewn.take().filter(|sewn| sewn.0.is_of_the_mesh_of(&key));
            let membership = earlier.and_then(|sewn| sewn.1.ok()).map(|live_cloth| live_cloth.membership);
            let (live_cloth, node) = (self.sew(membership), self.to_gd().upcast());
            self.error_latches[0].check(&node, live_cloth.as_ref());
            self.sewn = Some((key, live_cloth));
        }
        let Some((_, Ok(LiveCloth { membership, instance, renderer, hanger, .. }))) = &mut self.sewn else {
            return;
        };
        renderer.follow_materials();
        match hanger {
            ClothAnchor::Node(mount_parent) => {
                *mount_parent = MountParent::of(membership, &instance.clone().upcast())
            }
            ClothAnchor::Skin { skeleton, frames, .. } => {
                frames
                    .borrow_mut()
                    .iter_mut()
                    .for_each(|frame| frame.bone_mount = BoneMount::new(membership, skeleton, frame.bone));
            }
        }
    }
}

#[godot_dyn]
impl Member for EmbraceCloth {
    fn rank(&self) -> GatherOrder {
        GatherOrder::Behaviour
    }

    fn gather(&mut self, dt: f32) {
        let node: Gd<Node3D> = self.to_gd().upcast();
        let bounds = self.read(|cloth| cloth.bounds());
        if self.refresh_timer.advance(&node, bounds, self.sleep_distance) || self.sewn.is_none() {
            self.survey();
        }
        let (settings, verdict) = self.settings();
        self.error_latches[1].check(&node.upcast(), verdict);
        let Some(LiveCloth { membership, instance, hanger, .. }) = self.live_cloth() else { return };
        let Ok(place) = place_of(instance) else { return };
        let edit = |edit: &dyn Fn(&mut Cloth)| {
            membership.stage_mut().sim.cloth_mut(membership.id).into_iter().for_each(edit)
        };
        edit(&|cloth| (cloth.settings, cloth.is_suspended) = (settings, false));
        match hanger {
            ClothAnchor::Node(mount_parent) => {
                let mount = mount_parent.mount(membership, place, dt);
                edit(&|cloth| cloth.mount(0, mount));
            }
            ClothAnchor::Skin { skeleton, frames, .. } if skeleton.is_instance_valid() => {
                let root = place_of(skeleton).unwrap_or(place);
                for &SkinBind { number, bind, bone_mount, poses: [bone, part], .. } in frames.borrow().iter()
                {
                    edit(&|cloth| cloth.mount(number, bone_mount.mount(place * bone * bind, root * part)));
                }
            }
            ClothAnchor::Skin { .. } => {}
        }
        membership.request_step(dt);
    }

    fn publish(&mut self) {
        if let Some((_, Ok(LiveCloth { membership, renderer, .. }))) = &mut self.sewn {
            membership.stage().sim.cloth(membership.id).into_iter().for_each(|cloth| renderer.draw(cloth));
        }
    }

    fn suspend(&mut self, _activity: Activity) {
        if let Some(LiveCloth { membership, .. }) = self.live_cloth() {
            membership
                .stage_mut()
                .sim
                .cloth_mut(membership.id)
                .into_iter()
                .for_each(|cloth| cloth.is_suspended = true);
        }
    }

    fn leave(&mut self) {
        self.sewn = None;
    }
}
