//! What a formula may name, beyond its own grammar.

use std::fmt;

use super::parse::FUNCTIONS;
use crate::{is_like, suggestion};

/// A name such as `energy` or `box.x`, or a call such as `touching(robot, box)` whose function is not arithmetic.
#[derive(Clone, Debug)]
pub struct Reference<'a> {
    /// The name, with any dots, or the function's name.
    pub name: &'a str,
    /// The text of each argument. A plain name has none.
    pub arguments: Vec<&'a str>,
}

impl Reference<'_> {
    /// Whether the reference is one word.
    pub fn is_plain(&self) -> bool {
        self.arguments.is_empty() && !self.name.contains('.')
    }

    /// Whether some text is this reference, whatever its spaces and its letter case.
    pub fn is(&self, text: &str) -> bool {
        let squeezed = |text: &str| text.to_lowercase().replace(char::is_whitespace, "");
        squeezed(text) == squeezed(&self.to_string())
    }

    /// The index of the reference among some names.
    pub fn index_among(&self, names: &[&str]) -> Result<usize, String> {
        names.iter().position(|name| self.is(name)).ok_or_else(|| match self.name {
            name if self.is_plain() => {
                format!("there is no measure \"{name}\"; {}", suggestion(name, names.iter().copied()))
            }
            name if !self.arguments.is_empty() && FUNCTIONS.iter().any(|it| is_like(name, it.0)) => {
                self.unknown_function(&[])
            }
            _ => format!(
                "there is no measure \"{self}\"; in a world of rigid bodies, define it in world.measures, and use its name"
            ),
        })
    }

    /// The error for a call of a function that is neither arithmetic nor among the `others`.
    pub fn unknown_function(&self, others: &[&str]) -> String {
        let known = FUNCTIONS.iter().map(|it| it.0).chain(others.iter().copied());
        format!("there is no function \"{}\"; {}", self.name, suggestion(self.name, known))
    }
}

impl fmt::Display for Reference<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let tidy = |text: &&str| Vec::from_iter(text.split_whitespace()).join(" ");
        match Vec::from_iter(self.arguments.iter().map(tidy)).join(", ") {
            _ if self.arguments.is_empty() => formatter.write_str(self.name),
            arguments => write!(formatter, "{}({arguments})", self.name),
        }
    }
}
