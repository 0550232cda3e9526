//! Kinds, choices and the names of built-in studies are read in any letter case, and make the very same study.

use crate::desk::Desk;

/// Every word in angle brackets is a kind or a choice. The other capitals are the user's own.
const SWEPT: &str = r#"
generations = 2
analysis = { trials = 1, audit = false }
champions.replays = "<none>"
changes = [{ generation = 2, population = "Worms", search = { kind = "<sims>", mutation = 2 } }]

[world]
kind = "<walk>"
seconds = 0.2
objects = [{ name = "Box", shape = "<box>", size = [0.1, 0.1, 0.1], position = [3, 3] }]

[populations.Worms]
size = 3
body = { kind = "<caterpillar>", sensors = ["<joint-angle>", "<clock>"] }
brain = { kind = "<recurrent>" }
genome = { kind = "<direct>" }

[sweep]
"populations.*.brain" = [{ kind = "<recurrent>" }, { kind = "<dense>" }]
world.combine = ["<mean>", "<worst>"]
cases = [{ name = "Walk", "world.terrain.kind" = "<flat>" }]
exclude = [{ "world.combine" = "<worst>", "populations.*.brain" = "<dense>" }]
"#;

/// A world's own group has kinds that the schema of a study does not describe.
const SWARM: &str = r#"
generations = 1
analysis = { trials = 1, audit = false }
populations.pack = { body.kind = "<rover>", brain.kind = "<scripted>" }
sweep."world.groups.prey.brain.script.kind" = ["<prey>", "<wanderer>"]

[world]
kind = "<hunt>"
seconds = 0.5
edges = "<torus>"
groups.prey.body.kind = "<rover>"
"#;

fn spelt(template: &str, spell: fn(&str) -> String) -> String {
    let parts = template.split(['<', '>']).enumerate();
    parts.map(|(index, part)| if index % 2 == 1 { spell(part) } else { part.to_owned() }).collect()
}

#[test]
fn capitals_in_kinds_and_choices_leave_the_same_files() {
    for (template, change, own) in [
        (SWEPT, "populations.Worms.search.kind=<sims>", "name = \"Box\""),
        (SWARM, "world.groups.prey.brain.kind=<scripted>", "\"wanderer\""),
    ] {
        let [lower, upper] = [str::to_lowercase, str::to_uppercase].map(|spell| {
            let desk = Desk::new();
            desk.write("s.toml", spelt(template, spell));
            desk.ok(&format!("run s.toml --out out --set {}", spelt(change, spell)));
            assert!(desk.read("out/study.toml").contains(own));
            desk.results("out")
        });
        assert_eq!(Vec::from_iter(lower.keys()), Vec::from_iter(upper.keys()));
        assert!(lower == upper, "{template}");
    }
}

#[test]
fn a_sweep_cannot_have_one_choice_in_two_spellings() {
    Desk::new().refuses("check ball --set sweep.world.combine=[mean,Mean]", "has the value \"mean\" twice");
}

#[test]
fn a_word_that_is_no_choice_is_refused_as_it_was_typed() {
    Desk::new().refuses("check ball --set world.kind=Wolk", "\"Wolk\"; did you mean \"walk\"?");
}

#[test]
fn a_body_file_has_its_choices_read_likewise() {
    let [lower, upper] = [str::to_lowercase, str::to_uppercase].map(|spell| {
        let desk = Desk::new();
        desk.write("b.toml", spelt("motor = '<position>'\nnodes.a = { shape = '<sphere>', size = [0.1], connections = [{ to = 'b' }] }\nnodes.b.size = [0.1, 0.1, 0.1]", spell));
        desk.ok("run ball --generations 1 --out out --set world={kind='walk',seconds=0.1} --set analysis.audit=false \
            --set populations={a={size=2,body={kind='file',path='b.toml'},brain={kind='recurrent'}}}");
        desk.read("out/study.toml")
    });
    assert_eq!(lower, upper);
}

#[test]
fn a_built_in_study_is_found_in_any_case_unless_a_file_has_that_spelling() {
    let desk = Desk::new();
    assert!(desk.ok("check FLOCK --set world.seconds=0.1").out.starts_with("flock is valid"));
    assert!(desk.ok("init Hunt").out.contains("a copy of `hunt`"));
    assert!(desk.ok("init Flock --from Route").out.contains("a copy of `route`"));
    assert!(desk.ok("check Flock --set world.seconds=0.1").out.starts_with("Flock is valid"));
}
