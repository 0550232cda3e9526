//! Swarms go through the same commands as any other study.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use serde_json::Value;

use crate::desk::Desk;

const SHORT: &str = "--set analysis={trials=2,audit=false}";

#[test]
fn an_ecology_resumes_alike_and_its_rovers_get_better_at_finding_food() {
    let desk = Desk::new();
    desk.runs_alike_when_resumed(
        &format!("run ecology --set world.robots=60 --set world.seconds=100 {SHORT}"),
        6,
    );
    let left = desk.numbers("whole/generations.csv", "best_left");
    assert!(left[5] < 0.7 * left[0], "{left:?}");
    desk.refuses("audit whole/champions/grazers-r1.json", "is a whole community");
}

#[test]
fn a_scripts_numbers_evolve_and_a_large_swarm_is_the_same_on_any_threads() {
    let desk = Desk::new();
    let evolving = "--set populations.flock.size=4 --set populations.flock.brain.evolve.alignment=[0,3]";
    desk.runs_alike_when_resumed(
        &format!("run flock --set world.robots=1200 --set world.seconds=1.5 {evolving}"),
        4,
    );
    let (best, genes) = (
        desk.numbers("whole/generations.csv", "best"),
        &desk.json("whole/champions/flock-r1.json")["genome"],
    );
    assert!(best[3] > 0.3 && genes["units"][0][0].as_f64().unwrap() > 1.5, "{best:?} {genes}");
    desk.refuses("export whole/replays/flock-r1.json -o a.glb", "too many rovers");
}

/// 6 by 4 pixels: a black row at the top, and a red pixel at the lower left.
fn maze() -> Vec<u8> {
    let (mut pixels, mut file) = ([[255; 3]; 24], Vec::new());
    pixels[..6].fill([0; 3]);
    pixels[18] = [255, 0, 0];
    let mut encoder = png::Encoder::new(&mut file, 6, 4);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();
    file
}

#[test]
fn a_champion_carries_its_map_and_the_champions_in_its_groups() {
    let desk = Desk::new();
    let study = |world: &str| {
        let population = "populations.a = { size = 4, body = { kind = 'rover', sensors.ring.kind = 'locator' }, brain.kind = 'dense' }";
        format!(
            "generations = 2\nanalysis.trials = 1\n{population}\n[world]\nkind = 'flock'\nrobots = 1\nseconds = 3\n{world}"
        )
    };
    desk.write("first.toml", study(""));
    desk.ok("run first.toml");
    desk.write("é maze.png", maze());
    let map = "image = 'é maze.png'\nedges = 'walls'\nstart = 'light'\nlegend.'#ff0000'.light = 1";
    desk.write(
        "second.toml",
        study(&format!(
            "{map}\ngroups.old = {{ count = 2, champion = 'results/first/champions/a-r1.json' }}"
        )),
    );
    desk.ok("run second.toml");
    std::fs::remove_file(desk.path("é maze.png")).unwrap();
    std::fs::remove_dir_all(desk.path("results/first")).unwrap();

    desk.ok("run results/second/study.toml --out again");
    assert_eq!(desk.read("again/generations.csv"), desk.read("results/second/generations.csv"));
    desk.write("alone.json", desk.read("again/champions/a-r1.json"));
    assert_eq!(desk.ok("export alone.json -o paths.csv").err, "");
    let [x, y] = ["x", "y"].map(|it| desk.numbers("paths.csv", it));
    assert!(x.len() == 3 * 31 && x[0] < 1.0 && y[0] < 1.0 && y.iter().all(|&it| it < 3.0));

    assert!(desk.ok("audit alone.json").out.contains("  ring "));
    desk.ok("export alone.json -o a.glb");
    for format in ["xml", "urdf", "bvh"] {
        desk.refuses(&format!("export alone.json -o a.{format}"), "has no rigid parts");
    }
    desk.refuses("drive second.toml", "cannot be read");
    desk.refuses("drive flock", "`watch` shows it live");
    desk.refuses("watch walk", "is for the worlds of swarms");
}

#[test]
fn a_swarm_that_is_watched_to_its_end_has_its_studys_score() {
    let (desk, study) = (Desk::new(), "flock --set world.seconds=2 --set world.robots=50");
    desk.ok(&format!("run {study}"));
    let mut server = desk
        .command(&format!("watch {study} --no-open"))
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let address = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let (host, token) = address.trim_start_matches("http://").trim_end_matches('/').split_once('/').unwrap();
    let post = |token: &str, body: &str| {
        let (mut stream, mut answer) = (TcpStream::connect(host).unwrap(), String::new());
        let headers = format!("Host: {host}\r\nContent-Length: {}", body.len());
        let action = if body.is_empty() { "start" } else { "step" };
        write!(stream, "POST /{token}/tabs/1/{action} HTTP/1.0\r\n{headers}\r\n\r\n{body}").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer.split_once("\r\n\r\n").unwrap().1.to_owned()
    };
    post(token, "");
    let step = r#"{"seconds":0.25,"chosen":7}"#;
    let (refusals, mut answers) =
        ([post("none", step), post(token, r#"{"seconds":99}"#)], (0..30).map(|_| post(token, step)));
    let last =
        answers.find_map(|it| serde_json::from_str::<Value>(&it).ok().filter(|it| it["ending"].is_string()));
    server.kill().and(server.wait()).unwrap();

    assert!(refusals[0].contains("the whole address") && refusals[1].contains("from 0 to 5 seconds"));
    assert_eq!(last.unwrap()["measures"], desk.json("results/flock/champions/flock-r1.json")["measures"]);
}
