//! Sorts the colliders into packs of eight.

use std::collections::BTreeMap;

use crate::bvh::Bvh;
use crate::drag::DragFaces;
use crate::lanes::LANES;
use crate::model::{ColliderPack, Geometry, LinkId, Model, MountedCollider};
use crate::rotation::to_affine;
use crate::{ColliderId, Scene, Shape};

pub(super) fn pack_colliders(model: &mut Model, scene: &Scene) {
    // Keyed by tree, link pack and layer. A link's second collider is in the second layer.
    let mut packs: BTreeMap<[usize; 3], Vec<MountedCollider>> = BTreeMap::new();
    let mut counts: BTreeMap<LinkId, usize> = BTreeMap::new();
    let mut scenery = Vec::new();
    for (index, (body, mount)) in scene.bodies.iter().zip(&model.bodies).enumerate() {
        let volume: f32 = body.colliders.iter().map(|collider| collider.shape.volume()).sum();
        for (number, collider) in body.colliders.iter().enumerate() {
            let mounted = MountedCollider {
                geometry: Geometry::new(collider.shape.clone()),
                mass: body
                    .inertial
                    .map_or(collider.mass, |whole| whole.mass * collider.shape.volume() / volume),
                surface: collider.surface,
                placement: to_affine(mount.pose * collider.pose),
                link: mount.link,
                responses: mount.link.map_or(0..0, |link| model.link(link).responses.clone()),
                inverse_mass: mount.link.map_or(0.0, |link| 1.0 / model.link(link).mass),
                is_free: mount.link.is_some_and(|link| model.trees[link.tree].is_free),
                body: index,
                id: ColliderId::OfBody { body: index, index: number },
                pack: 0,
                lane: mount.link.map_or(0, |link| link.index % LANES),
            };
            match mount.link {
                Some(link) => {
                    let layer = counts.entry(link).and_modify(|layer| *layer += 1).or_default();
                    packs.entry([link.tree, link.pack(), *layer]).or_default().push(mounted);
                }
                None => scenery.push(mounted),
            }
        }
    }
    let owners: Vec<usize> = packs.keys().map(|key| key[0]).collect();
    for (index, tree) in model.trees.iter_mut().enumerate() {
        tree.collider_packs =
            owners.partition_point(|&it| it < index)..owners.partition_point(|&it| it <= index);
    }
    for ([tree, link_pack, _], mut members) in packs {
        members.sort_by_key(|mounted| mounted.lane);
        model.trees[tree].collider_count += members.len();
        add_pack(model, link_pack, members);
    }
    model.scenery = Bvh::build(&mut scenery);
    let mut scenery = scenery.into_iter();
    for _ in 0..model.scenery.packs {
        let members = (0..LANES).zip(&mut scenery).map(|(lane, mounted)| MountedCollider { lane, ..mounted });
        add_pack(model, 0, members.collect());
    }
}

fn add_pack(model: &mut Model, link_pack: usize, members: Vec<MountedCollider>) {
    if model.fluid.is_some() {
        model.faces.push(DragFaces::new(&members));
    }
    let mut pack = ColliderPack { link_pack, ..ColliderPack::default() };
    for mounted in members {
        let MountedCollider { lane, placement, ref geometry, .. } = mounted;
        pack.colliders[lane] = model.colliders.len() as u32;
        pack.filled.insert(lane);
        if geometry.shape.is_primitive() {
            pack.primitives.insert(lane);
        }
        match geometry.shape {
            Shape::Box { .. } => pack.boxes.insert(lane),
            Shape::Cylinder { .. } => pack.cylinders.insert(lane),
            _ => {}
        }
        pack.axes.set(lane, placement.matrix3);
        pack.centre.set(lane, placement.translation);
        pack.half_sides.set(lane, geometry.sum.half_sides);
        pack.disc.set(lane, geometry.sum.disc);
        pack.ball.set(lane, geometry.sum.ball);
        pack.radius.set(lane, geometry.radius);
        model.colliders.push(MountedCollider { pack: model.collider_packs.len(), ..mounted });
    }
    model.collider_packs.push(pack);
}
