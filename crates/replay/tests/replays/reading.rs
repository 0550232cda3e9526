//! A sound log is read with its quirks, and a broken one is refused with the place of its fault.

use std::path::Path;

use base::Seed;
use rabbitstew_replay::{gltf, review};
use serde_json::Value;

use crate::read;

fn cases() -> Vec<Value> {
    serde_json::from_str(include_str!("../logs.json")).unwrap()
}

#[test]
fn each_case_gives_its_warnings_or_its_fault() {
    for case in cases() {
        match (read(case["log"].as_str().unwrap()), case["fault"].as_str()) {
            (Err(fault), Some(words)) => assert!(fault.message.contains(words), "{case}\n{fault:?}"),
            (Ok((_, warnings)), None) => {
                let expected = case["warnings"].as_array().unwrap();
                assert_eq!(warnings.len(), expected.len(), "{case}\n{warnings:?}");
                for (warning, words) in warnings.iter().zip(expected) {
                    assert!(warning.contains(words.as_str().unwrap()), "{case}\n{warning}");
                }
            }
            (other, _) => panic!("{case}\n{other:?}"),
        }
    }
}

#[test]
fn a_syntax_error_has_its_line_in_the_whole_file() {
    let fault = read("Simulating\n{\"frames\": [\n{},\n{\"a\": oops}]}").unwrap_err();
    assert_eq!(fault.line, Some(4));
}

#[test]
fn a_log_past_a_limit_is_refused() {
    let log = |objects: usize, frames: usize| {
        let objects: Vec<_> = (0..objects).map(|it| format!(r#"{{"name":"{it}","mesh":"cube"}}"#)).collect();
        format!(
            r#"{{"timeStep":1,"objects":[{}],"frames":[{}]}}"#,
            objects.join(","),
            vec!["{}"; frames].join(",")
        )
    };
    assert!(read(&log(20_000, 1_000_000)).is_ok());
    assert!(read(&log(20_001, 1)).unwrap_err().message.contains("the limit is 20000"));
    assert!(read(&log(1, 1_000_001)).unwrap_err().message.contains("the limit is 1000000"));
}

#[test]
fn no_damage_to_a_log_causes_a_panic_or_a_message_of_two_lines() {
    let mut stream = Seed::new(3).stream();
    for case in cases().iter().cycle().take(5000).filter(|case| case["log"] != "") {
        let mut text = case["log"].as_str().unwrap().to_owned();
        let at = stream.below(text.len());
        text.replace_range(at..=at, ["", "é", "\n", "\\n", "\"", "[", "}", "-", "9e9"][stream.below(9)]);
        match read(&text) {
            Ok((log, _)) => {
                assert!(
                    gltf::Gltf::from(&log).binary().starts_with(b"glTF") && read(&log.write()).is_ok(),
                    "{text}"
                )
            }
            Err(fault) => assert!(!fault.message.contains('\n'), "{text}"),
        }
    }
}

#[test]
fn the_published_schema_is_up_to_date() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/log.schema.json");
    let text = format!("{:#}\n", review::schema());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == text, "it is stale; run this test with UPDATE_DOCS=1");
}

#[test]
fn a_number_that_would_overflow_is_refused_where_it_stands() {
    let log = |score: &str, value: &str| {
        let signal = format!(r#"{{"name":"x","unit":"m","values":[0,{value}]}}"#);
        let notes = format!(r#"{{"contestants":[{{"name":"a","score":{score},"signals":[{signal}]}}]}}"#);
        let objects = r#"[{"name":"a","mesh":"cube"}]"#;
        crate::read(&format!(
            r#"{{"timeStep":1,"rabbitstew":{notes},"objects":{objects},"frames":[{{}},{{}}]}}"#
        ))
    };
    assert_eq!(
        log("1", "-1e39").unwrap_err().message,
        "rabbitstew.contestants[0].signals[0].values[1]: this number is past the limit of 3.4e38"
    );
    // A score has double precision.
    assert!(crate::read(&log("1e39", "3e38").unwrap().0.write()).is_ok());
}
