//! What the readers of both formats make: a scene whose pieces can be traced to their lines.

use std::collections::BTreeSet;
use std::sync::Arc;

use physics::{Body, ColliderId, ContactMaterial, JointId, Pose, Scene, Simulation};
use replay::Form;

use super::meshes::Meshes;
use super::xml::Node;
use super::{Actuator, Document, Note, Result};
use crate::{DryFriction, Visual};

/// Every two geoms are considered as a pair, so the cost of a step grows with the square of this.
const MOST_SHAPES: usize = 1000;
/// The most equalities, which are solved together at a cost that grows with the cube of their number.
const MOST_EQUALITIES: usize = 100;
const MOST_WARNINGS: usize = 50;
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
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Scene,
    /// A study's world takes the place of all but the robot, so the rest need not be supported.
    Robot,
    /// The bodies and shapes become objects in a study's world.
    Objects,
}

/// What a file says of a joint, besides how it moves.
#[derive(Clone, Copy)]
pub(super) struct FileJoint<'a> {
    pub node: &'a Node,
    pub id: JointId,
    /// The file's position for the pose as it is written, where ours is zero.
    pub reference: f32,
    /// The file's range, whether or not it is a limit.
    pub range: Option<[f32; 2]>,
    /// The bounds on the force of all the joint's actuators together.
    pub forces: Option<[f32; 2]>,
    /// A URDF joint's `effort` and `velocity`, if it states them.
    pub effort: Option<f32>,
    pub velocity: Option<f32>,
    /// Whether the joint mimics another.
    pub is_follower: bool,
}

impl<'a> FileJoint<'a> {
    pub(super) fn new(node: &'a Node, id: JointId) -> Self {
        Self {
            node,
            id,
            reference: 0.0,
            range: None,
            forces: None,
            effort: None,
            velocity: None,
            is_follower: false,
        }
    }
}

pub(super) struct Model<'a> {
    pub root: &'a Node,
    pub meshes: &'a Meshes,
    pub purpose: Purpose,
    /// Whether meshes are read for show.
    pub has_looks: bool,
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
    /// The colliders that are paired with the world's own shapes, each with the pair's surface.
    pub grounded: Vec<(ColliderId, ContactMaterial)>,
    /// The joints, in the order of their bodies.
    pub joints: Vec<FileJoint<'a>>,
    /// The element of each equality and of each tendon.
    pub equalities: Vec<&'a Node>,
    pub tendons: Vec<&'a Node>,
    pub actuators: Vec<(&'a Node, Actuator)>,
    pub visuals: Vec<Visual>,
    pub frictions: Vec<DryFriction>,
    pub warnings: Vec<Note>,
    /// The causes for which the file is refused. Reading goes on after each, to find the rest.
    pub faults: Vec<Note>,
    shapes: usize,
}

impl<'a> Model<'a> {
    pub(super) fn new(root: &'a Node, meshes: &'a Meshes, purpose: Purpose, has_looks: bool) -> Self {
        Self {
            root,
            meshes,
            purpose,
            has_looks,
            timestep: TIMESTEP,
            scene: Scene::default(),
            scenery: Body::default(),
            shapes: 0,
            bodies: Vec::new(),
            order: Vec::new(),
            scenery_geoms: Vec::new(),
            static_geoms: Vec::new(),
            grounded: Vec::new(),
            joints: Vec::new(),
            equalities: Vec::new(),
            tendons: Vec::new(),
            actuators: Vec::new(),
            visuals: Vec::new(),
            frictions: Vec::new(),
            warnings: Vec::new(),
            faults: Vec::new(),
        }
    }

    pub(super) fn is_urdf(&self) -> bool {
        self.root.tag == "robot"
    }

