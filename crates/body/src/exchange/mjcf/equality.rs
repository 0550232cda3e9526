//! Reads `<equality>`: `connect`, `weld`, `joint` and `tendon`.

use physics::{Equality, JointSum, Pose, Quat, Site, Vec3A};

use super::defaults::MAIN;
use super::{Reader, named, softening};
use crate::exchange::Result;
use crate::exchange::element::Element;
use crate::exchange::names::WORLD;
use crate::exchange::xml::Node;

impl<'a> Reader<'a> {
    pub(super) fn equality(&mut self, node: &'a Node) -> Result<()> {
        let element = self.classes.with_defaults_of("equality", node, MAIN)?;
        if element.choice("active", &["true", "false"])? == "false" || self.disabled.contains("equality") {
            return Ok(());
        }
        let equality = match element.tag() {
            "connect" => Equality::Connect(self.ends(&element)?),
            "weld" if element.number("torquescale")? == Some(0.0) => Equality::Connect(self.ends(&element)?),
            "weld" => Equality::Weld(self.ends(&element)?),
            "joint" => coupling(&element, ["joint1", "joint2"], |it| {
                Ok(vec![(self.scalar_joint(&element, it)?.id, 1.0)])
            })?,
            "tendon" => coupling(&element, ["tendon1", "tendon2"], |it| self.fixed_tendon(&element, it))?,
            _ => return Err(node.unsupported()),
        };
        if let Some(source) = softening(&element, ["solref", "solimp"]) {
            self.model.warn(source.note("solref and solimp are not applied: equalities are rigid"));
        }
        element.finish()?;
        self.model.add_equality(node, equality)
    }

    /// The two frames that a `connect` or a `weld` holds together. Unless they are sites, or `relpose` says otherwise, they
    /// coincide in the pose as it is written.
    fn ends(&self, element: &Element) -> Result<[Site; 2]> {
        if element.text("site1").is_some() {
            return Ok([self.site(element, "site1")?, self.site(element, "site2")?]);
        }
        let body = |name| {
            if name == WORLD {
                Ok(None)
            } else {
                named(&self.bodies, "body", name, element.node).map(|&it| Some(it))
            }
        };
        let (first, second) =
            (body(element.required("body1")?)?, body(element.text("body2").unwrap_or(WORLD))?);
        let anchor = Pose::from_translation(element.vector("anchor")?.unwrap_or_default());
        let seen_from = |body, site: Site| Site {
            body,
            pose: self
                .model
                .in_world(body, Pose::IDENTITY)
                .inv_mul(&self.model.in_world(site.body, site.pose)),
        };
        // The anchor of a `connect` is in the first body's frame, and that of a `weld` is in the second's.
        if element.tag() == "connect" {
            let site = Site { body: first, pose: anchor };
            return Ok([site, seen_from(second, site)]);
        }
        let site = Site { body: second, pose: anchor };
        let stated = element
            .array("relpose")?
            .map(|[x, y, z, w, i, j, k]| (Vec3A::new(x, y, z), Quat::from_xyzw(i, j, k, w)));
        Ok(match stated.filter(|it| it.1.length() > 1e-9) {
            Some((position, rotation)) => {
                [Site { body: first, pose: Pose::from_parts(position, rotation.normalize()) }, site]
            }
            None => [seen_from(first, site), site],
        })
    }
}

/// A coupling of the two things that `attributes` name. `sum_of` gives the joints of each.
fn coupling(
    element: &Element,
    attributes: [&'static str; 2],
    sum_of: impl Fn(&'static str) -> Result<JointSum>,
) -> Result<Equality> {
    let mut coefficients = [0.0, 1.0, 0.0, 0.0, 0.0];
    coefficients
        .iter_mut()
        .zip(element.numbers("polycoef", 1, 5)?)
        .for_each(|(it, given)| *it = given as f32);
    let leader = element.text(attributes[1]).map_or(Ok(Vec::new()), |_| sum_of(attributes[1]))?;
    Ok(Equality::Coupling { follower: sum_of(attributes[0])?, leader, coefficients })
}
