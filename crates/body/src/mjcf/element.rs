//! One XML element, read strictly: an attribute that nobody asks for is an error, never dropped.

use std::cell::RefCell;

use base::suggestion;
use physics::{Pose, Quat, Vec3A};
use roxmltree::Node;

use super::Error;

/// Attributes that have no effect on motion.
const COSMETIC: [&str; 6] = ["name", "rgba", "material", "group", "user", "model"];

/// No quantity of a sensible scene is larger, and products of such numbers still fit an `f32`.
const LARGEST: f64 = 1e9;

pub(super) struct Element<'a> {
    node: Node<'a, 'a>,
    asked: RefCell<Vec<&'static str>>,
}

impl<'a> Element<'a> {
    pub(super) fn new(node: Node<'a, 'a>) -> Self {
        Self { node, asked: RefCell::default() }
    }

    pub(super) fn tag(&self) -> &'a str {
        self.node.tag_name().name()
    }

    pub(super) fn children(&self) -> impl DoubleEndedIterator<Item = Element<'a>> + use<'a> {
        self.node.children().filter(Node::is_element).map(Element::new)
    }

    pub(super) fn error(&self, message: impl AsRef<str>) -> Error {
        let line = self.node.document().text_pos_at(self.node.range().start).row as usize;
        Error { line, message: format!("<{}>: {}", self.tag(), message.as_ref()) }
    }

    pub(super) fn unsupported(&self) -> Error {
        self.error("this element is not supported here, and leaving it out could change the motion")
    }

    pub(super) fn text(&self, attribute: &'static str) -> Option<&'a str> {
        self.asked.borrow_mut().push(attribute);
        self.node.attribute(attribute)
    }

    /// One of some words; the first is the default.
    pub(super) fn choice(
        &self,
        attribute: &'static str,
        choices: &[&'static str],
    ) -> Result<&'static str, Error> {
        let Some(word) = self.text(attribute) else { return Ok(choices[0]) };
        choices.iter().copied().find(|&choice| choice == word.trim()).ok_or_else(|| {
            self.error(format!(
                "{attribute}=\"{word}\" is not supported; {}",
                suggestion(word, choices.iter().copied())
            ))
        })
    }

    /// From `least` to `most` numbers; none if the attribute is absent.
    pub(super) fn numbers(
        &self,
        attribute: &'static str,
        least: usize,
        most: usize,
    ) -> Result<Vec<f64>, Error> {
        let Some(text) = self.text(attribute) else { return Ok(Vec::new()) };
        let parse = |word: &str| word.parse().ok().filter(|number: &f64| number.abs() <= LARGEST);
        let numbers: Option<Vec<f64>> = text.split_whitespace().map(parse).collect();
        numbers.filter(|it| (least..=most).contains(&it.len())).ok_or_else(|| {
            let wanted = match (least, most) {
                (1, 1) => "a number".to_owned(),
                _ if least == most => format!("{least} numbers with spaces between them"),
                _ => format!("{least} to {most} numbers with spaces between them"),
            };
            self.error(format!(
                "{attribute}=\"{text}\" must be {wanted}, written like 0.25 and at most {LARGEST:e}"
            ))
        })
    }

    pub(super) fn array<const N: usize>(&self, attribute: &'static str) -> Result<Option<[f32; N]>, Error> {
        let numbers = <[f64; N]>::try_from(self.numbers(attribute, N, N)?);
        Ok(numbers.ok().map(|numbers| numbers.map(|number| number as f32)))
    }

    pub(super) fn number(&self, attribute: &'static str) -> Result<Option<f32>, Error> {
        Ok(self.array(attribute)?.map(|[number]| number))
    }

    /// A number that is not negative.
    pub(super) fn amount(&self, attribute: &'static str) -> Result<Option<f32>, Error> {
        match self.number(attribute)? {
            Some(number) if number < 0.0 => Err(self.error(format!("{attribute} must not be negative"))),
            amount => Ok(amount),
        }
    }

    pub(super) fn vector(&self, attribute: &'static str) -> Result<Option<Vec3A>, Error> {
        Ok(self.array(attribute)?.map(Vec3A::from))
    }

    /// A range, if `switch` turns it on. By default a range that is given is on.
    pub(super) fn limits(
        &self,
        attribute: &'static str,
        switch: &'static str,
    ) -> Result<Option<[f32; 2]>, Error> {
        match (self.choice(switch, &["auto", "true", "false"])?, self.array(attribute)?) {
            ("false", _) | ("auto", None | Some([0.0, 0.0])) => Ok(None),
            (_, Some([least, most])) if least < most => Ok(Some([least, most])),
            _ => Err(self.error(format!("{attribute} must go from a lower number to a higher"))),
        }
    }

    pub(super) fn pose(&self) -> Result<Pose, Error> {
        let [w, x, y, z] = self.array("quat")?.unwrap_or([1.0, 0.0, 0.0, 0.0]);
        let rotation = Quat::from_xyzw(x, y, z, w);
        if rotation.length() < 1e-9 {
            return Err(self.error("quat must not be zero"));
        }
        Ok(Pose::from_parts(self.vector("pos")?.unwrap_or_default(), rotation.normalize()))
    }

    /// Accepts attributes that change nothing here.
    pub(super) fn ignore(&self, attributes: &[&'static str]) {
        self.asked.borrow_mut().extend(attributes);
    }

    /// Fails if an attribute was neither read nor ignored.
    pub(super) fn finish(&self) -> Result<(), Error> {
        let asked = self.asked.borrow();
        let mut names = self.node.attributes().map(|attribute| attribute.name());
        match names.find(|name| !asked.contains(name) && !COSMETIC.contains(name)) {
            Some(name) => {
                let hint = suggestion(name, asked.iter().copied());
                Err(self.error(format!("the attribute \"{name}\" is not supported; {hint}")))
            }
            None => Ok(()),
        }
    }
}
