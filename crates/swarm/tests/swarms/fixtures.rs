//! Maps and rovers made from a study file's settings.

use std::sync::Arc;

use base::{Invalid, Seed, Stream};
use rabbitstew_swarm::{Controller, DVec2, Map, MapSettings, Pose, RoverModel, RoverSpec, Swarm};
use serde_json::Value;

pub(crate) const STEP: f64 = 0.1;

pub(crate) fn try_map(settings: Value, image: &[u8], seed: u64) -> Result<Map, Invalid> {
    let mut layout: MapSettings = serde_json::from_value(settings).unwrap();
    let map = layout.draw(image, [20, 20], Vec::new(), STEP)?;
    Ok(layout.patched(&map, &mut Seed::new(seed).stream()))
}

#[derive(Clone)]
pub(crate) enum TestController {
    /// Always these commands.
    Constant(Vec<f32>),
    /// Commands at random, which depend on all that it has read.
    Random(Stream),
}

impl Controller for TestController {
    fn decide(&mut self, _: f32, readings: &[f32], commands: &mut [f32]) {
        match self {
            Self::Constant(held) => {
                commands.iter_mut().zip(held).for_each(|(command, held)| *command = *held)
            }
            Self::Random(stream) => {
                commands.fill_with(|| stream.between(-0.5, 1.0));
                commands[1] = (commands[1] + readings.iter().sum::<f32>()).rem_euclid(2.0) - 1.0;
            }
        }
    }
}

/// A swarm with no rovers, and a group for each model.
pub(crate) fn swarm(layout: Value, models: &[Value], seed: u64) -> Swarm<TestController> {
    let map = try_map(layout, &[], seed).unwrap();
    let spec = |model: &Value| {
        RoverSpec::new(&serde_json::from_value::<RoverModel>(model.clone()).unwrap(), &map, STEP).unwrap()
    };
    let specs: Arc<[RoverSpec]> = models.iter().map(spec).collect();
    Swarm::new(map, specs, STEP, Seed::new(seed))
}

/// Adds `count` randomly driven rovers to each group, anywhere.
pub(crate) fn scatter(swarm: &mut Swarm<TestController>, count: usize, seed: u64) {
    for group in 0..swarm.specs().len() as u8 {
        let poses =
            swarm.free_poses(&[(count, None)], &mut Seed::new(seed).number(group.into()).stream()).remove(0);
        assert_eq!(
            swarm.add(group, poses, |_, id| TestController::Random(Seed::new(id.into()).stream())),
            count
        );
    }
}

pub(crate) fn put(swarm: &mut Swarm<TestController>, [x, y]: [f64; 2], degrees: f32, commands: &[f32]) {
    let pose = Pose::new(DVec2::new(x, y), degrees.to_radians());
    assert_eq!(swarm.add(0, [pose], |_, _| TestController::Constant(commands.to_vec())), 1);
}

pub(crate) fn run(swarm: &mut Swarm<TestController>, steps: u32) {
    (0..steps).for_each(|_| swarm.step());
}

/// The readings of one sensor.
pub(crate) fn readings(swarm: &Swarm<TestController>, slot: usize, sensor: &str) -> Vec<f32> {
    let io_spec = &swarm.spec(&swarm.rovers()[slot]).io_spec;
    let mut all = vec![f32::NAN; io_spec.readings()];
    swarm.sense(slot, &mut all);
    all[io_spec.instruments.iter().find(|it| it.name == sensor).unwrap().places()].to_vec()
}

/// The shortest of the ways to a point and to its images on a torus.
pub(crate) fn way(swarm: &Swarm<TestController>, from: DVec2, to: DVec2) -> DVec2 {
    let shifts = (0..9).map(|it| DVec2::new((it % 3 - 1).into(), (it / 3 - 1).into()));
    let ways = shifts
        .filter(|&it| swarm.grid().is_torus() || it == DVec2::ZERO)
        .map(|it| to + it * swarm.grid().extent() - from);
    ways.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap()
}

pub(crate) fn unit(angle: f64) -> DVec2 {
    DVec2::new(libm::cos(angle), libm::sin(angle))
}
