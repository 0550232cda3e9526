//! The numbers that are measured of a robot in a trial.

/// A number that formulas can use, and that tables have a column for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Measure<Name = &'static str> {
    /// Lower-case letters and `_`.
    pub name: Name,
    /// A sentence that defines the measure, with its unit.
    pub meaning: &'static str,
    /// Whether the value may be negative.
    pub is_signed: bool,
    /// Whether the value may depend on the length of a trial, as totals and distances do.
    pub grows_with_time: bool,
    /// Whether the value is a sum over all copies of a robot, and so depends on their number.
    pub is_total: bool,
}

impl Measure {
    /// A measure that is never negative.
    pub const fn new(name: &'static str, meaning: &'static str) -> Self {
        Self { name, meaning, is_signed: false, grows_with_time: true, is_total: false }
    }

    /// A measure that may be negative.
    pub const fn signed(name: &'static str, meaning: &'static str) -> Self {
        Self { is_signed: true, ..Self::new(name, meaning) }
    }

    /// Marks a rate, a mean or a share, whose values can be compared between trials of different lengths.
    pub const fn steady(self) -> Self {
        Self { grows_with_time: false, ..self }
    }

    /// Marks a sum over a group of robots, whose values cannot be compared between groups of different sizes.
    pub const fn total(self) -> Self {
        Self { is_total: true, ..self }
    }

    /// This measure under a name that a study has chosen.
    #[doc(hidden)]
    pub fn named(self, name: impl Into<String>) -> Measure<String> {
        let Self { meaning, is_signed, grows_with_time, is_total, .. } = self;
        Measure { name: name.into(), meaning, is_signed, grows_with_time, is_total }
    }
}
