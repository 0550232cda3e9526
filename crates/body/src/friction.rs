//! The friction that a world gives to every body in it.

use physics::{Collider, ContactMaterial, FrictionModel, Scene, Shape};

/// Coefficients of friction, as in [`ContactMaterial`].
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Friction {
    pub sliding: f32,
    pub spinning: f32,
    pub rolling: f32,
}

impl Friction {
    /// No friction.
    pub const NONE: Self = Self { sliding: 0.0, spinning: 0.0, rolling: 0.0 };

    /// A surface that keeps its own sliding friction, whatever the world's. Of two such surfaces, the more slippery decides.
    pub fn own(friction: f32, surface: ContactMaterial) -> ContactMaterial {
        // Positive numbers are in the order of their bits.
        ContactMaterial { friction, priority: i32::MAX - friction.abs().to_bits() as i32, ..surface }
    }

    /// Gives these coefficients to every body of a scene.
    pub fn apply(&self, scene: &mut Scene) {
        scene.bodies.iter_mut().flat_map(|body| &mut body.colliders).for_each(|it| *it = self.on(*it));
    }

    /// A collider with these coefficients. A round shape also resists spinning and rolling, since it flattens a little
    /// under a load. A box meets the ground at its corners, or at several points whose sliding friction resists a turn.
    pub fn on(&self, collider: Collider) -> Collider {
        let resists_turning = self.sliding > 0.0 && self.spinning + self.rolling > 0.0;
        let grip = match (collider.surface.grip, collider.shape) {
            (FrictionModel::Slippery, _) => FrictionModel::Slippery,
            _ if !resists_turning => FrictionModel::Sliding,
            (own, Shape::Box { .. }) => own,
            _ => FrictionModel::Rolling,
        };
        let friction = if collider.surface.priority > 0 { collider.surface.friction } else { self.sliding };
        let (spinning_friction, rolling_friction) = (self.spinning, self.rolling);
        let surface =
            ContactMaterial { grip, friction, spinning_friction, rolling_friction, ..collider.surface };
        Collider { surface, ..collider }
    }
}
