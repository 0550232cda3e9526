//! Follows the scene terms of one robot through a trial.

use std::sync::Arc;

use physics::{JointId, JointKind, Mat3A, Vec3A};

use super::subject::{Subject, part_named};
use super::{Property, Quantity, SceneTerms, Statistic, Term};
use crate::arena::Arena;
use crate::{Course, RigidScene};

/// A subject, as it is found in one trial.
#[derive(Clone, Copy, Debug)]
enum Place {
    /// The robot in this slot.
    Robot(usize),
    /// The nearest of the other robots.
    Opponent,
    /// The object that is this entity.
    Object(usize),
    /// The part with this index, of this entity.
    Part(usize, usize),
    Point(Vec3A),
    Ground,
    /// A part that this robot lacks.
    Missing,
}

#[derive(Clone)]
pub(crate) struct TermTracker {
    terms: Arc<SceneTerms>,
    slot: usize,
    robots: usize,
    quantities: Vec<Quantity<Place>>,
    /// For each quantity of touching: the last step in which its subjects touched.
    last_touches: Vec<Option<u32>>,
    /// The axes of each body at the start, from which tilts and headings are measured.
    start_axes: Vec<Mat3A>,
    /// For each statistic: its value so far or, for a mean, its sum.
    totals: Vec<f64>,
    samples: u32,
}

impl TermTracker {
    /// Begins to follow the robot in a slot.
    pub(crate) fn begin(scene: &RigidScene, slot: usize) -> Self {
        let &RigidScene { ref arena, ref points, target, vacancy, .. } = scene;
        let (terms, robots) = (&scene.simulator.terms, scene.robots());
        let find = |subject: &Subject| match *subject {
            Subject::Robot => Place::Robot(slot),
            Subject::Part(ref name) => part_named(name, arena.morphology(slot))
                .map_or(Place::Missing, |part| Place::Part(slot, part)),
            Subject::Opponent if robots > 1 => Place::Opponent,
            Subject::Opponent => Place::Point(vacancy),
            Subject::Object(index, None) => Place::Object(robots + index),
            Subject::Object(index, Some(part)) => Place::Part(robots + index, part),
            Subject::Point(index) => Place::Point(points[index]),
            Subject::Target => target.map_or(Place::Missing, Place::Point),
            Subject::Ground => Place::Ground,
        };
        let bodies = 0..arena.bodies(arena.entities() - 1).end;
        let mut tracker = Self {
            terms: terms.clone(),
            slot,
            robots,
            quantities: terms.quantities.iter().map(|it| it.0.map(find)).collect(),
            last_touches: vec![None; terms.quantities.len()],
            start_axes: bodies.map(|body| arena.simulation.frame(body).matrix3).collect(),
            totals: Vec::new(),
            samples: 0,
        };
        let now = tracker.now(arena);
        let first = |(_, term): &(String, Term)| match term {
            Term::Over(_, formula) => formula.value(&now).unwrap_or(f64::NAN),
            Term::Latest(_) => 0.0,
        };
        tracker.totals = terms.terms.iter().map(first).collect();
        tracker
    }

    /// Notes who touched whom in the last step, so that no brief touch is lost between two samples.
    pub(crate) fn note_contacts(&mut self, arena: &Arena) {
        for index in 0..self.quantities.len() {
            let Quantity::Touching(own, other) = self.quantities[index] else { continue };
            let is_other =
                |body| other.map_or_else(|| !self.holds(own, body, arena), |it| self.holds(it, body, arena));
            let meets = |a, b| self.holds(own, a, arena) && is_other(b);
            if arena.simulation.touching().any(|[a, b]| meets(a, b) || meets(b, a)) {
                self.last_touches[index] = Some(arena.steps);
            }
        }
    }

    /// Adds the present moment to each statistic.
    pub(crate) fn sample(&mut self, arena: &Arena) {
        if self.terms.terms.iter().any(|it| matches!(it.1, Term::Over(..))) {
            self.add_sample(&self.now(arena));
        }
    }

    /// Extends the statistics to the trial's full length, as if everything stood still from now on.
    pub(crate) fn finish(&mut self, arena: &Arena) {
        let (stride, mut moment) = (Course::stride(arena.clock.timestep), self.now(arena));
        while self.samples < arena.clock.steps.div_ceil(stride) {
            let steps = arena.clock.steps.min((self.samples + 1) * stride);
            for (quantity, value) in self.quantities.iter().zip(&mut moment) {
                match quantity {
                    Quantity::Time => *value = f64::from(steps) * arena.clock.timestep,
                    Quantity::Property(_, Property::Speed) => *value *= 0.0,
                    _ => {}
                }
            }
            self.add_sample(&moment);
        }
    }

