//! An animator's way from a goal to a file. `tests/test_blender.py` opens those files.

use serde_json::Value;

use crate::desk::Desk;

const CHAIN: &str = r#"
analysis = { trials = 1, audit = false }
records.snapshot_every = 1
populations.a = { size = 8, body.kind = "arm", brain.kind = "program", search.kind = "afpo" }

[world]
kind = "chain"
seconds = 0.4
goals = [
    { goal = "reach", targets = [[0.4, 0, 1.2]], generations = 3, style = { rest = 0.1, full_generation = 1 } },
    { goal = "reach", targets = [[0, -0.4, 1.2]], generations = 2, part = "forearm" },
    { goal = "reach", targets = [[0.3, 0.2, 1.5]] },
]
"#;

const SKELETON: &str = "HIERARCHY\nROOT Hüfte\n{\nOFFSET 0 5 0\nCHANNELS 0\nJOINT Arm\n{\nOFFSET 0 10 0
CHANNELS 3 Xrotation Yrotation Zrotation\nEnd Site\n{\nOFFSET 4 0 0\n}\n}\n}\nMOTION\nFrames: 1\nFrame Time: 0.1\n0 0 20\n";

const OWN: &str = r#"
generations = 1
world = { kind = "reach", seconds = 0.5 }
analysis = { trials = 1, audit = false }
populations.a = { size = 4, body = { kind = "figure", path = "hero.bvh" }, brain.kind = "program" }
"#;

#[test]
fn the_arm_of_the_paper_touches_its_target() {
    let desk = Desk::new();
    desk.ok("run arm --out r --replicates 3 --set analysis.audit=false");
    assert!(desk.numbers("r/outcomes.csv", "miss").iter().filter(|&&miss| miss < 0.02).count() >= 2);
    assert_eq!(desk.numbers("r/outcomes.csv", "evaluations"), [2000.0; 3]);
}

#[test]
fn each_motion_of_a_chain_follows_on_the_best_of_the_last_whatever_the_search_and_however_it_is_resumed() {
    let desk = Desk::new();
    desk.write("s.toml", CHAIN);
    for parts in [
        "search.kind=afpo",
        "search.kind=tournament",
        "search.kind=cma-es --set populations.a.brain.kind=dense",
    ] {
        for generations in [6, 8] {
            desk.runs_alike_when_resumed(&format!("run s.toml --set populations.a.{parts}"), generations);
        }
        let motions = |generation: u32| -> Vec<Vec<Value>> {
            let all = desk.json(&format!("whole/snapshots/a-r1-g000{generation}.json"))["individuals"].take();
            all.as_array()
                .unwrap()
                .iter()
                .map(|it| it["genome"]["motions"].as_array().unwrap().clone())
                .collect()
        };
        for (generation, before, count) in [(4, 3, 2), (5, 3, 2), (6, 5, 3), (8, 5, 3)] {
            let (all, best) = (motions(generation), &motions(before)[0]);
            assert!(all.iter().all(|it| it.len() == count && it.starts_with(best)), "{parts}, {generation}");
            assert!(all.iter().any(|it| it != &all[0]));
        }
    }
}

#[test]
fn a_later_motion_begins_in_the_very_state_in_which_the_last_ended_and_no_joint_jumps() {
    let desk = Desk::new();
    desk.write("s.toml", CHAIN);
    let trace = |generations: u32| {
        let warnings = desk.ok(&format!("run s.toml --out r --generations {generations}")).err;
        assert_eq!(warnings.contains("goal 2 begins to evolve in generation 4"), generations < 4);
        desk.ok("export r/champions/a-r1.json -o t.csv");
        desk.table("t.csv")
    };
    let (first, whole) = (trace(3), trace(7));
    assert!(first.len() == 81 && whole.len() == 241 && whole.starts_with(&first));
    for column in whole[0].keys().filter(|name| name.ends_with(".position")) {
        let [angles, rates] =
            [column, &column.replace("position", "rate")].map(|it| desk.numbers("t.csv", it));
        // Where motions meet, as anywhere, a joint moves just as far as its speed takes it.
        assert!(
            [81, 161].iter().all(|&at| (angles[at] - angles[at - 1] - 0.005 * rates[at]).abs() < 1e-4),
            "{column}"
        );
    }
}

