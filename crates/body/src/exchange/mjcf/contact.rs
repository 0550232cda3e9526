//! Reads what decides on contacts: the masks and friction of geoms, and `<contact>`.

use physics::{ColliderId, ContactMaterial, ExplicitPair, FrictionModel};

use super::defaults::MAIN;
use super::{Reader, named, softening};
use crate::Friction;
use crate::exchange::Result;
use crate::exchange::element::Element;
use crate::exchange::model::Purpose;
use crate::exchange::names::WORLD;
use crate::exchange::xml::Node;

/// MuJoCo's coefficients of sliding, spinning and rolling friction.
const FRICTION: [f32; 3] = [1.0, 0.005, 0.0001];

/// What has become of a geom.
#[derive(Clone, Copy)]
pub(super) enum GeomId {
    Plane(usize),
    /// A collider of a body, or of the world.
    Solid {
        body: Option<usize>,
        index: usize,
    },
    /// The geom is left out, as the ground is for a study.
    Absent,
}

impl<'a> Reader<'a> {
    pub(super) fn masks(&self, element: &Element) -> Result<ContactMaterial> {
        let bits = |attribute| match element.text(attribute).map(|text| text.trim().parse::<i64>()) {
            _ if self.disabled.contains(&"contact") => Ok(0),
            None => Ok(1),
            // People write −1 for every bit.
            Some(Ok(bits)) => Ok(bits as u32),
            Some(Err(_)) => Err(element.about(attribute, format!("{attribute} must be a whole number"))),
        };
        let (layers, mask) = (bits("contype")?, bits("conaffinity")?);
        Ok(ContactMaterial { layers, mask, ..ContactMaterial::default() })
    }

    /// The surface of a geom. Only a geom that `is_simulated` gets warnings.
    pub(super) fn surface(
        &mut self,
        element: &Element,
        masks: ContactMaterial,
        is_simulated: bool,
    ) -> Result<ContactMaterial> {
        let priority = element.number("priority")?.unwrap_or(0.0) as i32;
        let surface = ContactMaterial { priority, ..with_friction(masks, element, 3, [0, 1, 2])? };
        if is_simulated {
            self.warn_of_softness(element)?;
        }
        Ok(match self.model.purpose {
            Purpose::Objects if element.source(&["friction"]).is_some() => {
                Friction::own(surface.friction, surface.against(&surface))
            }
            Purpose::Objects => surface.against(&surface),
            _ => surface,
        })
    }

    fn warn_of_softness(&mut self, element: &Element) -> Result<()> {
        if element.is_nonzero("margin")? {
            self.model.warn(element.about("margin", "margin is not applied: shapes meet at their surfaces"));
        }
        if let Some(source) = softening(element, ["solref", "solimp"]) {
            self.model.warn(source.note("solref and solimp are not applied: contacts are rigid"));
        }
        Ok(())
    }

    pub(super) fn contact(&mut self, node: &'a Node) -> Result<()> {
        match node.tag.as_str() {
            "exclude" => self.exclusion(node),
            "pair" => self.pair(node),
            _ => Err(node.unsupported()),
        }
    }

    fn exclusion(&mut self, node: &Node) -> Result<()> {
        let element = Element::new(node);
        let has_ground = self.model.purpose == Purpose::Robot || !self.model.scene.planes.is_empty();
        let body = |attribute| {
            let (body, is_ground) = match element.required(attribute)? {
                WORLD => (self.model.bodies.len(), has_ground),
                name => named(&self.bodies, "body", name, node).map(|it| (*it, self.grounds.contains(it)))?,
            };
            let message = "a body cannot be excluded from the ground; use contype and conaffinity";
            if is_ground { Err(node.note(message)) } else { Ok(body) }
        };
        let pair = [body("body1")?, body("body2")?];
        self.model.scene.exclusions.push(pair);
        element.finish()
    }

    fn pair(&mut self, node: &'a Node) -> Result<()> {
        let element = self.classes.with_defaults(node, MAIN)?;
        let collider = |attribute| {
            Ok::<_, crate::exchange::Note>(
                match *named(&self.geoms, "geom", element.required(attribute)?, node)? {
                    GeomId::Plane(index) if self.model.purpose == Purpose::Scene => {
                        Some(ColliderId::Plane(index))
                    }
                    GeomId::Solid { body, index } => {
                        Some(ColliderId::OfBody { body: body.unwrap_or(self.model.bodies.len()), index })
                    }
                    _ => None,
                },
            )
        };
        let (colliders, surface) = (
            [collider("geom1")?, collider("geom2")?],
            with_friction(ContactMaterial::default(), &element, 5, [0, 2, 3])?,
        );
        if let [along, across, ..] = element.numbers("friction", 1, 5)?[..]
            && along != across
        {
            self.model.warn(
                element.about("friction", "friction is the same in every direction, and is the first number"),
            );
        }
        match colliders {
            _ if self.disabled.contains("contact") => {}
            [Some(a), Some(b)] => self.model.scene.pairs.push(ExplicitPair { colliders: [a, b], surface }),
            [a, b] => self.model.grounded.extend(a.or(b).map(|collider| (collider, surface))),
        }
        self.warn_of_softness(&element)?;
        // A gap only widens the contacts that MuJoCo reports.
        element.ignore(&["gap", "solreffriction"]);
        element.finish()
    }
}

/// A surface with an element's `condim` and `friction`. That has up to `most` numbers, of which those at `places` are for
/// sliding, spinning and rolling.
fn with_friction(
    surface: ContactMaterial,
    element: &Element,
    most: usize,
    places: [usize; 3],
) -> Result<ContactMaterial> {
    let grip = match element.choice("condim", &["3", "1", "4", "6"])? {
        "1" => FrictionModel::Slippery,
        "3" => FrictionModel::Sliding,
        "4" => FrictionModel::Spinning,
        _ => FrictionModel::Rolling,
    };
    let given = element.numbers("friction", 1, most)?;
    if given.iter().any(|&it| it < 0.0) {
        return Err(element.about("friction", "friction must not be negative"));
    }
    let [friction, spinning_friction, rolling_friction] =
        [0, 1, 2].map(|kind| given.get(places[kind]).map_or(FRICTION[kind], |&it| it as f32));
    Ok(ContactMaterial { grip, friction, spinning_friction, rolling_friction, ..surface })
}
