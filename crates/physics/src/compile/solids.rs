//! Packs the colliders.

use std::collections::BTreeMap;

use glam::Vec3A;

use crate::drag::Faces;
use crate::lanes::LANES;
use crate::model::{Form, LinkId, Model, Solid, SolidPack, Sphere};
use crate::rotation::as_matrix;
use crate::{Scene, Shape};

/// Sorts after every tree.
const SCENERY: usize = usize::MAX;

pub(super) fn pack_solids(model: &mut Model, scene: &Scene) {
    // By tree, pack of links and layer. A link's second solid is in the second layer.
    let mut packs: BTreeMap<[usize; 3], Vec<Solid>> = BTreeMap::new();
    let mut counts: BTreeMap<Option<LinkId>, usize> = BTreeMap::new();
    for (index, (body, mount)) in scene.bodies.iter().zip(&model.bodies).enumerate() {
        let volume: f32 = body.colliders.iter().map(|collider| collider.shape.volume()).sum();
        for collider in &body.colliders {
            let count = counts.entry(mount.link).or_default();
            let (key, lane) = match mount.link {
                Some(link) => ([link.tree, link.pack(), *count], link.index % LANES),
                None => ([SCENERY, 0, *count / LANES], *count % LANES),
            };
            *count += 1;
            packs.entry(key).or_default().push(Solid {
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
                lane,
            });
        }
    }
    let owners: Vec<usize> = packs.keys().map(|key| key[0]).collect();
    for (index, tree) in model.trees.iter_mut().enumerate() {
        tree.solid_packs =
            owners.partition_point(|&it| it < index)..owners.partition_point(|&it| it <= index);
    }
    for ([owner, links, _], mut members) in packs {
        members.sort_by_key(|solid| solid.lane);
        match owner {
            SCENERY => model.scenery.push(sphere_around(&members)),
            tree => model.trees[tree].solids += members.len(),
        }
        add_pack(model, links, members);
    }
}

fn add_pack(model: &mut Model, links: usize, members: Vec<Solid>) {
    if model.fluid.is_some() {
        model.faces.push(Faces::of(&members, model.timestep));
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

fn sphere_around(solids: &[Solid]) -> Sphere {
    let centre = solids.iter().map(|it| it.placement.translation).sum::<Vec3A>() / solids.len() as f32;
    let reaches = solids.iter().map(|it| it.placement.translation.distance(centre) + it.form.radius);
    Sphere { centre, radius: reaches.fold(0.0, f32::max) }
}
