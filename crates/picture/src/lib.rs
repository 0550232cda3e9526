//! Pictures and videos of replays, drawn with no browser, display or graphics card. Internal to Rabbitstew: no stable
//! interface.
//!
//! A [`Renderer`] draws any moment of a log as an [`Image`], and a [`LiveRenderer`] draws a trial that is still going on.
//! Images are laid out with captions on a [`Sheet`], or are the frames of a [`Clip`], which [`write_gif`] or [`Ffmpeg`]
//! encodes. No pixel depends on the number of threads.
//!
//! The colours, the light and the camera's angle are those of the viewer's `stage` and `map`. As in a log, Y is up.

mod clip;
mod color;
mod gif;
mod image;
mod map;
mod renderer;
mod sheet;
mod stage;
mod text;
mod thumbnail;
mod video;
mod view;

pub use self::clip::Clip;
pub use self::gif::{FASTEST_GIF, write_gif};
pub use self::image::Image;
pub use self::renderer::{LiveRenderer, Renderer};
pub use self::sheet::Sheet;
pub use self::thumbnail::thumbnail;
pub use self::video::{Container, Ffmpeg};
pub use self::view::View;
