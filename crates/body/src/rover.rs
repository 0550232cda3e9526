//! The body of a swarm's robots.

use std::sync::Arc;

use base::{Encoding, Genome, Invalid, Rejection, Stream};
use brain::Brains;
use serde_json::{Value, json};
use swarm::Model;

use crate::{BodyKind, Breed, Chassis, Makeup, Robot};

/// Bounds the size of a community's genes.
const MOST_MEMBERS: usize = 1000;

impl BodyKind for Model {
    fn rover(&self) -> Option<&Model> {
        Some(self)
    }

    fn breed(&self, makeup: Makeup) -> Result<Breed, Invalid> {
        let (brains, chassis) =
            (makeup.brain.wired(&self.harness(), makeup.genome)?, Chassis::Rover(Arc::new(self.clone())));
        Ok(match makeup.founders {
            Some(founders) => {
                Breed::communal(Community { brains, chassis, founders: founders.clamp(1, MOST_MEMBERS) })
            }
            None => Breed::of_one(chassis, brains, makeup.brain.has_genes()),
        })
    }
}

/// The genomes of rovers that breed inside their world.
#[derive(Clone)]
pub struct Kin {
    /// How they vary, and what they make.
    pub brains: Brains,
    /// Those that a trial starts from. There is at least one.
    pub members: Vec<Genome>,
}

impl Kin {
    /// The genes of the community that these go on as. If there are too many, it is an even sample of them, and if there
    /// are none, it is founded anew.
    pub fn heirs(&self, survivors: &[&Genome], stream: &mut Stream) -> Value {
        let members: Vec<Value> = match survivors.len() {
            0 => self.members.iter().map(|_| self.brains.write(&self.brains.founder(stream))).collect(),
            all => {
                survivors.iter().step_by(all.div_ceil(MOST_MEMBERS)).map(|it| self.brains.write(it)).collect()
            }
        };
        json!({ "members": members })
    }
}

/// To a study, all those are one genome, which only its world changes.
struct Community {
    brains: Brains,
    chassis: Chassis,
    founders: usize,
}

impl Community {
    /// One rover's genes alone are a community too, so that any champion can found one.
    fn members(&self, genes: &Value) -> Result<Vec<Genome>, String> {
        let members =
            genes.get("members").map_or(Some(std::slice::from_ref(genes)), |it| Some(it.as_array()?));
        let members = members.filter(|all| (1..=MOST_MEMBERS).contains(&all.len()));
        let members =
            members.ok_or_else(|| format!("a community needs a list of 1 to {MOST_MEMBERS} \"members\""))?;
        members.iter().map(|member| self.brains.read(member)).collect()
    }
}

impl Encoding for Community {
    type Genes = Value;
    type Phenotype = Robot;

    fn random(&self, stream: &mut Stream) -> Value {
        json!({ "members": Vec::from_iter((0..self.founders).map(|_| self.brains.write(&self.brains.founder(stream)))) })
    }

    fn mutate(&self, genes: &Value, _: f32, _: &mut Stream) -> Value {
        genes.clone()
    }

    fn cross(&self, first: &Value, _: &Value, _: &mut Stream) -> Value {
        first.clone()
    }

    fn graft(&self, first: &Value, _: &Value, _: &mut Stream) -> Value {
        first.clone()
    }

    fn check(&self, genes: &Value) -> Result<(), String> {
        self.members(genes).map(drop)
    }

    fn develop(&self, genes: &Value) -> Result<Robot, Rejection> {
        let kin = Kin {
            members: self.members(genes).expect("its genes have been checked"),
            brains: self.brains.clone(),
        };
        let brain = self.brains.phenotype(&kin.members[0])?;
        Ok(Robot { chassis: self.chassis.clone(), brain: Some(brain), kin: Some(kin) })
    }
}
