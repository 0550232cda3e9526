//! Stochastic role switching.

use base::Stream;

/// The automaton of Rovbo and Malyshev (2017). It has two roles, 0 and 1, and may change between them after each errand.
#[derive(Clone, Copy, Debug)]
pub struct Switching {
    /// For each role: the chance of leaving it after a failure, and after a success.
    chances: [[f32; 2]; 2],
    role: usize,
}

impl Switching {
    /// `chances[role]` are those of leaving a role after a failure, and after a success.
    pub fn new(chances: [[f32; 2]; 2], role: usize) -> Self {
        Self { chances, role: role.min(1) }
    }

    /// Takes the end of an errand.
    pub fn conclude(&mut self, is_success: bool, luck: &mut Stream) {
        self.role ^= usize::from(luck.chance(self.chances[self.role][usize::from(is_success)]));
    }

    /// The present one.
    pub fn role(&self) -> usize {
        self.role
    }
}
