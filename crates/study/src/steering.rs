//! What the live page asks of a running study. It is a file, so the two may be on different machines, and so that a
//! change still reaches every run if the study is stopped and started again. A run stores each change as it makes it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base::schema::worded;
use config::{Change, Error, Kinds, Source, changed_search};
use evolve::Population;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::files;
use crate::progress::RunProgress;
use crate::results::{RUNS, Results, STUDY};

/// New values for keys of searches, by the name of the population.
type Searches = BTreeMap<String, Map<String, Value>>;

/// What the live page asks. Runs look at it before each generation.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Steering {
    /// Whether runs are to wait.
    pub(crate) paused: bool,
    /// The latest value of each key that has been changed.
    pub(crate) searches: Searches,
}

/// What one press of a button adds to the [`Steering`].
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Request {
    paused: Option<bool>,
    searches: Searches,
}

/// A population's search, as its runs have it now.
#[derive(Debug, Serialize)]
pub struct SearchInForce {
    population: String,
    /// The numbers that are not swept, and that a run can change.
    settings: Vec<Setting>,
}

/// One key of a search, over all runs.
#[derive(Debug, Serialize)]
struct Setting {
    key: String,
    /// Whether the study's own `[[changes]]` set the key, so that it cannot be steered.
    scheduled: bool,
    /// Each value that some run has.
    values: Vec<Tally>,
}

/// How many runs have a value. A run that has not begun counts as unfinished.
#[derive(Debug, Serialize)]
struct Tally {
    value: Value,
    unfinished: usize,
    ended: usize,
}

/// One population's search in one run.
struct RunSearch<'a> {
    population: &'a Population,
    /// The search's settings, with every change that the run has stored.
    settings: Value,
    /// The keys that the study's own changes set.
    scheduled: Vec<String>,
    has_ended: bool,
}

impl Steering {
    /// What is asked of the study in a folder, which is usually nothing.
    pub fn read(root: &Path) -> Self {
        let bytes = std::fs::read(path(root)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    /// Replaces what is asked of the study in a folder.
    pub(crate) fn write(&self, root: &Path) -> Result<(), Error> {
        files::write(&path(root), &serde_json::to_vec(self).expect("it is plain data"))
    }

    /// Adds a request to what is asked of a study. The whole request is refused unless every unfinished run can apply it.
    pub fn amend(results: Results, request: Request, kinds: &Kinds) -> Result<(), Error> {
        let mut steering = Self::read(results.root);
        let runs = if request.searches.is_empty() { Vec::new() } else { RunSearch::all(results)? };
        for (population, values) in request.searches {
            let asked = steering.searches.entry(population.clone()).or_default();
            asked.extend(values);
            config::respell_search(asked, kinds);
            let search = asked.clone();
            let change = Change { generation: 1, population, condition: None, replicate: None, search };
            check(results, &change, &runs, kinds).map_err(Error::Input)?;
        }
        steering.paused = request.paused.unwrap_or(steering.paused);
        steering.write(results.root)
    }

    /// The settings that each population's runs have now.
    pub fn in_force(results: Results) -> Result<Vec<SearchInForce>, Error> {
        let runs = RunSearch::all(results)?;
        let search = |population: &Population| {
            let own: Vec<&RunSearch> =
                runs.iter().filter(|it| it.population.name == population.name).collect();
            let steerable = results.study.steerable_search(&population.name).into_iter();
            let settings =
                steerable.filter(|(_, value)| value.is_number()).map(|(key, _)| Setting::of(key, &own));
            SearchInForce { population: population.name.clone(), settings: settings.collect() }
        };
        Ok(results.study.conditions[0].populations.iter().map(search).collect())
    }

    /// Forgets what must not outlast a stop: the pause, and the request for any key that the study has since been given
    /// `[[changes]]` of its own for. Other requests stay, for the runs that have yet to apply them.
    pub(crate) fn resume(root: &Path) {
        if !path(root).exists() {
            return;
        }
        let mut steering = Self { paused: false, ..Self::read(root) };
        let study = Source::find(&root.join(STUDY)).ok();
        let planned = study.and_then(|it| Vec::<Change>::deserialize(&it.settings["changes"]).ok());
        for change in planned.into_iter().flatten().filter(|it| it.replicate.is_none()) {
            if let Some(asked) = steering.searches.get_mut(&change.population) {
                asked.retain(|key, _| !change.search.contains_key(key));
            }
        }
        // A folder that takes no file will stop the study at its first generation, with the reason.
        steering.write(root).ok();
    }
}

/// Refuses a change that some run would not make, or would not keep.
fn check(results: Results, change: &Change, runs: &[RunSearch], kinds: &Kinds) -> Result<(), String> {
    results.study.check_change(change, kinds).map_err(|fault| fault.to_string())?;
    let own = runs.iter().filter(|it| it.population.name == change.population);
    let unfinished: Vec<&RunSearch> = own.filter(|it| !it.has_ended).collect();
    if unfinished.is_empty() {
        return Err(format!("\"{}\" has ended in every run", change.population));
    }
    for run in unfinished {
        if let Some(key) = run.scheduled.iter().find(|&key| change.search.contains_key(key)) {
            return Err(format!("{key} is set by the study's [[changes]]; change it there"));
        }
        changed_search(run.population, &run.settings, &change.search, kinds).map_err(|it| it.to_string())?;
    }
    Ok(())
}

impl<'a> RunSearch<'a> {
    /// The search of every population in every run, begun or not.
    fn all(results: Results<'a>) -> Result<Vec<Self>, Error> {
        let mut all = Vec::new();
        for run in results.runs() {
            let store = results.store(run)?;
            let progress = RunProgress::of(run.condition, store.as_ref())?;
            let made = store.map_or(Ok(Vec::new()), |it| it.changes())?;
            for (index, population) in run.condition.populations.iter().enumerate() {
                let made: Vec<&Change> = made.iter().filter(|it| it.population == population.name).collect();
                let mut settings = run.condition.settings.populations[&population.name].search.clone();
                for (key, value) in made.iter().flat_map(|change| &change.search) {
                    settings[key] = value.clone();
                }
                // `study.toml` also records what was steered: changes of one replicate, which it has made.
                let is_record = |it: &Change| {
                    it.replicate.is_some() && made.iter().any(|own| own.generation == it.generation)
                };
                let planned = run.changes().filter(|it| it.population == population.name && !is_record(it));
                all.push(Self {
                    population,
                    settings,
                    scheduled: planned.flat_map(|change| change.search.keys().cloned()).collect(),
                    has_ended: progress.unfinished().all(|it| it != index),
                });
            }
        }
        Ok(all)
    }
}

impl Setting {
    fn of(key: String, runs: &[&RunSearch]) -> Self {
        let mut tallies = BTreeMap::new();
        for run in runs {
            let value = &run.settings[&key];
            let empty = Tally { value: value.clone(), unfinished: 0, ended: 0 };
            let tally = tallies.entry(worded(value)).or_insert(empty);
            *if run.has_ended { &mut tally.ended } else { &mut tally.unfinished } += 1;
        }
        let scheduled = runs.iter().any(|run| !run.has_ended && run.scheduled.contains(&key));
        Self { key, scheduled, values: tallies.into_values().collect() }
    }
}

fn path(root: &Path) -> PathBuf {
    root.join(RUNS).join("steering.json")
}
