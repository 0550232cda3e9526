//! Decides a body's mass: from its `<inertial>` or its geoms, and within the compiler's bounds.

use physics::{Body, Inertial, Pose, Vec3A};

use super::Reader;
use super::compiler::{Compiler, ORIENTATIONS};
use super::tree::Scope;
use crate::exchange::element::Element;
use crate::exchange::xml::Node;
use crate::exchange::{Result, inertia};

impl<'a> Reader<'a> {
    /// Gives a body its shapes and its mass.
    pub(super) fn add_geoms_and_mass(
        &mut self,
        index: usize,
        inertials: Vec<(&'a Node, Scope<'a>)>,
        geoms: impl Iterator<Item = (&'a Node, Scope<'a>)>,
    ) -> Result<()> {
        let stated = match inertials[..] {
            [] => None,
            [(node, scope)] => self.model.note_fault(self.compiler.inertial(node, scope.frame)),
            [_, (second, _), ..] => return Err(second.note("a body has at most one of these")),
        };
        let weighs_geoms = match self.compiler.from_geoms {
            "auto" => stated.is_none(),
            word => word == "true",
        };
        let mut of_meshes = Vec::new();
        self.each(geoms, |reader, (node, scope)| {
            reader.geom(node, scope, weighs_geoms).map(|it| of_meshes.extend(it))
        });
        let body = &mut self.model.scene.bodies[index];
        body.inertial = if of_meshes.is_empty() {
            stated.filter(|_| body.mass() == 0.0)
        } else {
            Some(Inertial::combined(body.inertials().chain(of_meshes)))
        };
        self.compiler.bound(body);
        Ok(())
    }
}

impl Compiler<'_> {
    fn inertial(&self, node: &Node, frame: Pose) -> Result<Inertial> {
        let element = Element::new(node);
        let (pose, mass) = (frame * self.pose(&element)?, element.amount("mass")?);
        let (diagonal, full) = (element.vector("diaginertia")?, element.array("fullinertia")?);
        element.finish()?;
        let mass = mass.ok_or_else(|| element.lacks("mass"))?;
        let mut inertial = match full {
            None => Inertial { mass, pose, moments: diagonal.unwrap_or_default() },
            Some(_) if diagonal.is_some() || element.source(&ORIENTATIONS).is_some() => {
                return Err(node.note("fullinertia gives the moments and their axes, so nothing else may"));
            }
            Some(entries) => Inertial::from_tensor(mass, pose, inertia::tensor(entries)),
        };
        if self.least_moment > 0.0 {
            inertial.moments = inertial.moments.max(Vec3A::splat(self.least_moment));
        }
        match inertia::check(inertial.moments) {
            Err(_) if self.balances_inertia && inertial.moments.min_element() >= 0.0 => {
                Ok(Inertial { moments: Vec3A::splat(inertial.moments.element_sum() / 3.0), ..inertial })
            }
            checked => checked.map(|()| inertial).map_err(|why| node.note(why)),
        }
    }

    fn bound(&self, body: &mut Body) {
        if self.least_mass > 0.0 || self.least_moment > 0.0 {
            let Inertial { mass, pose, moments } = body.whole_inertial();
            let moments = moments.max(Vec3A::splat(self.least_moment));
            body.inertial = Some(Inertial { mass: mass.max(self.least_mass), pose, moments });
        }
    }

    /// Applies `settotalmass`.
    pub(super) fn scale_masses(&self, bodies: &mut [Body]) {
        let present: f32 = bodies.iter().map(Body::mass).sum();
        let Some(factor) = self.total_mass.filter(|_| present > 0.0).map(|total| total / present) else {
            return;
        };
        for body in bodies {
            body.colliders.iter_mut().for_each(|collider| collider.mass *= factor);
            if let Some(inertial) = &mut body.inertial {
                (inertial.mass, inertial.moments) = (inertial.mass * factor, inertial.moments * factor);
            }
        }
    }
}
