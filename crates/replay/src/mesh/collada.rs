//! The triangles of a COLLADA file's scene, in metres and with Y up, as three.js reads them for the viewer.
//!
//! The `mesh-loader` crate would not do: it ignores `up_axis`, and places each geometry only once.

use std::collections::BTreeMap;
use std::str::FromStr;

use glam::{Affine3A, Mat4, Quat, Vec3};
use roxmltree::{Document, Node};

use super::Mesh;

/// Without `turns_y_up`, the file's own axes are kept, as ROS keeps them.
pub(super) fn read(text: &str, turns_y_up: bool) -> Result<Mesh, String> {
    let document = Document::parse(text).map_err(|error| error.to_string())?;
    let root = document.root_element();
    let ids = root.descendants().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    let mut reader = Reader { ids, mesh: Mesh::default() };

    let setting = |name| child(child(root, "asset").ok()?, name).ok();
    let unit = setting("unit").and_then(|unit| unit.attribute("meter")).unwrap_or("1");
    let metres: f32 =
        unit.trim().parse().map_err(|_| format!("its unit, \"{unit}\", is not a number like 0.01"))?;
    let is_z_up = setting("up_axis").and_then(|axis| axis.text()).is_some_and(|it| it.trim() == "Z_UP");
    let [y, z] = if is_z_up && turns_y_up { [Vec3::NEG_Z, Vec3::Y] } else { [Vec3::Y, Vec3::Z] };
    let [x, y, z] = [Vec3::X, y, z].map(|axis| (axis * metres).into());

    let scene = reader.target(child(child(root, "scene")?, "instance_visual_scene")?, "url")?;
    reader.node(scene, Affine3A::from_cols(x, y, z, Default::default()), 0)?;
    Ok(reader.mesh)
}

struct Reader<'a> {
    ids: BTreeMap<&'a str, Node<'a, 'a>>,
    mesh: Mesh,
}

impl<'a> Reader<'a> {
    fn node(&mut self, node: Node<'a, 'a>, mut placement: Affine3A, level: usize) -> Result<(), String> {
        self.mesh.visit(level)?;
        for element in node.children() {
            placement *= transform(element)?;
        }
        for element in node.children() {
            match element.tag_name().name() {
                "node" => self.node(element, placement, level + 1)?,
                "instance_node" => self.node(self.target(element, "url")?, placement, level + 1)?,
                "instance_geometry" => {
                    let mesh = child(self.target(element, "url")?, "mesh");
                    mesh.iter().flat_map(Node::children).try_for_each(|it| self.faces(it, &placement))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn faces(&mut self, list: Node<'a, 'a>, placement: &Affine3A) -> Result<(), String> {
        let kind = list.tag_name().name();
        if !["triangles", "polylist", "polygons"].contains(&kind) {
            return Ok(());
        }
        // Each corner has one index for each offset among the inputs.
        let offset =
            |input: Node| input.attribute("offset").and_then(|it| it.parse::<u8>().ok()).map(usize::from);
        let stride = list.children().filter_map(offset).max().unwrap_or(0) + 1;
        let vertices = input(list, "VERTEX")?;
        let positions = self.positions(self.target(vertices, "source")?)?;
        for indices in list.children().filter(|it| it.has_tag_name("p")) {
            let corners =
                numbers::<usize>(indices)?.into_iter().skip(offset(vertices).unwrap_or(0)).step_by(stride);
            let corners: Option<Vec<Vec3>> = corners.map(|index| positions.get(index).copied()).collect();
            let corners = corners.ok_or_else(|| fault(indices, "names a vertex that is not there"))?;
            let sizes = match kind {
                "triangles" => vec![3; corners.len() / 3],
                "polylist" => numbers(child(list, "vcount")?)?,
                _ => vec![corners.len()],
            };
            let mut rest = &corners[..];
            for size in sizes {
                let polygon = rest.split_off(..size).ok_or_else(|| fault(indices, "is too short"))?;
                for edge in polygon.windows(2).skip(1) {
                    self.mesh.add([polygon[0], edge[0], edge[1]], placement)?;
                }
            }
        }
        Ok(())
    }

    fn positions(&self, vertices: Node<'a, 'a>) -> Result<Vec<Vec3>, String> {
        let source = self.target(input(vertices, "POSITION")?, "source")?;
        let stride = source.descendants().find_map(|it| it.attribute("stride")?.parse().ok()).unwrap_or(3);
        let numbers = numbers(child(source, "float_array")?)?;
        Ok(numbers.chunks_exact(stride.max(3)).map(Vec3::from_slice).collect())
    }

    /// The element that an attribute points at.
    fn target(&self, element: Node, attribute: &str) -> Result<Node<'a, 'a>, String> {
        let id = element.attribute(attribute).unwrap_or_default().trim_start_matches('#');
        self.ids.get(id).copied().ok_or_else(|| fault(element, "points at nothing in this file"))
    }
}

/// The transform that an element applies to its node. Most elements apply the identity.
fn transform(element: Node) -> Result<Affine3A, String> {
    let kind = element.tag_name().name();
    if !["matrix", "translate", "scale", "rotate"].contains(&kind) {
        return Ok(Affine3A::IDENTITY);
    }
    Ok(match (kind, &numbers::<f32>(element)?[..]) {
        ("matrix", rows) if rows.len() == 16 => Affine3A::from_mat4(Mat4::from_cols_slice(rows).transpose()),
        ("translate", &[x, y, z]) => Affine3A::from_translation(Vec3::new(x, y, z)),
        ("scale", &[x, y, z]) => Affine3A::from_scale(Vec3::new(x, y, z)),
        ("rotate", &[x, y, z, degrees]) => {
            let (sine, cosine) = libm::sincosf(degrees.to_radians() / 2.0);
            let axis = Vec3::new(x, y, z).normalize_or(Vec3::X);
            Affine3A::from_quat(Quat::from_vec4((axis * sine).extend(cosine)))
        }
        _ => return Err(fault(element, "has the wrong count of numbers")),
    })
}

fn child<'a>(parent: Node<'a, 'a>, name: &str) -> Result<Node<'a, 'a>, String> {
    let found = parent.children().find(|it| it.has_tag_name(name));
    found.ok_or_else(|| fault(parent, &format!("has no <{name}>")))
}

fn input<'a>(parent: Node<'a, 'a>, semantic: &str) -> Result<Node<'a, 'a>, String> {
    let found = parent.children().find(|it| it.attribute("semantic") == Some(semantic));
    found.ok_or_else(|| fault(parent, &format!("has no {semantic} input")))
}

fn numbers<T: FromStr>(element: Node) -> Result<Vec<T>, String> {
    let parse = |word: &str| word.parse().map_err(|_| fault(element, &format!("has {word:?} for a number")));
    element.text().unwrap_or_default().split_ascii_whitespace().map(parse).collect()
}

fn fault(element: Node, what: &str) -> String {
    let line = element.document().text_pos_at(element.range().start).row;
    format!("<{}> on line {line} {what}", element.tag_name().name())
}
