//! Reads `<worldbody>`: bodies, with their joints and geoms.

use physics::{Body, Collider, Joint, JointId, JointKind, Plane, Shape, Surface, Vec3A};

use super::element::Element;
use super::{COSMETIC, Error, Reader};

/// Every two geoms are considered as a pair, so the cost of a step grows with the square of this.
const MOST_GEOMS: usize = 1000;
const MOST_BODIES: usize = 1000;
/// MuJoCo's limit too.
const MOST_DOFS_PER_BODY: usize = 6;

impl<'a> Reader<'a> {
    pub(super) fn world(&mut self, contents: impl Iterator<Item = Element<'a>>) -> Result<(), Error> {
        let mut scenery = Body::default();
        let mut pending = Vec::new();
        for element in contents {
            if scenery.colliders.len() + self.document.scene.planes.len() > MOST_GEOMS {
                return Err(too_many(&element));
            }
            match element.tag() {
                "body" => pending.push((element, None)),
                "geom" if element.text("type") == Some("plane") => {
                    self.document.scene.planes.push(plane(&element)?)
                }
                "geom" => scenery.colliders.push(collider(&element)?),
                tag if COSMETIC.contains(&tag) => {}
                _ => return Err(element.unsupported()),
            }
        }
        pending.reverse();
        let mut elements = Vec::new();
        let mut geoms = scenery.colliders.len();
        while let Some((element, parent)) = pending.pop() {
            let index = self.body(&element, parent)?;
            geoms += self.document.scene.bodies[index].colliders.len();
            if geoms > MOST_GEOMS || index >= MOST_BODIES {
                return Err(too_many(&element));
            }
            pending
                .extend(element.children().rev().filter(|it| it.tag() == "body").map(|it| (it, Some(index))));
            elements.push(element);
        }
        check_masses(&self.document.scene.bodies, &elements)?;
        self.document.scene.add(scenery);
        Ok(())
    }

    fn body(&mut self, element: &Element<'a>, parent: Option<usize>) -> Result<usize, Error> {
        let index = self.document.scene.bodies.len();
        let mut body = Body { parent, pose: element.pose()?, ..Body::default() };
        self.document.body_names.push(element.text("name").unwrap_or_default().to_owned());
        element.finish()?;
        for child in element.children() {
            match child.tag() {
                "geom" => body.colliders.push(collider(&child)?),
                "joint" | "freejoint" => {
                    self.name_joint(&child, JointId { body: index, index: body.joints.len() })?;
                    body.joints.push(self.joint(&child)?);
                }
                tag if tag == "body" || COSMETIC.contains(&tag) => {}
                _ => return Err(child.unsupported()),
            }
        }
        if body.joints.iter().map(|joint| joint.kind.dofs()).sum::<usize>() > MOST_DOFS_PER_BODY {
            return Err(element.error(format!("a body has at most {MOST_DOFS_PER_BODY} degrees of freedom")));
        }
        if parent.is_some() && body.joints.iter().any(|joint| joint.kind == JointKind::Free) {
            return Err(element.error("only a body directly under <worldbody> can have a free joint"));
        }
        Ok(self.document.scene.add(body))
    }

    fn name_joint(&mut self, element: &Element<'a>, id: JointId) -> Result<(), Error> {
        let Some(name) = element.text("name") else { return Ok(()) };
        if self.joints.iter().any(|&(taken, _)| taken == name) {
            return Err(element.error(format!("another joint is already named \"{name}\"")));
        }
        self.joints.push((name, id));
        Ok(())
    }

