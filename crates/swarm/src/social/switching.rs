//! Stochastic role switching.

use base::Stream;

/// The automaton of Rovbo and Malyshev (2017). It has two roles, 0 and 1, and may change between them after each trip.
#[derive(Clone, Copy, Debug)]
pub struct Switching {
    /// For each role: the chance of leaving it after a failure, and after a success.
    chances: [[f32; 2]; 2],
    role: usize,
}

impl Switching {
    /// An automaton that starts in `role`. `chances[role]` are the chances of leaving a role after a failure, and after a
    /// success.
    pub fn new(chances: [[f32; 2]; 2], role: usize) -> Self {
        Self { chances, role: role.min(1) }
    }

    /// Ends a trip, and may switch the role.
    pub fn conclude(&mut self, is_success: bool, stream: &mut Stream) {
        self.role ^= usize::from(stream.chance(self.chances[self.role][usize::from(is_success)]));
    }

    /// The current role, 0 or 1.
    pub fn role(&self) -> usize {
        self.role
    }
}
