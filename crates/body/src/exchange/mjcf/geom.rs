//! Reads `<geom>`: planes and solids.

use physics::{Collider, ContactMaterial, FrictionModel, Plane, Pose, Shape, Vec3A};

use super::Reader;
use super::compiler::pointing;
use super::tree::Scope;
use crate::Friction;
use crate::exchange::Result;
use crate::exchange::element::Element;
use crate::exchange::model::Purpose;
use crate::exchange::xml::Node;

const KINDS: [&str; 5] = ["sphere", "box", "cylinder", "capsule", "plane"];
/// The attributes that matter only to a geom that collides.
const OF_CONTACT: [&str; 8] =
    ["condim", "friction", "priority", "margin", "gap", "solref", "solimp", "solmix"];
/// MuJoCo's default density, in kg/m³.
const DENSITY: f32 = 1000.0;
/// MuJoCo's coefficients of sliding, spinning and rolling friction.
const FRICTION: [f32; 3] = [1.0, 0.005, 0.0001];

impl<'a> Reader<'a> {
    /// Adds a geom. It has no mass unless it `is_weighed`.
    pub(super) fn geom(&mut self, node: &'a Node, scope: Scope<'a>, is_weighed: bool) -> Result<()> {
        let element = self.classes.with_defaults(node, scope.class)?;
        let (mass, density) = (element.amount("mass")?, element.amount("density")?.unwrap_or(DENSITY));
        let ([first, last], group) = (self.compiler.massive_groups, element.number("group")?.unwrap_or(0.0));
        let has_mass = is_weighed && (first..=last).contains(&group) && mass.unwrap_or(density) > 0.0;
        let masks = self.masks(&element)?;
        let collides = masks.layers | masks.mask != 0;
        let is_primitive = element.choice("type", &KINDS).is_ok() && element.text("mesh").is_none();
        if !is_primitive && !collides && !has_mass {
            return Ok(());
        }
        self.model.count_shape(node)?;

        let is_plane = element.text("type").is_some_and(|kind| kind.trim() == "plane");
        if is_plane || scope.body.is_none() {
            self.model.static_geoms.push((node, masks));
        }
        let is_left_out = self.model.purpose == Purpose::Robot && (is_plane || scope.body.is_none());
        let surface = if collides && !is_left_out { self.surface(&element, masks)? } else { masks };
        element.ignore(&OF_CONTACT);
        // These act only in a fluid, or on a mesh.
        element.ignore(&["fluidshape", "fluidcoef", "fitscale"]);
        if is_plane {
            return self.plane(&element, scope, surface);
        } else if is_left_out {
            return Ok(());
        }
        let (shape, pose) = self.shape_and_pose(&element)?;
        element.choice("shellinertia", &["false"])?;
        let mass = if has_mass { mass.unwrap_or(density * shape.volume()) } else { 0.0 };
        self.model.scenery_geoms.extend(scope.body.is_none().then_some(node));
        let body = scope.body.map_or(&mut self.model.scenery, |it| &mut self.model.scene.bodies[it]);
        body.colliders.push(Collider { shape, pose: scope.frame * pose, mass, inertia: None, surface });
        element.finish()
    }

    fn plane(&mut self, element: &Element, scope: Scope, surface: ContactMaterial) -> Result<()> {
        if scope.body.is_some_and(|body| self.model.weld_root(body).is_some()) {
            return Err(element.error("a plane cannot be part of a body that moves"));
        }
        if let Some(source) = element.source(&["friction"]).filter(|_| self.model.purpose == Purpose::Objects)
        {
            self.model.warn(
                source.note("the study's terrain is the ground, so world.friction takes the place of this"),
            );
        }
        let ancestry = scope.body.into_iter().flat_map(|body| self.model.ancestry(body));
        let own = scope.frame * self.compiler.pose(element)?;
        let pose = ancestry.fold(own, |pose, body| self.model.scene.bodies[body].pose * pose);
        let normal = pose.rotation * Vec3A::Z;
        self.model.scene.planes.push(Plane { normal, offset: normal.dot(pose.translation), surface });
        self.grounds.extend(scope.body);
        // A plane's size is only how much of it is drawn.
        element.ignore(&["size"]);
        element.finish()
    }

