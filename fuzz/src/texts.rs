//! Formulas and program trees.

use base::Formula;
use brain::program::Vocabulary;

pub(crate) fn formula(input: &[u8]) {
    let Ok(formula) = Formula::parse(&String::from_utf8_lossy(input), &["distance", "energy", "forward"])
    else {
        return;
    };
    let is_never_negative = formula.is_never_negative(&[true, true, false]);
    for values in [[0.0, 0.0, 0.0], [0.5, 3.0, -2.0], [1e9, 1e-9, 7.0]] {
        assert!(!is_never_negative || formula.value(&values).is_none_or(|value| value >= 0.0));
    }
}

pub(crate) fn program(input: &[u8]) {
    let vocabulary = Vocabulary::of(&["arm.joint.0", "Käfer", "hand to-target"].map(String::from));
    for tree in vocabulary.parse(&String::from_utf8_lossy(input)).unwrap_or_default() {
        assert_eq!(vocabulary.parse(&vocabulary.print(&tree)), Ok(vec![tree]));
    }
}
