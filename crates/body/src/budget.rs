//! The budget of mass and power that makes a contest fair.

use base::Invalid;
use physics::Drive;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Morphology;
use crate::designed::pioneer;

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Budget {
    /// Whether the body is [given exactly `mass` and `power`](contest.md#the-budget). In a contest the default is true, except
    /// for a figure or a `file`.
    budget: bool,
    /// With a budget: the mass of the body, in kg. The default is the Pioneer's.
    #[schemars(range(min = 0.1, max = 10000.0))]
    mass: f64,
    /// With a budget: the peak power of all motors together, in watts. The default is the Pioneer's.
    #[schemars(range(min = 0.01, max = 100000.0))]
    power: f64,
}

impl Default for Budget {
    fn default() -> Self {
        Self { budget: false, mass: pioneer::MASS, power: pioneer::POWER }
    }
}

impl Budget {
    pub(crate) fn is_kept(&self) -> bool {
        self.budget
    }

    /// Refuses a key that could have no effect, and a budget for motors whose power has no limit.
    pub(crate) fn check(&self, has_finite_power: bool) -> Result<(), Invalid> {
        let idle = |key: &str| Err(Invalid::at(key, format!("{key} has no effect unless budget is true")));
        match self.budget {
            true if !has_finite_power => {
                let message = "a budget of power needs motors that have a torque and a top speed; give them those, or set budget = false";
                Err(Invalid::at("budget", message))
            }
            false if self.mass != pioneer::MASS => idle("mass"),
            false if self.power != pioneer::POWER => idle("power"),
            _ => Ok(()),
        }
    }

    /// Checks the budget for one body, and applies it.
    pub(crate) fn fit(&self, body: Morphology) -> Result<Morphology, Invalid> {
        self.check(body.power().is_normal()).map(|()| self.apply(body)).map_err(|fault| fault.within("body"))
    }

    /// With a budget, scales all masses by one factor, and all that the motors give by another.
    pub(crate) fn apply(&self, mut body: Morphology) -> Morphology {
        if !self.budget {
            return body;
        }
        let (heavier, stronger) = (self.mass as f32 / body.mass(), self.power as f32 / body.power());
        for own in body.parts.iter_mut().map(|part| &mut part.body) {
            own.inertial = own.inertial.map(|it| physics::Inertial {
                mass: it.mass * heavier,
                moments: it.moments * heavier,
                ..it
            });
            for collider in &mut own.colliders {
                (collider.mass, collider.inertia) =
                    (collider.mass * heavier, collider.inertia.map(|it| it * heavier));
            }
        }
        for (index, effector) in body.effectors.iter_mut().enumerate() {
            effector.motor.strength *= stronger;
            match &mut effector.motor.drive {
                Drive::Position { stiffness, damping } => {
                    [stiffness, damping].into_iter().for_each(|it| *it *= stronger)
                }
                Drive::Velocity { gain } => *gain *= stronger,
                // The command is itself a torque.
                Drive::Torque => {
                    (effector.centre, effector.scale) =
                        (effector.centre * stronger, effector.scale * stronger);
                    effector.bounds = effector.bounds.map(|it| (it * stronger).clamp(f32::MIN, f32::MAX));
                    if let Some(labels) = &mut body.labels {
                        let label = &mut std::sync::Arc::make_mut(labels).motors[index];
                        (label.gain, label.offset) = (label.gain * stronger, label.offset * stronger);
                    }
                }
            }
        }
        body
    }
}
