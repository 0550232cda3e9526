//! Reads `<geom>`: planes and solids.

use physics::{Collider, ContactMaterial, Inertial, Plane, Pose, Shape, Vec3A};
use replay::Form;

use super::compiler::pointing;
use super::contact::GeomId;
use super::tree::Scope;
use super::{Reader, register};
use crate::exchange::Result;
use crate::exchange::element::Element;
use crate::exchange::model::Purpose;
use crate::exchange::xml::Node;
use crate::form_of;

const KINDS: [&str; 8] = ["sphere", "box", "cylinder", "capsule", "ellipsoid", "mesh", "plane", "hfield"];
/// The attributes that matter only to a geom that collides.
const OF_CONTACT: [&str; 8] =
    ["condim", "friction", "priority", "margin", "gap", "solref", "solimp", "solmix"];
/// MuJoCo shows the geoms of the groups below this one.
const FIRST_HIDDEN_GROUP: f32 = 3.0;
/// MuJoCo's default density, in kg/m³.
const DENSITY: f32 = 1000.0;

impl<'a> Reader<'a> {
    /// Adds a geom. It has no mass unless it `is_weighed`. Returns the mass of a mesh, which its hull does not carry.
    pub(super) fn geom(
        &mut self,
        node: &'a Node,
        scope: Scope<'a>,
        is_weighed: bool,
    ) -> Result<Option<Inertial>> {
        if self.paired.contains(node.name()) {
            register(&mut self.geoms, "geom", node, GeomId::Absent)?;
        }
        let element = self.classes.with_defaults(node, scope.class)?;
        let (mass, density) = (element.amount("mass")?, element.amount("density")?.unwrap_or(DENSITY));
        let ([first, last], group) = (self.compiler.massive_groups, element.number("group")?.unwrap_or(0.0));
        let has_mass = is_weighed && (first..=last).contains(&group) && mass.unwrap_or(density) > 0.0;
        let masks = self.masks(&element)?;
        let collides = masks.layers | masks.mask != 0 || self.paired.contains(node.name());
        let kind = element.choice("type", &KINDS);
        let is_primitive = matches!(kind, Ok("sphere" | "box" | "cylinder" | "capsule" | "plane"))
            && element.text("mesh").is_none();
        if !is_primitive && !collides && !has_mass {
            return Ok(None);
        }
        let kind = kind?;
        self.model.count_shapes(node, 1)?;

        let is_ground = kind == "plane" || kind == "hfield" || scope.body.is_none();
        let is_left_out = self.model.purpose == Purpose::Robot && is_ground;
        let surface = if collides { self.surface(&element, masks, !is_left_out)? } else { masks };
        self.model.static_geoms.extend(is_ground.then_some((node, surface)));
        element.ignore(&OF_CONTACT);
        element.ignore(&["fluidcoef", "fitscale", "hfield"]);
        if self.model.scene.medium.is_some() {
            element.choice("fluidshape", &["none"])?;
        }
        element.ignore(&["fluidshape"]);
        match kind {
            "plane" => return self.plane(&element, scope, surface).map(|()| None),
            _ if is_left_out => return Ok(None),
            "hfield" => return self.heightfield(&element, scope, surface).map(|()| None),
            _ => {}
        }

        let (mut inertial, mut solid) = (None, None);
        let placed = scope.frame * self.compiler.pose(&element)?;
        if kind == "mesh" {
            let unit = has_mass.then(|| self.mesh_inertial(&element)).transpose()?;
            inertial = unit.map(|it| Inertial {
                pose: placed * it.pose,
                ..it.with_mass(mass.unwrap_or(density * it.mass))
            });
            if collides {
                let (shape, pose) = self.mesh_hull(&element)?;
                solid = Some((shape, placed * pose, 0.0));
            }
            element.ignore(&["size", "fromto"]);
        } else {
            let (shape, pose) = self.shape_and_pose(&element, kind)?;
            let mass = if has_mass { mass.unwrap_or(density * shape.volume()) } else { 0.0 };
            solid = Some((shape, scope.frame * pose, mass));
        }
        if let Some((shape, pose, mass)) = solid {
            let index =
                self.add_collider(node, scope, Collider { shape, pose, mass, inertia: None, surface });
            self.geoms.insert(node.name(), GeomId::Solid { body: scope.body, index });
        }
        self.model.note_fault(element.choice("shellinertia", &["false"]));
        element.finish().map(|()| inertial)
    }

