//! Gives mass and inertia to the links whose own could not be simulated, as PyBullet does.

use physics::{Body, Inertial, Pose, Vec3A};

use crate::exchange::inertia;
use crate::exchange::model::Model;

/// PyBullet's mass for a link that has no `<inertial>`, in kg.
const UNSTATED_MASS: f32 = 1.0;
/// The mass of a link that is only there to join two joints, as a fraction of the whole robot's.
const NEGLIGIBLE: f32 = 1e-6;
/// A link with no shapes has the inertia of a sphere of this radius, in metres.
const RADIUS: f32 = 0.02;

pub(super) fn complete(model: &mut Model) {
    for index in 0..model.bodies.len() {
        let body = &mut model.scene.bodies[index];
        if let Some(stated) = body.inertial
            && let Err(why) = inertia::check(stated.moments)
        {
            body.inertial = Some(from_shapes(body, stated.mass, Some(stated.pose.translation)));
            model.warn(model.bodies[index].note(format!("{why}, so the link's shapes give its inertia")));
        }
    }
    let whole = model.scene.bodies.iter().map(Body::mass).sum::<f32>().max(UNSTATED_MASS);
    for root in model.massless() {
        let group = (root..model.bodies.len()).filter(|&body| model.weld_root(body) == Some(root));
        let heaviest = group
            .rev()
            .max_by(|&a, &b| model.scene.bodies[a].mass().total_cmp(&model.scene.bodies[b].mass()));
        let index = heaviest.unwrap_or(root);
        let body = &mut model.scene.bodies[index];
        let (mass, warning) = match body.inertial {
            Some(stated) if stated.mass > NEGLIGIBLE * whole => {
                (stated.mass, Some("this link moves and has no inertia, so its shapes give that"))
            }
            None if !body.colliders.is_empty() => (
                UNSTATED_MASS,
                Some("this link moves and has no <inertial>, so it weighs 1 kg, as in PyBullet"),
            ),
            _ => (NEGLIGIBLE * whole, None),
        };
        body.inertial = Some(from_shapes(body, mass, body.inertial.map(|it| it.pose.translation)));
        warning.into_iter().for_each(|warning| model.warn(model.bodies[index].note(warning)));
    }
}

/// A `mass` that fills a body's shapes evenly, and is then moved to its stated `centre` if it has one.
fn from_shapes(body: &Body, mass: f32, centre: Option<Vec3A>) -> Inertial {
    let mut filled = Body { inertial: None, ..body.clone() };
    filled.colliders.iter_mut().for_each(|collider| collider.mass = collider.shape.volume());
    let sphere = Inertial { mass: 1.0, pose: Pose::IDENTITY, moments: Vec3A::splat(0.4 * RADIUS * RADIUS) };
    let mut inertial = if filled.mass() > 0.0 { filled.whole_inertial() } else { sphere }.with_mass(mass);
    inertial.pose.translation = centre.unwrap_or(inertial.pose.translation);
    inertial
}
