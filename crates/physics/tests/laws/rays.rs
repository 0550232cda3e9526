//! Rays end where `parry3d` says.

use std::sync::Arc;

use base::Seed;
use parry3d::query::{Ray, RayCast};
use parry3d::shape::Triangle;

use crate::hills::rough;
use crate::rig::*;

const REACH: f32 = 5.0;

#[test]
fn a_ray_passes_through_its_own_creature_and_meets_any_other_solid() {
    let (stream, mut hits) = (&mut Seed::new(1).stream(), 0);
    for _ in 0..3000 {
        let (shape, pose) =
            (random_shape(stream), Pose::from_parts(random_direction(stream), random_turn(stream)));
        let rig = Rig::new(
            vacuum(),
            [loose(SHAPES[0].clone(), [0.0; 3]), Body { pose, ..loose(shape.clone(), [0.0; 3]) }],
        );
        let direction = (pose.translation + random_direction(stream) * 0.15).normalize();
        let (solid, upright) = in_parry(&shape);
        let pose = parry3d::math::Pose::from_parts(pose.translation.into(), pose.rotation * upright);
        // Its own ray casts on round shapes are good to only some millimetres, and its distances are exact.
        let distance = |along: f32| solid.distance_to_point(&pose, (direction * along).into(), true);
        let found = rig.simulation.cast_ray(0, Vec3A::ZERO, direction, REACH);
        assert!(found == REACH || distance(found) < 1e-4, "{shape:?} is not at {found}");
        assert!(
            (1..1000).all(|step| distance(found.min(1.5) * step as f32 / 1000.0) > 0.0),
            "{shape:?} is nearer"
        );
        hits += usize::from(found < REACH);
    }
    assert!((500..2800).contains(&hits), "{hits}");
}

#[test]
fn a_ray_meets_the_nearest_of_the_hills_and_the_plain() {
    let (field, stream) = (Arc::new(rough(1)), &mut Seed::new(2).stream());
    let rig = Rig::new(
        Scene { heightfield: Some(field.clone()), ..ground(1.0) },
        [loose(SHAPES[1].clone(), [0.0, 0.0, 1.0])],
    );
    let square = [Vec3A::X, Vec3A::NEG_Y, Vec3A::NEG_Z, Vec3A::new(1.0, 1.0, -0.1)];
    for index in 0..400 {
        let origin = Vec3A::new(stream.between(-6.0, 6.0), stream.between(-6.0, 6.0), 0.16);
        let direction = square
            .get(index)
            .copied()
            .unwrap_or(random_direction(stream) * Vec3A::new(1.0, 1.0, 0.1))
            .normalize();
        let ray = Ray::new(origin.into(), direction.into());
        let hills = field.triangles().filter_map(|[a, b, c]| {
            Triangle::new(a.into(), b.into(), c.into()).cast_local_ray(&ray, REACH, true)
        });
        let expected =
            hills.chain((direction.z < 0.0).then(|| -origin.z / direction.z)).fold(REACH, f32::min);
        let found = rig.simulation.cast_ray(0, origin, direction, REACH);
        assert!((found - expected).abs() < 1e-3, "{origin} along {direction}: {found}, not {expected}");
    }
}

#[test]
fn a_ray_finds_among_much_scenery_what_it_finds_of_each_piece_alone() {
    let stream = &mut Seed::new(2).stream();
    let mut piece = || {
        let mut piece = body(random_shape(stream), [0; 3].map(|_| stream.between(-1.5, 1.5)), &[]);
        piece.pose.rotation = random_turn(stream);
        piece
    };
    let pieces: Vec<Body> = (0..100).map(|_| piece()).collect();
    let with_eye = |pieces: &[Body]| {
        Rig::new(vacuum(), [&[loose(SHAPES[1].clone(), [9.0; 3])], pieces].concat()).simulation
    };
    let (all, each, mut hits) = (with_eye(&pieces), Vec::from_iter(pieces.chunks(1).map(with_eye)), 0);
    for _ in 0..300 {
        let (origin, direction) = (random_direction(stream), random_direction(stream));
        let nearest = each.iter().map(|it| it.cast_ray(0, origin, direction, 2.0)).fold(2.0, f32::min);
        assert_eq!(all.cast_ray(0, origin, direction, 2.0), nearest);
        hits += usize::from(nearest < 2.0);
    }
    assert!(hits > 20, "{hits}");
}
