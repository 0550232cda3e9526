//! Wires copies of one brain into a body of hinges: one copy for the root, and one for each hinge.

use brain::{Input, Module, Ports};
use environment::{BrainCopies, ModularBody};
use physics::{JointId, Vec3A};

use crate::senses::Channel;
use crate::{Morphology, Part, Senses, Sensor};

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
        let (cells, links, mut modules) = (body.cells(), links(&body), Vec::<Module>::new());
        for link in &links {
            let (part, effector) = (link[0], modules.len().checked_sub(1));
            let parent =
                body.parts[part].body.parent.and_then(|it| links.iter().position(|link| link.contains(&it)));
            let scale = effector.map(|it| 1.0 / body.effectors[it].scale);
            let joint = JointId::of(part);
            let angle =
                |axis| scale.map_or(Sensor::Zero, |scale| Sensor::Joint { joint, axis, centre: 0.0, scale });
            let input = |channel: &Channel| match channel {
                Channel::Contact => any_contact(link, &mut body.sensors),
                _ => channel.on(part, Vec3A::AXES, angle).input_among(&mut body.sensors),
            };
            let depth = std::iter::successors(parent, |&it| modules[it].parent).count();
            let cues: [f32; CUES] = [depth as f32 / 2.0 - 1.0, cells[part][1].signum() as f32];
            let sensors = self.0.iter().map(input).chain(cues.map(Input::Constant)).collect();
            modules.push(Module { sensors, effectors: vec![effector], parent });
        }
        ModularBody { body, modules }
    }
}

/// The parts that move as one: the root or a hinged part, and then all that is welded to it.
fn links(body: &Morphology) -> Vec<Vec<usize>> {
    let mut links = Vec::<Vec<usize>>::new();
    for (index, Part { body, .. }) in body.parts.iter().enumerate() {
        let welded_to = body.parent.filter(|_| body.joints.is_empty());
        match welded_to.and_then(|parent| links.iter_mut().find(|link| link.contains(&parent))) {
            Some(link) => link.push(index),
            None => links.push(vec![index]),
        }
    }
    links
}

/// Adds a contact sensor for each of some parts, and reads them as one.
fn any_contact(parts: &[usize], sensors: &mut Vec<Sensor>) -> Input {
    let first = sensors.len();
    sensors.extend(parts.iter().map(|&part| Sensor::Contact { part }));
    Input::Greatest([first, sensors.len() - 1])
}
