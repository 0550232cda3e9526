//! What a rover hears. Whatever is sent in one step is heard in the next.

use glam::DVec2;

use crate::Field;
use crate::field::Lot;

/// The readings of a message that come before its words.
const HEADING: usize = 3;

/// Passes on each sender that gets through to the rover in a slot, and how far forward and leftward it is.
#[inline]
fn each_heard(
    field: &Field,
    slot: usize,
    is_sending: impl Fn(usize) -> bool,
    mut visit: impl FnMut(usize, DVec2),
) {
    let own = &field.rovers[slot];
    let channel = field.rig(own).model.channel;
    field.each_near(own.pose.position, field.earshot, |other, way| {
        let sender = &field.rovers[other];
        let model = &field.rig(sender).model;
        let is_lost = || {
            let lot = field.lot(Lot::Loss, [sender.id, own.id]);
            f64::from(lot) < model.radio_loss * (f64::from(u32::MAX) + 1.0)
        };
        let is_in_range =
            model.channel == channel && way.length_squared() <= model.radio_range * model.radio_range;
        if other != slot && is_in_range && is_sending(other) && !(model.radio_loss > 0.0 && is_lost()) {
            visit(other, own.pose.seen(way));
        }
    });
}

/// For each sector: the signal of the nearest sender, and its nearness.
pub(crate) fn signals(field: &Field, slot: usize, sectors: &[DVec2], readings: &mut [f32]) {
    let (readings, _) = readings.as_chunks_mut();
    readings.fill([0.0, f32::INFINITY]);
    let hear = |other: usize, way: DVec2| {
        let (mut sector, mut fit) = (0, f64::MIN);
        for (index, middle) in sectors.iter().enumerate() {
            (sector, fit) = if middle.dot(way) > fit { (index, middle.dot(way)) } else { (sector, fit) };
        }
        let heard = [field.rovers[other].signal, way.length_squared() as f32];
        readings[sector] = if heard[1] < readings[sector][1] { heard } else { readings[sector] };
    };
    each_heard(field, slot, |other| field.rovers[other].signal != 0.0, hear);
    let range = field.rig(&field.rovers[slot]).model.radio_range as f32;
    readings.iter_mut().for_each(|[_, square]| *square = (1.0 - square.sqrt() / range).max(0.0));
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
    each_heard(field, slot, |other| words(other).is_some(), |other, way| heard.push((other, way)));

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
