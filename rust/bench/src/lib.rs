//! Benchmarks that need thousands of runs. `cargo xtask bench` has Godot export the rigs, and starts these.

pub mod content;
pub mod drops;
pub mod hugs;
pub mod landing;
pub mod motion;
pub mod planning;
pub mod rig;
pub mod set_up;
pub mod soft_bodies;
pub mod touch_gestures;
pub mod touches;
pub mod zones;

/// The first four are full humanoids, with a neck and fingers.
pub const RIGS: [&str; 7] = ["main", "female", "mannequiny", "ours", "knight", "soldier", "fox"];

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The folder of third-party recordings.
pub fn test_data() -> Result<std::path::PathBuf> {
    Ok(std::env::var_os("EMBRACE_TEST_DATA").ok_or("point EMBRACE_TEST_DATA at the test data")?.into())
}

/// Does `work` for every case, on all cores, and keeps their order.
pub fn in_parallel<C: Sync, T: Send>(cases: &[C], work: impl Fn(&C) -> T + Sync) -> Vec<T> {
    let (threads, work) = (std::thread::available_parallelism().map_or(1, usize::from), &work);
    let mut shares: Vec<_> = std::thread::scope(|scope| {
        let start = |first| {
            scope.spawn(move || cases.iter().skip(first).step_by(threads).map(work).collect::<Vec<T>>())
        };
        let running: Vec<_> = (0..threads).map(start).collect();
        running.into_iter().map(|thread| thread.join().expect("a case panicked").into_iter()).collect()
    });
    (0..cases.len()).filter_map(|index| shares[index % threads].next()).collect()
}
