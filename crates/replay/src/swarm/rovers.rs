//! Who is on the map and where, as changes from frame to frame.

use std::f32::consts::TAU;

use super::RoverState;

/// The bit of a rover's state that says that it carries a load. The four bits below it hold the role.
pub(super) const LADEN: u8 = 16;

/// A rover as it is stored.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Quantised {
    pub id: u32,
    pub position: [u16; 2],
    pub heading: u8,
    pub state: u8,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Rovers {
    pub steps_per_metre: u32,
    /// For each frame: deaths, births, and whose readings there are.
    pub roster: Vec<u8>,
    /// Bytes of one meaning lie together, where they deflate best: X low and high, Y low and high, heading and state.
    pub planes: [Vec<u8>; 6],
    size: [u32; 2],
    /// Headings are rounded to this many 256ths of a turn, unless a rover's rays may be drawn.
    coarseness: u8,
    last: Vec<Quantised>,
}

impl Rovers {
    /// The more rover-frames there will be, the fewer bits each gets.
    pub(super) fn new(size: [u32; 2], rover_frames: usize) -> Self {
        let (wanted, coarseness) = match rover_frames {
            0..=200_000 => (64, 1),
            200_001..=800_000 => (16, 4),
            _ => (8, 8),
        };
        let most = (1 << u16::BITS) / size[0].max(size[1]).max(1);
        Self { steps_per_metre: wanted.min(most).max(1), size, coarseness, ..Self::default() }
    }

    /// Adds a frame. `watched` has the indices of the rovers whose readings are stored, in rising order.
    pub(super) fn add(&mut self, rovers: &[RoverState], watched: &[usize]) {
        let dead = self.remove_dead(rovers);
        push_rising(&mut self.roster, dead.into_iter());
        let born = &rovers[self.last.len()..];
        push_rising(&mut self.roster, born.iter().map(|rover| rover.id as usize));
        self.roster.extend(born.iter().map(|rover| rover.group));
        push_rising(&mut self.roster, watched.iter().copied());
        self.last.resize(rovers.len(), Quantised::default());

        let mut watched = watched.iter().copied().peekable();
        for (place, rover) in rovers.iter().enumerate() {
            let coarseness = if watched.next_if_eq(&place).is_some() { 1 } else { self.coarseness };
            let now = self.quantised(rover, coarseness);
            let before = std::mem::replace(&mut self.last[place], now);
            let [x, y] = [0, 1].map(|axis| zigzag(now.position[axis].wrapping_sub(before.position[axis])));
            let turn = now.heading.wrapping_sub(before.heading);
            let bytes = [x[0], x[1], y[0], y[1], turn, now.state ^ before.state];
            self.planes.iter_mut().zip(bytes).for_each(|(plane, byte)| plane.push(byte));
        }
    }

    /// Forgets the dead, and returns the indices that they had. The survivors are the first of `rovers`, since ids only rise.
    fn remove_dead(&mut self, rovers: &[RoverState]) -> Vec<usize> {
        let (mut dead, mut place, mut living) = (Vec::new(), 0, rovers.iter().peekable());
        self.last.retain(|known| {
            let survives = living.next_if(|rover| rover.id == known.id).is_some();
            if !survives {
                dead.push(place);
            }
            place += 1;
            survives
        });
        dead
    }

    fn quantised(&self, rover: &RoverState, coarseness: u8) -> Quantised {
        let steps = |axis: usize| {
            let last = (self.size[axis] * self.steps_per_metre).saturating_sub(1);
            ((rover.position[axis] * f64::from(self.steps_per_metre)) as u32).min(last) as u16
        };
        let notches = (rover.heading * (256.0 / TAU) / f32::from(coarseness)).round() as i64;
        Quantised {
            id: rover.id,
            position: [steps(0), steps(1)],
            heading: (notches as u8).wrapping_mul(coarseness),
            state: rover.role.min(LADEN - 1) | if rover.is_laden { LADEN } else { 0 },
        }
    }
}

/// 0, −1, 1, −2 and so on become 0, 1, 2, 3, so that a short move either way has a high byte of 0.
fn zigzag(difference: u16) -> [u8; 2] {
    let signed = difference as i16;
    ((signed << 1) ^ (signed >> 15)).to_le_bytes()
}

/// Writes rising numbers: how many there are, and then how many whole numbers are skipped before each.
fn push_rising(bytes: &mut Vec<u8>, numbers: impl ExactSizeIterator<Item = usize>) {
    push_number(bytes, numbers.len());
    let mut least = 0;
    for number in numbers {
        push_number(bytes, number - least);
        least = number + 1;
    }
}

/// LEB128: seven bits to a byte, lowest first, with the top bit set if more follow.
fn push_number(bytes: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}
