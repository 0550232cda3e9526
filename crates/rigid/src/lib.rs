//! The simulator of rigid robots, and its tasks. Internal to Rabbitstew: no stable interface.

mod animation;
mod arena;
mod batch;
mod course;
mod export;
mod goal;
mod ground;
mod history;
mod layout;
mod methods;
mod object;
mod rearrange;
mod recorder;
mod scene;
mod scenery;
mod settings;
mod settle;
mod simulator;
mod stop_rule;
mod tasks;
mod terms;
mod trace;

pub use animation::animate;
pub use course::Course;
pub use ground::HeightImage;
pub use history::History;
pub use recorder::RigidRecorder;
pub use scene::RigidScene;
pub use simulator::RigidSimulator;
pub use tasks::{Task, kinds, share, with_contest, with_scene_task, with_task};
