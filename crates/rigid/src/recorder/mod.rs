//! Samples a simulation into a recording.

mod signals;

use std::collections::BTreeMap;

use body::{Visual, form_of};
use environment::{ReplayOptions, ReplayRecorder};
use physics::{Pose, Scene, Shape, Simulation, Vec3A};
use replay::{Contact, Object, Recording, Role};

use self::signals::{Quantity, RobotSignals};
use crate::RigidScene;
use crate::goal::{Aim, GoalKind};
use crate::tasks::TARGET;

/// A fluid of at least this density, in kg/m³, is shown as water. A thinner one is taken for air.
const LIQUID_DENSITY: f32 = 100.0;

/// The marks of the points that formulas name: on the ground, and elsewhere.
const DISC: Shape = Shape::Cylinder { radius: 0.15, half_length: 0.002 };
const BALL: Shape = Shape::Sphere { radius: 0.06 };

/// Records chosen bodies of a scene for a replay. It only reads, so recording never changes what happens.
#[derive(Clone, Debug, Default)]
pub struct RigidRecorder {
    objects: Vec<Object>,
    /// For each object that moves: its index, its body, and its pose on that body.
    tracked: Vec<(usize, usize, Pose)>,
    /// The bodies that move and have a shape, by index.
    movers: BTreeMap<usize, Mover>,
    contestants: Vec<RobotSignals>,
    target: Option<Vec3A>,
    /// Whether viewers should draw no level ground.
    pub(crate) is_groundless: bool,
    is_under_water: bool,
    frames: usize,
    /// The contacts since the last frame, by object and by whether they were with the ground.
    contact_sums: BTreeMap<(usize, bool), ContactSum>,
    steps: u32,
}

#[derive(Clone, Copy, Debug)]
struct Mover {
    /// The object that is credited with its contacts.
    object: usize,
    /// The body's highest ancestor that has a joint.
    creature: usize,
}

/// Sums over contacts and steps.
#[derive(Clone, Copy, Debug, Default)]
struct ContactSum {
    force: Vec3A,
    /// The sum of the contact points, each weighted by the size of its force.
    moment: Vec3A,
    size: f32,
}

impl RigidRecorder {
    /// Adds a robot, by its root body, and returns the role of its parts.
    pub fn add_robot(&mut self, name: &str, root: usize) -> Role {
        self.contestants.push(RobotSignals::new(name, root, self.target));
        Role::Part(self.contestants.len() - 1)
    }

