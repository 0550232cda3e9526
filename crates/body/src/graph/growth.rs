//! Grows a genotype into limbs, and checks that they make a body.

use std::f32::consts::{FRAC_PI_2, PI};

use base::Rejection;
use physics::{Pose, Quat, Shape, Vec3A, overlap, turn};

use super::{Connection, Genotype, Graph, Node, ShapeType};

/// The least half extent of a part, in metres.
pub(super) const THINNEST: f32 = 0.012;
/// The least mass of a part, as a share of the body's.
const LIGHTEST: f32 = 0.005;
/// The overlap that is put down to rounding, in metres.
pub(super) const TOUCHING: f32 = 1e-3;

/// One part of a growing body.
pub(super) struct Limb<'a> {
    pub node: usize,
    /// The parent limb and the connection from it; `None` for the root.
    pub attachment: Option<(usize, &'a Connection)>,
    /// The centre of the limb, in the root's frame.
    pub pose: Pose,
    /// Half the limb's size along each of its own axes.
    pub half_extents: Vec3A,
    pub form: ShapeType,
    /// Whether an odd number of reflections lie between the limb and the root.
    pub mirrored: bool,
    /// In a symmetric body: whether the limb is one of a pair, and not on the midline. The mirrored one comes second.
    is_paired: bool,
}

impl Limb<'_> {
    /// The limb's shape, and that shape's pose in the limb's frame.
    pub(super) fn collider(&self) -> (Shape, Pose) {
        let half = self.half_extents;
        match self.form {
            ShapeType::Box => (Shape::Box { half_sides: half }, Pose::IDENTITY),
            ShapeType::Sphere => (Shape::Sphere { radius: half.x }, Pose::IDENTITY),
            ShapeType::Cylinder => (
                Shape::Cylinder { radius: half.y, half_length: half.x },
                Pose::from_rotation(turn(Vec3A::Y, FRAC_PI_2)),
            ),
        }
    }

    /// The limb's shape, and that shape's pose in the root's frame.
    pub(super) fn placed(&self) -> (Shape, Pose) {
        let (shape, pose) = self.collider();
        (shape, self.pose * pose)
    }

    pub(super) fn volume(&self) -> f32 {
        self.collider().0.volume()
    }
}

/// Grows limbs breadth-first, until the graph or the allowance of parts runs out.
pub(super) fn grow<'a>(settings: &Graph, genotype: &'a Genotype) -> Vec<Limb<'a>> {
    let allowance = ((settings.size_ratio * genotype.nodes.len() as f64) as usize).min(settings.most_parts);
    let root = &genotype.nodes[0];
    let half_extents = proportions(root, settings.root_volume as f32);
    let mut limbs = vec![Limb {
        node: 0,
        attachment: None,
        pose: Pose::IDENTITY,
        half_extents,
        form: root.shape,
        mirrored: false,
        is_paired: false,
    }];
    let mut next = 0;
    while next < limbs.len() && limbs.len() < allowance {
        for connection in expressed(genotype, &limbs, next) {
            let placements = placements(settings, &limbs[next], next, connection);
            if limbs.len() + placements.len() <= allowance {
                let node = &genotype.nodes[connection.to];
                for placement in placements {
                    limbs.push(grow_limb(&limbs[placement.parent], placement, connection, node));
                }
            }
        }
        next += 1;
    }
    if settings.budget {
        let volume: f32 = limbs.iter().map(Limb::volume).sum();
        let factor = libm::cbrtf((settings.mass / settings.density) as f32 / volume);
        for limb in &mut limbs {
            limb.half_extents *= factor;
            limb.pose.translation *= factor;
        }
    }
    limbs
}

/// The connections that grow from a limb. Recursion has ended there if none of its ordinary
/// connections that lead back to its node may be followed again.
fn expressed<'a>(genotype: &'a Genotype, limbs: &[Limb], index: usize) -> Vec<&'a Connection> {
    let path = std::iter::successors(limbs[index].attachment, |&(parent, _)| limbs[parent].attachment);
    let uses =
        |connection: &Connection| path.clone().filter(|&(_, used)| std::ptr::eq(used, connection)).count();
    let node = limbs[index].node;
    let mut open: Vec<&Connection> =
        genotype.nodes[node].connections.iter().filter(|it| uses(it) < it.recursion).collect();
    if open.iter().any(|it| it.terminal_only)
        && open.iter().any(|it| !it.terminal_only && genotype.descendants(it.to).contains(&node))
    {
        open.retain(|it| !it.terminal_only);
    }
    open
}

/// One limb that a connection is about to grow.
#[derive(Clone, Copy)]
struct Placement {
    parent: usize,
    mirrored: bool,
    is_paired: bool,
    /// Whether the limb must lie in the plane of symmetry.
    is_on_midline: bool,
}

