//! What a rover's sensors read.

use std::f32::consts::PI;

use glam::{DVec2, Vec2};
use replay::swarm::{ReadingLayout, SensorSpec};

use crate::grid::cell_of;
use crate::layer::{COLOUR, GROUND, INFRARED};
use crate::occupancy::{ROVER, WALL};
use crate::ray::{Rays, Star};
use crate::rig::{Origin, Probe};
use crate::sensor::Gauge;
use crate::{Field, Grid, Pose, Rig, Rover, radio};

/// The distance to the first solid thing at each whole degree, anticlockwise from straight ahead, or else infinity.
pub type Scan = [f32; 360];

/// A value, and its distance.
type Hit = Option<(f32, f32)>;

impl Field {
    /// Fills in the readings of the rover in a slot.
    pub fn sense(&self, slot: usize, readings: &mut [f32]) {
        let rover = &self.rovers[slot];
        let rig = self.rig(rover);
        for (instrument, probe) in rig.io_spec.instruments.iter().zip(&rig.probes) {
            let readings = &mut readings[instrument.places()];
            match probe {
                Probe::Rays { layer: GROUND, rays, degrees, is_cone } => {
                    report(instrument, degrees, *is_cone, readings, self.feeler(rays, rover));
                }
                Probe::Rays { layer, rays, degrees, is_cone } => {
                    report(instrument, degrees, *is_cone, readings, self.eye(*layer, rays, rover));
                }
                Probe::Spot { layer, offset } => self.detect(*layer, rover, *offset, readings),
                Probe::Odometry => reckon(instrument, self.grid(), rover.pose, rover.home, readings),
                Probe::Gauge(gauge) => gauge.read(rover, readings),
                Probe::Signals(sectors) => radio::signals(self, slot, sectors, readings),
                Probe::Inbox => radio::messages(self, slot, readings),
            }
        }
    }

    /// What a laser on the rover in a slot would find, within a range.
    pub fn scan(&self, slot: usize, range: f64) -> Scan {
        let rays = Rays::new(self.grid(), range);
        let feel = self.feeler(&rays, &self.rovers[slot]);
        std::array::from_fn(|it| {
            feel(it).map(|hit| hit.1).filter(|&it| it <= range as f32).unwrap_or(f32::INFINITY)
        })
    }

    /// Finds the first solid thing at so many degrees from a rover's heading.
    #[inline]
    fn feeler<'a>(&'a self, rays: &'a Rays, rover: &'a Rover) -> impl Fn(usize) -> Hit {
        let (star, contents, heading) =
            (rays.from(self.grid(), rover.cell()), self.occupancy.reader(), rover.pose.degrees());
        move |degrees| {
            let look = |place| Some(f32::from(contents(place)));
            let (value, way) = self.cast(&star, turned(heading, degrees), &contents, look, WALL.into())?;
            Some((value, distance(rover, way)))
        }
    }

    /// The same for the first thing in another layer, unless a wall comes before it.
    #[inline]
    fn eye<'a>(&'a self, layer: usize, rays: &'a Rays, rover: &'a Rover) -> impl Fn(usize) -> Hit {
        let (star, contents, heading) =
            (rays.from(self.grid(), rover.cell()), self.occupancy.reader(), rover.pose.degrees());
        let values = self.map.layers[layer].values();
        move |degrees| {
            let mark =
                |place| contents(place) | u8::from(values.get(place).is_some_and(|it| it.to_bits() != 0));
            let look = |place| {
                Some(self.shown(layer, place)).filter(|&value| value != 0.0 || contents(place) == WALL)
            };
            let (value, way) =
                self.cast(&star, turned(heading, degrees), mark, look, 0.0).filter(|hit| hit.0 != 0.0)?;
            Some((value, distance(rover, way)))
        }
    }

    /// Follows a ray as [`Star::find`] does, but stops it behind two walls that meet at a corner, with `corner` as its value.
    #[inline(always)]
    fn cast(
        &self,
        star: &Star,
        degrees: usize,
        mark: impl Fn(usize) -> u8,
        look: impl Fn(usize) -> Option<f32>,
        corner: f32,
    ) -> Option<(f32, [i32; 2])> {
        let Some(is_hidden) = self.corners.facing(degrees) else { return star.find(degrees, mark, look) };
        let mark = |place| mark(place) | u8::from(is_hidden(place));
        star.find(degrees, mark, |place| if is_hidden(place) { Some(corner) } else { look(place) })
    }

    /// What a layer has in a cell, unless a rover there shows something over it.
    #[inline(never)]
    fn shown(&self, layer: usize, place: usize) -> f32 {
        let rover = || &self.rovers[self.roll.slot_at(self.grid().cell(place))];
        let over = match (layer, self.occupancy.get(place)) {
            (GROUND, contents) => contents.into(),
            (COLOUR, ROVER) => self.rig(rover()).model.colour.into(),
            (INFRARED, ROVER) => rover().signal,
            _ => 0.0,
        };
        if over == 0.0 { self.map.layers[layer].value(place) } else { over }
    }

    /// A rover does not hide its own cell from itself.
    fn detect(&self, layer: usize, rover: &Rover, offset: DVec2, readings: &mut [f32]) {
        let cell = self.grid().within(rover.pose.position + rover.pose.facing().rotate(offset)).map(cell_of);
        let (place, values) =
            (cell.map_or(self.grid().area(), |cell| self.grid().place(cell)), &self.map.layers[layer]);
        readings[0] = if cell == Some(rover.cell()) { values.value(place) } else { self.shown(layer, place) };
        if let [_, forward, left] = readings {
            [*forward, *left] = rover.pose.seen(values.direction(place)).as_vec2().into();
        }
    }
}

