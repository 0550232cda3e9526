//! A study file is either understood whole, or refused with its line and the reason.

use config::{BuiltIn, Error};

use crate::study;

const SMALLEST: &str = "\
[world]
kind = 'contest'
[populations.a]
body = { kind = 'graph' }
brain = { kind = 'neural-graph' }
";

fn refusal(text: &str, changes: &[&str]) -> String {
    match study(text, changes) {
        Err(Error::Input(message)) => message,
        other => panic!("{text} {changes:?} gave {:?}", other.map(|study| study.to_toml())),
    }
}

#[test]
fn a_filled_in_study_reads_back_as_itself() {
    let objects = "[world.points]\n'a b' = [1, 2, 3]\n[[world.objects]]\nname = 'x\"y'\nsize = [1, 1, 1]\nposition = [0, 2]";
    for text in BuiltIn::ALL.iter().map(|study| study.text).chain([SMALLEST, &format!("{SMALLEST}{objects}")])
    {
        let filled = study(text, &[]).unwrap().to_toml();
        let defaults = if text.contains("rover") {
            ["timestep = 0.1", "radio_loss = "]
        } else if text.contains("evogym") {
            ["contact = ", "policy = true"]
        } else {
            ["gravity = ", "clock_period = "]
        };
        assert!(defaults.iter().all(|it| filled.contains(it)));
        assert_eq!(study(&filled, &[]).unwrap().to_toml(), filled);
    }
}

#[test]
fn every_mistyped_key_and_value_is_listed_at_once() {
    let text = "\
generatons = 40
[world]
kind = 'walk'
secnds = 4
friction = -1
objects = [{ name = 'box', size = [1, -1, 1], position = [2, 0] }]
[populations.'a/b']
body = { kind = 'grap', symmetric = false }
brain = { kind = 'neural-graph', foo = 1 }
size = 0
serch = { kind = 'sims' }
";
    let message = refusal(text, &["replicates=0"]);
    let places = Vec::from_iter(message.lines().map(|line| line.split(": ").next().unwrap()));
    let lines = [1, 4, 5, 6, 8, 9, 10, 11].map(|line| format!("s.toml:{line}"));
    assert_eq!(places[..8], lines, "{message}");
    assert!(places.len() == 9 && places[8].ends_with("replicates=0"), "{message}");
}

#[test]
fn one_slip_in_a_built_in_study_is_one_fault() {
    for BuiltIn { text, .. } in BuiltIn::ALL {
        let slips = [("kind = \"", "kind = \"x"), ("\nformat", "\nformats"), ("\nbody =", "\nbodie =")];
        for (right, wrong) in slips.into_iter().filter(|slip| text.contains(slip.0)) {
            let message = refusal(&text.replacen(right, wrong, 1), &[]);
            assert_eq!(message.lines().count(), 1, "{message}");
        }
    }
    assert_eq!(refusal(&format!("format = 3\nnovelty = 1\n{SMALLEST}"), &[]).lines().count(), 1);
}

