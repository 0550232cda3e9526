//! A tree of XML elements that remember where they were written, and its text.

use std::fmt::{self, Display};
use std::path::Path;
use std::sync::Arc;

use super::{Note, Result};

/// The deepest that elements may nest. The parser and the readers recurse, and must not run out of stack.
const DEEPEST: usize = 300;
/// The most elements in a file and all that it includes.
pub(super) const MOST_ELEMENTS: usize = 100_000;
const MOST_ATTRIBUTES: usize = 100;

/// An element. Neither format keeps anything that matters between tags.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub tag: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Node>,
    pub file: Arc<Path>,
    line: usize,
}

impl Node {
    pub(super) fn new(tag: &str) -> Self {
        let file = Path::new("").into();
        Self { tag: tag.to_owned(), attributes: Vec::new(), children: Vec::new(), file, line: 0 }
    }

    pub(super) fn with(mut self, attribute: &str, value: impl Display) -> Self {
        self.attributes.push((attribute.to_owned(), value.to_string()));
        self
    }

    pub(super) fn with_numbers(self, attribute: &str, numbers: &[f32]) -> Self {
        // Adding zero takes the sign off a negative zero.
        let words: Vec<String> = numbers.iter().map(|number| (number + 0.0).to_string()).collect();
        self.with(attribute, words.join(" "))
    }

    /// Adds an attribute of numbers, unless they are all zero.
    pub(super) fn with_nonzero(self, attribute: &str, numbers: &[f32]) -> Self {
        if numbers.iter().all(|&number| number == 0.0) { self } else { self.with_numbers(attribute, numbers) }
    }

