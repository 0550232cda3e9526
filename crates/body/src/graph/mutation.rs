//! Mutates body graphs, in the steps of Sims (1994).

use base::Stream;

use super::genotype::{
    Bounds, DIMENSION, MOST_CONNECTIONS, MOST_RECURSION, ORIENTATION, POSITION, RANGE, SCALE,
};
use super::{Connection, Genotype, Graph, GraphEncoding, Node};

// How many changes of each kind one mutation of a body makes, on average, whatever the size of the graph.
const SEGMENT_NUDGES: f32 = 0.6;
const SHAPE_CHANGES: f32 = 0.12;
const CONNECTION_NUDGES: f32 = 1.5;
/// The rate for each of the joint, its axis, the recursion limit, the two flags and the target.
const CONNECTION_CHANGES: f32 = 0.06;
const ADDED_CONNECTIONS: f32 = 0.22;
const REMOVED_CONNECTIONS: f32 = 0.15;

/// The deviation of a nudge, as a share of the gene's range.
const NUDGE: f32 = 0.12;
/// The share of new connections that are, or come with, a mirror image of another.
pub(super) const TWINS: f32 = 0.5;

pub(super) fn change_body(
    creatures: &GraphEncoding,
    genotype: &mut Genotype,
    rate: f32,
    stream: &mut Stream,
) {
    let settings = &creatures.body;
    let per_node = rate / genotype.nodes.len() as f32;
    let connections: usize = genotype.nodes.iter().map(|node| node.connections.len()).sum();
    let per_connection = rate / connections.max(1) as f32;

    for node in &mut genotype.nodes {
        change_segment(settings, node, per_node, stream);
    }
    // A new node is always added. It is dropped again unless a connection is pointed at it.
    genotype.nodes.push(random_node(creatures, stream));
    let count = genotype.nodes.len();
    for node in &mut genotype.nodes[..count - 1] {
        for connection in &mut node.connections {
            change_connection(settings, connection, count, per_connection, stream);
        }
        node.connections.retain(|_| !stream.chance(REMOVED_CONNECTIONS * per_connection));
        if stream.chance(ADDED_CONNECTIONS * per_node) {
            let added = match node.connections.get(stream.below(node.connections.len())) {
                Some(sibling) if settings.reflection && !settings.is_symmetric() && stream.chance(TWINS) => {
                    twin(sibling)
                }
                _ => random_connection(settings, stream.below(count), stream),
            };
            connect(node, added);
        }
    }
    genotype.prune(settings.most_nodes);
}

fn change_segment(settings: &Graph, node: &mut Node, rate: f32, stream: &mut Stream) {
    if stream.chance(SHAPE_CHANGES * rate) {
        node.shape = stream.pick(&settings.shapes);
    }
    for dimension in &mut node.dimensions {
        nudge(dimension, DIMENSION, SEGMENT_NUDGES * rate / 3.0, stream);
    }
}

fn change_connection(settings: &Graph, genes: &mut Connection, nodes: usize, rate: f32, stream: &mut Stream) {
    let Connection { position, orientation, scale, range, .. } = genes;
    let numbers = position.iter_mut().zip([POSITION; 3]).chain(orientation.iter_mut().zip(ORIENTATION));
    for (gene, bounds) in numbers.chain([(scale, SCALE), (range, RANGE)]) {
        nudge(gene, bounds, CONNECTION_NUDGES * rate / 8.0, stream);
    }
    let probability = CONNECTION_CHANGES * rate;
    redraw(&mut genes.joint, probability, stream, |stream| stream.pick(&settings.joints));
    redraw(&mut genes.axis, probability, stream, |stream| stream.below(3));
    redraw(&mut genes.recursion, probability, stream, |stream| 1 + stream.below(MOST_RECURSION));
    redraw(&mut genes.to, probability, stream, |stream| stream.below(nodes));
    genes.reflection ^= settings.reflection && stream.chance(probability);
    genes.terminal_only ^= settings.terminal_only && stream.chance(probability);
}

fn nudge(gene: &mut f32, [least, most]: Bounds, probability: f32, stream: &mut Stream) {
    if stream.chance(probability) {
        *gene = (*gene + stream.normal() * NUDGE * (most - least)).clamp(least, most);
    }
}

fn redraw<T>(gene: &mut T, probability: f32, stream: &mut Stream, draw: impl FnOnce(&mut Stream) -> T) {
    if stream.chance(probability) {
        *gene = draw(stream);
    }
}

pub(super) fn uniform([least, most]: Bounds, stream: &mut Stream) -> f32 {
    stream.between(least, most).min(most)
}

pub(super) fn random_node(creatures: &GraphEncoding, stream: &mut Stream) -> Node {
    Node {
        shape: stream.pick(&creatures.body.shapes),
        dimensions: [DIMENSION; 3].map(|bounds| uniform(bounds, stream)),
        brain: creatures.new_circuit(stream),
        connections: Vec::new(),
    }
}

pub(super) fn random_connection(settings: &Graph, to: usize, stream: &mut Stream) -> Connection {
    // Half start square to their parent's surface.
    let lean = if stream.chance(0.5) { 1.0 } else { 0.0 };
    // Only by reflection can a limb of a symmetric body leave the midline.
    let reflected_share = if settings.is_symmetric() { 0.6 } else { 0.25 };
    Connection {
        to,
        position: [POSITION; 3].map(|bounds| uniform(bounds, stream)),
        orientation: ORIENTATION.map(|bounds| uniform(bounds, stream) * lean + 0.0),
        scale: uniform(SCALE, stream),
        joint: stream.pick(&settings.joints),
        axis: stream.below(3),
        range: uniform(RANGE, stream),
        recursion: 1 + stream.below(3),
        reflection: settings.reflection && stream.chance(reflected_share),
        terminal_only: settings.terminal_only && stream.chance(0.15),
    }
}

pub(super) fn twin(connection: &Connection) -> Connection {
    Connection { reflection: !connection.reflection, ..connection.clone() }
}

pub(super) fn connect(node: &mut Node, connection: Connection) {
    if node.connections.len() < MOST_CONNECTIONS {
        node.connections.push(connection);
    }
}
