//! Trees as S-expressions, such as `(ifltz (- t 0.5) s3 -1)`.

use std::iter::Peekable;

use base::suggestion;

use super::tree::{LARGEST_VALUE, Node, Operator, Tree};
use super::{DEEPEST, MOST_NODES};

const TIME: &str = "t";
/// Messages quote no more of a word.
const LONGEST_QUOTE: usize = 40;

/// What expressions call the sensors. Each can also be called by number, from `s0`; the default knows only those names.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary(Vec<String>);

impl Vocabulary {
    /// The vocabulary for these sensors. A name that could be misread, or that is taken, gives way to the numbered name.
    pub fn of(sensors: &[String]) -> Self {
        let mut known = Self::default();
        for (index, name) in sensors.iter().enumerate() {
            let name = name.replace(|it: char| !(it.is_alphanumeric() || ".-".contains(it)), "_");
            let is_free = !name.is_empty()
                && number(&name).is_none()
                && operator(&name).is_none()
                && known.variable(&name).is_none();
            known.0.push(if is_free { name } else { format!("s{index}") });
        }
        known
    }

    /// The sensors' names, in order.
    pub fn names(&self) -> &[String] {
        &self.0
    }

    /// Writes a tree on one line.
    pub fn print(&self, tree: &Tree) -> String {
        tree.fold(|node, arguments: Vec<String>| match node {
            Node::Call(operator) => format!("({} {})", operator.symbol(), arguments.join(" ")),
            Node::Constant(value) => value.to_string(),
            Node::Time => TIME.into(),
            Node::Sensor(index) => self.0.get(index).cloned().unwrap_or_else(|| format!("s{index}")),
        })
    }

    /// Reads trees that follow one another, or a list of trees. Case does not matter, since Lisp prints in capitals.
    pub fn parse(&self, text: &str) -> Result<Vec<Tree>, String> {
        let mut start = tokens(text).map(|token| token.1);
        let begins_tree = |word: &str| word == "(" || number(word).is_some() || self.variable(word).is_some();
        let is_list = start.next() == Some("(") && start.next().is_some_and(begins_tree);
        let mut parser = Parser { vocabulary: self, tokens: tokens(text).peekable(), nodes: Vec::new() };
        parser.trees(is_list).map_err(|(offset, why)| match offset {
            Some(offset) => format!("at character {}: {why}", text[..offset].chars().count() + 1),
            None => why,
        })
    }

    fn variable(&self, word: &str) -> Option<Node> {
        let word = word.to_lowercase();
        let numbered = word.strip_prefix('s').and_then(|digits| digits.parse::<u16>().ok()).map(usize::from);
        let sensor = numbered.or_else(|| self.0.iter().position(|name| name.to_lowercase() == word));
        if word == TIME { Some(Node::Time) } else { sensor.map(Node::Sensor) }
    }
}

impl From<Tree> for String {
    fn from(tree: Tree) -> Self {
        Vocabulary::default().print(&tree)
    }
}

impl TryFrom<String> for Tree {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let trees = <[Self; 1]>::try_from(Vocabulary::default().parse(&text)?);
        trees.map(|[tree]| tree).map_err(|trees| format!("a text holds one tree, not {}", trees.len()))
    }
}

/// A bracket or a word, after its offset in bytes.
type Token<'a> = (usize, &'a str);
/// The offset of an error, unless the text has ended, and its message.
type Fault = (Option<usize>, String);

fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let offset = text.len() - rest.len();
        let length = rest.find(|it: char| it.is_whitespace() || "()".contains(it)).unwrap_or(rest.len());
        let token;
        (token, rest) = rest.split_at_checked(length.max(1))?;
        Some((offset, token))
    })
}

struct Parser<'a, Tokens: Iterator> {
    vocabulary: &'a Vocabulary,
    tokens: Peekable<Tokens>,
    /// The nodes of the tree that is being read.
    nodes: Vec<Node>,
}

impl<'a, Tokens: Iterator<Item = Token<'a>>> Parser<'a, Tokens> {
    fn trees(&mut self, is_list: bool) -> Result<Vec<Tree>, Fault> {
        self.tokens.next_if(|_| is_list);
        let mut trees = Vec::new();
        while self.has_more() {
            self.expression(0)?;
            trees.push(Tree(std::mem::take(&mut self.nodes)));
        }
        if is_list {
            self.token()?;
        }
        match self.tokens.next() {
            Some((offset, ")")) => Err((Some(offset), "this \")\" closes nothing".into())),
            Some((offset, _)) => Err((Some(offset), "something follows the list of trees".into())),
            None => Ok(trees),
        }
    }

    fn has_more(&mut self) -> bool {
        self.tokens.peek().is_some_and(|token| token.1 != ")")
    }

    fn token(&mut self) -> Result<Token<'a>, Fault> {
        self.tokens.next().ok_or((None, "a \")\" is missing at the end".into()))
    }

    fn expression(&mut self, depth: usize) -> Result<(), Fault> {
        let (offset, word) = self.token()?;
        let here = |why: String| (Some(offset), why);
        if self.nodes.len() == MOST_NODES {
            return Err(here(format!("no tree has more than {MOST_NODES} nodes")));
        }
        if word != "(" {
            self.nodes.push(self.terminal(word).map_err(here)?);
            return Ok(());
        }
        if depth == DEEPEST {
            return Err(here(format!("no tree nests more than {DEEPEST} deep")));
        }
        let (_, name) = self.token()?;
        let operator = operator(name).ok_or_else(|| {
            let symbols = Operator::ALL.map(Operator::symbol).join(" ");
            here(format!("{} is no operator; those are {symbols}", quoted(name)))
        })?;
        self.nodes.push(Node::Call(operator));
        let mut given = 0;
        while self.has_more() {
            self.expression(depth + 1)?;
            given += 1;
        }
        self.token()?;
        match operator.arity() {
            arity if arity == given => Ok(()),
            1 => Err(here(format!("{} takes 1 argument, not {given}", quoted(name)))),
            arity => Err(here(format!("{} takes {arity} arguments, not {given}", quoted(name)))),
        }
    }

    fn terminal(&self, word: &str) -> Result<Node, String> {
        match number(word) {
            Some(value) if value.abs() <= LARGEST_VALUE => Ok(Node::Constant(value)),
            Some(_) => Err(format!("{} is no number within ±{LARGEST_VALUE:e}", quoted(word))),
            None if operator(word).is_some() => Err(format!("{} needs a \"(\" before it", quoted(word))),
            None => self.vocabulary.variable(word).ok_or_else(|| {
                let names = self.vocabulary.0.iter().map(String::as_str).chain([TIME, "s0"]);
                let hint = suggestion(&word[..word.floor_char_boundary(LONGEST_QUOTE)], names);
                format!("{} is neither a number nor a sensor; {hint}", quoted(word))
            }),
        }
    }
}

fn operator(word: &str) -> Option<Operator> {
    Operator::ALL.into_iter().find(|operator| operator.symbol().eq_ignore_ascii_case(word))
}

/// Lisp also writes `1.5d0`, `1.5f0` and `3/2`.
fn number(word: &str) -> Option<f32> {
    let plain = |text: &str| text.replace(['d', 'D', 'f', 'F'], "e").parse::<f32>().ok();
    word.split_once('/').map_or_else(|| plain(word), |(above, below)| Some(plain(above)? / plain(below)?))
}

fn quoted(word: &str) -> String {
    format!("{:?}", &word[..word.floor_char_boundary(LONGEST_QUOTE)])
}
