//! MuJoCo's format, MJCF.

mod actuator;
mod compiler;
mod contact;
mod defaults;
mod equality;
mod geom;
mod hfield;
pub(super) mod include;
mod joint;
mod mass;
mod mesh;
mod option;
mod site;
mod tendon;
mod tree;
pub(super) mod write;
mod write_linkage;

use std::collections::{BTreeMap, BTreeSet};

use physics::Transmission;

use self::compiler::Compiler;
use self::contact::GeomId;
use self::defaults::Classes;
use self::tree::Scope;
use super::Result;
use super::element::Element;
use super::model::{FileJoint, Model};
use super::names::named;
use super::xml::Node;

/// The `solref` that stands for our rigid contacts and limits: 2 ms, and critically damped. MuJoCo makes it at least two steps.
const RIGID: &str = "0.002 1";

/// The node, if any, whose `solref` or `solimp` asks for a contact or limit that is softer than [`RIGID`].
fn softening<'a>(element: &Element<'a>, [solref, solimp]: [&'static str; 2]) -> Option<&'a Node> {
    let is_rigid = element.text(solref) == Some(RIGID);
    element.source(&[solimp]).or(element.source(&[solref]).filter(|_| !is_rigid))
}

/// Sections that have no effect on motion, or are read only where they are used.
const PASSIVE: [&str; 7] = ["asset", "visual", "statistic", "size", "sensor", "custom", "keyframe"];
const READ: [&str; 8] =
    ["compiler", "option", "default", "worldbody", "contact", "actuator", "tendon", "equality"];

struct Reader<'a> {
    model: Model<'a>,
    compiler: Compiler<'a>,
    classes: Classes<'a>,
    /// What `<flag>` has turned off.
    disabled: BTreeSet<&'static str>,
    /// The bodies that hold a plane.
    grounds: Vec<usize>,
    /// The names of the geoms that are in a `<pair>`.
    paired: BTreeSet<&'a str>,
    /// What other elements may refer to, by name.
    bodies: BTreeMap<&'a str, usize>,
    joints: BTreeMap<&'a str, FileJoint<'a>>,
    geoms: BTreeMap<&'a str, GeomId>,
    sites: BTreeMap<&'a str, (&'a Node, Scope<'a>)>,
    tendons: BTreeMap<&'a str, usize>,
    meshes: BTreeMap<String, &'a Node>,
    /// The joints with a `springdamper`, each with its time constant and damping ratio.
    spring_dampers: Vec<(physics::JointId, [f32; 2])>,
    /// The servos with a `dampratio`, each with the index of its motor.
    damping_ratios: Vec<(usize, f32)>,
}

/// Reads an MJCF file. Sections may come in any order, and any number of times.
pub(super) fn read(mut model: Model) -> Result<Model> {
    let root = model.root;
    model.note_fault(Element::new(root).finish_attributes());
    let is_known = |tag: &str| PASSIVE.contains(&tag) || READ.contains(&tag);
    let is_empty = |section: &Node| section.children.is_empty() && section.attributes.is_empty();
    model
        .faults
        .extend(root.children.iter().filter(|it| !is_known(&it.tag) && !is_empty(it)).map(Node::unsupported));
    // Nothing else can be understood without these.
    let (compiler, classes) = (Compiler::read(root), Classes::read(root));
    let (Some(compiler), Some(classes)) = (model.note_fault(compiler), model.note_fault(classes)) else {
        return model.check_faults().map(|()| model);
    };
    let contents = |tag| root.all(tag).flat_map(|section| &section.children);
    let mut reader = Reader {
        model,
        compiler,
        classes,
        disabled: BTreeSet::new(),
        grounds: Vec::new(),
        paired: contents("contact")
            .flat_map(|it| ["geom1", "geom2"].map(|end| it.attribute(end)))
            .flatten()
            .collect(),
        bodies: BTreeMap::new(),
        joints: BTreeMap::new(),
        geoms: BTreeMap::new(),
        sites: BTreeMap::new(),
        tendons: BTreeMap::new(),
        meshes: contents("asset").filter(|it| it.tag == "mesh").map(|it| (mesh::name_of(it), it)).collect(),
        spring_dampers: Vec::new(),
        damping_ratios: Vec::new(),
    };
    reader.each(root.all("option"), Reader::option);
    reader.apply_flags();
    reader.each(root.all("worldbody"), Reader::world);
    reader.compiler.scale_masses(&mut reader.model.scene.bodies);
    reader.each(contents("contact"), Reader::contact);
    reader.each(contents("tendon"), Reader::tendon);
    reader.each(contents("equality"), Reader::equality);
    reader.each(contents("actuator"), Reader::actuator);
    reader.model.check_faults()?;
    reader.model.check_masses()?;
    reader.model.check_overlaps()?;
    reader.derive_gains();
    Ok(reader.model)
}

impl<'a> Reader<'a> {
    /// Reads each of some elements, and keeps their faults.
    fn each<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut read: impl FnMut(&mut Self, T) -> Result<()>,
    ) {
        for item in items {
            let result = read(self, item);
            self.model.note_fault(result);
        }
    }

    /// Sets the gains that a file states relative to the inertia that they meet, in the pose as it is written.
    fn derive_gains(&mut self) {
        if self.spring_dampers.len() + self.damping_ratios.len() == 0 {
            return;
        }
        let (simulation, scene) = (self.model.simulation(), &mut self.model.scene);
        for &(id, [time_constant, ratio]) in &self.spring_dampers {
            let joint = &mut scene.bodies[id.body].joints[id.index];
            let axes =
                Vec::from_iter((0..joint.kind.dofs()).map(|axis| Transmission::Joint { joint: id, axis }));
            let inertia = axes.len() as f32
                / simulation.effective_inertias(&axes).iter().map(|it| 1.0 / it).sum::<f32>();
            let period = time_constant * ratio;
            (joint.stiffness, joint.damping) = (inertia / (period * period), 2.0 * inertia / time_constant);
        }
        let transmissions =
            Vec::from_iter(self.damping_ratios.iter().map(|it| scene.motors[it.0].transmission));
        for (&(motor, ratio), inertia) in
            self.damping_ratios.iter().zip(simulation.effective_inertias(&transmissions))
        {
            if let physics::Drive::Position { stiffness, damping } = &mut scene.motors[motor].drive
                && inertia.is_finite()
            {
                *damping = 2.0 * ratio * (*stiffness * inertia).sqrt();
            }
        }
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
