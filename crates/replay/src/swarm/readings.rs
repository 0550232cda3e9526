//! The readings and commands of as many rovers as there is room for.

use super::{Group, IoSpec, Moment, ReadingLayout, RoverState};

/// How many of the 23 bits after the point are dropped from a length or an angle. That leaves one part in 4,096.
const DROPPED_BITS: u32 = 12;
/// This many zeros are charged as one other number, since they deflate to almost nothing. Most sensors mostly read 0.
const ZEROS_PER_NUMBER: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct Readings {
    /// The four bytes of each `f32`, lowest first.
    pub planes: [Vec<u8>; 4],
    /// For each group, and each of its numbers: whether it may be rounded.
    roundable: Vec<Vec<bool>>,
    numbers_per_frame: usize,
    /// How many of the numbers stored so far are zero.
    zeros: usize,
    chosen: Option<u32>,
}

impl Readings {
    pub(super) fn new(groups: &[Group], numbers_per_frame: usize, chosen: Option<u32>) -> Self {
        let roundable = groups.iter().map(|group| roundable(&group.io_spec)).collect();
        Self { planes: Default::default(), roundable, numbers_per_frame, zeros: 0, chosen }
    }

    /// Stores the readings of some rovers, and returns their indices in `rovers`, in rising order.
    pub(super) fn add(&mut self, moment: &dyn Moment, rovers: &[RoverState]) -> Vec<usize> {
        let watched = self.choose(rovers);
        for rover in watched.iter().map(|&place| &rovers[place]) {
            let numbers = moment.signals(rover.id).into_iter().chain(std::iter::repeat(0.0));
            for (number, &may_round) in numbers.zip(&self.roundable[usize::from(rover.group)]) {
                self.zeros += usize::from(number == 0.0);
                let bytes = if may_round { rounded(number) } else { number }.to_le_bytes();
                self.planes.iter_mut().zip(bytes).for_each(|(plane, byte)| plane.push(byte));
            }
        }
        watched
    }

    /// How many numbers the next frame may have, if as great a share of them are zeros as so far.
    fn room(&self) -> usize {
        let stored = self.planes[0].len();
        let charged = stored - self.zeros + self.zeros / ZEROS_PER_NUMBER;
        self.numbers_per_frame * (stored + 1) / (charged + 1)
    }

    /// Chooses the lowest ids of each group in turn, so that a large group leaves room for a small one.
    fn choose(&self, rovers: &[RoverState]) -> Vec<usize> {
        let width = |place: usize| self.roundable[usize::from(rovers[place].group)].len().max(1);
        let room = self.room();
        let mut spent = vec![0; self.roundable.len()];
        let mut candidates = Vec::new();
        for (place, rover) in rovers.iter().enumerate() {
            let spent = &mut spent[usize::from(rover.group)];
            if *spent <= room {
                candidates.push((*spent, place));
                *spent += width(place);
            }
        }
        candidates.sort_unstable();

        let mut total = 0;
        let fitting = candidates.into_iter().map(|(_, place)| place).take_while(|&place| {
            let has_room = total <= room;
            total += width(place);
            has_room
        });
        let chosen = self.chosen.and_then(|id| rovers.binary_search_by_key(&id, |rover| rover.id).ok());
        let mut watched: Vec<usize> = fitting.chain(chosen).collect();
        watched.sort_unstable();
        watched.dedup();
        watched
    }
}

/// Which of a rover's numbers may be rounded: lengths, angles and speeds. Any other may be a colour, a name or a word.
fn roundable(io_spec: &IoSpec) -> Vec<bool> {
    use ReadingLayout::*;
    let readings = io_spec.instruments.iter().flat_map(|sensor| {
        (0..sensor.labels.len()).map(|index| match sensor.reads {
            Nearness | Distance | Position | Home => true,
            Sight | Signals => index % 2 == 1,
            Trail => index > 0,
            Inbox { words } => matches!(index % (3 + words), 1 | 2),
            Value | Point | State => false,
        })
    });
    readings.chain(io_spec.effectors.iter().map(|name| name == "forward" || name == "turn")).collect()
}

fn rounded(number: f32) -> f32 {
    let half = 1 << (DROPPED_BITS - 1);
    let near = f32::from_bits(number.to_bits().wrapping_add(half) >> DROPPED_BITS << DROPPED_BITS);
    if number.is_finite() && near.is_finite() { near } else { number }
}
