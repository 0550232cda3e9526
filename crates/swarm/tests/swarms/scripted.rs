//! A script that is given no numbers has those that the reference page says.

use serde_json::json;

#[test]
fn each_scripts_defaults_are_those_of_its_schema() {
    let kinds = || rabbitstew_swarm::with_scripted(Default::default());
    let schema = kinds().schema().clone();
    let (_, scripted) = base::schema::kinds(&schema).find(|kind| kind.0 == "scripted").unwrap();
    let mut paces = Vec::new();
    for (name, rules) in base::schema::kinds(&scripted["properties"]["script"]) {
        let filled =
            kinds().build(&json!({ "kind": "scripted", "script": { "kind": name } })).unwrap().settings;
        for (key, value) in filled["script"].as_object().unwrap().iter().filter(|it| it.0 != "kind") {
            assert_eq!(*value, rules["properties"][key]["default"], "{name}.{key}");
        }
        paces.extend(Some((name, filled["script"]["pace"].clone())).filter(|it| it.1 != 1.0));
    }
    assert_eq!(paces, [("prey", json!(0.15)), ("assembly", json!(0.0))]);
}
