//! Body graphs without circuits, for a brain that runs as one copy in each part.

use base::{Diagram, Encoding, Rejection, Stream};
use brain::{Input, Module, Ports};
use environment::ModularBody;

use super::assembly::Skeleton;
use super::{Genotype, GraphEncoding, mutation};
use crate::Morphology;

/// The most degrees of freedom of a joint.
const AXES: usize = 3;
/// How many inputs tell a part where it is in the body, so that copies of one brain can do different things.
const CUES: usize = 2;

/// The encoding of body graphs that have no circuits.
pub(super) struct ModularGraphs(pub GraphEncoding);

impl ModularGraphs {
    /// What a part offers its copy: its senses, its cues, and the axes of its joint.
    pub(super) fn ports(&self) -> Ports {
        Ports::new(self.0.channels.len() + CUES, AXES)
    }
}

impl Encoding for ModularGraphs {
    type Genes = Genotype;
    type Phenotype = ModularBody<Morphology>;

    fn random(&self, stream: &mut Stream) -> Genotype {
        self.0.random(stream)
    }

    fn mutate(&self, genes: &Genotype, rate: f32, stream: &mut Stream) -> Genotype {
        let mut genotype = genes.clone();
        mutation::change_body(&self.0, &mut genotype, rate, stream);
        genotype
    }

    fn cross(&self, first: &Genotype, second: &Genotype, stream: &mut Stream) -> Genotype {
        self.0.cross(first, second, stream)
    }

    fn graft(&self, first: &Genotype, second: &Genotype, stream: &mut Stream) -> Genotype {
        self.0.graft(first, second, stream)
    }

    fn check(&self, genes: &Genotype) -> Result<(), String> {
        self.0.check(genes)
    }

    fn develop(&self, genes: &Genotype) -> Result<Self::Phenotype, Rejection> {
        let skeleton = Skeleton::grow(&self.0.body, genes)?;
        let (driven, mut sensors, mut modules) = (skeleton.all_axes(), Vec::new(), Vec::new());
        for (part, limb) in skeleton.limbs.iter().enumerate() {
            let depth =
                std::iter::successors(limb.attachment, |attachment| skeleton.limbs[attachment.0].attachment)
                    .count();
            let cues: [f32; CUES] = [depth as f32 / 2.0 - 1.0, if limb.mirrored { -1.0 } else { 1.0 }];
            let sensed = self.0.channels.iter().map(|it| skeleton.sensor(part, it).input_among(&mut sensors));
            modules.push(Module {
                sensors: sensed.chain(cues.map(Input::Constant)).collect(),
                effectors: (0..AXES).map(|axis| driven.iter().position(|&it| it == (part, axis))).collect(),
                parent: limb.attachment.map(|attachment| attachment.0),
            });
        }
        Ok(ModularBody { body: skeleton.morphology(sensors, &driven)?, modules })
    }

    fn shape(&self, grown: &Self::Phenotype) -> u32 {
        grown.body.shape()
    }

    fn draw(&self, genes: &Genotype) -> Option<Diagram> {
        self.0.draw(genes)
    }
}
