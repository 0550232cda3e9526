//! Reads `<link>`: its mass and its shapes.

use physics::{Collider, Inertial, Shape};

use super::{only, optional, origin, required};
use crate::exchange::element::Element;
use crate::exchange::reading::Reading;
use crate::exchange::xml::Node;
use crate::exchange::{Note, inertia};

/// In the order of [`inertia::tensor`].
pub(super) const ENTRIES: [&str; 6] = ["ixx", "iyy", "izz", "ixy", "ixz", "iyz"];

pub(super) fn read(reading: &mut Reading, node: &Node, body: usize) -> Result<(), Note> {
    only(reading, node, &["inertial", "collision"])?;
    if let Some(stated) = optional(node, "inertial")? {
        only(reading, stated, &["origin", "mass", "inertia"])?;
        reading.scene.bodies[body].inertial = Some(inertial(stated)?);
    }
    for collision in node.all("collision") {
        only(reading, collision, &["origin", "geometry"])?;
        reading.count_shape(collision)?;
        let collider = Collider {
            pose: origin(collision)?,
            ..Collider::new(shape(required(collision, "geometry")?)?, 0.0)
        };
        reading.scene.bodies[body].colliders.push(collider);
    }
    Ok(())
}

fn inertial(node: &Node) -> Result<Inertial, Note> {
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

fn shape(geometry: &Node) -> Result<Shape, Note> {
    let [node] = &geometry.children[..] else { return Err(geometry.note("this must hold one shape")) };
    let element = Element::new(node);
    let length = |attribute| {
        let length = element.number(attribute)?.filter(|&length| length > 0.0);
        length.ok_or_else(|| element.error(format!("it needs a {attribute} above zero")))
    };
    let shape = match element.tag() {
        "box" => {
            let sides = element.vector("size")?.filter(|sides| sides.min_element() > 0.0);
            Shape::Box {
                half_sides: sides
                    .ok_or_else(|| element.error("it needs a size of three sides above zero"))?
                    / 2.0,
            }
        }
        "sphere" => Shape::Sphere { radius: length("radius")? },
        "cylinder" => Shape::Cylinder { radius: length("radius")?, half_length: length("length")? / 2.0 },
        "capsule" => Shape::Capsule { radius: length("radius")?, half_length: length("length")? / 2.0 },
        _ => {
            return Err(
                element.error("this is not supported for collision; use a box, sphere, cylinder or capsule")
            );
        }
    };
    element.finish().map(|()| shape)
}
