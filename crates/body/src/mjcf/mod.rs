//! Reads scenes in MuJoCo's format, MJCF. `docs/simulate.md` lists what is understood.

mod actuator;
mod element;
mod tree;

use physics::{JointId, Scene};

pub use self::actuator::Actuator;
use self::element::Element;

/// Elements that have no effect on motion.
const COSMETIC: [&str; 9] =
    ["asset", "visual", "statistic", "size", "sensor", "custom", "light", "camera", "site"];

/// The deepest that elements may nest. The XML parser recurses, and must not run out of stack.
const DEEPEST: usize = 300;

/// A scene, and the names that the file gave to its pieces.
#[derive(Debug)]
pub struct Document {
    /// Its bodies are the file's, in order, and then one that holds the world's own shapes.
    pub scene: Scene,
    /// The time step as written, before rounding to the scene's precision.
    pub timestep: f64,
    /// One per body of the file; empty where it has none.
    pub body_names: Vec<String>,
    /// In the file's order.
    pub actuators: Vec<Actuator>,
}

/// What is wrong with a file, and where.
#[derive(Debug, thiserror::Error)]
#[error("{line}: {message}")]
pub struct Error {
    /// Counted from one.
    pub line: usize,
    /// What is wrong.
    pub message: String,
}

struct Reader<'a> {
    document: Document,
    /// Radians per unit of the file's angles.
    angle_unit: f32,
    joints: Vec<(&'a str, JointId)>,
}

/// Reads the text of an MJCF file.
pub fn read(text: &str) -> Result<Document, Error> {
    check_depth(text)?;
    let xml = roxmltree::Document::parse(text).map_err(|error| {
        let is_cut_short =
            matches!(error, roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream);
        let line = if is_cut_short { text.lines().count() } else { error.pos().row as usize };
        Error { line, message: format!("this is not well-formed XML: {error}") }
    })?;
    let root = Element::new(xml.root_element());
    if root.tag() != "mujoco" {
        return Err(root.error("an MJCF file begins with <mujoco>"));
    }
    let document =
        Document { scene: Scene::default(), timestep: 0.002, body_names: Vec::new(), actuators: Vec::new() };
    let mut reader = Reader { document, angle_unit: 1_f32.to_radians(), joints: Vec::new() };
    for section in root.children() {
        match section.tag() {
            "compiler" => reader.compiler(&section)?,
            "option" => reader.option(&section)?,
            tag if tag == "worldbody" || tag == "actuator" || COSMETIC.contains(&tag) => {}
            _ => return Err(section.unsupported()),
        }
    }
    let contents = |tag| root.children().filter(move |it| it.tag() == tag).flat_map(|it| it.children());
    reader.world(contents("worldbody"))?;
    for actuator in contents("actuator") {
        reader.actuator(&actuator)?;
    }
    reader.document.scene.timestep = reader.document.timestep as f32;
    Ok(reader.document)
}

fn check_depth(text: &str) -> Result<(), Error> {
    let mut depth = 0_usize;
    for (at, _) in text.match_indices(['<', '/']) {
        match text.as_bytes()[at..] {
            [b'<', b'/', ..] | [b'/', b'>', ..] => depth = depth.saturating_sub(1),
            [b'<', b'!' | b'?', ..] => {}
            [b'<', ..] => depth += 1,
            _ => {}
        }
        if depth > DEEPEST {
            let message = format!("elements nest more than {DEEPEST} deep");
            return Err(Error { line: text[..=at].lines().count(), message });
        }
    }
    Ok(())
}

impl Reader<'_> {
    fn compiler(&mut self, element: &Element) -> Result<(), Error> {
        if element.choice("angle", &["degree", "radian"])? == "radian" {
            self.angle_unit = 1.0;
        }
        element.choice("autolimits", &["true"])?;
        element.choice("coordinate", &["local"])?;
        element.choice("inertiafromgeom", &["auto", "true"])?;
        element.ignore(&["meshdir", "texturedir", "assetdir"]);
        element.finish()
    }

    fn option(&mut self, element: &Element) -> Result<(), Error> {
        if let [timestep] = element.numbers("timestep", 1, 1)?[..] {
            if !(1e-6..=0.1).contains(&timestep) {
                return Err(element.error("timestep must be from 0.000001 to 0.1 seconds"));
            }
            self.document.timestep = timestep;
        }
        if let Some(gravity) = element.vector("gravity")? {
            self.document.scene.gravity = gravity;
        }
        for medium in ["density", "viscosity"] {
            if element.amount(medium)?.is_some_and(|amount| amount > 0.0) {
                return Err(element.error(format!("fluids are not supported, so {medium} must be 0")));
            }
        }
        // These choose among MuJoCo's numerical methods. Ours stand in for all of them.
        element.ignore(&["integrator", "solver", "iterations", "tolerance", "cone", "jacobian"]);
        element.children().next().map_or_else(|| element.finish(), |child| Err(child.unsupported()))
    }
}
