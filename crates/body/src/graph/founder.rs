//! The bodies that a search starts from.

use base::Stream;

use super::genotype::{Bounds, MOST_RECURSION};
use super::mutation::{TWINS, connect, random_connection, random_node, twin, uniform};
use super::{Connection, Genotype, Graph, GraphEncoding, Node};

const MOST_RANDOM_NODES: usize = 3;

/// The share of trunks that have several segments.
const SEGMENTED: f32 = 0.4;
/// The share of segmented trunks that have limbs, and of the other trunks that have two pairs and not one.
const LIMBED: f32 = 0.7;
const FOUR_LIMBED: f32 = 0.6;
/// The share of limbs that have a second part.
const JOINTED: f32 = 0.5;
/// A limb's length, width and height.
const SLENDER: [Bounds; 3] = [[0.6, 1.0], [0.25, 0.7], [0.25, 0.7]];
/// A limb's twist, pitch and yaw. It points level or downwards.
const STANCE: [Bounds; 3] = [[-0.8, 0.8], [-0.2, 1.0], [-0.5, 0.5]];
/// The far end of a part.
const TIP: [f32; 3] = [1.0, 0.0, 0.0];

pub(super) fn founder(creatures: &GraphEncoding, stream: &mut Stream) -> Genotype {
    let nodes = if creatures.body.is_symmetric() {
        trunk_and_limbs(creatures, stream)
    } else {
        random_graph(creatures, stream)
    };
    with_central_brain(creatures, nodes, stream)
}

/// Completes a founder: gives its nodes a new central brain, and wires all their circuits.
pub(super) fn with_central_brain(
    creatures: &GraphEncoding,
    nodes: Vec<Node>,
    stream: &mut Stream,
) -> Genotype {
    let brain = creatures.brain.as_ref().filter(|brain| !brain.rhythm);
    let central_brain = brain.map(|brain| brain.new_central(stream)).unwrap_or_default();
    creatures.wired(Genotype { nodes, central_brain }, 1.0, stream)
}

/// A few nodes, connected at random, as in Sims (1994).
fn random_graph(creatures: &GraphEncoding, stream: &mut Stream) -> Vec<Node> {
    let settings = &creatures.body;
    let count = 1 + stream.below(MOST_RANDOM_NODES.min(settings.most_nodes));
    let mut nodes = Vec::from_iter((0..count).map(|_| random_node(creatures, stream)));
    // One connection reaches each node, and one more may close a cycle.
    let mut ends: Vec<[usize; 2]> = (1..count).map(|to| [stream.below(to), to]).collect();
    if count == 1 || stream.chance(0.4) {
        ends.push([stream.below(count), stream.below(count)]);
    }
    for [from, to] in ends {
        let connection = random_connection(settings, to, stream);
        if settings.reflection && stream.chance(TWINS) {
            connect(&mut nodes[from], twin(&connection));
        }
        connect(&mut nodes[from], connection);
    }
    nodes
}

/// A trunk with one or two pairs of limbs, or a chain of segments with a pair on each, or a bare chain.
fn trunk_and_limbs(creatures: &GraphEncoding, stream: &mut Stream) -> Vec<Node> {
    let settings = &creatures.body;
    let mut nodes = vec![random_node(creatures, stream)];
    // Where along the trunk each pair is.
    let places: &[Bounds] = match stream.chance(SEGMENTED) {
        true => {
            let has_limbs = stream.chance(LIMBED);
            // Each segment brings up to five parts.
            let most = MOST_RECURSION + 1;
            let longest = if has_limbs { settings.most_parts.div_ceil(3).clamp(2, most) } else { most };
            let (scale, recursion) = (stream.between(0.75, 1.05), 1 + stream.below(longest - 1));
            let joint = joint_to(0, settings, stream);
            let spine = Connection { position: TIP, orientation: [0.0; 3], scale, recursion, ..joint };
            nodes[0].connections.push(spine);
            if has_limbs { &[[-0.8, 0.8]] } else { &[] }
        }
        false if stream.chance(FOUR_LIMBED) => &[[0.4, 0.95], [-0.95, -0.4]],
        false => &[[-0.8, 0.8]],
    };
    for &place in places {
        add_pair_of_limbs(creatures, &mut nodes, place, stream);
    }
    nodes
}

fn add_pair_of_limbs(creatures: &GraphEncoding, nodes: &mut Vec<Node>, place: Bounds, stream: &mut Stream) {
    let (settings, upper) = (&creatures.body, nodes.len());
    let slender = |stream: &mut Stream| Node {
        dimensions: SLENDER.map(|bounds| uniform(bounds, stream)),
        ..random_node(creatures, stream)
    };
    nodes.push(slender(stream));
    nodes[0].connections.push(Connection {
        position: [uniform(place, stream), 1.0, stream.between(-0.9, 0.3)],
        orientation: STANCE.map(|bounds| uniform(bounds, stream)),
        scale: stream.between(0.45, 0.9),
        reflection: true,
        ..joint_to(upper, settings, stream)
    });
    if stream.chance(JOINTED) {
        nodes.push(slender(stream));
        nodes[upper].connections.push(Connection {
            position: TIP,
            orientation: [0.0, uniform(STANCE[1], stream), uniform(STANCE[2], stream)],
            scale: stream.between(0.7, 1.1),
            ..joint_to(upper + 1, settings, stream)
        });
    }
}

/// A connection that grows once, with a random joint. A hinge about a part's own length is of use only to a wheel.
fn joint_to(to: usize, settings: &Graph, stream: &mut Stream) -> Connection {
    let axis = if settings.wheels { stream.below(3) } else { 1 + stream.below(2) };
    let random = random_connection(settings, to, stream);
    Connection { axis, recursion: 1, reflection: false, terminal_only: false, ..random }
}
