//! Pack hunting, after Karpov and Karpova (2015).
//!
//! The pack elects a leader, from which roles spread. Word of a prey is contagious. Each role is a post on a ring around
//! the prey, beyond its sight. When all are at their posts, the leader's order to close in is contagious too.

use std::f64::consts::TAU;

use base::Stream;
use glam::DVec2;
use replay::swarm::{IoSpec, ReadingLayout};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::script::{Intent, Script, Tick, steps};
use super::wanderer::Wanderer;
use super::wheels::angle_of;
use super::wiring::{Eyes, Missing, Receiver, Transmitter, reading};
use crate::ray::towards;
use crate::social;
use crate::social::{Contagion, Election, Roles};

/// How long a leader is followed unheard, and a prey unseen, in seconds.
const LEADER_TIMEOUT: f64 = 3.0;
const PREY_TIMEOUT: f64 = 2.0;
/// The distance that a word of 1 stands for, in metres.
const WORD_SCALE: f64 = 1024.0;
/// A hunter slows within this many metres of its post, and counts as being there.
const SLACK: f64 = 3.0;
/// A follower turns back once its nearest senior is this share of the radio's range away.
const TETHER: f64 = 0.5;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Hunter {
    #[serde(flatten)]
    walk: Wanderer,
    /// Whether the rover hunts with the others. If not, it ignores the radio and chases whatever prey it sees.
    pack: bool,
    /// The colour of the prey.
    #[schemars(range(min = 1, max = 255))]
    quarry: u8,
    /// From how many sides the pack closes in.
    #[schemars(range(min = 1, max = 64))]
    sides: usize,
    /// The radius of the ring on which the pack waits around the prey, in metres.
    #[schemars(range(min = 0.0, max = 100.0))]
    ring: f64,
    /// The longest that the leader waits for the pack to form its ring, in seconds.
    #[schemars(range(min = 0.0, max = 600.0))]
    patience: f64,
    /// How long the pack closes in before it forms a new ring, in seconds.
    #[schemars(range(min = 0.1, max = 60.0))]
    attack: f64,
}

impl Default for Hunter {
    fn default() -> Self {
        let walk = Wanderer::default();
        Self { walk, pack: true, quarry: 2, sides: 8, ring: 13.0, patience: 30.0, attack: 8.0 }
    }
}

pub(super) struct Wires {
    eyes: Eyes,
    facing: usize,
    receiver: Receiver<10>,
    transmitter: Transmitter<10>,
}

#[derive(Clone)]
pub(super) struct Memory {
    roles: Roles,
    sighting: Contagion,
    order: Contagion,
    /// The vector to the prey, in the world's axes.
    prey: DVec2,
    /// The seconds for which the ring has been forming.
    waited: f64,
}

#[derive(Clone, Copy)]
struct Message {
    roles: [f32; 5],
    sighting: f32,
    prey: DVec2,
    order: f32,
    is_ready: bool,
}

impl Message {
    fn read([a, b, c, d, e, sighting, x, y, order, ready]: [f32; 10]) -> Self {
        let prey = DVec2::new(x.into(), y.into()) * WORD_SCALE;
        Self { roles: [a, b, c, d, e], sighting, prey, order, is_ready: ready > 0.0 }
    }

    fn words(self) -> [f32; 10] {
        let ([a, b, c, d, e], prey) = (self.roles, (self.prey / WORD_SCALE).as_vec2());
        [a, b, c, d, e, self.sighting, prey.x, prey.y, self.order, u8::from(self.is_ready).into()]
    }
}

impl Script for Hunter {
    type Wires = Wires;
    type Memory = Memory;

    fn wire(&self, io_spec: &IoSpec) -> Result<Wires, Missing> {
        Ok(Wires {
            eyes: Eyes::of(io_spec)?,
            facing: reading(io_spec, "pose", ReadingLayout::Position)? + 3,
            receiver: Receiver::of(io_spec)?,
            transmitter: Transmitter::of(io_spec)?,
        })
    }

