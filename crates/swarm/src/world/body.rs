//! The body of a swarm's robots, and the gene pool of those that reproduce.

use std::sync::Arc;

use base::{Diagram, Encoding, Genome, Invalid, Registry, Rejection, Stream};
use brain::BrainEncoding;
use environment::{Body, BodyKind, BuildContext, Fingerprint, Robot, RobotEncoding};
use serde_json::{Value, json};

use super::SwarmSimulator;
use crate::RoverModel;
use crate::scripted::Scripted;

/// The most genomes in a stored gene pool.
const MOST_MEMBERS: usize = 1000;

/// The body of which every rover of a population is a copy.
#[derive(Clone)]
pub struct RoverBody {
    pub(crate) model: Arc<RoverModel>,
    /// In an ecology: the genomes that the rovers start with.
    pub(crate) gene_pool: Option<Arc<GenePool>>,
}

impl Body for RoverBody {
    fn sensor_names(&self) -> Vec<String> {
        self.model.io_spec().instruments.into_iter().flat_map(|it| it.labels).collect()
    }

    fn effector_names(&self) -> Vec<String> {
        self.model.io_spec().effectors
    }

    fn sensors(&self) -> Vec<(String, usize)> {
        self.model.io_spec().instruments.into_iter().map(|it| (it.name, it.labels.len())).collect()
    }

    fn fingerprint(&self) -> Fingerprint {
        Fingerprint::named("rover")
    }

    fn diagram(&self) -> Diagram {
        Diagram { nodes: vec!["rover".into()], links: Vec::new() }
    }
}

/// Adds the kind `rover` to a registry.
pub fn with_rover(kinds: Registry<dyn BodyKind>) -> Registry<dyn BodyKind> {
    kinds.with("rover", |model: RoverModel| Ok(Box::new(model.checked()?)))
}

impl BodyKind for RoverModel {
    fn encoding(&self, context: BuildContext) -> Result<RobotEncoding, Invalid> {
        let BuildContext { brain, genome, world, .. } = context;
        let simulator = world.and_then(|it| it.simulator::<SwarmSimulator>());
        simulator.map(|it| it.spec(self)).transpose().map_err(|fault| fault.within("body"))?;
        let (body, script) =
            (RoverBody { model: Arc::new(self.clone()), gene_pool: None }, brain.as_kind::<Scripted>());
        let brains = match script {
            Some(script) => script.wired(&self.io_spec(), genome).map_err(|fault| fault.within("brain"))?,
            None => brain.named_encoding(&body.sensor_names(), &body.effector_names(), genome)?,
        };
        if let Some(founders) = simulator.and_then(SwarmSimulator::founders) {
            let pool = GenePoolEncoding { body, brains, founders: founders.clamp(1, MOST_MEMBERS) };
            let mut encoding = RobotEncoding::embodied::<RoverBody>(pool);
            encoding.has_one_body = true;
            return Ok(encoding);
        }
        let mut encoding = RobotEncoding::fixed_with(body, brains);
        encoding.has_genes = script.is_none_or(Scripted::evolves);
        Ok(encoding)
    }
}

/// The genomes of rovers that reproduce inside their world.
pub(crate) struct GenePool {
    /// How the genomes vary, and the brains that they make.
    pub brains: BrainEncoding,
    /// The genomes that a trial starts from. There is at least one.
    pub members: Vec<Genome>,
}

impl GenePool {
    /// The genes of the next season's pool. If there are too many survivors, it is an even sample of them, and if there are
    /// none, it is founded anew.
    pub(crate) fn next_genes(&self, survivors: &[&Genome], stream: &mut Stream) -> Value {
        if survivors.is_empty() {
            return random_genes(&self.brains, self.members.len(), stream);
        }
        let sample = survivors.iter().step_by(survivors.len().div_ceil(MOST_MEMBERS));
        json!({ "members": Vec::from_iter(sample.map(|it| self.brains.write(it))) })
    }
}

fn random_genes(brains: &BrainEncoding, size: usize, stream: &mut Stream) -> Value {
    json!({ "members": Vec::from_iter((0..size).map(|_| brains.write(&brains.founder(stream)))) })
}

/// The encoding of a whole gene pool as one genome, so that a study stores and resumes it like any other. Only the world
/// changes such a genome.
struct GenePoolEncoding {
    body: RoverBody,
    brains: BrainEncoding,
    founders: usize,
}

impl GenePoolEncoding {
    /// The genomes in a pool. One rover's genes count as a pool too, so that any champion can found one.
    fn members(&self, genes: &Value) -> Result<Vec<Genome>, String> {
        let members =
            genes.get("members").map_or(Some(std::slice::from_ref(genes)), |it| Some(it.as_array()?));
        let members = members.filter(|all| (1..=MOST_MEMBERS).contains(&all.len()));
        let members =
            members.ok_or_else(|| format!("a community needs a list of 1 to {MOST_MEMBERS} \"members\""))?;
        members.iter().map(|member| self.brains.read(member)).collect()
    }
}

impl Encoding for GenePoolEncoding {
    type Genes = Value;
    type Phenotype = Robot;

    fn random(&self, stream: &mut Stream) -> Value {
        random_genes(&self.brains, self.founders, stream)
    }

    fn mutate(&self, genes: &Value, _: f32, _: &mut Stream) -> Value {
        genes.clone()
    }

    fn check(&self, genes: &Value) -> Result<(), String> {
        self.members(genes).map(drop)
    }

    fn develop(&self, genes: &Value) -> Result<Robot, Rejection> {
        let members = self.members(genes).expect("its genes have been checked");
        let brain = self.brains.phenotype(&members[0])?;
        let gene_pool = Some(Arc::new(GenePool { members, brains: self.brains.clone() }));
        Ok(Robot::new(RoverBody { gene_pool, ..self.body.clone() }, Some(brain)))
    }
}