    pub(super) fn with_children(mut self, children: impl IntoIterator<Item = Node>) -> Self {
        self.children.extend(children);
        self
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// The element's name, which is empty if it has none.
    pub(super) fn name(&self) -> &str {
        self.attribute("name").unwrap_or_default()
    }

    pub(super) fn all(&self, tag: &'static str) -> impl Iterator<Item = &Node> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    /// Counts the element and all its descendants.
    pub(super) fn count(&self) -> usize {
        1 + self.children.iter().map(Node::count).sum::<usize>()
    }

    pub(super) fn note(&self, message: impl Display) -> Note {
        // A value may hold a line break, and a message is one line.
        let message = format!("<{}>: {message}", self.tag).replace(char::is_control, " ");
        Note::new(&self.file, self.line, message)
    }

    pub(super) fn unsupported(&self) -> Note {
        if self.tag.contains(char::is_uppercase) {
            return self
                .note("this element is not known; those of MJCF and URDF are written without capitals");
        }
        self.note("this element is not supported here, and leaving it out could change the motion")
    }

    fn write(&self, writer: &mut quick_xml::Writer<Vec<u8>>) -> std::io::Result<()> {
        let attributes = self.attributes.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let element = writer.create_element(&self.tag).with_attributes(attributes);
        if self.children.is_empty() {
            return element.write_empty().map(drop);
        }
        element.write_inner_content(|it| self.children.iter().try_for_each(|child| child.write(it))).map(drop)
    }
}

impl Display for Node {
    fn fmt(&self, text: &mut fmt::Formatter) -> fmt::Result {
        let mut writer = quick_xml::Writer::new_with_indent(Vec::new(), b' ', 2);
        self.write(&mut writer).or(Err(fmt::Error))?;
        writeln!(text, "{}", String::from_utf8_lossy(writer.get_ref()))
    }
}

/// The root of a file, which is to lie within `depth` other elements.
pub(super) fn parse(text: &str, path: &Path, depth: usize) -> Result<Node> {
    let fault = |line, message| Note::new(path, line, message);
    let bare = without_comments(text, depth).map_err(|(at, why)| fault(text[..=at].lines().count(), why))?;
    let document = roxmltree::Document::parse(&bare).map_err(|error| {
        use roxmltree::Error::{UnclosedRootNode, UnexpectedEndOfStream};
        let is_cut_short = matches!(error, UnclosedRootNode | UnexpectedEndOfStream);
        let line = if is_cut_short { text.lines().count() } else { error.pos().row as usize };
        fault(line, format!("this is not well-formed XML: {error}"))
    })?;
    let breaks: Vec<usize> = bare.match_indices('\n').map(|(at, _)| at).collect();
    Ok(convert(document.root_element(), &path.into(), &breaks))
}

fn convert(element: roxmltree::Node, file: &Arc<Path>, breaks: &[usize]) -> Node {
    let name = element.tag_name();
    let is_macro = name.namespace().is_some_and(|space| element.lookup_prefix(space) == Some("xacro"));
    let attributes = element.attributes().filter(|attribute| attribute.namespace().is_none());
    let children = element.children().filter(roxmltree::Node::is_element);
    Node {
        tag: if is_macro { "xacro" } else { name.name() }.to_owned(),
        attributes: attributes.map(|it| (it.name().to_owned(), it.value().to_owned())).collect(),
        children: children.map(|child| convert(child, file, breaks)).collect(),
        file: file.clone(),
        line: 1 + breaks.partition_point(|&at| at < element.range().start),
    }
}

/// Keeps only the line breaks of comments and declarations, and holds the rest to the limits. MuJoCo takes `--` in a
/// comment and a declaration after one, and so people's files have them, though XML forbids both.
fn without_comments(text: &str, mut depth: usize) -> Result<String, (usize, String)> {
    let (mut bare, mut done, mut elements) = (String::with_capacity(text.len()), 0, 0);
    while let Some(at) = text[done..].find('<').map(|offset| done + offset) {
        bare.push_str(&text[done..at]);
        let rest = &text[at..];
        let through = |end: &str| rest.find(end).map_or(rest, |found| &rest[..found + end.len()]);
        let (piece, is_kept) = match rest.as_bytes() {
            [_, b'!', b'-', b'-', ..] => (through("-->"), false),
            [_, b'?', ..] => (through("?>"), false),
            [_, b'!', b'[', ..] => (through("]]>"), true),
            [_, b'!', ..] if through(">").contains('[') => {
                return Err((at, "a DOCTYPE that defines entities is not supported; write them out".into()));
            }
            [_, b'!', ..] => (through(">"), false),
            [_, b'/', ..] => {
                depth = depth.saturating_sub(1);
                (through(">"), true)
            }
            _ => {
                let (tag, attributes) = opening_tag(rest);
                (depth, elements) = (depth + usize::from(!tag.ends_with("/>")), elements + 1);
                check_limits(depth, elements, attributes).map_err(|why| (at, why))?;
                (tag, true)
            }
        };
        bare.extend(piece.chars().filter(|&letter| is_kept || letter == '\n'));
        done = at + piece.len();
    }
    Ok(bare + &text[done..])
}

/// The tag that a text begins with, and how many attributes it has.
fn opening_tag(text: &str) -> (&str, usize) {
    let (mut quote, mut attributes) = (None, 0);
    for (at, byte) in text.bytes().enumerate() {
        match (quote, byte) {
            (None, b'>') => return (&text[..=at], attributes),
            (None, b'"' | b'\'') => (quote, attributes) = (Some(byte), attributes + 1),
            // No value holds a `<`, so a quote is missing. The parser will say so.
            (_, b'<') if at > 0 => return (&text[..at], attributes),
            _ if quote == Some(byte) => quote = None,
            _ => {}
        }
    }
    (text, attributes)
}

fn check_limits(depth: usize, elements: usize, attributes: usize) -> Result<(), String> {
    if depth > DEEPEST {
        Err(format!("elements nest more than {DEEPEST} deep"))
    } else if elements > MOST_ELEMENTS {
        Err(format!("a file has at most {MOST_ELEMENTS} elements"))
    } else if attributes > MOST_ATTRIBUTES {
        Err(format!("an element has at most {MOST_ATTRIBUTES} attributes"))
    } else {
        Ok(())
    }
}
