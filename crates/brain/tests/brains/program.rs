//! Trees mean what the paper says, survive being written down, and are compiled and varied faithfully.

use base::{Genome, Seed, Stream};
use rabbitstew_brain::BrainEncoding;
use rabbitstew_brain::program::{Tree, Vocabulary};
use serde_json::{Value, json};

use crate::rig::*;

const SENSORS: usize = 3;
/// Many of these are what the rules of simplification look for.
const LEAVES: [&str; 12] = ["0", "-0", "1", "-1", "0.1", "3.5e-40", "-1e9", "t", "s0", "s0", "s1", "s2"];
const READINGS: [f32; 8] = [0.0, -0.0, 1.0, -0.3, 0.7, 1e-40, 2e5, -1e15];

fn random_text(depth: usize, stream: &mut Stream) -> String {
    if depth == 0 || stream.chance(0.2) {
        let any = f32::from_bits(stream.bits());
        return if any.abs() < 1e9 && stream.chance(0.2) {
            any.to_string()
        } else {
            stream.pick(&LEAVES).into()
        };
    }
    let (symbol, arity) =
        stream.pick(&[("+", 2), ("-", 2), ("*", 2), ("%", 2), ("ifltz", 3), ("sin", 1), ("cos", 1)]);
    let arguments: Vec<String> = (0..arity).map(|_| random_text(depth - 1, stream)).collect();
    format!("({symbol} {})", arguments.join(" "))
}

fn tree(text: &str) -> Tree {
    Tree::try_from(text.to_owned()).unwrap()
}

fn programs(mut settings: Value, effectors: usize) -> BrainEncoding {
    settings["kind"] = "program".into();
    encoding(&settings, SENSORS, effectors)
}

fn trees(encoding: &BrainEncoding, genome: &Genome) -> Vec<Tree> {
    serde_json::from_value(encoding.write(genome)["trees"].take()).unwrap()
}

#[test]
fn operators_are_those_of_the_paper() {
    for (text, expected) in [
        ("(+ s0 (* 2 t))", 6.0),
        ("(- s0 s1)", 5.0),
        ("(% s0 s1)", -1.5),
        ("(% s0 s2)", 1.0),
        ("(ifltz s1 10 20)", 10.0),
        ("(ifltz s2 10 20)", 20.0),
        ("(sin (* 1.0471976 t))", 1.0),
        ("(cos s2)", 1.0),
        ("(* 1e9 -1e9)", -1e9),
    ] {
        assert_eq!(tree(text).value(1.5, &[3.0, -2.0, 0.0]), expected, "{text}");
    }
}

#[test]
fn any_tree_survives_printing_and_parsing_whatever_its_sensors_are_called() {
    let stream = &mut Seed::new(1).stream();
    let names = [
        "hand.joint.0",
        "Größe (links)",
        "t",
        "1e3",
        "s2",
        "SIN",
        "",
        "-",
        "nan",
        "Hand.Joint.0",
        "a b",
        "a_b",
    ];
    for _ in 0..5000 {
        let vocabulary = Vocabulary::of(&[(); SENSORS].map(|()| stream.pick(&names).to_owned()));
        let original = tree(&random_text(5, stream));
        let printed = vocabulary.print(&original);
        let [parsed] = <[Tree; 1]>::try_from(vocabulary.parse(&printed).unwrap()).unwrap();
        // Debug shows the sign of a zero too.
        assert_eq!(format!("{parsed:?}"), format!("{original:?}"), "{printed}");
    }
}

#[test]
fn the_simplified_and_the_compiled_tree_equal_the_interpreted_one() {
    let (stream, encoding) = (&mut Seed::new(2).stream(), programs(json!({ "most_nodes": 2000 }), 3));
    let (mut unclamped, mut shortened) = (0, 0);
    for _ in 0..2000 {
        let shared = random_text(4, stream);
        // The sine shows every bit of a value that an effector would clamp.
        let texts = [
            format!("(sin {shared})"),
            format!("(* {shared} {})", random_text(3, stream)),
            random_text(5, stream),
        ];
        let mut brain = encoding.phenotype(&encoding.read(&json!({ "trees": texts })).unwrap()).unwrap();
        for decision in 0..5 {
            let sensors = [(); SENSORS].map(|()| stream.pick(&READINGS));
            let time = (f64::from(decision) * f64::from(PERIOD)) as f32;
            for (text, effector) in texts.iter().zip(step::<3>(&mut *brain, &sensors)) {
                let (whole, simple) = (tree(text), tree(text).simplified());
                let value = whole.value(time, &sensors);
                assert_eq!(
                    (simple.value(time, &sensors), effector),
                    (value, value.clamp(-1.0, 1.0)),
                    "{text}"
                );
                unclamped += usize::from(effector.abs() < 1.0 && effector != 0.0);
                shortened += usize::from(simple.size() < whole.size());
            }
        }
    }
    assert!(unclamped > 8000 && shortened > 15_000, "{unclamped} and {shortened}");
}

