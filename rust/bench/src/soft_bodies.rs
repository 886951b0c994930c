//! Rapier's own soft bodies, against the figures that cloth and rope have to meet. This is why we have our own.

use crate::Result;
use glam::Vec3;
use rapier3d::prelude::*;
use std::path::Path;
use std::time::Instant;

const DT: f32 = 1.0 / 90.0;
const SIDE: usize = 20;

/// As stiff as a spring gets.
fn stiff() -> SpringCoefficients<f32> {
    SpringCoefficients::new(1e4, 1.0)
}

pub fn run(_: &Path) -> Result<bool> {
    println!("| Rapier's soft body | Extra substeps | Median step | Worst stretch |\n|---|---|---|---|");
    for (name, case, extras) in [
        ("A 400-particle cape on one swaying capsule", cape as fn(usize) -> (f32, f32), [0, 4, 12]),
        ("A 2 m rope of 32 links and 0.2 kg, swinging 10 kg", rope, [0, 12, 60]),
    ] {
        for extra in extras {
            let (seconds, stretch) = case(extra);
            println!("| {name} | {extra} | {:.0} µs | {:.1}% |", seconds * 1e6, stretch * 100.0);
        }
    }
    Ok(true)
}

/// Steps for four seconds. Gives the median step, and the most that `stretch` gave after one.
fn measure(
    mut world: PhysicsWorld,
    mut drive: impl FnMut(&mut PhysicsWorld, f32),
    stretch: impl Fn(&PhysicsWorld) -> f32,
) -> (f32, f32) {
    world.integration_parameters.dt = DT;
    let (mut times, mut worst) = (Vec::new(), 0.0f32);
    for tick in 0..360 {
        drive(&mut world, tick as f32 * DT);
        let start = Instant::now();
        world.step();
        times.push(start.elapsed().as_secs_f32());
        worst = worst.max(stretch(&world));
    }
    times.sort_by(f32::total_cmp);
    (times[times.len() / 2], worst)
}

fn length(body: &SoftBody, particles: impl Iterator<Item = usize> + Clone) -> f32 {
    let pairs = particles.clone().zip(particles.skip(1));
    pairs.map(|(a, b)| body.particle_position(a).distance(body.particle_position(b))).sum()
}

fn cape(extra: usize) -> (f32, f32) {
    let mut world = PhysicsWorld::new();
    let (corner, across, down) = (Vec3::new(-0.285, 1.5, -0.16), Vec3::X * 0.03, Vec3::NEG_Y * 0.05);
    let cloth =
        SoftBodyBuilder::cloth(corner, down, across, SIDE, SIDE).mass(0.3).pinned_particles(0..SIDE as u32);
    let cloth =
        cloth.softness(stiff()).particle_radius(0.01).additional_solver_iterations(extra).can_sleep(false);
    let cloth = world.insert_soft_body(cloth);
    let (body, _) = world.insert(
        RigidBodyBuilder::kinematic_position_based().translation(Vec3::Y),
        ColliderBuilder::capsule_y(0.4, 0.14),
    );
    let drive = |world: &mut PhysicsWorld, time: f32| {
        let sway = Vec3::new(0.15, 0.0, 0.1) * (1.0 - (5.0 * time).cos());
        world.bodies[body].set_next_kinematic_translation(Vec3::Y + sway);
        for pin in 0..SIDE {
            world.soft_bodies[cloth].set_particle_kinematic_target(pin, corner + across * pin as f32 + sway);
        }
    };
    let stretch = |world: &PhysicsWorld| {
        let column = |first: usize| length(&world.soft_bodies[cloth], (first..SIDE * SIDE).step_by(SIDE));
        (0..SIDE).map(column).fold(0.0, f32::max) / (down.length() * (SIDE - 1) as f32) - 1.0
    };
    measure(world, drive, stretch)
}

fn rope(extra: usize) -> (f32, f32) {
    const LINKS: usize = 32;
    let (mut world, end) = (PhysicsWorld::new(), Vec3::new(0.2f32.sin(), -0.2f32.cos(), 0.0) * 2.0);
    let rope =
        SoftBodyBuilder::rope(Vec3::ZERO, end, LINKS + 1).mass(0.2).pinned_particles([0]).softness(stiff());
    let rope = world
        .insert_soft_body(rope.no_surface_collider().additional_solver_iterations(extra).can_sleep(false));
    let (weight, _) =
        world.insert(RigidBodyBuilder::dynamic().translation(end), ColliderBuilder::ball(0.1).mass(10.0));
    world.soft_bodies[rope].attach_particle(LINKS, weight, &world.bodies);
    measure(world, |_, _| {}, |world| world.bodies[weight].translation().length() / 2.0 - 1.0)
}
