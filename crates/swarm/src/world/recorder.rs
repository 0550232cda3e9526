//! Samples a swarm into a recording.

use environment::{Measure, ReplayOptions, ReplayRecorder};
use replay::swarm::{Group, Holds, Layer, Moment, Setting, Sighting, Tape};
use replay::{Contestant, Recording, Signal};

use super::SwarmScene;
use crate::{COLOUR, GROUND};

/// Records the rovers, the map and the measures.
#[derive(Clone)]
pub struct SwarmRecorder {
    tape: Tape,
    contestant: Contestant,
}

impl ReplayRecorder<SwarmScene> for SwarmRecorder {
    fn new(scene: &SwarmScene, ReplayOptions { names, measures, frames, focus }: ReplayOptions) -> Self {
        let name = names[0];
        let names = [name].into_iter().chain(scene.simulator.groups.iter().map(|group| group.name.as_str()));
        let group = |(index, (name, rig)): (usize, (&str, &crate::Rig))| Group {
            name: name.to_owned(),
            io_spec: rig.io_spec.clone(),
            roles: scene.roles(index).iter().map(|&role| role.to_owned()).collect(),
        };
        let layer = |(index, layer): (usize, &crate::Layer)| {
            let holds = match index {
                GROUND => Holds::Walls,
                COLOUR => Holds::Colours,
                _ if layer.substance.directed => Holds::Trails,
                _ => Holds::Amounts,
            };
            Layer { name: layer.name.clone(), holds }
        };
        let setting = Setting {
            size: scene.grid().size(),
            is_torus: scene.grid().is_torus(),
            groups: names.zip(scene.rigs()).enumerate().map(group).collect(),
            layers: scene.layers().iter().enumerate().map(layer).collect(),
        };
        let signal =
            |measure: &Measure| Signal { name: measure.name, part: None, unit: "", values: Vec::new() };
        let contestant =
            Contestant { signals: measures.iter().map(signal).collect(), ..Contestant::named(name) };
        Self { tape: Tape::new(setting, frames, scene.rovers().len(), focus), contestant }
    }

    fn capture(&mut self, scene: &SwarmScene, measures: impl FnOnce() -> Vec<f64>) {
        self.tape.add(&Still::of(scene));
        if !self.contestant.signals.is_empty() {
            self.contestant
                .signals
                .iter_mut()
                .zip(measures())
                .for_each(|(signal, value)| signal.values.push(value as f32));
        }
    }

    fn finish(mut self, scene: &SwarmScene, name: String, interval: f64) -> Recording {
        self.tape.cut_short(&Still::of(scene));
        Recording {
            name,
            interval,
            contestants: vec![self.contestant],
            swarm: Some(self.tape),
            ..Recording::default()
        }
    }
}

struct Still<'a> {
    scene: &'a SwarmScene,
    /// Each id, in order, and its slot.
    slots: Vec<(u32, usize)>,
}

impl<'a> Still<'a> {
    fn of(scene: &'a SwarmScene) -> Self {
        let mut slots: Vec<(u32, usize)> = scene.rovers().iter().map(|rover| rover.id).zip(0..).collect();
        slots.sort_unstable();
        Self { scene, slots }
    }

    fn row_of(&self, plane: &'a [f32], y: u32) -> &'a [f32] {
        let grid = self.scene.grid();
        plane.get(grid.place([0, y])..grid.place([0, y + 1])).unwrap_or_default()
    }
}

impl Moment for Still<'_> {
    fn rovers(&self) -> Vec<Sighting> {
        let sighting = |&(id, slot): &(u32, usize)| {
            let rover = &self.scene.rovers()[slot];
            let (position, heading) = (rover.pose().position.into(), rover.pose().heading());
            Sighting {
                id,
                group: rover.group,
                position,
                heading,
                role: rover.role,
                is_laden: rover.gauges.load > 0.0,
            }
        };
        self.slots.iter().map(sighting).collect()
    }

    fn signals(&self, id: u32) -> Vec<f32> {
        let Ok(place) = self.slots.binary_search_by_key(&id, |it| it.0) else { return Vec::new() };
        let (scene, slot) = (self.scene, self.slots[place].1);
        let mut signals = vec![0.0; scene.rig(&scene.rovers()[slot]).io_spec.readings()];
        scene.sense(slot, &mut signals);
        signals.extend(scene.commands(slot));
        signals
    }

    fn row(&self, layer: usize, y: u32) -> &[f32] {
        self.row_of(self.scene.layers()[layer].values(), y)
    }

    fn directions(&self, layer: usize, y: u32) -> [&[f32]; 2] {
        self.scene.layers()[layer].directions().map(|plane| self.row_of(plane, y))
    }
}