    fn shape_and_pose(&self, element: &Element) -> Result<(Shape, Pose)> {
        let is_mesh = element.text("mesh").is_some();
        let unknown = element.text("type").filter(|it| !KINDS.contains(&it.trim()));
        if let Some(kind) = unknown.or(is_mesh.then_some("mesh")) {
            let advice = match KINDS.iter().find(|it| it.eq_ignore_ascii_case(kind)) {
                Some(meant) => format!("; did you mean \"{meant}\"?"),
                None => {
                    " for a geom that collides or has mass; use a sphere, box, cylinder or capsule".into()
                }
            };
            return Err(element.error(format!("type=\"{kind}\" is not supported{advice}")));
        }
        let kind = element.choice("type", &KINDS)?;
        let mut size: Vec<f32> = element.numbers("size", 1, 3)?.iter().map(|&it| it as f32).collect();
        let mut pose = self.compiler.pose(element)?;
        if let Some(ends) = element.array::<6>("fromto")? {
            if kind == "sphere" || pose.translation != Vec3A::ZERO {
                return Err(element.error("fromto is for a capsule, cylinder or box that has no pos"));
            }
            let (from, to) = (Vec3A::from_slice(&ends), Vec3A::from_slice(&ends[3..]));
            pose = Pose::from_parts((from + to) / 2.0, pointing(element.direction("fromto", from - to)?));
            let (across, along) = (size.first().copied().unwrap_or(0.0), from.distance(to) / 2.0);
            size = if kind == "box" { vec![across, across, along] } else { vec![across, along] };
        }
        size.truncate(size.iter().take_while(|&&it| it > 0.0).count());
        let shape = match (kind, &size[..]) {
            ("sphere", &[radius, ..]) => Ok(Shape::Sphere { radius }),
            ("box", &[x, y, z]) => Ok(Shape::Box { half_sides: Vec3A::new(x, y, z) }),
            ("cylinder", &[radius, half_length, ..]) => Ok(Shape::Cylinder { radius, half_length }),
            ("capsule", &[radius, half_length, ..]) => Ok(Shape::Capsule { radius, half_length }),
            ("sphere", _) => Err("a radius"),
            ("box", _) => Err("three half sides"),
            _ => Err("a radius and a half length"),
        };
        shape.map(|shape| (shape, pose)).or_else(|needed| {
            // A misspelt attribute may be the cause.
            element.finish()?;
            Err(element.error(format!("the size of a {kind} is {needed}, above zero")))
        })
    }

    fn masks(&self, element: &Element) -> Result<ContactMaterial> {
        let bits = |attribute| match element.text(attribute).map(|text| text.trim().parse::<i64>()) {
            _ if self.disabled.contains(&"contact") => Ok(0),
            None => Ok(1),
            // People write −1 for every bit.
            Some(Ok(bits)) => Ok(bits as u32),
            Some(Err(_)) => Err(element.about(attribute, format!("{attribute} must be a whole number"))),
        };
        let (layers, mask) = (bits("contype")?, bits("conaffinity")?);
        Ok(ContactMaterial { layers, mask, ..ContactMaterial::default() })
    }

    fn surface(&mut self, element: &Element, masks: ContactMaterial) -> Result<ContactMaterial> {
        let grip = match element.choice("condim", &["3", "1", "4", "6"])? {
            "1" => FrictionModel::Slippery,
            "3" => FrictionModel::Sliding,
            "4" => FrictionModel::Spinning,
            _ => FrictionModel::Rolling,
        };
        let mut coefficients = FRICTION;
        for (coefficient, given) in coefficients.iter_mut().zip(element.numbers("friction", 1, 3)?) {
            *coefficient = given as f32;
        }
        let [friction, spinning_friction, rolling_friction] = coefficients;
        if coefficients.iter().any(|&it| it < 0.0) {
            return Err(element.about("friction", "friction must not be negative"));
        }
        if self.model.purpose != Purpose::Robot {
            element.only_zero(&["priority"])?;
        } else if let Some(source) = element.source(&["friction", "priority"]) {
            self.model.warn(source.note("the study's world.friction takes the place of the file's friction"));
        }
        element.only_zero(&["gap"])?;
        if element.is_nonzero("margin")? {
            self.model.warn(element.about("margin", "margin is not applied: shapes meet at their surfaces"));
        }
        if let Some(source) = super::softening(element, ["solref", "solimp"]) {
            self.model.warn(source.note("solref and solimp are not applied: contacts are rigid"));
        }
        let surface = ContactMaterial { grip, friction, spinning_friction, rolling_friction, ..masks };
        let is_own = self.model.purpose == Purpose::Objects && element.source(&["friction"]).is_some();
        Ok(if is_own { Friction::own(friction, surface) } else { surface })
    }
}
