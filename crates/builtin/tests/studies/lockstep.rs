//! Trials that share a body are stepped together, and no result shows it.

use crate::{generations, study};

const STUDY: &str = r#"
generations = 2
replicates = 1
world = { kind = "walk", seconds = 0.6 }
analysis = { trials = 1, audit = false }
populations.robots = { size = 14, body.kind = "quadruped", brain.kind = "dense" }
"#;

/// One thread plays groups of seven robots. With a thread for each robot, every trial is played alone.
#[test]
fn robots_score_the_same_in_groups_and_alone() {
    let cases: [&[&str]; 6] = [
        &["world.stop_if=robot.tilt_degrees > 1", "world.motor_delay=0.01", "world.sensor_noise=0.1"],
        &[r#"world.terrain={ kind = "rough", clearing = 0.3, height = 0.02, extent = 3 }"#],
        &["world.kind=swim", "populations.robots.body.kind=caterpillar"],
        &["world.kind=contest", "populations.robots.body.kind=pioneer", "world.warm_up=1"],
        &[
            "world.friction={ uniform = [0.2, 1] }",
            "populations.robots.learning={ kind = \"hill-climb\", steps = 2 }",
        ],
        &[
            r#"populations.robots.body={ kind = "graph", most_parts = 3 }"#,
            "populations.robots.brain.kind=neural-graph",
        ],
    ];
    for changes in cases {
        let study = study(STUDY, changes).unwrap();
        let [grouped, alone] =
            [1, 14].map(|threads| generations(&study, tempfile::tempdir().unwrap().path(), threads));
        assert_eq!(grouped, alone, "{changes:?}");
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn robots_of_one_design_can_share_a_batch() {
    let key = |body: &str| {
        let study = study(STUDY, &[&format!("populations.robots.body.kind={body}")]).unwrap();
        let (condition, population) = (&study.conditions[0], &study.conditions[0].populations[0]);
        condition.world.batch_key(&population.encoding.robot(&population.founder(condition.seed())).unwrap())
    };
    if is_x86_feature_detected!("avx2") {
        assert!(key("quadruped").is_some() && key("pioneer").is_some());
        assert_ne!(key("quadruped"), key("pioneer"));
    }
}
