//! The meshes of robots: read in their own axes, simplified for replays, and written for printers.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3, Vec3A};
use optimesh::simplifier::{self, SimplifyTarget, VertexData};

use super::{Mesh, collada, gltf, stl};
use crate::Form;

/// Three corners, anticlockwise from outside.
pub type Triangle = [Vec3A; 3];

/// Reads STL, OBJ, COLLADA or binary glTF, by the file's `extension`. Each object of an OBJ file is a piece, and any other
/// file is one piece. An error is words to follow the file's name.
pub fn read_pieces(extension: &str, bytes: &[u8]) -> Result<Vec<Vec<Triangle>>, String> {
    let text = || String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').trim_start().to_owned();
    let (format, pieces) = match extension.to_ascii_lowercase().as_str() {
        _ if bytes.starts_with(b"version https://git-lfs") => {
            return Err("is a Git LFS pointer; `git lfs pull` fetches the mesh itself".into());
        }
        "stl" if stl::is_binary(bytes) => ("STL", stl::read_binary(bytes).map(|it| vec![it])),
        "stl" => ("STL", stl::read_text(&text()).map(|it| vec![it])),
        "obj" => ("OBJ", read_obj(&text())),
        "dae" => ("COLLADA", collada::read(&text(), false).map(|it| vec![it])),
        "glb" => ("glTF", gltf::read(bytes, &|_| Err("is a separate file".into())).map(|it| vec![it])),
        _ => return Err("is not of a known format; those are .stl, .obj, .dae and .glb".into()),
    };
    let pieces = pieces.map_err(|why| format!("cannot be read as {format}: {why}"))?;
    let widen = |mesh: Mesh| Vec::from_iter(mesh.triangles.iter().map(|corners| corners.map(Vec3A::from)));
    let pieces = Vec::from_iter(pieces.into_iter().map(widen).filter(|piece| !piece.is_empty()));
    if pieces.is_empty() { Err("has no triangles".into()) } else { Ok(pieces) }
}

fn read_obj(text: &str) -> Result<Vec<Mesh>, String> {
    let options =
        tobj::LoadOptions { triangulate: true, ignore_points: true, ignore_lines: true, single_index: false };
    // Materials are never used, and `tobj` refuses one that has no name.
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace("\nusemtl", "\n#");
    let mut unread = text.as_bytes();
    let loaded = tobj::load_obj_buf(&mut unread, &options, |_| Ok(Default::default()));
    let piece = |tobj::Model { mesh: read, .. }: tobj::Model| {
        let (mut mesh, positions) = (Mesh::default(), read.positions.as_chunks::<3>().0);
        for corners in read.indices.as_chunks::<3>().0 {
            mesh.add(corners.map(|index| Vec3::from(positions[index as usize])), &Affine3A::IDENTITY)?;
        }
        Ok(mesh)
    };
    let located = |error: tobj::LoadError| {
        use tobj::LoadError::{FaceParseError, NormalParseError, PositionParseError, TexcoordParseError};
        let is_of_line =
            matches!(error, FaceParseError | NormalParseError | PositionParseError | TexcoordParseError);
        match text[..text.len() - unread.len()].lines().next_back().filter(|_| is_of_line) {
            Some(line) => format!("{error} in `{}`", String::from_iter(line.chars().take(80))),
            None => error.to_string(),
        }
    };
    loaded.map_err(located)?.0.into_iter().map(piece).collect()
}

/// A likeness of a mesh in at most `most` triangles: its vertices, and three indices for each triangle.
pub fn simplify(triangles: &[Triangle], most: usize) -> (Vec<Vec3A>, Vec<u32>) {
    /// Edges collapse for as long as the surface moves by less than this fraction of the mesh's size.
    const MAX_ERROR: f32 = 0.02;
    let (positions, mut indices) = weld(triangles.as_flattened().iter().copied());
    let numbers = Vec::from_iter(positions.iter().flat_map(Vec3A::to_array));
    let vertices = VertexData { positions: &numbers, count: positions.len(), stride: size_of::<[f32; 3]>() };
    if indices.len() > 3 * most {
        let (source, options) = (indices.clone(), simplifier::SIMPLIFY_PRUNE);
        let target = SimplifyTarget { target_index_count: 3 * most, target_error: MAX_ERROR, options };
        let (mut count, _) = simplifier::simplify(&mut indices, &source, &vertices, &target);
        // Collapsing edges keeps the topology, which may be too tangled to fit. Clustering vertices does not.
        if count > 3 * most {
            (count, _) =
                simplifier::simplify_sloppy(&mut indices, &source, &vertices, None, 3 * most, f32::MAX);
        }
        indices.truncate(count);
    }
    weld(indices.into_iter().map(|index| positions[index as usize]))
}

/// The distinct points among some corners, and the index of each corner among those.
fn weld(corners: impl Iterator<Item = Vec3A>) -> (Vec<Vec3A>, Vec<u32>) {
    let (mut known, mut positions) = (BTreeMap::new(), Vec::new());
    let index = |corner: Vec3A| {
        *known.entry((corner + 0.0).to_array().map(f32::to_bits)).or_insert_with(|| {
            positions.push(corner);
            positions.len() as u32 - 1
        })
    };
    let indices = corners.map(index).collect();
    (positions, indices)
}

/// The surface of a form.
pub fn triangles_of(form: &Form) -> Vec<Triangle> {
    Mesh::solid(form, Vec3::from).triangles.iter().map(|corners| corners.map(Vec3A::from)).collect()
}

/// The bytes of a binary STL file.
pub fn to_stl(triangles: Vec<Triangle>) -> Vec<u8> {
    stl::write_binary(&Mesh::solid(&Form::Mesh(triangles), Vec3::from))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TRIANGLE: &str = "v 0 0 0\nv 0.5 0 0\nv 0 1 0\nf 1 2 3\n";

    #[test]
    fn an_obj_file_is_read_whatever_its_line_endings_and_materials() {
        let clean = read_pieces("obj", TRIANGLE.as_bytes()).unwrap();
        for text in [TRIANGLE.replace('\n', "\r"), TRIANGLE.replace("f 1", "usemtl\nf 1")] {
            assert_eq!(read_pieces("obj", text.as_bytes()).unwrap(), clean, "{text:?}");
        }
    }

    #[test]
    fn a_decimal_comma_is_refused_with_its_place() {
        let refusal = read_pieces("obj", TRIANGLE.replace('.', ",").as_bytes()).unwrap_err();
        assert!(refusal.ends_with("in `v 0,5 0 0`"), "{refusal}");
        let collada = br#"<COLLADA><asset><unit meter="0,5"/></asset></COLLADA>"#;
        assert!(read_pieces("dae", collada).unwrap_err().contains("its unit, \"0,5\", is not a number"));
    }
}
