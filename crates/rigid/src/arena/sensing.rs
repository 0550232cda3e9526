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
        self.read(entity, readings, self.entities[entity].latency.as_ref().and_then(|it| it.readings()));
        let mut noisy = self.noise_source(entity, 0, self.noise.sensors);
        readings.iter_mut().for_each(|reading| *reading = noisy(*reading));
    }

    /// Fills in what an entity's sensors read now, without noise, or else their `late` readings. The clock and a task's
    /// observations are never late.
    pub(super) fn read(&self, entity: usize, readings: &mut [f32], late: Option<&[f32]>) {
        let Entity { morphology, bodies, landmarks, accelerations, .. } = &self.entities[entity];
        let own = |joint: JointId| JointId { body: bodies.start + joint.body, ..joint };
        let in_world = |part: usize, axis: Vec3A| self.simulation.frame(bodies.start + part).matrix3 * axis;
        for (index, (sensor, landmark)) in morphology.sensors.iter().zip(landmarks).enumerate() {
            readings[index] = match *sensor {
                Sensor::Clock { rate } => {
                    libm::sinf(rate * self.clock.control_period * (self.steps / self.clock.control) as f32)
                }
                Sensor::Observation { .. } => match *landmark {
                    Landmark::Observation(index) => self.observations[index],
                    _ => 0.0,
                },
                _ if let Some(late) = late => late[index],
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
                    self.simulation.velocity(bodies.start + part).0.dot(in_world(part, axis))
                }
                Sensor::Gyro { part, axis } => {
                    self.simulation.velocity(bodies.start + part).1.dot(in_world(part, axis))
                }
                Sensor::Accelerometer { part, axis } => {
                    (accelerations[part][1] - self.scene.gravity).dot(in_world(part, axis))
                        / Sensor::UNIT_ACCELERATION
                }
                Sensor::Joint { joint, axis, centre, scale } => {
                    (self.simulation.joint_position(own(joint), axis) - centre) * scale
                }
                Sensor::JointVelocity { joint, axis, scale } => {
                    self.simulation.joint_rate(own(joint), axis) * scale
                }
                Sensor::Range { part, origin, direction, reach, .. } => {
                    let frame = self.simulation.frame(bodies.start + part);
                    let (origin, direction) = (frame.transform_point3a(origin), frame.matrix3 * direction);
                    1.0 - self.simulation.cast_ray(bodies.start, origin, direction, reach) / reach
                }
                Sensor::Tilt { part, axis } => in_world(part, axis).z,
                Sensor::Zero => 0.0,
            };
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
