//! Scenes to experiment on, and instruments that do not rely on the engine's own sums.

use base::Stream;
use parry3d::mass_properties::MassProperties;
use parry3d::shape::SharedShape;
pub(crate) use rabbitstew_physics::*;

pub(crate) const GRAVITY: f32 = 9.81;

pub(crate) const SHAPES: [Shape; 4] = [
    Shape::Box { half_sides: Vec3A::new(0.15, 0.12, 0.1) },
    Shape::Sphere { radius: 0.1 },
    Shape::Cylinder { radius: 0.13, half_length: 0.1 },
    Shape::Capsule { radius: 0.06, half_length: 0.04 },
];

pub(crate) struct Rig {
    pub scene: Scene,
    pub simulation: Simulation,
}

pub(crate) fn vacuum() -> Scene {
    Scene { gravity: Vec3A::ZERO, ..Scene::default() }
}

pub(crate) fn ground(friction: f32) -> Scene {
    Scene {
        planes: vec![Plane::ground(ContactMaterial { friction, ..ContactMaterial::default() })],
        ..Scene::default()
    }
}

/// A body of one kilogram that leaves friction to whatever it meets.
pub(crate) fn body(shape: Shape, at: [f32; 3], joints: &[Joint]) -> Body {
    let surface = ContactMaterial { friction: 0.0, ..ContactMaterial::default() };
    let colliders = vec![Collider { surface, ..Collider::new(shape, 1.0) }];
    Body {
        parent: None,
        pose: Pose::from_translation(at.into()),
        joints: joints.to_vec(),
        colliders,
        inertial: None,
        gravity_compensation: 0.0,
    }
}

pub(crate) fn loose(shape: Shape, at: [f32; 3]) -> Body {
    body(shape, at, &[Joint::new(JointKind::Free)])
}

impl Rig {
    pub(crate) fn new(mut scene: Scene, bodies: impl IntoIterator<Item = Body>) -> Self {
        scene.bodies.extend(bodies);
        Self { simulation: Simulation::new(&scene), scene }
    }

    pub(crate) fn run(&mut self, seconds: f32) {
        self.watch(seconds, |_| {});
    }

    /// Calls `each` after every step.
    pub(crate) fn watch(&mut self, seconds: f32, mut each: impl FnMut(&mut Self)) {
        for _ in 0..(seconds / self.scene.timestep).round() as usize {
            self.simulation.step().unwrap();
            each(self);
        }
    }

    /// Gives each motor a new full command, about ten times a second.
    pub(crate) fn flail(&mut self, stream: &mut Stream) {
        for (index, motor) in self.scene.motors.iter().enumerate() {
            if stream.chance(10.0 * self.scene.timestep) {
                self.simulation.command(index, motor.strength.max(20.0) * stream.pick(&[-1.0, 1.0]));
            }
        }
    }

    pub(crate) fn position(&self, body: usize) -> f32 {
        self.simulation.joint_position(JointId::of(body), 0)
    }

    /// Each body's mass, centre, velocity, angular velocity and angular momentum about its centre.
    fn motions(&self) -> impl Iterator<Item = (f32, Vec3A, Vec3A, Vec3A, Vec3A)> {
        self.scene.bodies.iter().enumerate().map(|(index, body)| {
            let Collider { ref shape, pose, mass, .. } = body.colliders[0];
            let (rotation, (velocity, spin)) =
                (self.simulation.pose(index).rotation * pose.rotation, self.simulation.velocity(index));
            let own = rotation * (inertia(shape, mass) * (rotation.inverse() * spin));
            (mass, self.simulation.centre(index), velocity, spin, own)
        })
    }

    /// Linear momentum, and angular momentum about the origin.
    pub(crate) fn momentum(&self) -> (Vec3A, Vec3A) {
        let linear = self.motions().map(|(mass, _, velocity, ..)| velocity * mass).sum();
        (
            linear,
            self.motions().map(|(mass, centre, velocity, _, own)| own + centre.cross(velocity * mass)).sum(),
        )
    }

