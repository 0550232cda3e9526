//! Arithmetic on named numbers, as a study file writes it. `docs/worlds.md` gives the grammar.

mod parse;
mod reference;

pub use self::reference::Reference;

/// A formula, ready to be worked out.
#[derive(Clone, Debug)]
pub struct Formula(Term);

#[derive(Clone, Debug)]
enum Term {
    Number(f64),
    /// By its place among the names.
    Name(usize),
    Apply(Operation, Vec<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Negate,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Abs,
    Sqrt,
    Exp,
    Ln,
    Min,
    Max,
    If,
}

impl Formula {
    /// Reads a formula that may use these names. The error says where and why.
    pub fn parse(text: &str, names: &[&str]) -> Result<Self, String> {
        Self::parse_with(text, &mut |reference| reference.index_among(names))
    }

    /// Reads a formula. `resolve` gives the index of the value of each thing that the formula names, or refuses it.
    pub fn parse_with(
        text: &str,
        resolve: &mut dyn FnMut(&Reference) -> Result<usize, String>,
    ) -> Result<Self, String> {
        parse::parse(text, resolve).map(Self)
    }

    /// The formula's value, given the value of each name. There is none if, say, it divides by zero.
    pub fn value(&self, values: &[f64]) -> Option<f64> {
        Some(self.0.value(values)).filter(|value| value.is_finite())
    }

    /// Whether the formula uses the name that has this index.
    pub fn uses(&self, name: usize) -> bool {
        self.0.uses(name)
    }

    /// Whether the formula's form alone shows that it is never below zero, given which names never are.
    pub fn is_never_negative(&self, is_never_negative: &[bool]) -> bool {
        self.0.is_never_negative(is_never_negative)
    }
}

impl Term {
    fn value(&self, values: &[f64]) -> f64 {
        use Operation::*;
        let (operation, terms) = match self {
            Self::Number(number) => return *number,
            Self::Name(place) => return values[*place],
            Self::Apply(operation, terms) => (operation, terms),
        };
        let (a, b) = (terms[0].value(values), || terms[1].value(values));
        let others = terms[1..].iter().map(|term| term.value(values));
        match operation {
            Add => a + b(),
            Subtract => a - b(),
            Multiply => a * b(),
            Divide => a / b(),
            Power => libm::pow(a, b()),
            Negate => 0.0 - a,
            Less => u8::from(a < b()).into(),
            AtMost => u8::from(a <= b()).into(),
            Greater => u8::from(a > b()).into(),
            AtLeast => u8::from(a >= b()).into(),
            Abs => a.abs(),
            Sqrt => a.sqrt(),
            Exp => libm::exp(a),
            Ln => libm::log(a),
            Min => others.fold(a, |least, it| if it < least || it.is_nan() { it } else { least }),
            Max => others.fold(a, |most, it| if it > most || it.is_nan() { it } else { most }),
            If if a.is_nan() => a,
            If => terms[if a != 0.0 { 1 } else { 2 }].value(values),
        }
    }

    fn uses(&self, name: usize) -> bool {
        match self {
            Self::Number(_) => false,
            Self::Name(place) => *place == name,
            Self::Apply(_, terms) => terms.iter().any(|term| term.uses(name)),
        }
    }

