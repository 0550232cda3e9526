//! Replays for any scene that can list its shapes.

use glam::{Quat, Vec3A};
use glamx::Pose3A;
use replay::{Contestant, Form, Object, Recording, Role};

use crate::{ReplayOptions, ReplayRecorder};

/// A scene that can list its shapes.
pub trait Draw {
    /// Draws the scene as it is now. Every call must draw the same shapes in the same order, and at least one.
    fn draw(&self, canvas: &mut Canvas);
}

/// Takes the shapes of one frame. Lengths are in metres, with Z up. `robot` is the robot that a shape is part of, if any.
#[derive(Clone, Default)]
pub struct Canvas {
    objects: Vec<Object>,
    /// How many shapes of this frame have been drawn.
    drawn: usize,
}

impl Canvas {
    /// Draws a box about its centre. `rotation` is a unit quaternion, as `[x, y, z, w]`.
    pub fn cuboid(
        &mut self,
        name: &str,
        robot: Option<usize>,
        sides: [f32; 3],
        centre: [f32; 3],
        rotation: [f32; 4],
    ) {
        let pose = Pose3A::from_parts(centre.into(), Quat::from_array(rotation));
        self.add(name, robot, Form::Box { sides: sides.into() }, pose);
    }

    /// Draws a sphere.
    pub fn sphere(&mut self, name: &str, robot: Option<usize>, radius: f32, centre: [f32; 3]) {
        self.add(name, robot, Form::Sphere { radius }, Pose3A::from_translation(Vec3A::from(centre)));
    }

    fn add(&mut self, name: &str, robot: Option<usize>, form: Form, pose: Pose3A) {
        if self.drawn == self.objects.len() {
            self.objects.push(Object::new(name, form, robot.map_or(Role::Prop, Role::Part)));
        }
        self.objects[self.drawn].poses.push(pose);
        self.drawn += 1;
    }
}

/// Records whatever a scene [draws](Draw).
#[derive(Clone)]
pub struct CanvasRecorder {
    canvas: Canvas,
    contestants: Vec<Contestant>,
}

impl<S: Draw> ReplayRecorder<S> for CanvasRecorder {
    fn new(_: &S, options: ReplayOptions) -> Self {
        Self {
            canvas: Canvas::default(),
            contestants: options.names.iter().copied().map(Contestant::named).collect(),
        }
    }

    fn capture(&mut self, scene: &S, _: impl FnOnce() -> Vec<f64>) {
        self.canvas.drawn = 0;
        scene.draw(&mut self.canvas);
    }

    fn finish(self, _: &S, name: String, interval: f64) -> Recording {
        let Self { canvas: Canvas { objects, .. }, contestants } = self;
        Recording { name, interval, objects, contestants, ..Recording::default() }
    }
}
