//! Fits the surfaces of a file's robot to a study's world, which has its own ground and may have other robots.

use std::collections::BTreeSet;

use physics::{ColliderId, ContactMaterial, FrictionModel};

use super::model::Model;
use super::options::RobotOptions;
use super::subset::Subset;
use super::xml::Node;
use crate::Morphology;

/// A file's masks mean nothing beside another robot's. So a shape that met anything in the file meets all in the
/// world, and two parts that never met become an exclusion. Each shape gets the friction that it had on the file's floor.
pub(super) fn adapt(
    morphology: &mut Morphology,
    model: &mut Model,
    subset: &Subset,
    options: &RobotOptions,
    root: &Node,
) {
    let grounded = Vec::from_iter(
        model.grounded.iter().filter_map(|&(id, surface)| Some((subset.collider(id)?, surface))),
    );
    let on_ground =
        |body, index| grounded.iter().find(|it| it.0 == ColliderId::OfBody { body, index }).map(|it| it.1);
    let is_masked_in = |surface: &ContactMaterial| surface.layers | surface.mask != 0;
    let floors = Vec::from_iter(model.static_geoms.iter().map(|it| it.1).filter(is_masked_in));

    let (mut solids, mut is_exact) = (Vec::new(), true);
    for (body, part) in morphology.parts.iter_mut().enumerate() {
        let mut own = Vec::new();
        for (index, surface) in part.body.colliders.iter_mut().map(|it| &mut it.surface).enumerate() {
            let (paired, floor) =
                (on_ground(body, index), floors.iter().find(|floor| floor.can_collide(surface)));
            if paired.is_none() && !is_masked_in(surface) {
                continue;
            }
            is_exact &= floors.is_empty() || floor.is_some() || paired.is_some();
            own.push(*surface);
            // With no floor in the file, a shape keeps its own friction, even if it left the floor to turn friction on.
            let like = ContactMaterial { grip: FrictionModel::Sliding, priority: 0, ..*surface };
            let met =
                paired.map_or_else(|| surface.against(floor.unwrap_or(&like)), |pair| pair.against(&pair));
            let plain = ContactMaterial { grip: surface.grip, ..ContactMaterial::default() };
            *surface =
                if options.own_friction { ContactMaterial { layers: 1, mask: 1, ..met } } else { plain };
        }
        solids.push(own);
    }
    is_exact &= exclude_strangers(morphology, &solids, options.self_collision);
    if solids.iter().all(Vec::is_empty) {
        model.warn(root.note("no shape of this robot collides, so no ground will hold it"));
    } else if !is_exact {
        let warning = "contype and conaffinity are kept only between whole parts; in a study, a geom that collides \
                       with anything collides with the ground";
        model.warn(root.note(warning));
    }
}

/// Excludes each two parts whose `solids` never meet. Returns whether that says all that their masks did.
fn exclude_strangers(morphology: &mut Morphology, solids: &[Vec<ContactMaterial>], may_meet: bool) -> bool {
    let mut excluded = BTreeSet::from_iter(morphology.exclusions.iter().map(|&[a, b]| [a.min(b), a.max(b)]));
    let mut is_exact = true;
    for (a, b) in (0..solids.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
        let meetings =
            solids[a].iter().flat_map(|own| solids[b].iter().map(|other| may_meet && own.can_collide(other)));
        let meetings = Vec::from_iter(meetings);
        if meetings.contains(&false) && meetings.contains(&true) {
            is_exact &= excluded.contains(&[a, b]);
        } else if meetings.contains(&false) {
            excluded.insert([a, b]);
        }
    }
    morphology.exclusions = excluded.into_iter().collect();
    morphology.pairs.retain(|_| may_meet);
    is_exact
}
