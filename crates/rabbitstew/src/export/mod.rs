//! `rabbitstew export`.

mod champion;
mod picture;

use std::path::{Path, PathBuf};

use ::picture::Container;
use body::Controller;
use body::exchange::{Export, write_stl, write_urdf};
use config::text::MEGABYTE;
use config::{Champion, Error, TrialSelector};
use replay::animation::Animation;
use replay::bvh;
use replay::gltf::Gltf;
use report::counted;
use report::viewer::{Contents, Replay, Viewer};
use study::files::{Output, Replace};

use crate::catalogue::{Catalogue, Entry};
use crate::input::{Kind, Opened};
use crate::{input, say};

/// The frames a second of an animation or a video, unless `--fps` is given.
const FRAME_RATE: f64 = 30.0;
/// The most bytes of replays in a page. Browsers open no page much larger.
const LARGEST_PAGE: u64 = 400 * MEGABYTE;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A replay or a champion. A page or a .png takes any number, and folders too; a page of none is an empty viewer
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The file to write; its extension picks the format: .html, .png, .gif, .mp4, .webm, .glb, .gltf, .json for a
    /// Review log, .csv, for a champion's motion .bvh, for its body .xml (MJCF), .urdf, .stl or .ariel.json, for its
    /// controller .c or .py, or for a soft robot's body .npz and its world .evogym.json
    #[arg(short, long)]
    output: PathBuf,
    /// For a champion: which of the bouts behind its score [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    bout: Option<u16>,
    /// For a champion: draw new starting poses from this seed
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// For a champion: leave out its opponents
    #[arg(long)]
    alone: bool,
    #[command(flatten)]
    pub changes: input::ChangeArguments,
    /// For a video, or a champion's bones as .bvh, .glb or .gltf: the frames a second [default: 30; a .gif 25]
    #[arg(long, value_name = "RATE", value_parser = frame_rate)]
    fps: Option<f64>,
    /// Replace the output even if Rabbitstew did not write it, or it has been changed since
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    picture: picture::PictureArguments,
}

fn frame_rate(text: &str) -> Result<f64, String> {
    let rate = text.replace(',', ".").parse().ok().filter(|rate| (1.0..=1000.0).contains(rate));
    rate.ok_or_else(|| "a frame rate is a number from 1 to 1000".into())
}

impl Arguments {
    fn begin(&self) -> Result<Output, Error> {
        protect_inputs(&self.output, &Vec::from_iter(self.inputs.iter().flat_map(|it| it.canonicalize())))?;
        Output::begin(&self.output, Replace::given(self.force, "--force"))
    }

    fn selector(&self) -> TrialSelector {
        let trial = self.bout.map_or(0, |number| usize::from(number) - 1);
        TrialSelector { trial, seed: self.seed, alone: self.alone }
    }

    /// The input of a format that holds just one. With any other inputs, the error is `refusal`.
    fn only_input(&self, refusal: &str) -> Result<&Path, Error> {
        match &self.inputs[..] {
            [input] if !input.is_dir() => Ok(input),
            _ => Err(Error::in_file(&self.output, refusal)),
        }
    }

    fn selects_trial(&self) -> bool {
        self.bout.is_some() || self.seed.is_some() || self.alone || !self.changes.is_empty()
    }
}

