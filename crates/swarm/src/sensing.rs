//! What a rover's sensors read.

use std::f32::consts::PI;

use glam::{DVec2, Vec2};
use replay::swarm::{ReadingLayout, SensorSpec};

use crate::grid::{MARGIN, cell_of, centre_of};
use crate::layer::{COLOUR, GROUND, INFRARED};
use crate::occupancy::{ROVER, WALL};
use crate::ray::{BUNDLE, RayCaster, Rays};
use crate::sensor::StateKey;
use crate::spec::{Origin, Reader};
use crate::{Grid, Pose, Rover, RoverSpec, SwarmState, radio};

/// The distance to the first solid thing at each whole degree, anticlockwise from straight ahead, or else infinity.
pub type Scan = [f32; 360];

/// The value that a ray finds, and its distance.
type Hit = Option<(f32, f32)>;

impl SwarmState {
    /// Fills in the readings of the rover in a slot.
    pub fn sense(&self, slot: usize, readings: &mut [f32]) {
        let rover = &self.rovers[slot];
        let spec = self.spec(rover);
        for (instrument, reader) in spec.io_spec.instruments.iter().zip(&spec.readers) {
            let readings = &mut readings[instrument.places()];
            match reader {
                Reader::Rays { rays, degrees, is_cone, .. }
                    if reader.origin(instrument) == Origin::Scan
                        && self.corners.is_empty()
                        && let Some(cast) = rays.at(self.grid(), rover.cell()).bundles(&self.occupancy) =>
                {
                    let (heading, to_centre) =
                        (rover.pose.degrees(), (centre_of(rover.cell()) - rover.pose.position).as_vec2());
                    read_distances(instrument, degrees, *is_cone, readings, |angles| {
                        let offsets = cast(angles.map(|degrees| turned(heading, degrees)));
                        let along = |axis: usize| {
                            offsets.map(|it| (f32::from(it[axis]) - MARGIN as f32) + to_centre[axis])
                        };
                        let [x, y] = [along(0), along(1)];
                        std::array::from_fn(|ray| (x[ray] * x[ray] + y[ray] * y[ray]).sqrt())
                    });
                }
                Reader::Rays { layer: GROUND, rays, degrees, is_cone } => {
                    read_rays(instrument, degrees, *is_cone, readings, self.cast_solid(rays, rover));
                }
                Reader::Rays { layer, rays, degrees, is_cone } => {
                    read_rays(instrument, degrees, *is_cone, readings, self.cast_layer(*layer, rays, rover));
                }
                Reader::Spot { layer, offset } => self.detect(*layer, rover, *offset, readings),
                Reader::Odometry => read_odometry(instrument, self.grid(), rover.pose, rover.home, readings),
                Reader::StateKey(gauge) => gauge.read(rover, readings),
                Reader::Signals(sectors) => radio::signals(self, slot, sectors, readings),
                Reader::Inbox => radio::messages(self, slot, readings),
            }
        }
    }

    /// What a laser on the rover in a slot would find, within a range.
    pub fn scan(&self, slot: usize, range: f64) -> Scan {
        let rays = Rays::new(self.grid(), range);
        let cast = self.cast_solid(&rays, &self.rovers[slot]);
        let is_in_range = |hit: &(f32, f32)| hit.1 <= range as f32;
        std::array::from_fn(|degrees| cast(degrees).filter(is_in_range).map_or(f32::INFINITY, |hit| hit.1))
    }

