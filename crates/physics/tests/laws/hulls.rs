//! Convex hulls and ellipsoids against `parry3d`, and at rest on every other shape.

use std::sync::Arc;

use approx::assert_relative_eq;
use base::{Seed, Stream};
use parry3d::query;

use crate::hills;
use crate::rig::*;

/// Up to `most` points in a cloud that is some decimetres across, lopsided, and away from the origin.
fn cloud(most: usize, stream: &mut Stream) -> Vec<Vec3A> {
    let (radii, turn) = (Vec3A::from([0; 3].map(|_| stream.between(0.06, 0.15))), random_turn(stream));
    let points = (0..8 + stream.below(most - 8)).map(|_| random_direction(stream) * radii);
    points.map(|point| turn * (point * (1.0 + 3.0 * point.x)) + Vec3A::new(0.3, -0.2, 0.1)).collect()
}

fn random_hull(stream: &mut Stream) -> Shape {
    Shape::Hull(Arc::new(Hull::around(&cloud(60, stream)).unwrap().0))
}

fn random_ellipsoid(stream: &mut Stream) -> Shape {
    Shape::Ellipsoid { radii: [0; 3].map(|_| stream.between(0.06, 0.14)).into() }
}

/// A shape of any of the six kinds.
fn any_shape(stream: &mut Stream) -> Shape {
    [random_hull, random_ellipsoid, random_shape, random_shape][stream.below(4)](stream)
}

/// The penetration depth by `parry3d`'s support maps, which is negative for a gap, and the direction from `a` to `b`.
/// Its own search for that direction is only approximate, so a random search goes on from there.
fn their_depth(a: (&Shape, Pose), b: (&Shape, Pose)) -> (f32, Vec3A) {
    let [(a, pose_a), (b, pose_b)] = [a, b].map(|(shape, pose)| {
        let (solid, upright) = in_parry(shape);
        (solid, (pose * Pose::from_rotation(upright)).into())
    });
    let along = |normal: Vec3A| {
        let on_a = a.as_support_map().unwrap().support_point(&pose_a, normal.into());
        let on_b = b.as_support_map().unwrap().support_point(&pose_b, (-normal).into());
        ((on_a - on_b).dot(normal.into()), normal)
    };
    let contact = query::contact(&pose_a, &*a, &pose_b, &*b, 10.0).unwrap();
    let (mut best, stream) =
        (along(contact.map_or(Vec3A::Z, |it| it.normal1.into())), &mut Seed::new(0).stream());
    for _ in 0..1000 {
        let tried = along((best.1 + random_direction(stream) * libm::powf(1e-3, stream.unit())).normalize());
        best = if tried.0 < best.0 { tried } else { best };
    }
    best
}

#[test]
fn a_hull_has_the_volume_centre_and_inertia_that_another_library_finds() {
    for seed in 0..300 {
        let points = cloud(100, &mut Seed::new(seed).stream());
        let (hull, pose) = Hull::around(&points).unwrap();
        let (shape, theirs) = (Shape::Hull(Arc::new(hull)), hull_in_parry(&points).mass_properties(1.0));
        assert_relative_eq!(shape.volume(), theirs.mass(), max_relative = 2e-3);
        assert!(pose.translation.distance(theirs.local_com.into()) < 2e-4, "{seed}");
        let inertia = loose(shape, [0.0; 3]).inertia();
        let mut moments =
            [[0, 1, 2].map(|it| inertia.col(it)[it]), (theirs.principal_inertia() / theirs.mass()).into()];
        moments.iter_mut().for_each(|moments| moments.sort_by(f32::total_cmp));
        assert_relative_eq!(moments[0][..], moments[1][..], max_relative = 3e-3);
    }
}

#[test]
fn a_fine_mesh_is_simplified_to_a_hull_that_is_nearly_as_large() {
    let stream = &mut Seed::new(1).stream();
    let points = Vec::from_iter((0..20_000).map(|_| random_direction(stream) * 0.1));
    let (hull, pose) = Hull::around(&points).unwrap();
    assert_eq!(hull.vertices().len(), Hull::MAX_VERTICES);
    let shape = Shape::Hull(Arc::new(hull));
    for point in points.iter().step_by(20) {
        let outside = shape.distance_to(pose.inverse_transform_point(*point));
        assert!((-1e-4..0.004).contains(&outside), "{outside}");
    }
}

#[test]
fn points_in_one_plane_have_no_hull() {
    let stream = &mut Seed::new(1).stream();
    assert!(Hull::around(&Vec::from_iter((0..50).map(|_| random_direction(stream).with_z(0.5)))).is_none());
}

