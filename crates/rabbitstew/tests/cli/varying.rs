//! Settings that are drawn again for each start, or that change over the generations.

use crate::desk::Desk;

/// A ball, and a world whose keys each test adds. Its measures show what was drawn.
fn study(world: &str, population: &str) -> String {
    format!(
        "generations = 6\nanalysis = {{ trials = 4, audit = false }}\n\
         [world]\nkind = 'arena'\nseconds = 0.4\n{world}\n\
         [populations.a]\nsize = 4\nbrain.kind = 'dense'\nbody.kind = 'ball'\n{population}"
    )
}

fn scores(desk: &Desk, flags: &str) -> Vec<f64> {
    let reply = desk.ok(&format!("evaluate out/champions/a-r1.json --json {flags}"));
    let rows: serde_json::Value = serde_json::from_str(&reply.out).unwrap();
    serde_json::from_value(rows[0]["scores"].clone()).unwrap()
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

#[test]
fn draws_have_the_moments_of_their_distributions_and_are_independent() {
    let desk = Desk::new();
    let points = "points.p = [{ uniform = [2, 5] }, { choice = [-1, 1, 6] }, { uniform = [2, 5] }]";
    desk.write("s.toml", study(points, ""));
    desk.ok("run s.toml --out out");
    let [x, y, z] =
        ["x", "y", "z"].map(|it| scores(&desk, &format!("--trials 1500 --set world.fitness=p.{it}")));
    assert!(x.iter().all(|it| (2.0..=5.0).contains(it)) && y.iter().all(|it| [-1.0, 1.0, 6.0].contains(it)));
    assert!((mean(x.iter().copied()) - 3.5).abs() < 0.07 && (mean(y.iter().copied()) - 2.0).abs() < 0.25);
    assert!((mean(x.iter().map(|it| (it - 3.5) * (it - 3.5))) - 0.75).abs() < 0.06);
    assert!(mean(x.iter().zip(&z).map(|(x, z)| (x - 3.5) * (z - 3.5))).abs() < 0.06);
}

#[test]
fn a_random_world_and_body_give_the_same_bytes_on_any_threads_and_after_a_resume() {
    let desk = Desk::new();
    let world = "starts = 2\nfriction = { uniform = [0.2, 1] }\nfitness = '-distance(robot, box)'\n\
        terrain = { kind = 'obstacles', count = 5, clearing = 3, landscape = { uniform = [1, 1000] } }\n\
        objects = [{ name = 'box', size = [0.3, 0.3, 0.3], position = [{ uniform = [1, 2] }, 0] }]";
    let population = "body.mass = { choice = [1, 2] }\n[tests.icy]\nworld.friction = 0.05";
    desk.write("s.toml", study(world, population));
    desk.runs_alike_when_resumed("run s.toml --set analysis.audit=true", 6);
    assert!(desk.read("whole/study.toml").contains("uniform = [0.2, 1]"));
    desk.ok("run whole/study.toml --out again");
    assert_eq!(desk.read("again/tests.csv"), desk.read("whole/tests.csv"));
}

#[test]
fn a_drawn_mass_accelerates_as_its_closed_form_says() {
    let desk = Desk::new();
    let world = "motor_variation = 0\nrolling_friction = 0\nheading_degrees = 0\nfitness = 'robot.speed'";
    desk.write("s.toml", study(world, "body.sensors = []"));
    desk.ok("run s.toml --out out");
    let [usual, drawn] =
        ["", "--set body.mass={choice=[1,4]}"].map(|flags| scores(&desk, &format!("--trials 30 {flags}")));
    let mut ratios =
        Vec::from_iter(usual.iter().zip(drawn).map(|(usual, drawn)| (100.0 * usual / drawn).round()));
    ratios.sort_by(f64::total_cmp);
    ratios.dedup();
    assert_eq!(ratios, [100.0, 400.0]);
}

#[test]
fn a_curriculum_changes_numbers_evenly_and_anything_else_at_once() {
    let desk = Desk::new();
    let world = "points.p = [{ from = 1, to = 4, generations = [2, 5] }, { from = 0, to = { uniform = [-9, 9] }, generations = [3, 6] }, 0]\n\
        measures = { x = 'p.x', y = 'abs(p.y)' }";
    desk.write("s.toml", study(world, "cut = { from = [], to = ['ball.thrust'], generation = 4 }"));
    desk.ok("run s.toml --out out");
    assert_eq!(desk.numbers("out/generations.csv", "mean_x"), [1.0, 1.0, 2.0, 3.0, 4.0, 4.0]);
    let widths = desk.numbers("out/generations.csv", "mean_y");
    assert!(widths[..3] == [0.0; 3] && widths[3] > 0.0 && widths[3] <= 3.0, "{widths:?}");
    let efforts = desk.numbers("out/generations.csv", "mean_effort");
    assert!(efforts[2] > 0.0 && efforts[3..] == [0.0; 3], "{efforts:?}");
    assert_eq!(desk.numbers("out/outcomes.csv", "x"), [4.0]);
}

#[test]
fn a_range_can_be_a_level_of_a_sweep() {
    let desk = Desk::new();
    let cases =
        "[[sweep.cases]]\nname = 'one'\n[[sweep.cases]]\nname = 'many'\nworld.gravity = { uniform = [1, 2] }";
    desk.write("s.toml", study("gravity = 5", cases));
    desk.ok("run s.toml --out out");
    desk.ok("run out/study.toml --out again");
    assert_eq!(desk.read("again/outcomes.csv"), desk.read("out/outcomes.csv"));
    assert_eq!(desk.json("out/champions/many+a-r1.json")["world"]["gravity"]["uniform"][1], 2);
}

#[test]
fn a_bad_range_is_refused_with_its_line() {
    let desk = Desk::new();
    let boxes = "objects = [{ name = 'a', size = [1, 1, 1], position = [3, 0] },\n\
        { name = 'b', size = [1, 1, 1], position = [{ uniform = [3.99, 9] }, 0] }]";
    for (world, population, words) in [
        (boxes, "", "s.toml:7: \"b\" is inside \"a\", when world.objects.1.position.0 = 3.99"),
        ("friction = { uniform = [1, 11] }", "", "s.toml:6: friction must be from 0 to 10, not"),
        ("friction = { uniform = [1, 0] }", "", "s.toml:6: the lower end of a range comes first"),
        ("friction = { normal = [1, 0] }", "", "s.toml:6: a setting that varies is"),
        ("friction = { choice = [] }", "", "a choice is a list"),
        ("friction = { choice = [1, 'ice'] }", "", "must be a number"),
        ("friction = { from = 1, to = 2, generations = [5, 5] }", "", "in rising order"),
        ("starts = { uniform = [1, 2.5] }", "", "must be too"),
        ("starts = { uniform = [1, 4] }", "", "the number of starts must be the same in every trial"),
        ("", "search = { kind = 'tournament', elites = { choice = [1, 2] } }", "use a [sweep]"),
        ("", "cut = ['ball.thrust.w']", "the robot has no sensor or motor"),
        ("gravity = { from = 1, to = 2, generation = 3 }", "search.kind = 'afpo'", "nothing may change over"),
    ] {
        desk.write("s.toml", study(world, population));
        desk.refuses("run s.toml", words);
    }
    for (body, words) in [
        ("kind='caterpillar',parts={uniform=[3,5]}", "the same sensors and motors"),
        ("kind='graph',power={uniform=[30,50]}", "this body evolves"),
    ] {
        desk.write("s.toml", study("", ""));
        desk.refuses(&format!("run s.toml --set populations.a.body={{{body}}}"), words);
    }
}