    /// A function that finds the first solid thing at an angle from a rover's heading.
    #[inline]
    fn cast_solid<'a>(&'a self, rays: &'a Rays, rover: &'a Rover) -> impl Fn(usize) -> Hit {
        let (caster, contents, heading) =
            (rays.at(self.grid(), rover.cell()), self.occupancy.reader(), rover.pose.degrees());
        move |degrees| {
            let look = |index| Some(f32::from(contents(index)));
            let (value, offset) =
                self.cast(&caster, turned(heading, degrees), &contents, look, WALL.into())?;
            Some((value, distance(rover, offset)))
        }
    }

    /// A function that finds the first thing in a layer at an angle from a rover's heading, unless a wall comes before it.
    #[inline]
    fn cast_layer<'a>(&'a self, layer: usize, rays: &'a Rays, rover: &'a Rover) -> impl Fn(usize) -> Hit {
        let (caster, contents, heading) =
            (rays.at(self.grid(), rover.cell()), self.occupancy.reader(), rover.pose.degrees());
        let values = self.map.layers[layer].values();
        move |degrees| {
            let mark =
                |index| contents(index) | u8::from(values.get(index).is_some_and(|it| it.to_bits() != 0));
            let look = |index| {
                Some(self.shown(layer, index)).filter(|&value| value != 0.0 || contents(index) == WALL)
            };
            let (value, offset) =
                self.cast(&caster, turned(heading, degrees), mark, look, 0.0).filter(|hit| hit.0 != 0.0)?;
            Some((value, distance(rover, offset)))
        }
    }

    /// Follows a ray as [`RayCaster::find`] does, but stops it behind two walls that meet at a corner, with `corner` as its value.
    #[inline(always)]
    fn cast(
        &self,
        caster: &RayCaster,
        degrees: usize,
        mark: impl Fn(usize) -> u8,
        look: impl Fn(usize) -> Option<f32>,
        corner: f32,
    ) -> Option<(f32, [i32; 2])> {
        let Some(is_hidden) = self.corners.facing(degrees) else { return caster.find(degrees, mark, look) };
        let mark = |index| mark(index) | u8::from(is_hidden(index));
        caster.find(degrees, mark, |index| if is_hidden(index) { Some(corner) } else { look(index) })
    }

    /// What a layer has in a cell, unless a rover there shows something over it.
    #[inline(never)]
    fn shown(&self, layer: usize, index: usize) -> f32 {
        let rover = || &self.rovers[self.spatial.slot_at(self.grid().cell(index))];
        let over = match (layer, self.occupancy.get(index)) {
            (GROUND, contents) => contents.into(),
            (COLOUR, ROVER) => self.spec(rover()).model.colour.into(),
            (INFRARED, ROVER) => rover().signal,
            _ => 0.0,
        };
        if over == 0.0 { self.map.layers[layer].value(index) } else { over }
    }

    /// Reads a detector or a trail sensor. A rover does not hide its own cell from itself.
    fn detect(&self, layer: usize, rover: &Rover, offset: DVec2, readings: &mut [f32]) {
        let cell = self.grid().within(rover.pose.position + rover.pose.facing().rotate(offset)).map(cell_of);
        let (index, values) =
            (cell.map_or(self.grid().area(), |cell| self.grid().index(cell)), &self.map.layers[layer]);
        readings[0] = if cell == Some(rover.cell()) { values.value(index) } else { self.shown(layer, index) };
        if let [_, forward, left] = readings {
            [*forward, *left] = rover.pose.seen(values.direction(index)).as_vec2().into();
        }
    }
}

impl RoverSpec {
    /// Fills in those readings that follow from a scan and from odometry, just as [`SwarmState::sense`] would.
    pub fn interpret(&self, grid: &Grid, scan: &Scan, pose: Pose, home: DVec2, readings: &mut [f32]) {
        for (instrument, reader) in self.io_spec.instruments.iter().zip(&self.readers) {
            let readings = &mut readings[instrument.places()];
            match (reader, reader.origin(instrument)) {
                (Reader::Rays { degrees, is_cone, .. }, Origin::Scan) => {
                    read_distances(instrument, degrees, *is_cone, readings, |angles| {
                        angles.map(|it| scan[it])
                    });
                }
                (Reader::Odometry, _) => read_odometry(instrument, grid, pose, home, readings),
                _ => {}
            }
        }
    }
}

/// The distance from a rover to the centre of the cell at an offset from its own.
#[inline]
fn distance(rover: &Rover, offset: [i32; 2]) -> f32 {
    let to_centre = (centre_of(rover.cell()) - rover.pose.position).as_vec2();
    (to_centre + Vec2::from(offset.map(|it| it as f32))).length()
}

/// The sum of two angles of less than 360 degrees, modulo 360.
#[inline]
fn turned(heading: usize, degrees: usize) -> usize {
    (heading + degrees).min((heading + degrees).wrapping_sub(360))
}

/// Fills in the readings of a sensor's rays. It is not inlined, so that its loops have the registers to themselves.
#[inline(never)]
fn read_rays(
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

/// Fills in the readings of a sensor that reads only how far solid things are, from the distances at some angles.
#[inline(never)]
fn read_distances(
    instrument: &SensorSpec,
    degrees: &[usize],
    is_cone: bool,
    readings: &mut [f32],
    cast: impl Fn([usize; BUNDLE]) -> [f32; BUNDLE],
) {
    let (range, is_nearness) = (instrument.range as f32, instrument.reads == ReadingLayout::Nearness);
    let read = |distance: f32| match is_nearness {
        true => (1.0 - distance / range).max(0.0),
        false if distance <= range => distance,
        false => 0.0,
    };
    let mut nearest = f32::INFINITY;
    for (bundle, degrees) in degrees.chunks(BUNDLE).enumerate() {
        let distances = cast(std::array::from_fn(|ray| degrees[ray.min(degrees.len() - 1)]));
        if is_cone {
            nearest = distances.into_iter().fold(nearest, f32::min);
            readings[0] = read(nearest);
        } else {
            readings[bundle * BUNDLE..].iter_mut().zip(distances.map(read)).for_each(|(to, it)| *to = it);
        }
    }
}

fn read_odometry(instrument: &SensorSpec, grid: &Grid, pose: Pose, home: DVec2, readings: &mut [f32]) {
    if instrument.reads == ReadingLayout::Position {
        let position = ((pose.position - grid.extent() / 2.0) / instrument.range).as_vec2();
        let facing = pose.facing().as_vec2();
        readings.copy_from_slice(&[position.x, position.y, pose.heading() / PI, facing.x, facing.y]);
    } else {
        let offset = pose.seen(grid.offset(pose.position, home));
        let home = offset.normalize_or_zero().extend(offset.length() / instrument.range);
        readings.copy_from_slice(&home.as_vec3().to_array());
    }
}

impl StateKey {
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
