//! Layers spread and fade as the diffusion equation says, and trails keep their direction.

use rabbitstew_swarm::{DVec2, Swarm};
use serde_json::{Value, json};

use crate::fixtures::*;

const GAS: usize = 4;

fn puff(mut layout: Value, gas: Value, at: [f64; 2]) -> Swarm<TestController> {
    (layout["layers"], layout["patches"]) =
        (json!({ "gas": gas }), json!([{ "set": { "gas": 1000 }, "at": at }]));
    swarm(layout, &[json!({})], 0)
}

#[test]
fn a_puff_spreads_by_four_d_t_and_fades_exponentially_even_across_the_edges_of_a_torus() {
    let mut swarm = puff(
        json!({ "size": [71, 64], "edges": "torus" }),
        json!({ "diffusion": 1.5, "evaporation": 0.1 }),
        [1.5, 62.5],
    );
    run(&mut swarm, 80);
    let (gas, centre) =
        (&swarm.layers()[GAS], |place| DVec2::from(swarm.grid().cell(place).map(f64::from)) + 0.5);
    let square = |place| {
        way(&swarm, DVec2::new(1.5, 62.5), centre(place)).length_squared() * f64::from(gas.value(place))
    };
    assert!((gas.total() / (1000.0 * libm::exp(-0.8)) - 1.0).abs() < 1e-4);
    assert!((gas.filled().map(square).sum::<f64>() / gas.total() / (4.0 * 1.5 * 8.0) - 1.0).abs() < 1e-3);
}

#[test]
fn walls_keep_all_of_it_in_and_it_ends_up_even() {
    let mut swarm =
        puff(json!({ "map": "...#..\n...#..\n.#..#.\n....#." }), json!({ "diffusion": 2 }), [0.5, 0.5]);
    run(&mut swarm, 1000);
    let gas = &swarm.layers()[GAS];
    assert!(
        gas.filled().count() == 13
            && gas.filled().all(|place| (gas.value(place) - 1000.0 / 13.0).abs() < 0.01)
    );
}

#[test]
fn a_trail_has_what_was_laid_and_points_the_way_that_its_maker_went() {
    let model = json!({ "marks": ["gas"], "sensors": { "nose": { "kind": "trail", "layer": "gas" } } });
    let mut swarm = swarm(json!({ "layers": { "gas": { "directed": true } } }), &[model], 0);
    put(&mut swarm, [2.5, 0.9], 90.0, &[1.0, 0.0, 0.5]);
    run(&mut swarm, 50);
    assert!((swarm.layers()[GAS].total() - 0.5 * 5.0).abs() < 1e-5);

    // It spent half a second in each cell.
    put(&mut swarm, [2.5, 4.5], 30.0, &[]);
    let expected = [0.25, 0.5, 0.75_f32.sqrt()];
    assert!(
        readings(&swarm, 1, "nose")
            .iter()
            .zip(expected)
            .all(|(found, expected)| (found - expected).abs() < 1e-5)
    );
}
