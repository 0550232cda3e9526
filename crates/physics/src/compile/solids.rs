//! Packs the colliders.

use std::collections::BTreeMap;

use crate::drag::Faces;
use crate::lanes::LANES;
use crate::model::{Form, LinkId, Model, Solid, SolidPack};
use crate::rotation::as_matrix;
use crate::sphere_tree::SphereTree;
use crate::{Scene, Shape};

pub(super) fn pack_solids(model: &mut Model, scene: &Scene) {
    // By tree, pack of links and layer. A link's second solid is in the second layer.
    let mut packs: BTreeMap<[usize; 3], Vec<Solid>> = BTreeMap::new();
    let mut counts: BTreeMap<LinkId, usize> = BTreeMap::new();
    let mut scenery = Vec::new();
    for (index, (body, mount)) in scene.bodies.iter().zip(&model.bodies).enumerate() {
        let volume: f32 = body.colliders.iter().map(|collider| collider.shape.volume()).sum();
        for collider in &body.colliders {
            let solid = Solid {
                form: Form::of(collider.shape),
                mass: body
                    .inertial
                    .map_or(collider.mass, |whole| whole.mass * collider.shape.volume() / volume),
                surface: collider.surface,
                placement: as_matrix(mount.pose * collider.pose),
                link: mount.link,
                responses: mount.link.map_or(0..0, |link| model.link(link).responses.clone()),
                inverse_mass: mount.link.map_or(0.0, |link| 1.0 / model.link(link).mass),
                is_free: mount.link.is_some_and(|link| model.trees[link.tree].is_free),
                body: index,
                pack: 0,
                lane: mount.link.map_or(0, |link| link.index % LANES),
            };
            match mount.link {
                Some(link) => {
                    let layer = counts.entry(link).and_modify(|layer| *layer += 1).or_default();
                    packs.entry([link.tree, link.pack(), *layer]).or_default().push(solid);
                }
                None => scenery.push(solid),
            }
        }
    }
    let owners: Vec<usize> = packs.keys().map(|key| key[0]).collect();
    for (index, tree) in model.trees.iter_mut().enumerate() {
        tree.solid_packs =
            owners.partition_point(|&it| it < index)..owners.partition_point(|&it| it <= index);
    }
    for ([tree, links, _], mut members) in packs {
        members.sort_by_key(|solid| solid.lane);
        model.trees[tree].solids += members.len();
        add_pack(model, links, members);
    }
    model.scenery = SphereTree::over(&mut scenery);
    let mut scenery = scenery.into_iter();
    for _ in 0..model.scenery.packs {
        add_pack(
            model,
            0,
            (0..LANES).zip(&mut scenery).map(|(lane, solid)| Solid { lane, ..solid }).collect(),
        );
    }
}

fn add_pack(model: &mut Model, links: usize, members: Vec<Solid>) {
    if model.fluid.is_some() {
        model.faces.push(Faces::of(&members));
    }
    let mut pack = SolidPack { links, ..SolidPack::default() };
    for solid in members {
        let Solid { lane, placement, form, .. } = solid;
        pack.solids[lane] = model.solids.len() as u32;
        pack.filled.insert(lane);
        if let Shape::Box { .. } = form.shape {
            pack.boxes.insert(lane);
        }
        pack.axes.set(lane, placement.matrix3);
        pack.centre.set(lane, placement.translation);
        pack.half_sides.set(lane, form.sum.half_sides);
        pack.disc.set(lane, form.sum.disc);
        pack.ball.set(lane, form.sum.ball);
        pack.radius.set(lane, form.radius);
        model.solids.push(Solid { pack: model.solid_packs.len(), ..solid });
    }
    model.solid_packs.push(pack);
}
