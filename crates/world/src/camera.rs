//! Samples a simulation into a recording.

use physics::{Pose, Scene, Shape, Simulation};
use replay::{Colour, Form, Object, Recording};

/// Watches chosen bodies of a scene. It only reads, so recording never changes what happens.
#[derive(Clone, Debug, Default)]
pub struct Camera {
    objects: Vec<Object>,
    /// For each object that moves: its index, its body, and its pose on that body.
    tracked: Vec<(usize, usize, Pose)>,
}

impl Camera {
    /// Adds all the shapes of a body.
    pub fn watch(&mut self, scene: &Scene, body: usize, name: &str, colour: Colour) {
        let line =
            std::iter::successors(Some(body), |&body| scene.bodies[body].parent).map(|it| &scene.bodies[it]);
        let moves = line.clone().any(|body| !body.joints.is_empty());
        let placed = line.fold(Pose::IDENTITY, |pose, body| body.pose * pose);
        for collider in &scene.bodies[body].colliders {
            if moves {
                self.tracked.push((self.objects.len(), body, collider.pose));
            }
            let poses = if moves { Vec::new() } else { vec![placed * collider.pose] };
            self.objects.push(Object { name: name.to_owned(), form: form(collider.shape), colour, poses });
        }
    }

    /// Adds a fixed shape that is only there to be seen.
    pub fn mark(&mut self, name: &str, shape: Shape, pose: Pose, colour: Colour) {
        self.objects.push(Object { name: name.to_owned(), form: form(shape), colour, poses: vec![pose] });
    }

    /// Takes one frame.
    pub fn capture(&mut self, simulation: &Simulation) {
        for &(object, body, pose) in &self.tracked {
            self.objects[object].poses.push(simulation.pose(body) * pose);
        }
    }

    /// The frames taken, which must be at least one and `interval` seconds apart.
    pub fn finish(self, name: String, interval: f64) -> Recording {
        Recording { name, interval, objects: self.objects, ..Recording::default() }
    }
}

fn form(shape: Shape) -> Form {
    match shape {
        Shape::Box { half_sides } => Form::Box { sides: half_sides * 2.0 },
        Shape::Sphere { radius } => Form::Sphere { radius },
        Shape::Cylinder { radius, half_length } => Form::Cylinder { radius, length: half_length * 2.0 },
        Shape::Capsule { radius, half_length } => Form::Capsule { radius, length: half_length * 2.0 },
    }
}
