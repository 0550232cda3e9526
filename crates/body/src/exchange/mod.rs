//! Reads and writes other simulators' files: MuJoCo's MJCF, and URDF. `docs/exchange.md` lists what is understood.

mod actuator;
mod assembly;
mod element;
mod extraction;
mod inertia;
mod keyframe;
mod meshes;
mod mjcf;
mod model;
mod motors;
mod names;
mod note;
mod objects;
mod options;
mod stability;
mod stl;
mod subset;
mod surfaces;
mod urdf;
mod xml;

use std::path::{Path, PathBuf};

use physics::Scene;

pub use self::actuator::Actuator;
use self::meshes::Meshes;
pub use self::meshes::{LARGEST_MESH, MeshOpener};
pub use self::mjcf::write::{Start, Surroundings, write as write_mjcf};
use self::model::{Model, Purpose};
pub use self::note::Note;
pub use self::objects::Objects;
pub use self::options::RobotOptions;
pub use self::stl::write as write_stl;
pub use self::urdf::write::write as write_urdf;
use self::xml::Node;
use crate::{Morphology, Visual};

/// The most bytes in a file and all that it includes.
pub const LARGEST_FILE: u64 = 16 << 20;

/// How every file that is exported begins.
const SIGNATURE: &str = "<?xml version=\"1.0\"?>\n<!-- Exported by Rabbitstew. -->\n";

/// Gives the real path and the text of an included file, or else says which file cannot be read and why.
pub type Opener<'a> = &'a dyn Fn(&Path) -> Result<(PathBuf, String), String>;

type Result<T, E = Note> = std::result::Result<T, E>;

/// A scene, and the names that the file gave to its pieces.
#[derive(Debug)]
pub struct Document {
    /// The scene. Its bodies are the file's, and then one that holds the world's own shapes.
    pub scene: Scene,
    /// The time step as written, before rounding to the scene's precision.
    pub timestep: f64,
    /// The name of each body of the file, which is empty if the body has none.
    pub body_names: Vec<String>,
    /// The indices of the file's bodies, in the file's order.
    pub order: Vec<usize>,
    /// The actuators, in the file's order.
    pub actuators: Vec<Actuator>,
    /// The control of each actuator at the start: the keyframe's, or else zero.
    pub controls: Vec<f32>,
    /// How the bodies that have meshes look.
    pub visuals: Vec<Visual>,
    /// What the file asks for and does not get.
    pub warnings: Vec<Note>,
}

/// A body as a file.
pub struct Export {
    /// The file's contents.
    pub bytes: Vec<u8>,
    /// The meshes that go with the file, each with its path relative to the file's folder.
    pub meshes: Vec<(String, Vec<u8>)>,
    /// What the body or its world has, and the file lacks.
    pub losses: Vec<&'static str>,
}

/// An MJCF or URDF file, with all that it includes.
#[derive(Debug)]
pub struct Description {
    root: Node,
    has_includes: bool,
    meshes: Meshes,
}

impl Description {
    /// Parses the text of the file at `path`. Its first element tells its format.
    pub fn parse(text: &str, path: &Path, open: Opener) -> Result<Self> {
        if text.len() as u64 > LARGEST_FILE {
            let message = format!("MJCF and URDF files have at most {} MB", LARGEST_FILE >> 20);
            return Err(Note::new(path, 1, message));
        }
        let mut root = xml::parse(text, path, 0)?;
        let has_includes = match root.tag.as_str() {
            "mujoco" => mjcf::include::expand(&mut root, text.len(), open)? > 0,
            "robot" => {
                urdf::expand_defaults(&mut root);
                false
            }
            _ => return Err(root.note("an MJCF file begins with <mujoco>, and a URDF file with <robot>")),
        };
        Ok(Self { meshes: Meshes::take_from(&mut root), root, has_includes })
    }

    /// Lets the description read the mesh files that it names. Otherwise it has only the meshes that it carries.
    pub fn with_mesh_files(mut self, open: MeshOpener) -> Self {
        self.meshes.open = Some(open);
        self
    }

    /// The file extension of the description's format.
    pub fn extension(&self) -> &'static str {
        if self.root.tag == "robot" { "urdf" } else { "xml" }
    }

    /// Whether the description draws on other files, of those that have been needed so far.
    pub fn has_dependencies(&self) -> bool {
        self.has_includes || !self.meshes.elements(true).is_empty()
    }

    /// The whole description as one file, without its comments and its original layout. It carries what has been needed
    /// of its meshes so far, though without `with_looks` only what affects motion.
    pub fn flattened(&self, with_looks: bool) -> String {
        self.root.clone().with_children(self.meshes.elements(with_looks)).to_string()
    }

    /// The whole scene that the file describes, as it is written or as its `keyframe` has it. Meshes that are only for
    /// show are not read without `with_looks`.
    pub fn scene(&self, keyframe: Option<&str>, with_looks: bool) -> Result<Document> {
        let mut model = self.read(Purpose::Scene, with_looks)?;
        let controls = keyframe.map_or(Ok(Vec::new()), |name| model.apply_keyframe(name))?;
        Ok(model.into_document(controls))
    }

    /// Reads all that a robot could need, and returns warnings of what a study's world will not take from the file.
    pub fn check_robot(&self) -> Result<Vec<Note>> {
        Ok(self.read(Purpose::Robot, true)?.warnings)
    }

    /// The file's robot, without sensors, and any warnings besides those of [`Self::check_robot`].
    pub fn robot(&self, options: &RobotOptions) -> Result<(Morphology, Vec<Note>)> {
        let mut model = self.read(Purpose::Robot, true)?;
        model.warnings.clear();
        extraction::robot(model, options)
    }

    /// The file's bodies and shapes as passive objects, and warnings of what a study's world will not take from the file.
    pub fn objects(&self) -> Result<(Objects, Vec<Note>)> {
        objects::objects(self.read(Purpose::Objects, true)?)
    }

    fn read(&self, purpose: Purpose, with_looks: bool) -> Result<Model<'_>> {
        let model = Model::new(&self.root, &self.meshes, purpose, with_looks);
        if model.is_urdf() { urdf::read(model) } else { mjcf::read(model) }
    }
}
