//! However a file is damaged, it is refused at one of its lines or else can be simulated.

use physics::Simulation;
use rabbitstew_body::exchange::{Note, write_urdf};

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

const VALUES: [&str; 17] = [
    "", "0", "-1", "1e9", "1e-30", "0 0", "1 0", "0 0 0", "1e9 1 1", "free", "ball", "slide", "fixed",
    "world", "a", "j", "é<",
];

fn exercise(text: &str) -> Result<(), Note> {
    let description = parse(text)?;
    if let Ok((morphology, _)) = description.robot() {
        floating(&morphology).step().ok();
        write_urdf(&morphology, "robot");
    }
    let document = description.scene()?;
    let mut simulation = Simulation::new(&document.scene);
    document.actuators.iter().for_each(|actuator| actuator.control(&mut simulation, 0.5));
    simulation.step().ok();
    Ok(())
}

#[test]
fn no_value_and_no_cut_makes_a_reader_panic() {
    let mut stream = stream();
    let mut pick = |count: usize| (stream.between(0.0, count as f32) as usize).min(count - 1);
    for text in [MJCF.to_owned(), write_urdf(&tadpole(), "robot").text] {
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
