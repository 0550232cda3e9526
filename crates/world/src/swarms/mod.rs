//! The worlds of swarms. A [`Site`] is a map with its groups of rovers, and a scenario adds the rules and the measures.

mod crowd;
mod film;
mod group;
mod outing;
mod scenario;
mod scenarios;
mod settings;
mod site;

pub use self::crowd::Crowd;
pub(crate) use self::film::Survey;
pub(crate) use self::scenarios::with_all;
pub use self::site::Site;
