//! Reads `<link>`: its mass and its shapes.

use physics::{Collider, Inertial, Shape};

use super::{only, optional, origin, required};
use crate::exchange::element::Element;
use crate::exchange::model::Model;
use crate::exchange::xml::Node;
use crate::exchange::{Result, inertia};

/// The attributes of an inertia tensor, in the order of [`inertia::tensor`].
pub(super) const ENTRIES: [&str; 6] = ["ixx", "iyy", "izz", "ixy", "ixz", "iyz"];

pub(super) fn read(model: &mut Model, node: &Node, body: usize) -> Result<()> {
    only(model, node, &["inertial", "collision"])?;
    if let Some(stated) = optional(node, "inertial")? {
        only(model, stated, &["origin", "mass", "inertia"])?;
        model.scene.bodies[body].inertial = Some(inertial(stated)?);
    }
    for collision in node.all("collision") {
        only(model, collision, &["origin", "geometry"])?;
        model.count_shape(collision)?;
        let (pose, shape) = (origin(collision)?, shape(required(collision, "geometry")?)?);
        model.scene.bodies[body].colliders.push(Collider { pose, ..Collider::new(shape, 0.0) });
    }
    Ok(())
}

fn inertial(node: &Node) -> Result<Inertial> {
    let (mass, tensor) = (Element::new(required(node, "mass")?), Element::new(required(node, "inertia")?));
    let mut entries = [0.0; 6];
    for (entry, attribute) in entries.iter_mut().zip(ENTRIES) {
        *entry = tensor.number(attribute)?.unwrap_or(0.0);
    }
    let value = mass.amount("value")?.ok_or_else(|| mass.lacks("value"))?;
    mass.finish().and(tensor.finish())?;
    let inertial = inertia::principal(value, origin(node)?, inertia::tensor(entries));
    inertia::check(inertial.moments).map(|()| inertial).map_err(|why| tensor.error(why))
}

fn shape(geometry: &Node) -> Result<Shape> {
    let [node] = &geometry.children[..] else { return Err(geometry.note("this must hold one shape")) };
    let element = Element::new(node);
    let length = |attribute| {
        let length = element.number(attribute)?.filter(|&length| length > 0.0);
        length.ok_or_else(|| element.error(format!("it needs a {attribute} above zero")))
    };
    let shape = match element.tag() {
        "box" => {
            let sides = element.vector("size")?.filter(|sides| sides.min_element() > 0.0);
            let sides = sides.ok_or_else(|| element.error("it needs a size of three sides above zero"))?;
            Shape::Box { half_sides: sides / 2.0 }
        }
        "sphere" => Shape::Sphere { radius: length("radius")? },
        "cylinder" => Shape::Cylinder { radius: length("radius")?, half_length: length("length")? / 2.0 },
        "capsule" => Shape::Capsule { radius: length("radius")?, half_length: length("length")? / 2.0 },
        _ => {
            let message = "this is not supported for collision; use a box, sphere, cylinder or capsule";
            return Err(element.error(message));
        }
    };
    element.finish().map(|()| shape)
}
