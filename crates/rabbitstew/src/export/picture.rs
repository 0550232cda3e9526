//! Pictures and videos: a moment, a filmstrip, a contact sheet, a GIF, or a video by way of FFmpeg.

use std::io;
use std::ops::RangeInclusive;

use config::Error;
use picture::{Clip, Container, FASTEST_GIF, Ffmpeg, Renderer, Sheet, View, write_gif};
use replay::review::Log;
use report::counted;
use study::files::Output;

use super::{Arguments, open, remark, single};
use crate::catalogue::{Catalogue, Entry};

/// The sizes in pixels, unless `--size` is given.
const PICTURE_SIZE: [usize; 2] = [1280, 720];
const PANEL_SIZE: [usize; 2] = [400, 300];
const GIF_SIZE: [usize; 2] = [640, 360];
/// The frames a second of a GIF, unless `--fps` is given. Each frame then lasts a whole number of hundredths of a second.
const GIF_RATE: f64 = 25.0;
const MOST_FRAMES: f64 = 100_000.0;
/// The most panels in a row of a filmstrip, unless `--columns` is given.
const STRIP_COLUMNS: usize = 6;

/// The flags of pictures and videos.
#[derive(clap::Args)]
#[command(next_help_heading = "Pictures and videos")]
pub(super) struct PictureArguments {
    /// The pixels of the picture, or of each panel [default: 1280x720; a .gif 640x360; a panel 400x300]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size)]
    size: Option<[usize; 2]>,
    /// For a .png: the moment to show [default: halfway]
    #[arg(long, value_name = "SECONDS", value_parser = number(0.0..=1e9), allow_negative_numbers = true)]
    time: Option<f64>,
    /// For a .png: make a filmstrip of this many moments
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(2..=100))]
    frames: Option<u16>,
    /// For a filmstrip or a contact sheet: the panels in a row
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    columns: Option<u16>,
    /// For a video or a filmstrip: the time at which it starts [default: 0]
    #[arg(long, value_name = "SECONDS", value_parser = number(0.0..=1e9), allow_negative_numbers = true)]
    start: Option<f64>,
    /// For a video or a filmstrip: the time at which it ends [default: the replay's end]
    #[arg(long, value_name = "SECONDS", value_parser = number(0.0..=1e9), allow_negative_numbers = true)]
    end: Option<f64>,
    /// For a video: how many times as fast as life it plays [default: 1]
    #[arg(long, value_name = "FACTOR", value_parser = number(0.001..=1e6), allow_negative_numbers = true)]
    speed: Option<f64>,
    /// The camera's way round its subject: at 0 it looks along Y, and at 90 against X [default: 22; 6 for soft bodies]
    #[arg(long, value_name = "DEGREES", value_parser = number(-360.0..=360.0), allow_negative_numbers = true)]
    azimuth: Option<f64>,
    /// The camera's angle above the horizon [default: 22; 10 for soft bodies]
    #[arg(long, value_name = "DEGREES", value_parser = number(-90.0..=90.0), allow_negative_numbers = true)]
    elevation: Option<f64>,
    /// Above 1 the camera is nearer, and below 1 further off [default: 1]
    #[arg(long, value_name = "FACTOR", value_parser = number(0.01..=100.0), allow_negative_numbers = true)]
    zoom: Option<f64>,
    /// Use a dark background
    #[arg(long)]
    dark: bool,
    /// Leave out the line behind each robot
    #[arg(long)]
    no_trails: bool,
}

fn size(text: &str) -> Result<[usize; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| View::SIDES.contains(side));
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    let (least, most) = View::SIDES.into_inner();
    sides.ok_or_else(|| format!("a size is a width and a height from {least} to {most}, as in 1280x720"))
}

fn number(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.replace(',', ".").parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("it must be a number from {} to {}", range.start(), range.end()))
    }
}

impl PictureArguments {
    /// Refuses a flag that the output would ignore. The error is words to follow the output's name.
    pub(super) fn check(&self, extension: &str) -> Result<(), String> {
        let (is_still, is_video) = (extension == "png", ["gif", "mp4", "webm"].contains(&extension));
        let is_strip = is_still && self.frames.is_some();
        let pictures = (is_still || is_video, ".png, .gif, .mp4 and .webm");
        let ranges = (is_video || is_strip, ".gif, .mp4 and .webm, and for a .png with --frames");
        let flags = [
            ("size", self.size.is_some(), pictures),
            ("frames", self.frames.is_some(), (is_still, ".png")),
            ("time", self.time.is_some(), (is_still && !is_strip, "a .png of one moment")),
            ("columns", self.columns.is_some(), (is_still, ".png")),
            ("start", self.start.is_some(), ranges),
            ("end", self.end.is_some(), ranges),
            ("speed", self.speed.is_some(), (is_video, ".gif, .mp4 and .webm")),
            ("azimuth", self.azimuth.is_some(), pictures),
            ("elevation", self.elevation.is_some(), pictures),
            ("zoom", self.zoom.is_some(), pictures),
            ("dark", self.dark, pictures),
            ("no-trails", self.no_trails, pictures),
        ];
        match flags.iter().find(|(_, is_given, (applies, _))| *is_given && !applies) {
            Some((flag, _, (_, formats))) => Err(format!("--{flag} is for {formats}")),
            None if self.end.is_some_and(|end| end <= self.start.unwrap_or(0.0)) => {
                Err("--end must be later than --start".into())
            }
            None => Ok(()),
        }
    }