#[test]
fn a_motion_keeps_the_names_and_offsets_of_its_skeleton_and_can_be_the_next_one() {
    let desk = Desk::new();
    desk.write("s.toml", OWN);
    desk.write("hero.bvh", SKELETON.replace('\n', "\r\n"));
    desk.runs_alike_when_resumed("run s.toml", 2);
    desk.refuses("export whole/champions/a-r1.json -o hero.bvh", "would be lost");
    std::fs::remove_file(desk.path("hero.bvh")).unwrap();
    desk.ok("export whole/champions/a-r1.json -o hero.bvh --fps 24");
    let motion = desk.read("hero.bvh");
    for words in [
        "ROOT Hüfte",
        "JOINT Arm",
        "OFFSET 0 5 0",
        "OFFSET 0 10 0",
        "OFFSET 4 0 0",
        "Frames: 13",
        "Time: 0.041666667",
    ] {
        assert!(motion.contains(words), "{words} in {motion}");
    }
    assert!(motion.lines().rev().nth(12).unwrap().ends_with(" 20 0 0"), "{motion}");
    desk.ok("run s.toml --out again");
    desk.ok("export again/champions/a-r1.json -o hero.bvh");
}

#[test]
fn the_champion_of_one_goal_can_found_a_chain_and_an_anchored_figure_comes_back_from_mjcf() {
    let desk = Desk::new();
    desk.write("s.toml", CHAIN);
    desk.ok("run s.toml --out one --generations 1 --set world={kind='reach',seconds=0.1} --set populations.a.body={kind='humanoid',anchored=true}");
    desk.ok("export one/champions/a-r1.json -o body.xml");
    desk.ok("simulate body.xml --seconds 0.1");
    desk.ok("run s.toml --out chain --generations 1 --set populations.a.body.kind=humanoid --set world.goals.1.part=head --set populations.a.founders=[one/champions/a-r1.json]");
    let founded = desk.json("chain/snapshots/a-r1-g0001.json")["individuals"].take();
    let genome = desk.json("one/champions/a-r1.json")["genome"].take();
    assert!(founded.as_array().unwrap().iter().any(|it| it["genome"]["motions"][0] == genome));
}

#[test]
fn what_does_not_fit_is_refused_with_the_reason() {
    let desk = Desk::new();
    desk.write("s.toml", OWN);
    desk.write("chain.toml", CHAIN);
    desk.write("hero.bvh", SKELETON);
    desk.write("cut.bvh", &SKELETON[..40]);
    desk.write("typo.toml", "[bones.a]\ntip = [0, 0, 1]\njiont = { x = [-1, 1] }\n");
    desk.ok("run s.toml --out r");
    for (line, words) in [
        ("run s.toml --set world.part=Arms", "has no part \"Arms\"; did you mean \"Arm\"?"),
        ("run s.toml --set world.end_pose.Arm=[1]", "an angle for each axis that moves: 3, not 1"),
        ("run s.toml --set populations.a.body.kind=file", "use kind = \"figure\""),
        ("run s.toml --set populations.a.body.path=cut.bvh", "cut.bvh:5: expected"),
        ("run s.toml --set populations.a.body.path=typo.toml", "typo.toml:3: unknown key \"jiont\""),
        ("run chain.toml --set populations.a.body.kind=graph", "the motions of a chain need one body"),
        ("run s.toml --set world.kind=hop", "nothing can move \"Hüfte\" to its target; set anchored = false"),
        (
            "run humanoid --set world.part=left-foot --set populations.humanoid.body.anchored=true",
            "drive a bone that it hangs from",
        ),
        ("run humanoid --set populations.humanoid.body.joints.head.x=[0,9]", "add it to driven"),
        ("run lamp --set budget.target=-0.1", "could be met before the task is at its hardest"),
        ("run lamp --set populations.lamp.search={kind='nsga2'}", "any style full_generation = 1"),
        ("run chain.toml --set budget.target=0", "would end a chain"),
        (
            "run chain.toml --set populations.a.body.kind=lamp",
            "chain.toml:11: the body has no part \"forearm\"",
        ),
        ("export r/replays/a-r1-g0001.json -o x.bvh", "is a replay, which has no bones"),
        ("export r/champions/a-r1.json -o x.csv --fps 30", "--fps is for"),
    ] {
        desk.refuses(line, words);
    }
}
