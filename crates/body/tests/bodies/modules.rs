//! Modular bodies are those of Revolve2, whose figures here were read from its version 1.2.4. `benches/beside_revolve2.py`
//! compares them all.

use approx::assert_relative_eq;
use physics::Vec3A;
use rabbitstew_body::{Morphology, Plan};
use serde_json::{Value, json};

use crate::workshop::*;

fn body(design: &str, mut more: Value) -> Value {
    (more["kind"], more["design"]) = ("modular".into(), design.into());
    more
}

fn refusal(body: Value) -> String {
    robot_encoding(&body, &*brain("cpg"), "direct").err().unwrap().to_string()
}

#[test]
fn each_standard_body_has_its_hinges_bricks_and_weights() {
    let counts = "ant 8 8 13, babya 8 7 13, babyb 10 10 16, blokky 5 9 6, garrix 10 4 20, gecko 6 6 9, insect 9 2 18, \
        linkin 12 2 27, longleg 12 2 26, park 8 6 12, penguin 12 6 24, pentapod 10 4 21, queen 9 4 14, salamander 14 10 20, \
        snake 8 7 15, spider 8 8 12, squarish 6 6 8, stingray 9 5 13, tinlicker 8 6 14, turtle 13 6 26, ww 10 4 19, zappa 11 3 23";
    for (expected, kit) in counts.split(", ").flat_map(|it| ["v1", "v2"].map(|kit| (it, kit))) {
        let name = expected.split(' ').next().unwrap();
        let robots = robot_encoding(&body(name, json!({ "kit": kit })), &*brain("cpg"), "direct").unwrap();
        let (genome, robot) = founders(&robots, 1).remove(0);
        let Morphology { parts, effectors, .. } = robot.morphology();
        let (bricks, weights) = (parts.len() - 1 - effectors.len(), robots.point(&genome).unwrap().len());
        assert_eq!(format!("{name} {} {bricks} {weights}", effectors.len()), expected);
    }
}

#[test]
fn the_gecko_has_its_pivots_and_its_masses_as_declared_or_as_simulated() {
    let gecko = morphology(body("Gecko", json!({})));
    let expected =
        [("b", -0.109375, 0.0), ("bff", -0.268375, 0.0), ("bfffl", -0.3555, -0.071875), ("l", 0.0, 0.109375)];
    for (path, x, y) in expected {
        let pose = poses(&gecko)[&format!("hinge-{path}")];
        assert!(
            pose.transform_point(Vec3A::X * 0.034375).abs_diff_eq(Vec3A::new(x, y, -0.032), 1e-6),
            "{path}"
        );
        let axis = if y == 0.0 { Vec3A::Z } else { Vec3A::X };
        assert_relative_eq!((pose.rotation * Vec3A::Y).dot(axis).abs(), 1.0, epsilon = 1e-6);
    }
    assert_relative_eq!(gecko.mass(), 2.28879, epsilon = 1e-5);
    assert_relative_eq!(gecko.power(), 6.0 * 0.948 * 6.339 / 4.0, epsilon = 1e-3);
    for (design, kit, mass) in [("gecko", "v2", 4.3057), ("gecko", "v1", 1.2061), ("spider", "v2", 4.6160)] {
        let simulated = morphology(body(design, json!({ "kit": kit, "like_revolve2": true })));
        assert_relative_eq!(simulated.mass(), mass, epsilon = 1e-4);
        assert!(simulated.power().is_infinite());
    }
}

#[test]
fn a_lab_changes_only_the_figures_that_it_gives() {
    let modules = json!({ "brick": { "mass": 0.5, "size": [0.2, 0.05, 0.05] }, "hinge": { "torque": 2 } });
    let own = morphology(body("C B H", json!({ "kit": "v1", "modules": modules })));
    assert_relative_eq!(own.mass(), 0.25 + 0.5 + 0.011 + 0.058 + 0.02);
    assert_relative_eq!(poses(&own)["hinge-ff"].translation.x, 0.089 / 2.0 + 0.2);
    assert_eq!((own.effectors[0].motor.strength, own.effectors[0].motor.top_speed), (2.0, 6.3389683));
}

#[test]
fn a_budget_gives_any_body_its_mass_and_its_power() {
    let kinds = [
        json!({ "kind": "modular" }),
        body("snake", json!({})),
        json!({ "kind": "file" }),
        json!({ "kind": "arm" }),
    ];
    for mut settings in kinds {
        (settings["budget"], settings["mass"], settings["power"]) = (true.into(), 7.into(), 50.into());
        for (_, robot) in founders(&robot_encoding(&settings, &*brain("dense"), "direct").unwrap(), 3) {
            assert_relative_eq!(robot.morphology().mass(), 7.0, max_relative = 1e-5);
            assert_relative_eq!(robot.morphology().power(), 50.0, max_relative = 1e-5);
        }
    }
}

#[test]
fn a_design_is_read_however_it_is_spaced_and_is_written_one_way() {
    let written = "C(r: H+ B-(l: B45, t: H180 H), l: B B(u: H))";
    for typed in [
        written,
        "c ( l:b b(U:h),r:H90B-90( t: H -180 h, l: B+45 ) )",
        "C(l: B(f: B(u: H)), r: H+ B−(l: B45, t: H180 H))",
    ] {
        assert_eq!(Plan::of_design(typed).unwrap().to_string(), written);
    }
}

#[test]
fn what_cannot_be_built_is_refused_with_the_reason() {
    let long = format!("C{}", " H".repeat(100));
    for (design, words) in [
        ("geko", "did you mean \"gecko\""),
        ("gecko_v1", "kit = \"v1\""),
        ("H B", "begins with its core"),
        ("C H(l: B)", "after 8 characters of the design: a hinge has no left slot"),
        ("C(f: H, f: B)", "the front of this core has two modules"),
        ("C(f: H", "a closing bracket must come next"),
        ("C H30", "a multiple of 45"),
        ("C H) B", "')' is out of place"),
        ("C B B", "no hinge"),
        ("C(f: B(l: B(l: B H)), l: B B)", "are inside each other"),
        (&long, "at most 100 modules"),
    ] {
        let message = refusal(body(design, json!({})));
        assert!(message.contains(words), "{design}: {message}");
    }
    assert!(refusal(body("gecko", json!({ "encoding": "cppn" }))).contains("encoding has no effect"));
    assert!(refusal(body("gecko", json!({ "kit": "ariel", "budget": true }))).contains("a top speed"));
    assert!(
        refusal(body("gecko", json!({ "like_revolve2": true, "budget": true })))
            .contains("with like_revolve2")
    );
    assert!(refusal(json!({ "kind": "modular", "rewritings": 5 })).contains("rewritings has no effect"));
    assert!(refusal(json!({ "kind": "modular", "most_modules": 3 })).contains("least_modules (6) is more"));
}
