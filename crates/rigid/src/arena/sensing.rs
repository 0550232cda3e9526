//! What a robot's sensors read.

use body::Sensor;
use physics::{JointId, Vec3A};

use super::{Arena, Occupant};

/// What a direction or offset sensor points at.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Landmark {
    Point(Vec3A),
    /// The root of this occupant.
    Occupant(usize),
    /// The root of the nearest other among the first so many occupants.
    NearestOf(usize),
    /// The target of the goal in hand, from the point that is to get there.
    Goal,
    Absent,
}

impl Arena {
    pub(crate) fn observe(&self, occupant: usize, readings: &mut [f32]) {
        let Occupant { morphology, bodies, landmarks, .. } = &self.occupants[occupant];
        let mut noisy = self.jitter(occupant, 0, self.noise.sensors);
        for ((reading, sensor), landmark) in readings.iter_mut().zip(&morphology.sensors).zip(landmarks) {
            *reading = noisy(match *sensor {
                // Any touch since the last decision counts, so a shorter step does not miss more of them.
                Sensor::Contact { part } => {
                    self.is_recent(self.last_pressed[bodies.start + part], self.clock.control).into()
                }
                Sensor::Direction { part, axis, .. } => {
                    self.offset(occupant, bodies.start + part, *landmark).normalize_or_zero().dot(axis)
                }
                Sensor::Offset { part, axis, .. } => {
                    self.offset(occupant, bodies.start + part, *landmark).dot(axis)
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
                    1.0 - self.simulation.cast_ray(
                        bodies.start,
                        frame.transform_point3a(origin),
                        frame.matrix3 * direction,
                        reach,
                    ) / reach
                }
                Sensor::Tilt { part, axis } => (self.simulation.frame(bodies.start + part).matrix3 * axis).z,
                Sensor::Clock { rate } => {
                    libm::sinf(rate * self.clock.control_period * (self.steps / self.clock.control) as f32)
                }
                Sensor::Numb => 0.0,
            });
        }
    }

    /// The way to a landmark, in a body's own axes.
    fn offset(&self, occupant: usize, body: usize, landmark: Landmark) -> Vec3A {
        let origin = |other: usize| self.simulation.frame(self.root(other)).translation;
        let frame = self.simulation.frame(body);
        let place = match landmark {
            Landmark::Point(place) => place,
            Landmark::Occupant(other) => origin(other),
            Landmark::NearestOf(count) => {
                let distance = |other: &usize| self.centre(*other).distance_squared(self.centre(occupant));
                let others = (0..count).filter(|&other| other != occupant);
                origin(others.min_by(|a, b| distance(a).total_cmp(&distance(b))).expect("it is not alone"))
            }
            Landmark::Goal => {
                frame.translation + self.aim.map_or(Vec3A::ZERO, |aim| aim.gap(&self.simulation))
            }
            Landmark::Absent => return Vec3A::ZERO,
        };
        frame.matrix3.transpose() * (place - frame.translation)
    }
}
