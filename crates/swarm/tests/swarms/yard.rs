//! Maps and rovers made from a study file's settings.

use std::sync::Arc;

use base::{Invalid, Seed, Stream};
use rabbitstew_swarm::{DVec2, Layout, Map, Mind, Newcomer, Pose, Rig, RoverModel, Swarm};
use serde_json::Value;

pub(crate) const STEP: f64 = 0.1;

pub(crate) fn try_map(settings: Value, image: &[u8], seed: u64) -> Result<Map, Invalid> {
    let mut layout: Layout = serde_json::from_value(settings).unwrap();
    let map = layout.draw(image, [20, 20], Vec::new(), STEP)?;
    Ok(layout.patched(&map, &mut Seed::new(seed).stream()))
}

#[derive(Clone)]
pub(crate) enum Puppet {
    /// Always these commands.
    Holding(Vec<f32>),
    /// Commands at random, which depend on all that it has read.
    Fickle(Stream),
}

impl Mind for Puppet {
    fn decide(&mut self, _: f32, readings: &[f32], commands: &mut [f32]) {
        match self {
            Self::Holding(held) => commands.iter_mut().zip(held).for_each(|(command, held)| *command = *held),
            Self::Fickle(luck) => {
                commands.fill_with(|| luck.between(-0.5, 1.0));
                commands[1] = (commands[1] + readings.iter().sum::<f32>()).rem_euclid(2.0) - 1.0;
            }
        }
    }
}

/// With no rovers, and a group for each model.
pub(crate) fn swarm(layout: Value, models: &[Value], seed: u64) -> Swarm<Puppet> {
    let map = try_map(layout, &[], seed).unwrap();
    let rig = |model: &Value| {
        Rig::new(&serde_json::from_value::<RoverModel>(model.clone()).unwrap(), &map, STEP).unwrap()
    };
    let rigs: Arc<[Rig]> = models.iter().map(rig).collect();
    Swarm::new(map, rigs, STEP, Seed::new(seed))
}

/// Adds so many fickle rovers to each group, anywhere.
pub(crate) fn scatter(swarm: &mut Swarm<Puppet>, count: usize, seed: u64) {
    for group in 0..swarm.rigs().len() as u8 {
        let poses =
            swarm.vacancies(&[(count, None)], &mut Seed::new(seed).number(group.into()).stream()).remove(0);
        let newcomers = poses.into_iter().map(|pose| Newcomer { group, pose });
        assert_eq!(swarm.add(newcomers, |_, id| Puppet::Fickle(Seed::new(id.into()).stream())), count);
    }
}

pub(crate) fn put(swarm: &mut Swarm<Puppet>, [x, y]: [f64; 2], degrees: f32, commands: &[f32]) {
    let newcomer = Newcomer { group: 0, pose: Pose::new(DVec2::new(x, y), degrees.to_radians()) };
    assert_eq!(swarm.add([newcomer], |_, _| Puppet::Holding(commands.to_vec())), 1);
}

pub(crate) fn run(swarm: &mut Swarm<Puppet>, steps: u32) {
    (0..steps).for_each(|_| swarm.step());
}

/// Those of one sensor.
pub(crate) fn readings(swarm: &Swarm<Puppet>, slot: usize, sensor: &str) -> Vec<f32> {
    let io_spec = &swarm.rig(&swarm.rovers()[slot]).io_spec;
    let mut all = vec![f32::NAN; io_spec.readings()];
    swarm.sense(slot, &mut all);
    all[io_spec.instruments.iter().find(|it| it.name == sensor).unwrap().places()].to_vec()
}

/// The shortest of the ways to a point and to its images on a torus.
pub(crate) fn way(swarm: &Swarm<Puppet>, from: DVec2, to: DVec2) -> DVec2 {
    let shifts = (0..9).map(|it| DVec2::new((it % 3 - 1).into(), (it / 3 - 1).into()));
    let ways = shifts
        .filter(|&it| swarm.grid().is_torus() || it == DVec2::ZERO)
        .map(|it| to + it * swarm.grid().extent() - from);
    ways.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap()
}

pub(crate) fn unit(angle: f64) -> DVec2 {
    DVec2::new(libm::cos(angle), libm::sin(angle))
}
