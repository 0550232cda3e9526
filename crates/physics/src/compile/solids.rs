//! Packs the colliders, and lists which of them may meet.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use glam::Vec3A;

use crate::drag::Faces;
use crate::lanes::{LANES, LaneSet};
use crate::model::{Form, LinkId, Model, PairGroup, Pairs, Partner, Solid, SolidPack};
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
    for ([_, links, _], mut members) in packs {
        members.sort_by_key(|solid| solid.lane);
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

pub(super) fn list_pairs(model: &mut Model, scene: &Scene) {
    let exemptions = Exemptions::of(model, scene);
    let scenery = model.trees.last().map_or(0, |tree| tree.solid_packs.end)..model.solid_packs.len();
    let scenery: Vec<_> = scenery.map(|pack| (bounds(model, pack), pack..pack + 1)).collect();
    for index in 0..model.trees.len() {
        let (own, first_group) = (model.trees[index].solid_packs.clone(), model.groups.len());
        let trees = (index..model.trees.len()).map(|other| {
            (
                if other == index { Partner::Itself } else { Partner::Tree(other) },
                model.trees[other].solid_packs.clone(),
            )
        });
        for (other, packs) in trees.chain(scenery.iter().cloned()).collect::<Vec<_>>() {
            let first_pair = model.pairs.len();
            add_pairs(model, &exemptions, own.clone(), packs);
            if model.pairs.len() > first_pair {
                model.groups.push(PairGroup { other, pairs: first_pair..model.pairs.len() });
            }
        }
        model.trees[index].groups = first_group..model.groups.len();
    }
}

fn add_pairs(model: &mut Model, exemptions: &Exemptions, firsts: Range<usize>, seconds: Range<usize>) {
    for first in model.solid_packs[firsts].iter().flat_map(members) {
        let solid = &model.solids[first];
        for pack in seconds.clone() {
            let mut lanes = LaneSet::default();
            for other in
                members(&model.solid_packs[pack]).filter(|&it| it > first).map(|it| &model.solids[it])
            {
                if solid.surface.meets(&other.surface) && !exemptions.covers(solid, other) {
                    lanes.insert(other.lane);
                }
            }
            if !lanes.is_empty() {
                model.pairs.push(Pairs { first, place: (solid.pack, solid.lane), pack, lanes });
            }
        }
    }
}

fn members(pack: &SolidPack) -> impl Iterator<Item = usize> {
    pack.filled.map(|lane| pack.solids[lane] as usize)
}

fn bounds(model: &Model, pack: usize) -> Partner {
    let solids = || members(&model.solid_packs[pack]).map(|index| &model.solids[index]);
    let centre = solids().map(|it| it.placement.translation).sum::<Vec3A>() / solids().count() as f32;
    let radius =
        solids().map(|it| it.placement.translation.distance(centre) + it.form.radius).fold(0.0, f32::max);
    Partner::Scenery { centre, radius }
}

/// The pairs that never collide, whatever their surfaces. The lesser of each comes first.
struct Exemptions {
    joined: BTreeSet<[LinkId; 2]>,
    excluded: BTreeSet<[usize; 2]>,
}

impl Exemptions {
    fn of(model: &Model, scene: &Scene) -> Self {
        // A body with several joints is several links, so adjacency is decided between bodies.
        let bodies = scene.bodies.iter().zip(&model.bodies);
        Self {
            joined: bodies
                .filter_map(|(body, mount)| Some([model.bodies[body.parent?].link?, mount.link?]))
                .collect(),
            excluded: scene.exclusions.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect(),
        }
    }

    fn covers(&self, a: &Solid, b: &Solid) -> bool {
        let are_joined = |(a, b): (LinkId, LinkId)| a == b || self.joined.contains(&[a.min(b), a.max(b)]);
        a.link.zip(b.link).is_some_and(are_joined)
            || self.excluded.contains(&[a.body.min(b.body), a.body.max(b.body)])
    }
}
