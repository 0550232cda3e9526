//! Reads `<link>`: its mass, its shapes and its looks.

use std::path::{Path, PathBuf};

use physics::{Collider, ContactMaterial, Inertial, Pose, Shape, Vec3A};
use replay::Form;

use super::{finish, only, optional, origin, required, triple};
use crate::exchange::element::Element;
use crate::exchange::meshes::{MeshData, MeshSource};
use crate::exchange::model::Model;
use crate::exchange::xml::Node;
use crate::exchange::{Result, inertia};
use crate::form_of;

/// The attributes of an inertia tensor, in the order of [`inertia::tensor`].
pub(super) const ENTRIES: [&str; 6] = ["ixx", "iyy", "izz", "ixy", "ixz", "iyz"];
/// How many folders above a file's own are searched for its meshes.
const MOST_LEVELS_UP: usize = 4;

pub(super) fn read(model: &mut Model, node: &Node, body: usize) {
    only(model, node, &["inertial", "collision", "contact"]);
    if let Some(stated) = optional(node, "inertial") {
        only(model, stated, &["origin", "mass", "inertia"]);
        let inertial = inertial(model, stated);
        model.scene.bodies[body].inertial = model.note_fault(inertial);
    }
    for collision in node.all("collision") {
        only(model, collision, &["origin", "geometry", "contact_coefficients"]);
        let colliders = colliders(model, node, collision);
        let colliders = model.note_fault(colliders).unwrap_or_default();
        model.scene.bodies[body].colliders.extend(colliders);
    }
    // A link of primitives is shown by the shapes that collide, unless it has none.
    let has_mesh = node.all("visual").any(|visual| solid(visual).is_ok_and(|it| it.tag == "mesh"));
    if model.has_looks && (has_mesh || model.scene.bodies[body].colliders.is_empty()) {
        let forms = node.all("visual").map(|visual| looks(model, visual)).collect();
        model.show(body, forms);
    }
}

fn inertial(model: &mut Model, node: &Node) -> Result<Inertial> {
    let (mass, mut entries) = (Element::new(required(node, "mass")?), [0.0; 6]);
    if let Some(tensor) = optional(node, "inertia").map(Element::new) {
        for (entry, attribute) in entries.iter_mut().zip(ENTRIES) {
            *entry = tensor.number(attribute)?.unwrap_or(0.0);
        }
        finish(model, &tensor);
    }
    let value = mass.amount("value")?.ok_or_else(|| mass.lacks("value"))?;
    Ok(Inertial::from_tensor(value, origin(model, node)?, inertia::tensor(entries)))
}

/// The colliders of one `<collision>`. As in PyBullet, each object of an OBJ file is a hull of its own.
fn colliders(model: &mut Model, link: &Node, collision: &Node) -> Result<Vec<Collider>> {
    let (placed, node) = (origin(model, collision)?, solid(collision)?);
    let shapes = match node.tag.as_str() {
        "mesh" => model.meshes.hulls(&source(model, node)?, true).map_err(|why| node.note(why))?,
        _ => vec![(primitive(node)?, Pose::IDENTITY)],
    };
    model.count_shapes(collision, shapes.len())?;
    // PyBullet's way to give friction, and Gazebo's older way.
    let of_link =
        optional(link, "contact").and_then(|it| optional(it, "lateral_friction")).map(|it| (it, "value"));
    let stated = of_link.or(optional(collision, "contact_coefficients").map(|it| (it, "mu")));
    let friction = stated.map_or(Ok(None), |(node, attribute)| Element::new(node).amount(attribute))?;
    let surface = ContactMaterial { friction: friction.unwrap_or(1.0), ..ContactMaterial::default() };
    Ok(shapes
        .into_iter()
        .map(|(shape, pose)| Collider { pose: placed * pose, surface, ..Collider::new(shape, 0.0) })
        .collect())
}

fn looks(model: &mut Model, visual: &Node) -> Result<(Form, Pose)> {
    let form = match solid(visual)? {
        mesh if mesh.tag == "mesh" => {
            model.meshes.looks(&source(model, mesh)?).map_err(|why| mesh.note(why))?
        }
        other => form_of(&primitive(other)?),
    };
    Ok((form, origin(model, visual)?))
}

/// The shape in the `<geometry>` of an element.
fn solid(holder: &Node) -> Result<&Node> {
    let geometry = required(holder, "geometry")?;
    geometry.children.first().ok_or_else(|| geometry.note("this must hold a shape"))
}

fn primitive(node: &Node) -> Result<Shape> {
    let element = Element::new(node);
    let length = |attribute| {
        let length = element.number(attribute)?.filter(|&length| length > 0.0);
        length.ok_or_else(|| element.error(format!("it needs a {attribute} above zero")))
    };
    Ok(match element.tag() {
        "box" => {
            let sides = element.vector("size")?.filter(|sides| sides.min_element() > 0.0);
            let sides = sides.ok_or_else(|| element.error("it needs a size of three sides above zero"))?;
            Shape::Box { half_sides: sides / 2.0 }
        }
        "sphere" => Shape::Sphere { radius: length("radius")? },
        "cylinder" => Shape::Cylinder { radius: length("radius")?, half_length: length("length")? / 2.0 },
        "capsule" => Shape::Capsule { radius: length("radius")?, half_length: length("length")? / 2.0 },
        _ => return Err(node.unsupported()),
    })
}

fn source(model: &mut Model, node: &Node) -> Result<MeshSource> {
    let element = Element::new(node);
    let label = element.required("filename")?.replace('\\', "/");
    let scale = match element.number("scale") {
        Ok(Some(all)) => Vec3A::splat(all),
        _ => triple(model, &element, "scale")?.unwrap_or(Vec3A::ONE),
    };
    Ok(MeshSource { data: MeshData::File(places(&label, &node.file)), label, shift: Pose::IDENTITY, scale })
}

/// Where the mesh at an `address` in `file` may be. There is no index of ROS packages to ask, so a package is looked for in
/// the file's folder and those above it: under its name, and then as that folder itself, which may have been renamed.
fn places(address: &str, file: &Path) -> Vec<PathBuf> {
    let folder = file.parent().unwrap_or(Path::new(""));
    let folders =
        || std::iter::successors(Some(folder.to_owned()), |it| Some(it.join(".."))).take(1 + MOST_LEVELS_UP);
    let in_package = address.strip_prefix("package://").or(address.strip_prefix("model://"));
    let path = in_package.or(address.strip_prefix("file://")).unwrap_or(address);
    let within = in_package.and_then(|it| it.split_once('/')).map(|it| it.1);
    [path].into_iter().chain(within).flat_map(|path| folders().map(move |it| it.join(path))).collect()
}
