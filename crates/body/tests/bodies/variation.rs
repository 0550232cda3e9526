//! Whatever the operators do, genomes stay well formed and within their study's rules.

use approx::assert_relative_eq;
use base::{DynEncoding, Encoding, Seed};
use brain::NeuralGraph;
use brain::graph::{Control, Function, Mutation, Role, Source};
use rabbitstew_body::graph::*;
use rabbitstew_body::{Sense, Senses};

use crate::workshop::RigidRobot;

/// The usual bodies, with the contest's landmarks.
pub(crate) fn sighted() -> Graph {
    let senses = Senses { landmarks: vec!["target".into(), "opponent".into()], ..Senses::default() };
    Graph { senses, ..Graph::default() }
}

/// Genotypes from generations of every operator, with no selection and at a high rate.
pub(crate) fn lineage(creatures: &GraphEncoding, count: usize) -> Vec<Genotype> {
    let stream = &mut Seed::new(11).stream();
    let mut all: Vec<Genotype> = (0..20).map(|_| creatures.random(stream)).collect();
    while all.len() < count {
        let [first, second] = [0; 2].map(|_| &all[all.len() - 1 - stream.below(20)]);
        all.push(match all.len() % 4 {
            0 => creatures.cross(first, second, stream),
            1 => creatures.graft(first, second, stream),
            2 => creatures.mutate(first, 4.0, stream),
            _ => creatures.random(stream),
        });
    }
    all
}

fn local_units(genes: &Genotype) -> impl Iterator<Item = &brain::graph::Unit> {
    genes.nodes.iter().flat_map(|node| &node.brain.0)
}

#[test]
fn every_descendant_is_well_formed_survives_storage_and_keeps_the_budget() {
    let as_sims = (
        Graph { symmetric: false, mutation: Mutation::Sims, ..sighted() },
        NeuralGraph { rhythm: false, mutation: Mutation::Sims, ..NeuralGraph::default() },
    );
    for (body, brain) in [(sighted(), NeuralGraph::default()), as_sims] {
        let (creatures, mut valid) = (GraphEncoding::new(body, brain), 0);
        for genes in lineage(&creatures, 1500) {
            creatures.check(&genes).unwrap();
            let stored = creatures.write(&creatures.read(&serde_json::to_value(&genes).unwrap()).unwrap());
            assert_eq!(serde_json::from_value::<Genotype>(stored).unwrap(), genes);
            if let Ok(robot) = creatures.develop(&genes) {
                assert_relative_eq!(robot.morphology().mass(), 9.0, max_relative = 1e-4);
                assert_relative_eq!(robot.morphology().power(), 30.75, max_relative = 1e-4);
                assert!(robot.morphology().parts.len() <= 12.min(6 * genes.nodes.len()));
                valid += 1;
            }
        }
        assert!((300..1350).contains(&valid), "{valid} are valid");
    }
}

#[test]
fn nothing_that_the_study_leaves_out_ever_appears() {
    let senses = Senses { sensors: vec![Sense::Contact], ..Senses::default() };
    let (shapes, joints) = (vec![ShapeType::Cylinder], vec![JointType::Slider]);
    let body = Graph {
        senses,
        shapes,
        joints,
        reflection: false,
        terminal_only: false,
        most_nodes: 2,
        ..Graph::default()
    };
    let brain = NeuralGraph {
        neurons: vec![Function::Weighted],
        neighbours: false,
        most_neurons: 2,
        ..NeuralGraph::default()
    };
    for genes in lineage(&GraphEncoding::new(body, brain), 1000) {
        assert!(genes.nodes.len() <= 2 && genes.nodes.iter().all(|node| node.shape == ShapeType::Cylinder));
        let mut connections = genes.nodes.iter().flat_map(|node| &node.connections);
        assert!(connections.all(|it| it.joint == JointType::Slider && !it.reflection && !it.terminal_only));
        for unit in local_units(&genes).chain(&genes.central_brain.0) {
            assert!(
                matches!(&unit.role, Role::Neuron(Function::Weighted) | Role::Effector(_))
                    || unit.role == Role::Sensor("contact".into())
            );
            assert!(
                !unit.inputs.iter().any(|input| matches!(input.from, Source::Parent(_) | Source::Child(_)))
            );
        }
    }
}

