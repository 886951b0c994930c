//! Spreads long work over ticks. The work is an `async` function that says how much it has done, and that pauses once that
//! is enough for one tick. So it takes the same number of ticks on every machine.

use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

/// The work of one tick, where one unit is about a dot product.
const BUDGET: usize = 150_000;

#[derive(Default)]
pub(crate) struct WorkBudget(usize);

impl WorkBudget {
    pub async fn spend(&mut self, units: usize) {
        self.0 += units;
        std::future::poll_fn(|_| match self.0 >= BUDGET {
            true => {
                self.0 = 0;
                Poll::Pending
            }
            false => Poll::Ready(()),
        })
        .await;
    }
}

pub(crate) type Job<T> = Pin<Box<dyn Future<Output = T>>>;

/// Does one tick's work.
pub(crate) fn advance<T>(job: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Option<T> {
    match job.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => Some(result),
        Poll::Pending => None,
    }
}

/// Does all of it now.
pub(crate) fn complete<T>(job: impl Future<Output = T>) -> T {
    let mut job = pin!(job);
    loop {
        if let Some(result) = advance(job.as_mut()) {
            return result;
        }
    }
}
