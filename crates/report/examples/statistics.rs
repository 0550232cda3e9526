//! Lets `tests/test_statistics.py` hold our statistics against SciPy. Each line of input is a JSON object that names a
//! function, and each line of output is its result.

use rabbitstew_report::statistics::*;
use serde::Deserialize;
use serde_json::json;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Question {
    MannWhitney(Vec<f64>, Vec<f64>),
    SignFlip(Vec<f64>),
    Holm(Vec<f64>),
    Median(Vec<f64>),
    Ratings(usize, Vec<([usize; 2], [f64; 2])>),
}

fn main() {
    for line in std::io::stdin().lines() {
        let answer =
            match serde_json::from_str(&line.expect("input is text")).expect("each line is a question") {
                Question::MannWhitney(a, b) => {
                    json!([mann_whitney(&a, &b), a12(&a, &b), can_mann_whitney_decide(a.len(), b.len(), 1)])
                }
                Question::SignFlip(values) => json!(sign_flip(&values)),
                Question::Holm(ps) => json!(holm(&ps)),
                Question::Median(values) => {
                    let Estimate { median, interval } = Estimate::of(&values);
                    json!([median, interval])
                }
                Question::Ratings(players, games) => {
                    let contests: Vec<Contest> =
                        games.into_iter().map(|(players, wins)| Contest { players, wins }).collect();
                    json!([bradley_terry(players, &contests), cyclic_triples(players, &contests)])
                }
            };
        println!("{answer}");
    }
}
