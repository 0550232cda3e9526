//! What a simulator, a task and a body must offer, and the one loop that plays a trial. Internal to Rabbitstew: no stable
//! interface.
//!
//! A [`Simulator`] makes a [`Scene`] for each trial, and a [`SceneTask`] watches that scene and measures the robots in it.
//! An [`Environment`] joins the two and hides their types, so the crates above never know which simulator they run.

mod canvas;
mod clock;
mod cuts;
mod derived;
mod encoding;
mod environment;
mod episode;
mod files;
mod fitness;
mod info;
mod interpreter;
mod lockstep;
mod measure;
mod pair;
mod play;
mod python_brain;
mod recorder;
mod registry;
mod robot;
mod rollout;
pub mod shape;
mod simulator;
mod task;
mod telemetry;
mod trace;
mod trial;
mod varying;

pub use base::Abort;
pub use canvas::{Canvas, CanvasRecorder, Draw};
pub use clock::{Clock, TIMESTEPS, Timing};
pub use cuts::Cuts;
pub use derived::check_name as check_measure_name;
pub use encoding::{BodyKind, BrainCopies, BuildContext, FixedBody, ModularBody, RobotEncoding};
pub use environment::Environment;
pub use episode::Episode;
pub use files::Files;
pub use fitness::{Combine, FitnessCallback, FitnessFunction, ScoringSettings, TrialData};
pub use info::{AuditHints, Curriculum, EnvironmentInfo, Footprint, Limit, Sentence, Stage};
pub use interpreter::{
    Code, Controller, ControllerClass, Interpreter, Policy, Script, TaskClass, TaskInstance, TaskStep,
};
pub use lockstep::{Batching, Bout, FEWEST_LANES, LANES, Lockstep, SceneBatch, rollout_all};
pub use measure::Measure;
pub use pair::Pair;
pub use play::Play;
pub use python_brain::PythonBrain;
pub use recorder::{ReplayOptions, ReplayRecorder};
pub use registry::{WorldContext, WorldKinds, with_simulator};
pub use robot::{Body, Fingerprint, PreparedRobot, Robot, RobotRef};
pub use rollout::{Controllers, Observer, rollout};
pub use simulator::{Probe, Scene, Simulator, Variant};
pub use task::{Flow, SceneTask};
pub use telemetry::Telemetry;
pub use trace::{Trace, TraceStep};
pub use trial::{Interrupt, Trial, TrialResult};
pub use varying::{Drawn, RobotChange, Varying};
