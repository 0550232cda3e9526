//! What a rover's sensors read.

use std::f32::consts::PI;

use base::{Instrument, Reads};
use glam::DVec2;

use crate::grid::cell_of;
use crate::layer::{COLOUR, GROUND, INFRARED};
use crate::ray::{Ray, towards};
use crate::rig::{Origin, Probe};
use crate::sensor::Gauge;
use crate::{Field, Grid, Pose, Rig, Rover, radio};

/// The distance to the first solid thing at each whole degree, anticlockwise from straight ahead, or else infinity.
pub type Scan = [f32; 360];

/// What the ground has in the cell of a wall, and of a rover.
const SOLIDS: [f32; 2] = [1.0, 2.0];

/// A value, and its distance.
type Hit = Option<(f32, f32)>;

impl Field {
    /// Fills in the readings of the rover in a slot.
    pub fn sense(&self, slot: usize, readings: &mut [f32]) {
        let rover = &self.rovers[slot];
        let (rig, pose) = (self.rig(rover), rover.pose);
        for (instrument, probe) in rig.harness.instruments.iter().zip(&rig.probes) {
            let (readings, range) = (&mut readings[instrument.places()], instrument.range);
            match probe {
                Probe::Rays { layer: GROUND, rays, bundle } => {
                    report(instrument, rays, *bundle, readings, |(_, turn)| self.feel(pose, turn, range));
                }
                Probe::Rays { layer, rays, bundle } => {
                    report(instrument, rays, *bundle, readings, |(_, turn)| {
                        self.look(*layer, pose, turn, range)
                    });
                }
                Probe::Spot { layer, offset } => self.detect(*layer, rover, *offset, readings),
                Probe::Odometry => reckon(instrument, self.grid(), pose, rover.home, readings),
                Probe::Gauge(gauge) => gauge.read(rover, readings),
                Probe::Signals(sectors) => radio::signals(self, slot, sectors, readings),
                Probe::Inbox => radio::messages(self, slot, readings),
            }
        }
    }

    /// What a laser on the rover in a slot would find, within a range.
    pub fn scan(&self, slot: usize, range: f64) -> Scan {
        let hit = |degrees: usize| self.feel(self.rovers[slot].pose, towards(degrees as i32), range);
        std::array::from_fn(|it| {
            hit(it).map(|it| it.1).filter(|&it| it <= range as f32).unwrap_or(f32::INFINITY)
        })
    }

    /// The same as [`Self::look`] at the ground, for which one bit of each cell will do.
    #[inline]
    fn feel(&self, pose: Pose, turn: DVec2, range: f64) -> Hit {
        let ray = Ray::new(self.grid(), pose.position, pose.facing().rotate(turn), range);
        let (bit, distance) = ray.find(|bit, _| self.occupancy.solids.has(bit).then_some(bit))?;
        Some((SOLIDS[usize::from(!self.occupancy.walls.has(bit))], distance))
    }

    /// The first thing along a ray, unless a wall comes before it.
    fn look(&self, layer: usize, pose: Pose, turn: DVec2, range: f64) -> Hit {
        let ray = Ray::new(self.grid(), pose.position, pose.facing().rotate(turn), range);
        let (values, solids) = (self.map.layers[layer].values(), &self.occupancy.solids);
        let hit = ray.find(|bit, place| {
            let value = values.get(place()).copied().unwrap_or(0.0);
            match solids.has(bit) {
                true if self.occupancy.walls.has(bit) => Some(value),
                true => self.shown(layer, bit).or(Some(value)).filter(|&it| it != 0.0),
                false => (value != 0.0).then_some(value),
            }
        });
        hit.filter(|hit| hit.0 != 0.0)
    }

    /// What the rover in a cell shows in a layer, over what the layer has there.
    fn shown(&self, layer: usize, bit: usize) -> Option<f32> {
        let rover = || &self.rovers[self.occupancy.slot_at(bit)];
        let value = match layer {
            GROUND => SOLIDS[1],
            COLOUR => self.rig(rover()).model.colour.into(),
            INFRARED => rover().signal,
            _ => 0.0,
        };
        (value != 0.0).then_some(value)
    }

