//! ARIEL's bodies are read with their shape, and any modular body is written with its shape.

use base::Stream;
use environment::BuildContext;
use physics::{Pose, Vec3A};
use rabbitstew_body::{BodyFile, Morphology, Plan, kinds};
use serde_json::{Value, json};

use crate::workshop::*;

fn file(nodes: &[(&str, u32)], edges: &[(usize, usize, &str)]) -> Value {
    let node =
        |(id, (kind, degrees))| json!({ "type": kind, "rotation": format!("DEG_{degrees}"), "id": id });
    let edge = |(source, target, face)| json!({ "face": face, "source": source, "target": target });
    json!({ "nodes": Value::from_iter(nodes.iter().copied().enumerate().map(node)), "edges": Value::from_iter(edges.iter().copied().map(edge)) })
}

fn limb() -> Value {
    let nodes = [("CORE", 0), ("HINGE", 0), ("BRICK", 90), ("HINGE", 45), ("HINGE", 90)];
    file(&nodes, &[(0, 1, "LEFT"), (1, 2, "FRONT"), (2, 3, "RIGHT"), (2, 4, "BOTTOM")])
}

/// With ARIEL's own modules, unless they overlap.
fn built(plan: Plan) -> Option<Morphology> {
    let (brain, genome, files) = (brain("dense"), Default::default(), files(BodyFile::Modular(plan)));
    let kind = kinds().build(&json!({ "kind": "modular", "kit": "ariel" })).unwrap().thing;
    let robots =
        kind.encoding(BuildContext { files: Some(&files), ..BuildContext::new(&*brain, &genome) }).ok()?;
    Some(founders(&robots, 1)[0].1.morphology().clone())
}

/// The pivot and the axis of each hinge.
fn hinges(body: &Morphology) -> Vec<[Vec3A; 2]> {
    let hinges = poses(body).into_iter().filter(|it| it.0.starts_with("hinge"));
    hinges.map(|(_, pose)| [pose.transform_point(Vec3A::X * 0.06), pose.rotation * Vec3A::Y]).collect()
}

fn are_alike([pivot, axis]: [Vec3A; 2], other: [Vec3A; 2]) -> bool {
    pivot.abs_diff_eq(other[0], 1e-5) && axis.dot(other[1].normalize()).abs() > 0.9999
}

#[test]
fn hinges_are_where_ariel_puts_them() {
    // The brick's centre is at (0, 0.25, −0.05). Its roll of 90° turns its right face down, and its bottom backwards.
    let expected = [
        [[0.0, 0.16, -0.05], [0.0, 0.0, 1.0]],
        [[0.0, 0.25, -0.16], [1.0, -1.0, 0.0]],
        [[-0.11, 0.25, -0.05], [0.0, 0.0, 1.0]],
    ];
    let body = built(Plan::from_ariel(&limb()).unwrap()).unwrap();
    for hinge in expected.map(|it| it.map(Vec3A::from)) {
        assert!(
            hinges(&body).into_iter().any(|it| are_alike(it, hinge)),
            "{hinge:?} is not in {:?}",
            hinges(&body)
        );
    }
    assert!((body.mass() - (1.0 + 0.055 + 3.0 * 0.06)).abs() < 1e-6);
}

#[test]
fn a_file_is_written_as_it_was_read_and_its_other_forms_are_read_alike() {
    let plan = Plan::from_ariel(&limb()).unwrap();
    assert_eq!((&plan.to_ariel()["nodes"], &plan.to_ariel()["edges"]), (&limb()["nodes"], &limb()["edges"]));
    let text = limb().to_string();
    let mut genome: Value =
        serde_json::from_str(&text.replace("source", "parent").replace("target", "child")).unwrap();
    genome["nodes"] =
        limb()["nodes"].as_array().unwrap().iter().map(|it| (it["id"].to_string(), it.clone())).collect();
    genome["nodes"]["9"] = json!({ "type": "NONE", "rotation": "DEG_0" });
    genome["edges"].as_array_mut().unwrap().insert(0, json!({ "parent": 0, "child": 9, "face": "LEFT" }));
    for other in [genome.to_string(), text.replace("edges", "links"), text.to_lowercase()] {
        assert_eq!(Plan::from_ariel(&serde_json::from_str(&other).unwrap()).as_ref(), Ok(&plan), "{other}");
    }
}

fn random_limb(depth: u32, stream: &mut Stream) -> String {
    let roll = 45 * stream.below(8);
    match stream.below(2) {
        _ if depth == 0 => format!("H{roll}"),
        0 => format!("H{roll} {}", random_limb(depth - 1, stream)),
        _ => format!(
            "B{roll}({}: {})",
            stream.pick(&["f", "l", "r", "t", "u"]),
            random_limb(depth - 1, stream)
        ),
    }
}

#[test]
fn any_body_keeps_its_shape_on_the_way_out_and_back() {
    let (stream, mut tried) = (&mut stream(), 0);
    for _ in 0..100 {
        let plan =
            Plan::parse(&format!("C({}: {})", stream.pick(&["f", "b", "l", "t"]), random_limb(4, stream)))
                .unwrap();
        let Some(before) = built(plan.clone()) else { continue };
        let after = built(Plan::from_ariel(&plan.to_ariel()).unwrap()).unwrap();
        assert!(hinges(&before).into_iter().zip(hinges(&after)).all(|(a, b)| are_alike(a, b)), "{plan}");
        let lowest = |body: &Morphology| body.lowest_point(Pose::IDENTITY);
        assert!((lowest(&before) - lowest(&after)).abs() < 1e-5, "{plan}");
        tried += 1;
    }
    assert!(tried > 50);
    let gecko = Plan::of_design("gecko").unwrap().to_ariel();
    assert!(
        gecko["nodes"]
            .as_array()
            .unwrap()
            .iter()
            .all(|it| it["rotation"] == "DEG_0" || it["rotation"] == "DEG_90")
    );
}

#[test]
fn a_fault_is_named_with_its_node_or_edge() {
    let nodes = [("CORE", 0), ("HINGE", 0), ("BRICK", 0)];
    for (file, words) in [
        (file(&nodes[1..], &[]), "no node is of the type CORE"),
        (file(&[("CORE", 0), ("WHEEL", 0)], &[]), "node 1 needs a \"type\""),
        (file(&[("CORE", 0), ("BRICK", 30)], &[]), "node 1 needs a \"rotation\""),
        (file(&nodes, &[(0, 1, "SIDE")]), "edge 1 needs a \"face\""),
        (file(&nodes, &[(0, 7, "TOP")]), "from 0 to 7: there is no such node"),
        (file(&nodes, &[(7, 1, "TOP")]), "from 7, and there is no such node"),
        (file(&nodes, &[(0, 1, "TOP"), (0, 2, "TOP")]), "the top of this core has two modules"),
        (file(&nodes, &[(0, 1, "TOP"), (1, 2, "LEFT")]), "a hinge has no left slot"),
        (file(&nodes, &[(0, 2, "TOP"), (2, 2, "LEFT")]), "joined to the body already"),
        (file(&nodes, &[(0, 2, "TOP"), (2, 0, "LEFT")]), "only one core"),
        (json!({ "nodes": [] }), "no list of \"edges\""),
    ] {
        let message = Plan::from_ariel(&file).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
}
