//! Splits a BVH file into tokens.

use physics::Vec3A;

use super::{Channel, Fault};

/// Lengths and angles beyond this are taken for damage.
const LARGEST_NUMBER: f32 = 1e7;

/// The unread part of a text.
pub(super) struct Tokens<'a> {
    pub rest: &'a str,
    pub line: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn skip(&mut self) {
        let rest = self.rest.trim_start_matches(|it: char| it.is_whitespace() || it == ':');
        self.line += self.rest[..self.rest.len() - rest.len()].matches('\n').count();
        self.rest = rest;
    }

    /// Takes a token of at least one character, up to the first character that `ends` it.
    fn take(&mut self, ends: impl Fn(char) -> bool) -> Option<&'a str> {
        self.skip();
        let word;
        (word, self.rest) =
            self.rest.split_at_checked(self.rest.find(ends).unwrap_or(self.rest.len()).max(1))?;
        Some(word)
    }

    pub(super) fn next(&mut self) -> Option<&'a str> {
        self.take(|it| it.is_whitespace() || ":{}".contains(it))
    }

    /// Reads a name. It is the rest of the line, since some programs put spaces in names.
    pub(super) fn name(&mut self) -> Result<String, Fault> {
        match self.take(|it| "\n{}".contains(it)) {
            Some(name) if !"{}".contains(name) => Ok(name.split_whitespace().collect::<Vec<_>>().join(" ")),
            other => Err(self.unexpected(other, "a name")),
        }
    }

    pub(super) fn expect(&mut self, wanted: &str) -> Result<(), Fault> {
        match self.next() {
            Some(word) if word.eq_ignore_ascii_case(wanted) => Ok(()),
            other => Err(self.unexpected(other, wanted)),
        }
    }

    /// Reads a number. Only spaces separate numbers, so a comma can only be a decimal comma.
    pub(super) fn number(&mut self) -> Result<f32, Fault> {
        let word = self.next();
        let number = word.and_then(|it| it.replace(',', ".").parse::<f32>().ok());
        let number = number.filter(|it| it.abs() <= LARGEST_NUMBER);
        let number = number.ok_or_else(|| self.unexpected(word, "a number"))?;
        // Otherwise a skeleton could be too small to scale.
        Ok(if number.abs() < 1e-9 { 0.0 } else { number })
    }

    pub(super) fn offset(&mut self) -> Result<Vec3A, Fault> {
        self.expect("OFFSET")?;
        Ok(Vec3A::new(self.number()?, self.number()?, self.number()?))
    }

    pub(super) fn channels(&mut self) -> Result<Vec<Channel>, Fault> {
        let count = self.number()?;
        if !(0.0..=9.0).contains(&count) || count.fract() != 0.0 {
            return Err(self.fault(format!("a joint has 0 to 9 channels, not {count}")));
        }
        let channel = |_| {
            let word = self.next();
            let lower = word.unwrap_or_default().to_ascii_lowercase();
            match lower.split_at_checked(1).and_then(|(axis, kind)| Some(("xyz".find(axis)?, kind))) {
                Some((axis, "rotation")) => Ok(Channel::Rotation(axis)),
                Some((axis, "position")) => Ok(Channel::Position(axis)),
                Some((_, "scale")) => Ok(Channel::Scale),
                _ => Err(self.unexpected(word, "a channel, such as Xrotation")),
            }
        };
        (0..count as usize).map(channel).collect()
    }

    pub(super) fn fault(&self, why: impl Into<String>) -> Fault {
        (self.line, why.into())
    }

    pub(super) fn unexpected(&self, word: Option<&str>, wanted: &str) -> Fault {
        self.fault(match word {
            Some(word) => format!("expected {wanted}, and found {:?}", &word[..word.floor_char_boundary(40)]),
            None => format!("expected {wanted}, and the file is cut short"),
        })
    }
}
