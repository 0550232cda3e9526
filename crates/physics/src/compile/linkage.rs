//! Finds the trees that each equality and tendon ties together.

use crate::model::{Model, MountedLinkage};
use crate::{Scene, Tie, Transmission};

pub(super) fn mount_linkage(model: &mut Model, scene: &Scene) {
    let mut mounted = MountedLinkage { ties: scene.linkage.clone(), tree_pairs: Vec::new() };
    // A hinge in a sum must count its whole turns.
    let mut stop_wrapping = |joint: &mut _| {
        let link = model.link_of(*joint);
        model.trees[link.tree].packs[link.pack()].wraps.set(link.index, 0.0);
    };
    mounted.ties.equalities.iter_mut().for_each(|it| it.visit(&mut |_| {}, &mut stop_wrapping));
    mounted.ties.tendons.iter_mut().for_each(|it| it.visit(&mut |_| {}, &mut stop_wrapping));

    // Each tie belongs to the first tree that it holds, and so is solved with that tree's island.
    let mut owner = |model: &Model, bodies: Vec<Option<usize>>| {
        let trees =
            Vec::from_iter(bodies.into_iter().filter_map(|body| Some(model.bodies[body?].link?.tree)));
        let first = *trees.iter().min()?;
        mounted.tree_pairs.extend(trees.into_iter().filter(|&it| it != first).map(|other| [first, other]));
        Some(first)
    };
    for (index, equality) in scene.linkage.equalities.iter().enumerate() {
        owner(model, equality.bodies())
            .into_iter()
            .for_each(|tree| model.trees[tree].linkage.equalities.push(index));
    }
    let owners = Vec::from_iter(scene.linkage.tendons.iter().map(|tendon| owner(model, tendon.bodies())));
    for (index, owner) in owners.iter().enumerate() {
        owner.iter().for_each(|&tree| model.trees[tree].linkage.tendons.push(index));
    }
    for (index, motor) in scene.motors.iter().enumerate() {
        let owner = match motor.transmission {
            Transmission::Joint { .. } => None,
            Transmission::Tendon(tendon) => owners[tendon],
            Transmission::Site { body, .. } => model.bodies[body].link.map(|link| link.tree),
        };
        if let Some(tree) = owner {
            model.motors[index].link.tree = tree;
            model.trees[tree].linkage.motors.push(index);
        }
    }
    model.linkage = mounted;
}
