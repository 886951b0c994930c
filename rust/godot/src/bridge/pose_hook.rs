//! A place at the end of a skeleton's modifiers, for a node that is not a modifier itself.

use godot::classes::node::InternalMode;
use godot::classes::{ISkeletonModifier3D, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;

type Work = Box<dyn FnMut(&mut Gd<Skeleton3D>)>;

#[derive(GodotClass)]
#[class(init, internal, base = SkeletonModifier3D)]
struct EmbraceBoneTap {
    work: Option<Work>,
    base: Base<SkeletonModifier3D>,
}

#[godot_api]
impl ISkeletonModifier3D for EmbraceBoneTap {
    fn process_modification_with_delta(&mut self, _delta: f64) {
        if let Some((mut skeleton, work)) = self.base().get_skeleton().zip(self.work.as_mut()) {
            work(&mut skeleton);
        }
    }
}

/// Does its work on each pose that is about to be drawn, until it is dropped.
pub struct PoseHook(Gd<EmbraceBoneTap>);

impl PoseHook {
    pub fn new(skeleton: &Gd<Skeleton3D>, work: impl FnMut(&mut Gd<Skeleton3D>) + 'static) -> Self {
        let node = Gd::from_init_fn(|base| EmbraceBoneTap { work: Some(Box::new(work)), base });
        skeleton.clone().add_child_ex(&node).internal(InternalMode::BACK).done();
        Self(node)
    }

    /// How much of what it writes is drawn.
    pub fn set_influence(&mut self, influence: f32) {
        if self.0.is_instance_valid() {
            self.0.set_influence(influence);
        }
    }
}

impl Drop for PoseHook {
    fn drop(&mut self) {
        if self.0.is_instance_valid() {
            self.0.bind_mut().work = None;
            self.0.queue_free();
        }
    }
}