/// What a connection grows from a limb. In a symmetric body, both of a pair grow at once or not at all.
fn placements(settings: &Graph, limb: &Limb, index: usize, connection: &Connection) -> Vec<Placement> {
    let single = |mirrored, is_on_midline| {
        vec![Placement { parent: index, mirrored, is_paired: false, is_on_midline }]
    };
    let pair = |parents: [usize; 2]| {
        let placement =
            |(parent, mirrored)| Placement { parent, mirrored, is_paired: true, is_on_midline: false };
        parents.into_iter().zip([false, true]).map(placement).collect()
    };
    match (limb.is_paired, limb.mirrored) {
        _ if !settings.is_symmetric() => single(limb.mirrored != connection.reflection, false),
        (true, false) => pair([index, index + 1]),
        (true, true) => Vec::new(),
        (false, _) if connection.reflection => pair([index; 2]),
        (false, _) => single(false, true),
    }
}

fn grow_limb<'a>(parent: &Limb, placement: Placement, connection: &'a Connection, node: &Node) -> Limb<'a> {
    let (scale, Placement { mirrored, is_paired, .. }) = (connection.scale, placement);
    let half_extents = proportions(node, parent.volume() * scale * scale * scale);
    let (mut aim, [mut twist, pitch, mut yaw]) = (Vec3A::from(connection.position), connection.orientation);
    if placement.is_on_midline {
        (aim.y, twist, yaw) = (0.0, 0.0, 0.0);
    }
    let (anchor, normal) = surface_point(parent, aim);
    let rotation = facing(normal) * turn(Vec3A::Z, yaw) * turn(Vec3A::Y, pitch) * turn(Vec3A::X, twist);
    let mut local = Pose::from_parts(anchor + rotation * (Vec3A::X * half_extents.x), rotation.normalize());

    // Every shape is its own mirror image, so a mirrored limb needs only a mirrored pose.
    if mirrored {
        local.translation.y = -local.translation.y;
        local.rotation =
            Quat::from_xyzw(-local.rotation.x, local.rotation.y, -local.rotation.z, local.rotation.w);
    }
    let (attachment, pose) = (Some((placement.parent, connection)), parent.pose * local);
    Limb { node: connection.to, attachment, pose, half_extents, form: node.shape, mirrored, is_paired }
}

/// The half extents of a node's segment at this volume.
fn proportions(node: &Node, volume: f32) -> Vec3A {
    let [length, width, height] = node.dimensions;
    let (half, fill) = match node.shape {
        ShapeType::Box => (Vec3A::new(length, width, height), 8.0),
        ShapeType::Sphere => (Vec3A::ONE, 4.0 / 3.0 * PI),
        ShapeType::Cylinder => (Vec3A::new(length, width, width), 2.0 * PI),
    };
    half * libm::cbrtf(volume / (fill * half.element_product()))
}

/// Where the ray through `aim`, in units of the limb's half extents, leaves it; and the normal there.
fn surface_point(limb: &Limb, aim: Vec3A) -> (Vec3A, Vec3A) {
    let aim = aim.normalize_or(Vec3A::X);
    let face = |axis: usize| (aim[axis].abs(), Vec3A::AXES[axis] * aim[axis].signum());
    let (distance, normal) = match (limb.form, aim.with_x(0.0).normalize_and_length()) {
        (ShapeType::Sphere, _) => (1.0, aim),
        (ShapeType::Box, _) => face(aim.abs().max_position()),
        (ShapeType::Cylinder, (outward, across)) if across > aim.x.abs() => (across, outward),
        (ShapeType::Cylinder, _) => face(0),
    };
    (aim / distance * limb.half_extents, normal)
}

/// Turns X to `normal` by a yaw and then a pitch, so that Z stays as upright as it can.
fn facing(normal: Vec3A) -> Quat {
    let level = normal.with_z(0.0).length();
    let yaw = if level > 1e-6 { libm::atan2f(normal.y, normal.x) } else { 0.0 };
    turn(Vec3A::Z, yaw) * turn(Vec3A::Y, -libm::atan2f(normal.z, level))
}

pub(super) fn validate(settings: &Graph, limbs: &[Limb]) -> Result<(), Rejection> {
    if (2..settings.least_parts).contains(&limbs.len()) {
        return Err(Rejection::Undersized);
    }
    let volume: f32 = limbs.iter().map(Limb::volume).sum();
    let is_degenerate =
        |it: &Limb| it.half_extents.min_element() < THINNEST || it.volume() < LIGHTEST * volume;
    if limbs.iter().any(is_degenerate) {
        return Err(Rejection::Degenerate);
    }
    let shapes: Vec<(Shape, Pose)> = limbs.iter().map(Limb::placed).collect();
    for (index, &(ref shape, pose)) in shapes.iter().enumerate() {
        let parent = limbs[index].attachment.map(|(parent, _)| parent);
        for (earlier, other) in shapes[..=index].iter().enumerate() {
            // The spheres around two parts bound how far apart any of their points are.
            let span = pose.translation.distance(other.1.translation)
                + shape.bounding_radius()
                + other.0.bounding_radius();
            if span > settings.longest as f32 {
                return Err(Rejection::Oversized);
            }
            if earlier != index
                && Some(earlier) != parent
                && overlap((shape.clone(), pose), other.clone()) > TOUCHING
            {
                return Err(Rejection::Overlapping);
            }
        }
    }
    Ok(())
}
