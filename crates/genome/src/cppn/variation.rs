//! NEAT's mutations and crossover (Stanley and Miikkulainen 2002).

use base::{Seed, Stream};

use super::{BIAS, Cppn, CppnEncoding, Link, MOST_LINKS, MOST_NODES, Node};
use crate::weight;

// How many changes of each kind one mutation makes, on average, whatever the size of the network.
const WEIGHT_NUDGES: f32 = 4.0;
const ADDED_LINKS: f32 = 0.4;
const ADDED_NODES: f32 = 0.15;
const REMOVED_LINKS: f32 = 0.05;
const ACTIVATION_CHANGES: f32 = 0.05;

/// The deviation of a nudge to a weight, and of a new link's weight.
const STEP: f32 = 0.5;
/// Every hidden node's id has this bit, and no input's or output's does.
const HIDDEN: u32 = 1 << 31;

impl<P> CppnEncoding<P> {
    pub(super) fn mutated(&self, mut genes: Cppn, rate: f32, stream: &mut Stream) -> Cppn {
        let per_link = rate * WEIGHT_NUDGES / genes.links.len() as f32;
        for link in &mut genes.links {
            if stream.chance(per_link) {
                link.weight = weight::clamped(link.weight + STEP * stream.normal());
            }
        }
        if stream.chance(rate * ACTIVATION_CHANGES) {
            let node = stream.below(genes.nodes.len());
            genes.nodes[node].activation = stream.pick(&self.activations);
        }
        if stream.chance(rate * REMOVED_LINKS) && genes.links.len() > 1 {
            genes.links.remove(stream.below(genes.links.len()));
            drop_unread_nodes(&mut genes);
        }
        let has_room = genes.nodes.len() < MOST_NODES && genes.links.len() + 3 <= MOST_LINKS;
        if stream.chance(rate * ADDED_NODES) && has_room && !genes.links.is_empty() {
            self.split_link(&mut genes, stream);
        }
        if stream.chance(rate * ADDED_LINKS) && has_room {
            self.add_link(&mut genes, stream);
        }
        genes
    }

    /// Puts a node in a link. The link into the node has a weight of 1, and the link out of it has the old weight.
    fn split_link(&self, genes: &mut Cppn, stream: &mut Stream) {
        let split = genes.links.remove(stream.below(genes.links.len()));
        let mut ids = (0..).map(|count| Seed::new(split.marking().into()).number(count).bits() | HIDDEN);
        let id = ids.find(|&id| genes.nodes.iter().all(|it| it.id != id)).expect("the ids never end");
        let place = genes.nodes.iter().position(|it| it.id == split.from).map_or(0, |it| it + 1);
        genes.nodes.insert(place, Node { id, activation: stream.pick(&self.activations) });
        genes.links.extend([Link { to: id, weight: 1.0, ..split }, Link { from: id, ..split }]);
        genes.links.extend((split.from != BIAS).then_some(Link { from: BIAS, to: id, weight: 0.0 }));
    }

    /// Links an input or a hidden node to a later node, unless all are linked already.
    fn add_link(&self, genes: &mut Cppn, stream: &mut Stream) {
        let ids = self.ids(genes);
        let sources = |to: usize| ids[..to.min(ids.len() - self.outputs as usize)].iter();
        let ends = (self.inputs as usize..ids.len()).flat_map(|to| sources(to).map(move |&from| (from, to)));
        let linked = std::collections::BTreeSet::from_iter(genes.links.iter().map(|it| (it.from, it.to)));
        let open = Vec::from_iter(ends.map(|(from, to)| (from, ids[to])).filter(|it| !linked.contains(it)));
        if let Some(&(from, to)) = open.get(stream.below(open.len())) {
            genes.links.push(Link { from, to, weight: weight::random(STEP, stream) });
        }
    }
}

/// Drops the hidden nodes on which no output depends, with the links into them.
fn drop_unread_nodes(Cppn { nodes, links }: &mut Cppn) {
    for index in (0..nodes.len()).rev() {
        let id = nodes[index].id;
        if id & HIDDEN != 0 && links.iter().all(|it| it.from != id) {
            nodes.remove(index);
            links.retain(|it| it.to != id);
        }
    }
}

/// The first parent, in which some genes that both parents have are the second's. `is_taken` is asked of each such gene,
/// with the id of its node or of the node that it leads to.
pub(super) fn inherit(first: &Cppn, second: &Cppn, mut is_taken: impl FnMut(u32) -> bool) -> Cppn {
    let mut child = first.clone();
    for node in &mut child.nodes {
        *node = *second.nodes.iter().find(|it| it.id == node.id).filter(|it| is_taken(it.id)).unwrap_or(node);
    }
    for link in &mut child.links {
        let matching = second.links.iter().find(|it| (it.from, it.to) == (link.from, link.to));
        *link = *matching.filter(|it| is_taken(it.to)).unwrap_or(link);
    }
    child
}
