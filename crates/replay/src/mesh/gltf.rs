//! The triangles of a glTF or GLB file's scene.

use glam::{Affine3A, Mat4, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::buffer::Source;
use gltf::mesh::Mode;
use gltf::{Accessor, Document, Gltf, Node, Primitive, Semantic};

use super::{Fetch, Mesh};

pub(super) fn read(bytes: &[u8], fetch: &Fetch) -> Result<Mesh, String> {
    let Gltf { document, mut blob } = parse(bytes)?;
    let buffer = |buffer: gltf::Buffer| match buffer.source() {
        Source::Bin => blob.take().ok_or_else(|| "its binary chunk is missing".to_owned()),
        Source::Uri(address) => fetch(address).map_err(|why| format!("its buffer {address:.60} {why}")),
    };
    let buffers = document.buffers().map(buffer).collect::<Result<Vec<_>, _>>()?;
    let mut mesh = Mesh::default();
    for node in document.default_scene().or(document.scenes().next()).iter().flat_map(gltf::Scene::nodes) {
        gather(&mut mesh, &node, Affine3A::IDENTITY, &buffers, 0)?;
    }
    Ok(mesh)
}

/// Parses and validates a file. Two faults are looked for first, because the library panics on them.
fn parse(bytes: &[u8]) -> Result<Gltf, String> {
    if matches!(bytes, [b'g', _, _, _, _, _, _, _, 0..12, 0, 0, 0, ..]) {
        return Err("its header gives a length of less than itself".into());
    }
    let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes).map_err(|it| it.to_string())?;
    let mut json = document.into_json();
    let mut used = json.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|it| it.attributes.values());
    if used.any(|index| index.value() >= json.accessors.len()) {
        return Err("a mesh names an accessor that is not there".into());
    }
    json.extensions_required
        .retain(|name| !["material", "texture", "light"].iter().any(|it| name.contains(it)));
    Ok(Gltf { document: Document::from_json(json).map_err(|error| error.to_string())?, blob })
}

fn gather(
    mesh: &mut Mesh,
    node: &Node,
    above: Affine3A,
    buffers: &[Vec<u8>],
    level: usize,
) -> Result<(), String> {
    mesh.visit(level)?;
    let placement = above * Affine3A::from_mat4(Mat4::from_cols_array_2d(&node.transform().matrix()));
    for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
        for corners in triangles(&primitive, buffers).ok_or("a mesh does not match its buffer")? {
            mesh.add(corners, &placement)?;
        }
    }
    node.children().try_for_each(|child| gather(mesh, &child, placement, buffers, level + 1))
}

fn triangles(primitive: &Primitive, buffers: &[Vec<u8>]) -> Option<Vec<[Vec3; 3]>> {
    let whole_numbers = [DataType::U8, DataType::U16, DataType::U32];
    if !holds(&primitive.get(&Semantic::Positions)?, Dimensions::Vec3, &[DataType::F32])
        || primitive.indices().is_some_and(|it| !holds(&it, Dimensions::Scalar, &whole_numbers))
    {
        return None;
    }
    let reader = primitive.reader(|buffer| Some(&buffers[buffer.index()]));
    let mut corners: Vec<Vec3> = reader.read_positions()?.map(Vec3::from).collect();
    if primitive.indices().is_some() {
        let indices = reader.read_indices()?.into_u32();
        corners = indices.map(|index| corners.get(index as usize).copied()).collect::<Option<_>>()?;
    }
    let threes = corners.windows(3);
    Some(match primitive.mode() {
        Mode::Triangles => corners.as_chunks().0.to_vec(),
        Mode::TriangleStrip => {
            threes.enumerate().map(|(at, it)| [it[0], it[1 + at % 2], it[2 - at % 2]]).collect()
        }
        Mode::TriangleFan => threes.map(|it| [corners[0], it[1], it[2]]).collect(),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
    })
}

/// Whether an accessor has this shape and fits its view. The library's readers panic otherwise.
fn holds(accessor: &Accessor, dimensions: Dimensions, types: &[DataType]) -> bool {
    let fits = |view: gltf::buffer::View| {
        view.stride().is_none_or(|stride| stride >= accessor.size()) && accessor.count() <= view.length()
    };
    accessor.dimensions() == dimensions
        && types.contains(&accessor.data_type())
        && accessor.count() > 0
        && accessor.view().is_some_and(fits)
}
