//! The friction that a world gives to every body in it.

use physics::{ContactMaterial, FrictionModel, Scene, Shape};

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
        ContactMaterial { friction, sliding_priority: i32::MAX - friction.abs().to_bits() as i32, ..surface }
    }

    /// Gives these coefficients to every body of a scene.
    pub fn apply(&self, scene: &mut Scene) {
        scene
            .bodies
            .iter_mut()
            .flat_map(|body| &mut body.colliders)
            .for_each(|it| it.surface = self.on(&it.shape, it.surface));
    }

    /// A shape's surface in a world with these coefficients, which multiply the surface's sliding friction unless it is
    /// [its own](Self::own). A round shape also resists spinning and rolling, since it flattens a little under a load. A
    /// box or a hull meets the ground at its corners, or at several points whose sliding friction resists a turn.
    pub fn on(&self, shape: &Shape, surface: ContactMaterial) -> ContactMaterial {
        let spinning_friction = self.spinning.max(surface.spinning_friction);
        let rolling_friction = self.rolling.max(surface.rolling_friction);
        let grip = match (surface.grip, shape) {
            (FrictionModel::Slippery, _) => FrictionModel::Slippery,
            _ if self.sliding == 0.0 || spinning_friction + rolling_friction == 0.0 => FrictionModel::Sliding,
            (own, Shape::Box { .. } | Shape::Hull(_)) => own,
            _ => FrictionModel::Rolling,
        };
        let surface = ContactMaterial { grip, spinning_friction, rolling_friction, ..surface };
        match surface.friction {
            _ if surface.sliding_priority > 0 => surface,
            1.0 => ContactMaterial { friction: self.sliding, ..surface },
            factor => Self::own(factor * self.sliding, surface),
        }
    }
}
