//! Mesh files are carried in the logs that we write, and a broken one is refused.

use base::Seed;
use rabbitstew_replay::review;
use rabbitstew_replay::review::{Fault, Log};
use serde_json::{Value, json};

const STL: &str = "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 1 -4\nendloop\nendfacet\nendsolid";
const COLLADA: &str = r##"<COLLADA><library_geometries><geometry id="g"><mesh>
<source id="p"><float_array>0 0 0 2 0 0 0 1 -4</float_array></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<polylist><input semantic="VERTEX" source="#v" offset="0"/><vcount>3</vcount><p>0 1 2</p></polylist>
</mesh></geometry></library_geometries>
<visual_scene id="s"><node id="n"><scale>1 1 1</scale><instance_geometry url="#g"/></node></visual_scene>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>"##;
const GLTF: &str = r#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3","min":[0,0,-4],"max":[2,1,0]}],
"bufferViews":[{"buffer":0,"byteLength":36}],"buffers":[{"byteLength":36,"uri":"the%20data.bin"}]}"#;

/// A log of one object, twice the size of its mesh, which is a file with these contents.
fn with_mesh(contents: &str) -> Result<Log, Fault> {
    let object = json!({ "name": "it", "mesh": "parts/m.stl", "scale": [2, 2, 2] });
    let log = json!({ "timeStep": 1, "objects": [object], "frames": [{ "it": { "s": [1, 1, 1] } }] });
    let fetch = |name: &str| match name {
        "parts/m.stl" => Ok(contents.into()),
        "parts/the data.bin" => Ok([0_f32, 0., 0., 2., 0., 0., 0., 1., -4.].map(f32::to_le_bytes).concat()),
        _ => Err("is not there".into()),
    };
    review::read(&log.to_string(), &fetch).map(|(log, _)| log)
}

#[test]
fn review_gets_a_box_about_each_mesh_and_we_get_the_mesh_back() {
    for contents in [STL, COLLADA, GLTF] {
        let text = with_mesh(contents).unwrap().write();
        let log: Value = serde_json::from_str(&text).unwrap();
        assert_eq!(
            (&log["objects"][0]["mesh"], &log["objects"][0]["scale"]),
            (&json!("cube"), &json!([8., 4., 16.]))
        );
        assert_eq!(log["frames"][0]["it"]["s"], json!([4., 2., 8.]));
        let (again, warnings) = crate::read(&text).unwrap();
        assert!(again.has_meshes() && warnings.is_empty());
        assert_eq!(again.write(), text);
    }
}

#[test]
fn a_box_too_large_for_a_number_is_written_as_the_largest() {
    for far in ["1e38", "3e38"] {
        let stl = STL.replace("2 0 0", &format!("{far} 0 0")).replace("0 1 -4", "0 1e-30 0");
        let text = with_mesh(&stl).unwrap().write();
        let log: Value = serde_json::from_str(&text).unwrap();
        assert_eq!(log["objects"][0]["scale"][0].as_f64().map(|it| it as f32), Some(f32::MAX));
        assert!(crate::read(&text).unwrap().0.has_meshes());
    }
}

#[test]
fn a_broken_mesh_is_refused_with_its_object_and_its_fault() {
    for (contents, words) in [
        (STL[..40].to_owned(), "as STL: it is cut short"),
        (STL.replace("2 0 0", "2,0 0 0"), "line 5 needs 3 numbers"),
        (STL.replace("2 0 0", "nan 0 0"), "not a finite number"),
        ("solid x\nendsolid".into(), "has no triangles"),
        (COLLADA.replace("0 1 2<", "0 1 3<"), "<p> on line 4 names a vertex that is not there"),
        (COLLADA.replace("<scale>1 1 1</scale>", "<instance_node url='#n'/>"), "contain themselves"),
        (GLTF.replace(r#"{"mesh":0}"#, r#"{"children":[0]}"#), "contain themselves"),
        (GLTF.replace(r#""POSITION":0"#, r#""POSITION":1"#), "an accessor that is not there"),
        ("glTF\x02\0\0\0\x04\0\0\0".into(), "a length of less than itself"),
        (GLTF.replace("the%20data", "lost"), "its buffer lost.bin is not there"),
        (GLTF.replace("the%20data", "https://example.org/a"), "is not fetched"),
        (GLTF.replace(r#""count":3"#, r#""count":4"#), "does not match its buffer"),
    ] {
        let message = with_mesh(&contents).unwrap_err().message;
        assert!(
            message.starts_with(r#"object "it": mesh "parts/m.stl" "#) && message.contains(words),
            "{message}"
        );
    }
}

#[test]
fn no_damage_to_a_mesh_causes_a_panic() {
    let (mut stream, mut refused) = (Seed::new(5).stream(), 0);
    for contents in [STL, COLLADA, GLTF].iter().cycle().take(15_000) {
        let (mut text, at) = (contents.to_string(), stream.below(contents.len()));
        text.replace_range(at..=at, ["", "0", "1", "2", "5", "-1", "99999999999", " "][stream.below(8)]);
        refused += usize::from(with_mesh(&text).map(Log::write).is_err());
    }
    assert!((1..15_000).contains(&refused));
}
