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

use self::compiler::Compiler;
use self::defaults::{Classes, MAIN};
use self::joint::NamedJoint;
use super::Result;
use super::element::Element;
use super::model::{Model, Purpose};
use super::names::{WORLD, named};
use super::xml::Node;

/// The `solref` that stands for our rigid contacts and limits: 2 ms, and critically damped. MuJoCo makes it at least two steps.
const RIGID: &str = "0.002 1";

/// The node, if any, whose `solref` or `solimp` asks for a contact or limit that is softer than [`RIGID`].
fn softening<'a>(element: &Element<'a>, [solref, solimp]: [&'static str; 2]) -> Option<&'a Node> {
    let is_rigid = element.text(solref) == Some(RIGID);
    element.source(&[solimp]).or(element.source(&[solref]).filter(|_| !is_rigid))
}

/// Sections that have no effect on motion. A keyframe has none until a program loads it.
const COSMETIC: [&str; 7] = ["asset", "visual", "statistic", "size", "sensor", "custom", "keyframe"];
const READ: [&str; 8] =
    ["compiler", "option", "default", "worldbody", "contact", "actuator", "tendon", "equality"];

struct Reader<'a> {
    model: Model<'a>,
    compiler: Compiler,
    classes: Classes<'a>,
    /// What `<flag>` has turned off.
    disabled: Vec<&'static str>,
    /// The bodies that hold a plane.
    grounds: Vec<usize>,
    /// The bodies and joints, by name.
    bodies: BTreeMap<&'a str, usize>,
    joints: BTreeMap<&'a str, NamedJoint>,
}

/// Reads an MJCF file. Sections may come in any order, and any number of times.
pub(super) fn read(root: &Node, purpose: Purpose) -> Result<Model<'_>> {
    Element::new(root).finish_attributes()?;
    let is_known = |tag: &str| COSMETIC.contains(&tag) || READ.contains(&tag);
    let is_empty = |section: &Node| section.children.is_empty() && section.attributes.is_empty();
    if let Some(section) = root.children.iter().find(|it| !is_known(&it.tag) && !is_empty(it)) {
        return Err(section.unsupported());
    }
    let mut reader = Reader {
        model: Model::new(purpose),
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
    reader.compiler.scale_masses(&mut reader.model.scene.bodies);
    contents("contact").try_for_each(|node| reader.exclusion(node))?;
    contents("actuator").try_for_each(|node| reader.actuator(node))?;
    contents("tendon").try_for_each(|node| reader.tendon(node))?;
    contents("equality").try_for_each(|node| reader.equality(node))?;
    Ok(reader.model)
}

impl<'a> Reader<'a> {
    fn exclusion(&mut self, node: &Node) -> Result<()> {
        if node.tag != "exclude" {
            return Err(node.unsupported());
        }
        let element = Element::new(node);
        let has_ground = self.model.purpose == Purpose::Robot || !self.model.scene.planes.is_empty();
        let body = |attribute| {
            let (body, is_ground) = match element.required(attribute)? {
                WORLD => (self.model.bodies.len(), has_ground),
                name => named(&self.bodies, "body", name, node).map(|it| (*it, self.grounds.contains(it)))?,
            };
            let message = "a body cannot be excluded from the ground; use contype and conaffinity";
            if is_ground { Err(node.note(message)) } else { Ok(body) }
        };
        let pair = [body("body1")?, body("body2")?];
        self.model.scene.exclusions.push(pair);
        element.finish()
    }

    /// A tendon that only measures a length changes nothing.
    fn tendon(&self, node: &'a Node) -> Result<()> {
        let element = self.classes.with_defaults(node, MAIN)?;
        let mut pulls = element.limits("range", "limited")?.is_some();
        for attribute in ["stiffness", "damping", "frictionloss", "armature"] {
            pulls |= element.is_nonzero(attribute)?;
        }
        let message = "a tendon with a range, a spring, damping, friction or armature is not supported";
        if pulls { Err(node.note(message)) } else { Ok(()) }
    }

    fn equality(&self, node: &Node) -> Result<()> {
        if node.attribute("active") == Some("false") || self.disabled.contains(&"equality") {
            return Ok(());
        }
        Err(node.note("equality constraints are not supported, and leaving one out would change the motion"))
    }
}

/// Records an item under the name of its element, if the element has a name.
fn register<'a, T>(known: &mut BTreeMap<&'a str, T>, noun: &str, node: &'a Node, it: T) -> Result<()> {
    match node.attribute("name").filter(|name| !name.is_empty()) {
        Some(name) if known.insert(name, it).is_some() => {
            Err(node.note(format!("another {noun} is already named \"{name}\"")))
        }
        _ => Ok(()),
    }
}
