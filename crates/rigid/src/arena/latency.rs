//! Sensors and motors that are late, as a real robot's are.

use std::collections::VecDeque;

use physics::Vec3A;

use super::{Arena, Entity};

/// The readings and commands of one robot that are on their way.
#[derive(Clone)]
pub(super) struct Latency {
    /// The steps by which sensors and motors are late.
    sensor_delay: u32,
    motor_delay: u32,
    /// Each set of readings, and the step at which it arrives. The first has arrived.
    readings: VecDeque<(u32, Vec<f32>)>,
    /// The step at which each command arrives, its motor and its value.
    commands: VecDeque<(u32, usize, f32)>,
}

impl Latency {
    pub(super) fn new(delays @ [sensor_delay, motor_delay]: [u32; 2]) -> Option<Self> {
        (delays != [0; 2]).then(|| Self {
            sensor_delay,
            motor_delay,
            readings: VecDeque::new(),
            commands: VecDeque::new(),
        })
    }

    pub(super) fn send(&mut self, now: u32, motor: usize, command: f32) {
        self.commands.push_back((now + self.motor_delay, motor, command));
    }

    /// The readings that arrived last, unless sensors are not late or the trial has only just begun.
    pub(super) fn readings(&self) -> Option<&[f32]> {
        self.readings.front().map(|it| &it.1[..])
    }
}

impl Arena {
    /// Passes on the commands that are due. Until a later reading arrives, a robot senses the start of its trial.
    pub(super) fn before_step(&mut self) {
        for entity in 0..self.entities.len() {
            if self.steps == 0 {
                self.take_readings(entity, 0);
            }
            let Some(latency) = &mut self.entities[entity].latency else { continue };
            while let Some((_, motor, command)) = latency.commands.pop_front_if(|it| it.0 <= self.steps) {
                self.simulation.command(motor, command);
            }
        }
    }

    /// Reads each robot's sensors at the moment from which they will reach a decision.
    pub(super) fn after_step(&mut self) {
        for entity in 0..self.entities.len() {
            let arrival = self.steps + self.entities[entity].latency.as_ref().map_or(0, |it| it.sensor_delay);
            if arrival.is_multiple_of(self.clock.control) {
                self.update_accelerations(entity);
                self.take_readings(entity, arrival);
            }
            if let Some(Latency { readings, .. }) = self.entities[entity].latency.as_deref_mut()
                && readings.get(1).is_some_and(|next| next.0 <= self.steps)
            {
                readings.pop_front();
            }
        }
    }

    fn take_readings(&mut self, entity: usize, arrival: u32) {
        if self.entities[entity].latency.as_ref().is_some_and(|it| it.sensor_delay > 0) {
            let mut readings = vec![0.0; self.entities[entity].morphology.sensors.len()];
            self.read(entity, &mut readings, None);
            self.entities[entity]
                .latency
                .iter_mut()
                .for_each(|it| it.readings.push_back((arrival, readings.clone())));
        }
    }

    fn update_accelerations(&mut self, entity: usize) {
        let seconds = self.clock.seconds_of(self.steps.min(self.clock.control)) as f32;
        let Entity { bodies, accelerations, .. } = &mut self.entities[entity];
        for (body, [velocity, acceleration]) in bodies.clone().zip(accelerations) {
            let now: Vec3A = self.simulation.velocity(body).0;
            *acceleration = (now - std::mem::replace(velocity, now)) / seconds;
        }
    }
}
