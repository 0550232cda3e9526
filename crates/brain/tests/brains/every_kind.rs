//! Every kind of brain, with every genome and any number of ports, is bounded, repeatable and heritable.

use base::{Genome, Seed, Stream};
use rabbitstew_brain::{Brain, BrainEncoding, Ports, kinds};
use serde_json::{Value, json};

use crate::rig::{PERIOD, links};

/// Far beyond what any sensor gives.
const EXTREMES: [f32; 7] = [0.0, 1.0, -1.0, 1e-40, -1e-20, 1e15, -1e15];

struct Case {
    name: String,
    ports: Ports,
    encoding: BrainEncoding,
}

/// Each registered kind that takes any ports, as it comes, and the other settings that take paths of their own.
fn every_case() -> Vec<Case> {
    let gates = ["deterministic", "probabilistic", "arithmetic", "weighted"];
    let others = [
        json!({ "kind": "dense", "hidden": [] }),
        json!({ "kind": "dense", "hidden": [5, 2] }),
        json!({ "kind": "recurrent", "hidden": 0 }),
        json!({ "kind": "cgp", "hidden": 0, "operators": ["random", "cos", "divide", "product"] }),
        json!({ "kind": "oscillator", "feedback": false }),
        json!({ "kind": "cpg", "weights": "cppn", "weight_limit": 50, "steering": "none" }),
        json!({ "kind": "program", "operators": ["sin", "cos", "*", "%"], "crossover": "one-point" }),
        json!({ "kind": "program", "crossover": "uniform", "time": false }),
    ];
    let named = |name| json!({ "kind": name });
    let brains: Vec<Value> =
        kinds().names().filter(|&it| it != "scripted").map(named).chain(others).collect();
    let genomes: Vec<Value> = (genome::kinds().names().map(named))
        .chain([json!({ "kind": "multi", "sites": "real", "chromosomes": 2, "ploidy": 2, "length": 2000 })])
        .collect();
    let mut cases = Vec::new();
    for brain in brains.into_iter().chain(gates.map(|gate| json!({ "kind": "markov", "gates": [gate] }))) {
        let kind = kinds().build(&brain).unwrap().thing;
        for genome in &genomes {
            for ports in [Ports::new(0, 1), Ports::new(1, 4), Ports::new(9, 5)] {
                let encoding = kind.encoding(ports, &genome::kinds().build(genome).unwrap().thing);
                let name = format!("{brain} {genome} {ports:?}");
                let is_refused = ["neural-graph", "cpg", "program"]
                    .contains(&brain["kind"].as_str().unwrap())
                    && genome["kind"] != "direct";
                assert_eq!(encoding.is_err(), is_refused, "{name}");
                cases.extend(encoding.map(|encoding| Case { name, ports, encoding }));
            }
        }
    }
    cases
}

impl Case {
    /// Two founders, and then descendants by every operator.
    fn family(&self, stream: &mut Stream) -> Vec<Genome> {
        let mut family = vec![self.encoding.founder(stream), self.encoding.founder(stream)];
        for last in 1..11 {
            let mated = match last % 2 {
                0 => self.encoding.crossed(&family[last], &family[last - 1], stream),
                _ => self.encoding.grafted(&family[last], &family[last - 1], stream),
            };
            family.push(self.encoding.mutant(&mated, 10.0, stream));
        }
        family
    }

    fn brain(&self, genome: &Genome) -> Box<dyn Brain> {
        let mut brain = self.encoding.phenotype(genome).unwrap();
        brain.begin(Seed::new(9).stream());
        brain
    }

    /// The effectors through 30 decisions, always on the same sensors.
    fn behaviour(&self, brain: &mut dyn Brain) -> Vec<f32> {
        let (mut stream, mut effectors) = (Seed::new(0).stream(), vec![f32::NAN; 30 * self.ports.effectors]);
        for effectors in effectors.chunks_mut(self.ports.effectors) {
            let sensors: Vec<f32> = (0..self.ports.sensors).map(|_| stream.between(-1.0, 1.0)).collect();
            brain.think(PERIOD, &sensors, effectors);
        }
        effectors
    }

    fn assert_bounded(&self, brain: &mut dyn Brain, stream: &mut Stream) {
        let neurons = brain.neurons().len();
        for _ in 0..60 {
            let sensors: Vec<f32> = (0..self.ports.sensors).map(|_| stream.pick(&EXTREMES)).collect();
            let mut effectors = vec![f32::NAN; self.ports.effectors];
            brain.think(stream.pick(&[1e-3, PERIOD, 1.0]), &sensors, &mut effectors);
            assert!(effectors.iter().all(|it| it.abs() <= 1.0), "{}: {effectors:?}", self.name);
            assert!(brain.neurons().iter().all(|it| it.is_finite()), "{}", self.name);
            assert_eq!(brain.neurons().len(), neurons, "{}", self.name);
        }
    }
}

