//! The meshes that a file names, reduced to what a simulation needs of them: hulls, mass properties and looks.
//!
//! Each reduction is kept as an element, and is always used from there. A copy of the file that carries those elements
//! therefore builds the very same robot, with no other file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use physics::{Filling, Hull, Inertial, Pose, Quat, Shape, Vec3A, convex_hull};
use replay::Form;
use replay::mesh::{Triangle, read_pieces, simplify};

use super::xml::Node;

/// The most bytes in one mesh file.
pub const LARGEST_MESH: u64 = 64 << 20;
/// The most triangles that all of a description's meshes may have, each time that they are used.
const MOST_TRIANGLES: usize = 10_000_000;
/// The most triangles with which a mesh is shown.
const MOST_SHOWN: usize = 1000;
/// A file of more objects than this gets one hull, and not one for each.
const MOST_PIECES: usize = 64;
/// The most vertices of the hull from which a `convex` mesh takes its mass.
const MOST_WEIGHED: usize = 2000;
/// A flat mesh is thickened by this much each way, in metres.
const PADDING: f32 = 5e-4;
/// No vertex is farther from its mesh's origin, in metres.
const FARTHEST: f32 = 1e6;

/// The tag of the elements that hold reductions.
pub(super) const TAG: &str = "rabbitstew_mesh";
const LOOKS: &str = "looks";

/// Gives the bytes of a mesh file, or else words to follow its name.
pub type MeshOpener = fn(&Path) -> Result<Vec<u8>, String>;

/// A mesh as a file describes it.
pub(super) struct MeshSource {
    /// What messages call the mesh. With the placement, it tells the mesh from all others in its file.
    pub label: String,
    pub data: MeshData,
    /// The mesh's vertices are moved by this pose, and then scaled.
    pub shift: Pose,
    pub scale: Vec3A,
}

pub(super) enum MeshData {
    /// The paths at which the file may be, the likeliest first.
    File(Vec<PathBuf>),
    Inline(Vec<Triangle>),
}

/// How a mesh is weighed: as it is, or by its convex hull.
#[derive(Clone, Copy, Debug)]
pub(super) enum Weighing {
    Mesh(Filling),
    Convex,
}

#[derive(Debug, Default)]
pub(super) struct Meshes {
    pub open: Option<MeshOpener>,
    cache: Mutex<Cache>,
}

#[derive(Debug, Default)]
struct Cache {
    /// The numbers of each reduction, by its kind and its mesh's key.
    reductions: BTreeMap<[String; 2], Vec<Vec<f32>>>,
    /// The mesh that was read last, and its key.
    latest: Option<(String, Vec<Vec<Triangle>>)>,
    hulls: BTreeMap<[String; 2], Vec<(Shape, Pose)>>,
    triangles: usize,
}

impl Meshes {
    /// Takes any reductions out of a file.
    pub(super) fn take_from(root: &mut Node) -> Self {
        let reduction = |node: Node| {
            let numbers = |list: &str| {
                list.split_whitespace().map(|it| it.parse().ok().filter(|it: &f32| it.abs() < 1e30)).collect()
            };
            let lists: Option<Vec<Vec<f32>>> = node.attribute("data")?.split(';').map(numbers).collect();
            Some(([node.attribute("kind")?, node.attribute("of")?].map(str::to_owned), lists?))
        };
        let reductions =
            root.children.extract_if(.., |child| child.tag == TAG).filter_map(reduction).collect();
        Self { open: None, cache: Mutex::new(Cache { reductions, ..Cache::default() }) }
    }

    /// The reductions that have been made, as elements.
    pub(super) fn elements(&self, with_looks: bool) -> Vec<Node> {
        let element = |([kind, key], lists): (&[String; 2], &Vec<Vec<f32>>)| {
            let list = |numbers: &Vec<f32>| Vec::from_iter(numbers.iter().map(f32::to_string)).join(" ");
            Node::new(TAG)
                .with("kind", kind)
                .with("of", key)
                .with("data", Vec::from_iter(lists.iter().map(list)).join(";"))
        };
        self.cache().reductions.iter().filter(|it| with_looks || it.0[0] != LOOKS).map(element).collect()
    }

