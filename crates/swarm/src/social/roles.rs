//! Roles that spread from a leader.

use std::cmp::Reverse;

use super::{Election, count, word};

/// An election, followed by a wave of roles (Karpov and Karpova 2015).
///
/// The leader has role 0. Any other rover waits for a senior, which is one that is fewer hops from the leader, or as many
/// and has a higher code. It then takes the role that the fewest of the seniors in range have.
#[derive(Clone, Debug)]
pub struct Roles {
    election: Election,
    roles: usize,
    role: Option<usize>,
}

impl Roles {
    const MOST: usize = 64;

    /// A wave of `roles` different roles, from 1 to 64, that spreads from the leader of an election.
    pub fn new(election: Election, roles: usize) -> Self {
        Self { election, roles: roles.clamp(1, Self::MOST), role: Some(0) }
    }

    /// The words to send at this step.
    pub fn words(&self) -> [f32; 5] {
        let [leader, age, hops] = self.election.words();
        [leader, age, hops, self.election.code(), word(self.role.map_or(0, |role| role as u32 + 1))]
    }

    /// Takes one step, given the words of each message that has come.
    pub fn hear(&mut self, messages: impl IntoIterator<Item = [f32; 5], IntoIter: Clone>) {
        let (messages, former) = (messages.into_iter(), self.election.leader());
        self.election.hear(messages.clone().map(|[leader, age, hops, ..]| [leader, age, hops]));
        self.role.take_if(|_| self.election.leader() != former);

        let mut takers = [0; Self::MOST];
        for [.., role] in messages.filter(|&message| self.is_senior(message)) {
            let role = (count(role) as usize).checked_sub(1);
            role.filter(|&it| it < self.roles).inspect(|&it| takers[it] += 1);
        }
        if self.election.hops() == 0 {
            self.role = Some(0);
        } else if takers.iter().any(|&count| count > 0) {
            self.role = (0..self.roles).min_by_key(|&role| (takers[role], Some(role) != self.role));
        }
    }

    /// Whether a message is from a senior in the same group.
    pub fn is_senior(&self, [leader, _, hops, code, _]: [f32; 5]) -> bool {
        let own = &self.election;
        leader == own.leader() && (Reverse(count(hops)), code) > (Reverse(own.hops()), own.code())
    }

    /// This rover's role, once the wave has reached it.
    pub fn role(&self) -> Option<usize> {
        self.role
    }

    /// The election whose leader the roles spread from.
    pub fn election(&self) -> &Election {
        &self.election
    }
}
