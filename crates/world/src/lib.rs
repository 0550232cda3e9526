//! x
mod camera;
pub use camera::Camera;