    /// A rover does not hide its own cell from itself.
    fn detect(&self, layer: usize, rover: &Rover, offset: DVec2, readings: &mut [f32]) {
        readings.fill(0.0);
        let Some(point) = self.grid().within(rover.pose.position + rover.pose.facing().rotate(offset)) else {
            return readings[0] = if layer == GROUND { SOLIDS[0] } else { 0.0 };
        };
        let (cell, values) = (cell_of(point), &self.map.layers[layer]);
        let (bit, place) = (self.grid().bit(cell), self.grid().place(cell));
        let has_other = cell != rover.cell() && !self.is_free(cell) && !self.occupancy.walls.has(bit);
        readings[0] = has_other.then(|| self.shown(layer, bit)).flatten().unwrap_or(values.value(place));
        if let [_, forward, left] = readings {
            [*forward, *left] = rover.pose.seen(values.direction(place)).as_vec2().into();
        }
    }
}

impl Rig {
    /// Fills in those readings that follow from a scan and from odometry, just as [`Field::sense`] would.
    pub fn interpret(&self, grid: &Grid, scan: &Scan, pose: Pose, home: DVec2, readings: &mut [f32]) {
        for (instrument, probe) in self.harness.instruments.iter().zip(&self.probes) {
            let readings = &mut readings[instrument.places()];
            match (probe, probe.origin(instrument)) {
                (Probe::Rays { rays, bundle, .. }, Origin::Scan) => {
                    report(instrument, rays, *bundle, readings, |(degrees, _)| {
                        Some((SOLIDS[0], scan[degrees]))
                    });
                }
                (Probe::Odometry, _) => reckon(instrument, grid, pose, home, readings),
                _ => {}
            }
        }
    }
}

#[inline]
fn report(
    instrument: &Instrument,
    rays: &[(usize, DVec2)],
    bundle: usize,
    readings: &mut [f32],
    cast: impl Fn((usize, DVec2)) -> Hit,
) {
    let range = instrument.range as f32;
    for (index, bundle) in rays.chunks(bundle).enumerate() {
        let hits = bundle.iter().filter_map(|&ray| cast(ray)).filter(|hit| hit.1 <= range);
        let nearest = hits.reduce(|nearest, hit| if hit.1 < nearest.1 { hit } else { nearest });
        let (value, distance) = nearest.unwrap_or_default();
        match instrument.reads {
            Reads::Nearness => readings[index] = nearest.map_or(0.0, |_| 1.0 - distance / range),
            Reads::Distance => readings[index] = distance,
            Reads::Value => readings[index] = value,
            _ => readings[2 * index..][..2].copy_from_slice(&[value, distance]),
        }
    }
}

fn reckon(instrument: &Instrument, grid: &Grid, pose: Pose, home: DVec2, readings: &mut [f32]) {
    if instrument.reads == Reads::Position {
        let (place, facing) =
            (((pose.position - grid.extent() / 2.0) / instrument.range).as_vec2(), pose.facing().as_vec2());
        readings.copy_from_slice(&[place.x, place.y, pose.heading() / PI, facing.x, facing.y]);
    } else {
        let way = pose.seen(grid.offset(pose.position, home));
        readings.copy_from_slice(
            &way.normalize_or_zero().extend(way.length() / instrument.range).as_vec3().to_array(),
        );
    }
}

impl Gauge {
    fn read(self, rover: &Rover, readings: &mut [f32]) {
        readings[0] = match self {
            Self::Energy => rover.gauges.energy as f32,
            Self::Load => rover.gauges.load,
            Self::Cargo => rover.gauges.cargo,
            Self::Bump => u8::from(rover.is_bumped).into(),
            Self::News => return readings.copy_from_slice(&rover.gauges.news),
        };
    }
}
