//! A rover hears all and only the senders that are in range, less those that are lost.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use base::Seed;
use rabbitstew_swarm::{DVec2, Swarm};
use serde_json::{Value, json};

use crate::fixtures::*;

/// A rover whose effectors are the wheels, the signal, `send` and two words.
fn model(range: f64, channel: u8, sectors: usize, messages: usize) -> Value {
    let sensors = json!({ "ears": { "kind": "signals", "sectors": sectors }, "inbox": { "kind": "inbox", "messages": messages } });
    json!({ "sensors": sensors, "effectors": ["signal"], "words": 2, "radio_range": range, "channel": channel, "speed": 9 })
}

#[test]
fn signals_and_messages_agree_with_a_search_of_all_pairs() {
    let mut heard = 0;
    for seed in 0..40 {
        let stream = &mut Seed::new(seed).stream();
        let (size, ranges) =
            ([(); 2].map(|()| 9 + stream.below(50)), [(); 3].map(|()| f64::from(stream.between(1.0, 18.0))));
        let sectors = [1, 2, 4, 7][seed as usize % 4];
        let layout = json!({ "size": size, "edges": stream.pick(&["walls", "torus"]) });
        let mut swarm =
            swarm(layout, &[0, 1, 2].map(|it| model(ranges[it], it as u8 / 2, sectors, 64)), seed);
        scatter(&mut swarm, 15, seed);
        run(&mut swarm, 4);
        for (slot, own) in swarm.rovers().iter().enumerate() {
            let (range, ahead) = (ranges[usize::from(own.group)], unit(own.pose().heading().into()));
            let mut senders: Vec<(DVec2, &[f32])> = Vec::new();
            for (other, sender) in
                swarm.rovers().iter().enumerate().filter(|it| it.0 != slot && it.1.group / 2 == own.group / 2)
            {
                let way = way(&swarm, own.pose().position, sender.pose().position);
                let seen = DVec2::new(ahead.dot(way), ahead.perp_dot(way));
                senders.extend(
                    (way.length() <= ranges[usize::from(sender.group)])
                        .then_some((seen, swarm.commands(other))),
                );
            }
            senders.sort_by(|a, b| a.0.length().total_cmp(&b.0.length()));

            let sector_of = |way: DVec2| {
                (libm::atan2(way.y, way.x) / TAU * sectors as f64).round().rem_euclid(sectors as f64) as usize
            };
            let sector = |sector| match senders.iter().find(|it| sector_of(it.0) == sector) {
                Some((way, commands)) => [commands[2].into(), (1.0 - way.length() / range).max(0.0)],
                None => [0.0; 2],
            };
            let message = |(way, commands): &(DVec2, &[f32])| {
                [1.0, way.x / range, way.y / range, commands[4].into(), commands[5].into()]
            };
            let messages =
                senders.iter().filter(|it| it.1[3] > 0.0).flat_map(message).chain(std::iter::repeat(0.0));
            let found = [readings(&swarm, slot, "ears"), readings(&swarm, slot, "inbox")].concat();
            for (found, expected) in found.into_iter().zip((0..sectors).flat_map(sector).chain(messages)) {
                assert!(
                    (f64::from(found) - expected).abs() < 1e-4,
                    "seed {seed}, slot {slot}: {found}, not {expected}"
                );
            }
            heard += senders.len();
        }
    }
    assert!(heard > 5000);
}

/// A row of `count` rovers, all in range, each of which sends its number.
fn senders(model: Value, count: u8) -> Swarm<TestController> {
    let mut swarm = swarm(json!({}), &[model], 1);
    (0..count).for_each(|it| {
        put(&mut swarm, [f64::from(it) + 0.5, 5.5], 0.0, &[0.0, 0.0, 1.0, 1.0, f32::from(it) / 16.0])
    });
    swarm
}

#[test]
fn the_share_that_is_lost_is_that_which_was_asked_for() {
    for loss in [0.0, 0.3, 1.0] {
        let mut model = model(10.0, 0, 4, 1);
        model["radio_loss"] = loss.into();
        let mut swarm = senders(model, 2);
        let hears = |_: &i32| {
            swarm.step();
            let [signal, message] = ["ears", "inbox"].map(|it| readings(&swarm, 0, it)[0]);
            assert_eq!(signal, message);
            message > 0.0
        };
        let share = (0..10_000).filter(hears).count() as f64 / 10_000.0;
        assert!(
            (1.0 - share - loss).abs() <= 4.0 * (loss * (1.0 - loss) / 10_000.0_f64).sqrt(),
            "{share} at {loss}"
        );
    }
}

#[test]
fn a_full_inbox_comes_to_hear_even_the_furthest() {
    let (mut swarm, mut senders) = (senders(model(10.0, 0, 4, 2), 9), BTreeSet::new());
    for _ in 0..50 {
        swarm.step();
        let inbox = readings(&swarm, 0, "inbox");
        assert!(inbox[1] < inbox[6], "the nearer comes first");
        senders.extend([inbox[3], inbox[8]].map(|word| (word * 16.0) as u8));
    }
    assert_eq!(senders, (1..9).collect());
}