    fn begin(&self, period: f64, stream: &mut Stream) -> Memory {
        Memory {
            roles: Roles::new(Election::new(social::code(stream), steps(LEADER_TIMEOUT, period)), self.sides),
            sighting: Contagion::new(steps(PREY_TIMEOUT, period), 1.0),
            order: Contagion::new(steps(self.attack, period), 1.0),
            prey: DVec2::ZERO,
            waited: 0.0,
        }
    }

    fn decide(&self, wires: &Wires, memory: &mut Memory, tick: &mut Tick) -> Intent {
        let facing = tick.vector(wires.facing);
        let own_frame = |way: DVec2| DVec2::new(facing.dot(way), facing.perp_dot(way));
        let heard = wires.receiver.heard(tick.readings).filter(|_| self.pack);
        let messages = heard.map(|(offset, words)| (offset, Message::read(words)));
        memory.roles.hear(messages.clone().map(|message| message.1.roles));
        memory.order.hear(messages.clone().map(|message| (message.1.order, ())), tick.stream);
        let sightings = messages.clone().map(|(offset, it)| (it.sighting, facing.rotate(offset) + it.prey));
        memory.prey = memory.sighting.hear(sightings, tick.stream).unwrap_or(memory.prey);

        // Of several prey, the hunter keeps to the one that the pack is after.
        let expected = if memory.sighting.is_active() { memory.prey } else { DVec2::ZERO };
        let sights = wires.eyes.sights(tick.readings).filter(|it| it.colour == self.quarry);
        let seen = sights.map(|it| facing.rotate(towards(it.bearing) * it.distance));
        if let Some(prey) = seen.min_by(|a, b| a.distance(expected).total_cmp(&b.distance(expected))) {
            memory.prey = prey;
            memory.sighting.begin();
        }

        let (has_prey, leads) = (memory.sighting.is_active(), memory.roles.election().hops() == 0);
        if !self.pack {
            let chase =
                Intent { velocity: own_frame(memory.prey).normalize_or_zero(), avoids: false, role: 0 };
            return if has_prey { chase } else { self.walk.roam(tick) };
        }
        let (way, is_ready) = self.manoeuvre(memory);
        memory.waited = if has_prey && !memory.order.is_active() { memory.waited + tick.period } else { 0.0 };
        let are_all_ready = is_ready && messages.clone().all(|message| message.1.is_ready);
        if leads && memory.waited > 0.0 && (are_all_ready || memory.waited > self.patience) {
            memory.order.begin();
        }
        let Memory { ref roles, ref sighting, ref order, prey, .. } = *memory;
        let message =
            Message { roles: roles.words(), sighting: sighting.word(), prey, order: order.word(), is_ready };
        wires.transmitter.send(tick, message.words());

        let senior =
            messages.clone().find(|message| roles.is_senior(message.1.roles)).map(|message| message.0);
        let intent = match senior {
            _ if has_prey => Intent { velocity: own_frame(way), avoids: !order.is_active(), role: 0 },
            Some(way) if way.length() > TETHER * wires.receiver.range => Intent::to(way.normalize()),
            _ => self.walk.roam(tick),
        };
        intent.in_role(if leads { 1 } else { roles.role().map_or(0, |role| 2 + (4 * role / self.sides) % 4) })
    }

    fn roles(&self) -> &'static [&'static str] {
        &["hunter", "leader", "north-east", "north-west", "south-west", "south-east"]
    }
}

impl Hunter {
    /// The velocity that keeps the hunter on its own side of the prey, in the world's axes, and whether it is at its post.
    fn manoeuvre(&self, memory: &Memory) -> (DVec2, bool) {
        let (distance, outward) = (memory.prey.length(), (-memory.prey).normalize_or(DVec2::X));
        let side = memory.roles.role().map_or(outward, |role| towards(TAU * role as f64 / self.sides as f64));
        let arc = distance * angle_of(DVec2::new(outward.dot(side), outward.perp_dot(side)));
        let around = (arc / SLACK).clamp(-1.0, 1.0);
        let to_ring = ((self.ring - distance) / SLACK * 2.0).clamp(-2.0, 2.0);
        let out = if memory.order.is_active() { -1.0 } else { to_ring };
        (outward * out + outward.perp() * around, arc.abs() < SLACK && (self.ring - distance).abs() < SLACK)
    }
}
