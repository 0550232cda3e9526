//! `rabbitstew simulate`: the physics on its own.

mod controls;

use std::fmt::Write;
use std::path::{Path, PathBuf};

use body::exchange::{Document, LARGEST_FILE};
use builtin::describe;
use config::Error;
use config::text::read_text;
use physics::{Pose, Shape, Simulation};
use replay::{Role, review};
use rigid::RigidRecorder;
use serde::Serialize;
use study::files::{Output, Replace};

use self::controls::Controls;
use crate::say;

const MOST_STEPS: f64 = 1e9;
/// Seconds between the frames of a recording, as nearly as the time step allows.
const FRAME_INTERVAL: f64 = 0.02;
/// The most poses in a recording, which are its shapes times its frames.
const MOST_POSES: usize = 1_000_000;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// An MJCF or URDF file
    scene: PathBuf,
    /// Simulated seconds; 0 reports the scene as it starts
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seconds: f64,
    /// A table with a `time` column and one column per actuator; a row holds until the next
    #[arg(long, value_name = "FILE.csv")]
    controls: Option<PathBuf>,
    /// Start from the positions of this MJCF keyframe, and hold its controls
    #[arg(long, value_name = "NAME")]
    keyframe: Option<String>,
    /// Write the motion as a Review log
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// With --record: replace the file even if Rabbitstew did not write it, or it has been changed since
    #[arg(long, requires = "record")]
    force: bool,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    steps: usize,
    diverged: bool,
    max_penetration: f32,
    bodies: Vec<BodyReport<'a>>,
}

#[derive(Serialize)]
struct BodyReport<'a> {
    name: &'a str,
    mass: f32,
    position: [f32; 3],
    /// A quaternion as w, x, y, z.
    orientation: [f32; 4],
}

pub(crate) fn simulate(arguments: &Arguments) -> Result<String, Error> {
    let path = &arguments.scene;
    let description = describe(&read_text(path, LARGEST_FILE)?, path)?;
    let document = description
        .scene(arguments.keyframe.as_deref(), arguments.record.is_some())
        .map_err(builtin::noted)?;
    document.warnings.iter().for_each(|warning| say(format_args!("warning: {warning}")));
    let steps = (arguments.seconds / document.timestep).round();
    if arguments.seconds < 0.0 || !(0.0..=MOST_STEPS).contains(&steps) {
        let most = MOST_STEPS * document.timestep;
        return Err(Error::Input(format!("--seconds must be from 0 to {most} at this scene's time step")));
    }
    let controls = match &arguments.controls {
        Some(path) => read_controls(path, &document)?,
        None => Controls::default(),
    };
    let Some(output) = &arguments.record else {
        return Ok(present(&run(&document, &controls, steps as usize, |_, _| {}), arguments.json));
    };

    let stride = (FRAME_INTERVAL / document.timestep).round().max(1.0) as usize;
    let shapes =
        document.visuals.len() + document.scene.bodies.iter().map(|body| body.colliders.len()).sum::<usize>();
    if shapes.max(1) * (steps as usize / stride) > MOST_POSES {
        let message = format!(
            "a recording holds at most {MOST_POSES} poses (shapes times frames); record fewer seconds"
        );
        return Err(Error::in_file(output, message));
    }
    if !output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        return Err(Error::in_file(output, "the extension picks the format; use .json, for a Review log"));
    }
    let file = Output::begin(output, Replace::given(arguments.force, "--force"))?;
    let mut camera = camera(&document);
    let report = run(&document, &controls, steps as usize, |step, simulation| {
        if step > 0 {
            camera.add_contacts(simulation);
        }
        if step % stride == 0 || step == steps as usize {
            camera.add_frame(simulation);
        }
    });
    let name = path.file_stem().unwrap_or_default().display().to_string();
    let mut recording = camera.into_recording(name, stride as f64 * document.timestep);
    recording.is_groundless = document.scene.planes.is_empty();
    file.finish(review::write(&recording).as_bytes())?;
    Ok(present(&report, arguments.json))
}

