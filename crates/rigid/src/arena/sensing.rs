//! What a robot's sensors read.

use body::Sensor;
use physics::{JointId, Vec3A};

use super::{Arena, Entity};

/// What a direction or offset sensor points at.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Landmark {
    Point(Vec3A),
    /// The root body of the entity with this index.
    Entity(usize),
    /// The root body of the nearest opponent. The number is how many robots there are.
    NearestOf(usize),
    /// The target of the current goal, as seen from the point that must reach it.
    Goal,
    /// No place, but the task's observation with this index.
    Observation(usize),
    Absent,
}

impl Arena {
    pub(crate) fn observe(&self, entity: usize, readings: &mut [f32]) {
        let Entity { morphology, bodies, landmarks, .. } = &self.entities[entity];
        let mut noisy = self.noise_source(entity, 0, self.noise.sensors);
        for ((reading, sensor), landmark) in readings.iter_mut().zip(&morphology.sensors).zip(landmarks) {
            *reading = noisy(match *sensor {
                // Any touch since the last decision counts, so a shorter step does not miss more of them.
                Sensor::Contact { part } => {
                    self.is_recent(self.last_contact[bodies.start + part], self.clock.control).into()
                }
                Sensor::Direction { part, axis, .. } => {
                    self.offset(entity, bodies.start + part, *landmark).normalize_or_zero().dot(axis)
                }
                Sensor::Offset { part, axis, .. } => {
                    self.offset(entity, bodies.start + part, *landmark).dot(axis)
                }
                Sensor::Velocity { part, axis } => {
                    let body = bodies.start + part;
                    self.simulation.velocity(body).0.dot(self.simulation.frame(body).matrix3 * axis)
                }
                Sensor::Joint { joint, axis, centre, scale } => {
                    let joint = JointId { body: bodies.start + joint.body, ..joint };
                    (self.simulation.joint_position(joint, axis) - centre) * scale
                }
                Sensor::Range { part, origin, direction, reach, .. } => {
                    let frame = self.simulation.frame(bodies.start + part);
                    let (origin, direction) = (frame.transform_point3a(origin), frame.matrix3 * direction);
                    1.0 - self.simulation.cast_ray(bodies.start, origin, direction, reach) / reach
                }
                Sensor::Tilt { part, axis } => (self.simulation.frame(bodies.start + part).matrix3 * axis).z,
                Sensor::Clock { rate } => {
                    libm::sinf(rate * self.clock.control_period * (self.steps / self.clock.control) as f32)
                }
                Sensor::Observation { .. } => match *landmark {
                    Landmark::Observation(index) => self.observations[index],
                    _ => 0.0,
                },
                Sensor::Zero => 0.0,
            });
        }
    }

    /// Has every sensor that points at the point of this name point at another place.
    pub(crate) fn move_point(&mut self, name: &str, place: Vec3A) {
        for Entity { morphology, landmarks, .. } in &mut self.entities {
            for (sensor, own) in morphology.sensors.iter().zip(landmarks) {
                if matches!(sensor, Sensor::Direction { landmark, .. } | Sensor::Offset { landmark, .. } if landmark == name)
                {
                    *own = Landmark::Point(place);
                }
            }
        }
    }

    /// The robot that is nearest to another, among the first `count` entities.
    pub(crate) fn nearest_other(&self, entity: usize, count: usize) -> usize {
        let distance = |other: &usize| self.centre(*other).distance_squared(self.centre(entity));
        let others = (0..count).filter(|&other| other != entity);
        others.min_by(|a, b| distance(a).total_cmp(&distance(b))).expect("it is not alone")
    }

    /// The vector from a body to a landmark, in the body's own axes.
    fn offset(&self, entity: usize, body: usize, landmark: Landmark) -> Vec3A {
        let origin = |other: usize| self.simulation.frame(self.root(other)).translation;
        let frame = self.simulation.frame(body);
        let place = match landmark {
            Landmark::Point(place) => place,
            Landmark::Entity(other) => origin(other),
            Landmark::NearestOf(count) => origin(self.nearest_other(entity, count)),
            Landmark::Goal => {
                frame.translation + self.aim.map_or(Vec3A::ZERO, |aim| aim.gap(&self.simulation))
            }
            Landmark::Observation(_) | Landmark::Absent => return Vec3A::ZERO,
        };
        frame.matrix3.transpose() * (place - frame.translation)
    }
}
