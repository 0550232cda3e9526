//! MuJoCo's format, MJCF.

mod actuator;
mod compiler;
mod defaults;
mod geom;
pub(super) mod include;
mod joint;
mod mass;
mod option;
mod tree;
pub(super) mod write;

use std::collections::BTreeMap;

use base::suggestion;

use self::compiler::Compiler;
use self::defaults::{Classes, MAIN};
use self::joint::NamedJoint;
use super::Note;
use super::element::Element;
use super::names::WORLD;
use super::reading::{Purpose, Reading};
use super::xml::Node;

/// The `solref` that stands for our rigid contacts and limits: 2 ms, and critically damped. MuJoCo makes it at least two steps.
const RIGID: &str = "0.002 1";

/// Where an element asks for a contact or limit that is softer than that, by the attributes `solref` and `solimp` of one kind.
fn softening<'a>(element: &Element<'a>, [solref, solimp]: [&'static str; 2]) -> Option<&'a Node> {
    let is_rigid = element.text(solref) == Some(RIGID);
    element.source(&[solimp]).or(element.source(&[solref]).filter(|_| !is_rigid))
}

/// Sections that have no effect on motion. A keyframe has none until a program loads it.
const COSMETIC: [&str; 7] = ["asset", "visual", "statistic", "size", "sensor", "custom", "keyframe"];
const READ: [&str; 8] =
    ["compiler", "option", "default", "worldbody", "contact", "actuator", "tendon", "equality"];

struct Reader<'a> {
    reading: Reading<'a>,
    compiler: Compiler,
    classes: Classes<'a>,
    /// What `<flag>` has turned off.
    disabled: Vec<&'static str>,
    /// The bodies that hold a plane.
    grounds: Vec<usize>,
    /// By name.
    bodies: BTreeMap<&'a str, usize>,
    joints: BTreeMap<&'a str, NamedJoint>,
}

/// Sections may come in any order, and any number of times.
pub(super) fn read(root: &Node, purpose: Purpose) -> Result<Reading<'_>, Note> {
    Element::new(root).finish_attributes()?;
    let is_known = |tag: &str| COSMETIC.contains(&tag) || READ.contains(&tag);
    let is_empty = |section: &Node| section.children.is_empty() && section.attributes.is_empty();
    if let Some(section) = root.children.iter().find(|it| !is_known(&it.tag) && !is_empty(it)) {
        return Err(section.unsupported());
    }
    let mut reader = Reader {
        reading: Reading::new(purpose),
        compiler: Compiler::read(root)?,
        classes: Classes::read(root)?,
        disabled: Vec::new(),
        grounds: Vec::new(),
        bodies: BTreeMap::new(),
        joints: BTreeMap::new(),
    };
    let contents = |tag| root.all(tag).flat_map(|section| &section.children);
    root.all("option").try_for_each(|option| reader.option(option))?;
    root.all("worldbody").try_for_each(|world| reader.world(world))?;
    reader.compiler.scale_masses(&mut reader.reading.scene.bodies);
    contents("contact").try_for_each(|node| reader.exclusion(node))?;
    contents("actuator").try_for_each(|node| reader.actuator(node))?;
    contents("tendon").try_for_each(|node| reader.tendon(node))?;
    contents("equality").try_for_each(|node| reader.equality(node))?;
    Ok(reader.reading)
}

impl<'a> Reader<'a> {
    fn exclusion(&mut self, node: &Node) -> Result<(), Note> {
        if node.tag != "exclude" {
            return Err(node.unsupported());
        }
        let element = Element::new(node);
        let body = |attribute| {
            let (body, is_ground) = match element.required(attribute)? {
                WORLD => (
                    self.reading.bodies.len(),
                    self.reading.purpose == Purpose::Robot || !self.reading.scene.planes.is_empty(),
                ),
                name => named(&self.bodies, "body", name, node)
                    .map(|body| (*body, self.grounds.contains(body)))?,
            };
            if is_ground {
                return Err(
                    node.note("a body cannot be excluded from the ground; use contype and conaffinity")
                );
            }
            Ok(body)
        };
        let pair = [body("body1")?, body("body2")?];
        self.reading.scene.exclusions.push(pair);
        element.finish()
    }

    /// A tendon that only measures a length changes nothing.
    fn tendon(&self, node: &'a Node) -> Result<(), Note> {
        let element = self.classes.dress(node, MAIN)?;
        let mut pulls = element.limits("range", "limited")?.is_some();
        for attribute in ["stiffness", "damping", "frictionloss", "armature"] {
            pulls |= element.is_nonzero(attribute)?;
        }
        if pulls {
            return Err(
                node.note("a tendon with a range, a spring, damping, friction or armature is not supported")
            );
        }
        Ok(())
    }

    fn equality(&self, node: &Node) -> Result<(), Note> {
        if node.attribute("active") == Some("false") || self.disabled.contains(&"equality") {
            return Ok(());
        }
        Err(node.note("equality constraints are not supported, and leaving one out would change the motion"))
    }
}

/// What `node` refers to by name.
fn named<'m, T>(known: &'m BTreeMap<&str, T>, noun: &str, name: &str, node: &Node) -> Result<&'m T, Note> {
    let hint = || suggestion(name, known.keys().copied());
    known.get(name).ok_or_else(|| node.note(format!("no {noun} is named \"{name}\"; {}", hint())))
}

/// Files something under the name of its element, if that has one.
fn register<'a, T>(known: &mut BTreeMap<&'a str, T>, noun: &str, node: &'a Node, it: T) -> Result<(), Note> {
    match node.attribute("name").filter(|name| !name.is_empty()) {
        Some(name) if known.insert(name, it).is_some() => {
            Err(node.note(format!("another {noun} is already named \"{name}\"")))
        }
        _ => Ok(()),
    }
}
