//! Depths and masses against `parry3d`.

use approx::assert_relative_eq;
use base::Seed;
use parry3d::query;

use crate::rig::*;

#[test]
fn shallow_overlaps_are_as_deep_as_another_library_finds() {
    let mut compared = 0;
    for seed in 0..4000 {
        let stream = &mut Seed::new(seed).stream();
        let [a, b] = [0; 2].map(|_| random_shape(stream));
        // Every fourth pair is square on, where faces and edges are exactly parallel.
        let [turn_a, turn_b] =
            [0; 2].map(|_| if seed % 4 == 0 { Quat::IDENTITY } else { random_turn(stream) });
        let (pose_a, mut pose_b) =
            (Pose::from_rotation(turn_a), Pose::from_parts(random_direction(stream) * 0.5, turn_b));
        let theirs = |pose_b: Pose| {
            let [(a, pose_a), (b, pose_b)] = [(&a, pose_a), (&b, pose_b)].map(|(shape, pose)| {
                let (solid, upright) = in_parry(shape);
                (solid, (pose * Pose::from_rotation(upright)).into())
            });
            let mut contact = query::contact(&pose_a, &*a, &pose_b, &*b, 1.0).unwrap()?;
            // Its distance is only approximate, but the gap between its support points is exact.
            let on_a = a.as_support_map()?.support_point(&pose_a, contact.normal1);
            contact.dist =
                (b.as_support_map()?.support_point(&pose_b, -contact.normal1) - on_a).dot(contact.normal1);
            Some(contact)
        };
        let Some(apart) = theirs(pose_b) else { continue };

        // Afterwards, moving back by `wanted` is sure to part them.
        let wanted = stream.between(-0.003, 0.005);
        pose_b.translation -= Vec3A::from(apart.normal1) * (apart.dist + wanted);
        let ours = overlap((a.clone(), pose_a), (b.clone(), pose_b));
        assert!(
            ours <= wanted.max(0.0) + 1e-3,
            "{seed}: {a:?} and {b:?} are {wanted} deep at most, not {ours}"
        );
        if let Some(close) = theirs(pose_b).filter(|close| -close.dist <= wanted + 1e-4) {
            // Edges and corners are rounded by a skin where they meet other edges and corners.
            assert!(
                ours >= -close.dist - 4e-3,
                "{seed}: {a:?} and {b:?} are {} deep, not {ours}",
                -close.dist
            );
            compared += usize::from(close.dist < 0.0 && (ours + close.dist).abs() < 3e-4);
        }
    }
    assert!(compared > 1400, "only {compared} depths agree closely");
}

#[test]
fn a_block_just_above_a_long_tilted_slab_does_not_overlap_it() {
    let [slab, block] = [[5.0, 1.0, 0.1], [0.1; 3]].map(|it| Shape::Box { half_sides: it.into() });
    for seed in 0..2000 {
        let stream = &mut Seed::new(seed).stream();
        let tilt = Pose::from_parts(random_direction(stream) * 5.0, random_turn(stream));
        let above = tilt * Pose::translation(stream.between(-0.2, 0.2), 0.0, 0.2 + stream.between(0.0, 2e-4));
        assert!(overlap((slab.clone(), tilt), (block.clone(), above)) < 1e-5, "{seed}");
    }
}

#[test]
fn shapes_with_one_centre_overlap_by_at_least_their_thickness() {
    for seed in 0..500 {
        let stream = &mut Seed::new(seed).stream();
        let [a, b] = [0; 2].map(|_| random_shape(stream));
        let rotation = if seed % 2 == 0 { Quat::IDENTITY } else { random_turn(stream) };
        let depth = overlap((a.clone(), Pose::IDENTITY), (b.clone(), Pose::from_rotation(rotation)));
        let least = a.half_extents().min_element() + b.half_extents().min_element();
        assert!(
            depth > least - 0.01 && depth < a.bounding_radius() + b.bounding_radius() + 1e-5,
            "{a:?} and {b:?}: {depth}"
        );
    }
}

#[test]
fn volumes_and_inertias_match_another_library() {
    for shape in SHAPES {
        assert_relative_eq!(
            shape.volume(),
            in_parry(&shape).0.mass_properties(1.0).mass(),
            max_relative = 1e-5
        );
        for axis in Vec3A::AXES {
            let mut rig = Rig::new(vacuum(), [loose(shape.clone(), [0.0; 3])]);
            rig.simulation.set_velocity(0, Vec3A::ZERO, axis);
            assert_relative_eq!(
                rig.simulation.kinetic_energy(),
                0.5 * inertia(&shape, 1.0).dot(axis),
                max_relative = 1e-4
            );
        }
    }
}

#[test]
fn the_buried_share_of_a_shape_is_that_of_its_volume() {
    let slab = (&Shape::Box { half_sides: Vec3A::new(5.0, 5.0, 1.0) }, Pose::translation(0.0, 0.0, -1.0));
    let stream = &mut Seed::new(1).stream();
    for shape in SHAPES {
        let at = |height, turn| overlap_fraction(slab, (&shape, Pose::from_parts(Vec3A::Z * height, turn)));
        let turn = random_turn(stream);
        // Every primitive is symmetric about its centre.
        assert_eq!([at(0.5, turn), at(0.0, turn), at(-0.5, turn)], [0.0, 0.5, 1.0]);
    }
    // A cap of half the radius has 5/32 of a sphere.
    let cap = overlap_fraction((&SHAPES[1], Pose::translation(0.0, 0.0, 0.05)), slab);
    assert!((cap - 5.0 / 32.0).abs() < 0.02, "{cap}");
}