impl Rig {
    /// Fills in those readings that follow from a scan and from odometry, just as [`Field::sense`] would.
    pub fn interpret(&self, grid: &Grid, scan: &Scan, pose: Pose, home: DVec2, readings: &mut [f32]) {
        for (instrument, probe) in self.io_spec.instruments.iter().zip(&self.probes) {
            let readings = &mut readings[instrument.places()];
            match (probe, probe.origin(instrument)) {
                (Probe::Rays { degrees, is_cone, .. }, Origin::Scan) => {
                    report(instrument, degrees, *is_cone, readings, |degrees| {
                        Some((WALL.into(), scan[degrees]))
                    });
                }
                (Probe::Odometry, _) => reckon(instrument, grid, pose, home, readings),
                _ => {}
            }
        }
    }
}

/// From a rover to the centre of a cell, given the way to that from its own.
#[inline]
fn distance(rover: &Rover, way: [i32; 2]) -> f32 {
    let to_centre = (DVec2::from(rover.cell().map(f64::from)) + 0.5 - rover.pose.position).as_vec2();
    (to_centre + Vec2::from(way.map(|it| it as f32))).length()
}

/// The sum of two angles of less than 360 degrees, which is so too.
#[inline]
fn turned(heading: usize, degrees: usize) -> usize {
    (heading + degrees).min((heading + degrees).wrapping_sub(360))
}

/// Kept apart from its caller, so that its loops have the registers to themselves.
#[inline(never)]
fn report(
    instrument: &SensorSpec,
    degrees: &[usize],
    is_cone: bool,
    readings: &mut [f32],
    cast: impl Fn(usize) -> Hit,
) {
    let (range, mut nearest) = (instrument.range as f32, f32::INFINITY);
    readings.fill(0.0);
    for (ray, &degrees) in degrees.iter().enumerate() {
        let Some((value, distance)) = cast(degrees).filter(|hit| hit.1 <= range && hit.1 < nearest) else {
            continue;
        };
        let reading = if is_cone { 0 } else { ray };
        nearest = if is_cone { distance } else { nearest };
        match instrument.reads {
            ReadingLayout::Nearness => readings[reading] = 1.0 - distance / range,
            ReadingLayout::Distance => readings[reading] = distance,
            ReadingLayout::Value => readings[reading] = value,
            _ => readings[2 * reading..][..2].copy_from_slice(&[value, distance]),
        }
    }
}

fn reckon(instrument: &SensorSpec, grid: &Grid, pose: Pose, home: DVec2, readings: &mut [f32]) {
    if instrument.reads == ReadingLayout::Position {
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