    /// The mesh's hull and its pose in the mesh's frame or, with `by_piece`, those of each object in the mesh.
    pub(super) fn hulls(&self, source: &MeshSource, by_piece: bool) -> Result<Vec<(Shape, Pose)>, String> {
        let kind = if by_piece { "hulls" } else { "hull" };
        if let Some(known) = self.cache().hulls.get(&[kind.into(), source.key()]) {
            return Ok(known.clone());
        }
        let lists = self.reduction(kind, source, |pieces| {
            let vertices = |piece: &Vec<Triangle>| Some(flatten(&solid(piece.as_flattened())?));
            let whole = || vertices(&pieces.concat()).map(|it| vec![it]);
            if by_piece && pieces.len() <= MOST_PIECES {
                pieces.iter().map(vertices).collect()
            } else {
                whole()
            }
        })?;
        let hull = |list: &Vec<f32>| {
            Hull::around(&points(list)).map(|(hull, pose)| (Shape::Hull(Arc::new(hull)), pose))
        };
        let hulls: Vec<_> =
            lists.iter().map(hull).collect::<Option<_>>().ok_or_else(|| source.fault("has no volume"))?;
        self.cache().hulls.insert([kind.into(), source.key()], hulls.clone());
        Ok(hulls)
    }

    /// The mesh's mass properties at a density of one.
    pub(super) fn inertial(&self, source: &MeshSource, weighing: Weighing) -> Result<Inertial, String> {
        let (kind, filling) = match weighing {
            Weighing::Mesh(Filling::Pyramids) => ("legacy mass", Filling::Pyramids),
            Weighing::Mesh(Filling::Solid) => ("exact mass", Filling::Solid),
            Weighing::Mesh(Filling::Shell) => ("shell mass", Filling::Shell),
            Weighing::Convex => ("convex mass", Filling::Solid),
        };
        let lists = self.reduction(kind, source, |pieces| {
            let mut triangles = pieces.concat();
            if let Weighing::Convex = weighing {
                triangles = surface(triangles.as_flattened())?;
            }
            let Inertial { mass, pose, moments } = Inertial::of_mesh(&triangles, filling)?;
            Some(vec![
                [&[mass][..], &flatten(&[pose.translation, moments]), &pose.rotation.to_array()].concat(),
            ])
        })?;
        match lists.concat()[..] {
            [mass, x, y, z, a, b, c, i, j, k, w]
                if mass > 0.0 && Quat::from_xyzw(i, j, k, w).is_normalized() =>
            {
                let pose = Pose::from_parts(Vec3A::new(x, y, z), Quat::from_xyzw(i, j, k, w));
                Ok(Inertial { mass, pose, moments: Vec3A::new(a, b, c) })
            }
            _ => Err(source.fault("has no volume")),
        }
    }

    /// The mesh as replays show it.
    pub(super) fn looks(&self, source: &MeshSource) -> Result<Form, String> {
        let lists = self.reduction(LOOKS, source, |pieces| {
            let (vertices, indices) = simplify(&pieces.concat(), MOST_SHOWN);
            // Replays keep a tenth of a millimetre.
            let rounded = flatten(&vertices).into_iter().map(|it| (it * 1e4).round() / 1e4);
            Some(vec![rounded.collect(), indices.into_iter().map(|index| index as f32).collect()])
        })?;
        let [vertices, indices] = &lists[..] else { return Err(source.fault("has no triangles")) };
        let vertices = points(vertices);
        let triangle = |it: &[f32; 3]| {
            Some([
                *vertices.get(it[0] as usize)?,
                *vertices.get(it[1] as usize)?,
                *vertices.get(it[2] as usize)?,
            ])
        };
        let has_area = |[a, b, c]: &Triangle| (b - a).cross(c - a).try_normalize().is_some();
        let triangles = Vec::from_iter(
            indices.as_chunks().0.iter().filter_map(triangle).filter(has_area).take(MOST_SHOWN),
        );
        if triangles.is_empty() { Err(source.fault("has no triangles")) } else { Ok(Form::Mesh(triangles)) }
    }

