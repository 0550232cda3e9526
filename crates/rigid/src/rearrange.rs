//! What a user's program may move before a trial starts.

use base::suggestion;
use physics::{JointKind, Vec3A, turn};

use crate::RigidScene;

impl RigidScene {
    /// Moves a named point or a loose object, before the first step. With no `z`, it keeps its height above the ground. An
    /// object also turns by `heading`, in radians.
    #[doc(hidden)]
    pub fn place(
        &mut self,
        name: &str,
        [x, y]: [f32; 2],
        z: Option<f32>,
        heading: f32,
    ) -> Result<(), String> {
        let (simulator, robots) = (self.simulator.clone(), self.robots());
        let (ground, props) = (&simulator.layout.ground, &simulator.layout.props);
        let moved = |old: Vec3A| {
            let level = Vec3A::new(x, y, 0.0);
            level.with_z(z.unwrap_or_else(|| old.z - ground.height(old) + ground.height(level)))
        };
        let point = self.points().position(|point| point.0 == name);
        match (point, props.iter().position(|prop| prop.name == name)) {
            (Some(index), _) => {
                self.points[index] = moved(self.points[index]);
                self.arena.move_point(name, self.points[index]);
            }
            (_, Some(index))
                if props[index].body.parts[0].body.joints.iter().any(|it| it.kind == JointKind::Free) =>
            {
                let root = self.arena.root(robots + index);
                let mut posture = self.arena.simulation.posture(root);
                posture.turn(turn(Vec3A::Z, heading));
                posture.centre = moved(posture.centre);
                self.arena.simulation.set_posture(root, &posture);
            }
            (_, Some(_)) => {
                return Err(format!(
                    "\"{name}\" is held to the world; to vary it, give its position a range"
                ));
            }
            (None, None) => {
                let known = self.points().map(|it| it.0).chain(props.iter().map(|it| it.name.as_str()));
                return Err(format!(
                    "the world has no object or point \"{name}\"; {}",
                    suggestion(name, known)
                ));
            }
        }
        Ok(())
    }

    /// Starts the trial from where things have been placed. Refuses an object that is inside another, or in the ground.
    #[doc(hidden)]
    pub fn finish_placing(&mut self) -> Result<(), String> {
        let (robots, props) = (self.robots(), &self.simulator.layout.props);
        let name = |entity: usize| props.get(entity.checked_sub(robots)?).map(|prop| &prop.name);
        let obstructed = self.arena.obstructed();
        if let Some((a, b)) = obstructed.chunks(2).find_map(|pair| name(pair[0]).zip(name(pair[1]))) {
            return Err(format!("\"{b}\" has been placed inside \"{a}\""));
        }
        if let Some(index) = (0..props.len()).find(|index| self.arena.is_buried(robots + index, None)) {
            return Err(format!("\"{}\" has been placed in the ground", props[index].name));
        }
        self.obstructed = obstructed;
        self.begin_records();
        Ok(())
    }
}
