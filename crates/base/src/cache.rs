//! Spares work that has been done before. No result depends on what is remembered.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{DefaultHasher, Hasher};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// 128 bits that stand for some text. They hold only within one process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Digest([u64; 2]);

impl Digest {
    /// Floats print with every digit and their sign, so text tells apart whatever arithmetic can.
    pub fn of(text: fmt::Arguments) -> Self {
        let whole = text.to_string();
        Self([0, 1].map(|half| {
            let mut hasher = DefaultHasher::new();
            hasher.write_u8(half);
            hasher.write(whole.as_bytes());
            hasher.finish()
        }))
    }
}

/// The results of a pure function that were most recently asked for.
pub struct Cache<T> {
    capacity: usize,
    /// When the first is full it becomes the second, and the second is forgotten.
    shelves: Mutex<[BTreeMap<Digest, T>; 2]>,
}

impl<T: Clone> Cache<T> {
    /// A cache that holds at least `capacity` values, and at most twice as many.
    pub fn new(capacity: usize) -> Self {
        Self { capacity, shelves: Mutex::default() }
    }

    /// What `work` gives, or gave for the same key. An error is not remembered. Other threads do not wait for the work.
    pub fn get_or_insert_with<E>(&self, key: Digest, work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let result = self.get(key).map_or_else(work, Ok)?;
        self.insert(key, result.clone());
        Ok(result)
    }

    /// The value for a key, if it is remembered. Only to [insert](Self::insert) it again counts as a use.
    pub fn get(&self, key: Digest) -> Option<T> {
        self.shelves().iter().find_map(|shelf| shelf.get(&key)).cloned()
    }

    /// Remembers a value.
    pub fn insert(&self, key: Digest, value: T) {
        let [recent, older] = &mut *self.shelves();
        if recent.len() >= self.capacity {
            *older = std::mem::take(recent);
        }
        recent.insert(key, value);
    }

    fn shelves(&self) -> MutexGuard<'_, [BTreeMap<Digest, T>; 2]> {
        self.shelves.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_in_use_is_worked_out_once_and_the_rest_is_forgotten() {
        let (cache, mut worked) = (Cache::new(3), Vec::new());
        for number in [0.0, 1.0, 0.0, 2.0, 3.0, 0.0, 4.0, 5.0, 0.0, 6.0, 7.0, 0.0, -0.0, 1.0_f32] {
            let twice = cache.get_or_insert_with(Digest::of(format_args!("{number:?}")), || {
                worked.push(number.to_string());
                Ok::<_, ()>(2.0 * number)
            });
            assert_eq!(twice.unwrap().to_bits(), (2.0 * number).to_bits());
        }
        assert_eq!(worked, ["0", "1", "2", "3", "4", "5", "6", "7", "-0", "1"]);
    }
}
