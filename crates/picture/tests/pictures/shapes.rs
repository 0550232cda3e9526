use std::f64::consts::{FRAC_1_SQRT_2, PI};

use glam::dvec2;
use rabbitstew_picture::{Clip, Image, LiveRenderer, Renderer, Sheet, View, write_gif};
use serde_json::{Value, json};

use crate::{blob, mostly, read};

const RED: [f64; 3] = [1.0, 0.0, 0.0];
const GREEN: [f64; 3] = [0.0, 1.0, 0.0];
const BLUE: [f64; 3] = [0.0, 0.0, 1.0];

fn object(name: &str, mesh: &str, scale: [f64; 3], translation: [f64; 3], color: &[f64]) -> Value {
    let material = json!({"color": color, "metallic": 0, "roughness": 1});
    json!({"name": name, "mesh": mesh, "scale": scale, "translation": translation, "material": material})
}

fn still(scene: Value, objects: &[Value], view: &View) -> Image {
    let log = json!({"timeStep": 1, "rabbitstew": {"scene": scene}, "objects": objects, "frames": [{}]});
    Renderer::new(&read(&log)).unwrap().draw(0.0, view)
}

/// A red ball of radius 0.2 m that is a robot, and hops along X at 2 m/s for 4 s, among some other objects.
fn hopper(scene: Value, others: &[Value]) -> Value {
    let mut ball = object("ball", "sphere", [0.2; 3], [0.0, 0.2, 0.0], &RED);
    ball["rabbitstew"] = json!({"contestant": 0});
    let frame = |it| json!({"ball": {"t": [0.08 * f64::from(it), 0.2 + 0.05 * f64::from(it % 8), 0]}});
    json!({
        "timeStep": 0.04,
        "rabbitstew": {"contestants": [{"name": "hopper"}], "scene": scene},
        "objects": ([&[ball], others].concat()),
        "frames": Vec::from_iter((0..=100).map(frame)),
    })
}

#[test]
fn silhouettes_have_their_true_areas_to_a_fraction_of_a_pixel() {
    // Unlit shapes are black, so a pixel's darkness is the share of it that they cover.
    let scene = json!({"ground": "none", "background": [1, 1, 1], "brightness": 0});
    let mut square = object("square", "cube", [1.0, 1.0, 1e-4], [-1.0, 0.0, 0.0], &RED);
    square["rotation"] = json!([0, 0, 0.2, 1]);
    let mut disc = object("disc", "cylinder", [0.5, 1e-4, 0.5], [1.0, 0.0, 0.0], &RED);
    disc["rotation"] = json!([1, 0, 0, 1]);
    let view = View { azimuth: Some(0.0), elevation: Some(0.0), ..View::of_size([200, 100]) };
    let areas = |disc: &Value| {
        let image = still(scene.clone(), &[square.clone(), disc.clone()], &view);
        let halves = [0, 1].map(|half| {
            let pixels = image.pixels.chunks(100).skip(half).step_by(2).flatten().copied().collect();
            blob(&Image { width: 100, height: 100, pixels }, |[red, ..]| 1.0 - red)
        });
        // The centres are 2 m apart.
        let metre = (100.0 + halves[1].1.x - halves[0].1.x) / 2.0;
        assert!(metre > 15.0);
        halves.map(|(area, _)| area / (metre * metre))
    };
    let polygon = 16.0 * libm::sin(PI / 16.0) / 4.0;
    let [of_square, of_disc] = areas(&disc);
    assert!((of_square - 1.0).abs() < 0.01 && (of_disc - polygon).abs() < 0.01, "{of_square} {of_disc}");

    // A mirrored shape is no other, and glass hides only its share.
    disc["scale"][0] = json!(-0.5);
    disc["material"]["color"] = json!([1, 0, 0, 0.4]);
    assert!((areas(&disc)[1] - 0.4 * polygon).abs() < 0.01);
}

#[test]
fn a_balls_shadow_is_the_ellipse_that_the_sun_casts_on_the_ground_or_on_a_slab() {
    let (radius, height) = (0.3, 1.0);
    let mut objects = vec![
        object("ball", "sphere", [radius; 3], [0.0, height, 0.0], &BLUE),
        object("from", "cube", [0.2, 1e-3, 0.2], [-1.5, 0.0, 1.0], &RED),
        object("to", "cube", [0.2, 1e-3, 0.2], [0.5, 0.0, 1.0], &GREEN),
    ];
    let view = View { azimuth: Some(0.0), elevation: Some(90_f32.to_radians()), ..View::of_size([300, 300]) };
    for ground in ["plain", "none"] {
        let scene =
            json!({"ground": ground, "groundColor": [1, 1, 1], "lightBearing": 90, "lightHeight": 45});
        let image = still(scene, &objects, &view);
        let (from, to) = (blob(&image, mostly(0)).1, blob(&image, mostly(1)).1);
        let metre = (to.x - from.x) / 2.0;
        let (area, centre) = blob(&image, |[red, green, blue]| {
            f64::from((0.55..0.81).contains(&red) && (green - red).abs() < 0.1 && (blue - red).abs() < 0.1)
        });
        // The sun stands over +X at 45°, so the shadow is as far towards −X as the ball is high.
        let place = (centre - from) / metre + dvec2(-1.5, 1.0);
        assert!(place.distance(dvec2(-height, 0.0)) < 0.03, "{ground}: {place}");
        let share = area / (metre * metre) / (PI * radius * radius / FRAC_1_SQRT_2);
        assert!((share - 1.0).abs() < 0.05, "{ground}: {share}");
        objects.push(object(ground, "cube", [100.0, 1.0, 100.0], [0.0, -0.5, 0.0], &[1.0; 3]));
    }
}

