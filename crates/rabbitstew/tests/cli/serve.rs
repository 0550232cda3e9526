//! The simulation server scores as a study does, and no client can trouble another.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::desk::Desk;

const STUDY: &str = "arm --set budget.evaluations=200 --set world.spread=0.1 --set analysis.audit=false";
const LIMP: &str = "0 0 0 0 0 0 0";

struct Server(Child, String);

impl Server {
    fn start(desk: &Desk, study: &str) -> Self {
        let mut command = desk.command(&format!("serve {study} --port 0"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        assert!(address.starts_with("127.0.0.1:"));
        Self(child, address)
    }

    fn client(&self) -> Client {
        Client(BufReader::new(TcpStream::connect(&self.1).unwrap()))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

struct Client(BufReader<TcpStream>);

impl Client {
    fn hear(&mut self) -> String {
        let mut line = String::new();
        self.0.read_line(&mut line).unwrap();
        line.trim_end().to_owned()
    }

    fn ask(&mut self, line: impl AsRef<[u8]>) -> String {
        self.0.get_mut().write_all(&[line.as_ref(), b"\r\n"].concat()).unwrap();
        self.hear()
    }
}

#[test]
fn a_genome_earns_the_score_that_its_study_gave_it_as_json_or_as_trees() {
    let desk = Desk::new();
    desk.ok(&format!("run {STUDY} --out r --replicates 2"));
    let server = Server::start(&desk, STUDY);
    let mut client = server.client();
    for replicate in [1, 2] {
        let champion = desk.json(&format!("r/champions/arm-r{replicate}.json"));
        let trees: Vec<String> = serde_json::from_value(champion["genome"]["trees"].clone()).unwrap();
        assert_eq!(client.ask(format!("starts {replicate}")), "ok");
        for line in
            [champion["genome"].to_string(), trees.join(" "), format!("({})", trees.join(" ").to_uppercase())]
        {
            assert_eq!(client.ask(&line).parse::<f64>().ok(), champion["score"].as_f64(), "{line}");
        }
    }
    desk.write("mine.json", client.ask(format!("champion {LIMP}")));
    assert_eq!(desk.json("mine.json")["score"].as_f64(), client.ask(LIMP).parse().ok());
    assert_eq!(desk.ok("export mine.json -o mine.bvh").err, "");
}

#[test]
fn any_kind_of_genome_is_taken_as_json() {
    let desk = Desk::new();
    for study in ["walk", "contest --population conventional", "chain"] {
        let server = Server::start(&desk, study);
        let mut client = server.client();
        let description: Value = serde_json::from_str(&client.ask("describe")).unwrap();
        assert!(client.ask(description["genome"].to_string()).parse::<f64>().is_ok());
        let words = if study == "chain" { "3 trees for each of 3 motions, not 6" } else { "not trees" };
        assert!(client.ask("0 0 0 t t t").contains(words));
        assert_eq!(client.ask("t ".repeat(9)).parse::<f64>().is_ok(), study == "chain");
    }
}

#[test]
fn malformed_deep_and_endless_lines_get_errors_while_another_client_carries_on() {
    let desk = Desk::new();
    let server = Server::start(&desk, STUDY);
    let (mut steady, mut careless, mut silent) = (server.client(), server.client(), server.client());
    silent.0.get_mut().write_all(b"(+ 1").unwrap();
    let score = steady.ask(LIMP);
    assert!(score.parse::<f64>().is_ok());
    for (line, words) in [
        (b"(+ 1".to_vec(), "is missing"),
        (b"1 2".to_vec(), "a tree for each effector: 7, not 2"),
        (b"".to_vec(), "the line is empty"),
        (b"\xff\x00".to_vec(), "not UTF-8"),
        (b"starts x".to_vec(), "takes a whole number"),
        (b"{\"trees\": [\"(+\\n\"], \"a\\nb\": 1}".to_vec(), "is missing"),
        ("(sin ".repeat(100_000).into(), "nests more than 100 deep"),
        ("{\"a\":".repeat(100_000).into(), "recursion limit"),
    ] {
        let answer = careless.ask(line);
        assert!(answer.starts_with("error: ") && answer.contains(words), "{answer}");
        assert_eq!([careless.ask(LIMP), steady.ask(LIMP)], [score.clone(), score.clone()]);
    }
    let mut writer = careless.0.get_ref().try_clone().unwrap();
    let endless = std::thread::spawn(move || while writer.write_all(&[b'1'; 4096]).is_ok() {});
    assert!(careless.hear().starts_with("error: a line has at most"));
    assert_eq!(steady.ask(LIMP), score);
    endless.join().unwrap();
    assert!(silent.ask(" 2) 0 0 0 0 0 0").parse::<f64>().is_ok());
}
