//! A champion's body for other simulators, its controller for hardware, its motion for animators, and its trace. An error is
//! words to follow the name of the champion's file.

use body::exchange::Export;
use body::{Controller, Morphology};
use config::{Champion, Error, PreparedTrial, TrialSelector};
use environment::{Robot, Trace, rollout};
use replay::animation::Animation;
use rigid::RigidScene;
use soft::files::{write_robot, write_world};
use soft::{SoftSimulator, VoxelBody};

/// Bounds the memory of an animation.
const MOST_FRAMES: f64 = 40_000.0;

fn no_parts() -> Error {
    Error::Input("has no rigid parts or bones, which this format needs".into())
}

fn not_soft() -> Error {
    Error::Input("is not a soft robot, as Evolution Gym's are".into())
}

fn robot(champion: &Champion) -> Result<Robot, Error> {
    champion.encoding.robot(&champion.genome).map_err(|why| Error::Input(format!("makes no robot: {why}")))
}

/// An export that needs no other file, and leaves nothing out.
fn lone_file(bytes: impl Into<Vec<u8>>) -> Export {
    Export { bytes: bytes.into(), meshes: Vec::new(), losses: Vec::new() }
}

/// The champion's body as MJCF, in its pose at the start of one trial.
pub(super) fn mjcf(champion: &Champion, selector: TrialSelector) -> Result<Export, Error> {
    let PreparedTrial { episode, own, .. } = champion.prepare_trial(selector, "champion")?;
    let scene: &RigidScene = episode.scene().downcast_ref().ok_or_else(no_parts)?;
    Ok(scene.to_mjcf(own, champion.population()))
}

/// What `write` makes of the champion's body.
pub(super) fn with_body<T>(champion: &Champion, write: impl Fn(&Morphology) -> T) -> Result<T, Error> {
    Ok(write(robot(champion)?.body_as().ok_or_else(no_parts)?))
}

/// The champion's modules as ARIEL's JSON.
pub(super) fn ariel(champion: &Champion) -> Result<Export, Error> {
    let plan = with_body(champion, |body| body.plan.clone())?;
    let plan = plan.ok_or_else(|| Error::Input("is not a modular robot, as ARIEL's are".into()))?;
    Ok(lone_file(format!("{:#}\n", plan.to_ariel())))
}

/// A soft champion's voxels, as Evolution Gym's `.npz`.
pub(super) fn soft_body(champion: &Champion) -> Result<Export, Error> {
    Ok(lone_file(write_robot(robot(champion)?.body_as::<VoxelBody>().ok_or_else(not_soft)?.grid())))
}

/// A soft champion's world without the robot, as Evolution Gym's JSON.
pub(super) fn soft_world(champion: &Champion) -> Result<Export, Error> {
    Ok(lone_file(write_world(
        champion.world.simulator::<SoftSimulator>().ok_or_else(not_soft)?.scenery().objects(),
    )))
}

/// The champion's controller as the source code that `print` makes.
pub(super) fn controller(champion: &Champion, print: fn(&Controller) -> String) -> Result<Export, Error> {
    let selector = TrialSelector { alone: true, ..TrialSelector::default() };
    let PreparedTrial { episode, robots, own, .. } = champion.prepare_trial(selector, "champion")?;
    let body = robots[own].body_as().ok_or_else(no_parts)?;
    let brain = robots[own].brain.as_deref().ok_or_else(|| Error::Input("has no brain".into()))?;
    let controller = Controller::new(body, brain, episode.cuts(own), episode.clock().control_period);
    let controller =
        controller.map_err(|why| Error::Input(format!("has no controller to export: its brain {why}")))?;
    Ok(lone_file(print(&controller)))
}

pub(super) fn is_figure(champion: &Champion) -> bool {
    let robot = champion.encoding.robot(&champion.genome);
    robot.is_ok_and(|robot| robot.body_as::<Morphology>().is_some_and(|body| body.rig.is_some()))
}

/// One trial as bones, at `rate` frames a second.
pub(super) fn animation(champion: &Champion, selector: TrialSelector, rate: f64) -> Result<Animation, Error> {
    let PreparedTrial { mut episode, robots, names, own } =
        champion.prepare_trial(selector, champion.population())?;
    if episode.clock().seconds() * rate > MOST_FRAMES {
        return Err(Error::Input(format!("an animation has at most {MOST_FRAMES} frames; lower --fps")));
    }
    let (robots, names) = (Vec::from_iter(&robots), Vec::from_iter(names.iter().map(String::as_str)));
    rigid::animate(&mut *episode, &robots, &names, own, rate)?.ok_or_else(no_parts)
}

/// Plays one trial, and writes a heading and then the rows of every step.
pub(super) fn trace(
    champion: &Champion,
    selector: TrialSelector,
    write: &mut dyn FnMut(&[String]),
) -> Result<(), Error> {
    let PreparedTrial { mut episode, robots, names, .. } = champion.prepare_trial(selector, "champion")?;
    let (robots, names) = (Vec::from_iter(&robots), Vec::from_iter(names.iter().map(String::as_str)));
    rollout(&mut *episode, &robots, &mut Trace::new(&robots, &names, write), || false)?;
    Ok(())
}
