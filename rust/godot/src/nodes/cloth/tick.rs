//! What an `EmbraceCloth` does in each physics tick.

use super::EmbraceCloth;
use super::canvas::Canvas;
use crate::bridge::Tap;
use crate::nodes::mounting::{Bearer, Perch, place_of};
use crate::stage::{Link, Member, Rank};
use embrace_sim::cloth::{Cloth, Pattern};
use embrace_sim::ragdoll::Activity;
use godot::classes::{MeshInstance3D, Skeleton3D};
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

pub(super) struct Garment {
    pub link: Link,
    pub pattern: Arc<Pattern>,
    instance: Gd<MeshInstance3D>,
    canvas: Canvas,
    hanger: Hanger,
}

enum Hanger {
    Node(Bearer),
    Skin { skeleton: Gd<Skeleton3D>, frames: Rc<RefCell<Vec<Frame>>>, _tap: Tap },
}

/// One of the skin's binds that the cloth follows.
struct Frame {
    number: usize,
    bone: i32,
    bind: Transform3D,
    perch: Perch,
    /// What the perch read in the last pose that was drawn.
    poses: [Transform3D; 2],
}

impl EmbraceCloth {
    /// With the `link` of an earlier cloth of the same mesh, it goes on from where that is.
    fn sew(&self, link: Option<Link>) -> Result<Garment, String> {
        let source = self.source()?;
        let pattern = Arc::new(self.cut(&source)?);
        let link = link
            .or_else(|| Link::bodiless(&self.to_gd().upcast()))
            .ok_or("it is in no 3D world. Add it to one.")?;
        link.stage_mut().sim.replace_cloth(Cloth::new(link.id, pattern.clone()));
        let hanger = source.skin.as_ref().map_or(Hanger::Node(Bearer::Nothing), |(skeleton, binds)| {
            let frame = |number: usize| {
                let (bone, bind) = binds[number];
                let perch = Perch::new(&link, skeleton, bone);
                Frame { number, bone, bind, perch, poses: perch.read(skeleton) }
            };
            let frames =
                Rc::new(RefCell::new(pattern.used_frames().into_iter().map(frame).collect::<Vec<_>>()));
            let shared = frames.clone();
            let read = move |skeleton: &mut Gd<Skeleton3D>| {
                shared.borrow_mut().iter_mut().for_each(|frame| frame.poses = frame.perch.read(skeleton));
            };
            Hanger::Skin { skeleton: skeleton.clone(), frames, _tap: Tap::new(skeleton, read) }
        });
        Ok(Garment {
            instance: source.instance.clone(),
            canvas: Canvas::new(source, &pattern),
            link,
            pattern,
            hanger,
        })
    }

    /// Makes the cloth anew if anything has changed that it is made from.
    fn survey(&mut self) {
        let key = self.key();
        if self.sewn.as_ref().is_none_or(|sewn| sewn.0 != key) {
            let earlier = self.sewn.take().filter(|sewn| sewn.0.is_of_the_mesh_of(&key));
            let link = earlier.and_then(|sewn| sewn.1.ok()).map(|garment| garment.link);
            let (garment, node) = (self.sew(link), self.to_gd().upcast());
            self.complaints[0].check(&node, garment.as_ref());
            self.sewn = Some((key, garment));
        }
        let Some((_, Ok(Garment { link, instance, canvas, hanger, .. }))) = &mut self.sewn else { return };
        canvas.follow_materials();
        match hanger {
            Hanger::Node(bearer) => *bearer = Bearer::of(link, &instance.clone().upcast()),
            Hanger::Skin { skeleton, frames, .. } => {
                frames
                    .borrow_mut()
                    .iter_mut()
                    .for_each(|frame| frame.perch = Perch::new(link, skeleton, frame.bone));
            }
        }
    }
}

#[godot_dyn]
impl Member for EmbraceCloth {
    fn rank(&self) -> Rank {
        Rank::Behaviour
    }

    fn gather(&mut self, dt: f32) {
        let node: Gd<Node3D> = self.to_gd().upcast();
        let bounds = self.read(|cloth| cloth.bounds());
        if self.lookout.advance(&node, bounds, self.sleep_distance) || self.sewn.is_none() {
            self.survey();
        }
        let (settings, verdict) = self.settings();
        self.complaints[1].check(&node.upcast(), verdict);
        let Some(Garment { link, instance, hanger, .. }) = self.garment() else { return };
        let Ok(place) = place_of(instance) else { return };
        let edit =
            |edit: &dyn Fn(&mut Cloth)| link.stage_mut().sim.cloth_mut(link.id).into_iter().for_each(edit);
        edit(&|cloth| (cloth.settings, cloth.is_suspended) = (settings, false));
        match hanger {
            Hanger::Node(bearer) => {
                let mount = bearer.mount(link, place, dt);
                edit(&|cloth| cloth.mount(0, mount));
            }
            Hanger::Skin { skeleton, frames, .. } if skeleton.is_instance_valid() => {
                let root = place_of(skeleton).unwrap_or(place);
                for &Frame { number, bind, perch, poses: [bone, part], .. } in frames.borrow().iter() {
                    edit(&|cloth| cloth.mount(number, perch.mount(place * bone * bind, root * part)));
                }
            }
            Hanger::Skin { .. } => {}
        }
        link.request_step(dt);
    }

    fn publish(&mut self) {
        if let Some((_, Ok(Garment { link, canvas, .. }))) = &mut self.sewn {
            link.stage().sim.cloth(link.id).into_iter().for_each(|cloth| canvas.draw(cloth));
        }
    }

    fn suspend(&mut self, _activity: Activity) {
        if let Some(Garment { link, .. }) = self.garment() {
            link.stage_mut().sim.cloth_mut(link.id).into_iter().for_each(|cloth| cloth.is_suspended = true);
        }
    }

    fn leave(&mut self) {
        self.sewn = None;
    }
}
