//! A made-up swarm, whose rovers wander at random and lay a trail.

use rabbitstew_replay::swarm::{
    Group, Holds, IoSpec, Layer, Moment, ReadingLayout, RoverState, SensorSpec, Setting, SwarmRecording,
};
use rabbitstew_replay::{Contestant, Recording};

pub(super) const TRAIL: usize = 3;

#[derive(Clone)]
pub(super) struct Meadow {
    pub size: [u32; 2],
    pub rovers: Vec<RoverState>,
    /// By layer, and then by row. The trail's X and Y parts come last.
    pub rows: [Vec<Vec<f32>>; 6],
    /// So many die, and as many are born, in each step.
    pub turnover: usize,
    next_id: u32,
    noise: u64,
}

impl Meadow {
    /// It has a wall of 3 by 4 cells from (2, 5), and one cell of colour 201 at (7, 1).
    pub(super) fn new(size: [u32; 2], rovers: usize) -> Self {
        let rows = std::array::from_fn(|_| vec![Vec::new(); size[1] as usize]);
        let mut meadow = Self { size, rovers: Vec::new(), rows, turnover: 0, next_id: 0, noise: 1 };
        (0..12).for_each(|cell| *meadow.cell(0, [2 + cell % 3, 5 + cell / 3]) = 1.0);
        *meadow.cell(2, [7, 1]) = 201.0;
        (0..rovers).for_each(|_| meadow.bear());
        meadow
    }

    /// Returns the recording, and the rovers of each frame.
    pub(super) fn record(&mut self, frames: usize, chosen: Option<u32>) -> (Recording, Vec<Vec<RoverState>>) {
        let (mut tape, mut seen) =
            (SwarmRecording::new(self.setting(), frames, self.rovers.len(), chosen), Vec::new());
        for frame in 0..frames {
            if frame > 0 {
                self.step();
            }
            tape.add(self);
            seen.push(self.rovers.clone());
        }
        let contestants = vec![Contestant { name: "ants".into(), score: Some(1.0), ..Contestant::default() }];
        let name = "Meadow".into();
        (Recording { name, interval: 1.0, contestants, swarm: Some(tape), ..Recording::default() }, seen)
    }

    pub(super) fn setting(&self) -> Setting {
        let instrument = |name: &str, reads, first, count, bearings: &[f64]| SensorSpec {
            name: name.into(),
            reads,
            first,
            labels: (1..=count).map(|it| format!("{name}.{it}")).collect(),
            bearings: bearings.into(),
            range: 6.0,
        };
        let instruments = vec![
            instrument("eye", ReadingLayout::Sight, 0, 4, &[-0.5, 0.5]),
            instrument("ear", ReadingLayout::Inbox { words: 1 }, 4, 4, &[]),
        ];
        let effectors = ["forward", "turn", "role", "send", "word.1"].map(String::from).into();
        let io_spec = IoSpec { instruments, effectors, speed: 1.0, turn_rate: 1.0 };
        let blind = IoSpec { instruments: Vec::new(), effectors: io_spec.effectors[..2].into(), ..io_spec };
        let layers = [
            ("ground", Holds::Walls),
            ("light", Holds::Amounts),
            ("colour", Holds::Colours),
            ("scent", Holds::Trails),
        ];
        Setting {
            size: self.size,
            is_torus: true,
            groups: vec![
                Group { name: "ants".into(), io_spec, roles: vec!["scout".into(), "forager".into()] },
                Group { name: "beetles".into(), io_spec: blind, roles: Vec::new() },
            ],
            layers: layers.map(|(name, holds)| Layer { name: name.into(), holds }).into(),
        }
    }

    pub(super) fn step(&mut self) {
        for _ in 0..self.turnover {
            let place = self.random() * self.rovers.len() as f64;
            self.rovers.remove(place as usize);
            self.bear();
        }
        for place in 0..self.rovers.len() {
            let mut rover = self.rovers[place];
            rover.heading += 2.0 * self.random() as f32 - 1.0;
            let (sine, cosine) = libm::sincosf(rover.heading);
            for (axis, way) in [cosine, sine].into_iter().enumerate() {
                rover.position[axis] =
                    (rover.position[axis] + f64::from(way)).rem_euclid(self.size[axis].into());
            }
            rover.is_laden ^= self.random() < 0.05;
            let cell = rover.position.map(|it| it as usize);
            *self.cell(TRAIL, cell) += 1.0;
            (*self.cell(4, cell), *self.cell(5, cell)) = (cosine, sine);
            self.rovers[place] = rover;
        }
    }

    fn bear(&mut self) {
        let (id, position) = (self.next_id, self.size.map(|side| self.random() * f64::from(side)));
        let (group, heading) = (u8::from(id % 5 == 4), 6.0 * self.random() as f32);
        let role = u8::from(id % 5 == 1);
        self.rovers.push(RoverState { id, group, position, heading, role, is_laden: false });
        self.next_id += 1;
    }

    fn cell(&mut self, layer: usize, [x, y]: [usize; 2]) -> &mut f32 {
        self.rows[layer][y].resize(self.size[0] as usize, 0.0);
        &mut self.rows[layer][y][x]
    }

    /// From 0 up to 1, by Knuth's linear congruence.
    fn random(&mut self) -> f64 {
        self.noise =
            self.noise.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.noise >> 11) as f64 / (1u64 << 53) as f64
    }
}

/// A colour, a distance, another of each, a message with its word, and then the commands.
pub(super) fn signals(rover: &RoverState) -> Vec<f32> {
    let (word, (sine, cosine)) = (rover.id as f32 + 3_000_001.0, libm::sincosf(rover.heading));
    match rover.group {
        0 => vec![
            201.0 / 255.0,
            3.0 + sine,
            0.0,
            0.0,
            1.0,
            0.5 * cosine,
            0.5 * sine,
            word,
            1.0,
            sine,
            0.125,
            1.0,
            0.1,
        ],
        _ => vec![1.0, sine],
    }
}

impl Moment for Meadow {
    fn rovers(&self) -> Vec<RoverState> {
        self.rovers.clone()
    }

    fn signals(&self, id: u32) -> Vec<f32> {
        signals(&self.rovers[self.rovers.binary_search_by_key(&id, |rover| rover.id).unwrap()])
    }

    fn row(&self, layer: usize, y: u32) -> &[f32] {
        &self.rows[layer][y as usize]
    }

    fn directions(&self, _: usize, y: u32) -> [&[f32]; 2] {
        [self.row(4, y), self.row(5, y)]
    }
}
