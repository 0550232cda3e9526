//! One social mechanism by itself, to be watched or measured.

use base::Stream;
use replay::swarm::IoSpec;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::script::{Intent, Script, Tick, steps};
use super::wiring::{Missing, Receiver, Transmitter};
use crate::social;
use crate::social::{Coalition, Contagion, Election, Roles};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Assembly {
    /// The rover's speed while it roams, as a share of its top speed.
    #[schemars(range(min = 0.0, max = 1.0))]
    pace: f64,
    /// Roughly how far the rover's heading strays in a second while it roams, in radians.
    #[schemars(range(min = 0.0, max = 10.0))]
    meander: f64,
    /// What the rovers do together.
    mechanism: Mechanism,
    /// How long a rover trusts news from others, in seconds. News travels one hop per step.
    #[schemars(range(min = 0.01, max = 60.0))]
    trust: f64,
    /// The number of roles for `roles`, or the most rovers in a coalition for `coalitions`.
    #[schemars(range(min = 1, max = 64))]
    places: usize,
    /// The chance that a rover raises an alarm, per second.
    #[schemars(range(min = 0.0, max = 1.0))]
    alarms: f64,
    /// The chance that a rover catches an alarm that it hears, per step.
    #[schemars(range(min = 0.0, max = 1.0))]
    catching: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Mechanism {
    /// Each connected group elects a leader. The leader shows role 1, and the others show 2 and up by their hops from it.
    Leader,
    /// Leaders are elected by KVORUM's rule, under which each rover follows the best of its own neighbours.
    LocalLeader,
    /// Roles spread from the leader, so that neighbours have different roles.
    Roles,
    /// Rovers form teams. The members of a team show the same role, and free rovers show 0.
    Coalitions,
    /// Alarms spread and die out. An alarmed rover shows role 1.
    Alarm,
}

impl Default for Assembly {
    fn default() -> Self {
        let mechanism = Mechanism::Leader;
        Self { pace: 0.0, meander: 0.3, mechanism, trust: 10.0, places: 4, alarms: 0.001, catching: 0.3 }
    }
}

#[derive(Clone)]
pub(super) enum Behaviour {
    Election(Election),
    Roles(Roles),
    Coalition(Coalition),
    Alarm(Contagion),
}

impl Script for Assembly {
    type Wires = (Receiver<5>, Transmitter<5>);
    type Memory = Behaviour;

    fn wire(&self, io_spec: &IoSpec) -> Result<Self::Wires, Missing> {
        Ok((Receiver::of(io_spec)?, Transmitter::of(io_spec)?))
    }

    fn begin(&self, period: f64, stream: &mut Stream) -> Behaviour {
        let (code, patience) = (social::code(stream), steps(self.trust, period));
        match self.mechanism {
            Mechanism::Leader => Behaviour::Election(Election::new(code, patience)),
            Mechanism::LocalLeader => Behaviour::Election(Election::among_neighbours(code, patience)),
            Mechanism::Roles => Behaviour::Roles(Roles::new(Election::new(code, patience), self.places)),
            // A coalition's news goes one hop only.
            Mechanism::Coalitions => {
                Behaviour::Coalition(Coalition::new(code, self.places, patience.div_ceil(10)))
            }
            Mechanism::Alarm => Behaviour::Alarm(Contagion::new(patience, self.catching as f32)),
        }
    }

    fn decide(
        &self,
        (receiver, transmitter): &Self::Wires,
        behaviour: &mut Behaviour,
        tick: &mut Tick,
    ) -> Intent {
        let heard = receiver.heard(tick.readings).map(|message| message.1);
        let (short, padded) =
            (heard.clone().map(|[a, b, c, ..]| [a, b, c]), |[a, b, c]: [f32; 3]| [a, b, c, 0.0, 0.0]);
        let (words, role) = match behaviour {
            Behaviour::Election(election) => {
                election.hear(short);
                (padded(election.words()), 1 + election.hops() as usize)
            }
            Behaviour::Roles(roles) => {
                roles.hear(heard);
                (roles.words(), roles.role().map_or(0, |role| 1 + role % 8))
            }
            Behaviour::Coalition(coalition) => {
                coalition.hear(short);
                let role = coalition.head().map_or(0, |head| 1 + head.to_bits() as usize % 8);
                (padded(coalition.words()), role)
            }
            Behaviour::Alarm(alarm) => {
                alarm.hear(heard.map(|words| (words[0], ())), tick.stream);
                if tick.stream.chance((self.alarms * tick.period) as f32) {
                    alarm.begin();
                }
                (padded([alarm.word(), 0.0, 0.0]), usize::from(alarm.is_active()))
            }
        };
        transmitter.send(tick, words);
        Intent::to(tick.roam(self.meander) * self.pace).in_role(role)
    }

    fn roles(&self) -> &'static [&'static str] {
        match self.mechanism {
            Mechanism::Leader | Mechanism::LocalLeader => {
                &["", "leader", "1 hop", "2 hops", "3 hops", "4 hops", "5 hops", "6 hops", "further"]
            }
            Mechanism::Roles => &["waiting"],
            Mechanism::Coalitions => &["free"],
            Mechanism::Alarm => &["calm", "alarmed"],
        }
    }
}
