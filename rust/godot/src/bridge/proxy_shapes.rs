//! The Godot shapes of the parts' proxies, one for each hull however many bodies have it.
//!
//! Godot takes most of a millisecond over a detailed hull. So a new one starts coarse, and one is refined in each tick.

use crate::convert::vector3;
use embrace_sim::physics::Hull;
use godot::classes::ConvexPolygonShape3D;
use godot::prelude::*;
use std::collections::{HashMap, VecDeque};

const COARSE_POINTS: usize = 14;
const FINE_POINTS: usize = 160;

/// In metres.
const MARGIN: f32 = 0.001;

#[derive(Default)]
pub struct ProxyShapes {
    shapes: HashMap<Hull, Gd<ConvexPolygonShape3D>>,
    coarse: VecDeque<Hull>,
}

impl ProxyShapes {
    pub fn get(&mut self, hull: &Hull) -> Gd<ConvexPolygonShape3D> {
        let make = || {
            let mut shape = ConvexPolygonShape3D::new_gd();
            shape.set_points(&hull.points(COARSE_POINTS).map(vector3).collect());
            shape.set_margin(MARGIN);
            self.coarse.push_back(hull.clone());
            shape
        };
        self.shapes.entry(hull.clone()).or_insert_with(make).clone()
    }

    pub fn refine_one(&mut self) {
        while let Some(hull) = self.coarse.pop_front() {
            if let Some(shape) = self.shapes.get_mut(&hull).filter(|shape| is_used(shape)) {
                return shape.set_points(&hull.points(FINE_POINTS).map(vector3).collect());
            }
            self.shapes.remove(&hull);
        }
    }

    pub fn sweep(&mut self) {
        self.shapes.retain(|_, shape| is_used(shape));
    }
}

fn is_used(shape: &Gd<ConvexPolygonShape3D>) -> bool {
    shape.get_reference_count() > 1
}
