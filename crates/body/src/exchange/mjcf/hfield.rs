//! Reads `<hfield>`. As in MuJoCo, each triangle of a height field is the top of a convex prism.

use std::collections::BTreeMap;
use std::sync::Arc;

use physics::{Collider, ContactMaterial, Hull, Shape, Vec3A};

use super::tree::Scope;
use super::{Reader, named};
use crate::exchange::Result;
use crate::exchange::element::Element;
use crate::exchange::model::Purpose;

/// The most rows, and the most columns.
const MOST_POINTS: f32 = 65.0;

impl<'a> Reader<'a> {
    pub(super) fn heightfield(
        &mut self,
        geom: &Element<'a>,
        scope: Scope,
        surface: ContactMaterial,
    ) -> Result<()> {
        let assets = self.model.root.all("asset").flat_map(|section| section.all("hfield"));
        let assets = BTreeMap::from_iter(assets.map(|it| (it.name(), it)));
        let asset = Element::new(named(&assets, "hfield", geom.required("hfield")?, geom.node)?);
        if asset.text("file").is_some()
            || self.model.purpose != Purpose::Scene
            || scope.body.is_some_and(|it| self.model.weld_root(it).is_some())
        {
            return Err(geom.error("a height field is supported only by simulate, if it is fixed and has no file; a study has world.terrain.kind = \"image\""));
        }
        let count = |attribute| match asset.number(attribute)? {
            Some(count) if (2.0..=MOST_POINTS).contains(&count) => Ok(count as usize),
            _ => Err(asset.error(format!("{attribute} must be from 2 to {MOST_POINTS}"))),
        };
        let (rows, columns) = (count("nrow")?, count("ncol")?);
        let size = asset.array::<4>("size")?.filter(|size| size.iter().all(|&it| it > 0.0));
        let [half_x, half_y, height, depth] =
            size.ok_or_else(|| asset.error("size must be four numbers above zero"))?;
        let elevations = asset.numbers("elevation", rows * columns, rows * columns)?;
        let [lowest, highest] =
            [f64::min, f64::max].map(|pick| elevations.iter().copied().reduce(pick).unwrap_or(0.0));
        asset.finish()?;

        // The file's first row is the farthest along Y, and its heights are scaled to run from 0 to 1.
        let corner = |[column, row]: [usize; 2]| {
            let elevation = elevations.get((rows - 1 - row) * columns + column).filter(|_| highest > lowest);
            let level = elevation.map_or(0.0, |it| (it - lowest) / (highest - lowest)) as f32;
            let across = |index: usize, count: usize| 2.0 * index as f32 / (count - 1) as f32 - 1.0;
            Vec3A::new(across(column, columns) * half_x, across(row, rows) * half_y, level * height)
        };
        let placed = scope.frame * self.compiler.pose(geom)?;
        // Scenery costs little, so twenty prisms count as one shape.
        self.model.count_shapes(geom.node, (rows - 1) * (columns - 1) / 10)?;
        for [x, y] in (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |column| [column, row])) {
            for top in [[[x, y], [x + 1, y], [x + 1, y + 1]], [[x, y], [x + 1, y + 1], [x, y + 1]]] {
                let points = top.map(corner).map(|it| [it, it.with_z(-depth)]);
                let (hull, pose) =
                    Hull::around(points.as_flattened()).ok_or_else(|| asset.error("this is too thin"))?;
                let prism = Collider {
                    pose: placed * pose,
                    surface,
                    ..Collider::new(Shape::Hull(Arc::new(hull)), 0.0)
                };
                self.add_collider(geom.node, scope, prism);
            }
        }
        geom.ignore(&["size"]);
        geom.finish()
    }
}
