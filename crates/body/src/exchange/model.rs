//! What the readers of both formats make: a scene whose pieces can be traced to their lines.

use physics::{Body, ContactMaterial, Scene, Simulation};

use super::xml::Node;
use super::{Actuator, Document, Note, Result};
use crate::DryFriction;

/// Every two geoms are considered as a pair, so the cost of a step grows with the square of this.
const MOST_SHAPES: usize = 1000;
const MOST_BODIES: usize = 1000;
/// The most points of overlap at the start. Each is three rows of the solver, which may each be as long as the whole robot.
const MOST_OVERLAPS: usize = 10_000;
/// An overlap counts if it is deeper than this, in metres.
const TOUCHING: f32 = 1e-3;
/// The least mass of a body that moves, in kg. People give markers that slide next to no mass.
const LEAST_MASS: f32 = 1e-12;
/// MuJoCo's default, in seconds.
const TIMESTEP: f64 = 0.002;

/// What a file is read for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Purpose {
    #[default]
    Scene,
    /// A study's world takes the place of all but the robot, so the rest need not be supported.
    Robot,
    /// The bodies and shapes become objects in a study's world.
    Objects,
}

#[derive(Default)]
pub(super) struct Model<'a> {
    pub purpose: Purpose,
    pub scene: Scene,
    pub timestep: f64,
    /// The element of each body.
    pub bodies: Vec<&'a Node>,
    /// The bodies that are reported, in the file's order.
    pub order: Vec<usize>,
    /// The body that holds the world's own shapes.
    pub scenery: Body,
    /// The element of each of those shapes.
    pub scenery_geoms: Vec<&'a Node>,
    /// The world's own shapes and the planes, each with its collision masks.
    pub static_geoms: Vec<(&'a Node, ContactMaterial)>,
    pub actuators: Vec<(&'a Node, Actuator)>,
    pub frictions: Vec<DryFriction>,
    pub warnings: Vec<Note>,
    shapes: usize,
}

impl<'a> Model<'a> {
    pub(super) fn new(purpose: Purpose) -> Self {
        Self { purpose, timestep: TIMESTEP, ..Self::default() }
    }

    pub(super) fn add_body(&mut self, node: &'a Node, body: Body) -> Result<usize> {
        if self.bodies.len() == MOST_BODIES {
            return Err(node.note(format!("a scene has at most {MOST_BODIES} bodies")));
        }
        self.bodies.push(node);
        Ok(self.scene.add(body))
    }

    pub(super) fn count_shape(&mut self, node: &Node) -> Result<()> {
        self.shapes += 1;
        if self.shapes > MOST_SHAPES {
            return Err(node.note(format!("a scene has at most {MOST_SHAPES} shapes")));
        }
        Ok(())
    }

    /// Adds a warning, unless an earlier one has the same message.
    pub(super) fn warn(&mut self, warning: Note) {
        if self.warnings.iter().all(|known| known.message != warning.message) {
            self.warnings.push(warning);
        }
    }

    /// A body and its ancestors, nearest first.
    pub(super) fn ancestry(&self, body: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(body), |&body| self.scene.bodies[body].parent)
    }

    /// A body and all its descendants, in order.
    pub(super) fn subtree(&self, root: usize) -> Vec<usize> {
        (0..self.bodies.len()).filter(|&body| self.ancestry(body).any(|it| it == root)).collect()
    }

    /// The nearest of a body and its ancestors that has a joint, unless the body is welded to the world.
    pub(super) fn weld_root(&self, body: usize) -> Option<usize> {
        self.ancestry(body).find(|&it| !self.scene.bodies[it].joints.is_empty())
    }

    /// A body with a joint needs mass and inertia, in itself or in what is welded to it.
    pub(super) fn check_masses(&self) -> Result<()> {
        let mut has_mass = vec![false; self.bodies.len()];
        for (index, body) in self.scene.bodies.iter().enumerate() {
            let has_inertia = body.inertial.is_none_or(|it| it.moments.min_element() > 0.0);
            if let Some(weld_root) = self.weld_root(index) {
                has_mass[weld_root] |= body.mass() >= LEAST_MASS && has_inertia;
            }
        }
        match (0..self.bodies.len()).find(|&body| self.weld_root(body) == Some(body) && !has_mass[body]) {
            Some(body) if self.bodies[body].tag == "link" => {
                Err(self.bodies[body].note("a link that moves needs an <inertial> with mass and inertia"))
            }
            Some(body) => Err(self.bodies[body]
                .note("a body with a joint needs a geom with mass, or an <inertial> with mass and inertia")),
            None => Ok(()),
        }
    }

    /// Refuses shapes that begin inside each other at more points than a step could solve.
    pub(super) fn check_overlaps(&self) -> Result<()> {
        let overlaps = Simulation::new(&self.scene).overlapping(TOUCHING);
        match overlaps.get(MOST_OVERLAPS) {
            Some(&[_, Some(body)]) => Err(self.bodies[body].note(format!(
                "shapes begin inside each other at {} points, and the limit is {MOST_OVERLAPS}; \
                 move them apart, or let them pass through each other",
                overlaps.len()
            ))),
            _ => Ok(()),
        }
    }

    pub(super) fn into_document(self) -> Document {
        let Self { mut scene, timestep, order, warnings, .. } = self;
        scene.timestep = timestep as f32;
        scene.add(self.scenery);
        self.frictions.iter().for_each(|friction| friction.add_to(&mut scene, 0));
        let name = |node: &&Node| node.attribute("name").unwrap_or_default().to_owned();
        let body_names = self.bodies.iter().map(name).collect();
        let actuators = self.actuators.into_iter().map(|(_, actuator)| actuator).collect();
        Document { scene, timestep, body_names, order, actuators, warnings }
    }
}
