//! Crossover and grafting of body graphs, as in Sims (1994).

use base::Stream;

use super::mutation::random_connection;
use super::{Genotype, Graph};

/// Lines up the two lists of nodes, and takes a stretch from the second parent. Connections keep their
/// targets, and those that now point past the end are redrawn. The central brain is like one more node.
pub(super) fn cross(first: &Genotype, second: &Genotype, stream: &mut Stream) -> Genotype {
    let start = 1 + stream.below(first.nodes.len().min(second.nodes.len()));
    let end = start + stream.below(second.nodes.len() + 2 - start);
    let mut child = if let Some(stretch) = second.nodes.get(start..end) {
        let nodes = [&first.nodes[..start], stretch, first.nodes.get(end..).unwrap_or_default()].concat();
        Genotype { nodes, central_brain: first.central_brain.clone() }
    } else {
        let nodes = [&first.nodes[..start], &second.nodes[start..]].concat();
        Genotype { nodes, central_brain: second.central_brain.clone() }
    };
    let count = child.nodes.len();
    let connections = child.nodes.iter_mut().flat_map(|node| &mut node.connections);
    connections.filter(|it| it.to >= count).for_each(|it| it.to = stream.below(count));
    child
}

/// Points one connection of the first parent at a node of the second, which brings its descendants.
pub(super) fn graft(settings: &Graph, first: &Genotype, second: &Genotype, stream: &mut Stream) -> Genotype {
    let (mut child, offset) = (first.clone(), first.nodes.len());
    let grafted = offset + stream.below(second.nodes.len());
    let mut targets: Vec<&mut usize> =
        child.nodes.iter_mut().flat_map(|node| &mut node.connections).map(|it| &mut it.to).collect();
    let choice = stream.below(targets.len());
    match targets.get_mut(choice) {
        Some(target) => **target = grafted,
        None => child.nodes[0].connections.push(random_connection(settings, grafted, stream)),
    }
    child.nodes.extend_from_slice(&second.nodes);
    for connection in child.nodes[offset..].iter_mut().flat_map(|node| &mut node.connections) {
        connection.to += offset;
    }
    child
}
