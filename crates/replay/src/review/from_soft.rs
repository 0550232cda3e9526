//! A soft body as Review's objects: a few boxes, of which the first carries the body and the others are its pieces.

use std::collections::BTreeMap;

use glam::{Vec2, vec2};

use super::Motion;
use super::extension::ObjectNotes;
use super::format::Object;
use super::from_recording::matt;
use super::numbers::{Rotation, Vector};
use super::write::Names;
use crate::soft::{Deformation, Packed};
use crate::{Colour, Material, Role, SoftBody};

const TERRAIN: Colour = Colour([0.42, 0.46, 0.52]);
const PACKAGE: Colour = Colour([0.25, 0.76, 0.55]);

/// The least and the greatest corner.
type Rectangle = [Vec2; 2];
/// A box's translation, rotation and scale.
type Pose = ([f32; 3], [f32; 4], [f32; 3]);

/// The boxes of a body that has voxels and points, and the body as its log will play it.
pub(super) fn objects(body: &SoftBody, names: &mut Names) -> (Vec<(Object, Motion)>, Deformation) {
    // Bodies sink a little into each other, so each sort has its own depth, or their faces would flicker.
    let (colour, depth_in_voxels) = match body.role {
        Role::Part(contestant) => (Colour::of_contestant(contestant), 1.6),
        _ if body.voxels.iter().any(|it| it.material == Material::Fixed) => (TERRAIN, 2.4),
        _ => (PACKAGE, 2.0),
    };
    let packed = Packed::of(body, rounded(depth_in_voxels * voxel_side(body)));
    let played = packed.unpack().expect("it has just been packed");
    let contestant = if let Role::Part(index) = body.role { Some(index) } else { None };

    let mut packed = Some(packed);
    let object = |(index, poses): (usize, Vec<Pose>)| {
        let mut motion = Motion::default();
        for (frame, &(t, r, s)) in poses.iter().enumerate().filter(|_| poses.len() > 1) {
            motion.t.set(frame, t, t);
            motion.r.set(frame, r, r);
            motion.s.set(frame, s, s);
        }
        let (piece, target) = (index > 0, index == 0 && body.role == Role::Target);
        let object = Object {
            name: names.claim(&if piece { format!("{}-box-{index}", body.name) } else { body.name.clone() }),
            mesh: "cube".into(),
            translation: Some(Vector(poses[0].0)),
            rotation: Some(Rotation(poses[0].1)),
            scale: Some(Vector(poses[0].2)),
            material: Some(matt(colour)),
            rabbitstew: Some(ObjectNotes {
                contestant,
                target,
                piece,
                soft: packed.take(),
                ..Default::default()
            }),
            ..Object::default()
        };
        (object, motion)
    };
    (boxes(&played, contestant.is_some()).into_iter().enumerate().map(object).collect(), played)
}

/// The side of a voxel at the start, to the nearest centimetre, so that a body's strain does not change its depth.
fn voxel_side(body: &SoftBody) -> f32 {
    let perimeter = |corners: [u32; 4]| {
        let [a, b, c, d] = corners.map(|it| Vec2::from(body.points[0][it as usize]));
        a.distance(b) + b.distance(c) + c.distance(d) + d.distance(a)
    };
    let mean =
        body.voxels.iter().map(|it| perimeter(it.corners)).sum::<f32>() / (4 * body.voxels.len()) as f32;
    if mean.is_finite() { ((100.0 * mean).round() / 100.0).clamp(0.01, 100.0) } else { 0.01 }
}