    fn view(&self, usual_size: [usize; 2]) -> View {
        let usual = View::of_size(self.size.unwrap_or(usual_size));
        let radians = |degrees: f64| degrees.to_radians() as f32;
        View {
            azimuth: self.azimuth.map(radians),
            elevation: self.elevation.map(radians),
            zoom: self.zoom.map_or(usual.zoom, |zoom| zoom as f32),
            is_dark: self.dark,
            has_trails: !self.no_trails,
            ..usual
        }
    }

    /// Refuses a time that a replay does not reach. The error is words to follow the replay's name.
    fn check_times(&self, log: &Log) -> Result<(), String> {
        // A duration is a product, which may fall just short of the round number that the user knows.
        let duration = log.duration();
        let is_late = |time: Option<f64>| time.is_some_and(|it| it > duration * (1.0 + 1e-6));
        match [("time", self.time), ("start", self.start)].into_iter().find(|it| is_late(it.1)) {
            Some((flag, _)) => Err(format!("lasts {} s, and --{flag} is after its end", duration as f32)),
            None => Ok(()),
        }
    }

    /// The times at which a video or a filmstrip of a replay starts and ends.
    fn range(&self, log: &Log) -> [f64; 2] {
        [self.start.unwrap_or(0.0), self.end.unwrap_or(f64::MAX)].map(|time| time.min(log.duration()))
    }

    /// The times that a .png shows of a replay.
    fn moments(&self, log: &Log) -> Vec<f64> {
        let [start, end] = self.range(log);
        let spread =
            |count| (0..count).map(move |it| start + (end - start) * f64::from(it) / f64::from(count - 1));
        self.frames.map_or_else(|| vec![self.time.unwrap_or(end / 2.0)], |count| spread(count).collect())
    }
}

/// Writes a .png: one moment of one replay, or else a sheet.
pub(super) fn still(arguments: &Arguments) -> Result<String, Error> {
    let flags = &arguments.picture;
    if flags.frames.is_some() || arguments.only_input("").is_err() {
        return sheet(arguments);
    }
    single(arguments, |opened, file| {
        let renderer = renderer(&opened.log, arguments)?;
        let image = renderer.draw(flags.moments(&opened.log)[0], &flags.view(PICTURE_SIZE));
        finish(file, arguments, |file| image.write_png(file))
    })
}

/// Writes a filmstrip or a contact sheet. With several replays and `--frames`, each replay has a filmstrip.
fn sheet(arguments: &Arguments) -> Result<String, Error> {
    let (flags, view) = (&arguments.picture, arguments.picture.view(PANEL_SIZE));
    if arguments.inputs.is_empty() {
        return Err(Error::in_file(&arguments.output, "needs a replay, a champion or a folder to show"));
    }
    let file = arguments.begin()?;
    let entries = Catalogue::of(&arguments.inputs, &arguments.changes)?.entries;
    let mut sheet = blank_sheet(arguments, &view, entries.len())?;
    let (mut shown, mut remarks) = (0, String::new());
    for (entry, name) in entries.iter().zip(names(&entries)) {
        let mut add = || -> Result<String, Error> {
            let opened = open(entry, arguments)?;
            let refusal = |why| Error::in_file(&entry.path, why);
            // Among several replays, one that has ended stays on its last frame.
            if entries.len() == 1 {
                flags.check_times(&opened.log).map_err(refusal)?;
            }
            let (renderer, moments) =
                (Renderer::new(&opened.log).map_err(refusal)?, flags.moments(&opened.log));
            let title = (entries.len() > 1 || flags.frames.is_none()).then_some(name);
            for (&time, caption) in moments.iter().zip(captions(title, &opened.log, &moments)) {
                sheet.add(&renderer.draw(time, &view), &caption);
            }
            Ok(remark(&opened))
        };
        match add() {
            Ok(remark) => (shown, remarks) = (shown + 1, remark),
            Err(error) if !entry.is_named && !arguments.selects_trial() => {
                entry.warn_of_omission(&error);
            }
            Err(error) => return Err(error),
        }
    }
    if shown == 0 {
        return Err(Error::in_file(&arguments.inputs[0], "holds no replay that can be read"));
    }
    finish(file, arguments, |file| sheet.finish().write_png(file))?;
    Ok(if shown == 1 { remarks } else { format!(" It shows {}.", counted(shown, "replay")) })
}

