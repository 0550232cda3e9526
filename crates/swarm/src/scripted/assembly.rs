//! One social mechanism by itself, to be watched or measured.

use base::Stream;
use replay::swarm::IoSpec;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::script::{Intent, Script, Turn, steps};
use super::wiring::{Lack, Receiver, Transmitter};
use crate::social;
use crate::social::{Coalition, Contagion, Election, Roles};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Assembly {
    /// The share of its top speed at which it roams.
    #[schemars(range(min = 0.0, max = 1.0))]
    pace: f64,
    /// About how many radians its heading strays in a second, while it roams.
    #[schemars(range(min = 0.0, max = 10.0))]
    meander: f64,
    /// What the rovers do together.
    mechanism: Mechanism,
    /// The seconds for which news is believed. It travels one hop in a step.
    #[schemars(range(min = 0.01, max = 60.0))]
    trust: f64,
    /// How many roles there are, or the most rovers in a coalition.
    #[schemars(range(min = 1, max = 64))]
    places: usize,
    /// The chance that a rover raises an alarm, per second.
    #[schemars(range(min = 0.0, max = 1.0))]
    alarms: f64,
    /// The chance that a rover catches one that it hears, per step.
    #[schemars(range(min = 0.0, max = 1.0))]
    catching: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Mechanism {
    /// Each connected group elects one. It shows role 1, and the others 2 and up by their hops from it.
    Leader,
    /// The same by KVORUM's rule, under which each rover follows the best of its own neighbours.
    LocalLeader,
    /// Roles spread from the leader, so that neighbours have different ones.
    Roles,
    /// Rovers form teams. Those of one team show the same role, and free ones 0.
    Coalitions,
    /// Alarms spread and die out. An alarmed rover shows role 1.
    Alarm,
}

impl Default for Assembly {
    fn default() -> Self {
        Self {
            pace: 0.0,
            meander: 0.3,
            mechanism: Mechanism::Leader,
            trust: 10.0,
            places: 4,
            alarms: 0.001,
            catching: 0.3,
        }
    }
}

#[derive(Clone)]
pub(super) enum Part {
    Election(Election),
    Roles(Roles),
    Coalition(Coalition),
    Alarm(Contagion),
}

impl Script for Assembly {
    type Wires = (Receiver<5>, Transmitter<5>);
    type Memory = Part;

    fn wire(&self, io_spec: &IoSpec) -> Result<Self::Wires, Lack> {
        Ok((Receiver::of(io_spec)?, Transmitter::of(io_spec)?))
    }

    fn begin(&self, period: f64, luck: &mut Stream) -> Part {
        let (code, patience) = (social::code(luck), steps(self.trust, period));
        match self.mechanism {
            Mechanism::Leader => Part::Election(Election::new(code, patience)),
            Mechanism::LocalLeader => Part::Election(Election::among_neighbours(code, patience)),
            Mechanism::Roles => Part::Roles(Roles::new(Election::new(code, patience), self.places)),
            // A coalition's news goes one hop only.
            Mechanism::Coalitions => {
                Part::Coalition(Coalition::new(code, self.places, patience.div_ceil(10)))
            }
            Mechanism::Alarm => Part::Alarm(Contagion::new(patience, self.catching as f32)),
        }
    }

    fn decide(&self, (receiver, transmitter): &Self::Wires, part: &mut Part, turn: &mut Turn) -> Intent {
        let heard = receiver.heard(turn.readings).map(|message| message.1);
        let (short, padded) =
            (heard.clone().map(|[a, b, c, ..]| [a, b, c]), |[a, b, c]: [f32; 3]| [a, b, c, 0.0, 0.0]);
        let (words, role) = match part {
            Part::Election(election) => {
                election.hear(short);
                (padded(election.words()), 1 + election.hops() as usize)
            }
            Part::Roles(roles) => {
                roles.hear(heard);
                (roles.words(), roles.role().map_or(0, |role| 1 + role % 8))
            }
            Part::Coalition(coalition) => {
                coalition.hear(short);
                (
                    padded(coalition.words()),
                    coalition.head().map_or(0, |head| 1 + head.to_bits() as usize % 8),
                )
            }
            Part::Alarm(alarm) => {
                alarm.hear(heard.map(|words| (words[0], ())), turn.luck);
                if turn.luck.chance((self.alarms * turn.period) as f32) {
                    alarm.begin();
                }
                (padded([alarm.word(), 0.0, 0.0]), usize::from(alarm.is_active()))
            }
        };
        transmitter.send(turn, words);
        Intent::to(turn.roam(self.meander) * self.pace).in_role(role)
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
