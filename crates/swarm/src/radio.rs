//! What a rover hears. Whatever is sent in one step is heard in the next.

use std::f32::consts::TAU;

use glam::{BVec4A, Vec2, Vec4};

use crate::field::Lot;
use crate::roll::Four;
use crate::sensor::MOST_SECTORS;
use crate::{Field, Neighbour, Rover};

/// The readings of a message that come before its words.
const HEADING: usize = 3;

/// Passes on the other rovers whose radios get through to one, as those that are near.
#[inline(always)]
fn each_heard(field: &Field, own: &Rover, mut visit: impl FnMut(Four)) {
    field.roll.each_four(field.grid(), own.pose.position.as_vec2(), field.earshot as f32, |mut four| {
        four.is_near &= four.squares.cmpgt(Vec4::ZERO);
        if !field.has_plain_radios {
            four.is_near = getting_through(field, &four, own);
        }
        visit(four);
    });
}

#[inline(never)]
fn getting_through(field: &Field, four: &Four, receiver: &Rover) -> BVec4A {
    let mut lanes = [false; 4];
    for (lane, Neighbour { slot, way }) in field.roll.neighbours(four) {
        let sender = &field.rovers[slot];
        let model = &field.rig(sender).model;
        let lot = f64::from(field.lot(Lot::Loss, [sender.id, receiver.id])) / (f64::from(u32::MAX) + 1.0);
        let is_tuned = model.channel == field.rig(receiver).model.channel;
        lanes[lane] = is_tuned && way.length() <= model.radio_range as f32 && lot >= model.radio_loss;
    }
    lanes.into()
}

/// Equal sectors around a rover, of which the first is straight ahead. Each is known by the direction of its right edge.
#[derive(Clone, Debug)]
pub(crate) struct Sectors(Vec<Vec2>);

impl Sectors {
    pub(crate) fn new(count: usize) -> Self {
        let edge = |sector: usize| libm::sincosf((sector as f32 - 0.5) * TAU / count as f32);
        Self((0..count).map(edge).map(|(sine, cosine)| Vec2::new(cosine, sine)).collect())
    }
}

/// For each sector: the signal of the nearest sender, and its nearness.
#[inline(never)]
pub(crate) fn signals(field: &Field, slot: usize, Sectors(edges): &Sectors, readings: &mut [f32]) {
    match edges.len() {
        // The usual number is worth a copy in which it is known.
        4 => listen::<4>(field, slot, &edges[..4], readings),
        _ => listen::<MOST_SECTORS>(field, slot, edges, readings),
    }
}

#[inline(always)]
fn listen<const ROOM: usize>(field: &Field, slot: usize, edges: &[Vec2], readings: &mut [f32]) {
    let own = &field.rovers[slot];
    let facing = own.pose.facing().as_vec2();
    // Each lane keeps the square of the distance and the signal of the nearest that has come through it.
    let mut nearest = [[Vec4::INFINITY, Vec4::ZERO]; ROOM];
    each_heard(field, own, |Four { is_near, ways: [x, y], squares, signals, .. }| {
        let (forward, left) = (x * facing.x + y * facing.y, y * facing.x - x * facing.y);
        let is_left_of = |edge: Vec2| (left * edge.x).cmpge(forward * edge.y);
        let is_sending = is_near & signals.cmpne(Vec4::ZERO);
        for (sector, [square, signal]) in nearest.iter_mut().enumerate().take(edges.len()) {
            let is_within =
                is_left_of(edges[sector]) & !is_left_of(*edges.get(sector + 1).unwrap_or(&edges[0]));
            let is_nearer =
                is_sending & squares.cmplt(*square) & (is_within | BVec4A::splat(edges.len() == 1));
            (*square, *signal) =
                (Vec4::select(is_nearer, squares, *square), Vec4::select(is_nearer, signals, *signal));
        }
    });
    let range = field.rig(own).model.radio_range as f32;
    for (readings, [squares, signals]) in readings.as_chunks_mut().0.iter_mut().zip(nearest) {
        let square = squares.min_element();
        let lane = squares.cmpeq(Vec4::splat(square)).bitmask().trailing_zeros() as usize % 4;
        *readings = [signals.to_array()[lane], (1.0 - square.sqrt() / range).max(0.0)];
    }
}

/// As many messages as fit, nearest first. Words that the sender does not have are 0.
pub(crate) fn messages(field: &Field, slot: usize, readings: &mut [f32]) {
    let own = &field.rovers[slot];
    let model = &field.rig(own).model;
    let words = |other: usize| {
        let send = field.rig(&field.rovers[other]).send?;
        field.commands(other)[send..].split_first().filter(|it| *it.0 > 0.0).map(|it| it.1)
    };
    let mut heard = Vec::new();
    each_heard(field, own, |four| {
        let senders = field.roll.neighbours(&four).filter(|it| words(it.1.slot).is_some());
        heard.extend(senders.map(|(_, sender)| (sender.slot, own.pose.seen(sender.way.as_dvec2()))));
    });

    // Were the nearest to get through, two crowds might never hear of each other.
    let room = readings.len() / (HEADING + model.words);
    if heard.len() > room {
        heard.sort_by_cached_key(|&(other, _)| field.lot(Lot::Reception, [field.rovers[other].id, own.id]));
        heard.truncate(room);
    }
    heard.sort_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()));
    readings.fill(0.0);
    for (readings, (other, way)) in readings.chunks_mut(HEADING + model.words).zip(heard) {
        let heading = [1.0, way.x / model.radio_range, way.y / model.radio_range].map(|it| it as f32);
        let message = heading.iter().chain(words(other).unwrap_or_default());
        readings.iter_mut().zip(message).for_each(|(reading, value)| *reading = *value);
    }
}