    fn joint(&self, element: &Element) -> Result<Joint, Error> {
        if element.tag() == "freejoint" {
            return element.finish().map(|()| Joint::new(JointKind::Free));
        }
        let axis = element.vector("axis")?.unwrap_or(Vec3A::Z).try_normalize();
        let axis = axis.ok_or_else(|| element.error("axis must not be zero"));
        let (kind, unit) = match element.choice("type", &["hinge", "slide", "ball", "free"])? {
            "hinge" => (JointKind::Hinge(axis?), self.angle_unit),
            "slide" => (JointKind::Slider(axis?), 1.0),
            "ball" => (JointKind::Ball, self.angle_unit),
            _ => (JointKind::Free, 1.0),
        };
        let joint = Joint {
            kind,
            anchor: element.vector("pos")?.unwrap_or_default(),
            range: element.limits("range", "limited")?.map(|range| range.map(|end| end * unit)),
            damping: element.amount("damping")?.unwrap_or(0.0),
            stiffness: element.amount("stiffness")?.unwrap_or(0.0),
            rest: element.number("springref")?.unwrap_or(0.0) * unit,
            armature: element.amount("armature")?.unwrap_or(0.0),
        };
        if kind == JointKind::Free && joint.damping + joint.stiffness + joint.armature > 0.0 {
            return Err(element.error("damping, stiffness and armature are not supported on a free joint"));
        }
        if kind == JointKind::Ball && joint.range.is_some_and(|[least, _]| least != 0.0) {
            return Err(element.error("the range of a ball joint must start at 0"));
        }
        element.finish().map(|()| joint)
    }
}

fn too_many(element: &Element) -> Error {
    element.error(format!("a scene has at most {MOST_BODIES} bodies and {MOST_GEOMS} geoms"))
}

/// A body with a joint needs mass, in itself or in what is welded to it.
fn check_masses(bodies: &[Body], elements: &[Element]) -> Result<(), Error> {
    let mut masses: Vec<f32> = bodies.iter().map(Body::mass).collect();
    for (index, body) in bodies.iter().enumerate().rev() {
        match body.parent {
            _ if !body.joints.is_empty() && masses[index] < 1e-9 => {
                return Err(elements[index].error("a body with a joint needs a geom with mass"));
            }
            Some(parent) if body.joints.is_empty() => masses[parent] += masses[index],
            _ => {}
        }
    }
    Ok(())
}

fn plane(element: &Element) -> Result<Plane, Error> {
    let pose = element.pose()?;
    let normal = pose.rotation * Vec3A::Z;
    let plane = Plane { normal, offset: normal.dot(pose.translation), surface: surface(element)? };
    // A plane's size is only how much of it is drawn.
    element.ignore(&["size", "density", "mass"]);
    element.finish().map(|()| plane)
}

fn collider(element: &Element) -> Result<Collider, Error> {
    let kind = element.choice("type", &["sphere", "box", "cylinder", "capsule", "plane"])?;
    let size: Vec<f32> =
        element.numbers("size", 1, 3)?.iter().map(|&it| it as f32).take_while(|&it| it > 0.0).collect();
    let shape = match (kind, &size[..]) {
        ("plane", _) => return Err(element.error("a plane must be directly under <worldbody>")),
        ("sphere", &[radius, ..]) => Some(Shape::Sphere { radius }),
        ("box", &[x, y, z]) => Some(Shape::Box { half_sides: Vec3A::new(x, y, z) }),
        ("cylinder", &[radius, half_length, ..]) => Some(Shape::Cylinder { radius, half_length }),
        ("capsule", &[radius, half_length, ..]) => Some(Shape::Capsule { radius, half_length }),
        _ => None,
    };
    let (pose, surface) = (element.pose()?, surface(element)?);
    let (mass, density) = (element.amount("mass")?, element.amount("density")?.unwrap_or(1000.0));
    element.finish()?;
    let needed = match kind {
        "sphere" => "a radius",
        "box" => "three half sides",
        _ => "a radius and a half length",
    };
    let shape =
        shape.ok_or_else(|| element.error(format!("the size of a {kind} is {needed}, above zero")))?;
    Ok(Collider { shape, pose, mass: mass.unwrap_or(density * shape.volume()), inertia: None, surface })
}

fn surface(element: &Element) -> Result<Surface, Error> {
    let bits = |attribute| match element.text(attribute).map(|text| text.trim().parse::<u32>()) {
        None => Ok(1),
        Some(bits) => {
            bits.map_err(|_| element.error(format!("{attribute} must be a whole number, 0 or more")))
        }
    };
    // With three contact dimensions, MuJoCo too ignores the coefficients of twisting and rolling.
    element.choice("condim", &["3"])?;
    let friction = element.numbers("friction", 1, 3)?.first().map_or(1.0, |&it| it as f32);
    if friction < 0.0 {
        return Err(element.error("friction must not be negative"));
    }
    Ok(Surface { friction, layers: bits("contype")?, mask: bits("conaffinity")?, ..Surface::default() })
}
