//! Worlds that take their objects or their ground from files.

use std::fs;

use crate::desk::Desk;

const ROOM: &str = r#"<mujoco><worldbody>
    <geom type="plane" size="5 5 1"/>
    <geom name="shelf" type="box" size="1 1 0.05" pos="0 3 1" euler="0 30 0" friction="0.1"/>
    <body name="puck" pos="0.075 3 1.1299" euler="0 30 0"><freejoint/><geom type="box" size="0.1 0.1 0.1"/></body>
    <body name="gate" pos="0 -3 2"><geom size="0.05"/>
        <body name="bar" pos="0.1 0 0"><joint axis="0 1 0" range="0 45"/><geom type="capsule" size="0.02" fromto="0 0 0 1 0 0"/></body>
    </body>
</worldbody></mujoco>"#;

fn study(world: &str) -> String {
    format!(
        "generations = 2\nanalysis = {{ trials = 2, audit = false }}\n\
         populations.a = {{ size = 2, body.kind = 'ball', brain.kind = 'dense' }}\n[world]\nkind = 'arena'\n{world}"
    )
}

#[test]
fn a_scene_in_mjcf_gives_objects_that_formulas_can_name_and_champions_carry() {
    let desk = Desk::new();
    desk.write("room.xml", ROOM);
    let measures = "measures = { speed = 'greatest(puck.speed * (time <= 0.5))', angle = 'gate.bar.joint' }";
    desk.write(
        "s.toml",
        study(&format!("seconds = 2\nscene = 'room.xml'\ntimestep_variation = 0\n{measures}")),
    );
    desk.ok("run s.toml --out out");
    let sliding = 9.81 * (0.5 - 0.1 * 0.75_f64.sqrt()) * 0.5;
    assert!((desk.numbers("out/outcomes.csv", "speed")[0] - sliding).abs() < 0.03);
    assert!((desk.numbers("out/outcomes.csv", "angle")[0] - 45_f64.to_radians()).abs() < 0.01);

    fs::remove_file(desk.path("room.xml")).unwrap();
    desk.ok("verify out");
    fs::rename(desk.path("out/champions/a-r1.json"), desk.path("moved.json")).unwrap();
    assert!(desk.ok("evaluate moved.json --set world.gravity=5").out.contains("angle"));

    desk.write("room.xml", ROOM.replace("type=\"plane\"", "type=\"plane\" friction=\"0.1\""));
    assert!(desk.ok("check s.toml").err.contains("world.friction takes the place"));
    desk.write("room.xml", ROOM.replace("0.075 3 1.1299", "0 3 1"));
    desk.refuses("check s.toml", "s.toml:7: \"shelf\" is inside \"puck\"");
    desk.write("room.xml", ROOM.replace("type=\"plane\"", "type=\"plane\" pos=\"0 0 1\""));
    desk.refuses("check s.toml", "room.xml:2: <geom>: the study's terrain is the ground");
}

/// An image of 40 × 20 pixels, whose top right quarter is bright.
fn image(colour: png::ColorType, depth: png::BitDepth, bright: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 40, 20);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    let pixel = |at: usize| bright.iter().map(move |&byte| byte * u8::from(at % 40 >= 20 && at / 40 < 10));
    encoder.write_header().unwrap().write_image_data(&Vec::from_iter((0..800).flat_map(pixel))).unwrap();
    file
}

#[test]
fn an_image_gives_the_same_hills_however_it_is_saved() {
    use png::BitDepth::{Eight, Sixteen};
    use png::ColorType::{Grayscale, Rgb, Rgba};

    let desk = Desk::new();
    let objects = "objects = [{ name = 'high', size = [0.2, 0.2, 0.2], position = [3, 1.5] }, { name = 'low', size = [0.2, 0.2, 0.2], position = [3, -1.5] }]";
    let terrain = "terrain = { kind = 'image', path = 'hills.png', extent = 12, height = 2 }";
    desk.write("s.toml", study(&format!("seconds = 0.2\nfitness = 'high.z - low.z'\n{objects}\n{terrain}")));
    let files = [
        image(Grayscale, Eight, &[51]),
        image(Grayscale, Sixteen, &[51; 2]),
        image(Rgb, Eight, &[51; 3]),
        image(Rgba, Eight, &[255, 255, 255, 51]),
    ];
    for (at, file) in files.iter().enumerate() {
        desk.write("hills.png", file);
        desk.ok(&format!("run s.toml --out out{at}"));
        assert!((desk.numbers(&format!("out{at}/outcomes.csv"), "outcome")[0] - 0.4).abs() < 0.003, "{at}");
    }
    desk.write("hills.png", &files[0][..60]);
    desk.refuses("check s.toml", "hills.png: is not a PNG image that can be read");
    desk.ok("verify out0");
    desk.ok("evaluate out0/champions/a-r1.json");
}