/// A sheet with room for some replays. A contact sheet is about square, and each of several filmstrips has a row.
fn blank_sheet(arguments: &Arguments, view: &View, replays: usize) -> Result<Sheet, Error> {
    let frames = arguments.picture.frames.map(usize::from);
    let columns = arguments.picture.columns.map(usize::from).unwrap_or(match frames {
        None => (replays as f64).sqrt().ceil() as usize,
        Some(frames) if replays == 1 => frames.div_ceil(frames.div_ceil(STRIP_COLUMNS)),
        Some(frames) => frames,
    });
    let (panels, most) = (replays * frames.unwrap_or(1), Sheet::MOST_PIXELS / 1_000_000);
    Sheet::new(view, panels, columns).ok_or_else(|| {
        let message =
            format!("{panels} panels would pass {most} million pixels; give fewer, or a smaller --size");
        Error::in_file(&arguments.output, message)
    })
}

/// The names of some entries, without their extension or any folders that they all share.
fn names(entries: &[Entry]) -> impl Iterator<Item = &str> {
    let folders =
        entries.iter().take(1).flat_map(|it| it.name.rmatch_indices('/').map(|(end, _)| &it.name[..=end]));
    let mut shared = folders.filter(|folder| entries.iter().all(|it| it.name.starts_with(folder)));
    let start = shared.next().map_or(0, str::len);
    entries.iter().map(move |it| &it.name[start..]).map(|name| name.strip_suffix(".json").unwrap_or(name))
}

/// The caption of each moment of a replay. A lone moment has the title and the scores, and those of a filmstrip their times.
fn captions(title: Option<&str>, log: &Log, moments: &[f64]) -> Vec<String> {
    let &[first, second, ..] = moments else {
        let scores = Vec::from_iter(log.scores().into_iter().flatten().map(|score| format!("{score:.3}")));
        let colon = if scores.is_empty() { "" } else { ": " };
        return vec![format!("{}{colon}{}", title.unwrap_or_default(), scores.join(", "))];
    };
    // Two digits of the time between panels are shown.
    let decimals = [1.0, 0.1, 0.01, 0.001].iter().filter(|&&it| second - first < 10.0 * it).count();
    let caption = |(index, time): (usize, &f64)| match title.filter(|_| index == 0) {
        Some(title) => format!("{title}: {time:.decimals$} s"),
        None => format!("{time:.decimals$} s"),
    };
    moments.iter().enumerate().map(caption).collect()
}

pub(super) fn gif(arguments: &Arguments) -> Result<String, Error> {
    let rate = arguments.fps.unwrap_or(GIF_RATE);
    if rate > FASTEST_GIF {
        return Err(Error::in_file(
            &arguments.output,
            format!("a GIF has at most {FASTEST_GIF} frames a second"),
        ));
    }
    animate(arguments, arguments.picture.view(GIF_SIZE), rate, |clip, file| write_gif(clip, file))
}

pub(super) fn video(arguments: &Arguments, container: Container) -> Result<String, Error> {
    let view = arguments.picture.view(PICTURE_SIZE);
    if view.size.iter().any(|side| side % 2 == 1) {
        return Err(Error::in_file(&arguments.output, "the width and the height of a video must be even"));
    }
    let ffmpeg = Ffmpeg::find(container).map_err(|why| Error::in_file(&arguments.output, why))?;
    animate(arguments, view, arguments.fps.unwrap_or(super::FRAME_RATE), |clip, file| {
        ffmpeg.write(clip, file)
    })
}

/// Has the one input encoded, at `rate` frames a second.
fn animate(
    arguments: &Arguments,
    view: View,
    rate: f64,
    encode: impl FnOnce(&Clip, &mut Output) -> io::Result<()>,
) -> Result<String, Error> {
    single(arguments, |opened, file| {
        let ([start, end], speed) =
            (arguments.picture.range(&opened.log), arguments.picture.speed.unwrap_or(1.0));
        let frames = ((end - start) / speed * rate).round().max(1.0);
        if frames > MOST_FRAMES {
            let advice = "raise --speed, lower --fps, or give --start and --end";
            let message = format!("would have {frames} frames, and the limit is {MOST_FRAMES}; {advice}");
            return Err(Error::in_file(&arguments.output, message));
        }
        let renderer = &renderer(&opened.log, arguments)?;
        let clip = Clip { renderer, view, start, frames: frames as usize, rate, speed };
        finish(file, arguments, |file| encode(&clip, file))
    })
}

/// Prepares the log of the one input.
fn renderer<'a>(log: &'a Log, arguments: &Arguments) -> Result<Renderer<'a>, Error> {
    let renderer = arguments.picture.check_times(log).and_then(|()| Renderer::new(log));
    renderer.map_err(|why| Error::in_file(&arguments.inputs[0], why))
}

/// Writes all of a file, and puts it in place.
fn finish(
    mut file: Output,
    arguments: &Arguments,
    write: impl FnOnce(&mut Output) -> io::Result<()>,
) -> Result<(), Error> {
    write(&mut file)
        .map_err(|error| Error::failed(&arguments.output, format!("cannot be written: {error}")))?;
    file.finish(b"")
}
