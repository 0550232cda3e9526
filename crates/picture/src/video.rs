//! Writes a clip as a video, by piping its frames to the user's FFmpeg.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::process::{Command, Stdio};

use rayon::prelude::*;

use crate::Clip;

const PROGRAM: &str = "ffmpeg";
/// Players take a video of this size to have the colours of BT.709, and most play only 4:2:0.
const COLORS: &str = "-vf scale=out_color_matrix=bt709:flags=accurate_rnd+bitexact -pix_fmt yuv420p \
    -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";
/// An encoder's bytes depend on its threads, and a container otherwise gets a random identifier.
const REPEATABLE: &str = "-threads 4 -fflags +bitexact";

/// A format of video file.
#[derive(Clone, Copy, Debug)]
pub enum Container {
    /// MP4, with H.264 if FFmpeg has an encoder for it.
    Mp4,
    /// WebM, with VP9 if FFmpeg has an encoder for it.
    WebM,
}

impl Container {
    /// FFmpeg's encoders for the container, the best first, each with its options.
    fn encoders(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Mp4 => {
                &[("libx264", "-crf 18 -preset faster"), ("libopenh264", "-b:v 6M"), ("mpeg4", "-q:v 2")]
            }
            Self::WebM => &[
                ("libvpx-vp9", "-crf 26 -b:v 0 -deadline realtime -cpu-used 6"),
                ("libvpx", "-crf 8 -b:v 6M"),
            ],
        }
    }

    fn options(self) -> &'static str {
        match self {
            // With its index at the front, a video plays before it has all been fetched.
            Self::Mp4 => "-f mp4 -movflags +faststart",
            Self::WebM => "-f webm",
        }
    }
}

/// An FFmpeg that can write a container.
pub struct Ffmpeg {
    /// The options for its output.
    options: String,
}

impl Ffmpeg {
    /// Finds FFmpeg on the `PATH`. The error is words to follow the name of the video's file.
    pub fn find(container: Container) -> Result<Self, String> {
        let list = Command::new(PROGRAM).args(["-hide_banner", "-encoders"]).stdin(Stdio::null()).output();
        let list = list.map_err(|error| match error.kind() {
            ErrorKind::NotFound => {
                format!("a video needs FFmpeg, and there is no `{PROGRAM}` on the PATH; install it, or write a .gif")
            }
            _ => format!("a video needs FFmpeg, and `{PROGRAM}` cannot be run: {error}"),
        })?;
        if !list.status.success() {
            return Err(format!(
                "a video needs FFmpeg, and `{PROGRAM}` fails: {}",
                complaint(&list.stderr, list.status)
            ));
        }
        let (list, encoders) = (String::from_utf8_lossy(&list.stdout), container.encoders());
        let is_listed = |name| list.lines().any(|line| line.split_whitespace().nth(1) == Some(name));
        let (encoder, options) = encoders.iter().find(|it| is_listed(it.0)).ok_or_else(|| {
            let names = Vec::from_iter(encoders.iter().map(|it| it.0)).join(" or ");
            format!("this FFmpeg has no encoder {names}; install another, or choose another format")
        })?;
        Ok(Self {
            options: format!("{COLORS} -c:v {encoder} {options} {REPEATABLE} {}", container.options()),
        })
    }

    /// Writes a clip, whose sides must be even.
    pub fn write(&self, clip: &Clip, output: &mut dyn Write) -> io::Result<()> {
        // FFmpeg must seek in its file, so it gets one of its own. It is never told a name that the user chose.
        let folder = tempfile::Builder::new().prefix("rabbitstew-").tempdir()?;
        let [video, errors] = ["video", "errors"].map(|name| folder.path().join(name));
        let ([width, height], rate) = (clip.view.size, clip.rate);
        let input = format!(
            "-v error -f rawvideo -pixel_format rgb24 -video_size {width}x{height} -framerate {rate}"
        );
        let mut ffmpeg = Command::new(PROGRAM)
            .args(input.split_whitespace().chain(["-i", "pipe:0"]).chain(self.options.split_whitespace()))
            .arg(OsString::from_iter(["file:".as_ref(), video.as_os_str()]))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(File::create(&errors)?)
            .spawn()?;

        let mut pipe = ffmpeg.stdin.take().expect("it was asked for");
        let piped = clip.batches().try_for_each(|batch| {
            let images: Vec<_> = batch.into_par_iter().map(|frame| clip.draw(frame)).collect();
            images.iter().try_for_each(|image| pipe.write_all(image.pixels.as_flattened()))
        });
        drop(pipe);
        let status = ffmpeg.wait()?;
        if !status.success() || piped.is_err() {
            return Err(io::Error::other(format!(
                "FFmpeg failed: {}",
                complaint(&fs::read(errors)?, status)
            )));
        }
        io::copy(&mut File::open(video)?, output).map(drop)
    }
}

/// The first line of FFmpeg's errors, which is the cause of the rest, or else how it ended.
fn complaint(errors: &[u8], status: std::process::ExitStatus) -> String {
    String::from_utf8_lossy(errors).lines().next().map_or(status.to_string(), str::to_owned)
}
