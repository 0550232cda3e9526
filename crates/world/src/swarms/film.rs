//! Samples a swarm into a recording.

use replay::swarm::{Group, Holds, Layer, Moment, Setting, Sighting, Tape};
use replay::{Contestant, Recording, Signal};
use swarm::{COLOUR, GROUND};

use super::Crowd;
use crate::Measure;

/// Records the rovers, the map and the measures.
#[derive(Clone)]
pub(crate) struct Survey {
    tape: Tape,
    contestant: Contestant,
}

impl Survey {
    /// For so many frames, with the population's rovers under this name. It has the readings of `chosen` in any case.
    pub(crate) fn of(
        crowd: &Crowd,
        name: &str,
        measures: &[Measure],
        frames: usize,
        chosen: Option<u32>,
    ) -> Self {
        let names = [name].into_iter().chain(crowd.site.groups.iter().map(|group| group.name.as_str()));
        let group = |(index, (name, rig)): (usize, (&str, &swarm::Rig))| Group {
            name: name.to_owned(),
            harness: rig.harness.clone(),
            roles: crowd.roles(index).iter().map(|&role| role.to_owned()).collect(),
        };
        let layer = |(index, layer): (usize, &swarm::Layer)| {
            let holds = match index {
                GROUND => Holds::Walls,
                COLOUR => Holds::Colours,
                _ if layer.substance.directed => Holds::Trails,
                _ => Holds::Amounts,
            };
            Layer { name: layer.name.clone(), holds }
        };
        let setting = Setting {
            size: crowd.grid().size(),
            is_torus: crowd.grid().is_torus(),
            groups: names.zip(crowd.rigs()).enumerate().map(group).collect(),
            layers: crowd.layers().iter().enumerate().map(layer).collect(),
        };
        let signal =
            |measure: &Measure| Signal { name: measure.name, part: None, unit: "", values: Vec::new() };
        let contestant = Contestant {
            name: name.to_owned(),
            signals: measures.iter().map(signal).collect(),
            ..Contestant::default()
        };
        Self { tape: Tape::new(setting, frames, crowd.rovers().len(), chosen), contestant }
    }

    /// Takes one frame.
    pub(crate) fn capture(&mut self, crowd: &Crowd, measures: impl FnOnce() -> Vec<f64>) {
        self.tape.add(&Still::of(crowd));
        if !self.contestant.signals.is_empty() {
            self.contestant
                .signals
                .iter_mut()
                .zip(measures())
                .for_each(|(signal, value)| signal.values.push(value as f32));
        }
    }

    /// Makes the latest frame, which was of this crowd, the last.
    pub(crate) fn cut_short(&mut self, crowd: &Crowd) {
        self.tape.cut_short(&Still::of(crowd));
    }

    pub(crate) fn finish(self, name: String, interval: f64) -> Recording {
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
    crowd: &'a Crowd,
    /// Each id, in order, and its slot.
    slots: Vec<(u32, usize)>,
}

impl<'a> Still<'a> {
    fn of(crowd: &'a Crowd) -> Self {
        let mut slots: Vec<(u32, usize)> = crowd.rovers().iter().map(|rover| rover.id).zip(0..).collect();
        slots.sort_unstable();
        Self { crowd, slots }
    }

    fn row_of(&self, plane: &'a [f32], y: u32) -> &'a [f32] {
        let grid = self.crowd.grid();
        plane.get(grid.place([0, y])..grid.place([0, y + 1])).unwrap_or_default()
    }
}

impl Moment for Still<'_> {
    fn rovers(&self) -> Vec<Sighting> {
        let sighting = |&(id, slot): &(u32, usize)| {
            let rover = &self.crowd.rovers()[slot];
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
        let (crowd, slot) = (self.crowd, self.slots[place].1);
        let mut signals = vec![0.0; crowd.rig(&crowd.rovers()[slot]).harness.readings()];
        crowd.sense(slot, &mut signals);
        signals.extend(crowd.commands(slot));
        signals
    }

    fn row(&self, layer: usize, y: u32) -> &[f32] {
        self.row_of(self.crowd.layers()[layer].values(), y)
    }

    fn directions(&self, layer: usize, y: u32) -> [&[f32]; 2] {
        self.crowd.layers()[layer].directions().map(|plane| self.row_of(plane, y))
    }
}
