//! However a file is damaged, it is refused at one of its lines or else can be simulated.

use physics::Simulation;
use rabbitstew_body::exchange::{Note, RobotOptions, write_urdf};

use crate::export::text_of;
use crate::mjcf::parse;
use crate::workshop::{floating, stream, tadpole};

const MJCF: &str = r#"<mujoco model="Käfer">
<compiler settotalmass="3" boundinertia="0" eulerseq="xyz"/><option timestep="0.002" gravity="0 0 -9"/>
<default><joint damping="1" armature="0"/><default class="leg"><geom type="capsule" size="0.1"/></default></default>
<worldbody><geom type="plane" zaxis="0 0 1"/><body name="a" pos="0 0 1"><joint type="free" damping="0"/>
<inertial mass="1" fullinertia="1 1 1 0 0 0"/><geom type="box" size="1 1 1" condim="1"/><frame euler="0 0 1">
<body name="b" childclass="leg"><joint name="j" type="hinge" range="-1 1" ref="0" frictionloss="1"/>
<joint name="k" type="ball" range="0 1" stiffness="1"/><geom fromto="0 0 0 1 0 0" density="1"/></body>
</frame></body></worldbody><contact><exclude body1="a" body2="b"/></contact>
<actuator><position joint="j" kp="1" kv="0" gear="1" forcerange="-1 1"/><motor joint="k" gear="0 1" ctrlrange="0 1"/>
</actuator></mujoco>"#;

const LINKED: &str = r#"<mujoco><option density="1" viscosity="0.1" wind="1 0 0"/>
<asset><mesh name="m" vertex="0 0 0 1 0 0 0 1 0 0 0 1" scale="1 1 1" inertia="convex"/></asset>
<worldbody><geom name="floor" type="plane"/><body name="a" pos="0 0 1" gravcomp="1"><joint type="free"/>
<geom name="g" type="mesh" mesh="m" priority="1"/><site name="s" pos="1 0 0"/>
<body name="b" pos="2 0 0"><joint name="j" type="hinge" springdamper="1 1"/><geom type="ellipsoid" size="1 0.5 0.2"/>
<body name="c"><joint name="k" type="slide"/><geom size="0.1"/><site name="t"/></body></body></body></worldbody>
<contact><pair geom1="floor" geom2="g" friction="1 1"/></contact>
<tendon><fixed name="f" range="-1 1" stiffness="1" springlength="0 1"><joint joint="j" coef="1"/></fixed>
<spatial damping="1"><site site="s"/><site site="t"/></spatial></tendon>
<equality><connect body1="c" body2="a" anchor="0 0 1"/><weld body1="b" body2="c" relpose="0 0 0 1 0 0 0"/>
<joint joint1="j" joint2="k" polycoef="0 1"/></equality>
<actuator><position tendon="f" kp="1" dampratio="1" timeconst="0.1"/><motor site="s" gear="0 1"/></actuator>
<keyframe><key qpos="0 0 1 1 0 0 0 0.1 0" ctrl="0 0"/></keyframe></mujoco>"#;

const VALUES: [&str; 17] = [
    "", "0", "-1", "1e9", "1e-30", "0 0", "1 0", "0 0 0", "1e9 1 1", "free", "ball", "slide", "fixed",
    "world", "a", "j", "é<",
];

fn exercise(text: &str) -> Result<(), Note> {
    let description = parse(text)?;
    if let Ok((morphology, _)) = description.robot(&RobotOptions::default()) {
        floating(&morphology).step().ok();
        write_urdf(&morphology, "robot", "meshes");
    }
    let document = description.scene(None, true)?;
    let mut simulation = Simulation::new(&document.scene);
    document.actuators.iter().for_each(|actuator| actuator.control(&mut simulation, 0.5));
    simulation.step().ok();
    Ok(())
}

#[test]
fn no_value_and_no_cut_makes_a_reader_panic() {
    let mut stream = stream();
    let mut pick = |count: usize| (stream.between(0.0, count as f32) as usize).min(count - 1);
    for text in [MJCF.to_owned(), LINKED.to_owned(), text_of(&write_urdf(&tadpole(), "robot", "meshes"))] {
        exercise(&text).unwrap();
        for _ in 0..2000 {
            // Every other piece is the value of an attribute.
            let mut pieces: Vec<&str> = text.split('"').collect();
            for _ in 0..=pick(2) {
                let place = 1 + 2 * pick(pieces.len() / 2);
                pieces[place] = VALUES[pick(VALUES.len())];
            }
            let mut letters: Vec<char> = pieces.join("\"").chars().collect();
            if pick(4) == 0 {
                let from = pick(letters.len());
                letters.drain(from..letters.len().min(from + pick(80)));
            }
            let mangled = String::from_iter(letters);
            if let Err(note) = exercise(&mangled) {
                assert!((1..=mangled.lines().count() + 1).contains(&note.line), "{note}\n{mangled}");
            }
        }
    }
}
