//! The direct encoding, whose genes are the modules themselves.

use std::collections::BTreeMap;
use std::sync::Arc;

use base::{Encoding, MarkedGene, Rejection, Seed, Stream};

use super::growth::{Gene, Growth};
use super::plan::{MOST_MODULES, Plan, Slot, attachment, child_path};

/// Each module but the core, under its path.
pub(super) type Tree = BTreeMap<String, Gene>;

/// How many modules a founder may try to add, for each that it is to have.
const TRIES: usize = 4;

pub(super) struct TreeEncoding(pub Arc<Growth>);

/// The modules from one path on, under their paths from there.
fn limb(tree: &Tree, root: &str) -> Tree {
    tree.iter().filter_map(|(path, &gene)| Some((path.strip_prefix(root)?.to_owned(), gene))).collect()
}

/// Puts a limb in place of whatever is at a path. An empty limb leaves nothing there.
fn replace(tree: &mut Tree, root: &str, limb: Tree) {
    tree.retain(|path, _| !path.starts_with(root));
    tree.extend(limb.into_iter().map(|(path, gene)| (format!("{root}{path}"), gene)));
}

/// A path with left and right exchanged.
fn mirrored(path: &str) -> String {
    path.chars()
        .map(|it| match it {
            'l' => 'r',
            'r' => 'l',
            other => other,
        })
        .collect()
}

/// The path of a random module. In an empty tree that is the core's front.
fn any_path(tree: &Tree, stream: &mut Stream) -> String {
    tree.keys().nth(stream.below(tree.len())).cloned().unwrap_or_else(|| child_path("", Slot::Front))
}

/// The path of a random slot of a random module, which may be filled. Each module is as likely as any other to be extended.
fn any_slot(tree: &Tree, stream: &mut Stream) -> String {
    let Some((path, gene)) = tree.iter().nth(stream.below(tree.len() + 1)) else {
        return child_path("", stream.pick(&Slot::SIDES));
    };
    child_path(path, stream.pick(&Vec::from_iter(Slot::SIDES.into_iter().filter(|&it| gene.kind().has(it)))))
}

/// Puts a random module on a random slot. Whatever was there moves out to the new module's front.
fn insert_module(tree: &mut Tree, stream: &mut Stream) {
    let path = any_slot(tree, stream);
    let displaced = limb(tree, &path);
    replace(tree, &path, [(String::new(), Gene::random(stream))].into());
    replace(tree, &child_path(&path, Slot::Front), displaced);
}

/// The genes of a tree as NEAT compares them: two match if they put the same module in the same place.
pub(super) fn markings(tree: &Tree) -> Vec<MarkedGene> {
    let marking = |(path, &gene): (&String, &Gene)| Seed::new(gene as u64).name(path).bits();
    tree.iter().map(|it| MarkedGene { marking: marking(it), value: 0.0 }).collect()
}

impl Growth {
    /// The body that has as many of a tree's modules as fit.
    pub(super) fn grow_tree(&self, tree: &Tree) -> Plan {
        self.grow(|path, _, _| tree.get(path).copied())
    }
}

impl TreeEncoding {
    /// Drops the modules that do not fit, so that every gene is expressed.
    fn pruned(&self, mut tree: Tree) -> Tree {
        let plan = self.0.grow_tree(&tree);
        tree.retain(|path, _| plan.0.contains_key(path));
        tree
    }

    /// Makes one change: to a module, or to a whole limb.
    fn changed(&self, mut tree: Tree, stream: &mut Stream) -> Tree {
        let path = any_path(&tree, stream);
        match stream.below(10) {
            0..3 => insert_module(&mut tree, stream),
            // The module's front child takes its place.
            3..5 => {
                let rest = limb(&tree, &child_path(&path, Slot::Front));
                replace(&mut tree, &path, rest);
            }
            5..8 => _ = tree.insert(path, Gene::random(stream)),
            // The limb is copied to the other side of the body, or else it changes places with another.
            8 => {
                let image =
                    limb(&tree, &path).into_iter().map(|(path, gene)| (mirrored(&path), gene)).collect();
                replace(&mut tree, &mirrored(&path), image);
            }
            _ => {
                let other = any_slot(&tree, stream);
                let [first, second] = [&path, &other].map(|root| limb(&tree, root));
                replace(&mut tree, &path, second);
                replace(&mut tree, &other, first);
            }
        }
        self.pruned(tree)
    }
}

impl Encoding for TreeEncoding {
    type Genes = Tree;
    type Phenotype = Plan;

    fn random(&self, stream: &mut Stream) -> Tree {
        let [least, most] = self.0.sizes;
        let (size, mut tree) = (least + stream.below(most - least + 1), Tree::new());
        for _ in 0..TRIES * size {
            if tree.len() + 1 < size {
                insert_module(&mut tree, stream);
                tree = self.pruned(tree);
            }
        }
        tree
    }

    fn mutate(&self, genes: &Tree, rate: f32, stream: &mut Stream) -> Tree {
        (0..stream.rounded(rate)).fold(genes.clone(), |tree, _| self.changed(tree, stream))
    }

    /// Takes the second parent's limb from a place that both parents could have it.
    fn cross(&self, first: &Tree, second: &Tree, stream: &mut Stream) -> Tree {
        let has_holder =
            |path: &&String| attachment(path).is_some_and(|it| it.0.is_empty() || first.contains_key(it.0));
        let (places, mut child) = (Vec::from_iter(second.keys().filter(has_holder)), first.clone());
        if let Some(path) = places.get(stream.below(places.len())) {
            replace(&mut child, path, limb(second, path));
        }
        self.pruned(child)
    }

    /// Puts any limb of the second parent on any slot of the first.
    fn graft(&self, first: &Tree, second: &Tree, stream: &mut Stream) -> Tree {
        let mut child = first.clone();
        replace(&mut child, &any_slot(first, stream), limb(second, &any_path(second, stream)));
        self.pruned(child)
    }

    fn markings(&self, genes: &Tree) -> Option<Vec<MarkedGene>> {
        Some(markings(genes))
    }

    /// Genes that match are equal, so there is nothing to take from the other parent.
    fn cross_aligned(&self, fitter: &Tree, _: &Tree, _: &mut Stream) -> Tree {
        fitter.clone()
    }

    fn check(&self, genes: &Tree) -> Result<(), String> {
        let is_path = |path: &str| {
            let is_side = |letter| Slot::SIDES.iter().any(|slot| slot.letter() == letter);
            (1..MOST_MODULES).contains(&path.len()) && path.chars().all(is_side)
        };
        match genes.keys().find(|path| !is_path(path)) {
            Some(path) => Err(format!("{path:?} is not the path of a module, in the letters f, r, b and l")),
            None if genes.len() >= MOST_MODULES => Err(format!("a body has at most {MOST_MODULES} modules")),
            None => Ok(()),
        }
    }

    fn develop(&self, genes: &Tree) -> Result<Plan, Rejection> {
        self.0.accept(self.0.grow_tree(genes))
    }

    fn shape(&self, plan: &Plan) -> u32 {
        plan.digest()
    }
}
