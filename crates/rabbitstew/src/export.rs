//! `rabbitstew export`.

use std::path::PathBuf;

use base::{ENGINE_REVISION, Outcome};
use replay::review;

use study::{Champion, Error, Kinds, Occasion, Rerun};

use crate::{log_file, say};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A champion, from a results folder
    input: PathBuf,
    /// The file to write; its extension picks the format: .json for a Review log
    #[arg(short, long)]
    output: PathBuf,
    /// Which of the bouts behind its score
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    bout: u16,
    /// Draw new starting poses from this seed
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// Leave out its opponent
    #[arg(long)]
    alone: bool,
}

pub(crate) fn export(arguments: &Arguments) -> Result<String, Error> {
    let Arguments { input, output, bout, seed, alone } = arguments;

    let champion = Champion::read(input, &Kinds::default())?;
    let draft = log_file::begin(output)?;
    let occasion = Occasion { trial: usize::from(*bout) - 1, seed: *seed, alone: *alone };
    let Rerun { recording, standing } = champion.rerun(occasion).map_err(|why| Error::in_file(input, why))?;
    if let Some(engine) = champion.other_engine() {
        say(format_args!(
            "warning: engine revision {engine} scored this champion, and this is revision {ENGINE_REVISION}; it may move differently"
        ));
    } else if champion.score_again() != champion.score() {
        say("warning: this champion no longer earns the score in its file, so the file has been changed");
    }
    draft.finish(review::write(&recording).as_bytes())?;

    let ending = match (standing.outcome, standing.measures.first()) {
        (Outcome::Scored(score), Some(distance)) => {
            format!("scored {score:.3}, {distance:.2} m from the centre")
        }
        (Outcome::Scored(_), None) => "won, as its opponent forfeited".into(),
        (Outcome::Failed(failure), _) => format!("failed: {failure}"),
        (Outcome::Void, _) => "had a void bout".into(),
    };
    Ok(format!("Wrote {}. The champion {ending}.\n", output.display()))
}