#[test]
fn every_effector_is_set_within_one_whatever_is_sensed_even_once_scrambled() {
    for case in every_case() {
        let stream = &mut Seed::new(1).stream();
        for genome in case.family(stream) {
            let mut brain = case.brain(&genome);
            case.assert_bounded(&mut *brain, stream);
            assert!(brain.scramble(stream), "{}", case.name);
            case.assert_bounded(&mut *brain, stream);
        }
    }
}

#[test]
fn stored_genes_behave_the_same_and_a_duplicate_goes_on_alone() {
    for case in every_case() {
        for genome in case.family(&mut Seed::new(2).stream()).iter().step_by(3) {
            let stored = serde_json::from_str(&case.encoding.write(genome).to_string()).unwrap();
            let (mut brain, mut again) =
                (case.brain(genome), case.brain(&case.encoding.read(&stored).unwrap()));
            assert_eq!(case.behaviour(&mut *brain), case.behaviour(&mut *again), "{}", case.name);
            let mut duplicate = brain.duplicate();
            assert_eq!(case.behaviour(&mut *brain), case.behaviour(&mut *duplicate), "{}", case.name);
            assert_eq!(brain.neurons(), duplicate.neurons(), "{}", case.name);
        }
    }
}

#[test]
fn mutation_and_scrambling_change_what_a_brain_does() {
    // With one effector and no sensors, some brains are a single number.
    for case in every_case().iter().filter(|case| case.ports.sensors > 0) {
        let (stream, mut mutated, mut scrambled) = (&mut Seed::new(3).stream(), 0, 0);
        for _ in 0..20 {
            let founder = case.encoding.founder(stream);
            let before = case.behaviour(&mut *case.brain(&founder));
            let mut differs = |rate| {
                case.behaviour(&mut *case.brain(&case.encoding.mutant(&founder, rate, stream))) != before
            };
            assert!(!differs(0.0), "{}", case.name);
            mutated += usize::from(differs(20.0));
            let mut brain = case.brain(&founder);
            brain.scramble(stream);
            scrambled += usize::from(case.behaviour(&mut *brain) != before);
        }
        assert!(mutated >= 8 && scrambled >= 15, "{}: {mutated} and {scrambled} of 20", case.name);
    }
}

#[test]
fn a_sensor_with_no_path_to_an_effector_in_the_diagram_has_no_effect_on_it() {
    for case in every_case() {
        for genome in case.family(&mut Seed::new(4).stream()) {
            let (brain, Ports { sensors, effectors, .. }) = (case.brain(&genome), case.ports);
            let (links, first) = (links(&*brain), 1 + sensors + brain.diagram().nodes.len());
            let is_in_range = |&[from, to]: &[usize; 2]| from.max(to) < first + effectors && to > sensors;
            assert!(links.iter().all(is_in_range), "{}", case.name);
            if sensors == 0 {
                continue;
            }
            let (mut reached, mut pending) = (vec![false; first + effectors], vec![1]);
            while let Some(node) = pending.pop() {
                if !std::mem::replace(&mut reached[node], true) {
                    pending.extend(links.iter().filter(|link| link[0] == node).map(|link| link[1]));
                }
            }
            let [low, high] = [-0.7, 0.7].map(|value| {
                let (mut brain, mut inputs) = (brain.duplicate(), vec![0.3; sensors]);
                let mut outputs = vec![0.0; effectors];
                inputs[0] = value;
                (0..10).for_each(|_| brain.think(PERIOD, &inputs, &mut outputs));
                outputs
            });
            assert!((0..effectors).all(|it| reached[first + it] || low[it] == high[it]), "{}", case.name);
        }
    }
}

#[test]
fn a_brain_that_calls_itself_deterministic_does_the_same_whatever_its_seed() {
    let mut answers = [0, 0];
    for case in every_case().iter().filter(|case| case.ports.sensors == 1) {
        for genome in &case.family(&mut Seed::new(4).stream())[..4] {
            let (mut brain, mut reseeded) = (case.brain(genome), case.brain(genome));
            reseeded.begin(Seed::new(10).stream());
            let is_same = case.behaviour(&mut *brain) == case.behaviour(&mut *reseeded);
            assert!(is_same || !brain.is_deterministic(), "{}", case.name);
            answers[usize::from(brain.is_deterministic())] += 1;
        }
    }
    assert!(answers[0] > 0 && answers[1] > answers[0], "{answers:?}");
}
