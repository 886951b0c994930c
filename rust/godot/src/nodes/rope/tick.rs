//! What an `EmbraceRope` does in each physics tick.

use super::EmbraceRope;
use super::chain::{BoneChainPoints, Chain};
use super::ends::{End, ResolvedEnd};
use crate::bridge::PoseHook;
use crate::nodes::mounting::{BoneMount, MountParent, place_of};
use crate::stage::{GatherOrder, Member, StageMembership};
use embrace_sim::body::ragdoll::Activity;
use embrace_sim::soft::Mount;
use embrace_sim::soft::rope::{RestShape, Rope};
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;

pub(super) struct LiveRope {
    pub membership: StageMembership,
    make: RopeKind,
    bones: Option<(Rc<RefCell<BoneChainPoints>>, PoseHook, MountParent)>,
    /// The ends as of the last survey, and what they came to.
    pub ends: [Option<End>; 2],
    pub knots: [Option<ResolvedEnd>; 2],
}

#[derive(PartialEq)]
enum RopeKind {
    Tube { links: usize },
    Bones(Chain),
}

impl EmbraceRope {
    /// Makes the rope anew if what it is made of has changed, and finds what it is tied to.
    fn survey(&mut self) -> Option<()> {
        let node: Gd<Node3D> = self.to_gd().upcast();
        let make = match self.first_bone.is_empty() {
            true => self.measures().map(|(_, links)| RopeKind::Tube { links }),
            false => self.chain().map(RopeKind::Bones),
        };
        let make = self.error_latches[0].check(&node.clone().upcast(), make);
        if let (
            Some(LiveRope { membership, make: RopeKind::Tube { links: own }, .. }),
            Some(RopeKind::Tube { links }),
        ) = (&mut self.strand, &make)
            && own != links
        {
            *own = *links;
            membership
                .stage_mut()
                .sim
                .rope_mut(membership.id)
                .into_iter()
                .for_each(|rope| rope.set_links(*links));
        }
        self.strand.take_if(|strand| Some(&strand.make) != make.as_ref());
        if self.strand.is_none() {
            self.strand = LiveRope::new(&node, make?);
        }
        let (ends, strand) = (self.ends(), self.strand.as_mut()?);
        if let (RopeKind::Bones(chain), Some((exchange, _, mount_parent))) = (&strand.make, &mut strand.bones)
        {
            exchange.borrow_mut().bone_mount =
                BoneMount::new(&strand.membership, &chain.skeleton, chain.parent_bone());
            *mount_parent = MountParent::of(&strand.membership, &node);
        }
        let knots =
            ends.each_ref().map(|end| end.as_ref().map(|end| end.knot(&strand.membership)).transpose());
        self.error_latches[2]
            .check(&node.upcast(), knots.iter().try_for_each(|knot| knot.as_ref().map(drop)));
        (strand.ends, strand.knots) = (ends, knots.map(|knot| knot.ok().flatten()));
        Some(())
    }
}

impl LiveRope {
    fn new(node: &Gd<Node3D>, make: RopeKind) -> Option<Self> {
        let membership = StageMembership::bodiless(node)?;
        let (rope, bones) = match &make {
            RopeKind::Tube { links } => {
                (Rope::new(membership.id, RestShape::Straight { length: 1.0 }, *links), None)
            }
            RopeKind::Bones(chain) => {
                let (exchange, tap) =
                    chain.tap(BoneMount::new(&membership, &chain.skeleton, chain.parent_bone()));
                (
                    Rope::new(membership.id, RestShape::Posed(chain.points()), 0),
                    Some((exchange, tap, MountParent::Nothing)),
                )
            }
        };
        membership.stage_mut().sim.add_rope(rope);
        Some(Self { membership, make, bones, ends: [None, None], knots: [None, None] })
    }

    fn has_ends(&self, ends: &[Option<End>; 2]) -> bool {
        self.ends.iter().flatten().all(End::is_alive) && self.ends == *ends
    }

    fn end_mount(&self, end: usize, dt: f32) -> Option<Mount> {
        self.ends[end].as_ref()?.mount(&self.membership, self.knots[end].as_ref()?, dt)
    }

    /// A chain's root is on its skeleton's ragdoll, or else on whatever bears the skeleton.
    fn root_mount(&self, dt: f32) -> Option<Mount> {
        let (RopeKind::Bones(chain), Some((exchange, _, mount_parent))) = (&self.make, &self.bones) else {
            return self.end_mount(0, dt);
        };
        let (BoneChainPoints { bone_mount, poses: [bone, part], .. }, root) =
            (&*exchange.borrow(), place_of(&chain.skeleton).ok()?);
        let on_part = Some(bone_mount.mount(root * *bone, root * *part)).filter(|mount| mount.on.is_some());
        Some(on_part.unwrap_or_else(|| mount_parent.mount(&self.membership, root * *bone, dt)))
    }
}

#[godot_dyn]
impl Member for EmbraceRope {
    fn rank(&self) -> GatherOrder {
        GatherOrder::Behaviour
    }

    fn gather(&mut self, dt: f32) {
        let (node, ends): (Gd<Node3D>, _) = (self.to_gd().upcast(), self.ends());
        let bounds = self.read(|rope| rope.bounds());
        let is_stale = self.strand.as_ref().is_none_or(|strand| !strand.has_ends(&ends));
        if self.refresh_timer.advance(&node, bounds, self.sleep_distance) || is_stale {
            self.survey();
        }
        let ((settings, verdict), is_rooted, measures) =
            (self.settings(), self.is_rooted(), self.measures().ok());
        self.error_latches[1].check(&node.upcast(), verdict);
        let Some(strand) = &mut self.strand else { return };
        let (root, end) = (strand.root_mount(dt), strand.end_mount(1, dt));
        strand.membership.request_step(dt);
        let mut stage = strand.membership.stage_mut();
        let Some(rope) = stage.sim.rope_mut(strand.membership.id) else { return };
        (rope.settings, rope.root, rope.end) = (settings, root.unwrap_or(rope.root), end);
        (rope.is_rooted, rope.is_suspended) = (is_rooted && root.is_some(), false);
        match (&mut rope.form, &mut strand.bones) {
            (RestShape::Straight { length }, _) => *length = measures.map_or(*length, |measures| measures.0),
            (RestShape::Posed(joints), Some((exchange, tap, _))) => {
                joints.clone_from(&exchange.borrow().animated);
                tap.set_influence(if self.influence.is_nan() { 1.0 } else { self.influence.clamp(0.0, 1.0) });
            }
            (RestShape::Posed(_), None) => {}
        }
    }

    fn publish(&mut self) {
        let Some(strand) = &self.strand else { return };
        let mut stage = strand.membership.stage_mut();
        let Some(rope) = stage.sim.rope_mut(strand.membership.id).filter(|rope| rope.revision() > 0) else {
            return;
        };
        let [has_start_torn, has_end_torn] = rope.take_tears();
        self.start_tied &= !has_start_torn;
        self.end_node.take_if(|_| has_end_torn);
        if let Some((exchange, ..)) = &strand.bones {
            let (simulated, into_root) = (&mut exchange.borrow_mut().simulated, rope.frame().inverse());
            simulated.clear();
            simulated.extend(rope.positions().map(|point| into_root.transform_point3(point)));
        }
    }

    fn suspend(&mut self, _activity: Activity) {
        if let Some(LiveRope { membership, .. }) = &self.strand {
            membership
                .stage_mut()
                .sim
                .rope_mut(membership.id)
                .into_iter()
                .for_each(|rope| rope.is_suspended = true);
        }
    }

    fn leave(&mut self) {
        self.strand = None;
    }
}
