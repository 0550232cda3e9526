//! From the control of a file's actuator to the commands of motors.

use physics::Simulation;

pub(super) const UNLIMITED: [f32; 2] = [f32::MIN, f32::MAX];

/// A named input of a scene.
#[derive(Clone, Debug)]
pub struct Actuator {
    /// The actuator's name, which is empty if the file gives none.
    pub name: String,
    /// The range within which the control is kept.
    pub(super) controls: [f32; 2],
    /// The controls that a brain's −1 and 1 stand for.
    pub(super) span: [f32; 2],
    /// The actuator's output is `gain · control + offset`, kept within `outputs`.
    pub(super) gain: f32,
    pub(super) offset: f32,
    pub(super) outputs: [f32; 2],
    /// The motors that the actuator commands, and the command per unit of output. A ball joint has up to three.
    pub(super) motors: Vec<(usize, f32)>,
}

impl Actuator {
    /// An actuator whose control is its output, without limits.
    pub(super) fn direct(name: &str, motors: Vec<(usize, f32)>) -> Self {
        Self {
            name: name.to_owned(),
            controls: UNLIMITED,
            span: [-1.0, 1.0],
            gain: 1.0,
            offset: 0.0,
            outputs: UNLIMITED,
            motors,
        }
    }

    /// Sets the control, which holds until it is set again.
    pub fn control(&self, simulation: &mut Simulation, value: f32) {
        let output = self.output(value);
        for &(motor, scale) in &self.motors {
            simulation.command(motor, output * scale);
        }
    }

    pub(super) fn output(&self, control: f32) -> f32 {
        let within = |value: f32, [least, most]: [f32; 2]| value.clamp(least, most);
        within(self.gain * within(control, self.controls) + self.offset, self.outputs)
    }
}