fn read_controls(path: &Path, document: &Document) -> Result<Controls, Error> {
    let names: Vec<&str> = document.actuators.iter().map(|actuator| actuator.name.as_str()).collect();
    let controls = Controls::read(path, &names)?;
    for (index, name) in names.iter().enumerate().filter(|(index, _)| !controls.actuators.contains(index)) {
        let (path, control) = (path.display(), document.controls[index]);
        say(format_args!(
            "warning: {path} has no column for the actuator \"{name}\", so its control stays {control}"
        ));
    }
    Ok(controls)
}

/// Steps the scene. `watch` sees the simulation at the start, and after every step that did not diverge.
fn run<'a>(
    document: &'a Document,
    controls: &Controls,
    steps: usize,
    mut watch: impl FnMut(usize, &Simulation),
) -> Report<'a> {
    let mut simulation = Simulation::new(&document.scene);
    // As in MuJoCo, a filter starts from a control of zero.
    document.actuators.iter().for_each(|actuator| actuator.control(&mut simulation, 0.0));
    simulation.settle_filters();
    for (actuator, &control) in document.actuators.iter().zip(&document.controls) {
        actuator.control(&mut simulation, control);
    }
    let mut report = Report { steps: 0, diverged: false, max_penetration: 0.0, bodies: Vec::new() };
    let mut next_row = 0;
    watch(0, &simulation);
    while report.steps < steps && !report.diverged {
        // A row whose time misses a step only by rounding belongs to that step.
        let now = (report.steps as f64 + 1e-3) * document.timestep;
        while controls.times.get(next_row).is_some_and(|&time| time <= now) {
            for (&actuator, &value) in controls.actuators.iter().zip(controls.row(next_row)) {
                document.actuators[actuator].control(&mut simulation, value);
            }
            next_row += 1;
        }
        report.diverged = simulation.step().is_err();
        report.steps += 1;
        report.max_penetration = report.max_penetration.max(simulation.last_penetration());
        if !report.diverged {
            watch(report.steps, &simulation);
        }
    }
    if !report.diverged {
        report.max_penetration = report.max_penetration.max(simulation.penetration());
    }
    for &index in &document.order {
        let name = &document.body_names[index];
        let [x, y, z, w] = simulation.pose(index).rotation.to_array();
        let (mass, position) = (document.scene.bodies[index].mass(), simulation.centre(index).to_array());
        report.bodies.push(BodyReport { name, mass, position, orientation: [w, x, y, z] });
    }
    report
}

/// A recorder for the scene, in which each jointed tree of bodies is a contestant.
fn camera(document: &Document) -> RigidRecorder {
    let mut camera = RigidRecorder::default();
    let mut roles = Vec::new();
    for (index, body) in document.scene.bodies.iter().enumerate() {
        let name = match document.body_names.get(index).map(String::as_str) {
            None => "world".to_owned(),
            Some("") => format!("body-{}", index + 1),
            Some(name) => name.to_owned(),
        };
        let role = match body.parent.map_or(Role::Prop, |parent| roles[parent]) {
            Role::Prop if !body.joints.is_empty() => camera.add_robot(&name, index),
            inherited => inherited,
        };
        roles.push(role);
        camera.watch(
            &document.scene,
            index,
            document.visuals.iter().filter(|it| it.body == index),
            &name,
            role,
        );
    }
    // A log needs at least one object.
    if document.visuals.is_empty() && document.scene.bodies.iter().all(|body| body.colliders.is_empty()) {
        camera.mark("origin", Shape::Sphere { radius: 0.01 }, Pose::IDENTITY, Role::Prop);
    }
    camera
}

fn present(report: &Report, as_json: bool) -> String {
    if as_json {
        return serde_json::to_string(report).expect("a report is plain data") + "\n";
    }
    let ending = if report.diverged { ", then the motion ran away" } else { "" };
    let (steps, millimetres) = (report.steps, report.max_penetration * 1e3);
    let mut text = format!("{steps} steps{ending}; deepest penetration {millimetres:.2} mm\n");
    let width = report.bodies.iter().map(|body| body.name.chars().count()).fold(4, usize::max);
    writeln!(text, "{:width$} {:>10} {:>9} {:>9} {:>9}", "body", "mass (kg)", "x (m)", "y (m)", "z (m)").ok();
    for BodyReport { name, mass, position: [x, y, z], .. } in &report.bodies {
        writeln!(text, "{name:width$} {mass:10.4} {x:9.4} {y:9.4} {z:9.4}").ok();
    }
    text
}
