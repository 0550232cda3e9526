//! STL files. The `stl_io` crate would not do: it refuses a solid with no name, and reads only the first.

use glam::{Affine3A, Vec3};

use super::{Mesh, area};

/// The bytes before the facets of a binary file: 80 of comment, and a count.
const HEADER: usize = 84;
/// The bytes of a facet: a normal, three corners, and two spare bytes.
const FACET: usize = 50;

/// Whether a file is binary, by its length: many programs begin a binary file with `solid` too. Some leave spare bytes.
pub(super) fn is_binary(bytes: &[u8]) -> bool {
    let count = bytes.get(HEADER - 4..).and_then(<[u8]>::first_chunk).map(|it| u32::from_le_bytes(*it));
    count.is_some_and(|count| (bytes.len() - HEADER) / FACET == count as usize)
}

pub(super) fn read_binary(bytes: &[u8]) -> Result<Mesh, String> {
    let mut mesh = Mesh::default();
    for facet in bytes[HEADER..].chunks_exact(FACET) {
        let number = |index: usize| f32::from_le_bytes(facet.as_chunks().0[index]);
        mesh.add([3, 6, 9].map(|at| Vec3::from([at, at + 1, at + 2].map(number))), &Affine3A::IDENTITY)?;
    }
    Ok(mesh)
}

pub(super) fn read_text(text: &str) -> Result<Mesh, String> {
    let text = text.to_ascii_lowercase();
    if !text.starts_with("solid") || !text.contains("endsolid") {
        return Err("it is cut short, or is no mesh file".into());
    }
    let (mut mesh, mut corners) = (Mesh::default(), Vec::new());
    for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\r', '\n'])) {
        let Some(rest) = line.trim_start().strip_prefix("vertex") else { continue };
        let parts: Option<Vec<f32>> = rest.split_whitespace().map(|word| word.parse().ok()).collect();
        let parts =
            parts.filter(|it| it.len() == 3).ok_or_else(|| format!("line {number} needs 3 numbers"))?;
        corners.push(Vec3::from_slice(&parts));
    }
    corners.as_chunks().0.iter().try_for_each(|&corners| mesh.add(corners, &Affine3A::IDENTITY))?;
    Ok(mesh)
}

pub(super) fn write_binary(mesh: &Mesh) -> Vec<u8> {
    let mut bytes = vec![0; HEADER - 4];
    bytes.extend((mesh.triangles.len() as u32).to_le_bytes());
    for corners in &mesh.triangles {
        let vectors = [area(corners).normalize()].into_iter().chain(*corners);
        bytes.extend(vectors.flat_map(|it| it.to_array()).flat_map(f32::to_le_bytes).chain([0, 0]));
    }
    bytes
}