#[test]
fn brains_are_distributed_central_or_mixed_as_asked() {
    for (control, expected) in [
        (Control::Distributed, [true, false]),
        (Control::Central, [false, true]),
        (Control::Mixed, [true, true]),
    ] {
        let all =
            lineage(&GraphEncoding::new(sighted(), NeuralGraph { control, ..NeuralGraph::default() }), 400);
        let has_local = all.iter().flat_map(local_units).any(|unit| matches!(unit.role, Role::Neuron(_)));
        assert_eq!([has_local, all.iter().any(|genes| !genes.central_brain.0.is_empty())], expected);
        assert!(all.iter().flat_map(local_units).any(|unit| matches!(unit.role, Role::Sensor(_))));
    }
}

#[test]
fn a_body_with_no_sensors_still_evolves() {
    let senses = Senses { sensors: Vec::new(), ..Senses::default() };
    let creatures = GraphEncoding::new(Graph { senses, ..Graph::default() }, NeuralGraph::default());
    let robots: Vec<_> =
        lineage(&creatures, 400).iter().filter_map(|genes| creatures.develop(genes).ok()).collect();
    assert!(robots.len() > 50 && robots.iter().all(|robot| robot.morphology().sensors.is_empty()));
}

#[test]
fn mutation_nearly_always_changes_something_and_at_rate_zero_nothing() {
    let (creatures, stream) =
        (GraphEncoding::new(sighted(), NeuralGraph::default()), &mut Seed::new(2).stream());
    let parents = lineage(&creatures, 500);
    assert!(parents.iter().all(|genes| creatures.mutate(genes, 0.0, stream) == *genes));
    assert!(parents.iter().filter(|genes| creatures.mutate(genes, 1.0, stream) != **genes).count() > 450);
}

#[test]
fn mating_takes_the_root_from_the_first_parent_and_nodes_from_both() {
    let (creatures, stream) =
        (GraphEncoding::new(sighted(), NeuralGraph::default()), &mut Seed::new(3).stream());
    let has = |parent: &Genotype, node: &Node| parent.nodes.iter().any(|it| it.dimensions == node.dimensions);
    let mut mixed = [0, 0];
    for _ in 0..300 {
        let [first, second] = [0; 2].map(|_| creatures.random(stream));
        for (count, child) in mixed
            .iter_mut()
            .zip([creatures.cross(&first, &second, stream), creatures.graft(&first, &second, stream)])
        {
            assert_eq!(child.nodes[0].dimensions, first.nodes[0].dimensions);
            assert!(child.nodes.iter().all(|node| has(&first, node) || has(&second, node)));
            *count += usize::from(child.nodes.iter().any(|node| has(&second, node)));
        }
    }
    assert!(mixed[0] > 40 && mixed[1] == 300, "{mixed:?}");
}

#[test]
fn genes_from_a_file_are_refused_or_safe() {
    let (creatures, stream) =
        (GraphEncoding::new(sighted(), NeuralGraph::default()), &mut Seed::new(4).stream());
    let mut refused = 0;
    for genes in lineage(&creatures, 1500) {
        let text = serde_json::to_string(&genes).unwrap();
        let digits: Vec<usize> =
            text.match_indices(|it: char| it.is_ascii_digit()).map(|found| found.0).collect();
        let at = stream.pick(&digits);
        let Ok(damaged) =
            serde_json::from_str(&format!("{}{}{}", &text[..at], stream.below(10), &text[at + 1..]))
        else {
            continue;
        };
        match creatures.read(&damaged) {
            Ok(genome) => drop(
                creatures
                    .viability(&creatures.mutant(&genome, 1.0, stream))
                    .and(creatures.viability(&genome)),
            ),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 50, "only {refused} were refused");
}
