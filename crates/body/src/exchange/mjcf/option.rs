//! Reads `<option>`: the time step, gravity, and what is turned off.

use physics::Vec3A;

use super::Reader;
use crate::exchange::element::Element;
use crate::exchange::model::Purpose;
use crate::exchange::xml::Node;
use crate::exchange::{Note, Result};

impl Reader<'_> {
    pub(super) fn option(&mut self, node: &Node) -> Result<()> {
        let element = Element::new(node);
        if self.model.purpose == Purpose::Scene {
            self.surroundings(&element)?;
        } else if element.source(&["timestep", "gravity", "density", "viscosity"]).is_some() {
            self.model.warn(node.note("the study's world sets the time step, gravity and any fluid"));
        }
        // These choose among MuJoCo's numerical methods. Ours stand in for all of them.
        element.ignore(&["integrator", "solver", "iterations", "tolerance", "cone", "jacobian", "impratio"]);
        element.ignore(&["ls_iterations", "ls_tolerance", "noslip_iterations", "noslip_tolerance"]);
        element.ignore(&["ccd_iterations", "ccd_tolerance", "sdf_iterations", "sdf_initpoints"]);
        // These act only in a fluid, on sensors, or under the flag `override`.
        element.ignore(&["wind", "magnetic", "o_margin", "o_solref", "o_solimp", "o_friction"]);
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
        if let Some(gravity) = element.vector("gravity")?.filter(|_| !self.disabled.contains(&"gravity")) {
            self.model.scene.gravity = gravity;
        }
        for medium in ["density", "viscosity"] {
            if element.is_nonzero(medium)? {
                let message = format!("MuJoCo's fluids are not supported, so {medium} must be 0");
                return Err(element.error(message));
            }
        }
        Ok(())
    }

    fn flags(&mut self, node: &Node) -> Result<()> {
        if node.tag != "flag" {
            return Err(node.unsupported());
        }
        let element = Element::new(node);
        let is_off = |flag| Ok::<_, Note>(element.choice(flag, &["enable", "disable"])? == "disable");
        for flag in ["contact", "limit", "frictionloss", "equality"] {
            if is_off(flag)? | is_off("constraint")? {
                self.disabled.push(flag);
            }
        }
        if is_off("gravity")? {
            self.disabled.push("gravity");
            self.model.scene.gravity = Vec3A::ZERO;
        }
        let is_world_changed = ["gravity", "contact"].iter().any(|it| self.disabled.contains(it));
        if self.model.purpose == Purpose::Robot && is_world_changed {
            self.disabled.retain(|&flag| flag != "contact");
            self.model.warn(node.note("the study's world decides on gravity and contact"));
        }
        for flag in ["spring", "damper", "clampctrl", "filterparent", "actuation"] {
            element.choice(flag, &["enable"])?;
        }
        element.choice("override", &["disable"])?;
        // These too choose among MuJoCo's numerical methods.
        element.ignore(&["sleep", "warmstart", "refsafe", "sensor", "midphase", "eulerdamp", "autoreset"]);
        element.ignore(&["nativeccd", "multiccd", "island", "energy", "fwdinv", "invdiscrete"]);
        element.finish()
    }
}
