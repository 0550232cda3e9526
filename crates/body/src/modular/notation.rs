//! A body in one line of text, such as `C(r: H B, b: H+ B-, l: H B)`. `docs/modular.md` explains the notation.

use std::fmt;
use std::iter::Peekable;
use std::str::Chars;

use base::{spelling, suggestion};
use indexmap::IndexMap;

use super::plan::{Module, ModuleKind, Plan, Roll, Slot, child_path};

impl Plan {
    /// The standard body of this name, or else the body that the text spells out.
    pub fn of_design(design: &str) -> Result<Self, String> {
        let designs: IndexMap<String, String> =
            toml::from_str(include_str!("../../kits/designs.toml")).expect("the standard bodies are tested");
        let names = || designs.keys().map(String::as_str);
        match spelling(design.trim(), names()) {
            Some(name) => Self::parse(&designs[name]),
            None if design.contains([' ', '(']) => Self::parse(design),
            None if let Some((name, kit @ ("v1" | "v2"))) = design.rsplit_once('_') => {
                Err(format!("write design = {name:?} and kit = {kit:?}"))
            }
            None => Err(format!("there is no design {design:?}; {}", suggestion(design, names()))),
        }
    }

    /// The body that a text spells out.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut parser = Parser { rest: text.chars().peekable(), read: 0, plan: Self::bare() };
        let whole = parser.expect('c', "a design begins with its core, C").and_then(|()| parser.children(""));
        let whole =
            whole.and_then(|()| parser.peek().map_or(Ok(()), |it| Err(format!("{it:?} is out of place"))));
        whole
            .map(|()| parser.plan)
            .map_err(|why| format!("after {} characters of the design: {why}", parser.read))
    }

    fn write_from(&self, path: &str, out: &mut fmt::Formatter) -> fmt::Result {
        let Module { kind, roll } = self.0[path];
        out.write_str(&kind.name()[..1].to_uppercase())?;
        match roll.degrees() {
            0 => {}
            90 => out.write_str("+")?,
            270 => out.write_str("-")?,
            degrees => write!(out, "{degrees}")?,
        }
        let slots = Vec::from_iter(self.filled_slots(path));
        if slots == [Slot::Front] {
            out.write_str(" ")?;
            return self.write_from(&child_path(path, Slot::Front), out);
        }
        for (index, &slot) in slots.iter().enumerate() {
            write!(out, "{}{}: ", if index == 0 { "(" } else { ", " }, slot.letter())?;
            self.write_from(&child_path(path, slot), out)?;
        }
        out.write_str(if slots.is_empty() { "" } else { ")" })
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.write_from("", out)
    }
}

/// Reads by recursive descent, which goes no deeper than a body has modules.
struct Parser<'a> {
    rest: Peekable<Chars<'a>>,
    /// How many characters have been read.
    read: usize,
    plan: Plan,
}

impl Parser<'_> {
    fn next_if(&mut self, test: impl Fn(&char) -> bool) -> Option<char> {
        self.rest.next_if(test).inspect(|_| self.read += 1)
    }

    /// The next character that is not a space, in lower case.
    fn peek(&mut self) -> Option<char> {
        while self.next_if(|it| it.is_whitespace()).is_some() {}
        self.rest.peek().map(char::to_ascii_lowercase)
    }

    /// Reads a character, if it is the next.
    fn accept(&mut self, wanted: char) -> bool {
        self.peek() == Some(wanted) && self.next_if(|_| true).is_some()
    }

    fn expect(&mut self, wanted: char, otherwise: &str) -> Result<(), String> {
        self.accept(wanted).then_some(()).ok_or_else(|| otherwise.into())
    }

    /// Reads whatever sits on a module: a list in brackets, a module on its front, or nothing.
    fn children(&mut self, path: &str) -> Result<(), String> {
        if !self.accept('(') {
            let has_child = self.peek().is_some_and(|it| !",)".contains(it));
            return if has_child { self.module(path, Slot::Front) } else { Ok(()) };
        }
        loop {
            let slot = Slot::ALL.into_iter().find(|slot| self.accept(slot.letter()));
            let slot = slot.ok_or("a slot must come next: f, r, b, l, t or u")?;
            self.expect(':', "a colon must follow a slot's letter")?;
            self.module(path, slot)?;
            if !self.accept(',') {
                return self.expect(')', "a comma or a closing bracket must come next");
            }
        }
    }

    fn module(&mut self, parent: &str, slot: Slot) -> Result<(), String> {
        let kind =
            [('b', ModuleKind::Brick), ('h', ModuleKind::Hinge)].into_iter().find(|it| self.accept(it.0));
        let (_, kind) = kind.ok_or("a module must come next: B for a brick, or H for a hinge")?;
        let module = Module { kind, roll: self.roll()? };
        let path = self.plan.attach(parent, slot, module)?;
        self.children(&path)
    }

    /// Reads a sign alone for a quarter turn, or a number of degrees, or nothing.
    fn roll(&mut self) -> Result<Roll, String> {
        let sign = [('+', 1), ('-', -1), ('−', -1)].into_iter().find(|it| self.accept(it.0)).map(|it| it.1);
        let digits = String::from_iter(std::iter::from_fn(|| self.next_if(char::is_ascii_digit)));
        let degrees = if digits.is_empty() {
            Some(90 * sign.unwrap_or(0))
        } else {
            digits.parse().ok().map(|it: i32| it * sign.unwrap_or(1))
        };
        degrees.and_then(Roll::of_degrees).ok_or_else(|| "a roll is +, -, or a multiple of 45 degrees".into())
    }
}
