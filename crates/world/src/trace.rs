//! Every step of a trial as a row of a table. `docs/audit.md` explains the columns.

use body::Plan;
use brain::Brain;
use physics::{JointId, JointKind, Simulation, Vec3A};

use crate::{Berth, Crowd, Entrant, Episode, Recorder};

/// Passes on a heading, and then a row for the start and for each step. Of a swarm, each rover has one.
pub struct Trace<'a> {
    robots: Vec<Traced<'a>>,
    write: &'a mut dyn FnMut(&[String]),
}

struct Traced<'a> {
    name: &'a str,
    plan: &'a Plan,
    /// The names of its sensors, neurons and effectors, and their values at the last decision.
    signals: Vec<(String, f32)>,
}

impl<'a> Trace<'a> {
    /// Of these robots, under these names.
    pub fn new(entrants: &[&'a Entrant], names: &[&'a str], write: &'a mut dyn FnMut(&[String])) -> Self {
        let traced = |(&entrant, &name): (&&'a Entrant, &&'a str)| {
            let plan = &**entrant.robot.chassis.plan()?;
            let neurons = entrant.robot.brain.as_ref().map_or(0, |brain| brain.neurons().len());
            // Numbered, since two sensors may read the same thing.
            let sensors =
                plan.sensor_names().into_iter().enumerate().map(|(at, it)| format!("sensor.{at}.{it}"));
            let effectors = plan.effector_names().into_iter().map(|it| format!("{it}.command"));
            let signals = sensors.chain((0..neurons).map(|it| format!("neuron.{it}"))).chain(effectors);
            Some(Traced { name, plan, signals: signals.map(|name| (name, 0.0)).collect() })
        };
        Self { robots: entrants.iter().zip(names).filter_map(traced).collect(), write }
    }

    fn record_rovers(&mut self, crowd: &Crowd) {
        if crowd.steps() == 0 {
            (self.write)(
                &["time", "rover", "group", "x", "y", "heading", "role", "energy", "load"].map(String::from),
            );
        }
        let mut rovers: Vec<_> = crowd.rovers().iter().collect();
        rovers.sort_unstable_by_key(|rover| rover.id);
        for rover in rovers {
            let (time, pose, gauges) = (crowd.seconds(), rover.pose(), rover.gauges);
            let (place, heading, energy) = (pose.position.as_vec2(), pose.heading(), gauges.energy as f32);
            let cells: [&dyn ToString; _] = [
                &time,
                &rover.id,
                &rover.group,
                &place.x,
                &place.y,
                &heading,
                &rover.role,
                &energy,
                &gauges.load,
            ];
            (self.write)(&cells.map(ToString::to_string));
        }
    }
}

impl Recorder for Trace<'_> {
    fn record(&mut self, steps: u32, episode: &dyn Episode) {
        episode.crowd().inspect(|crowd| self.record_rovers(crowd));
        let Some((simulation, bout)) = episode.simulation().zip(episode.bout()) else { return };
        let mut cells = vec![("time".to_owned(), (f64::from(steps) * episode.clock().timestep) as f32)];
        for (robot, traced) in self.robots.iter().enumerate() {
            let own =
                traced.mechanics(simulation, bout.berth(robot)).into_iter().chain(traced.signals.clone());
            cells.extend(own.map(|(name, value)| (format!("{}.{name}", traced.name), value)));
        }
        let (names, values): (Vec<_>, Vec<_>) =
            cells.into_iter().map(|(name, it)| (name, it.to_string())).unzip();
        if steps == 0 {
            (self.write)(&names);
        }
        (self.write)(&values);
    }

    fn overhear(&mut self, robot: usize, sensors: &[f32], brain: &dyn Brain, effectors: &[f32]) {
        let values = sensors.iter().chain(brain.neurons()).chain(effectors);
        self.robots[robot].signals.iter_mut().zip(values).for_each(|(signal, &value)| signal.1 = value);
    }
}

impl Traced<'_> {
    fn mechanics(&self, simulation: &Simulation, berth: Berth) -> Vec<(String, f32)> {
        let mut cells = Vec::new();
        let mut add = |stem: &str, ends: &[&str], values: &[f32]| {
            cells.extend(ends.iter().zip(values).map(|(end, &value)| (format!("{stem}.{end}"), value)));
        };
        add("centre", &["x", "y", "z"], &simulation.creature_centre(berth.first_body).to_array());
        for (index, part) in self.plan.parts.iter().enumerate() {
            let (name, body) = (self.plan.part_name(index), berth.first_body + index);
            let pose = simulation.pose(body);
            add(&name, &["x", "y", "z"], &pose.translation.to_array());
            add(&name, &["qx", "qy", "qz", "qw"], &pose.rotation.to_array());
            add(&name, &["contact.x", "contact.y", "contact.z"], &contact_force(simulation, body).to_array());
            let joints =
                part.body.joints.iter().enumerate().filter(|(_, joint)| joint.kind != JointKind::Free);
            let axes =
                joints.flat_map(|(index, joint)| (0..joint.kind.dofs()).map(move |axis| (index, axis)));
            for (number, (index, axis)) in axes.enumerate() {
                let joint = JointId { body, index };
                let values = [simulation.joint_position(joint, axis), simulation.joint_rate(joint, axis)];
                add(&format!("{name}.joint.{number}"), &["position", "rate"], &values);
            }
        }
        for (motor, name) in (berth.first_motor..).zip(self.plan.effector_names()) {
            add(&name, &["torque"], &[simulation.motor_force(motor)]);
        }
        cells
    }
}

fn contact_force(simulation: &Simulation, body: usize) -> Vec3A {
    let share =
        |bodies: [Option<usize>; 2]| f32::from(bodies[1] == Some(body)) - f32::from(bodies[0] == Some(body));
    simulation.contact_forces().map(|contact| contact.force * share(contact.bodies)).sum()
}
