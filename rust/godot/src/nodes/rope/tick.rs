//! What an `EmbraceRope` does in each physics tick.

use super::EmbraceRope;
use super::chain::{Chain, Exchange};
use super::ends::{End, Knot};
use crate::bridge::Tap;
use crate::nodes::mounting::{Bearer, Perch, place_of};
use crate::stage::{Link, Member, Rank};
use embrace_sim::ragdoll::Activity;
use embrace_sim::rope::{Form, Rope};
use embrace_sim::soft::Mount;
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;

pub(super) struct Strand {
    pub link: Link,
    make: Make,
    bones: Option<(Rc<RefCell<Exchange>>, Tap, Bearer)>,
    /// The ends as of the last survey, and what they came to.
    pub ends: [Option<End>; 2],
    pub knots: [Option<Knot>; 2],
}

#[derive(PartialEq)]
enum Make {
    Tube { links: usize },
    Bones(Chain),
}

impl EmbraceRope {
    /// Makes the rope anew if what it is made of has changed, and finds what it is tied to.
    fn survey(&mut self) -> Option<()> {
        let node: Gd<Node3D> = self.to_gd().upcast();
        let make = match self.first_bone.is_empty() {
            true => self.measures().map(|(_, links)| Make::Tube { links }),
            false => self.chain().map(Make::Bones),
        };
        let make = self.complaints[0].check(&node.clone().upcast(), make);
        if let (Some(Strand { link, make: Make::Tube { links: own }, .. }), Some(Make::Tube { links })) =
            (&mut self.strand, &make)
            && own != links
        {
            *own = *links;
            link.stage_mut().sim.rope_mut(link.id).into_iter().for_each(|rope| rope.set_links(*links));
        }
        self.strand.take_if(|strand| Some(&strand.make) != make.as_ref());
        if self.strand.is_none() {
            self.strand = Strand::new(&node, make?);
        }
        let (ends, strand) = (self.ends(), self.strand.as_mut()?);
        if let (Make::Bones(chain), Some((exchange, _, bearer))) = (&strand.make, &mut strand.bones) {
            exchange.borrow_mut().perch = Perch::new(&strand.link, &chain.skeleton, chain.parent_bone());
            *bearer = Bearer::of(&strand.link, &node);
        }
        let knots = ends.each_ref().map(|end| end.as_ref().map(|end| end.knot(&strand.link)).transpose());
        self.complaints[2].check(&node.upcast(), knots.iter().try_for_each(|knot| knot.as_ref().map(drop)));
        (strand.ends, strand.knots) = (ends, knots.map(|knot| knot.ok().flatten()));
        Some(())
    }
}

impl Strand {
    fn new(node: &Gd<Node3D>, make: Make) -> Option<Self> {
        let link = Link::bodiless(node)?;
        let (rope, bones) = match &make {
            Make::Tube { links } => (Rope::new(link.id, Form::Straight { length: 1.0 }, *links), None),
            Make::Bones(chain) => {
                let (exchange, tap) = chain.tap(Perch::new(&link, &chain.skeleton, chain.parent_bone()));
                (Rope::new(link.id, Form::Posed(chain.points()), 0), Some((exchange, tap, Bearer::Nothing)))
            }
        };
        link.stage_mut().sim.add_rope(rope);
        Some(Self { link, make, bones, ends: [None, None], knots: [None, None] })
    }

    fn has_ends(&self, ends: &[Option<End>; 2]) -> bool {
        self.ends.iter().flatten().all(End::is_alive) && self.ends == *ends
    }

    fn end_mount(&self, end: usize, dt: f32) -> Option<Mount> {
        self.ends[end].as_ref()?.mount(&self.link, self.knots[end].as_ref()?, dt)
    }

    /// A chain's root is on its skeleton's ragdoll, or else on whatever bears the skeleton.
    fn root_mount(&self, dt: f32) -> Option<Mount> {
        let (Make::Bones(chain), Some((exchange, _, bearer))) = (&self.make, &self.bones) else {
            return self.end_mount(0, dt);
        };
        let (Exchange { perch, poses: [bone, part], .. }, root) =
            (&*exchange.borrow(), place_of(&chain.skeleton).ok()?);
        let on_part = Some(perch.mount(root * *bone, root * *part)).filter(|mount| mount.on.is_some());
        Some(on_part.unwrap_or_else(|| bearer.mount(&self.link, root * *bone, dt)))
    }
}

#[godot_dyn]
impl Member for EmbraceRope {
    fn rank(&self) -> Rank {
        Rank::Behaviour
    }

    fn gather(&mut self, dt: f32) {
        let (node, ends): (Gd<Node3D>, _) = (self.to_gd().upcast(), self.ends());
        let bounds = self.read(|rope| rope.bounds());
        let is_stale = self.strand.as_ref().is_none_or(|strand| !strand.has_ends(&ends));
        if self.lookout.advance(&node, bounds, self.sleep_distance) || is_stale {
            self.survey();
        }
        let ((settings, verdict), is_rooted, measures) =
            (self.settings(), self.is_rooted(), self.measures().ok());
        self.complaints[1].check(&node.upcast(), verdict);
        let Some(strand) = &mut self.strand else { return };
        let (root, end) = (strand.root_mount(dt), strand.end_mount(1, dt));
        strand.link.request_step(dt);
        let mut stage = strand.link.stage_mut();
        let Some(rope) = stage.sim.rope_mut(strand.link.id) else { return };
        (rope.settings, rope.root, rope.end) = (settings, root.unwrap_or(rope.root), end);
        (rope.is_rooted, rope.is_suspended) = (is_rooted && root.is_some(), false);
        match (&mut rope.form, &mut strand.bones) {
            (Form::Straight { length }, _) => *length = measures.map_or(*length, |measures| measures.0),
            (Form::Posed(joints), Some((exchange, tap, _))) => {
                joints.clone_from(&exchange.borrow().animated);
                tap.set_influence(if self.influence.is_nan() { 1.0 } else { self.influence.clamp(0.0, 1.0) });
            }
            (Form::Posed(_), None) => {}
        }
    }

    fn publish(&mut self) {
        let Some(strand) = &self.strand else { return };
        let mut stage = strand.link.stage_mut();
        let Some(rope) = stage.sim.rope_mut(strand.link.id).filter(|rope| rope.revision() > 0) else {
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
        if let Some(Strand { link, .. }) = &self.strand {
            link.stage_mut().sim.rope_mut(link.id).into_iter().for_each(|rope| rope.is_suspended = true);
        }
    }

    fn leave(&mut self) {
        self.strand = None;
    }
}
