//! Reads `<mesh>`, for the geoms that name one.

use std::path::Path;

use base::suggestion;
use physics::{Filling, Inertial, Mat3A, Pose, Quat, Shape, Vec3A};
use replay::Form;
use replay::mesh::Triangle;

use super::Reader;
use super::defaults::MAIN;
use crate::exchange::Result;
use crate::exchange::element::Element;
use crate::exchange::meshes::{MeshData, MeshSource, Weighing, points, surface};
use crate::exchange::xml::Node;

/// A mesh's name, which by default is the stem of its file's.
pub(super) fn name_of(mesh: &Node) -> String {
    let stem = || {
        Path::new(&mesh.attribute("file")?.replace('\\', "/")).file_stem().map(|it| it.display().to_string())
    };
    mesh.attribute("name").map(str::to_owned).or_else(stem).unwrap_or_default()
}

impl<'a> Reader<'a> {
    pub(super) fn mesh_hull(&self, geom: &Element) -> Result<(Shape, Pose)> {
        let (asset, source) = self.source(geom)?;
        Ok(self.model.meshes.hulls(&source, false).map_err(|why| asset.error(why))?.swap_remove(0))
    }

    /// The mass properties of a geom's mesh, at a density of one.
    pub(super) fn mesh_inertial(&self, geom: &Element) -> Result<Inertial> {
        let (asset, source) = self.source(geom)?;
        let weighing = match asset.choice("inertia", &["legacy", "convex", "exact", "shell"])? {
            "legacy" => Weighing::Mesh(Filling::Pyramids),
            "exact" => Weighing::Mesh(Filling::Solid),
            "shell" => Weighing::Mesh(Filling::Shell),
            _ => Weighing::Convex,
        };
        self.model.meshes.inertial(&source, weighing).map_err(|why| asset.error(why))
    }

    pub(super) fn mesh_looks(&self, geom: &Element) -> Result<Form> {
        let (asset, source) = self.source(geom)?;
        self.model.meshes.looks(&source).map_err(|why| asset.error(why))
    }

    /// The `size` and the pose of a primitive of this `kind` that stands for a geom's mesh. As in MuJoCo, it is fitted to
    /// the box that has the mesh's inertia, with its longest side along Z.
    pub(super) fn fit_to_mesh(&self, geom: &Element, kind: &str) -> Result<(Vec<f32>, Pose)> {
        let inertial = self.mesh_inertial(geom)?;
        let halves = inertial.box_sides() * (geom.amount("fitscale")?.unwrap_or(1.0) / 2.0);
        let mut order = [0, 1, 2];
        order.sort_by(|&a, &b| halves[a].total_cmp(&halves[b]));
        let ([x, y, z], [along_x, along_y, _]) =
            (order.map(|axis| halves[axis]), order.map(|axis| Vec3A::AXES[axis]));
        let size = match kind {
            "sphere" => vec![(x + y + z) / 3.0],
            "capsule" => vec![(x + y) / 2.0, (z - (x + y) / 4.0).max(1e-6)],
            "cylinder" => vec![(x + y) / 2.0, z],
            _ => vec![x, y, z],
        };
        let axes = Quat::from_mat3a(&Mat3A::from_cols(along_x, along_y, along_x.cross(along_y)));
        Ok((size, inertial.pose * Pose::from_rotation(axes)))
    }

    /// The element of the mesh that a geom names, and what that describes.
    fn source(&self, geom: &Element) -> Result<(Element<'a>, MeshSource)> {
        let name = geom.required("mesh")?;
        let hint = || suggestion(name, self.meshes.keys().map(String::as_str));
        let node = self
            .meshes
            .get(name)
            .ok_or_else(|| geom.error(format!("no mesh is named \"{name}\"; {}", hint())))?;
        let asset = self.classes.with_defaults(node, MAIN)?;
        let (label, data) = match asset.text("file").map(|file| file.replace('\\', "/")) {
            Some(file) => {
                let path = if self.compiler.strips_paths {
                    file.rsplit('/').next().unwrap_or_default()
                } else {
                    &file
                };
                // MuJoCo looks beside the main file, and then beside the one that has the <mesh>.
                let folder = |of: &Node| of.file.parent().unwrap_or(Path::new("")).to_owned();
                let in_assets =
                    |of: &Node| folder(of).join(self.compiler.mesh_folder.replace('\\', "/")).join(path);
                (
                    file.clone(),
                    MeshData::File(vec![
                        in_assets(self.model.root),
                        in_assets(node),
                        folder(node).join(path),
                    ]),
                )
            }
            None => (name.to_owned(), MeshData::Inline(inline(&asset)?)),
        };
        let reference = match asset.array("refquat")?.map(|[w, x, y, z]| Quat::from_xyzw(x, y, z, w)) {
            Some(rotation) if rotation.length() < 1e-9 => return Err(asset.error("refquat must not be zero")),
            rotation => Pose::from_parts(
                asset.vector("refpos")?.unwrap_or_default(),
                rotation.unwrap_or_default().normalize(),
            ),
        };
        let source = MeshSource {
            label,
            data,
            shift: reference.inverse(),
            scale: asset.vector("scale")?.unwrap_or(Vec3A::ONE),
        };
        asset.ignore(&["inertia", "content_type", "smoothnormal", "maxhullvert", "normal", "texcoord"]);
        asset.finish().map(|()| (asset, source))
    }
}

/// The triangles that are written in a `<mesh>` itself. Vertices with no faces stand for their hull.
fn inline(asset: &Element) -> Result<Vec<Triangle>> {
    let numbers = Vec::from_iter(asset.numbers("vertex", 0, usize::MAX)?.into_iter().map(|it| it as f32));
    let (vertices, faces) = (points(&numbers), asset.numbers("face", 0, usize::MAX)?);
    if numbers.is_empty() || numbers.len() % 3 + faces.len() % 3 != 0 {
        return Err(asset.error("a mesh needs a file, or three numbers for each vertex and for each face"));
    }
    let corners: Option<Vec<Vec3A>> =
        faces.iter().map(|&index| vertices.get(index as usize).copied()).collect();
    match corners.ok_or_else(|| asset.about("face", "a face names a vertex that is not there"))? {
        corners if corners.is_empty() => {
            surface(&vertices).ok_or_else(|| asset.error("the vertices all lie in one plane"))
        }
        corners => Ok(corners.as_chunks().0.to_vec()),
    }
}
