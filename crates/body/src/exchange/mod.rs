//! Reads and writes other simulators' files: MuJoCo's MJCF, and URDF. `docs/exchange.md` lists what is understood.

mod actuator;
mod element;
mod extraction;
mod inertia;
mod mjcf;
mod model;
mod names;
mod objects;
mod urdf;
mod xml;

use std::path::{Path, PathBuf};

use physics::Scene;

pub use self::actuator::Actuator;
pub use self::mjcf::write::{Start, Surroundings, write as write_mjcf};
use self::model::{Model, Purpose};
pub use self::objects::Objects;
pub use self::urdf::write::write as write_urdf;
use self::xml::Node;
use crate::Morphology;

/// The most bytes in a file and all that it includes.
pub const LARGEST_FILE: u64 = 16 << 20;

/// How every file that is exported begins.
const SIGNATURE: &str = "<?xml version=\"1.0\"?>\n<!-- Exported by Rabbitstew. -->\n";

/// Gives the real path and the text of an included file, or else says which file cannot be read and why.
pub type Opener<'a> = &'a dyn Fn(&Path) -> Result<(PathBuf, String), String>;

type Result<T, E = Note> = std::result::Result<T, E>;

/// An error or a warning, and the place that it is about.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}:{line}: {message}", file.display())]
pub struct Note {
    /// The file that the note is about: the main file, or one that it includes.
    pub file: PathBuf,
    /// The line, counted from one.
    pub line: usize,
    /// What is wrong.
    pub message: String,
}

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
    /// What the file asks for and does not get.
    pub warnings: Vec<Note>,
}

/// A body as the text of a file.
pub struct Export {
    /// The file's text, which begins with a comment that names Rabbitstew.
    pub text: String,
    /// What the body or its world has, and the file lacks.
    pub losses: Vec<&'static str>,
}

/// An MJCF or URDF file, with all that it includes.
pub struct Description {
    root: Node,
    has_includes: bool,
}

impl Description {
    /// Parses the text of the file at `path`. Its first element tells its format.
    pub fn parse(text: &str, path: &Path, open: Opener) -> Result<Self> {
        if text.len() as u64 > LARGEST_FILE {
            let message = format!("MJCF and URDF files have at most {} MB", LARGEST_FILE >> 20);
            return Err(Note { file: path.to_owned(), line: 1, message });
        }
        let mut root = xml::parse(text, path, 0)?;
        let has_includes = match root.tag.as_str() {
            "mujoco" => mjcf::include::expand(&mut root, text.len(), open)? > 0,
            "robot" => false,
            _ => return Err(root.note("an MJCF file begins with <mujoco>, and a URDF file with <robot>")),
        };
        Ok(Self { root, has_includes })
    }

    /// The file extension of the description's format.
    pub fn extension(&self) -> &'static str {
        if self.root.tag == "robot" { "urdf" } else { "xml" }
    }

    /// Whether the file includes other files.
    pub fn has_includes(&self) -> bool {
        self.has_includes
    }

    /// The whole description as one file, without its comments and its original layout.
    pub fn flattened(&self) -> String {
        self.root.to_string()
    }

    /// The whole scene that the file describes.
    pub fn scene(&self) -> Result<Document> {
        Ok(self.read(Purpose::Scene)?.into_document())
    }

    /// The file's robot, without sensors, and warnings of what a study's world will not take from the file.
    pub fn robot(&self) -> Result<(Morphology, Vec<Note>)> {
        extraction::robot(self.read(Purpose::Robot)?, &self.root)
    }

    /// The file's bodies and shapes as passive objects, and warnings of what a study's world will not take from the file.
    pub fn objects(&self) -> Result<(Objects, Vec<Note>)> {
        objects::objects(self.read(Purpose::Objects)?)
    }

    fn read(&self, purpose: Purpose) -> Result<Model<'_>> {
        let read = if self.root.tag == "robot" { urdf::read } else { mjcf::read };
        let model = read(&self.root, purpose)?;
        model.check_masses()?;
        model.check_overlaps()?;
        Ok(model)
    }
}
