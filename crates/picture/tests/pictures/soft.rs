use glam::dvec2;
use rabbitstew_picture::{Image, LiveRenderer, Renderer, View, thumbnail};
use replay::review::{self, Log};
use replay::{Contestant, Material, Recording, Role, SoftBody, Voxel};
use serde_json::{Value, json};

use crate::{blob, mostly, read};

/// A body of one voxel, from its corners in each frame.
fn voxel(role: Role, material: Material, frames: &[[[f32; 2]; 4]]) -> SoftBody {
    let (voxels, points) =
        (vec![Voxel { material, corners: [0, 1, 2, 3] }], frames.iter().map(Vec::from).collect());
    SoftBody { name: "voxel".into(), role, voxels, points, actuation: Vec::new() }
}

/// The corners of a square of 0.1 m, from its bottom left.
fn square(x: f32, y: f32) -> [[f32; 2]; 4] {
    [[x, y + 0.1], [x + 0.1, y + 0.1], [x + 0.1, y], [x, y]]
}

fn recording(soft_bodies: Vec<SoftBody>) -> Recording {
    Recording { interval: 1.0, soft_bodies, contestants: vec![Contestant::default()], ..Recording::default() }
}

/// Orange, and blue, of any shade.
fn is_warm([red, _, blue]: [f64; 3]) -> f64 {
    f64::from(red > blue + 0.2)
}

fn is_cool([red, green, blue]: [f64; 3]) -> f64 {
    is_warm([blue, green, red])
}

#[test]
fn a_voxel_is_the_quadrilateral_of_its_corners_between_frames_too() {
    // The top side grows from 0.1 m to 0.3 m, so halfway the voxel is a trapezium with sides of 0.1 m and 0.2 m.
    let flared = [[-0.1, 0.1], [0.2, 0.1], [0.1, 0.0], [0.0, 0.0]];
    let robot = voxel(Role::Part(0), Material::Soft, &[square(0.0, 0.0), flared]);
    let mut log: Value = serde_json::from_str(&review::write(&recording(vec![robot]))).unwrap();
    // Unlit shapes are black, so a pixel's darkness is the share of it that they cover.
    log["rabbitstew"]["scene"] = json!({"ground": "none", "background": [1, 1, 1], "brightness": 0});
    log["objects"][0]["rabbitstew"]["soft"]["depth"] = json!(1e-4);
    let log = read(&log);
    let view =
        View { azimuth: Some(0.0), elevation: Some(0.0), has_trails: false, ..View::of_size([240, 240]) };
    let renderer = Renderer::new(&log).unwrap();
    let [(start, middle), (halfway, centroid)] =
        [0.0, 0.5].map(|time| blob(&renderer.draw(time, &view), |[red, ..]| 1.0 - red));
    assert!(start > 500.0 && (halfway / start - 1.5).abs() < 0.02, "{start} {halfway}");
    // The trapezium's centroid is at 5/9 of its height.
    let rise = (middle - centroid) / start.sqrt();
    assert!(rise.distance(dvec2(0.0, 5.0 / 9.0 - 0.5)) < 0.015, "{rise}");
}

#[test]
fn actuators_have_their_hues_and_are_darker_as_they_contract() {
    let view = View::of_size([120, 90]);
    for (material, hue) in
        [(Material::HorizontalActuator, is_warm as fn(_) -> _), (Material::VerticalActuator, is_cool)]
    {
        let actuation = vec![vec![-1.0], vec![1.0]];
        let robot = SoftBody { actuation, ..voxel(Role::Part(0), material, &[square(0.0, 0.0)]) };
        let log = Log::from(&recording(vec![robot]));
        let green = |image: Image| {
            let (area, middle) = blob(&image, hue);
            assert!(area > 200.0, "{area}");
            image.pixels[middle.y as usize * image.width + middle.x as usize][1]
        };
        let [contracted, resting, expanded] =
            [0.0, 0.5, 1.0].map(|time| green(Renderer::new(&log).unwrap().draw(time, &view)));
        assert!(contracted + 25 < resting && resting + 25 < expanded, "{contracted} {resting} {expanded}");
    }
}

#[test]
fn the_camera_follows_a_climber_in_a_replay_and_live_and_takes_in_a_package_beside_it() {
    let heights = Vec::from_iter((0..=40).map(|it| 0.2 * it as f32));
    let scene = |heights: &[f32]| {
        let rising = |x: f32| Vec::from_iter(heights.iter().map(|&y| square(x, y)));
        let wall = [[-0.1, 9.0], [0.0, 9.0], [0.0, 0.0], [-0.1, 0.0]];
        Log::from(&recording(vec![
            voxel(Role::Part(0), Material::HorizontalActuator, &rising(0.0)),
            voxel(Role::Prop, Material::Fixed, &[wall]),
            voxel(Role::Prop, Material::Rigid, &rising(0.35)),
        ]))
    };
    let (view, log) = (View { has_trails: false, ..View::of_size([100, 100]) }, scene(&heights));
    let (renderer, mut live) = (Renderer::new(&log).unwrap(), LiveRenderer::default());
    for frame in [0, 20, 40] {
        let (time, snapshot) = (frame as f64, scene(&heights[frame..=frame]));
        for image in [renderer.draw(time, &view), live.draw(&snapshot, time, &view).unwrap()] {
            let (area, middle) = blob(&image, is_warm);
            let is_green = |[red, green, blue]: [f64; 3]| mostly(1)([red - 0.2, green, blue - 0.2]);
            assert!(area > 60.0 && middle.distance(dvec2(50.0, 50.0)) < 30.0, "{area} {middle}");
            assert!(blob(&image, is_green).0 > 30.0);
        }
    }
}

#[test]
fn a_thumbnail_has_the_whole_robot_and_no_terrain() {
    let tall = [[0.0, 0.4], [0.2, 0.4], [0.2, 0.0], [0.0, 0.0]];
    let bodies = vec![
        voxel(Role::Part(0), Material::Soft, &[tall]),
        voxel(Role::Prop, Material::Fixed, &[square(0.3, 0.0)]),
    ];
    let file = thumbnail(&recording(bodies), 0).unwrap();
    let (width, height) = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap().info().size();
    assert!(
        (100..170).contains(&height) && (0.45..0.65).contains(&(width as f32 / height as f32)),
        "{width} {height}"
    );
}
