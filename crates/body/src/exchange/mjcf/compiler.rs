//! Reads `<compiler>`, which says what the file's numbers mean, and the poses that depend on that element.

use physics::{Mat3A, Pose, Quat, Vec3A, turn};

use crate::exchange::Result;
use crate::exchange::element::Element;
use crate::exchange::xml::Node;

pub(super) const ORIENTATIONS: [&str; 5] = ["quat", "axisangle", "euler", "xyaxes", "zaxis"];

pub(super) struct Compiler<'a> {
    /// The folder of mesh files, relative to the main file's.
    pub mesh_folder: &'a str,
    /// Whether only the last part of a mesh file's path counts.
    pub strips_paths: bool,
    /// Radians per unit of the file's angles.
    pub angle_unit: f32,
    /// Each axis of Euler angles, and whether it turns with the frame.
    sequence: Vec<(Vec3A, bool)>,
    /// `inertiafromgeom`: "auto", "true" or "false".
    pub from_geoms: &'static str,
    /// The groups of the geoms that have mass.
    pub massive_groups: [f32; 2],
    pub least_mass: f32,
    pub least_moment: f32,
    pub balances_inertia: bool,
    pub total_mass: Option<f32>,
}

impl<'a> Compiler<'a> {
    pub(super) fn read(root: &'a Node) -> Result<Self> {
        let (mut sections, blank) = (root.all("compiler").collect::<Vec<_>>(), Node::new("compiler"));
        let last = sections.pop().unwrap_or(&blank);
        let element = Element::over(sections, last);
        let stated = |attribute| root.all("compiler").filter_map(|it| it.attribute(attribute)).last();
        let compiler = Self {
            mesh_folder: stated("meshdir").or(stated("assetdir")).unwrap_or_default(),
            strips_paths: element.choice("strippath", &["false", "true"])? == "true",
            angle_unit: match element.choice("angle", &["degree", "radian"])? {
                "degree" => 1_f32.to_radians(),
                _ => 1.0,
            },
            sequence: sequence(&element)?,
            from_geoms: element.choice("inertiafromgeom", &["auto", "true", "false"])?,
            massive_groups: element.array("inertiagrouprange")?.unwrap_or([0.0, 5.0]),
            least_mass: element.amount("boundmass")?.unwrap_or(0.0),
            least_moment: element.amount("boundinertia")?.unwrap_or(0.0),
            balances_inertia: element.choice("balanceinertia", &["false", "true"])? == "true",
            total_mass: element.number("settotalmass")?.filter(|&mass| mass > 0.0),
        };
        if element.text("coordinate").is_some_and(|it| it.trim() != "local") {
            let message = "global coordinates are not supported, nor by MuJoCo since 2.3.3; save the file from an older MuJoCo";
            return Err(element.about("coordinate", message));
        }
        element.choice("fitaabb", &["false"])?;
        // Without autolimits, MuJoCo refuses whatever it would have decided.
        element.ignore(&["autolimits", "meshdir", "texturedir", "assetdir"]);
        element.ignore(&["discardvisual", "fusestatic", "alignfree", "usethread", "saveinertial"]);
        element.finish_attributes().map(|()| compiler)
    }

    pub(super) fn pose(&self, element: &Element) -> Result<Pose> {
        let position = element.vector("pos")?.unwrap_or_default();
        let source = element.source(&ORIENTATIONS).map(Element::new);
        Ok(Pose::from_parts(position, source.map_or(Ok(Quat::IDENTITY), |it| self.orientation(&it))?))
    }

    fn orientation(&self, element: &Element) -> Result<Quat> {
        let given = Vec::from_iter(ORIENTATIONS.into_iter().filter(|it| element.text(it).is_some()));
        if let [first, second, ..] = given[..] {
            return Err(element.error(format!("{first} and {second} both give the orientation; keep one")));
        }
        let rotation = if let Some([w, x, y, z]) = element.array("quat")? {
            Quat::from_xyzw(x, y, z, w)
        } else if let Some([x, y, z, angle]) = element.array("axisangle")? {
            turn(element.direction("axisangle", Vec3A::new(x, y, z))?, angle * self.angle_unit)
        } else if let Some(angles) = element.array::<3>("euler")? {
            self.sequence.iter().zip(angles).fold(Quat::IDENTITY, |so_far, (&(axis, is_own), angle)| {
                let next = turn(axis, angle * self.angle_unit);
                if is_own { so_far * next } else { next * so_far }
            })
        } else if let Some(axes) = element.array::<6>("xyaxes")? {
            let x = element.direction("xyaxes", Vec3A::from_slice(&axes))?;
            let z = element.direction("xyaxes", x.cross(Vec3A::from_slice(&axes[3..])))?;
            Quat::from_mat3a(&Mat3A::from_cols(x, z.cross(x), z))
        } else {
            pointing(element.direction("zaxis", element.vector("zaxis")?.unwrap_or(Vec3A::Z))?)
        };
        if rotation.length() < 1e-9 {
            return Err(element.error("quat must not be zero"));
        }
        Ok(rotation.normalize())
    }
}

/// The least turn that takes Z to a unit vector. Straight down, it is about X.
pub(super) fn pointing(direction: Vec3A) -> Quat {
    let across = Vec3A::Z.cross(direction);
    turn(across.normalize_or(Vec3A::X), libm::atan2f(across.length(), direction.z))
}

fn sequence(element: &Element) -> Result<Vec<(Vec3A, bool)>> {
    let axis =
        |letter: char| Some((Vec3A::AXES["xyz".find(letter.to_ascii_lowercase())?], letter.is_lowercase()));
    let axes: Option<Vec<_>> = element.text("eulerseq").unwrap_or("xyz").trim().chars().map(axis).collect();
    axes.filter(|axes| axes.len() == 3)
        .ok_or_else(|| element.about("eulerseq", "eulerseq must be three of x, y, z, X, Y and Z"))
}
