//! Surfaces made of triangles, and the files that they come from. Only the shape is read from a file: its
//! colours, textures and motion are not.

mod collada;
mod gltf;
mod primitives;
mod robot;
mod shading;
mod stl;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{Affine3A, Vec3};

pub(crate) use self::primitives::PRIMITIVES;
pub use self::robot::{Triangle, read_pieces, simplify, to_stl, triangles_of};
pub use self::shading::Shaded;

const MOST_TRIANGLES: usize = 2_000_000;
/// How deeply a file's nodes may nest, and how often they may be visited. Either ends a cycle.
const MOST_LEVELS: usize = 100;
const MOST_VISITS: usize = 1_000_000;

/// Gives the bytes of a file by its relative path, or says why not, in words that follow the file's name.
pub(crate) type Fetch<'a> = dyn Fn(&str) -> Result<Vec<u8>, String> + 'a;

/// Triangles whose corners run anticlockwise, seen from outside.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mesh {
    triangles: Vec<[Vec3; 3]>,
    /// How many of a file's nodes were visited to gather the triangles.
    visits: usize,
}

/// Whether a log's `mesh` names a file.
pub(crate) fn is_address(mesh: &str) -> bool {
    let path = mesh.split(['?', '#']).next().unwrap_or_default().to_ascii_lowercase();
    mesh.starts_with("data:") || [".stl", ".dae", ".gltf", ".glb"].iter().any(|it| path.ends_with(it))
}

impl Mesh {
    /// Reads STL, COLLADA or glTF, whichever the contents are.
    pub(crate) fn load(address: &str, fetch: &Fetch) -> Result<Self, String> {
        let bytes = resolve(address, fetch)?;
        let text = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&bytes).trim_ascii_start();
        let folder = address.rfind(['/', '\\']).map_or("", |end| &address[..=end]);
        let beside =
            |name: &str| resolve(&format!("{}{name}", if name.contains(':') { "" } else { folder }), fetch);
        let (kind, mesh) = match text {
            _ if stl::is_binary(&bytes) => ("STL", stl::read_binary(&bytes)),
            [b'{', ..] | [b'g', b'l', b'T', b'F', ..] => ("glTF", gltf::read(text, &beside)),
            [b'<', ..] => ("COLLADA", collada::read(&String::from_utf8_lossy(text), true)),
            _ => ("STL", stl::read_text(&String::from_utf8_lossy(text))),
        };
        let mesh = mesh.map_err(|why| format!("cannot be read as {kind}: {why}"))?;
        if mesh.triangles.is_empty() { Err("has no triangles".into()) } else { Ok(mesh) }
    }

    /// A mesh of these triangles, each of which must have an area.
    pub(crate) fn of(triangles: Vec<[Vec3; 3]>) -> Self {
        Self { triangles, visits: 0 }
    }

    /// The sides of the least box that is centred on the origin and holds the mesh. No side is zero or infinite.
    pub(crate) fn box_about_origin(&self) -> Vec3 {
        let sides = self.triangles.iter().flatten().fold(Vec3::ZERO, |most, it| most.max(it.abs())) * 2.0;
        sides.max(Vec3::splat(sides.max_element() * 1e-3)).min(Vec3::MAX)
    }

    /// The mesh as binary STL, in a `data:` address.
    pub(crate) fn to_address(&self) -> String {
        format!("data:model/stl;base64,{}", BASE64_STANDARD.encode(stl::write_binary(self)))
    }

    /// Adds a triangle, moved into place, unless it has no area.
    fn add(&mut self, corners: [Vec3; 3], placement: &Affine3A) -> Result<(), String> {
        let mut corners = corners.map(|corner| placement.transform_point3(corner));
        if placement.matrix3.determinant() < 0.0 {
            corners.reverse();
        }
        if !area(&corners).is_finite() {
            return Err("a corner is not a finite number".into());
        }
        if self.triangles.len() == MOST_TRIANGLES {
            return Err(format!("it has more triangles than the limit of {MOST_TRIANGLES}"));
        }
        self.triangles.extend(area(&corners).try_normalize().map(|_| corners));
        Ok(())
    }

    /// Counts a visit to a node at this depth of a file, and refuses one beyond the limits.
    fn visit(&mut self, level: usize) -> Result<(), String> {
        self.visits += 1;
        if level > MOST_LEVELS || self.visits > MOST_VISITS {
            let limit = format!("the limit of {MOST_VISITS} nested {MOST_LEVELS} deep");
            return Err(format!("its nodes contain themselves, or pass {limit}"));
        }
        Ok(())
    }
}

/// The outward normal, times twice the area.
fn area(&[a, b, c]: &[Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

fn resolve(address: &str, fetch: &Fetch) -> Result<Vec<u8>, String> {
    if let Ok(data) = data_url::DataUrl::process(address) {
        return data.decode_to_vec().map(|(bytes, _)| bytes).map_err(|_| "is not valid base64".into());
    }
    if address.contains("://") || address.starts_with("//") {
        return Err("is not fetched; put the file beside the log, and give its name".into());
    }
    let path = address.split(['?', '#']).next().unwrap_or_default().replace('\\', "/");
    fetch(&percent_encoding::percent_decode_str(&path).decode_utf8_lossy())
}
