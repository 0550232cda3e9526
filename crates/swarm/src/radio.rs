//! What a rover hears. Whatever is sent in one step is heard in the next.

use std::f32::consts::TAU;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch, f32x8, mask32x8};
use fearless_simd_macros::simd;
use glam::Vec2;

use crate::sensor::MOST_SECTORS;
use crate::spatial_index::LANES;
use crate::state::Draw;
use crate::{Neighbour, Rover, SwarmState};

/// The readings of a message that come before its words.
const HEADING: usize = 3;

/// Whether a receiver gets what a neighbour sends in this step.
fn gets_through(state: &SwarmState, Neighbour { slot, offset }: Neighbour, receiver: &Rover) -> bool {
    let sender = &state.rovers[slot];
    let model = &state.spec(sender).model;
    let draw = || f64::from(state.draw(Draw::Loss, [sender.id, receiver.id])) / (f64::from(u32::MAX) + 1.0);
    let is_tuned = sender.id != receiver.id && model.channel == state.spec(receiver).model.channel;
    let range = model.radio_range as f32;
    let is_in_range = offset.length_squared() <= range * range;
    is_tuned && is_in_range && (model.radio_loss == 0.0 || draw() >= model.radio_loss)
}

/// A bit for each of the first [`LANES`] ranks, which says whether the receiver gets what that rover sends.
#[inline(never)]
fn getting_through(state: &SwarmState, ranks: Range<usize>, point: Vec2, receiver: &Rover) -> u64 {
    let is_heard = |rank| {
        let sender = state.spatial.neighbour(state.grid(), rank, point, state.longest_range as f32);
        sender.is_some_and(|sender| gets_through(state, sender, receiver))
    };
    ranks.take(LANES).rfold(0, |bits, rank| bits << 1 | u64::from(is_heard(rank)))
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

/// Reads the signal of the nearest sender in each sector, and its nearness.
pub(crate) fn signals(state: &SwarmState, slot: usize, Sectors(edges): &Sectors, readings: &mut [f32]) {
    dispatch!(state.instructions, simd => listen_around(simd, state, &state.rovers[slot], edges, readings));
}

#[simd]
fn listen_around<S: Simd>(simd: S, state: &SwarmState, own: &Rover, edges: &[Vec2], readings: &mut [f32]) {
    match edges.len() {
        // The usual number is worth a copy in which it is known.
        4 => listen::<S, 4>(simd, state, own, &edges[..4], readings),
        _ => listen::<S, MOST_SECTORS>(simd, state, own, edges, readings),
    }
}

/// Finds the nearest sender in each sector, testing eight rovers at a time.
#[inline(always)]
fn listen<S: Simd, const ROOM: usize>(
    simd: S,
    state: &SwarmState,
    own: &Rover,
    edges: &[Vec2],
    readings: &mut [f32],
) {
    let (facing, reach) = (own.pose.facing().as_vec2(), state.longest_range as f32);
    let columns = state.spatial.columns.each_ref().map(Vec::as_slice);
    let lanes = f32x8::load_array(simd, std::array::from_fn(|it| it as f32));
    // Each lane keeps the square of the distance and the signal of the nearest that has come through it.
    let mut nearest = [[f32x8::splat(simd, f32::INFINITY), f32x8::splat(simd, 0.0)]; ROOM];
    state.spatial.each_run(
        state.grid(),
        own.pose.position.as_vec2(),
        reach,
        #[inline(always)]
        |mut ranks, point| {
            while !ranks.is_empty() {
                let x = f32x8::from_slice(simd, &columns[0][ranks.start..][..LANES]) - point.x;
                let y = f32x8::from_slice(simd, &columns[1][ranks.start..][..LANES]) - point.y;
                let (signals, squares) =
                    (f32x8::from_slice(simd, &columns[2][ranks.start..][..LANES]), x * x + y * y);
                let is_heard = match state.has_plain_radios {
                    true => {
                        lanes.simd_lt(ranks.len() as i32 as f32)
                            & squares.simd_le(reach * reach)
                            & squares.simd_gt(0.0)
                    }
                    false => mask32x8::from_bitmask(simd, getting_through(state, ranks.clone(), point, own)),
                };
                let squares =
                    (is_heard & !signals.simd_eq(0.0)).select(squares, f32x8::splat(simd, f32::INFINITY));
                let (forward, left) = (x * facing.x + y * facing.y, y * facing.x - x * facing.y);
                for (sector, [square, signal]) in nearest.iter_mut().enumerate().take(edges.len()) {
                    let (own, next) = (edges[sector], *edges.get(sector + 1).unwrap_or(&edges[0]));
                    let is_within =
                        (left * own.x).simd_ge(forward * own.y) & !(left * next.x).simd_ge(forward * next.y);
                    let is_nearer =
                        squares.simd_lt(*square) & (is_within | mask32x8::splat(simd, edges.len() == 1));
                    (*square, *signal) =
                        (is_nearer.select(squares, *square), is_nearer.select(signals, *signal));
                }
                ranks.start += LANES;
            }
        },
    );
    let range = state.spec(own).model.radio_range as f32;
    for (readings, [squares, signals]) in readings.as_chunks_mut().0.iter_mut().zip(nearest) {
        let square = squares.reduce_min();
        let lane = squares.simd_eq(square).to_bitmask().trailing_zeros() as usize % LANES;
        *readings = [signals.to_array()[lane], (1.0 - square.sqrt() / range).max(0.0)];
    }
}

/// Reads as many messages as fit, nearest first. Words that the sender does not have are 0.
pub(crate) fn messages(state: &SwarmState, slot: usize, readings: &mut [f32]) {
    let own = &state.rovers[slot];
    let model = &state.spec(own).model;
    let words = |other: usize| {
        let send = state.spec(&state.rovers[other]).send?;
        state.commands(other)[send..].split_first().filter(|it| *it.0 > 0.0).map(|it| it.1)
    };
    let mut heard = Vec::new();
    state.each_near(own.pose.position, state.longest_range, |sender| {
        if words(sender.slot).is_some() && gets_through(state, sender, own) {
            heard.push((sender.slot, own.pose.seen(sender.offset.as_dvec2())));
        }
    });

    // If the nearest always got through, two clusters might never hear of each other.
    let room = readings.len() / (HEADING + model.words);
    if heard.len() > room {
        heard.sort_by_cached_key(|&(other, _)| state.draw(Draw::Reception, [state.rovers[other].id, own.id]));
        heard.truncate(room);
    }
    heard.sort_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()));
    readings.fill(0.0);
    for (readings, (other, offset)) in readings.chunks_mut(HEADING + model.words).zip(heard) {
        let heading = [1.0, offset.x / model.radio_range, offset.y / model.radio_range].map(|it| it as f32);
        let message = heading.iter().chain(words(other).unwrap_or_default());
        readings.iter_mut().zip(message).for_each(|(reading, value)| *reading = *value);
    }
}