    /// Kinetic and potential energy, with zero potential at height zero. Velocities are half a step behind positions.
    pub(crate) fn energy(&self) -> f32 {
        let kinetic = |(mass, _, velocity, spin, own): (f32, Vec3A, Vec3A, Vec3A, Vec3A)| {
            0.5 * (mass * velocity.length_squared() + spin.dot(own))
        };
        self.motions().map(kinetic).sum::<f32>() + self.potential_energy()
    }

    fn potential_energy(&self) -> f32 {
        let of_height = self.motions().map(|(mass, centre, ..)| -mass * self.scene.gravity.dot(centre));
        let joints = self.scene.bodies.iter().enumerate().flat_map(|(body, it)| {
            it.joints.iter().enumerate().map(move |(index, joint)| (JointId { body, index }, joint))
        });
        let of_springs = joints.filter(|(_, joint)| joint.stiffness > 0.0).flat_map(|(id, joint)| {
            (0..joint.kind.dofs()).map(move |axis| {
                let stretch = self.simulation.joint_position(id, axis) - joint.rest;
                0.5 * joint.stiffness * stretch * stretch
            })
        });
        of_height.chain(of_springs).sum()
    }

    /// Takes a step, and gives the energy at its middle. It uses none of the engine's velocities, but only the two poses.
    pub(crate) fn energy_of_next_step(&mut self) -> f32 {
        let poses = |rig: &Self| {
            let pose = |body| (rig.simulation.centre(body), rig.simulation.pose(body).rotation);
            Vec::from_iter((0..rig.scene.bodies.len()).map(pose))
        };
        let (before, potential, dt) = (poses(self), self.potential_energy(), self.scene.timestep);
        self.simulation.step().unwrap();
        let kinetic =
            before.into_iter().zip(poses(self)).zip(&self.scene.bodies).map(|((from, to), body)| {
                let Collider { ref shape, mass, .. } = body.colliders[0];
                let turn = from.1.inverse() * to.1;
                let (axis, sine) = Vec3A::from(turn.xyz()).normalize_and_length();
                let spin = axis * (2.0 * libm::atan2f(sine, turn.w.abs()) / dt);
                0.5 * (mass * from.0.distance_squared(to.0) / (dt * dt)
                    + spin.dot(inertia(shape, mass) * spin))
            });
        kinetic.sum::<f32>() + 0.5 * (potential + self.potential_energy())
    }

    /// The centre of mass of everything.
    pub(crate) fn centre(&self) -> Vec3A {
        self.motions().map(|(mass, centre, ..)| centre * mass).sum::<Vec3A>() / self.mass()
    }

    pub(crate) fn mass(&self) -> f32 {
        self.scene.bodies.iter().map(Body::mass).sum()
    }
}

/// A random time step from the range that a study allows, 0.1 to 20 ms, drawn log-uniformly.
pub(crate) fn random_step(stream: &mut Stream) -> f32 {
    1e-4 * libm::powf(200.0, stream.unit())
}

/// A way to hold a tree to the world, and the motions that nothing then resists.
pub(crate) struct Root {
    pub joints: Vec<JointKind>,
    pub slides: Vec<Vec3A>,
    /// Axes through the joints' anchor.
    pub turns: Vec<Vec3A>,
}