    /// Adds the quantities of one moment to each statistic. The first sample replaces the start in a mean, and wherever
    /// contacts count, since nothing has touched before the first step.
    fn add_sample(&mut self, moment: &[f64]) {
        for ((_, term), total) in self.terms.terms.iter().zip(&mut self.totals) {
            let Term::Over(statistic, formula) = term else { continue };
            let is_first =
                self.samples == 0 && (*statistic == Statistic::Mean || self.terms.is_of_contacts(formula));
            let value = formula.value(moment).unwrap_or(f64::NAN);
            *total = match statistic {
                _ if is_first => value,
                Statistic::Start => *total,
                _ if total.is_nan() || value.is_nan() => f64::NAN,
                Statistic::Least => total.min(value),
                Statistic::Greatest => total.max(value),
                Statistic::Mean => *total + value,
            };
        }
        self.samples += 1;
    }

    /// The value of each term so far.
    pub(crate) fn values(&self, arena: &Arena) -> Vec<f64> {
        let value = |((_, term), &total): (&(String, Term), &f64)| match *term {
            Term::Latest(index) => self.quantity(index, arena),
            Term::Over(Statistic::Mean, _) => total / f64::from(self.samples.max(1)),
            Term::Over(..) => total,
        };
        self.terms.terms.iter().zip(&self.totals).map(value).collect()
    }

    fn now(&self, arena: &Arena) -> Vec<f64> {
        (0..self.quantities.len()).map(|index| self.quantity(index, arena)).collect()
    }

    fn quantity(&self, index: usize, arena: &Arena) -> f64 {
        match self.quantities[index] {
            Quantity::Property(place, Property::Coordinate(axis)) => self.position(place, arena)[axis].into(),
            Quantity::Property(place, property) => self.motion(place, property, arena).into(),
            Quantity::Distance { ends: [a, b], is_horizontal } => {
                let gap = self.position(a, arena) - self.position(b, arena);
                if is_horizontal { gap.with_z(0.0) } else { gap }.length().into()
            }
            Quantity::Touching(Place::Missing, _) | Quantity::Touching(_, Some(Place::Missing)) => f64::NAN,
            Quantity::Touching(..) => {
                u8::from(arena.is_recent(self.last_touches[index], Course::stride(arena.clock.timestep)))
                    .into()
            }
            Quantity::Time => arena.seconds(),
        }
    }

    fn position(&self, place: Place, arena: &Arena) -> Vec3A {
        match self.settled(place, arena) {
            Place::Robot(slot) => arena.centre(slot),
            Place::Object(entity) => arena.simulation.centre(arena.root(entity)),
            Place::Part(entity, part) => arena.simulation.centre(arena.root(entity) + part),
            Place::Point(point) => point,
            _ => Vec3A::NAN,
        }
    }

    /// A property other than a coordinate. A whole robot or object turns as its first part does.
    fn motion(&self, place: Place, property: Property, arena: &Arena) -> f32 {
        let (place, simulation) = (self.settled(place, arena), &arena.simulation);
        let (entity, part) = match place {
            Place::Robot(entity) | Place::Object(entity) => (entity, 0),
            Place::Part(entity, part) => (entity, part),
            Place::Point(_) => return 0.0,
            _ => return f32::NAN,
        };
        let body = arena.root(entity) + part;
        let turned =
            |axis: Vec3A| simulation.frame(body).matrix3 * (self.start_axes[body].transpose() * axis);
        let joint = arena.morphology(entity).parts[part].body.joints.first().map(|joint| joint.kind);
        match (property, joint) {
            (Property::Speed, _) if matches!(place, Place::Robot(_)) => {
                simulation.creature_velocity(body).length()
            }
            (Property::Speed, _) => simulation.velocity(body).0.length(),
            (Property::Tilt, _) => {
                libm::atan2f(turned(Vec3A::Z).truncate().length(), turned(Vec3A::Z).z).to_degrees()
            }
            (Property::Heading, _) => libm::atan2f(turned(Vec3A::X).y, turned(Vec3A::X).x).to_degrees(),
            (Property::Joint, Some(JointKind::Hinge(_) | JointKind::Slider(_))) => {
                simulation.joint_position(JointId::of(body), 0)
            }
            _ => f32::NAN,
        }
    }

    /// The place, with the opponent settled on as the robot that is now the nearest.
    fn settled(&self, place: Place, arena: &Arena) -> Place {
        let Place::Opponent = place else { return place };
        Place::Robot(arena.nearest_other(self.slot, self.robots))
    }

    /// Whether a body, or with none the ground, belongs to a place.
    fn holds(&self, place: Place, body: Option<usize>, arena: &Arena) -> bool {
        let is_in = |entity| body.is_some_and(|body| arena.bodies(entity).contains(&body));
        match place {
            Place::Robot(entity) | Place::Object(entity) => is_in(entity),
            Place::Opponent => (0..self.robots).any(|slot| slot != self.slot && is_in(slot)),
            Place::Part(entity, part) => body == Some(arena.root(entity) + part),
            Place::Ground => arena.is_ground(body),
            Place::Point(_) | Place::Missing => false,
        }
    }
}
