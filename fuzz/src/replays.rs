//! Logs, and the STL, COLLADA and glTF files that they name.

use replay::gltf::Gltf;
use replay::review;

const LOG_OF_A_MESH: &str =
    r#"{"timeStep":1,"objects":[{"name":"it","mesh":"it.stl"}],"frames":[{"it":{"t":[0,0,0]}}]}"#;

pub(crate) fn log(input: &[u8]) {
    export(&String::from_utf8_lossy(input), b"");
}

pub(crate) fn mesh(input: &[u8]) {
    export(LOG_OF_A_MESH, input);
}

fn export(text: &str, mesh: &[u8]) {
    let Ok((log, _)) = review::read(text, &|_| Ok(mesh.to_vec())) else { return };
    log.trace(&mut |_| {});
    Gltf::from(&log).binary();
    review::read(&log.write(), &|_| Err("is not there".into())).expect("what we write, we can read");
}
