//! A heightfield holds things up as a plane does, and nothing sinks into it.

use std::sync::Arc;

use approx::assert_relative_eq;
use base::Seed;
use parry3d::query::contact;
use parry3d::shape::Triangle;

use crate::rig::*;

pub(crate) fn on(field: Heightfield) -> Scene {
    Scene { heightfield: Some(Arc::new(field)), ..ground(1.0) }
}

pub(crate) fn rough(seed: u64) -> Heightfield {
    let mut stream = Seed::new(seed).stream();
    Heightfield::new(30, 0.3, ContactMaterial::default(), |_| stream.between(0.0, 0.15))
}

#[test]
fn a_sphere_rolls_down_a_hillside_at_five_sevenths_of_free_sliding() {
    let field = Heightfield::new(60, 0.25, ContactMaterial::default(), |at| 2.0 - 0.12 * at.x - 0.05 * at.y);
    let normal = Vec3A::new(0.12, 0.05, 1.0).normalize();
    let mut rig = Rig::new(on(field), [loose(SHAPES[1].clone(), (Vec3A::Z * 2.0 + normal * 0.1).into())]);
    rig.run(3.0);
    let expected = 5.0 / 7.0 * GRAVITY * normal.with_z(0.0).length() * 3.0;
    assert_relative_eq!(rig.simulation.creature_velocity(0).length(), expected, max_relative = 0.01);
}

/// The penetration depth of a shape in `field`, according to `parry3d`, over every triangle nearby.
pub(crate) fn depth(field: &Heightfield, shape: &Shape, pose: Pose) -> f32 {
    let (solid, upright) = in_parry(shape);
    let pose = parry3d::math::Pose::from_parts(pose.translation.into(), pose.rotation * upright);
    let near = field
        .triangles()
        .filter(|it| it[0].distance(pose.translation.into()) < shape.bounding_radius() + 0.5);
    let depth = |[a, b, c]: [Vec3A; 3]| {
        let triangle = Triangle::new(a.into(), b.into(), c.into());
        contact(&parry3d::math::Pose::IDENTITY, &triangle, &pose, &*solid, 0.0)
            .unwrap()
            .map_or(0.0, |it| -it.dist)
    };
    near.map(depth).fold(0.0, f32::max)
}

#[test]
fn shapes_thrown_on_rough_ground_stay_out_of_it_and_gain_no_energy() {
    for seed in 0..120 {
        let (field, stream) = (rough(seed), &mut Seed::new(seed).number(1).stream());
        let shape = random_shape(stream).scaled(stream.between(1.0, 2.0));
        let pose = Pose::from_parts(Vec3A::Z * (0.3 + shape.bounding_radius()), random_turn(stream));
        let mut rig = Rig::new(on(field.clone()), [Body { pose, ..loose(shape.clone(), [0.0; 3]) }]);
        rig.simulation.set_velocity(0, random_direction(stream) * 1.5, random_direction(stream) * 3.0);
        let start = rig.energy();
        for _ in 0..60 {
            rig.run(0.05);
            let depth = depth(&field, &shape, rig.simulation.pose(0));
            assert!(depth < 0.008, "seed {seed}: {shape:?} is {depth} m deep");
            assert!(rig.energy() < start * 1.001, "seed {seed}");
        }
        if let Shape::Box { .. } = shape {
            let before = rig.simulation.centre(0);
            rig.run(2.0);
            assert!(before.distance(rig.simulation.centre(0)) < 2e-3, "seed {seed}: a box creeps");
        }
    }
}