    fn is_never_negative(&self, names: &[bool]) -> bool {
        use Operation::*;
        let holds = |term: &Self| term.is_never_negative(names);
        match self {
            Self::Number(_) => true,
            Self::Name(place) => names[*place],
            Self::Apply(Less | AtMost | Greater | AtLeast | Abs | Sqrt | Exp, _) => true,
            Self::Apply(Subtract | Negate | Ln, _) => false,
            Self::Apply(Add | Multiply | Divide | Min, terms) => terms.iter().all(holds),
            Self::Apply(Power, terms) => holds(&terms[0]),
            Self::Apply(Max, terms) => terms.iter().any(holds),
            Self::Apply(If, terms) => terms[1..].iter().all(holds),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Seed, Stream};

    const NAMES: [&str; 2] = ["distance", "forward"];

    fn value(text: &str) -> Option<f64> {
        Formula::parse(text, &NAMES).unwrap().value(&[3.0, -2.0])
    }

    #[test]
    fn formulas_mean_what_they_do_in_mathematics() {
        for (text, expected) in [
            ("distance - 0.5 * forward", 4.0),
            ("10 - distance - 1", 6.0),
            ("12 / distance / 2", 2.0),
            ("-distance ^ 2", -9.0),
            ("2 ^ distance ^ 2", 512.0),
            ("2 ** -1 + +1", 1.5),
            ("(1 + distance) × −2", -8.0),
            ("1e-1 * 5E1 + .5", 5.5),
            ("if(distance > 1 + 1, MAX(Forward, 0, -1), 1 / 0)", 0.0),
            ("abs(forward) * (forward <= -2) + sqrt(4) + ln(exp(1)) + min(1, 2)", 6.0),
        ] {
            assert_eq!(value(text), Some(expected), "{text}");
        }
        assert_eq!(["1 / 0", "sqrt(forward)", "max(0, ln(forward))"].map(value), [None; 3]);
    }

    #[test]
    fn a_name_may_have_dots_or_arguments_however_it_is_spaced() {
        let names = ["box.x", "mean(distance(box, goal) < 1)"];
        let formula = Formula::parse("Box.x * mean( distance(box,goal)<1 )", &names).unwrap();
        assert_eq!(formula.value(&[3.0, 0.5]), Some(1.5));
    }

    #[test]
    fn a_fault_is_named() {
        let (deep, long) = ("(".repeat(400), "1+".repeat(600));
        for (text, words) in [
            ("distanse", "did you mean \"distance\"?"),
            ("2 distance", "an operator is missing before \"distance\", at character 3"),
            ("distance > 1 or 2", "max(a, b) for \"or\""),
            ("max(1)", "max takes two or more"),
            ("sqr(4)", "did you mean \"sqrt\"?"),
            ("touching(a, (b)", "a \")\" is missing"),
            ("box.x", "world.measures"),
            ("(1 + 2", "a \")\" is missing"),
            ("0,5 * distance", "with a point"),
            ("distance *", "at the end"),
            ("1 < 2 < 3", "two comparisons"),
            ("", "at the end"),
            (&deep, "nests deeper than the limit of 64"),
            (&long, "at most 1000 characters"),
        ] {
            let fault = Formula::parse(text, &NAMES).unwrap_err();
            assert!(fault.contains(words), "{text}: {fault}");
        }
    }

    fn random(depth: u32, stream: &mut Stream) -> String {
        let forms = [
            "(A + B)",
            "(A - B)",
            "(A * B)",
            "(A / B)",
            "(A ^ B)",
            "(-A)",
            "ln(A)",
            "abs(A)",
            "min(A, B)",
            "max(A, B)",
            "if(A < B, A, B)",
        ];
        match depth {
            0 => stream.pick(&["distance", "forward", "0", "0.5", "3"]).to_owned(),
            _ => stream
                .pick(&forms)
                .replace('A', &random(depth - 1, stream))
                .replace('B', &random(depth - 1, stream)),
        }
    }

    #[test]
    fn what_is_said_never_to_be_negative_never_is() {
        let (stream, mut claims) = (&mut Seed::new(1).stream(), 0);
        for _ in 0..3000 {
            let text = random(stream.below(4) as u32, stream);
            let formula = Formula::parse(&text, &NAMES).unwrap();
            if formula.is_never_negative(&[true, false]) {
                let values = [stream.between(0.0, 4.0), stream.between(-4.0, 4.0)].map(f64::from);
                assert!(formula.value(&values).is_none_or(|it| it >= 0.0), "{text} at {values:?}");
                claims += 1;
            }
        }
        assert!(claims > 1000);
    }
}
