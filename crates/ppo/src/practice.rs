//! What a policy is trained in.

/// Some episodes that go on side by side. In each, one or more copies of the policy act together and share the reward.
pub trait Practice {
    /// Why practice cannot go on.
    type Error;

    /// Begins an episode, in place of any that has this index.
    fn reset(&mut self, episode: usize);

    /// Fills in what each copy reads in an episode, one copy after another.
    fn observe(&mut self, episode: usize, inputs: &mut [f32]);

    /// Takes each episode to its next decision. `actions` has the outputs of each copy of each episode, from −1 to 1.
    fn step(&mut self, actions: &[f32]) -> Result<Vec<Step>, Self::Error>;
}

/// What one decision led to.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// The reward.
    pub reward: f64,
    /// Why the episode has ended, if it has.
    pub ending: Option<Ending>,
}

/// Why an episode has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// No more reward could have followed.
    Terminated,
    /// The time was up, which the policy cannot see coming. The critic estimates what would have followed.
    Truncated,
}

/// How a robot uses a policy. A body may lack some of the sensors and motors that its brain has room for.
#[derive(Clone, Debug)]
pub struct Usage {
    /// Whether any copy reads anything but zero at each input.
    pub inputs: Vec<bool>,
    /// For each copy: whether each of its outputs has any effect.
    pub outputs: Vec<Vec<bool>>,
}

impl Usage {
    pub(crate) fn copies(&self) -> usize {
        self.outputs.len()
    }
}
