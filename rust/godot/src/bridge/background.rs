//! Work that is too long for a tick, on two threads of our own that start on first use.
//!
//! Godot's `WorkerThreadPool` hangs at exit if a task of low priority is still queued.

use std::cell::RefCell;
use std::sync::mpsc::{self, Sender};
use std::thread::JoinHandle;

/// Which thread does the work, so that what takes milliseconds never waits behind what takes seconds.
#[derive(Clone, Copy)]
pub enum Queue {
    Short,
    Long,
}

struct Worker {
    tasks: Sender<Box<dyn FnOnce() + Send>>,
    thread: JoinHandle<()>,
}

thread_local! {
    static WORKERS: RefCell<[Option<Worker>; 2]> = const { RefCell::new([None, None]) };
}

pub fn spawn(queue: Queue, work: impl FnOnce() + Send + 'static) {
    let start = || {
        let (tasks, queued) = mpsc::channel::<Box<dyn FnOnce() + Send>>();
        Worker { tasks, thread: std::thread::spawn(move || queued.into_iter().for_each(|task| task())) }
    };
    WORKERS.with_borrow_mut(|workers| {
        _ = workers[queue as usize].get_or_insert_with(start).tasks.send(Box::new(work))
    });
}

/// No thread may outlive the library.
pub fn finish_all() {
    for Worker { tasks, thread } in WORKERS.take().into_iter().flatten() {
        drop(tasks);
        _ = thread.join();
    }
}
