//! Disjoint sets of numbers.

/// A set is named by its lowest member.
#[derive(Default)]
pub(crate) struct DisjointSets(Vec<usize>);

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    /// Starts again with `count` sets of one.
    pub fn reset(&mut self, count: usize) {
        self.0.clear();
        self.0.extend(0..count);
    }

    pub fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    /// False if they were one already.
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let [a, b] = [a, b].map(|member| self.root(member));
        self.0[a.max(b)] = a.min(b);
        a != b
    }
}