    /// Keeps the fault of a `result`, if it has one.
    pub(super) fn note_fault<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|fault| self.faults.push(fault)).ok()
    }

    /// Fails with all the faults so far.
    pub(super) fn check_faults(&mut self) -> Result<()> {
        Note::all(self.faults.drain(..))
    }

    pub(super) fn add_equality(&mut self, node: &'a Node, equality: physics::Equality) -> Result<()> {
        if self.equalities.len() == MOST_EQUALITIES {
            return Err(node.note(format!("a scene has at most {MOST_EQUALITIES} equalities")));
        }
        self.equalities.push(node);
        self.scene.linkage.equalities.push(equality);
        Ok(())
    }

    /// Shows a body by some forms, in place of its colliders. If any is missing, the colliders are shown after all.
    pub(super) fn show(&mut self, body: usize, forms: Vec<Result<(Form, Pose)>>) {
        let (found, missing): (Vec<_>, Vec<_>) = forms.into_iter().partition(Result::is_ok);
        if missing.is_empty() {
            self.visuals.extend(found.into_iter().flatten().map(|(form, pose)| Visual {
                body,
                form: Arc::new(form),
                pose,
            }));
        }
        for fault in missing.into_iter().filter_map(Result::err) {
            self.warn(Note {
                message: format!("{}, so its body is shown by the shapes that collide", fault.message),
                ..fault
            });
        }
    }

    pub(super) fn add_body(&mut self, node: &'a Node, body: Body) -> Result<usize> {
        if self.bodies.len() == MOST_BODIES {
            return Err(node.note(format!("a scene has at most {MOST_BODIES} bodies")));
        }
        self.bodies.push(node);
        Ok(self.scene.add(body))
    }

    pub(super) fn count_shapes(&mut self, node: &Node, count: usize) -> Result<()> {
        self.shapes += count;
        if self.shapes > MOST_SHAPES {
            return Err(node.note(format!("a scene has at most {MOST_SHAPES} shapes")));
        }
        Ok(())
    }

    /// Adds a warning, unless an earlier one has the same message.
    pub(super) fn warn(&mut self, warning: Note) {
        if self.warnings.len() < MOST_WARNINGS
            && self.warnings.iter().all(|known| known.message != warning.message)
        {
            self.warnings.push(warning);
        }
    }

    /// A body and its ancestors, nearest first.
    pub(super) fn ancestry(&self, body: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(body), |&body| self.scene.bodies[body].parent)
    }

    /// A pose in the frame of `body`, or of the world, as a pose in the world with every joint at zero.
    pub(super) fn in_world(&self, body: Option<usize>, pose: Pose) -> Pose {
        body.into_iter()
            .flat_map(|body| self.ancestry(body))
            .fold(pose, |pose, it| self.scene.bodies[it].pose * pose)
    }

    /// The nearest of a body and its ancestors that has a joint, unless the body is welded to the world.
    pub(super) fn weld_root(&self, body: usize) -> Option<usize> {
        self.ancestry(body).find(|&it| !self.scene.bodies[it].joints.is_empty())
    }

    /// The bodies with a joint that have no mass and inertia, in themselves or in what is welded to them.
    pub(super) fn massless(&self) -> Vec<usize> {
        let mut has_mass = vec![false; self.bodies.len()];
        for (index, body) in self.scene.bodies.iter().enumerate() {
            let has_inertia = body.inertial.is_none_or(|it| it.moments.min_element() > 0.0);
            if let Some(weld_root) = self.weld_root(index) {
                has_mass[weld_root] |= body.mass() >= LEAST_MASS && has_inertia;
            }
        }
        (0..self.bodies.len()).filter(|&body| self.weld_root(body) == Some(body) && !has_mass[body]).collect()
    }

    pub(super) fn check_masses(&self) -> Result<()> {
        let message = "a body with a joint needs a geom with mass, or an <inertial> with mass and inertia";
        Note::all(self.massless().into_iter().map(|body| self.bodies[body].note(message)))
    }

    /// The scene at its start, with the body that holds the world's own shapes.
    pub(super) fn simulation(&self) -> Simulation {
        let mut scene = self.scene.clone();
        scene.add(self.scenery.clone());
        Simulation::new(&scene)
    }

    /// Lets rigid groups of links pass through each other if they touch at the start, or if one is the fixed base of the
    /// other. Otherwise the joints between them would jam.
    pub(super) fn exclude_overlaps(&mut self) {
        let count = self.bodies.len();
        let groups = Vec::from_iter((0..count).map(|body| self.weld_root(body)));
        let touching = self.simulation().overlapping(-TOUCHING / 10.0).into_iter();
        let mut apart =
            BTreeSet::from_iter(touching.filter_map(|[a, b]| Some([*groups.get(a?)?, *groups.get(b?)?])));
        let is_mounted =
            |&body: &usize| self.scene.bodies[body].parent.is_some_and(|parent| groups[parent].is_none());
        apart.extend((0..count).filter(is_mounted).map(|body| [None, groups[body]]));
        let solids = Vec::from_iter((0..count).filter(|&body| !self.scene.bodies[body].colliders.is_empty()));
        let pairs = solids.iter().flat_map(|&a| solids.iter().map(move |&b| [a, b]));
        self.scene.exclusions.extend(
            pairs.filter(|&[a, b]| groups[a] != groups[b] && apart.contains(&[groups[a], groups[b]])),
        );
    }

    /// Refuses shapes that begin inside each other at more points than a step could solve.
    pub(super) fn check_overlaps(&self) -> Result<()> {
        let overlaps = self.simulation().overlapping(TOUCHING);
        match overlaps.get(MOST_OVERLAPS) {
            Some(&[_, Some(body)]) => Err(self.bodies.get(body).unwrap_or(&self.root).note(format!(
                "shapes begin inside each other at {} points, and the limit is {MOST_OVERLAPS}; \
                 move them apart, or let them pass through each other",
                overlaps.len()
            ))),
            _ => Ok(()),
        }
    }

    pub(super) fn into_document(self, mut controls: Vec<f32>) -> Document {
        let Self { mut scene, timestep, order, warnings, visuals, .. } = self;
        controls.resize(self.actuators.len(), 0.0);
        scene.timestep = timestep as f32;
        scene.add(self.scenery);
        self.frictions.iter().for_each(|friction| friction.add_to(&mut scene, 0));
        let body_names = self.bodies.iter().map(|node| node.name().to_owned()).collect();
        let actuators = self.actuators.into_iter().map(|(_, actuator)| actuator).collect();
        Document { scene, timestep, body_names, order, actuators, controls, visuals, warnings }
    }
}