/// Every way to hold a root to the world, along random axes, but for those whose joints can lock.
pub(crate) fn roots(stream: &mut Stream) -> Vec<Root> {
    use JointKind::{Ball, Free, Hinge, Slider};
    let turn = random_turn(stream);
    let all @ [x, y, z] = Vec3A::AXES.map(|axis| turn * axis);
    let root = |joints: &[JointKind], slides: &[Vec3A], turns: &[Vec3A]| Root {
        joints: joints.to_vec(),
        slides: slides.to_vec(),
        turns: turns.to_vec(),
    };
    vec![
        root(&[Free], &all, &all),
        root(&[Slider(x)], &[x], &[]),
        root(&[Hinge(z)], &[], &[z]),
        root(&[Ball], &[], &all),
        root(&[Slider(x), Slider(y), Hinge(z)], &[x, y], &[z]),
        root(&[Slider(x), Slider((x + y).normalize()), Hinge(z)], &[x, y], &[z]),
        // A single rail across a hinge bears a torque about it.
        root(&[Slider(x), Hinge(z)], &[x], &[]),
        root(&[Slider(z), Hinge(z)], &[z], &[z]),
        root(&[Slider(x), Slider(y), Slider(z), Ball], &all, &all),
        root(&[Hinge(z), Slider(z)], &[z], &[z]),
        root(&[Hinge(z), Slider(x), Slider((x + y).normalize())], &[x, y], &[z]),
        root(&[Slider(x), Hinge(z), Slider(z)], &[x, z], &[]),
        root(&[Slider(z), Hinge(z), Slider(x), Slider(y)], &all, &[z]),
        root(&[Ball, Slider(x), Slider(y), Slider(z)], &all, &all),
    ]
}

/// Roots that lose a degree of freedom at a quarter turn.
pub(crate) fn roots_that_can_lock(stream: &mut Stream) -> Vec<Root> {
    use JointKind::{Hinge, Slider};
    let turn = random_turn(stream);
    let all @ [x, y, z] = Vec3A::AXES.map(|axis| turn * axis);
    let (sliders, hinges) = (all.map(Slider), all.map(Hinge));
    vec![
        Root { joints: vec![Slider(x), Hinge(y), Slider(z)], slides: vec![x, z], turns: vec![y] },
        Root { joints: hinges.to_vec(), slides: vec![], turns: all.to_vec() },
        Root { joints: [sliders, hinges].concat(), slides: all.to_vec(), turns: all.to_vec() },
        Root { joints: [hinges, sliders].concat(), slides: all.to_vec(), turns: all.to_vec() },
    ]
}

/// The shape as `parry3d` has it, and the turn that lays its Y axis along our Z.
pub(crate) fn in_parry(shape: &Shape) -> (SharedShape, Quat) {
    let upright = turn(Vec3A::X, std::f32::consts::FRAC_PI_2);
    match *shape {
        Shape::Box { half_sides: h } => (SharedShape::cuboid(h.x, h.y, h.z), Quat::IDENTITY),
        Shape::Sphere { radius } => (SharedShape::ball(radius), Quat::IDENTITY),
        Shape::Cylinder { radius, half_length } => (SharedShape::cylinder(half_length, radius), upright),
        Shape::Capsule { radius, half_length } => (SharedShape::capsule_y(half_length, radius), upright),
        Shape::Ellipsoid { radii } => {
            let (on_sphere, _) = parry3d::shape::Ball::new(1.0).to_trimesh(48, 24);
            let points = Vec::from_iter(on_sphere.into_iter().map(|it| radii * Vec3A::from(it)));
            (hull_in_parry(&points), Quat::IDENTITY)
        }
        Shape::Hull(ref hull) => (hull_in_parry(hull.vertices()), Quat::IDENTITY),
    }
}

/// The convex hull of `points`, as `parry3d` builds it.
pub(crate) fn hull_in_parry(points: &[Vec3A]) -> SharedShape {
    SharedShape::convex_hull(&Vec::from_iter(points.iter().map(|&it| it.into()))).unwrap()
}

/// The principal moments of inertia, according to `parry3d`.
pub(crate) fn inertia(shape: &Shape, mass: f32) -> Vec3A {
    let (solid, rotation) = in_parry(shape);
    let properties: MassProperties = solid.mass_properties(1.0);
    let tensor = properties.reconstruct_inertia_matrix();
    let moments = Vec3A::new(tensor.x_axis.x, tensor.y_axis.y, tensor.z_axis.z);
    (rotation * moments).abs() * (mass / properties.mass())
}

