//! A map is what was drawn, however it was saved, or else is refused with the reason.

use png::{BitDepth, ColorType};
use rabbitstew_swarm::{COLOUR, GROUND, Map};
use serde_json::json;

use crate::fixtures::*;

/// From the top: `#` for a wall, a digit for a colour.
fn drawn(map: &Map) -> String {
    let [width, height] = map.grid.size();
    let cell = |x: u32, y: u32| match [GROUND, COLOUR].map(|it| map.layers[it].value(map.grid.index([x, y])))
    {
        [0.0, 0.0] => '.',
        [0.0, colour] => char::from_digit(colour as u32, 10).unwrap(),
        _ => '#',
    };
    Vec::from_iter((0..height).rev().map(|y| String::from_iter((0..width).map(|x| cell(x, y))))).join("\n")
}

fn png(kind: ColorType, depth: BitDepth, pixels: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 3, 2);
    encoder.set_color(kind);
    encoder.set_depth(depth);
    if kind == ColorType::Indexed {
        encoder.set_palette([255, 255, 255, 0, 0, 0, 255, 0, 0].as_slice());
    }
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    file
}

#[test]
fn text_gives_one_map_however_it_is_laid_out() {
    for text in ["#.é\n#..", "\n    #.é\n    #\n  ", "\t# é  \r\n\t#..\r\n\r\n"] {
        let map = try_map(json!({ "map": text, "legend": { "é": { "colour": 4 } } }), &[], 0).unwrap();
        assert_eq!(drawn(&map), "#.4\n#..", "{text:?}");
    }
    assert_eq!(drawn(&try_map(json!({ "map": "#.\n.#", "size": [4, 2] }), &[], 0).unwrap()), "##..\n..##");
    let shrunk = json!({ "map": "#.......\n#.....a.\n#a......\n#.......", "size": [2, 2], "legend": { "a": { "colour": 4 } } });
    assert_eq!(drawn(&try_map(shrunk, &[], 0).unwrap()), "#4\n#.");
}

#[test]
fn a_png_gives_one_map_however_it_is_saved() {
    let colours = [[9, 0, 0], [250, 250, 255], [240, 20, 10], [60, 60, 60], [255; 3], [200; 3]];
    let with_opacity = [[0, 0, 0, 255], [0; 4], [255, 0, 0, 230], [0, 0, 0, 200], [255; 4], [0, 0, 0, 20]];
    let deep: Vec<u8> = colours.as_flattened().iter().flat_map(|&it| [it, it]).collect();
    let files = [
        png(ColorType::Rgb, BitDepth::Eight, colours.as_flattened()),
        png(ColorType::Rgba, BitDepth::Eight, with_opacity.as_flattened()),
        png(ColorType::Rgb, BitDepth::Sixteen, &deep),
        png(ColorType::Indexed, BitDepth::Two, &[0b0100_1000, 0b0100_0000]),
    ];
    for file in files {
        let map =
            try_map(json!({ "image": "", "legend": { "#FF0000": { "colour": 4 } } }), &file, 0).unwrap();
        assert_eq!(drawn(&map), "#.4\n#..");
    }
    let one_bit = png(ColorType::Grayscale, BitDepth::One, &[0b0110_0000, 0b0100_0000]);
    assert_eq!(drawn(&try_map(json!({ "image": "" }), &one_bit, 0).unwrap()), "#..\n#.#");
}

#[test]
fn a_png_that_is_cut_short_or_changed_is_read_or_refused() {
    let whole = png(ColorType::Grayscale, BitDepth::Eight, &[0, 255, 255, 0, 255, 0]);
    for at in 0..whole.len() {
        let mut changed = whole.clone();
        changed[at] ^= 0x55;
        for file in [&whole[..at], &changed] {
            match try_map(json!({ "image": "" }), file, 0) {
                Ok(map) => assert_eq!(drawn(&map), "#..\n#.#"),
                Err(fault) => assert_eq!(fault.path, ["image"]),
            }
        }
    }
}

#[test]
fn patches_go_where_they_are_put_and_random_ones_keep_apart() {
    let patches = json!([{ "set": { "colour": 1 }, "size": [5, 5], "round": true, "at": [0.5, 2.5] }, { "set": { "ground": 1 }, "size": [2, 1], "at": [4, 0.5] }]);
    let map = |edges: &str| {
        drawn(&try_map(json!({ "size": [7, 5], "edges": edges, "patches": patches }), &[], 0).unwrap())
    };
    assert_eq!(map("walls"), "11.....\n111....\n111....\n111....\n11.##..");
    assert_eq!(map("torus"), "11....1\n111..11\n111..11\n111..11\n11.##.1");

    for seed in 0..20 {
        let patch = json!({ "set": { "colour": 3 }, "size": [2, 2], "count": 5, "numbered": true, "ring": [0.5, 0.8] });
        let map = try_map(json!({ "size": [40, 40], "patches": [patch] }), &[], seed).unwrap();
        let colours = &map.layers[COLOUR];
        assert_eq!((colours.filled().count(), colours.total()), (20, 100.0));
        let distance = |place| {
            libm::hypot(f64::from(map.grid.cell(place)[0]) - 19.5, f64::from(map.grid.cell(place)[1]) - 19.5)
        };
        assert!(colours.filled().all(|place| (8.5..17.5).contains(&distance(place))));
    }
}

#[test]
fn a_fault_is_named_and_placed() {
    for (layout, path, words) in [
        (json!({ "map": "..\n.x" }), "map", "row 2 of the map has 'x' in column 2"),
        (json!({ "map": "" }), "map", "0 by 0"),
        (json!({ "map": "..\n..", "image": "a.png" }), "image", "not both"),
        (json!({ "image": "a.jpg" }), "image", "not a PNG"),
        (json!({ "map": "..\n..", "legend": { "ab": {} } }), "legend.ab", "one character"),
        (
            json!({ "map": "..\n..", "legend": { "a": { "color": 1 } } }),
            "legend.a.color",
            "did you mean \"colour\"?",
        ),
        (json!({ "size": [16000, 16000] }), "size", "at most 67108864 cells"),
        (json!({ "layers": { "gas": { "diffusion": 3 } } }), "layers.gas", "at most 2.500"),
        (json!({ "layers": { "ground": { "evaporation": 1 } } }), "layers.ground", "holds no amounts"),
        (json!({ "patches": [{ "set": { "light": -1 } }] }), "patches.0.set.light", "from 0 to"),
        (json!({ "patches": [{ "set": { "light": 1 }, "at": [30, 1] }] }), "patches.0.at", "20 by 20"),
        (
            json!({ "patches": [{ "set": { "light": 1 }, "count": 1000000 }] }),
            "patches.0",
            "more than 4 times",
        ),
    ] {
        let fault = try_map(layout, &[], 0).unwrap_err();
        assert!(fault.path.join(".") == path && fault.message.contains(words), "{fault:?}");
    }
}
