//! Grows a genotype into limbs, and judges whether they make a body.

use std::f32::consts::{FRAC_PI_2, PI};

use base::Rejection;
use physics::{Pose, Quat, Shape, Vec3A, overlap, turn};

use super::{Connection, Form, Genotype, Graph, Node};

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
    pub stem: Option<(usize, &'a Connection)>,
    /// The centre of the limb, in the root's frame.
    pub pose: Pose,
    /// Along the limb's own axes.
    pub half_extents: Vec3A,
    pub form: Form,
    /// Whether an odd number of reflections lie between it and the root.
    pub mirrored: bool,
    /// In a symmetric body: whether it is one of a pair, and not on the midline. The mirrored one comes second.
    is_paired: bool,
}

impl Limb<'_> {
    /// Its shape, and that shape's pose in the limb's frame.
    pub(super) fn solid(&self) -> (Shape, Pose) {
        let half = self.half_extents;
        match self.form {
            Form::Box => (Shape::Box { half_sides: half }, Pose::IDENTITY),
            Form::Sphere => (Shape::Sphere { radius: half.x }, Pose::IDENTITY),
            Form::Cylinder => (
                Shape::Cylinder { radius: half.y, half_length: half.x },
                Pose::from_rotation(turn(Vec3A::Y, FRAC_PI_2)),
            ),
        }
    }

    pub(super) fn volume(&self) -> f32 {
        self.solid().0.volume()
    }
}

/// Breadth-first, until the graph or the allowance of parts runs out.
pub(super) fn grow<'a>(rules: &Graph, genotype: &'a Genotype) -> Vec<Limb<'a>> {
    let allowance = ((rules.size_ratio * genotype.nodes.len() as f64) as usize).min(rules.most_parts);
    let root = &genotype.nodes[0];
    let half_extents = proportions(root, rules.root_volume as f32);
    let mut limbs = vec![Limb {
        node: 0,
        stem: None,
        pose: Pose::IDENTITY,
        half_extents,
        form: root.shape,
        mirrored: false,
        is_paired: false,
    }];
    let mut next = 0;
    while next < limbs.len() && limbs.len() < allowance {
        for connection in expressed(genotype, &limbs, next) {
            let shoots = shoots(rules, &limbs[next], next, connection);
            if limbs.len() + shoots.len() <= allowance {
                for shoot in shoots {
                    limbs.push(sprout(
                        &limbs[shoot.parent],
                        shoot,
                        connection,
                        &genotype.nodes[connection.to],
                    ));
                }
            }
        }
        next += 1;
    }
    if rules.budget {
        let volume: f32 = limbs.iter().map(Limb::volume).sum();
        let factor = libm::cbrtf((rules.mass / rules.density) as f32 / volume);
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
    let path = std::iter::successors(limbs[index].stem, |&(parent, _)| limbs[parent].stem);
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
struct Shoot {
    parent: usize,
    mirrored: bool,
    is_paired: bool,
    /// Whether it must lie in the plane of symmetry.
    is_on_midline: bool,
}

/// What a connection grows from a limb. In a symmetric body, both of a pair grow at once or not at all.
fn shoots(rules: &Graph, limb: &Limb, index: usize, connection: &Connection) -> Vec<Shoot> {
    let single =
        |mirrored, is_on_midline| vec![Shoot { parent: index, mirrored, is_paired: false, is_on_midline }];
    let pair = |parents: [usize; 2]| {
        let shoot = |(parent, mirrored)| Shoot { parent, mirrored, is_paired: true, is_on_midline: false };
        parents.into_iter().zip([false, true]).map(shoot).collect()
    };
    match (limb.is_paired, limb.mirrored) {
        _ if !rules.is_symmetric() => single(limb.mirrored != connection.reflection, false),
        (true, false) => pair([index, index + 1]),
        (true, true) => Vec::new(),
        (false, _) if connection.reflection => pair([index; 2]),
        (false, _) => single(false, true),
    }
}

fn sprout<'a>(parent: &Limb, shoot: Shoot, connection: &'a Connection, node: &Node) -> Limb<'a> {
    let (scale, Shoot { mirrored, is_paired, .. }) = (connection.scale, shoot);
    let half_extents = proportions(node, parent.volume() * scale * scale * scale);
    let (mut aim, [mut twist, pitch, mut yaw]) = (Vec3A::from(connection.position), connection.orientation);
    if shoot.is_on_midline {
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
    let stem = Some((shoot.parent, connection));
    Limb {
        node: connection.to,
        stem,
        pose: parent.pose * local,
        half_extents,
        form: node.shape,
        mirrored,
        is_paired,
    }
}

/// The half extents of a node's segment at this volume.
fn proportions(node: &Node, volume: f32) -> Vec3A {
    let [length, width, height] = node.dimensions;
    let (half, fill) = match node.shape {
        Form::Box => (Vec3A::new(length, width, height), 8.0),
        Form::Sphere => (Vec3A::ONE, 4.0 / 3.0 * PI),
        Form::Cylinder => (Vec3A::new(length, width, width), 2.0 * PI),
    };
    half * libm::cbrtf(volume / (fill * half.element_product()))
}

/// Where the ray through `aim`, in units of the limb's half extents, leaves it; and the normal there.
fn surface_point(limb: &Limb, aim: Vec3A) -> (Vec3A, Vec3A) {
    let aim = aim.normalize_or(Vec3A::X);
    let face = |axis: usize| (aim[axis].abs(), Vec3A::AXES[axis] * aim[axis].signum());
    let (distance, normal) = match (limb.form, aim.with_x(0.0).normalize_and_length()) {
        (Form::Sphere, _) => (1.0, aim),
        (Form::Box, _) => face(aim.abs().max_position()),
        (Form::Cylinder, (outward, across)) if across > aim.x.abs() => (across, outward),
        (Form::Cylinder, _) => face(0),
    };
    (aim / distance * limb.half_extents, normal)
}

/// Turns X to `normal` by a yaw and then a pitch, so that Z stays as upright as it can.
fn facing(normal: Vec3A) -> Quat {
    let level = normal.with_z(0.0).length();
    let yaw = if level > 1e-6 { libm::atan2f(normal.y, normal.x) } else { 0.0 };
    turn(Vec3A::Z, yaw) * turn(Vec3A::Y, -libm::atan2f(normal.z, level))
}

pub(super) fn validate(rules: &Graph, limbs: &[Limb]) -> Result<(), Rejection> {
    if (2..rules.least_parts).contains(&limbs.len()) {
        return Err(Rejection::Undersized);
    }
    let volume: f32 = limbs.iter().map(Limb::volume).sum();
    if limbs
        .iter()
        .any(|limb| limb.half_extents.min_element() < THINNEST || limb.volume() < LIGHTEST * volume)
    {
        return Err(Rejection::Degenerate);
    }
    let solids: Vec<(Shape, Pose)> =
        limbs.iter().map(|limb| (limb.solid().0, limb.pose * limb.solid().1)).collect();
    for (index, &(shape, pose)) in solids.iter().enumerate() {
        let parent = limbs[index].stem.map(|(parent, _)| parent);
        for (earlier, &other) in solids[..=index].iter().enumerate() {
            // The spheres around two parts bound how far apart any of their points are.
            let span = pose.translation.distance(other.1.translation)
                + shape.bounding_radius()
                + other.0.bounding_radius();
            if span > rules.longest as f32 {
                return Err(Rejection::Oversized);
            }
            if earlier != index && Some(earlier) != parent && overlap((shape, pose), other) > TOUCHING {
                return Err(Rejection::Overlapping);
            }
        }
    }
    Ok(())
}