pub(crate) fn export(arguments: &Arguments) -> Result<String, Error> {
    let output = &arguments.output;
    let extension = output.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let refusal = |why: &str| Err(Error::in_file(output, why));
    let has_frames = ["bvh", "glb", "gltf", "gif", "mp4", "webm"].contains(&extension.as_str());
    if arguments.fps.is_some() && !has_frames {
        return refusal("--fps is for .bvh, .glb, .gltf, .gif, .mp4 and .webm");
    }
    arguments.picture.check(&extension).map_err(|why| Error::in_file(output, why))?;
    let folder = |suffix: &str| format!("{}-{suffix}", output.file_stem().unwrap_or_default().display());
    let ends_with = |ending: &str| output.to_string_lossy().to_lowercase().ends_with(ending);
    let remark = match extension.as_str() {
        "html" | "htm" => page(arguments)?,
        "csv" => single(arguments, |it, file| trace(it, arguments, file))?,
        "json" if ends_with(".ariel.json") => body(arguments, champion::ariel)?,
        "json" if ends_with(".evogym.json") => body(arguments, champion::soft_world)?,
        "npz" => body(arguments, champion::soft_body)?,
        "json" => single(arguments, |it, file| file.finish(it.log.write().as_bytes()))?,
        "gltf" => single(arguments, |it, file| file.finish(gltf(&it, arguments)?.text().as_bytes()))?,
        "glb" => single(arguments, |it, file| file.finish(&gltf(&it, arguments)?.binary()))?,
        "bvh" => single(arguments, |it, file| file.finish(bvh::write(&bones(&it, arguments)?).as_bytes()))?,
        "xml" => body(arguments, |champion| champion::mjcf(champion, arguments.selector()))?,
        "urdf" => body(arguments, |it| {
            champion::with_body(it, |body| write_urdf(body, it.population(), &folder("meshes")))
        })?,
        "stl" => body(arguments, |it| champion::with_body(it, |body| write_stl(body, &folder("parts"))))?,
        "c" => body(arguments, |it| champion::controller(it, Controller::to_c))?,
        "py" => body(arguments, |it| champion::controller(it, Controller::to_python))?,
        "png" => picture::still(arguments)?,
        "gif" => picture::gif(arguments)?,
        "mp4" => picture::video(arguments, Container::Mp4)?,
        "webm" => picture::video(arguments, Container::WebM)?,
        _ => {
            let formats = ".html, .png, .gif, .mp4, .webm, .glb, .gltf, .bvh, .json, .csv, .xml, .urdf, .stl, .ariel.json, .npz, .evogym.json, .c or .py";
            return refusal(&format!("the extension picks the format; use {formats}"));
        }
    };
    Ok(format!("Wrote {}.{remark}\n", output.display()))
}

/// Writes a format that holds one replay.
fn single(
    arguments: &Arguments,
    write: impl FnOnce(Opened, Output) -> Result<(), Error>,
) -> Result<String, Error> {
    arguments.only_input("holds one replay; give one log or champion")?;
    let file = arguments.begin()?;
    let opened = open(&Catalogue::of(&arguments.inputs, &arguments.changes)?.entries[0], arguments)?;
    let remark = remark(&opened);
    write(opened, file)?;
    Ok(remark)
}

/// Converts a replay to glTF. A figure is written as bones, and so is any champion that is given a frame rate.
fn gltf(opened: &Opened, arguments: &Arguments) -> Result<Gltf, Error> {
    let is_figure = matches!(&opened.kind, Kind::Champion { champion, .. } if champion::is_figure(champion));
    check_objects(opened, arguments)?;
    let has_bones = is_figure || arguments.fps.is_some();
    Ok(if has_bones { Gltf::from(&bones(opened, arguments)?) } else { Gltf::from(&opened.log) })
}

fn check_objects(opened: &Opened, arguments: &Arguments) -> Result<(), Error> {
    if opened.log.has_only_compact_swarm() {
        let advice = "has too many rovers to be objects; a page shows them all, and its champion's .csv has their paths";
        return Err(Error::in_file(&arguments.inputs[0], advice));
    }
    Ok(())
}

fn bones(opened: &Opened, arguments: &Arguments) -> Result<Animation, Error> {
    let animation = match &opened.kind {
        Kind::Champion { champion, .. } => {
            champion::animation(champion, arguments.selector(), arguments.fps.unwrap_or(FRAME_RATE))
        }
        Kind::Log { .. } => Err(Error::Input("is a replay, which has no bones; give its champion".into())),
    };
    animation.map_err(|error| error.about(&arguments.inputs[0]))
}