#[test]
fn a_slab_that_reaches_behind_the_camera_has_no_holes_and_does_not_move_the_camera() {
    let view = View { elevation: Some(0.9), has_trails: false, ..View::of_size([160, 120]) };
    let [alone, on_slab] =
        [&[][..], &[object("slab", "cube", [100.0, 1.0, 100.0], [3.0, -0.5, 7.0], &GREEN)]]
            .map(|it| Renderer::new(&read(&hopper(json!({"ground": "none"}), it))).unwrap().draw(1.0, &view));
    let (before, after) = (blob(&alone, mostly(0)), blob(&on_slab, mostly(0)));
    assert!(before.0 > 500.0 && (after.0 / before.0 - 1.0).abs() < 0.05 && before.1.distance(after.1) < 0.5);
    assert!(on_slab.pixels.iter().all(|it| it[2] < 80), "the background shows through");
}

#[test]
fn the_camera_keeps_a_robot_and_a_near_target_in_view_and_never_jumps() {
    let mut target = object("target", "sphere", [0.1; 3], [8.5, 0.1, 0.0], &GREEN);
    target["rabbitstew"] = json!({"target": true});
    let (log, view) = (read(&hopper(json!({}), &[target])), View::of_size([96, 64]));
    let (renderer, view) = (Renderer::new(&log).unwrap(), View { has_trails: false, ..view });
    let images = Vec::from_iter((0..=100).map(|frame| renderer.draw(0.04 * f64::from(frame), &view)));
    for image in &images {
        let is_border = |index: usize| [0, 95].contains(&(index % 96)) || [0, 63].contains(&(index / 96));
        assert!(image.pixels.iter().enumerate().all(|(index, it)| !is_border(index) || it[1] > 100));
        assert!(blob(image, mostly(0)).0 > 10.0);
    }
    let across = Vec::from_iter(images.iter().map(|image| blob(image, mostly(0)).1.x));
    assert!(across.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 3.0), "{across:?}");
    assert!(blob(&images[0], mostly(1)).0 == 0.0 && blob(&images[90], mostly(1)).0 > 4.0);
}

#[test]
fn a_live_camera_keeps_up_with_a_fast_robot() {
    let (mut live, mut log, view) =
        (LiveRenderer::default(), hopper(json!({}), &[]), View::of_size([64, 64]));
    let mut area = |step: u32| {
        log["frames"] = json!([{"ball": {"t": [0.5 * f64::from(step), 0.2, 0]}}]);
        blob(&live.draw(&read(&log), 0.02 * f64::from(step), &view).unwrap(), mostly(0)).0
    };
    let first = area(0);
    assert!(first > 300.0 && (1..20).all(|step| (area(step) / first - 1.0).abs() < 0.15));
}

#[test]
fn a_gif_has_the_same_bytes_on_any_number_of_threads() {
    let log = read(&hopper(json!({"water": true}), &[]));
    let (renderer, view) = (&Renderer::new(&log).unwrap(), View::of_size([120, 100]));
    let clip = Clip { renderer, view, start: 0.0, frames: 14, rate: 10.0, speed: 1.0 };
    let [one, three] = [1, 3].map(|threads| {
        let (pool, mut bytes) = (rayon::ThreadPoolBuilder::new().num_threads(threads).build(), Vec::new());
        pool.unwrap().install(|| write_gif(&clip, &mut bytes)).unwrap();
        bytes
    });
    assert!(one.len() > 5000 && one == three);
}

#[test]
fn any_numbers_that_a_log_may_hold_can_be_drawn() {
    let (view, numbers) = (View::of_size([32, 16]), [0.0, 1e-30, -1.0, 1e6, 1e18, -3e38]);
    for (size, place) in numbers.iter().flat_map(|&size| numbers.map(|place| (size, place))) {
        let mut log = hopper(json!({"water": true, "lightHeight": place, "brightness": size}), &[]);
        log["frames"] = json!([{}, {}, {"ball": {"t": [place, place, 0], "s": [size, 1, size]}}]);
        let lone = object("box", "cube", [size; 3], [0.0, place, place], &RED);
        let log = read(&log);
        for time in [0.0, 0.06, 0.08] {
            Renderer::new(&log).unwrap().draw(time, &view);
        }
        still(json!({}), &[lone], &view);
    }
    still(json!({}), &[object("unseen", "cube", [1.0; 3], [0.0; 3], &[0.0; 4])], &view);
}

#[test]
fn a_caption_stays_under_its_own_panel_however_long_it_is() {
    let panel = Image { width: 100, height: 20, pixels: vec![[255; 3]; 2000] };
    let mut sheet = Sheet::new(&View::of_size([100, 20]), 9, 3).unwrap();
    for caption in ["", &"Zürich\n".repeat(500), ""] {
        sheet.add(&panel, caption);
    }
    let sheet = sheet.finish();
    let inked = Vec::from_iter((0..sheet.pixels.len()).filter(|&it| sheet.pixels[it] != [255; 3]));
    assert!(sheet.height < 50 && inked.len() > 200);
    assert!(inked.iter().all(|it| (sheet.width / 3..2 * sheet.width / 3).contains(&(it % sheet.width))));
    assert!(inked[0] / sheet.width > 20);
}
