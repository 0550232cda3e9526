//! Reads `<tendon>`: sums of joints, and straight paths between sites.

use physics::{Body, Joint, JointSum, Site, Tendon, Vec3A};

use super::defaults::MAIN;
use super::{Reader, named, register, softening};
use crate::exchange::Result;
use crate::exchange::element::Element;
use crate::exchange::model::FileJoint;
use crate::exchange::xml::Node;

const MOST_TENDONS: usize = 1000;
const MOST_STEPS: usize = 100;

impl<'a> Reader<'a> {
    pub(super) fn tendon(&mut self, node: &'a Node) -> Result<()> {
        if self.model.tendons.len() == MOST_TENDONS || node.children.len() > MOST_STEPS {
            return Err(node
                .note(format!("a scene has at most {MOST_TENDONS} tendons, of {MOST_STEPS} elements each")));
        }
        let tendon = self.classes.with_defaults(node, MAIN).and_then(|element| self.read_tendon(&element));
        let tendon = self.model.note_fault(tendon).unwrap_or_default();
        self.model.scene.linkage.tendons.push(tendon);
        self.model.tendons.push(node);
        register(&mut self.tendons, "tendon", node, self.model.tendons.len() - 1)
    }

    fn read_tendon(&mut self, element: &Element<'a>) -> Result<Tendon> {
        let amount = |attribute, flag| {
            Ok::<_, crate::exchange::Note>(
                element.amount(attribute)?.filter(|_| !self.disabled.contains(flag)).unwrap_or(0.0),
            )
        };
        let mut tendon = Tendon {
            range: element.limits("range", "limited")?.filter(|_| !self.disabled.contains("limit")),
            stiffness: amount("stiffness", "spring")?,
            damping: amount("damping", "damper")?,
            friction: amount("frictionloss", "frictionloss")?,
            ..Tendon::default()
        };
        element.only_zero(&["armature", "actuatorfrcrange"])?;
        let name = Some(element.node.name());
        let users = ["actuator", "equality"]
            .into_iter()
            .flat_map(|tag| self.model.root.all(tag))
            .flat_map(|it| &it.children);
        let is_used = users
            .flat_map(|it| ["tendon", "tendon1", "tendon2"].map(|key| it.attribute(key)))
            .any(|it| it == name);
        // A tendon that only measures a length changes nothing, whatever its path.
        if !is_used && tendon.range.is_none() && tendon.stiffness + tendon.damping + tendon.friction == 0.0 {
            return Ok(tendon);
        }
        match element.tag() {
            "fixed" => self.fixed_path(element.node, &mut tendon)?,
            "spatial" => self.spatial_path(element.node, &mut tendon)?,
            _ => return Err(element.node.unsupported()),
        }
        tendon.slack = match element.numbers("springlength", 1, 2)?[..] {
            [] | [-1.0] | [-1.0, -1.0] => [self.resting_length(&tendon); 2],
            [least, most] if least <= most => [least as f32, most as f32],
            [length] => [length as f32; 2],
            _ => {
                return Err(
                    element.about("springlength", "springlength must go from a lower number to a higher")
                );
            }
        };
        if tendon.range.is_some()
            && (element.is_nonzero("margin")? | softening(element, ["solreflimit", "solimplimit"]).is_some())
        {
            self.model
                .warn(element.error("margin, solreflimit and solimplimit are not applied: limits are rigid"));
        }
        element.ignore(&[
            "width",
            "margin",
            "solreflimit",
            "solimplimit",
            "solreffriction",
            "solimpfriction",
            "actuatorfrclimited",
        ]);
        element.finish_attributes().map(|()| tendon)
    }

    fn fixed_path(&self, node: &Node, tendon: &mut Tendon) -> Result<()> {
        for term in node.children.iter().map(Element::new) {
            if term.tag() != "joint" {
                return Err(term.node.unsupported());
            }
            let (joint, weight) =
                (self.scalar_joint(&term, "joint")?, term.number("coef")?.ok_or_else(|| term.lacks("coef"))?);
            tendon.joints.push((joint.id, weight));
            tendon.offset += weight * joint.reference;
            term.finish()?;
        }
        Ok(())
    }

    fn spatial_path(&self, node: &Node, tendon: &mut Tendon) -> Result<()> {
        let (mut last, mut fraction) = (None, 1.0);
        for step in node.children.iter().map(Element::new) {
            match step.tag() {
                "site" => {
                    let site = self.site(&step, "site")?;
                    tendon.segments.extend(last.replace(site).map(|last| ([last, site], fraction)));
                }
                "pulley" => {
                    let divisor = step
                        .amount("divisor")?
                        .filter(|&it| it > 0.0)
                        .ok_or_else(|| step.lacks("divisor"))?;
                    (last, fraction) = (None, 1.0 / divisor);
                }
                "geom" => return Err(step.error("a tendon that wraps around a geom is not supported")),
                _ => return Err(step.node.unsupported()),
            }
            step.finish()?;
        }
        Ok(())
    }

    /// A tendon's length with every joint at its `springref`, which is where MuJoCo takes its spring to be slack.
    fn resting_length(&self, tendon: &Tendon) -> f32 {
        let bodies = &self.model.scene.bodies;
        let resting_pose = |body: usize| {
            let at_rest = |joint: &Joint| Joint { start: Vec3A::X * joint.rest, ..*joint };
            let joints = bodies[body].joints.iter().map(at_rest).collect();
            Body { pose: bodies[body].pose, joints, ..Body::default() }.start_pose()
        };
        let place = |site: Site| {
            let ancestry = site.body.into_iter().flat_map(|body| self.model.ancestry(body));
            ancestry.fold(site.pose.translation, |point, body| resting_pose(body).transform_point(point))
        };
        let spatial =
            tendon.segments.iter().map(|&([from, to], fraction)| place(from).distance(place(to)) * fraction);
        let fixed = tendon.joints.iter().map(|&(id, weight)| weight * bodies[id.body].joints[id.index].rest);
        tendon.offset + fixed.chain(spatial).sum::<f32>()
    }

    /// The hinge or slider that an attribute names.
    pub(super) fn scalar_joint(&self, element: &Element, attribute: &'static str) -> Result<FileJoint<'a>> {
        let joint = *named(&self.joints, "joint", element.required(attribute)?, element.node)?;
        if self.model.kind_of(&joint).dofs() == 1 {
            Ok(joint)
        } else {
            Err(element.error("this needs a hinge or a slide joint"))
        }
    }

    /// The joints of the fixed tendon that an attribute names.
    pub(super) fn fixed_tendon(&self, element: &Element, attribute: &'static str) -> Result<JointSum> {
        let index = *named(&self.tendons, "tendon", element.required(attribute)?, element.node)?;
        let tendon = &self.model.scene.linkage.tendons[index];
        if tendon.segments.is_empty() {
            Ok(tendon.joints.clone())
        } else {
            Err(element.error("an equality of spatial tendons is not supported"))
        }
    }
}
