//! Reads `<option>`: the time step, gravity, and what is turned off.

use physics::Vec3A;

use super::Reader;
use crate::exchange::Note;
use crate::exchange::element::Element;
use crate::exchange::reading::Purpose;
use crate::exchange::xml::Node;

/// These choose among MuJoCo's numerical methods. Ours stand in for all of them.
const METHODS: [&str; 15] = [
    "integrator",
    "solver",
    "iterations",
    "tolerance",
    "cone",
    "jacobian",
    "impratio",
    "ls_iterations",
    "ls_tolerance",
    "noslip_iterations",
    "noslip_tolerance",
    "ccd_iterations",
    "ccd_tolerance",
    "sdf_iterations",
    "sdf_initpoints",
];
const METHOD_FLAGS: [&str; 13] = [
    "sleep",
    "warmstart",
    "refsafe",
    "sensor",
    "midphase",
    "eulerdamp",
    "autoreset",
    "nativeccd",
    "multiccd",
    "island",
    "energy",
    "fwdinv",
    "invdiscrete",
];
/// These act only in a fluid, on sensors, or under the flag `override`.
const IDLE: [&str; 6] = ["wind", "magnetic", "o_margin", "o_solref", "o_solimp", "o_friction"];

impl Reader<'_> {
    pub(super) fn option(&mut self, node: &Node) -> Result<(), Note> {
        let element = Element::new(node);
        if self.reading.purpose == Purpose::Robot {
            if element.source(&["timestep", "gravity", "density", "viscosity"]).is_some() {
                self.reading.warn(node.note("the study's world sets the time step, gravity and any fluid"));
            }
        } else {
            self.surroundings(&element)?;
        }
        element.ignore(&METHODS);
        element.ignore(&IDLE);
        element.finish_attributes()?;
        node.children.iter().try_for_each(|child| self.flags(child))
    }

    fn surroundings(&mut self, element: &Element) -> Result<(), Note> {
        if let [timestep] = element.numbers("timestep", 1, 1)?[..] {
            if !(1e-6..=0.1).contains(&timestep) {
                return Err(element.error("timestep must be from 0.000001 to 0.1 seconds"));
            }
            self.reading.timestep = timestep;
        }
        if let Some(gravity) = element.vector("gravity")?.filter(|_| !self.disabled.contains(&"gravity")) {
            self.reading.scene.gravity = gravity;
        }
        for medium in ["density", "viscosity"] {
            if element.is_nonzero(medium)? {
                return Err(
                    element.error(format!("MuJoCo's fluids are not supported, so {medium} must be 0"))
                );
            }
        }
        Ok(())
    }

    fn flags(&mut self, node: &Node) -> Result<(), Note> {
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
            self.reading.scene.gravity = Vec3A::ZERO;
        }
        if self.reading.purpose == Purpose::Robot
            && ["gravity", "contact"].iter().any(|it| self.disabled.contains(it))
        {
            self.disabled.retain(|&flag| flag != "contact");
            self.reading.warn(node.note("the study's world decides on gravity and contact"));
        }
        for flag in ["spring", "damper", "clampctrl", "filterparent", "actuation"] {
            element.choice(flag, &["enable"])?;
        }
        element.choice("override", &["disable"])?;
        element.ignore(&METHOD_FLAGS);
        element.finish()
    }
}
