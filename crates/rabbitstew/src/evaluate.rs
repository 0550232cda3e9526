//! `rabbitstew evaluate`.

use std::fmt::Write;
use std::path::PathBuf;

use base::Seed;
use config::{Champion, Error, FreshStarts};
use report::counted;
use serde::Serialize;
use study::analysis::{self, FreshScores, Opposition};

use crate::input::{self, ChangeArguments};
use crate::run::STOP;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Champions, from results folders
    #[arg(value_name = "CHAMPION", required = true)]
    champions: Vec<PathBuf>,
    #[command(flatten)]
    pub changes: ChangeArguments,
    /// Play at least this many trials [default: as many as the champion's study does]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    trials: Option<u32>,
    /// Give all champions the starts of this seed [default: the starts of each champion's own outcome]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// In a contest: meet this champion, and not the opponents in the file; may be repeated
    #[arg(long, value_name = "CHAMPION")]
    against: Vec<PathBuf>,
    /// In a contest: meet nobody
    #[arg(long, conflicts_with = "against")]
    alone: bool,
    /// Print JSON instead of words
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Row {
    champion: String,
    #[serde(flatten)]
    scores: FreshScores,
    /// The measures that are worth printing in words.
    #[serde(skip)]
    main_measures: Vec<String>,
    /// Whom the champion met, in words to follow the count of its trials.
    #[serde(skip)]
    company: &'static str,
}

pub(crate) fn evaluate(arguments: &Arguments) -> Result<String, Error> {
    let read = |paths: &[PathBuf], changes: &ChangeArguments| -> Result<Vec<Champion>, Error> {
        paths.iter().map(|path| input::champion(path, changes)).collect()
    };
    let champions = read(&arguments.champions, &arguments.changes)?;
    let others = read(&arguments.against, &arguments.changes.without_changes())?;
    let others = Vec::from_iter(&others);
    let opposition = match others[..] {
        _ if arguments.alone => Opposition::None,
        [] => Opposition::Own,
        _ => Opposition::Champions(&others),
    };
    let mut rows = Vec::new();
    for (path, champion) in arguments.champions.iter().zip(&champions) {
        champion.world.info.fitness.check().map_err(|why| Error::in_file(path, why))?;
        let FreshStarts { seed, trials } = champion.fresh_starts();
        let starts = FreshStarts {
            seed: arguments.seed.map_or(seed, Seed::new),
            trials: arguments.trials.unwrap_or(trials),
        };
        let scores = analysis::evaluate(champion, opposition, starts, &STOP).map_err(|it| it.about(path))?;
        let main_measures = champion.world.info.main_measures().into_iter().map(str::to_owned).collect();
        let company = match opposition {
            _ if !champion.world.is_contest() => "",
            Opposition::Own if champion.first_opponent().is_some() => " against the opponents in its file",
            Opposition::Champions(_) => " against the champions named",
            _ => " alone",
        };
        rows.push(Row { champion: path.display().to_string(), scores, main_measures, company });
    }
    let as_json = || serde_json::to_string_pretty(&rows).expect("scores are plain data") + "\n";
    Ok(if arguments.json { as_json() } else { rows.iter().map(worded).collect() })
}

fn worded(Row { champion, scores, main_measures, company }: &Row) -> String {
    let trials = counted(scores.scores.len() as u64, "trial") + company;
    let all = || scores.scores.iter().flatten().copied();
    let mut text = match (scores.score, all().reduce(f64::min).zip(all().reduce(f64::max))) {
        (Some(score), Some((least, most))) => {
            format!("{champion}: {score:.3} over {trials}, from {least:.3} to {most:.3}")
        }
        _ => format!("{champion}: no score over {trials}"),
    };
    if scores.failed_trials > 0 {
        write!(text, "; {} failed", scores.failed_trials).ok();
    }
    let width = main_measures.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    for (name, mean) in
        main_measures.iter().filter_map(|name| Some((name, scores.measures.get(name)?.as_f64()?)))
    {
        write!(text, "\n  {name:width$}  {mean:.3}").ok();
    }
    text + "\n"
}