#[test]
fn a_fault_is_named_with_its_line() {
    let with_world = |line: &str| SMALLEST.replace("[populations", &format!("{line}\n[populations"));
    let block = "[[world.objects]]\nname = 'block'\n";
    let cases = [
        (
            format!("{SMALLEST}search = {{ mutaton = 2 }}"),
            "s.toml:6: unknown key \"mutaton\"; did you mean \"mutation\"?",
        ),
        (format!("{SMALLEST}size = 0"), "s.toml:6: size must be from 1 to 100000, not 0"),
        (format!("{SMALLEST}size = 2.5"), "s.toml:6: size must be a whole number"),
        (format!("{SMALLEST}size = '60'"), "s.toml:6: size must be a number, without quotes"),
        (
            format!("{SMALLEST}search = 'sims'"),
            "s.toml:6: search must be a table, such as { kind = \"sims\" }",
        ),
        (
            format!("{SMALLEST}search = {{ crossover = 0.9 }}"),
            "s.toml:6: crossover (0.9) and grafting (0.3) add up",
        ),
        (format!("{SMALLEST}seed = 3"), "s.toml:6: unknown key \"seed\"; it belongs at the top of the file"),
        (format!("{SMALLEST}size = 3\nsize = 4"), "s.toml:7: duplicate key"),
        (format!("format = 3\nnovelty = 1\n{SMALLEST}"), "s.toml:1: format 3 needs a newer Rabbitstew"),
        (
            SMALLEST.replace("'contest'", "'contets'"),
            "s.toml:2: unknown kind of world \"contets\"; did you mean \"contest\"?",
        ),
        (SMALLEST.replace("'contest'", "“contest”"), "use straight quotes"),
        (SMALLEST.replace("kind = 'contest'", ""), "s.toml:1: world needs a kind"),
        (
            format!("{SMALLEST}search.kind = 'cma-es'"),
            "s.toml:6: cma-es needs a genome that is always as many numbers",
        ),
        (
            format!("{SMALLEST}search = {{ kind = 'afpo', elites = 60 }}"),
            "s.toml:6: 60 elites leave no place for a child",
        ),
        (format!("{SMALLEST}genome.kind = 'circular'"), "s.toml:6: "),
        (
            format!("{SMALLEST}search = {{ elites = 1 }}"),
            "s.toml:6: unknown key \"elites\" for a search of kind \"sims\"; it is a key of tournament",
        ),
        (
            with_world("terrain = { kind = 'ruogh' }"),
            "s.toml:3: unknown kind of terrain \"ruogh\"; did you mean \"rough\"?",
        ),
        (
            with_world("terrain = { kind = 'rough', hieght = 1 }"),
            "s.toml:3: unknown key \"hieght\"; did you mean \"height\"?",
        ),
        (with_world("fitness = 'share +'"), "s.toml:3: in fitness: "),
        (SMALLEST.replace("'graph' ", "'graph', joints = ['fixed'] "), "s.toml:4: with only fixed joints"),
        (
            SMALLEST.replace("'graph' ", "'graph', longest = 0.1 "),
            "s.toml:4: almost no random robot is valid",
        ),
        (
            SMALLEST.replace("'graph' ", "'graph', budget = false, mass = 3 "),
            "s.toml:4: mass has no effect unless budget is true",
        ),
        (
            SMALLEST.replace("'graph' ", "'graph', shapes = [] "),
            "s.toml:4: shapes must have 1 or more values",
        ),
        (
            SMALLEST.replace("'graph' ", "'graph', shapes = [\n'box',\n'spere'] "),
            "s.toml:6: a value in shapes cannot be \"spere\"; did",
        ),
        (
            SMALLEST.replace("'graph' ", "'graph', landmarks = ['taget'] "),
            "s.toml:4: the world has no landmark \"taget\"; did",
        ),
        (SMALLEST.replace("populations.a", "populations.'../=a'"), "s.toml:3: a population cannot be called"),
        (with_world("seconds = inf"), "s.toml:3: a number must be finite"),
        (
            with_world("timestep = 0.003"),
            "s.toml:3: control_period (0.02) must be a whole number of steps of 0.003 s",
        ),
        (
            with_world(&format!("{block}size = [1, 1]\nposition = [0, 0]")),
            "s.toml:5: the size of this shape is [length,",
        ),
        (
            with_world(&format!("{block}size = [1, 1, 1]\nposition = [2, 0]")),
            "s.toml:6: \"block\" is where a robot starts",
        ),
        (
            with_world(&format!("{block}size = [1, 1, 1]")),
            "s.toml:3: a value in objects needs the key \"position\"",
        ),
        (String::new(), "s.toml: the study needs the key \"world\""),
    ];
    for (text, wanted) in cases {
        let message = refusal(&text, &[]);
        assert!(message.contains(wanted) && message.lines().count() == 1, "wanted: {wanted}\ngot: {message}");
    }
}

#[test]
fn the_command_line_changes_keys_and_is_blamed_for_its_own_faults() {
    let changes = [
        "world.seconds=15",
        "populations.a.search.mutation = 2",
        "populations.a.body.shapes=[box,sphere]",
        "generations=1e2",
    ];
    let filled = study(SMALLEST, &changes).unwrap().to_toml();
    for line in ["seconds = 15.0", "mutation = 2.0", "shapes = [\"box\", \"sphere\"]", "generations = 100"] {
        assert!(filled.contains(line), "{line}");
    }
    for (change, wanted) in [
        ("world.secnds=3", "--set world.secnds=3: unknown key \"secnds\"; did you mean \"seconds\"?"),
        ("seconds=3", "--set seconds=3: unknown key \"seconds\"; it belongs in [world], as world.seconds"),
        (
            "populations.a.gravity=3",
            "--set populations.a.gravity=3: unknown key \"gravity\"; it belongs in [world], as world.gravity",
        ),
        ("wrld.seconds=3", "--set wrld.seconds=3: unknown key \"wrld\"; did you mean \"world\"?"),
        (
            "populations.b.size=3",
            "--set populations.b.size=3: there is no population \"b\"; the choices are a",
        ),
        ("populations.*.size=0", "--set populations.*.size=0: size must be from 1 to 100000, not 0"),
        ("world.kind.x=3", "--set world.kind.x=3: world.kind is not a table"),
    ] {
        assert_eq!(refusal(SMALLEST, &[change]), wanted);
    }
}

#[test]
fn a_star_on_the_command_line_stands_for_every_population() {
    let two = format!("{SMALLEST}[populations.b]\nbody.kind = 'pioneer'\nbrain.kind = 'dense'");
    let filled = |changes: &[&str]| study(&two, changes).unwrap().to_toml();
    assert_eq!(filled(&["populations.*.size=7"]), filled(&["populations.a.size=7", "populations.b.size=7"]));
}

#[test]
fn a_sweep_means_the_same_on_the_command_line_as_in_the_file() {
    for sweep in [
        "sweep.cases = [{ name = 'low', world.terrain = { kind = 'steps' }, populations.a.size = 9 }]",
        "sweep = { world.seconds = [2, 3] }",
    ] {
        let (typed, written) = (study(SMALLEST, &[sweep]), study(&format!("{sweep}\n{SMALLEST}"), &[]));
        assert_eq!(typed.unwrap().to_toml(), written.unwrap().to_toml());
    }
}
