//! One XML element, read strictly: an attribute that nobody asks for is an error, never dropped.

use std::cell::RefCell;
use std::fmt::Display;

use base::is_typo;
use physics::Vec3A;

use super::xml::Node;
use super::{Note, Result};

/// Attributes that have no effect on motion.
const COSMETIC: [&str; 7] = ["name", "rgba", "material", "group", "user", "model", "castshadow"];

/// No quantity of a sensible scene is larger, and products of such numbers still fit an `f32`.
const LARGEST: f64 = 1e9;

pub(super) struct Element<'a> {
    pub node: &'a Node,
    /// The element's defaults, the most general first, and then the element itself.
    layers: Vec<&'a Node>,
    asked: RefCell<Vec<&'static str>>,
}

impl<'a> Element<'a> {
    pub(super) fn new(node: &'a Node) -> Self {
        Self::over([], node)
    }

    /// An element that takes the attributes that it lacks from `defaults`.
    pub(super) fn over(defaults: impl IntoIterator<Item = &'a Node>, node: &'a Node) -> Self {
        Self { node, layers: defaults.into_iter().chain([node]).collect(), asked: RefCell::default() }
    }

    /// The element's defaults and then the element, each as an element of its own.
    pub(super) fn layers(&self) -> impl Iterator<Item = Element<'a>> {
        self.layers.iter().map(|layer| Element::new(layer))
    }

    pub(super) fn tag(&self) -> &'a str {
        &self.node.tag
    }

    pub(super) fn error(&self, message: impl Display) -> Note {
        self.node.note(message)
    }

    /// The last layer that has any of these attributes.
    pub(super) fn source(&self, attributes: &[&'static str]) -> Option<&'a Node> {
        self.ignore(attributes);
        self.layers.iter().copied().rfind(|layer| attributes.iter().any(|it| layer.attribute(it).is_some()))
    }

    /// A note on an attribute, at the line where that was written.
    pub(super) fn about(&self, attribute: &'static str, message: impl Display) -> Note {
        self.source(&[attribute]).unwrap_or(self.node).note(message)
    }

    pub(super) fn text(&self, attribute: &'static str) -> Option<&'a str> {
        self.source(&[attribute])?.attribute(attribute)
    }

    pub(super) fn required(&self, attribute: &'static str) -> Result<&'a str> {
        self.text(attribute).ok_or_else(|| self.lacks(attribute))
    }

    pub(super) fn lacks(&self, attribute: &str) -> Note {
        self.error(format!("the attribute \"{attribute}\" is missing"))
    }

    /// Reads one of the words in `choices`. The first is the default.
    pub(super) fn choice(&self, attribute: &'static str, choices: &[&'static str]) -> Result<&'static str> {
        let Some(word) = self.text(attribute) else { return Ok(choices[0]) };
        choices.iter().copied().find(|&choice| choice == word.trim()).ok_or_else(|| {
            self.about(attribute, format!("{attribute}=\"{word}\" is not supported{}", hint(word, choices)))
        })
    }

    /// Reads from `least` to `most` numbers; none if the attribute is absent. A short list keeps the end of its default.
    pub(super) fn numbers(&self, attribute: &'static str, least: usize, most: usize) -> Result<Vec<f64>> {
        self.ignore(&[attribute]);
        let mut numbers = Vec::new();
        for layer in &self.layers {
            let Some(text) = layer.attribute(attribute) else { continue };
            // PyBullet reads "1, 2, 3" too. In "0,5" the comma is more likely a decimal mark, so that is refused.
            let parse = |word: &str| {
                word.trim_end_matches(',').parse().ok().filter(|number: &f64| number.abs() <= LARGEST)
            };
            let own: Option<Vec<f64>> = text.split_whitespace().map(parse).collect();
            let own = own.filter(|it| (least..=most).contains(&it.len())).ok_or_else(|| {
                let wanted = match (least, most) {
                    (1, 1) => "a number".to_owned(),
                    (_, usize::MAX) => "numbers with spaces between them".to_owned(),
                    _ if least == most => format!("{least} numbers with spaces between them"),
                    _ => format!("{least} to {most} numbers with spaces between them"),
                };
                let hint = if text.contains("${") || text.contains("$(") {
                    "; run xacro on the file first"
                } else {
                    ""
                };
                let text = &text[..text.floor_char_boundary(100)];
                layer.note(format!(
                    "{attribute}=\"{text}\" must be {wanted}, written like 0.25 and at most {LARGEST:e}{hint}"
                ))
            })?;
            numbers.splice(..own.len().min(numbers.len()), own);
        }
        Ok(numbers)
    }

    pub(super) fn array<const N: usize>(&self, attribute: &'static str) -> Result<Option<[f32; N]>> {
        let numbers = <[f64; N]>::try_from(self.numbers(attribute, N, N)?);
        Ok(numbers.ok().map(|numbers| numbers.map(|number| number as f32)))
    }

    pub(super) fn number(&self, attribute: &'static str) -> Result<Option<f32>> {
        Ok(self.array(attribute)?.map(|[number]| number))
    }

    /// Reads a number that is not negative.
    pub(super) fn amount(&self, attribute: &'static str) -> Result<Option<f32>> {
        match self.number(attribute)? {
            Some(number) if number < 0.0 => {
                Err(self.about(attribute, format!("{attribute} must not be negative")))
            }
            amount => Ok(amount),
        }
    }

    pub(super) fn vector(&self, attribute: &'static str) -> Result<Option<Vec3A>> {
        Ok(self.array(attribute)?.map(Vec3A::from))
    }

    /// Normalises a vector that an attribute gave.
    pub(super) fn direction(&self, attribute: &'static str, vector: Vec3A) -> Result<Vec3A> {
        vector.try_normalize().ok_or_else(|| self.about(attribute, format!("{attribute} gives no direction")))
    }

    /// Reads a range, if `switch` turns it on. By default a range that is given is on.
    pub(super) fn limits(&self, attribute: &'static str, switch: &'static str) -> Result<Option<[f32; 2]>> {
        match (self.choice(switch, &["auto", "true", "false"])?, self.array(attribute)?) {
            ("false", _) | ("auto", None) => Ok(None),
            ("auto", Some([least, most])) if least == most => Ok(None),
            (_, Some([least, most])) if least < most => Ok(Some([least, most])),
            _ => Err(self.about(attribute, format!("{attribute} must go from a lower number to a higher"))),
        }
    }

    /// Whether an attribute has any number but zero.
    pub(super) fn is_nonzero(&self, attribute: &'static str) -> Result<bool> {
        Ok(self.numbers(attribute, 1, 10)?.iter().any(|&number| number != 0.0))
    }

    /// Accepts attributes that are not supported, as long as they are zero.
    pub(super) fn only_zero(&self, attributes: &[&'static str]) -> Result<()> {
        Note::all(attributes.iter().filter_map(|&attribute| match self.is_nonzero(attribute) {
            Ok(is_nonzero) => {
                is_nonzero.then(|| self.about(attribute, format!("{attribute} is not supported")))
            }
            Err(fault) => Some(fault),
        }))
    }

    /// Accepts attributes that change nothing here.
    pub(super) fn ignore(&self, attributes: &[&'static str]) {
        let mut asked = self.asked.borrow_mut();
        for attribute in attributes {
            if !asked.contains(attribute) {
                asked.push(attribute);
            }
        }
    }

    /// Fails if an attribute was neither read nor ignored.
    pub(super) fn finish_attributes(&self) -> Result<()> {
        let asked = self.asked.borrow();
        let unread = self
            .layers
            .iter()
            .flat_map(|layer| layer.attributes.iter().map(move |it| (layer, it.0.as_str())));
        let unread = unread.filter(|(_, name)| !asked.contains(name) && !COSMETIC.contains(name));
        Note::all(unread.map(|(layer, name)| {
            layer.note(format!("the attribute \"{name}\" is not supported{}", hint(name, &asked)))
        }))
    }

    /// Fails if an attribute was neither read nor ignored, or if the element has a child.
    pub(super) fn finish(&self) -> Result<()> {
        self.finish_attributes()?;
        self.node.children.first().map_or(Ok(()), |child| Err(child.unsupported()))
    }
}

/// The end of a message, if `word` is a slip for one of the `known` words. Any other word would describe another robot.
pub(super) fn hint(word: &str, known: &[&str]) -> String {
    known
        .iter()
        .find(|it| is_typo(word.trim(), it))
        .map_or(String::new(), |it| format!("; did you mean \"{it}\"?"))
}