#[test]
fn a_hull_overlaps_any_shape_as_deeply_as_another_library_finds() {
    let mut close = 0;
    for seed in 0..1000 {
        let stream = &mut Seed::new(seed).stream();
        let (a, b) = (random_hull(stream), any_shape(stream));
        let pose_a = Pose::from_rotation(random_turn(stream));
        let mut pose_b = Pose::from_parts(random_direction(stream) * 0.5, random_turn(stream));
        let (depth, normal) = their_depth((&a, pose_a), (&b, pose_b));
        pose_b.translation += normal * (depth - stream.between(-0.002, 0.008));
        let theirs = their_depth((&a, pose_a), (&b, pose_b)).0.max(0.0);
        let ours = overlap((a, pose_a), (b, pose_b));
        // At a pair's first meeting, the search may end in a direction that is only locally the best.
        assert!((-1e-3..4e-3).contains(&(ours - theirs)), "{seed}: they are {theirs} deep, not {ours}");
        close += usize::from((ours - theirs).abs() < 3e-4);
    }
    println!("{close} depths agree closely");
    assert!(close > 970, "only {close} depths agree closely");
}

#[test]
fn a_ray_meets_a_hull_where_another_library_finds() {
    for seed in 0..500 {
        let stream = &mut Seed::new(seed).stream();
        let (hull, pose) =
            (random_hull(stream), Pose::from_parts(random_direction(stream), random_turn(stream)));
        let direction = (pose.translation + random_direction(stream) * 0.1).normalize();
        let solid = in_parry(&hull).0;
        // How far a point on the ray is outside the faces of their hull.
        let outside = |along: f32| {
            let (hull, point) =
                (solid.as_convex_polyhedron().unwrap(), pose.inverse_transform_point(direction * along));
            let corner = |first: u32| hull.points()[hull.vertices_adj_to_face()[first as usize] as usize];
            let planes = hull.faces().iter().map(|face| (corner(face.first_vertex_or_edge), face.normal));
            planes
                .map(|(corner, normal)| (point - Vec3A::from(corner)).dot(normal.into()))
                .fold(f32::MIN, f32::max)
        };
        let eye = loose(Shape::Sphere { radius: 0.1 }, [0.0; 3]);
        let rig = Rig::new(vacuum(), [eye, Body { pose, ..loose(hull, [0.0; 3]) }]);
        let found = rig.simulation.cast_ray(0, Vec3A::ZERO, direction, 5.0);
        assert!(found == 5.0 || outside(found).abs() < 1e-3, "{seed}: it is {} away", outside(found));
        let before =
            (1..500).map(|step| outside(found.min(1.5) * step as f32 / 500.0)).fold(f32::MAX, f32::min);
        assert!(before > -1e-3, "{seed}: the ray went {before} m deep");
    }
}

#[test]
fn a_hull_rests_on_any_shape_and_any_shape_on_a_hull() {
    let rail = [Joint::new(JointKind::Slider(Vec3A::Z))];
    for seed in 0..120 {
        let stream = &mut Seed::new(seed).stream();
        let mut shapes = [random_hull(stream), any_shape(stream)];
        shapes.rotate_left(seed as usize % 2);
        let mut bodies =
            [body(shapes[0].clone(), [0.0; 3], &[]), body(shapes[1].clone(), [0.0, 0.0, 0.5], &rail)];
        bodies.iter_mut().for_each(|body| body.colliders[0].pose.rotation = random_turn(stream));
        let mut rig = Rig::new(Scene::default(), bodies);
        rig.run(2.0);
        let [lower, upper] =
            [0, 1].map(|it| (&shapes[it], rig.simulation.pose(it) * rig.scene.bodies[it].colliders[0].pose));
        let (depth, speed) = (their_depth(lower, upper).0, rig.simulation.velocity(1).0.length());
        assert!(depth.abs() < 2e-3 && speed < 1e-3, "{seed}: they are {depth} deep, at {speed} m/s");
    }
}

#[test]
fn a_dropped_hull_comes_to_lie_still_on_a_plane_a_slab_or_hills() {
    for seed in 0..90 {
        let stream = &mut Seed::new(seed).stream();
        let (hull, field) = (random_hull(stream), hills::rough(seed));
        let mut dropped = loose(hull.clone(), [0.0, 0.0, 0.6]);
        (dropped.pose.rotation, dropped.colliders[0].surface.friction) = (random_turn(stream), 1.0);
        let slab = body(Shape::Box { half_sides: Vec3A::new(9.0, 9.0, 0.5) }, [0.0, 0.0, -0.5], &[]);
        let mut rig = match seed % 3 {
            0 => Rig::new(ground(1.0), [dropped]),
            1 => Rig::new(Scene::default(), [dropped, slab]),
            _ => Rig::new(hills::on(field.clone()), [dropped]),
        };
        rig.watch(8.0, |rig| assert!(rig.simulation.kinetic_energy() < 0.6 * GRAVITY, "{seed}"));
        let pose = rig.simulation.pose(0);
        rig.run(2.0);
        let depth =
            if seed % 3 == 2 { hills::depth(&field, &hull, pose) } else { -hull.lowest(pose, Vec3A::Z) };
        let crept = pose.translation.distance(rig.simulation.centre(0));
        assert!(depth.abs() < 2e-3 && crept < 1e-3, "{seed}: it is {depth} m deep, and crept {crept} m");
    }
}
