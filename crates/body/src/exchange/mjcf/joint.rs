//! Reads `<joint>` and `<freejoint>`.

use physics::{Joint, JointId, JointKind, Vec3A};

use super::tree::Scope;
use super::{Reader, register};
use crate::DryFriction;
use crate::exchange::element::Element;
use crate::exchange::model::FileJoint;
use crate::exchange::xml::Node;
use crate::exchange::{Note, Result};

impl<'a> Reader<'a> {
    pub(super) fn joint(&mut self, node: &'a Node, scope: Scope<'a>, body: usize) -> Result<()> {
        let id = JointId { body, index: self.model.scene.bodies[body].joints.len() };
        let read = if node.tag == "freejoint" {
            // It takes no defaults.
            let element = Element::new(node);
            element.ignore(&["align"]);
            element.finish().map(|()| (Joint::new(JointKind::Free), FileJoint::new(node, id)))
        } else {
            self.classes
                .with_defaults(node, scope.class)
                .and_then(|element| self.typed_joint(&element, scope, id))
        };
        // A joint with a fault keeps its name, or all that refers to it would seem to be at fault too.
        let stand_in = (
            Joint::new(JointKind::Hinge(Vec3A::Z)),
            FileJoint { range: Some([0.0, 1.0]), ..FileJoint::new(node, id) },
        );
        let (joint, named) = self.model.note_fault(read).unwrap_or(stand_in);
        self.model.scene.bodies[body].joints.push(joint);
        self.model.joints.push(named);
        register(&mut self.joints, "joint", node, named)
    }

    fn typed_joint(
        &mut self,
        element: &Element<'a>,
        scope: Scope,
        id: JointId,
    ) -> Result<(Joint, FileJoint<'a>)> {
        let axis =
            element.direction("axis", scope.frame.rotation * element.vector("axis")?.unwrap_or(Vec3A::Z));
        let (kind, unit) = match element.choice("type", &["hinge", "slide", "ball", "free"])? {
            "hinge" => (JointKind::Hinge(axis?), self.compiler.angle_unit),
            "slide" => (JointKind::Slider(axis?), 1.0),
            "ball" => (JointKind::Ball, self.compiler.angle_unit),
            _ => (JointKind::Free, 1.0),
        };
        // Only a hinge or a slide has a position that is one number.
        let position = |attribute| Ok::<_, Note>(element.number(attribute)?.filter(|_| kind.dofs() == 1));
        let reference = position("ref")?.unwrap_or(0.0) * unit;
        let limits = element.limits("range", "limited");
        let range = if kind == JointKind::Free || self.disabled.contains(&"limit") { None } else { limits? };
        let joint = Joint {
            kind,
            anchor: scope.frame.transform_point(element.vector("pos")?.unwrap_or_default()),
            range: range.map(|range| range.map(|end| end * unit - reference)),
            damping: element.amount("damping")?.unwrap_or(0.0),
            stiffness: element.amount("stiffness")?.unwrap_or(0.0),
            rest: position("springref")?.unwrap_or(0.0) * unit - reference,
            armature: element.amount("armature")?.unwrap_or(0.0),
            start: Vec3A::ZERO,
        };
        let has_friction = !self.disabled.contains(&"frictionloss");
        let torque = element.amount("frictionloss")?.filter(|_| has_friction).unwrap_or(0.0);
        if kind == JointKind::Free && joint.damping + joint.stiffness + joint.armature + torque > 0.0 {
            return Err(element
                .error("damping, stiffness, armature and frictionloss are not supported on a free joint"));
        }
        if kind == JointKind::Ball && joint.range.is_some_and(|[least, _]| least != 0.0) {
            return Err(element.error("the range of a ball joint must start at 0"));
        }
        self.model.frictions.extend((torque > 0.0).then_some(DryFriction { joint: id, torque }));
        self.soft_limits(element, range.is_some())?;

        let written = element.array::<2>("range")?.filter(|[least, most]| least < most);
        let forces = element.limits("actuatorfrcrange", "actuatorfrclimited")?.filter(|_| kind.dofs() == 1);
        let spring_damper = element
            .array::<2>("springdamper")?
            .filter(|it| it[0] > 0.0 && it[1] > 0.0 && kind != JointKind::Free);
        self.spring_dampers.extend(spring_damper.map(|it| (id, it)));
        if element.choice("actuatorgravcomp", &["false", "true"])? == "true" && forces.is_some() {
            self.model.warn(
                element.about(
                    "actuatorgravcomp",
                    "the force of gravcomp does not count towards actuatorfrcrange",
                ),
            );
        }
        element.finish()?;
        let range = written.map(|it| it.map(|end| end * unit));
        Ok((joint, FileJoint { reference, range, forces, ..FileJoint::new(element.node, id) }))
    }

    fn soft_limits(&mut self, element: &Element, is_limited: bool) -> Result<()> {
        if element.is_nonzero("margin")? && is_limited {
            let warning = "margin is not applied: a joint stops at the end of its range";
            self.model.warn(element.about("margin", warning));
        }
        let softening = super::softening(element, ["solreflimit", "solimplimit"]);
        if is_limited && let Some(source) = softening {
            self.model.warn(source.note("solreflimit and solimplimit are not applied: limits are rigid"));
        }
        if let Some(source) = element.source(&["solreffriction", "solimpfriction"]) {
            let warning = "solreffriction and solimpfriction are not applied: dry friction is rigid";
            self.model.warn(source.note(warning));
        }
        Ok(())
    }
}