    /// Adds a body, by its `visuals` or else by its colliders, and its joints if it is part of a robot.
    pub fn watch<'a>(
        &mut self,
        scene: &Scene,
        body: usize,
        visuals: impl Iterator<Item = &'a Visual>,
        name: &str,
        role: Role,
    ) {
        self.is_under_water = scene.fluid.is_some_and(|fluid| fluid.density >= LIQUID_DENSITY);
        let line = std::iter::successors(Some(body), |&body| scene.bodies[body].parent);
        let creature = line.clone().filter(|&it| !scene.bodies[it].joints.is_empty()).last();
        let placed = line.fold(Pose::IDENTITY, |pose, it| scene.bodies[it].pose * pose);
        let mut forms = Vec::from_iter(visuals.map(|it| (it.form.as_ref().clone(), it.pose)));
        if forms.is_empty() {
            forms.extend(scene.bodies[body].colliders.iter().map(|it| (form_of(&it.shape), it.pose)));
        }
        for (form, pose) in forms {
            let mut object = Object::new(name, form, role);
            if let Some(creature) = creature {
                self.tracked.push((self.objects.len(), body, pose));
                self.movers.entry(body).or_insert(Mover { object: self.objects.len(), creature });
            } else {
                object.poses.push(placed * pose);
            }
            self.objects.push(object);
        }
        if let Role::Part(contestant) = role {
            self.contestants[contestant].add_joints(scene, body, name);
        }
    }

    /// Marks the targets of the first robot's goals, and measures how far it is from each.
    fn mark_goals(&mut self, aims: &[Aim]) {
        for (number, aim) in (1..).zip(aims) {
            let shape = match aim.kind {
                GoalKind::Reach => Shape::Sphere { radius: 0.02 },
                GoalKind::Hop => Shape::Cylinder { radius: 0.1, half_length: 0.001 },
            };
            self.mark(TARGET, shape, Pose::from_translation(aim.target), Role::Target);
            let goal = (aims.len() > 1).then(|| format!("goal {number}"));
            self.contestants[0].add(Quantity::Miss(*aim), "miss", goal, "m");
        }
    }

    /// Adds a fixed shape that is only there to be seen.
    pub fn mark(&mut self, name: &str, shape: Shape, pose: Pose, role: Role) {
        self.add_fixed(Object::new(name, form_of(&shape), role), pose);
    }

    pub(crate) fn add_fixed(&mut self, object: Object, pose: Pose) {
        self.objects.push(Object { poses: vec![pose], ..object });
    }

    /// Records the contacts of the step that has just been taken, so that none is lost between two frames.
    pub fn add_contacts(&mut self, simulation: &Simulation) {
        self.steps += 1;
        for contact in simulation.contact_forces() {
            let [first, second] = contact.bodies.map(|body| self.movers.get(&body?));
            for (own, other, force) in [(second, first, contact.force), (first, second, -contact.force)] {
                if let Some(own) = own.filter(|own| other.is_none_or(|it| it.creature != own.creature)) {
                    let push = self.contact_sums.entry((own.object, other.is_none())).or_default();
                    push.force += force;
                    push.moment += contact.point * force.length();
                    push.size += force.length();
                }
            }
        }
    }

    /// Records the poses of a frame, and nothing else.
    pub(crate) fn capture_poses(&mut self, simulation: &Simulation) {
        for &(object, body, pose) in &self.tracked {
            self.objects[object].poses.push(simulation.pose(body) * pose);
        }
    }

    /// Drops the poses that were recorded last.
    pub(crate) fn drop_last_poses(&mut self) {
        for &(object, ..) in &self.tracked {
            self.objects[object].poses.pop();
        }
    }

    /// Records one frame: poses, contacts and signals.
    pub fn add_frame(&mut self, simulation: &Simulation) {
        self.capture_poses(simulation);
        for ((object, is_ground), push) in std::mem::take(&mut self.contact_sums) {
            let (point, force) = (push.moment / push.size, push.force / self.steps as f32);
            if point.is_finite() {
                self.objects[object].touches.push(Contact { frame: self.frames, is_ground, point, force });
            }
        }
        for signals in &mut self.contestants {
            signals.measure(simulation);
        }
        (self.frames, self.steps) = (self.frames + 1, 0);
    }

    /// The recording. There must be at least one frame, and frames are `interval` seconds apart.
    pub fn into_recording(self, name: String, interval: f64) -> Recording {
        let Self { objects, contestants, is_groundless, is_under_water, .. } = self;
        let contestants = contestants.into_iter().map(|signals| signals.contestant).collect();
        let recording = Recording { name, interval, objects, contestants, ..Recording::default() };
        Recording { is_groundless, is_under_water, ..recording }
    }
}

impl ReplayRecorder<RigidScene> for RigidRecorder {
    fn new(scene: &RigidScene, options: ReplayOptions) -> Self {
        let (RigidScene { simulator, arena, target, .. }, robots) = (scene, scene.robots());
        let mut camera = Self { target: *target, ..Self::default() };
        for (robot, name) in (0..robots).zip(options.names) {
            let role = camera.add_robot(name, arena.root(scene.slot(robot)));
            arena.show(&mut camera, scene.slot(robot), name, role);
        }
        let props = simulator.layout.props.iter().map(|prop| prop.name.as_str()).chain(["block"]);
        for (entity, name) in (robots..arena.entities()).zip(props) {
            arena.show(&mut camera, entity, name, if name == TARGET { Role::Target } else { Role::Prop });
        }
        let ground = &simulator.layout.ground;
        if let Some(target) = *target {
            let shape = simulator.setup.marker();
            let pose = ground.marking(&shape, target);
            camera.mark(TARGET, shape, pose, Role::Target);
        }
        camera.mark_goals(&scene.aims);
        let points = scene
            .points()
            .enumerate()
            .filter(|it| simulator.setup.is_program() || simulator.terms.names_point(it.0));
        for (_, (name, point)) in points {
            let is_on_ground = (point.z - ground.height(point)).abs() < DISC.half_extents().z;
            let shape = if is_on_ground { DISC } else { BALL };
            let pose = ground.marking(&shape, point);
            camera.mark(name, shape, pose, Role::Target);
        }
        ground.show(&mut camera);
        camera
    }

    fn after_step(&mut self, scene: &RigidScene) {
        if !scene.has_diverged {
            self.add_contacts(&scene.arena.simulation);
        }
    }

    fn capture(&mut self, scene: &RigidScene, _: impl FnOnce() -> Vec<f64>) {
        if !scene.has_diverged {
            self.add_frame(&scene.arena.simulation);
        }
    }

    fn finish(self, _: &RigidScene, title: String, interval: f64) -> Recording {
        self.into_recording(title, interval)
    }
}
