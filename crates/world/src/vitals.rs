//! What an audit wants to know of the first robot in a trial.

use body::Chassis;
use brain::Brain;
use physics::Vec3A;

use crate::{Episode, Recorder};

/// Records how hard and how fast a robot moves. Of a swarm it has only the commands.
#[derive(Clone, Debug)]
pub struct Vitals {
    parts: usize,
    /// Its centre of mass in each frame of a replay.
    pub path: Vec<Vec3A>,
    /// How far its centre of mass has come from its start, along the ground, in metres.
    pub travel: f32,
    /// The deepest overlap of any two things that collide, in metres. Parts that are joined do not.
    pub penetration: f32,
    /// The greatest share of a part that was inside one that it is joined to, at any decision.
    pub joined_overlap: f32,
    /// Of the centre of any of its parts, in m/s.
    pub top_speed: f32,
    /// The work that its motors did, in joules. Braking earns nothing back.
    pub energy: f64,
    /// Of each effector, over all decisions.
    pub sums: Vec<f64>,
    /// How many those were.
    pub decisions: u64,
}

impl Vitals {
    /// Nothing yet, of a robot with this body.
    pub fn of(chassis: &Chassis) -> Self {
        let (path, sums) = (Vec::new(), vec![0.0; chassis.effector_names().len()]);
        let parts = chassis.plan().map_or(0, |plan| plan.parts.len());
        Self {
            parts,
            path,
            travel: 0.0,
            penetration: 0.0,
            joined_overlap: 0.0,
            top_speed: 0.0,
            energy: 0.0,
            sums,
            decisions: 0,
        }
    }

    fn note(&mut self, effectors: &[f32]) {
        self.sums.iter_mut().zip(effectors).for_each(|(sum, &value)| *sum += f64::from(value));
        self.decisions += 1;
    }
}

impl Recorder for Vitals {
    fn record(&mut self, steps: u32, episode: &dyn Episode) {
        if let Some(crowd) = episode.crowd().filter(|_| steps > 0) {
            let own = crowd.rovers().iter().enumerate().filter(|it| it.1.group == 0);
            own.for_each(|(slot, _)| self.note(crowd.commands(slot)));
        }
        let Some((simulation, bout)) = episode.simulation().zip(episode.bout()) else { return };
        let (berth, clock) = (bout.berth(0), episode.clock());
        if steps.is_multiple_of(clock.record) {
            self.path.push(episode.centre(0));
        }
        if steps.is_multiple_of(clock.control) {
            self.joined_overlap = self.joined_overlap.max(bout.joined_overlap(0));
        }
        self.travel = (episode.centre(0) - self.path[0]).with_z(0.0).length();
        self.penetration = self.penetration.max(simulation.last_penetration());
        for body in (berth.first_body..).take(self.parts) {
            self.top_speed = self.top_speed.max(simulation.velocity(body).0.length());
        }
        self.energy = simulation.energy_spent(berth.first_body);
    }

    fn overhear(&mut self, robot: usize, _: &[f32], _: &dyn Brain, effectors: &[f32]) {
        if robot == 0 {
            self.note(effectors);
        }
    }
}
