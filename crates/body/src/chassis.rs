//! The two sorts of body: those for worlds of rigid bodies, and those for swarms.

use std::sync::Arc;

use base::{Diagram, Seed};
use swarm::Model;

use crate::{Fingerprint, Plan};

/// A robot's body.
#[derive(Clone, Debug)]
pub enum Chassis {
    /// Parts and joints.
    Jointed(Arc<Plan>),
    /// The type of each robot in a swarm.
    Rover(Arc<Model>),
}

impl Chassis {
    /// Its parts and joints, if it has such.
    pub fn plan(&self) -> Option<&Arc<Plan>> {
        if let Self::Jointed(plan) = self { Some(plan) } else { None }
    }

    /// Its type, if it is a rover.
    pub fn rover(&self) -> Option<&Model> {
        if let Self::Rover(model) = self { Some(model) } else { None }
    }

    /// What people call each number that its brain reads.
    pub fn sensor_names(&self) -> Vec<String> {
        match self {
            Self::Jointed(plan) => plan.sensor_names(),
            Self::Rover(model) => model.harness().instruments.into_iter().flat_map(|it| it.labels).collect(),
        }
    }

    /// The name of each sensor, and how many of those numbers it gives.
    pub fn instruments(&self) -> Vec<(String, usize)> {
        match self {
            Self::Jointed(plan) => plan.sensor_names().into_iter().map(|name| (name, 1)).collect(),
            Self::Rover(model) => {
                model.harness().instruments.into_iter().map(|it| (it.name, it.labels.len())).collect()
            }
        }
    }

    /// What people call each number that it writes.
    pub fn effector_names(&self) -> Vec<String> {
        match self {
            Self::Jointed(plan) => plan.effector_names(),
            Self::Rover(model) => model.harness().effectors,
        }
    }

    /// What tells it from other bodies of its population.
    pub fn fingerprint(&self) -> Fingerprint {
        let rover = || Seed::new(0).name("rover").digest();
        self.plan().map_or_else(|| Fingerprint { layout: rover(), exact: rover() }, |plan| plan.fingerprint())
    }

    /// Its parts and joints.
    pub fn diagram(&self) -> Diagram {
        self.plan()
            .map_or_else(|| Diagram { nodes: vec!["rover".into()], links: Vec::new() }, |plan| plan.diagram())
    }
}
