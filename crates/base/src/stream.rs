//! Random numbers that depend only on what they are for.

use std::f32::consts::TAU;

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::Rng;
use serde::{Deserialize, Serialize};

/// A place in a tree of random streams, such as seed / replicate / population / generation / purpose.
/// Work can then be done in any order, on any thread, and again after a resume.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "[u32; 2]", from = "[u32; 2]")]
pub struct Seed(u64);

/// Files hold a seed in two halves, since many readers of JSON round a number of 64 bits.
impl From<Seed> for [u32; 2] {
    fn from(seed: Seed) -> Self {
        [seed.bits(), seed.0 as u32]
    }
}

impl From<[u32; 2]> for Seed {
    fn from([high, low]: [u32; 2]) -> Self {
        Self(u64::from(high) << 32 | u64::from(low))
    }
}

impl Seed {
    /// The root of a tree.
    pub fn new(seed: u64) -> Self {
        Self(scramble(seed))
    }

    /// The branch with this number.
    pub fn number(self, number: u64) -> Self {
        Self(scramble(self.0 ^ scramble(!number)))
    }

    /// The branch with this name.
    pub fn name(self, name: &str) -> Self {
        name.bytes().fold(self.number(name.len() as u64), |seed, byte| seed.number(byte.into()))
    }

    /// A number that tells this seed from others.
    pub fn bits(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// [`Self::bits`] as eight hexadecimal digits.
    pub fn digest(self) -> String {
        format!("{:08x}", self.bits())
    }

    /// The random number generator of this seed.
    pub fn stream(self) -> Stream {
        Stream(Pcg64Mcg::new(u128::from(scramble(self.0)) << 64 | u128::from(self.0)))
    }
}

/// One step of SplitMix64 (Steele, Lea and Flood 2014), a bijection.
fn scramble(value: u64) -> u64 {
    let z = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// A source of random numbers. The distributions are written out here, because a library's may change
/// between versions or call the platform's logarithm.
#[derive(Clone, Debug)]
pub struct Stream(Pcg64Mcg);

impl Stream {
    /// 32 random bits.
    pub fn bits(&mut self) -> u32 {
        (self.0.next_u64() >> 32) as u32
    }

    /// Uniform from 0 up to, but not including, 1.
    pub fn unit(&mut self) -> f32 {
        (self.bits() >> 8) as f32 / (1 << 24) as f32
    }

    /// Uniform from `low` to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// Uniform among `0..count`.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    /// True with this probability.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }

    /// One of the two whole numbers beside `mean`, with chances that make that the mean.
    pub fn rounded(&mut self, mean: f32) -> usize {
        mean as usize + usize::from(self.chance(mean.fract()))
    }

    /// Normal with mean 0 and deviation 1, by the method of Box and Muller.
    pub fn normal(&mut self) -> f32 {
        (-2.0 * libm::logf(1.0 - self.unit())).sqrt() * libm::cosf(TAU * self.unit())
    }

    /// One of `items`, which must not be empty.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// Puts `items` in a random order (Fisher and Yates).
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_path_has_its_own_stream() {
        let mut firsts = BTreeSet::new();
        for (a, b, c) in (0..8000).map(|k| (k % 20, k / 20 % 20, k / 400)) {
            let mut stream = Seed::new(a).number(b).number(c).stream();
            assert!(firsts.insert((stream.bits(), stream.bits())));
        }
        assert_ne!(Seed::new(1).name("ab").name("c"), Seed::new(1).name("a").name("bc"));
    }

    #[test]
    fn draws_have_the_moments_of_their_distributions() {
        let mut stream = Seed::new(7).stream();
        let mut mean = |draw: &dyn Fn(&mut Stream) -> f32| {
            (0..200_000).map(|_| f64::from(draw(&mut stream))).sum::<f64>() / 200_000.0
        };
        assert!((mean(&|it| it.unit()) - 0.5).abs() < 0.003);
        assert!((mean(&|it| it.below(7) as f32) - 3.0).abs() < 0.02);
        assert!(mean(&|it| it.normal()).abs() < 0.01);
        assert!((mean(&|it| libm::powf(it.normal(), 2.0)) - 1.0).abs() < 0.015);
        assert!((mean(&|it| libm::powf(it.normal(), 4.0)) - 3.0).abs() < 0.1);
    }
}
