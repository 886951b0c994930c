//! Work that is too long for a tick, on Godot's worker threads.

use godot::classes::WorkerThreadPool;
use godot::prelude::*;
use std::cell::RefCell;
use std::sync::Mutex;

thread_local! {
    /// Godot keeps each task until it has been waited for.
    static TASKS: RefCell<Vec<i64>> = const { RefCell::new(Vec::new()) };
}

pub fn spawn(work: impl FnOnce() + Send + 'static) {
    let work = Mutex::new(Some(work));
    let task = Callable::from_sync_fn("embrace_task", move |_| {
        work.lock().ok().and_then(|mut work| work.take()).into_iter().for_each(|work| work());
    });
    let mut pool = WorkerThreadPool::singleton();
    TASKS.with_borrow_mut(|tasks| {
        tasks.retain(|&task| {
            !pool.is_task_completed(task)
                || pool.wait_for_task_completion(task) == godot::global::Error::ERR_BUSY
        });
        tasks.push(pool.add_task(&task));
    });
}

/// No task may outlive the library.
pub fn finish_all() {
    TASKS
        .take()
        .into_iter()
        .for_each(|task| _ = WorkerThreadPool::singleton().wait_for_task_completion(task));
}