    /// One kind of reduction, which `reduce` makes from the mesh's pieces if it is not known yet.
    fn reduction(
        &self,
        kind: &str,
        source: &MeshSource,
        reduce: impl FnOnce(&[Vec<Triangle>]) -> Option<Vec<Vec<f32>>>,
    ) -> Result<Vec<Vec<f32>>, String> {
        let (mut cache, key) = (self.cache(), [kind.to_owned(), source.key()]);
        if let Some(known) = cache.reductions.get(&key) {
            return Ok(known.clone());
        }
        let pieces = match cache.latest.take() {
            Some((latest, pieces)) if latest == key[1] => pieces,
            _ if cache.triangles > MOST_TRIANGLES => {
                return Err(format!("a file's meshes have at most {MOST_TRIANGLES} triangles"));
            }
            _ => source.read(self.open)?,
        };
        cache.triangles += pieces.iter().map(Vec::len).sum::<usize>();
        let reduced = reduce(&pieces).ok_or_else(|| source.fault("has no volume"))?;
        cache.latest = Some((key[1].clone(), pieces));
        cache.reductions.insert(key, reduced.clone());
        Ok(reduced)
    }

    fn cache(&self) -> std::sync::MutexGuard<'_, Cache> {
        self.cache.lock().expect("no reduction panics")
    }
}

impl MeshSource {
    fn key(&self) -> String {
        let Self { label, shift, scale, .. } = self;
        let key = format!("{label} {scale}").replace(char::is_control, " ");
        if *shift == Pose::IDENTITY { key } else { format!("{key} {} {}", shift.translation, shift.rotation) }
    }

    fn fault(&self, why: &str) -> String {
        format!("the mesh \"{}\" {why}", self.label)
    }

    fn read(&self, open: Option<MeshOpener>) -> Result<Vec<Vec<Triangle>>, String> {
        let mut pieces = match (&self.data, open) {
            (MeshData::Inline(triangles), _) => vec![triangles.clone()],
            (MeshData::File(_), None) => return Err(self.fault("is not in this copy of the file")),
            (MeshData::File(paths), Some(open)) => {
                let missing = || self.fault(&format!("is not found at {}", paths[0].display()));
                let path = paths.iter().find(|path| path.is_file()).ok_or_else(missing)?;
                let extension = path.extension().unwrap_or_default().to_string_lossy();
                open(path)
                    .and_then(|bytes| read_pieces(&extension, &bytes))
                    .map_err(|why| self.fault(&why))?
            }
        };
        for triangle in pieces.iter_mut().flatten() {
            *triangle = triangle.map(|corner| self.shift.transform_point(corner) * self.scale);
            if !triangle.iter().all(|corner| corner.length() < FARTHEST) {
                return Err(self.fault(&format!("has a vertex more than {FARTHEST} m from its origin")));
            }
            if self.scale.element_product() < 0.0 {
                triangle.reverse();
            }
        }
        Ok(pieces)
    }
}

/// The surface of the convex hull of some points, unless they are flat.
pub(super) fn surface(points: &[Vec3A]) -> Option<Vec<Triangle>> {
    Some(convex_hull(points, MOST_WEIGHED, 0.0)?.iter().map(|it| it.map(|corner| points[corner])).collect())
}

/// The vertices of the simplified hull of some points, which are thickened if they are flat.
fn solid(points: &[Vec3A]) -> Option<Vec<Vec3A>> {
    Hull::simplify(points).or_else(|| {
        let padding = points.iter().map(|it| it.distance(points[0]) * 1e-4).fold(PADDING, f32::max);
        let padded = |&point: &Vec3A| {
            Vec3A::AXES.into_iter().flat_map(move |axis| [point + axis * padding, point - axis * padding])
        };
        Hull::simplify(&Vec::from_iter(points.iter().flat_map(padded)))
    })
}

fn flatten(points: &[Vec3A]) -> Vec<f32> {
    points.iter().flat_map(Vec3A::to_array).collect()
}

pub(super) fn points(numbers: &[f32]) -> Vec<Vec3A> {
    numbers.as_chunks().0.iter().map(|&it| Vec3A::from_array(it)).collect()
}
