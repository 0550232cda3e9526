//! Reads `<option>`: the time step, gravity, the fluid, and what is turned off.

use physics::{Medium, Vec3A};

use super::Reader;
use crate::exchange::Result;
use crate::exchange::element::Element;
use crate::exchange::model::Purpose;
use crate::exchange::xml::Node;

impl Reader<'_> {
    pub(super) fn option(&mut self, node: &Node) -> Result<()> {
        let element = Element::new(node);
        if self.model.purpose == Purpose::Scene {
            self.surroundings(&element)?;
        } else if element.source(&["gravity", "density", "viscosity", "wind"]).is_some() {
            self.model.warn(node.note("the study's world sets gravity and any fluid"));
        }
        element.ignore(&["timestep"]);
        // These choose among MuJoCo's numerical methods. Ours stand in for all of them.
        element.ignore(&["integrator", "solver", "iterations", "tolerance", "cone", "jacobian", "impratio"]);
        element.ignore(&["ls_iterations", "ls_tolerance", "noslip_iterations", "noslip_tolerance"]);
        element.ignore(&["ccd_iterations", "ccd_tolerance", "sdf_iterations", "sdf_initpoints"]);
        // These act only on sensors, or under the flag `override`.
        element.ignore(&["magnetic", "o_margin", "o_solref", "o_solimp", "o_friction"]);
        element.finish_attributes()?;
        node.children.iter().try_for_each(|child| self.flags(child))
    }

    fn surroundings(&mut self, element: &Element) -> Result<()> {
        if let [timestep] = element.numbers("timestep", 1, 1)?[..] {
            if !(1e-6..=0.1).contains(&timestep) {
                return Err(element.error("timestep must be from 0.000001 to 0.1 seconds"));
            }
            self.model.timestep = timestep;
        }
        let scene = &mut self.model.scene;
        scene.gravity = element.vector("gravity")?.unwrap_or(scene.gravity);
        let before = scene.medium.unwrap_or_default();
        scene.medium = Some(Medium {
            density: element.amount("density")?.unwrap_or(before.density),
            viscosity: element.amount("viscosity")?.unwrap_or(before.viscosity),
            wind: element.vector("wind")?.unwrap_or(before.wind),
        });
        Ok(())
    }

    /// Applies the last setting of each flag.
    pub(super) fn apply_flags(&mut self) {
        let (scene, disabled) = (&mut self.model.scene, &mut self.disabled);
        if disabled.contains("constraint") {
            disabled.extend(["contact", "limit", "frictionloss", "equality"]);
        }
        scene.medium = scene.medium.filter(|medium| medium.density + medium.viscosity > 0.0);
        scene.collides_adjacent = disabled.contains("filterparent");
        if disabled.contains("gravity") {
            scene.gravity = Vec3A::ZERO;
        }
        let is_changed = ["gravity", "contact", "filterparent"].iter().any(|it| disabled.contains(it));
        if self.model.purpose == Purpose::Robot && is_changed {
            disabled.remove("contact");
            let flag =
                self.model.root.all("option").flat_map(|it| &it.children).last().unwrap_or(self.model.root);
            self.model.warn(flag.note("the study's world decides on gravity and contact"));
        }
    }

    fn flags(&mut self, node: &Node) -> Result<()> {
        if node.tag != "flag" {
            return Err(node.unsupported());
        }
        let element = Element::new(node);
        for flag in ["constraint", "contact", "limit", "frictionloss", "equality", "gravity", "filterparent"]
        {
            match element.text(flag).and(Some(element.choice(flag, &["enable", "disable"])?)) {
                Some("disable") => _ = self.disabled.insert(flag),
                Some(_) => _ = self.disabled.remove(flag),
                None => {}
            }
        }
        for flag in ["spring", "damper", "clampctrl", "actuation"] {
            element.choice(flag, &["enable"])?;
        }
        element.choice("override", &["disable"])?;
        // These too choose among MuJoCo's numerical methods.
        element.ignore(&["sleep", "warmstart", "refsafe", "sensor", "midphase", "eulerdamp", "autoreset"]);
        element.ignore(&["nativeccd", "multiccd", "island", "energy", "fwdinv", "invdiscrete"]);
        element.finish()
    }
}
