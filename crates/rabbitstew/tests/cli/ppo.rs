//! PPO in studies: what it teaches, what is inherited, and what it is refused for.

use crate::desk::{Desk, TINY};

const STUDY: &str = "analysis = { trials = 1, audit = false }\nrecords.snapshot_every = 1\n\
    [world]\nkind = 'evogym'\nseconds = 0.4\n\
    [populations.a]\nsize = 4\nbody = { kind = 'voxels', size = [3, 2] }\nbrain = { kind = 'dense', hidden = [8] }\n\
    search = { kind = 'truncation', survival = 0.5 }\n\
    learning = { kind = 'ppo', steps = 512, rollout = 32, minibatch = 32, checkpoints = 2, rate = 0.01 }\n";

#[test]
fn a_child_begins_with_its_parents_policy_only_if_that_is_inherited() {
    let desk = Desk::new();
    desk.write("s.toml", STUDY);
    let second_generation = |inherited: bool| {
        desk.runs_alike_when_resumed(
            &format!("run s.toml --set populations.a.learning.inherited={inherited}"),
            3,
        );
        let rows = desk.table("whole/snapshots.csv");
        let number = |id: &str, generation: &str, column: &str| {
            let row = rows.iter().find(|it| it["id"] == id && it["generation"] == generation)?;
            Some(row[column].parse::<f64>().unwrap())
        };
        let each = rows.iter().filter(|it| it["generation"] == "2").map(|row| {
            let [before, after] =
                ["score_before_learning", "score"].map(|it| number(&row["id"], "2", it).unwrap());
            (number(&row["id"], "1", "score"), before, after)
        });
        Vec::from_iter(each)
    };
    let [once, lamarck] = [false, true].map(second_generation);
    // Survivors keep their policies either way, and go on learning only where that is inherited.
    for (robots, learn_on) in [(&once, false), (&lamarck, true)] {
        let survivors = Vec::from_iter(robots.iter().filter(|it| it.0.is_some()));
        assert!(survivors.len() == 2 && survivors.iter().all(|it| it.0 == Some(it.1)));
        assert_eq!(survivors.iter().any(|it| it.2 > it.1), learn_on);
    }
    // The two runs have the same children, so only an inherited policy can set their first tries apart.
    let first_tries = |robots: &[(Option<f64>, f64, f64)]| {
        robots.iter().filter(|it| it.0.is_none()).map(|it| it.1).sum::<f64>()
    };
    assert_ne!(first_tries(&once), first_tries(&lamarck));
    assert_eq!(desk.numbers("whole/learning.csv", "steps")[..3], [0.0, 256.0, 512.0]);
    assert!(desk.report("whole").to_string().contains("Learning curve in the last generation"));
}

#[test]
fn one_rigid_robot_learns_to_drive_forwards() {
    let desk = Desk::new();
    desk.write(
        "s.toml",
        "generations = 1\nanalysis.audit = false\n[world]\nkind = 'walk'\nseconds = 1\nfitness = 'forward'\n\
         [populations.a]\nsize = 1\nbody = { kind = 'pioneer' }\nbrain = { kind = 'dense' }\n\
         learning = { kind = 'ppo', steps = 20000, episodes = 8, rate = 0.001 }\n",
    );
    desk.ok("run s.toml --out r");
    let curve = desk.numbers("r/learning.csv", "best");
    assert!(curve.len() == 11 && curve[0].abs() < 0.01 && curve.is_sorted(), "{curve:?}");
    let outcome = desk.numbers("r/outcomes.csv", "outcome")[0];
    assert!(outcome > 0.4, "{outcome}");
}

#[test]
fn copies_in_evolving_bodies_and_contestants_learn_too() {
    let desk = Desk::new();
    desk.write("s.toml", STUDY);
    desk.runs_alike_when_resumed("run s.toml --set populations.a.body.control=distributed", 2);
    desk.write("s.toml", TINY.replace("warm_up = 3", "warm_up = 1"));
    let robots = "--set populations.a.body={kind='modular',most_modules=6} --set populations.a.brain={kind='dense',hidden=[4]}";
    let learning = "--set populations.a.learning={kind='ppo',steps=64,rollout=8,minibatch=16,inherited=true}";
    desk.runs_alike_when_resumed(&format!("run s.toml {robots} {learning}"), 2);
}

#[test]
fn what_ppo_cannot_train_is_refused() {
    let desk = Desk::new();
    desk.write("s.toml", STUDY);
    desk.refuses("check s.toml --set populations.a.brain={kind='oscillator'}", "ppo trains a policy");
    desk.refuses(
        "check s.toml --set populations.a.learning.minibatch=999",
        "more than episodes times rollout",
    );
    let unlearned = "--set populations.a.learning={steps=0} --set populations.a.brain.policy=true";
    desk.refuses(&format!("check s.toml {unlearned}"), "only the learner \"ppo\" can train a policy");
    desk.ok("run s.toml --out plain --generations 1 --set populations.a.learning={steps=0}");
    desk.refuses(
        "check s.toml --set populations.a.founders=['plain/champions/a-r1.json']",
        "name its file as body.path",
    );
    let ppo = "brain={kind='dense'} --set populations.*.learning={kind='ppo'}";
    desk.refuses(&format!("check forage-evolved --set populations.*.{ppo}"), "cannot train a swarm");
    desk.refuses(&format!("check chain --set populations.*.{ppo}"), "the stages of a chain");
}
