//! Steps the physics of several trials at once.

use std::any::Any;

use body::Morphology;
use environment::{Batching, FEWEST_LANES, LANES, SceneBatch};
use physics::{Batch, BatchKey, Pose, Scene, Simulation};

use crate::{RigidScene, RigidSimulator};

const _: () = assert!(FEWEST_LANES == Batch::FEWEST);

struct RigidBatch(Batch);

impl SceneBatch for RigidBatch {
    fn advance(&mut self, scenes: [Option<&mut dyn Any>; LANES]) {
        let mut arenas = scenes.map(|scene| Some(&mut scene?.downcast_mut::<RigidScene>()?.arena));
        let results = self.0.step(arenas.each_mut().map(|arena| Some(arena.as_mut()?.begin_step())));
        for (arena, result) in arenas.into_iter().zip(results) {
            arena.into_iter().for_each(|arena| arena.stepped = Some(result));
        }
    }
}

impl RigidScene {
    /// How the scene can be stepped in a batch. A task that is a user's program is left to run one trial at a time.
    pub(crate) fn find_batching(&self) -> Option<Batching> {
        let can_start = self.obstructed.is_empty() && !self.simulator.setup.is_program();
        let BatchKey(key) = self.arena.simulation.batch_key().filter(|_| can_start)?;
        Some(Batching { key, new: || Box::new(RigidBatch(Batch::default())) })
    }
}

impl RigidSimulator {
    /// The key of a scene that has nothing but a body and the objects that can move. It only guides the grouping of
    /// robots. A trial's own scene decides whether it joins a batch.
    pub(crate) fn batch_key_with(&self, body: &Morphology) -> Option<BatchKey> {
        if self.setup.is_program() {
            return None;
        }
        let (mut scene, objects) = (Scene::default(), self.layout.props.iter().map(|prop| &*prop.body));
        let movers = std::iter::once(body).chain(objects.filter(|it| it.can_move()));
        movers.for_each(|it| it.add_to(&mut scene, Pose::IDENTITY));
        Simulation::new(&scene).batch_key()
    }
}