pub(crate) fn random_direction(stream: &mut Stream) -> Vec3A {
    Vec3A::new(stream.normal(), stream.normal(), stream.normal()).normalize()
}

pub(crate) fn random_turn(stream: &mut Stream) -> Quat {
    turn(random_direction(stream), stream.between(0.0, 3.1))
}

pub(crate) fn random_shape(stream: &mut Stream) -> Shape {
    let [a, b, c] = [0; 3].map(|_| stream.between(0.04, 0.12));
    let shapes = [
        Shape::Box { half_sides: Vec3A::new(a, b, c) },
        Shape::Sphere { radius: a },
        Shape::Cylinder { radius: a, half_length: b },
        Shape::Capsule { radius: a, half_length: b / 2.0 },
    ];
    shapes[stream.below(shapes.len())].clone()
}

/// A branching mechanism that hangs from undamped `root` joints, with every kind of joint and no overlap. Its parts are
/// within `0.35 × parts` metres of `at`.
pub(crate) fn mechanism(
    root: &[JointKind],
    at: [f32; 3],
    parts: usize,
    damping: f32,
    stream: &mut Stream,
) -> Vec<Body> {
    let root = Vec::from_iter(root.iter().map(|&kind| Joint { anchor: Vec3A::X * 0.1, ..Joint::new(kind) }));
    let mut bodies = vec![body(random_shape(stream), at, &root)];
    let mut poses = vec![bodies[0].pose];
    while bodies.len() < parts {
        let (parent, offset) = (stream.below(bodies.len()), random_direction(stream) * 0.3);
        let mut part = body(random_shape(stream), [0.0; 3], &[]);
        (part.parent, part.pose) = (Some(parent), Pose::from_parts(offset, random_turn(stream)));
        part.colliders[0].mass = stream.between(0.3, 3.0);
        let (axis, anchor) = (random_direction(stream), part.pose.inverse_transform_vector(-offset / 2.0));
        let range = stream.chance(0.5).then_some([-1.0, 1.0]);
        part.joints = match stream.below(6) {
            0 => vec![],
            1 => vec![Joint { range: Some([-0.05, 0.05]), damping, ..Joint::new(JointKind::Slider(axis)) }],
            2 => vec![Joint { anchor, range, damping, ..Joint::new(JointKind::Ball) }],
            _ => vec![Joint { anchor, range, damping, ..Joint::new(JointKind::Hinge(axis)) }],
        };
        let pose = poses[parent] * part.pose;
        let is_clear = |(other, &placed): (&Body, &Pose)| {
            overlap((other.colliders[0].shape.clone(), placed), (part.colliders[0].shape.clone(), pose))
                == 0.0
        };
        if bodies.iter().zip(&poses).all(is_clear) {
            bodies.push(part);
            poses.push(pose);
        }
    }
    bodies
}

/// Puts a motor on every degree of freedom but those of roots.
pub(crate) fn motorised(mut scene: Scene, bodies: Vec<Body>, drive: Drive) -> Rig {
    for (index, body) in bodies.iter().enumerate() {
        for joint in body.joints.iter().filter(|_| body.parent.is_some()) {
            let (strength, top_speed) =
                if let JointKind::Slider(_) = joint.kind { (40.0, 1.5) } else { (6.0, 10.0) };
            let motor = |axis| Motor::on_joint(JointId::of(index), axis, drive, strength, top_speed);
            scene.motors.extend((0..joint.kind.dofs()).map(motor));
        }
    }
    Rig::new(scene, bodies)
}

pub(crate) const DRIVES: [Drive; 3] =
    [Drive::Torque, Drive::Position { stiffness: 200.0, damping: 2.0 }, Drive::Velocity { gain: 20.0 }];
