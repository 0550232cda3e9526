//! Reads `<default>`: classes, which supply the attributes that elements leave out.

use std::collections::BTreeMap;

use super::named;
use crate::exchange::Result;
use crate::exchange::element::Element;
use crate::exchange::xml::Node;

/// The class of an element that is given no other.
pub(super) const MAIN: &str = "main";
/// The most defaults in one class and all the classes that it inherits from.
const MOST_DEFAULTS: usize = 200;

/// Each class, with its own defaults after those that it inherits.
pub(super) struct Classes<'a>(BTreeMap<&'a str, Vec<&'a Node>>);

/// Elements of one family share their defaults. Elements of no family are cosmetic, or are refused where they are used.
fn family(tag: &str) -> Option<&str> {
    match tag {
        "geom" | "joint" | "mesh" | "site" | "pair" | "equality" => Some(tag),
        "tendon" | "fixed" | "spatial" => Some("tendon"),
        "general" | "motor" | "position" | "velocity" => Some("actuator"),
        "intvelocity" | "damper" | "cylinder" | "muscle" | "adhesion" | "dcmotor" => Some("actuator"),
        _ => None,
    }
}

impl<'a> Classes<'a> {
    pub(super) fn read(root: &'a Node) -> Result<Self> {
        let mut classes = Self([(MAIN, Vec::new())].into());
        for section in root.all("default") {
            let element = Element::new(section);
            if element.text("class").is_some_and(|name| name != MAIN) {
                return Err(section.note("the outermost class is \"main\"; put this one inside a <default>"));
            }
            classes.define(&element, MAIN, MAIN)?;
        }
        Ok(classes)
    }

    fn define(&mut self, element: &Element<'a>, name: &'a str, parent: &str) -> Result<()> {
        const OTHERS: [&str; 4] = ["default", "material", "camera", "light"];
        element.finish_attributes()?;
        let mut defaults = self.0[parent].clone();
        for child in element.node.children.iter().filter(|child| !OTHERS.contains(&child.tag.as_str())) {
            family(&child.tag).ok_or_else(|| child.unsupported())?;
            defaults.push(child);
        }
        if defaults.len() > MOST_DEFAULTS {
            return Err(element
                .error(format!("a class has at most {MOST_DEFAULTS} defaults, with those it inherits")));
        }
        self.0.insert(name, defaults);
        for inner in element.node.all("default").map(Element::new) {
            let own = inner.required("class")?;
            if self.0.contains_key(own) {
                return Err(inner.error(format!("another class is already named \"{own}\"")));
            }
            self.define(&inner, own, name)?;
        }
        Ok(())
    }

    /// The class that an attribute names, or else the one that is inherited.
    pub(super) fn class_of(
        &self,
        element: &Element<'a>,
        attribute: &'static str,
        inherited: &'a str,
    ) -> Result<&'a str> {
        let name = element.text(attribute).unwrap_or(inherited);
        named(&self.0, "class", name, element.node).map(|_| name)
    }

    /// An element over the defaults of its class.
    pub(super) fn with_defaults(&self, node: &'a Node, inherited: &'a str) -> Result<Element<'a>> {
        self.with_defaults_of(&node.tag, node, inherited)
    }

    /// An element over the defaults that its class has for elements with this `tag`.
    pub(super) fn with_defaults_of(
        &self,
        tag: &str,
        node: &'a Node,
        inherited: &'a str,
    ) -> Result<Element<'a>> {
        let defaults = self.0[self.class_of(&Element::new(node), "class", inherited)?].iter().copied();
        let element = Element::over(defaults.filter(|it| family(&it.tag) == family(tag)), node);
        element.ignore(&["class"]);
        Ok(element)
    }
}
