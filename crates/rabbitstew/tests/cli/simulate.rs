//! `simulate` reports, obeys and records as documented.

use serde_json::{Value, json};

use crate::desk::Desk;
use crate::export::assert_opens_in_review;

/// A cart of 2 kg on a rail along X, with two motors.
fn with_cart() -> Desk {
    let desk = Desk::new();
    desk.write(
        "cart.xml",
        "<mujoco><option timestep='0.001'/><worldbody><geom type='box' size='1 1 0.1' pos='0 0 -1'/>
           <body name='the cart' pos='0 0 1' quat='0 0 0 1'><joint name='rail' type='slide' axis='-1 0 0'/>
             <geom type='capsule' size='0.1 0.2' pos='0 0.5 0' mass='2'/></body></worldbody>
         <actuator><motor name='push' joint='rail' gear='4'/><motor name='spare' joint='rail'/></actuator></mujoco>",
    );
    desk
}

fn report(desk: &Desk, flags: &str) -> Value {
    serde_json::from_str(&desk.ok(&format!("simulate cart.xml --json {flags}")).out).unwrap()
}

#[test]
fn zero_seconds_reports_the_scene_as_it_starts() {
    let body = json!({ "name": "the cart", "mass": 2.0, "position": [0.0, -0.5, 1.0], "orientation": [0.0, 0.0, 0.0, 1.0] });
    let expected = json!({ "steps": 0, "diverged": false, "max_penetration": 0.0, "bodies": [body] });
    assert_eq!(report(&with_cart(), "--seconds 0"), expected);
}

#[test]
fn a_row_of_controls_holds_until_the_next_however_the_table_was_saved() {
    let desk = with_cart();
    let saved = [
        "time,push,spare\n0.5,0.5,0\n1.5,-0.5,0\n",
        "\u{feff}spare;push;time\r\n0;0,5;0,5\r\n;;\r\n0;-0,5;1,5\r\n",
        "Controls for the cart\n\n\"Time\"\t\"Push\"\t\n 0.5\t 5e-1\t\n\n1.5\t−0.5\t",
        "Time\ntime,push\n0.5,0.5\n1.5,-0.5\n",
        "Time;\n;\ntime;push\n0,5;0,5\n1,5;-0,5\n",
        "time;push\n0,500;0,500\n1,500;-0,500\n",
        "time;push\n0.500;0.500\n1.500;-0.500\n",
        "time\tpush\n0,500\t0,500\n1,500\t-0,500\n",
        "time;push\n0,5;0.5\n1,5;-0.5\n",
        ",time,push\n0,0.5,0.5\n1,1.5,-0.5\n",
        "# time, in seconds\ntime,push\n0.5,0.5\n1.5,-0.5\n",
        "# time, push\n0.5, 0.5\n# back again\n1.5, -0.5\n",
        "# time push\n5.0e-01 5.0e-01\n1.5e+00 -5.0e-01\n",
        "time,push\n\"0,5\",\"0,5\"\n\"1,5\",\"-0,5\"\n",
        "time,push\n0.5,0.5\ntime,push\n1.5,-0.5\n",
        "time,push\n# time, in seconds\n0.5,0.5\n# time, push\n1.5,-0.5\n",
        "2027-01-02\nThe push over time\ntime,push\n0.5,0.5\n1.5,-0.5\n",
    ];
    for table in saved {
        desk.write("controls.csv", table);
        // One second at 1 m/s² and one at −1 m/s² cover a metre.
        let x = report(&desk, "--seconds 2.5 --controls controls.csv")["bodies"][0]["position"][0]
            .as_f64()
            .unwrap();
        assert!((x - 1.0).abs() < 1e-4, "{table:?} takes it to {x}");
    }
}

#[test]
fn a_table_of_times_alone_controls_nothing() {
    let desk = with_cart();
    for table in ["time\n0\n", "# time\n0\n"] {
        desk.write("controls.csv", table);
        assert_eq!(report(&desk, "--seconds 1 --controls controls.csv"), report(&desk, "--seconds 1"));
    }
}

#[test]
fn a_heading_finds_its_actuator_in_any_case_and_with_its_accent_stored_either_way() {
    let desk = with_cart();
    desk.write("cart.xml", desk.read("cart.xml").replace("push", "\u{e9}paule"));
    let reports = ["\u{e9}paule", "\u{c9}paule", "e\u{301}paule", "spare"].map(|heading| {
        desk.write("controls.csv", format!("time,{heading}\n0,1\n"));
        report(&desk, "--seconds 1 --controls controls.csv")
    });
    assert!(reports[0] == reports[1] && reports[0] == reports[2] && reports[0] != reports[3]);
}

