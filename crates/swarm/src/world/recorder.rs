//! Samples a swarm into a recording.

use environment::{Measure, ReplayOptions, ReplayRecorder};
use replay::swarm::{Group, Holds, Layer, Moment, RoverState, Setting, SwarmRecording};
use replay::{Contestant, Recording, Signal};

use super::SwarmScene;
use crate::{COLOUR, GROUND, Rover, RoverSpec};

/// Records the rovers, the map and the measures.
#[derive(Clone)]
pub struct SwarmRecorder {
    tape: SwarmRecording,
    contestant: Contestant,
}

impl ReplayRecorder<SwarmScene> for SwarmRecorder {
    fn new(scene: &SwarmScene, ReplayOptions { names, measures, frames, focus }: ReplayOptions) -> Self {
        let name = names[0];
        let names = [name].into_iter().chain(scene.simulator.groups.iter().map(|group| group.name.as_str()));
        let group = |(index, (name, spec)): (usize, (&str, &RoverSpec))| Group {
            name: name.to_owned(),
            io_spec: spec.io_spec.clone(),
            roles: scene.roles(index).iter().map(|&role| role.to_owned()).collect(),
        };
        let layer = |(index, layer): (usize, &crate::Layer)| {
            let holds = match index {
                GROUND => Holds::Walls,
                COLOUR => Holds::Colours,
                _ if layer.settings.directed => Holds::Trails,
                _ => Holds::Amounts,
            };
            Layer { name: layer.name.clone(), holds }
        };
        let setting = Setting {
            size: scene.grid().size(),
            is_torus: scene.grid().is_torus(),
            groups: names.zip(scene.specs()).enumerate().map(group).collect(),
            layers: scene.layers().iter().enumerate().map(layer).collect(),
        };
        let signal = |measure: &Measure<String>| Signal {
            name: measure.name.clone(),
            part: None,
            unit: "",
            values: Vec::new(),
        };
        let contestant =
            Contestant { signals: measures.iter().map(signal).collect(), ..Contestant::named(name) };
        Self { tape: SwarmRecording::new(setting, frames, scene.rovers().len(), focus), contestant }
    }

    fn capture(&mut self, scene: &SwarmScene, measures: impl FnOnce() -> Vec<f64>) {
        self.tape.add(&Frame::of(scene));
        let signals = &mut self.contestant.signals;
        if !signals.is_empty() {
            signals.iter_mut().zip(measures()).for_each(|(signal, value)| signal.values.push(value as f32));
        }
    }

    fn finish(mut self, scene: &SwarmScene, name: String, interval: f64) -> Recording {
        self.tape.cut_short(&Frame::of(scene));
        let contestants = vec![self.contestant];
        Recording { name, interval, contestants, swarm: Some(self.tape), ..Recording::default() }
    }
}

/// A scene at the time of one frame.
struct Frame<'a> {
    scene: &'a SwarmScene,
    /// Each rover's id and slot, sorted by id.
    slots: Vec<(u32, usize)>,
}

impl<'a> Frame<'a> {
    fn of(scene: &'a SwarmScene) -> Self {
        let mut slots: Vec<(u32, usize)> = scene.rovers().iter().map(|rover| rover.id).zip(0..).collect();
        slots.sort_unstable();
        Self { scene, slots }
    }

    fn row_of(&self, plane: &'a [f32], y: u32) -> &'a [f32] {
        let grid = self.scene.grid();
        plane.get(grid.index([0, y])..grid.index([0, y + 1])).unwrap_or_default()
    }
}

impl Moment for Frame<'_> {
    fn rovers(&self) -> Vec<RoverState> {
        let sighting = |&(id, slot): &(u32, usize)| {
            let Rover { pose, group, role, gauges, .. } = self.scene.rovers()[slot];
            let (position, heading) = (pose.position.into(), pose.heading());
            RoverState { id, group, position, heading, role, is_laden: gauges.load > 0.0 }
        };
        self.slots.iter().map(sighting).collect()
    }

    fn signals(&self, id: u32) -> Vec<f32> {
        let Ok(place) = self.slots.binary_search_by_key(&id, |it| it.0) else { return Vec::new() };
        let (scene, slot) = (self.scene, self.slots[place].1);
        let mut signals = vec![0.0; scene.spec(&scene.rovers()[slot]).io_spec.readings()];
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
