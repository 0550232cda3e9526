//! MJCF, URDF, modular bodies, and the table of controls for a scene.

use std::path::Path;

use body::Plan;
use body::exchange::{Description, write_urdf};
use physics::Simulation;

const SCENE: &str = r#"<mujoco><worldbody><body><joint name="hip"/><joint name="Knöchel" axis="1 0 0"/><geom size="1"/></body>
</worldbody><actuator><motor name="hip" joint="hip"/><motor name="Knöchel" joint="Knöchel"/></actuator></mujoco>"#;

pub(crate) fn description(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    // Whatever it includes is itself.
    let open = |path: &Path| Ok((path.to_owned(), text.to_string()));
    let Ok(description) = Description::parse(&text, Path::new("robot"), &open) else { return };
    Description::parse(&description.flattened(true), Path::new("copy"), &open).expect("its copy can be read");
    if let Ok((morphology, _)) = description.robot(&Default::default()) {
        write_urdf(&morphology, "robot", "meshes");
    }
    if let Ok(document) = description.scene(None, true) {
        let mut simulation = Simulation::new(&document.scene);
        document.actuators.iter().for_each(|actuator| actuator.control(&mut simulation, 0.5));
        simulation.step().ok();
    }
}

pub(crate) fn ariel(input: &[u8]) {
    let Ok(Ok(plan)) = serde_json::from_slice(input).map(|file| Plan::from_ariel(&file)) else { return };
    Plan::from_ariel(&plan.to_ariel()).expect("what is written can be read");
}

pub(crate) fn design(input: &[u8]) {
    let Ok(plan) = Plan::of_design(&String::from_utf8_lossy(input)) else { return };
    assert_eq!(Plan::parse(&plan.to_string()).as_ref(), Ok(&plan));
    Plan::from_ariel(&plan.to_ariel()).expect("what is written can be read");
}

/// A mesh in each format, which gives a body its hull, its mass and its looks.
pub(crate) fn robot_mesh(input: &[u8]) {
    for name in ["mesh.stl", "mesh.obj", "mesh.dae"] {
        crate::save(name, input);
        let text = format!(
            r#"<mujoco><asset><mesh name="it" file="{name}"/></asset><worldbody><geom type="plane" size="1 1 1"/>
            <body><freejoint/><geom type="mesh" mesh="it"/></body></worldbody></mujoco>"#
        );
        let description = builtin::describe(&text, Path::new("scene.xml")).expect("it is well formed");
        if let Ok(document) = description.scene(None, true) {
            Simulation::new(&document.scene).step().ok();
        }
    }
}

pub(crate) fn controls(input: &[u8]) {
    crate::save("scene.xml", SCENE.as_bytes());
    crate::save("controls.csv", input);
    let command = "rabbitstew simulate scene.xml --seconds 0.01 --controls controls.csv --json";
    rabbitstew::host::carry_out(command.split(' ').map(Into::into), &Default::default()).ok();
}