#[test]
fn a_doubtful_table_or_request_is_refused() {
    let desk = with_cart();
    for (table, words) in [
        ("t,push\n0,1\n", "it needs \"time\""),
        (
            "time,psuh\n0,1\n",
            "controls.csv:1: the scene has no actuator named \"psuh\"; did you mean \"push\"?",
        ),
        ("time,push,push\n0,1,1\n", "two columns"),
        ("title\ntime,push\n0,1\n\n1,\n", "controls.csv:5: the value for \"push\" is missing"),
        ("time,push\n0,nan\n", "controls.csv:2: \"nan\", under \"push\", is not a number"),
        ("time,push\n#N/A,1\n", "controls.csv:2: \"#N/A\", under \"time\", is not a number"),
        ("time,push\n0,0,5\n", "write decimals with a point"),
        ("time;push\n0;0,5\n\n0,1;-1.500\n", "controls.csv:4: \"-1.500\" could be decimals or thousands"),
        ("time;push\n0;1.500\n", "controls.csv:2: \"1.500\" could be decimals or thousands"),
        ("time\tpush\n0\t1,500\n0.1\t0\n", "controls.csv:2: \"1,500\" could be decimals or thousands"),
        ("time\tpush\n0\t12,000\n", "controls.csv:2: \"12,000\" could be decimals or thousands"),
        ("time,push\n0,\"1,500\"\n", "controls.csv:2: \"1,500\" could be decimals or thousands"),
        ("time,push\n1,0\n0,1\n", "controls.csv:3: time goes back"),
        ("time,push\n", "no rows"),
    ] {
        desk.write("controls.csv", table);
        desk.refuses("simulate cart.xml --seconds 1 --controls controls.csv", words);
    }
    for seconds in ["-1", "nan", "1e30"] {
        desk.refuses(&format!("simulate cart.xml --seconds {seconds}"), "--seconds must be from 0");
    }
    desk.refuses("simulate cart.xml --seconds 1 --record cart.xml", "use .json");
    desk.refuses("simulate cart.xml --seconds 100000 --record log.json", "record fewer seconds");
}

#[test]
fn a_runaway_is_reported_and_not_hidden() {
    let desk = with_cart();
    desk.write("controls.csv", "time,push\n0.1,1e30\n");
    let report = report(&desk, "--seconds 1 --controls controls.csv --record log.json");
    assert_eq!((&report["diverged"], &report["steps"]), (&json!(true), &json!(101)));
    assert_opens_in_review(&desk.json("log.json"));
}

#[test]
fn a_recording_has_y_up_and_changes_nothing() {
    let desk = with_cart();
    desk.write("controls.csv", "time,push\n0,0.5\n");
    let flags = "--seconds 1 --controls controls.csv";
    assert_eq!(report(&desk, &format!("{flags} --record log.json")), report(&desk, flags));
    let log = desk.json("log.json");
    assert_opens_in_review(&log);
    assert_eq!(
        (&log["timeStep"], &log["frames"][50]["the_cart"]["t"]),
        (&json!(0.02), &json!([0.5005, 1.0, 0.5]))
    );
    assert_eq!(log["frames"][0]["the_cart-top"]["t"], json!([0.0, 1.2, 0.5]));
    assert_eq!(
        (&log["objects"][3]["static"], &log["objects"][3]["scale"]),
        (&json!(true), &json!([2.0, 0.2, 2.0]))
    );
}

#[test]
fn shapes_that_begin_inside_each_other_at_too_many_points_are_refused() {
    let desk = Desk::new();
    let link = "<body pos='.001 0 0'><joint type='ball'/><geom type='box' size='.1 .1 .1'/>";
    let chain = |links| {
        format!("<mujoco><worldbody>{}{}</worldbody></mujoco>", link.repeat(links), "</body>".repeat(links))
    };
    desk.write("chain.xml", chain(290));
    desk.refuses("simulate chain.xml --seconds 0.002", "the limit is 10000");
    desk.write("chain.xml", chain(10));
    desk.ok("simulate chain.xml --seconds 0.002");
}
