//! Reads a formula by precedence climbing.

use super::Operation::*;
use super::{Operation, Reference, Term};

const LONGEST: usize = 1000;
const DEEPEST: usize = 64;

/// How tightly operators hold their operands.
const COMPARISON: u8 = 1;
const SIGN: u8 = 4;
/// The longer spellings come first. Word processors put the last three in place of the plain ones.
const OPERATORS: [(&str, Operation, u8); 13] = [
    ("<=", AtMost, COMPARISON),
    (">=", AtLeast, COMPARISON),
    ("<", Less, COMPARISON),
    (">", Greater, COMPARISON),
    ("**", Power, 5),
    ("^", Power, 5),
    ("+", Add, 2),
    ("-", Subtract, 2),
    ("*", Multiply, 3),
    ("/", Divide, 3),
    ("−", Subtract, 2),
    ("–", Subtract, 2),
    ("×", Multiply, 3),
];
/// Each with its number of arguments. With none, it takes two or more.
pub(super) const FUNCTIONS: [(&str, Operation, Option<usize>); 7] = [
    ("abs", Abs, Some(1)),
    ("sqrt", Sqrt, Some(1)),
    ("exp", Exp, Some(1)),
    ("ln", Ln, Some(1)),
    ("min", Min, None),
    ("max", Max, None),
    ("if", If, Some(3)),
];

type Resolver<'a> = &'a mut dyn FnMut(&Reference) -> Result<usize, String>;

struct Parser<'a, 'r> {
    text: &'a str,
    rest: &'a str,
    resolve: Resolver<'r>,
}

pub(super) fn parse(text: &str, resolve: Resolver) -> Result<Term, String> {
    if text.chars().count() > LONGEST {
        return Err(format!("a formula has at most {LONGEST} characters"));
    }
    let mut parser = Parser { text, rest: text.trim_start(), resolve };
    let term = parser.expression(0, 0)?;
    match parser.rest.chars().next() {
        None => Ok(term),
        Some(',') => Err(parser.fault("write decimals with a point; an operator is missing")),
        Some(')') => Err(parser.fault("a \"(\" is missing")),
        _ if ["and ", "or ", "&", "|"].iter().any(|it| parser.rest.starts_with(it)) => {
            Err(parser.fault("write (a) * (b) for \"and\", and max(a, b) for \"or\"; an operator is missing"))
        }
        Some(_) => Err(parser.fault("an operator is missing")),
    }
}

impl<'a> Parser<'a, '_> {
    /// Operands, joined by operators that hold more tightly than `least`.
    fn expression(&mut self, least: u8, depth: usize) -> Result<Term, String> {
        if depth > DEEPEST {
            return Err(format!("the formula nests deeper than the limit of {DEEPEST}"));
        }
        let (mut left, mut has_compared) = (self.operand(depth)?, false);
        while let Some((spelling, operation, grip)) = self.operator().filter(|it| it.2 > least) {
            if grip == COMPARISON && std::mem::replace(&mut has_compared, true) {
                return Err(
                    self.fault("to join two comparisons, write (a < b) * (b < c); a bracket is missing")
                );
            }
            self.take(spelling.len());
            let right = self.expression(if operation == Power { SIGN } else { grip }, depth + 1)?;
            left = Term::Apply(operation, vec![left, right]);
        }
        Ok(left)
    }

    fn operator(&self) -> Option<(&'static str, Operation, u8)> {
        OPERATORS.into_iter().find(|operator| self.rest.starts_with(operator.0))
    }

    fn operand(&mut self, depth: usize) -> Result<Term, String> {
        if let Some((spelling, sign @ (Add | Subtract), _)) = self.operator() {
            self.take(spelling.len());
            let term = self.expression(SIGN, depth + 1)?;
            return Ok(if sign == Add { term } else { Term::Apply(Negate, vec![term]) });
        }
        if self.skip('(') {
            return self.expression(0, depth + 1).and_then(|term| self.close().and(Ok(term)));
        }
        if self.rest.starts_with(|it: char| it.is_ascii_digit() || it == '.') {
            let number = |end: usize| Some((end, self.rest.get(..end)?.parse::<f64>().ok()?));
            let (end, number) = (1..=self.rest.len())
                .rev()
                .find_map(number)
                .ok_or_else(|| self.fault("a digit is missing"))?;
            self.take(end);
            return Ok(Term::Number(number));
        }
        match self.word() {
            "" => Err(self.fault("a number or a name is missing")),
            word => {
                self.take(word.len());
                if self.skip('(') { self.call(word, depth) } else { self.reference(word, Vec::new()) }
            }
        }
    }

    fn reference(&mut self, name: &str, arguments: Vec<&str>) -> Result<Term, String> {
        (self.resolve)(&Reference { name, arguments }).map(Term::Name)
    }

    /// The text of each argument, up to the bracket that closes a call.
    fn raw_arguments(&mut self) -> Result<Vec<&'a str>, String> {
        let (rest, mut arguments, mut start, mut depth) = (self.rest, Vec::new(), 0, 0);
        for (at, mark) in rest.char_indices() {
            match (mark, depth) {
                (',' | ')', 0) => arguments.push(rest[std::mem::replace(&mut start, at + 1)..at].trim()),
                ('(', _) => depth += 1,
                _ => {}
            }
            if mark == ')' && depth == 0 {
                self.take(start);
                return Ok(arguments);
            }
            depth -= usize::from(mark == ')');
        }
        Err("a \")\" is missing at the end".into())
    }

    fn call(&mut self, word: &str, depth: usize) -> Result<Term, String> {
        let Some((name, operation, arity)) = FUNCTIONS.into_iter().find(|it| it.0.eq_ignore_ascii_case(word))
        else {
            let arguments = self.raw_arguments()?;
            return self.reference(word, arguments);
        };
        let mut terms = vec![self.expression(0, depth + 1)?];
        while self.skip(',') {
            terms.push(self.expression(0, depth + 1)?);
        }
        self.close()?;
        match (arity, terms.len()) {
            (None, 1) => Err(format!("{name} takes two or more values; over a trial, use least or greatest")),
            (Some(wanted), given) if wanted != given => {
                Err(format!("{name} takes {wanted}, not {given} values"))
            }
            _ => Ok(Term::Apply(operation, terms)),
        }
    }

    fn close(&mut self) -> Result<(), String> {
        if self.skip(')') { Ok(()) } else { Err(self.fault("a \")\" is missing")) }
    }

    fn word(&self) -> &'a str {
        self.rest.split(|it: char| !it.is_alphanumeric() && !"_.".contains(it)).next().unwrap_or_default()
    }

    fn skip(&mut self, mark: char) -> bool {
        self.rest.starts_with(mark).then(|| self.take(1)).is_some()
    }

    fn take(&mut self, bytes: usize) {
        self.rest = self.rest[bytes..].trim_start();
    }

    fn fault(&self, what: &str) -> String {
        let Some(next) = self.rest.chars().next() else { return format!("{what} at the end") };
        let next = if self.word().is_empty() { next.to_string() } else { self.word().to_owned() };
        let place = self.text.chars().count() - self.rest.chars().count() + 1;
        format!("{what} before {next:?}, at character {place}")
    }
}
