//! Wires copies of one brain into a body of hinges: one copy for the root, and one for each hinge.

use brain::{Input, Module, Ports};
use environment::{BrainCopies, ModularBody};
use physics::{JointId, Vec3A};

use crate::senses::Channel;
use crate::{Morphology, Senses, Sensor};

/// How many inputs tell a copy where it is: its depth among the copies, and which side of the body it is on.
const CUES: usize = 2;

/// What each copy of a brain senses.
pub(crate) struct Wiring(Vec<Channel>);

impl Wiring {
    pub(crate) fn new(senses: &Senses) -> Self {
        Self(senses.channels(1))
    }

    /// Each copy reads its part's senses and its cues, drives one hinge, and passes one signal to its neighbours.
    pub(crate) fn copies(&self) -> BrainCopies {
        BrainCopies { ports: Ports::new(self.0.len() + CUES, 1), signals: 1, mutates_one_half: true }
    }

    /// Gives sensors to a body whose effectors each set the angle of one part's hinge, in the order of the parts.
    pub(crate) fn wire(&self, mut body: Morphology) -> ModularBody<Morphology> {
        let (cells, mut modules) = (body.cells(), Vec::<Module>::new());
        // The copy that is nearest to each part, on the way to the root.
        let mut owners = Vec::<usize>::new();
        for (part, cell) in cells.into_iter().enumerate() {
            let parent = body.parts[part].body.parent.map(|parent| owners[parent]);
            if let Some(owner) = parent.filter(|_| body.parts[part].body.joints.is_empty()) {
                owners.push(owner);
                continue;
            }
            let effector = modules.len().checked_sub(1);
            let scale = effector.map(|it| 1.0 / body.effectors[it].scale);
            let angle = |axis| {
                scale.map_or(Sensor::Zero, |scale| Sensor::Joint {
                    joint: JointId::of(part),
                    axis,
                    centre: 0.0,
                    scale,
                })
            };
            let depth = std::iter::successors(parent, |&it| modules[it].parent).count();
            let cues: [f32; CUES] = [depth as f32 / 2.0 - 1.0, cell[1].signum() as f32];
            let sensed =
                self.0.iter().map(|it| it.on(part, Vec3A::AXES, angle).input_among(&mut body.sensors));
            owners.push(modules.len());
            modules.push(Module {
                sensors: sensed.chain(cues.map(Input::Constant)).collect(),
                effectors: vec![effector],
                parent,
            });
        }
        ModularBody { body, modules }
    }
}
