//! Where a body's motors are, and so which weights a network of oscillators has.

use crate::Ports;

/// What a brain that is fitted to a whole body needs to know of that body.
#[derive(Clone, Debug, Default)]
pub struct MotorLayout {
    /// For each part: the index of its parent, which comes earlier.
    pub parents: Vec<Option<usize>>,
    /// The motor of each effector.
    pub motors: Vec<MotorPlace>,
    /// The number of the body's sensors.
    pub sensors: usize,
    /// The sensors that say how far a landmark is ahead of the root, and how far to its left, if there are such.
    pub bearing: Option<[usize; 2]>,
}

/// Where one motor is.
#[derive(Clone, Copy, Debug)]
pub struct MotorPlace {
    /// The index of the part that the motor moves.
    pub part: usize,
    /// That part's cell in a grid that has a cell for each part, counted from the root's: ahead, to the left and up.
    pub cell: [i32; 3],
}

/// One number of a network. Motors go by their indices.
#[derive(Clone, Copy, Debug)]
pub(super) enum Weight {
    Frequency(usize),
    /// The earlier motor comes first.
    Coupling([usize; 2]),
    /// How the landmark's bearing changes a motor's amplitude, and the middle of its swing.
    Gain(usize),
    Offset(usize),
}

impl MotorLayout {
    /// The layout of a body of which nothing is known but its ports: its motors are in a row.
    pub fn in_a_row(ports: Ports) -> Self {
        Self {
            parents: (0..ports.effectors).map(|part| part.checked_sub(1)).collect(),
            motors: (0..ports.effectors).map(|part| MotorPlace { part, cell: [part as i32, 0, 0] }).collect(),
            sensors: ports.sensors,
            bearing: None,
        }
    }

    /// The pairs of motors of which one is on the same part as the other, on its parent or on its grandparent. With
    /// `siblings`, those whose parts have one parent count too.
    pub(super) fn neighbours(&self, siblings: bool) -> impl Iterator<Item = [usize; 2]> {
        let are_near = move |pair: &[usize; 2]| {
            let [a, b] = pair.map(|motor| self.motors[motor].part);
            let mut line = std::iter::successors(Some(a.max(b)), |&part| self.parents[part]).take(3);
            line.any(|part| part == a.min(b)) || siblings && self.parents[a] == self.parents[b]
        };
        (0..self.motors.len())
            .flat_map(|later| (0..later).map(move |earlier| [earlier, later]))
            .filter(are_near)
    }

    /// A weight's name in a genome, such as `1,0,0` or `1,0,0 to 3,0,0`. It is made of the cells of its motors.
    pub(super) fn name(&self, weight: Weight) -> String {
        let place = |motor: usize| {
            let cell @ [x, y, z] = self.motors[motor].cell;
            match self.motors[..motor].iter().filter(|it| it.cell == cell).count() {
                0 => format!("{x},{y},{z}"),
                earlier => format!("{x},{y},{z}#{}", earlier + 1),
            }
        };
        match weight {
            Weight::Frequency(motor) => place(motor),
            Weight::Coupling([earlier, later]) => format!("{} to {}", place(earlier), place(later)),
            Weight::Gain(motor) => place(motor) + " gain",
            Weight::Offset(motor) => place(motor) + " offset",
        }
    }
}