/// The poses of each box in each frame. A robot is one box. Of any other body, the upright voxels that never move are
/// merged, and each cluster of other voxels is one box.
fn boxes(body: &Deformation, is_robot: bool) -> Vec<Vec<Pose>> {
    let frames: Vec<Vec<Vec2>> = (0..body.rows.len()).map(|it| body.points(it as f64).collect()).collect();
    if is_robot {
        return vec![fitted(&frames, &Vec::from_iter(0..body.point_count), body.depth)];
    }
    let (mut blocks, mut loose) = (Vec::new(), Vec::new());
    for corners in body.voxels.iter().map(|voxel| voxel.corners.map(|it| it as usize)) {
        let start @ [a, b, c, d] = corners.map(|it| frames[0][it]);
        let is_upright = a == vec2(d.x, b.y) && c == vec2(b.x, d.y) && d.cmplt(b).all();
        match is_upright && frames.iter().all(|points| corners.map(|it| points[it]) == start) {
            true => blocks.push([d, b]),
            false => loose.push(corners),
        }
    }
    let block = |[low, high]: Rectangle| vec![pose((low + high) / 2.0, 0.0, high - low, body.depth)];
    let clusters = clusters(&loose, body.point_count).into_iter().map(|it| fitted(&frames, &it, body.depth));
    clusters.chain(merged(merged(blocks, 0), 1).into_iter().map(block)).collect()
}

/// Joins the rectangles that follow each other along an axis, and are alike across it.
fn merged(mut rectangles: Vec<Rectangle>, axis: usize) -> Vec<Rectangle> {
    let across = |[low, high]: &Rectangle| [low[1 - axis], high[1 - axis]];
    let key = |it: &Rectangle| (across(it), it[0][axis]);
    rectangles.sort_by(|a, b| key(a).partial_cmp(&key(b)).expect("stored points are finite"));
    rectangles.dedup_by(|next, kept| {
        let follows = across(next) == across(kept) && next[0][axis] == kept[1][axis];
        if follows {
            kept[1] = next[1];
        }
        follows
    });
    rectangles
}

/// The points of each group of voxels that hang together, by union-find.
fn clusters(voxels: &[[usize; 4]], points: usize) -> Vec<Vec<usize>> {
    let mut parents = Vec::from_iter(0..points);
    let root = |parents: &mut [usize], mut point: usize| {
        while parents[point] != point {
            parents[point] = parents[parents[point]];
            point = parents[point];
        }
        point
    };
    for corners in voxels {
        let roots = corners.map(|it| root(&mut parents, it));
        roots.iter().for_each(|&it| parents[it] = roots[0]);
    }
    let mut groups = BTreeMap::<usize, Vec<usize>>::new();
    for &point in voxels.as_flattened() {
        groups.entry(root(&mut parents, point)).or_default().push(point);
    }
    groups.into_values().collect()
}

/// In each frame, the least box that holds some points and has turned as they have.
///
/// The turn from offsets p to offsets q with the least squared error is atan2(Σ p × q, Σ p · q), where the offsets p are
/// from the points' mean (the orthogonal Procrustes problem).
fn fitted(frames: &[Vec<Vec2>], chosen: &[usize], depth: f32) -> Vec<Pose> {
    let mean = |points: &[Vec2]| chosen.iter().map(|&it| points[it]).sum::<Vec2>() / chosen.len() as f32;
    let start = mean(&frames[0]);
    let fit = |points: &Vec<Vec2>| {
        let middle = mean(points);
        let pairs = chosen.iter().map(|&it| (frames[0][it] - start, points[it] - middle));
        let turn = pairs.map(|(p, q)| vec2(p.dot(q), p.perp_dot(q))).sum::<Vec2>().normalize_or(Vec2::X);
        let own = chosen.iter().map(|&it| vec2(turn.x, -turn.y).rotate(points[it] - middle));
        let (low, high) = (own.clone().fold(Vec2::MAX, Vec2::min), own.fold(Vec2::MIN, Vec2::max));
        pose(middle + turn.rotate((low + high) / 2.0), libm::atan2f(turn.y, turn.x), high - low, depth)
    };
    frames.iter().map(fit).collect()
}

fn pose(centre: Vec2, angle: f32, sides: Vec2, depth: f32) -> Pose {
    let (sine, cosine) = libm::sincosf(angle / 2.0);
    let rotation = [0.0, 0.0, sine, cosine].map(rounded);
    ([centre.x, centre.y, 0.0].map(rounded), rotation, [sides.x, sides.y, depth].map(rounded))
}

/// Rounds to a millimetre, or about a tenth of a degree, since every digit is a byte in every frame.
fn rounded(value: f32) -> f32 {
    ((f64::from(value) * 1e3).round() / 1e3) as f32 + 0.0
}
