//! All that happens to the bodies of a trial, for a user's program to score.

use std::collections::BTreeMap;

use physics::{Quat, Vec3A};

use crate::RigidScene;
use crate::arena::Arena;

/// Two bodies by their indices, the greater first. The ground has none.
pub(crate) type Pair = (usize, Option<usize>);

/// Samples of a trial, at the moments of a robot's [path](crate::Course::path). The ground's bodies are left out.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// The time of each sample, in seconds.
    pub times: Vec<f64>,
    /// For each sample in turn: each body's centre of mass, and its rotation.
    pub poses: Vec<(Vec3A, Quat)>,
    /// The contacts of each two bodies that have touched.
    pub contacts: BTreeMap<Pair, Contacts>,
    /// The step of the latest sample.
    sampled: u32,
}

/// The contacts between two bodies.
#[derive(Clone, Debug, Default)]
pub struct Contacts {
    /// At each sample up to the last with a touch: the size of the mean force since the sample before, in newtons.
    pub forces: Vec<f32>,
    /// The last step in which the bodies touched.
    pub last_step: u32,
    /// The sum of the forces on the first body since the latest sample.
    sum: Vec3A,
}

impl History {
    pub(crate) fn begin(arena: &Arena) -> Self {
        let mut history = Self::default();
        history.sample(arena);
        history
    }

    pub(crate) fn note_contacts(&mut self, arena: &Arena) {
        for contact in arena.simulation.contact_forces() {
            let [first, second] = contact.bodies.map(|body| body.filter(|_| !arena.is_ground(body)));
            let Some(greater) = first.max(second) else { continue };
            let contacts = self.contacts.entry((greater, first.min(second))).or_default();
            contacts.sum += if second == Some(greater) { contact.force } else { -contact.force };
            contacts.last_step = arena.steps;
        }
    }

    pub(crate) fn sample(&mut self, arena: &Arena) {
        let (simulation, steps) = (&arena.simulation, arena.steps - self.sampled);
        for contacts in self.contacts.values_mut().filter(|it| it.last_step > self.sampled) {
            contacts.forces.resize(self.times.len(), 0.0);
            contacts.forces.push(std::mem::take(&mut contacts.sum).length() / steps as f32);
        }
        self.times.push(arena.seconds());
        self.poses.extend(
            (0..arena.first_block).map(|body| (simulation.centre(body), simulation.pose(body).rotation)),
        );
        self.sampled = arena.steps;
    }
}

impl RigidScene {
    /// The bodies that have touched since the last decision, if a history is kept. The ground has no index.
    #[doc(hidden)]
    pub fn recent_contacts(&self) -> Vec<Pair> {
        let contacts = self.history().into_iter().flat_map(|history| &history.contacts);
        let recent =
            contacts.filter(|it| self.arena.is_recent(Some(it.1.last_step), self.arena.clock.control));
        recent.map(|(&pair, _)| pair).collect()
    }
}