/// Writes a champion's body or its controller, and any meshes that go with it.
fn body(arguments: &Arguments, write: impl Fn(&Champion) -> Result<Export, Error>) -> Result<String, Error> {
    let (output, input) = (&arguments.output, arguments.only_input("holds one robot; give one champion")?);
    let file = arguments.begin()?;
    let champion = input::champion(input, &arguments.changes)?;
    let Export { bytes, meshes, losses } = write(&champion).map_err(|error| error.about(input))?;
    let paths = Vec::from_iter(meshes.iter().map(|(path, _)| output.with_file_name(path)));
    let folder = paths.first().and_then(|path| path.parent());
    if let Some(folder) = folder {
        std::fs::create_dir_all(folder)
            .map_err(|why| Error::in_file(folder, format_args!("cannot be made: {why}")))?;
    }
    // Nothing is written unless every file may be.
    let begin = |path: &PathBuf| Output::begin(path, Replace::given(arguments.force, "--force"));
    paths.iter().try_for_each(|path| begin(path).map(drop))?;
    paths.iter().zip(&meshes).try_for_each(|(path, (_, bytes))| begin(path)?.finish(bytes))?;
    file.finish(&bytes)?;
    if !losses.is_empty() {
        say(format_args!("warning: {}: this leaves out {}", output.display(), losses.join("; ")));
    }
    Ok(folder.map_or(String::new(), |it| {
        format!(" {} holds {}.", it.display(), counted(meshes.len() as u64, "STL file"))
    }))
}

/// Refuses to replace an input, even with `--force`.
fn protect_inputs(output: &Path, inputs: &[PathBuf]) -> Result<(), Error> {
    if output.canonicalize().is_ok_and(|output| inputs.contains(&output)) {
        return Err(Error::in_file(output, "is an input, and would be lost; choose another name"));
    }
    Ok(())
}

/// Writes a table of every step of a champion's trial, or of the poses in every frame of a log.
fn trace(opened: Opened, arguments: &Arguments, mut file: Output) -> Result<(), Error> {
    let mut write = |cells: &[String]| file.row(cells);
    match &opened.kind {
        Kind::Champion { champion, .. } => {
            champion::trace(champion, arguments.selector(), &mut write)
                .map_err(|error| error.about(&arguments.inputs[0]))?;
        }
        Kind::Log { .. } => check_objects(&opened, arguments).map(|()| opened.log.trace(&mut write))?,
    }
    file.finish(b"")
}

fn page(arguments: &Arguments) -> Result<String, Error> {
    let viewer = Viewer::get()?;
    let file = arguments.begin()?;
    let Catalogue { entries, shown } = Catalogue::of(&arguments.inputs, &arguments.changes)?;
    let (mut contents, mut remarks, mut size) = (Contents { shown, ..Contents::default() }, String::new(), 0);
    for entry in &entries {
        let opened = match open(entry, arguments) {
            Err(error) if !entry.is_named && !arguments.selects_trial() => {
                entry.warn_of_omission(&error);
                contents.shown.retain(|name| *name != entry.name);
                continue;
            }
            opened => opened?,
        };
        remarks = remark(&opened);
        let replay = Replay::embedded(entry.name.clone(), &opened.for_viewer());
        size += replay.size();
        if size > LARGEST_PAGE {
            let message = format!("would pass {} MB; give fewer replays", LARGEST_PAGE / MEGABYTE);
            return Err(Error::in_file(&arguments.output, message));
        }
        contents.replays.push(replay);
    }
    if contents.replays.is_empty() && !entries.is_empty() {
        return Err(Error::in_file(&arguments.inputs[0], "holds no replay that can be read"));
    }
    file.finish(viewer.page(&contents).as_bytes())?;
    Ok(match contents.replays.len() {
        0 => " It holds no replay, and opens a dropped file or ?log=URL.".into(),
        1 => remarks,
        count => format!(" It holds {}.", counted(count as u64, "replay")),
    })
}

fn open(entry: &Entry, arguments: &Arguments) -> Result<Opened, Error> {
    let opened = entry.open(arguments.selector())?;
    protect_inputs(&arguments.output, &opened.files)?;
    if matches!(opened.kind, Kind::Log { .. }) && arguments.selects_trial() {
        return Err(Error::in_file(&entry.path, "is a replay; --bout, --seed and --alone are for champions"));
    }
    Ok(opened)
}

fn remark(opened: &Opened) -> String {
    match &opened.kind {
        Kind::Champion { ending, .. } => format!(" The champion {ending}."),
        Kind::Log { .. } => String::new(),
    }
}
