//! Robots come in from MJCF and URDF files, and go out to them.

use crate::desk::Desk;

const ROBOT: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<mujoco>
  <worldbody>
    <geom type="plane" size="1 1 1"/>
    <body name="Rücken &amp; &lt;b>" pos="0 0 1">
      <freejoint/><geom type="box" size="0.2 0.1 0.05"/><include file="parts/leg.xml"/>
    </body>
  </worldbody>
  <actuator><motor joint="swing" gear="9"/><position joint="lift" kp="20"/></actuator>
</mujoco>
"#;

const LEG: &str = r#"<mujoco>
  <body pos="0.2 0 0">
    <joint name="swing" range="-40 40" damping="1"/><joint name="lift" axis="0 1 0" range="0 60" damping="1"/>
    <geom type="capsule" fromto="0 0 0 0.3 0 0" size="0.04"/>
  </body>
</mujoco>
"#;

const STUDY: &str = r#"
generations = 1
world = { kind = "walk", seconds = 0.5 }
analysis = { trials = 1, audit = false }
populations.a = { size = 4, body = { kind = "file", path = "robot.xml" }, brain.kind = "oscillator" }
"#;

fn with_robot() -> Desk {
    let desk = Desk::new();
    desk.write("in/s.toml", STUDY);
    desk.write("in/robot.xml", ROBOT);
    desk.write("in/parts/leg.xml", LEG);
    desk
}

#[test]
fn results_and_champions_need_neither_the_file_nor_its_includes() {
    let desk = with_robot();
    desk.runs_alike_when_resumed("run in/s.toml", 2);
    assert!(desk.ok("check in/s.toml").err.contains("robot.xml:4: <geom>: this is no part of the robot"));
    desk.write("in/parts/leg.xml", LEG.replace("0.04", "0.05"));
    let changed = desk.attempt("run in/s.toml --generations 2 --set champions.every=1 --out whole");
    assert!(changed.code == Some(2) && changed.err.contains("holds a different study"), "{}", changed.err);
    desk.write("in/parts/leg.xml", LEG.replace("capsule", "mesh"));
    desk.refuses("run in/s.toml", "leg.xml:4: <geom>: the attribute \"mesh\" is missing");

    std::fs::remove_dir_all(desk.path("in")).unwrap();
    desk.ok("run whole/study.toml --out again");
    assert!(desk.results("whole") == desk.results("again"));
    desk.write("alone.json", desk.read("whole/champions/a-r1.json"));
    assert_eq!(desk.ok("export alone.json -o t.json").err, "");
}

#[test]
fn a_scene_reads_the_same_however_it_was_saved() {
    let desk = with_robot();
    let clean = desk.ok("simulate in/robot.xml --seconds 0.1 --json").out;
    let saved: [Vec<u8>; 3] = [
        format!("\u{feff}{}", ROBOT.replace('\n', "\r\n")).into(),
        format!("\u{feff}{ROBOT}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ROBOT.replace("UTF-8", "ISO-8859-1").chars().map(|letter| letter as u8).collect(),
    ];
    for bytes in saved {
        desk.write("in/robot.xml", bytes);
        assert_eq!(desk.ok("simulate in/robot.xml --seconds 0.1 --json").out, clean);
    }
    assert!(clean.contains("Rücken & <b>"));
}

#[test]
fn an_exported_body_can_be_given_a_new_brain_and_replaces_only_another() {
    let desk = with_robot();
    desk.ok("run in/s.toml --out old");
    desk.write("c.json", desk.read("old/champions/a-r1.json"));
    assert_eq!(desk.ok("export c.json -o in/body.xml").err, "");
    assert!(desk.ok("export c.json -o in/body.urdf").err.contains("leaves out the gains of servos"));
    for (format, parts) in [("xml", 2.0), ("urdf", 3.0)] {
        desk.ok(&format!("export c.json -o in/body.{format}"));
        desk.ok(&format!("simulate in/body.{format} --seconds 0.1"));
        desk.ok(&format!("run in/s.toml --set populations.a.body.path=body.{format} --out {format}"));
        assert_eq!(desk.numbers(&format!("{format}/outcomes.csv"), "parts"), [parts]);
    }
    desk.refuses(
        "export c.json -o in/robot.xml",
        "is not marked as written by Rabbitstew, and would be lost",
    );
    desk.refuses("export old -o out.xml", "give one champion");
    desk.refuses("export old/replays/a-r1.json -o out.urdf", "is not a champion");
}

#[test]
fn what_an_export_leaves_of_the_world_is_named() {
    let desk = with_robot();
    desk.ok("run in/s.toml --set world.water_density=10 --set world.terrain.kind=rough --out wet");
    let said = desk.ok("export wet/champions/a-r1.json -o out.xml").err;
    assert!(said.contains("the terrain") && said.contains("the water"), "{said}");
    assert!(!said.contains("the delays"), "{said}");
    let said = desk.ok("export wet/champions/a-r1.json -o out.xml --set world.motor_delay=0.1").err;
    assert!(said.contains("the delays"), "{said}");
}

#[test]
fn a_controller_gives_the_gains_of_its_servos() {
    let desk = with_robot();
    desk.ok("run in/s.toml --out r");
    desk.ok("export r/champions/a-r1.json -o c.c");
    assert!(desk.read("c.c").contains("target angle in rad; stiffness 20 N m/rad; damping 0 N m s/rad"));
}

#[test]
fn a_wrong_path_is_explained() {
    let desk = with_robot();
    desk.refuses("export in/robot.xml -o a.png", "record MJCF or URDF with `rabbitstew simulate`");
    desk.ok("run in/s.toml --out r");
    desk.refuses("audit r", "r: is a results folder; name a file in it, such as one in its champions folder");
    desk.refuses("audit in", "in: is a folder, not a file");
    desk.refuses("export r/champions/a-r1.json -o figs/a.png", "the folder figs does not exist");
}
