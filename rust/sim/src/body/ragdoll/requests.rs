//! How layers share what only one of them can have.

/// From the lowest up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// What it does when it has nothing else to do.
    Ambient,
    Reaction,
    Hug,
    Touch,
    /// A hand or a rope pulls it.
    Pulled,
}

/// At most one request of each priority. The owner of the thing follows the highest.
#[derive(Clone, Copy)]
pub struct Requests<T>([Option<T>; Priority::Pulled as usize + 1]);

impl<T> Default for Requests<T> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<T: Copy> Requests<T> {
    /// Makes a request in place of the last of this priority, or with `None` withdraws that.
    pub fn set(&mut self, priority: Priority, request: impl Into<Option<T>>) {
        self.0[priority as usize] = request.into();
    }

    pub fn has(&self, priority: Priority) -> bool {
        self.0[priority as usize].is_some()
    }

    /// Withdraws those of this priority and all lower ones.
    pub fn cancel_up_to(&mut self, priority: Priority) {
        self.0[..=priority as usize].fill(None);
    }

    pub fn winner(&self) -> Option<T> {
        self.0.iter().rev().find_map(|request| *request)
    }

    pub(crate) fn winner_above(&self, priority: Priority) -> Option<T> {
        self.0[priority as usize + 1..].iter().rev().find_map(|request| *request)
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().flatten()
    }
}
