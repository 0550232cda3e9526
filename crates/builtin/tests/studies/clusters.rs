//! However a study is spread over workers or jobs, its files are those of one machine.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;

use config::Study;
use serde_json::Value;
use study::{Job, Options, ReplyCallback, Transport, Worker, run};

use crate::{KINDS, study};

const STUDY: &str = r#"
generations = 4
world = { kind = "contest", seconds = 0.2, warm_up = 1 }
analysis = { trials = 2, milestones = 2, audit = false }
champions = { every = 2, top = 1 }
populations.a = { size = 7, body.kind = "pioneer", brain.kind = "dense" }
populations.b = { size = 5, body.kind = "ball", brain.kind = "recurrent" }
"#;

/// Does each task at once, ends each leg after one generation, and has batches stay small.
struct Nearby {
    slots: usize,
    worker: Mutex<Option<Worker>>,
    /// How many tasks there have been of each kind.
    counts: Mutex<BTreeMap<String, usize>>,
}

impl Transport for Nearby {
    fn slots(&self) -> usize {
        self.slots
    }

    fn send(&self, bundle: &str, task: String, recipient: ReplyCallback) {
        let mut task: Value = serde_json::from_str(&task).unwrap();
        if let Some(seconds) = task.pointer_mut("/work/Slice/seconds") {
            *seconds = 0.into();
        }
        let kind = task["work"].as_object().unwrap().keys().next().unwrap().clone();
        *self.counts.lock().unwrap().entry(kind).or_default() += 1;
        let mut worker = self.worker.lock().unwrap();
        let worker = worker.get_or_insert_with(|| Worker::new(bundle, rabbitstew_builtin::kinds()).unwrap());
        let mut reply: Value = serde_json::from_str(&worker.run(&task.to_string()).unwrap()).unwrap();
        if let Some(seconds) = reply.pointer_mut("/result/seconds") {
            *seconds = 10.into();
        }
        recipient(Ok(reply.to_string()));
    }
}

fn options<'a>(folder: &'a Path, transport: Option<&'a dyn Transport>) -> Options<'a> {
    static STOP: std::sync::atomic::AtomicBool = std::sync::atomic::AtomicBool::new(false);
    Options { folder, threads: Some(1), transport, across_revisions: false, stop: &STOP, report: &|_| {} }
}

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let paths = ["", "champions", "replays", "elites"]
        .into_iter()
        .flat_map(|it| folder.join(it).read_dir())
        .flatten();
    let file = |path: &Path| {
        Some((path.strip_prefix(folder).ok()?.display().to_string(), std::fs::read(path).ok()?))
    };
    paths.filter_map(|entry| file(&entry.unwrap().path())).collect()
}

/// The files after some studies have been run in one folder, and the tasks that it took.
fn outcome(studies: &[Study], slots: Option<usize>) -> (BTreeMap<String, Vec<u8>>, BTreeMap<String, usize>) {
    let (folder, mut counts) = (tempfile::tempdir().unwrap(), BTreeMap::new());
    for study in studies {
        let nearby = slots.map(|slots| Nearby { slots, worker: Mutex::default(), counts: Mutex::default() });
        run(study, &KINDS, &options(folder.path(), nearby.as_ref().map(|it| it as _)), |_| Ok(())).unwrap();
        counts.extend(nearby.into_iter().flat_map(|it| it.counts.into_inner().unwrap()));
    }
    (files(folder.path()), counts)
}

#[test]
fn slices_and_batches_change_nothing_under_any_pairing_learning_or_search() {
    let cases: [&[&str]; 9] = [
        &["replicates=2"],
        &["populations.a.pairing.kind=hall-of-fame", "populations.b.pairing.kind=knockout"],
        &["populations.a.pairing.kind=random-pairs", "populations.b.pairing.kind=round-robin"],
        &["populations.a.pairing.kind=random-pairs", "populations.b.pairing.kind=knockout", "world.robots=3"],
        &[
            r#"populations.a.pairing={ kind = "random-pairs", against = "b" }"#,
            "populations.b.pairing.kind=all-versus-best",
        ],
        &["populations.a.learning.steps=2", "populations.a.pairing.kind=round-robin"],
        &[
            "populations.a.body.kind=graph",
            "populations.a.brain.kind=neural-graph",
            "populations.b.search.kind=cma-es",
        ],
        &[
            r#"world={ kind = "walk", seconds = 0.1 }"#,
            "populations.a.search.kind=nsga2",
            "analysis.audit=true",
        ],
        &[r#"changes=[{ generation = 3, population = "a", search = { mutation = 3 } }]"#],
    ];
    for changes in cases {
        let studies = [study(STUDY, changes).unwrap()];
        let [local, slices, batches] = [None, Some(1), Some(6)].map(|slots| outcome(&studies, slots));
        assert!(
            local.0.contains_key("outcomes.csv") && slices.0 == local.0 && batches.0 == local.0,
            "{changes:?}"
        );
        assert!(slices.1["Slice"] >= 4 && !slices.1.contains_key("Batch"), "{:?}", slices.1);
        assert!(batches.1["Batch"] >= 4 * 6 && !batches.1.contains_key("Slice"), "{:?}", batches.1);
    }
}

#[test]
fn a_population_that_had_ended_and_goes_on_meets_again() {
    let studies = ["budget.evaluations=20", "budget.evaluations=28"].map(|it| study(STUDY, &[it]).unwrap());
    assert!(outcome(&studies, Some(1)).0 == outcome(&studies, None).0);
}

#[test]
fn a_swarm_that_breeds_in_its_world_goes_on_from_its_heirs() {
    let text = config::BuiltIn::named("ecology").unwrap().text;
    let studies =
        [study(text, &["generations=3", "replicates=1", "world.seconds=3", "analysis.trials=1"]).unwrap()];
    let [local, slices, batches] = [None, Some(1), Some(2)].map(|slots| outcome(&studies, slots).0);
    assert!(slices == local && batches == local);
}

#[test]
fn jobs_in_any_order_complete_a_study_and_only_the_last_says_so() {
    let study =
        study(STUDY, &["replicates=3", "analysis.panel=2", "sweep.world.start_distance=[1,2]"]).unwrap();
    let wanted = outcome(std::slice::from_ref(&study), None).0;
    for (count, order) in [(6, &[6, 5, 4, 3, 2, 1][..]), (6, &[1, 3, 2, 2, 6, 5, 4]), (4, &[2, 4, 1, 3])] {
        let folder = tempfile::tempdir().unwrap();
        let options = options(folder.path(), None);
        assert_eq!(Job::prepare(count, &study, &KINDS, &options).unwrap().len(), count);
        let is_last =
            |&number: &usize| Job { number, count }.run(&study, &KINDS, &options, |_| Ok(())).unwrap();
        assert_eq!(order.iter().position(|it| is_last(it).is_some()), Some(order.len() - 1));
        assert!(
            files(folder.path()) == wanted
                && Job::prepare(count, &study, &KINDS, &options).unwrap().is_empty()
        );
    }
}

#[test]
fn a_study_that_is_extended_keeps_no_replay_of_its_first_ending() {
    for (world, first) in [("contest", 2), ("contest", 3), ("walk", 2), ("walk", 3)] {
        let world = format!("world={{ kind = '{world}', seconds = 0.1 }}");
        let studies = [first, 4]
            .map(|it| study(STUDY, &[&world, "replicates=2", &format!("generations={it}")]).unwrap());
        let whole = outcome(&studies[1..], None).0;
        assert!(
            outcome(&studies, None).0 == whole && outcome(&studies, Some(1)).0 == whole,
            "{world} {first}"
        );
    }
}