    /// Adds a collider to the body of `scope`, and returns its index there.
    pub(super) fn add_collider(&mut self, node: &'a Node, scope: Scope, collider: Collider) -> usize {
        self.model.scenery_geoms.extend(scope.body.is_none().then_some(node));
        let body = scope.body.map_or(&mut self.model.scenery, |it| &mut self.model.scene.bodies[it]);
        body.colliders.push(collider);
        body.colliders.len() - 1
    }

    /// Shows a body that has a mesh or an ellipsoid by the geoms that MuJoCo shows.
    pub(super) fn show_geoms(&mut self, body: usize, geoms: impl Iterator<Item = (&'a Node, Scope<'a>)>) {
        let visible = |(node, scope): (&'a Node, Scope<'a>)| {
            let element = self.classes.with_defaults(node, scope.class).ok()?;
            let is_clear = element.array::<4>("rgba").ok().flatten().is_some_and(|rgba| rgba[3] == 0.0);
            let is_shown = element.number("group").ok()?.unwrap_or(0.0) < FIRST_HIDDEN_GROUP && !is_clear;
            let kind = element.choice("type", &KINDS[..6]).ok()?;
            is_shown.then_some((element, kind, scope.frame))
        };
        let shown = Vec::from_iter(geoms.filter(|_| self.model.has_looks).filter_map(visible));
        if shown.iter().any(|it| matches!(it.1, "mesh" | "ellipsoid")) {
            let form = |(element, kind, frame): &(Element<'a>, &str, Pose)| -> Result<(Form, Pose)> {
                if *kind == "mesh" {
                    return Ok((self.mesh_looks(element)?, frame * self.compiler.pose(element)?));
                }
                self.shape_and_pose(element, kind).map(|(shape, pose)| (form_of(&shape), frame * pose))
            };
            let forms = shown.iter().map(form).collect();
            self.model.show(body, forms);
        }
    }

    fn plane(&mut self, element: &Element<'a>, scope: Scope, surface: ContactMaterial) -> Result<()> {
        if scope.body.is_some_and(|body| self.model.weld_root(body).is_some()) {
            return Err(element.error("a plane cannot be part of a body that moves"));
        }
        if let Some(source) = element.source(&["friction"]).filter(|_| self.model.purpose == Purpose::Objects)
        {
            self.model.warn(
                source.note("the study's terrain is the ground, so world.friction takes the place of this"),
            );
        }
        let pose = self.model.in_world(scope.body, scope.frame * self.compiler.pose(element)?);
        let normal = pose.rotation * Vec3A::Z;
        self.geoms.insert(element.node.name(), GeomId::Plane(self.model.scene.planes.len()));
        self.model.scene.planes.push(Plane { normal, offset: normal.dot(pose.translation), surface });
        self.grounds.extend(scope.body);
        // A plane's size is only how much of it is drawn.
        element.ignore(&["size"]);
        element.finish()
    }

    fn shape_and_pose(&self, element: &Element<'a>, kind: &str) -> Result<(Shape, Pose)> {
        let mut size: Vec<f32> = element.numbers("size", 1, 3)?.iter().map(|&it| it as f32).collect();
        let mut pose = self.compiler.pose(element)?;
        if element.text("mesh").is_some() {
            let fitted = self.fit_to_mesh(element, kind)?;
            (size, pose) = (fitted.0, pose * fitted.1);
        }
        if let Some(ends) = element.array::<6>("fromto")? {
            if kind == "sphere" || pose.translation != Vec3A::ZERO {
                return Err(
                    element.error("fromto is for a capsule, cylinder, box or ellipsoid that has no pos")
                );
            }
            let (from, to) = (Vec3A::from_slice(&ends), Vec3A::from_slice(&ends[3..]));
            pose = Pose::from_parts((from + to) / 2.0, pointing(element.direction("fromto", from - to)?));
            let (across, along) = (size.first().copied().unwrap_or(0.0), from.distance(to) / 2.0);
            size = if matches!(kind, "box" | "ellipsoid") {
                vec![across, across, along]
            } else {
                vec![across, along]
            };
        }
        size.truncate(size.iter().take_while(|&&it| it > 0.0).count());
        let shape = match (kind, &size[..]) {
            ("sphere", &[radius, ..]) => Ok(Shape::Sphere { radius }),
            ("box", &[x, y, z]) => Ok(Shape::Box { half_sides: Vec3A::new(x, y, z) }),
            ("cylinder", &[radius, half_length, ..]) => Ok(Shape::Cylinder { radius, half_length }),
            ("capsule", &[radius, half_length, ..]) => Ok(Shape::Capsule { radius, half_length }),
            ("ellipsoid", &[x, y, z]) => Ok(Shape::Ellipsoid { radii: Vec3A::new(x, y, z) }),
            ("ellipsoid", _) => Err("three radii"),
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
}
