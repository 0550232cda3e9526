//! A trial that would go as an earlier one did is not played again, and no result shows it.

use std::sync::atomic::{AtomicU64, Ordering};

use study::{Options, Progress, run};

use crate::{generations, study};

/// Six generations of ten, with three starts each, are 180 trials.
const STUDY: &str = r#"
generations = 6
replicates = 1
world = { kind = "walk", seconds = 0.5, starts = 3, heading_degrees = 0, motor_variation = 0, timestep_variation = 0 }
analysis = { trials = 1, audit = false }
populations.crawlers = { size = 10, body.kind = "caterpillar", brain.kind = "dense", search.kind = "sims" }
"#;

fn trials_played(changes: &[&str]) -> u64 {
    let (folder, played) = (tempfile::tempdir().unwrap(), AtomicU64::new(0));
    let report = |progress: Progress| {
        if let Progress::Stored { trials, .. } = progress {
            played.store(trials, Ordering::Relaxed);
        }
    };
    let stop = &Default::default();
    let options = Options {
        folder: folder.path(),
        threads: Some(1),
        transport: None,
        across_revisions: false,
        stop,
        report: &report,
    };
    run(&study(STUDY, changes).unwrap(), &rabbitstew_builtin::kinds(), &options, |_| Ok(())).unwrap();
    played.into_inner()
}

#[test]
fn starts_that_are_alike_and_survivors_cost_nothing() {
    assert!((10..=10 + 5 * 8).contains(&trials_played(&[])));
}

#[test]
fn any_kind_of_chance_makes_each_trial_new() {
    let brain = r#"populations.crawlers.brain={ kind = "markov", gates = ["probabilistic"] }"#;
    for chance in [
        "world.heading_degrees=1",
        "world.sensor_noise=0.1",
        "world.motor_noise=0.1",
        "world.motor_variation=0.1",
        "world.kind=follow",
        brain,
    ] {
        // Two of one generation may be twins.
        assert!(trials_played(&[chance]) > 150, "{chance}");
    }
}

#[test]
fn a_run_that_forgets_at_every_generation_has_the_same_results() {
    for world in ["world.kind=walk", "world.kind=contest"] {
        let [whole, stepwise] = [0; 2].map(|_| tempfile::tempdir().unwrap());
        let up_to = |generation: u32| study(STUDY, &[world, &format!("generations={generation}")]).unwrap();
        let tables: Vec<String> = (1..=6).map(|it| generations(&up_to(it), stepwise.path(), 1)).collect();
        assert_eq!(tables[5], generations(&up_to(6), whole.path(), 2));
    }
}
