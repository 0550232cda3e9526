//! Soft robots go with every other kind, and their bodies are what they say.

use base::Seed;
use config::Error;
use soft::VoxelBody;

use crate::{KINDS, generations, study};

const STUDY: &str = "analysis = { trials = 1, audit = false }\nchampions.replays = 'none'\n\
    world = { kind = 'evogym', seconds = 0.12 }\n\
    populations.robots = { size = 6, body = { kind = 'voxels' }, brain = { kind = 'oscillator' } }";

fn walker(changes: &[String]) -> Result<config::Study, Error> {
    study(STUDY, &Vec::from_iter(changes.iter().map(String::as_str)))
}

#[test]
fn every_brain_and_every_search_runs_with_each_encoding_and_control_and_resumes_alike() {
    let brains = KINDS.brains.names().filter(|it| !["python", "scripted"].contains(it));
    let pairs = brains.map(|it| (it, "sims")).chain(KINDS.searches.names().map(|it| ("oscillator", it)));
    let bodies = [
        "encoding='direct'",
        "encoding='cppn',control='distributed',clock=4",
        "grid=[[3,4],[1,2]],control='distributed'",
        "encoding='cppn',size=[3,4]",
        "encoding='direct',control='distributed'",
    ];
    for ((brain, search), body) in pairs.zip(bodies.into_iter().cycle()) {
        let body = if search == "cma-es" { "grid=[[3,4]]" } else { body };
        // Soft robots have no measure of energy.
        let objectives = if search == "nsga2" { ",objectives=['score','-effort']" } else { "" };
        let of_length = |length: u32| {
            let changes = [
                format!("populations.robots.body={{kind='voxels',{body}}}"),
                format!("populations.robots.brain={{kind='{brain}'}}"),
                format!("populations.robots.search={{kind='{search}'{objectives}}}"),
                format!("generations={length}"),
            ];
            walker(&changes).unwrap_or_else(|why| panic!("{changes:?}: {why}"))
        };
        let [unbroken, broken] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let expected = generations(&of_length(3), unbroken.path(), 1);
        generations(&of_length(2), broken.path(), 2);
        assert_eq!(generations(&of_length(3), broken.path(), 2), expected, "{body}, {brain}, {search}");
    }
}

#[test]
fn the_operators_of_the_direct_encoding_make_robots_that_are_new_and_whole() {
    let study = walker(&[]).unwrap();
    let (encoding, stream) = (&study.conditions[0].populations[0].encoding, &mut Seed::new(1).stream());
    let codes = |genome: &base::Genome| {
        let robot = encoding.robot(genome).unwrap();
        let grid = robot.body_as::<VoxelBody>().unwrap().grid();
        grid.check_robot().unwrap();
        assert_eq!(serde_json::json!(grid.codes()), encoding.write(genome)["body"]["grid"]);
        grid.codes().concat()
    };
    let (mut changes, mut reshaped) = (0, 0);
    for _ in 0..300 {
        let [first, second] = [(); 2].map(|()| encoding.founder(stream));
        let (a, b) = (codes(&first), codes(&second));
        let changed =
            a.iter().zip(codes(&encoding.mutant(&first, 1.0, stream))).filter(|(a, b)| *a != b).count();
        (changes, reshaped) = (changes + changed, reshaped + usize::from(changed > 0));
        let child = codes(&encoding.crossed(&first, &second, stream));
        assert!((0..25).all(|cell| [a[cell], b[cell], 0].contains(&child[cell])));
    }
    // 35% of mutants get a new body. Of 2.5 cells that are drawn again, about three in four change.
    assert!((80..130).contains(&reshaped) && (1.5..2.6).contains(&(changes as f64 / reshaped as f64)));
}

#[test]
fn shapes_have_the_measures_that_can_be_counted_by_eye() {
    let shape = |grid: &str| {
        let study = walker(&[format!("populations.robots.body={{kind='voxels',grid={grid}}}")]).unwrap();
        study.conditions[0].populations[0].example_robot().body_as::<VoxelBody>().unwrap().shape()
    };
    // Voxels, actuators, limbs, branching, coverage, proportion and symmetry.
    assert_eq!(shape("[[0,3,0],[4,1,4],[0,2,0]]"), [5.0, 3.0, 1.0, 1.0, 5.0 / 9.0, 1.0, 1.0]);
    assert_eq!(shape("[[0,0,0,0],[3,0,0,0],[1,1,2,2]]"), [5.0, 1.0, 0.5, 0.0, 0.625, 0.5, 0.0]);
}