#[test]
fn a_listing_has_no_idle_parts() {
    let encoding = programs(json!({}), 1);
    let genes = json!({ "trees": ["(+ (* (% s2 s2) s1) (ifltz (- 1 3) (* t (+ 2 2)) s0))"] });
    let brain = encoding.phenotype(&encoding.read(&genes).unwrap()).unwrap();
    let listing = brain.listing(&["a", "knee", "c"].map(String::from), &["hip".into()]);
    assert_eq!(listing, [["hip", "(+ knee (* t 4))"]]);
}

#[test]
fn trees_are_read_as_lisp_prints_them() {
    let vocabulary = Vocabulary::of(&["knee.joint.0".into()]);
    let expected = [tree("(ifltz t s0 1.5)"), tree("2")];
    for text in ["((IFLTZ T KNEE.JOINT.0 1.5d0) 2)", "((ifltz t s0 3/2) 2f0)", " (ifltz\tt s0 1.5)2.\r\n"] {
        assert_eq!(vocabulary.parse(text).unwrap(), expected);
    }
    assert_eq!(vocabulary.parse("(t 2)").unwrap(), [tree("t"), tree("2")]);
}

#[test]
fn a_fault_is_placed_and_explained() {
    let vocabulary = Vocabulary::of(&["knee".into()]);
    for (text, words) in [
        ("(+ 1)", "at character 1: \"+\" takes 2 arguments, not 1"),
        ("(+ é (/ 1 2))", "at character 4: \"é\" is neither a number nor a sensor"),
        ("(+ 1 (/ 1 2))", "at character 6: \"/\" is no operator"),
        ("(* knees 2)", "did you mean \"knee\"?"),
        ("(+ 1 2", "a \")\" is missing"),
        ("(+ 1 2))", "at character 8: this \")\" closes nothing"),
        ("(1 2) 3", "something follows"),
        ("(+ nan 1)", "is no number within"),
        ("sin", "needs a \"(\""),
        ("()", "\")\" is no operator"),
        (&"(sin ".repeat(1_000_000), "nests more than 100 deep"),
        (&format!("(+ {})", "1 ".repeat(3000)), "more than 2000 nodes"),
    ] {
        let fault = vocabulary.parse(text).unwrap_err();
        assert!(fault.contains(words), "{fault}");
    }
    let read = |trees: Value| {
        programs(json!({ "most_nodes": 7 }), 1).read(&json!({ "trees": trees })).err().unwrap()
    };
    assert!(read(json!(["s3"])).contains("there are 3 sensors"));
    assert!(read(json!(["1", "2"])).contains("1, not 2"));
    assert!(read(json!(["(+ (+ 1 2) (+ 3 (+ 4 5)))"])).contains("most_nodes is 7"));
}

#[test]
fn founders_have_the_size_that_is_set() {
    let stream = &mut Seed::new(3).stream();
    for size in [1, 3, 8, 31] {
        let encoding = programs(json!({ "initial_nodes": size }), 200);
        assert!(
            trees(&encoding, &encoding.founder(stream))
                .iter()
                .all(|it| (size - 1..=size).contains(&it.size()))
        );
    }
}

#[test]
fn no_line_of_descent_outgrows_its_limits_though_it_comes_up_to_them() {
    for crossover in ["subtree", "one-point", "uniform"] {
        let encoding = programs(json!({ "crossover": crossover, "most_nodes": 21, "most_depth": 5 }), 1);
        let stream = &mut Seed::new(4).stream();
        let (mut couple, mut most) = ([(); 2].map(|()| encoding.founder(stream)), [0, 0]);
        for _ in 0..2000 {
            let child = encoding.mutant(&encoding.crossed(&couple[0], &couple[1], stream), 1.0, stream);
            let tree = trees(&encoding, &child).remove(0);
            most = [most[0].max(tree.size()), most[1].max(tree.depth())];
            couple = [couple[1].clone(), child];
        }
        assert_eq!(most, [21, 5], "{crossover}");
    }
}

#[test]
fn each_crossover_gives_just_the_children_that_its_definition_allows() {
    let children = |crossover: &str| {
        let (encoding, stream) = (programs(json!({ "crossover": crossover }), 1), &mut Seed::new(5).stream());
        let [first, second] =
            ["(+ 1 (sin 2))", "(* 3 4)"].map(|it| encoding.read(&json!({ "trees": [it] })).unwrap());
        let child = |_| String::from(trees(&encoding, &encoding.crossed(&first, &second, stream)).remove(0));
        Vec::from_iter((0..20_000).map(child).collect::<std::collections::BTreeSet<_>>())
    };
    assert_eq!(children("one-point"), ["(* 3 4)", "(+ 1 4)", "(+ 3 (sin 2))"]);
    // Either operator, either first leaf, and either second argument whole.
    assert_eq!(children("uniform").len(), 2 * 2 * 2);
    // Any of the four subtrees of the first, for any of the three of the second.
    assert_eq!(children("subtree").len(), 4 * 3);
}

#[test]
fn the_rate_of_mutation_is_the_chance_of_one() {
    let (encoding, stream) = (programs(json!({ "nudging": 0 }), 4), &mut Seed::new(6).stream());
    let parent = encoding.founder(stream);
    let mutants = (0..20_000)
        .filter(|_| encoding.write(&encoding.mutant(&parent, 0.026, stream)) != encoding.write(&parent));
    assert!((450..590).contains(&mutants.count()));
}
