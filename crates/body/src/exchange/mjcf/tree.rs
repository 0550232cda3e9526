//! Reads `<worldbody>`: bodies and frames, and what they hold.

use physics::{Body, JointKind, Pose};

use super::defaults::MAIN;
use super::{Reader, register};
use crate::exchange::Result;
use crate::exchange::element::Element;
use crate::exchange::xml::Node;

/// Elements that have no effect on motion.
const COSMETIC: [&str; 2] = ["light", "camera"];
/// MuJoCo has the same limit.
const MOST_DOFS_PER_BODY: usize = 6;

/// Where an element stands.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    /// The body that holds the element, or `None` for the world.
    pub body: Option<usize>,
    /// The pose of the frames around the element, in the body's frame.
    pub frame: Pose,
    pub class: &'a str,
}

type Contents<'a> = Vec<(&'a Node, Scope<'a>)>;

impl<'a> Reader<'a> {
    pub(super) fn world(&mut self, node: &'a Node) -> Result<()> {
        Element::new(node).finish_attributes()?;
        let contents = self.contents(node, Scope { body: None, frame: Pose::IDENTITY, class: MAIN })?;
        self.each(contents, |reader, (child, scope)| match child.tag.as_str() {
            "body" => reader.body(child, scope),
            "geom" => reader.geom(child, scope, false).map(drop),
            "site" => register(&mut reader.sites, "site", child, (child, scope)),
            _ => Err(child.unsupported()),
        });
        Ok(())
    }

    /// The elements in a body or a frame, with each frame among them replaced by that frame's elements.
    fn contents(&self, node: &'a Node, scope: Scope<'a>) -> Result<Contents<'a>> {
        let mut contents = Vec::new();
        for child in node.children.iter().filter(|child| !COSMETIC.contains(&child.tag.as_str())) {
            if child.tag == "frame" {
                let element = Element::new(child);
                let class = self.classes.class_of(&element, "class", scope.class)?;
                let class = self.classes.class_of(&element, "childclass", class)?;
                let frame = scope.frame * self.compiler.pose(&element)?;
                element.finish_attributes()?;
                contents.append(&mut self.contents(child, Scope { frame, class, ..scope })?);
            } else {
                contents.push((child, scope));
            }
        }
        Ok(contents)
    }

    fn body(&mut self, node: &'a Node, outside: Scope<'a>) -> Result<()> {
        let (index, contents) = self.open_body(node, outside)?;
        let all =
            |tags: &'static [&str]| contents.iter().copied().filter(|it| tags.contains(&it.0.tag.as_str()));
        self.each(all(&["joint", "freejoint"]), |reader, (joint, scope)| reader.joint(joint, scope, index));
        self.model.note_fault(self.check_joints(node, index));
        let weighed = self.add_geoms_and_mass(index, all(&["inertial"]).collect(), all(&["geom"]));
        self.model.note_fault(weighed);
        self.show_geoms(index, all(&["geom"]));
        self.each(all(&["site"]), |reader, site| register(&mut reader.sites, "site", site.0, site));
        self.each(all(&["body"]), |reader, (child, scope)| reader.body(child, scope));
        Ok(())
    }

    /// Adds a body, as yet empty.
    fn open_body(&mut self, node: &'a Node, outside: Scope<'a>) -> Result<(usize, Contents<'a>)> {
        let element = Element::new(node);
        let pose = outside.frame * self.model.note_fault(self.compiler.pose(&element)).unwrap_or_default();
        let class = self.classes.class_of(&element, "childclass", outside.class)?;
        let gravity_compensation = self.model.note_fault(element.number("gravcomp")).flatten().unwrap_or(0.0);
        // A mocap body stays where it is until a program moves it.
        if element.choice("mocap", &["false", "true"])? == "true" && node.all("body").next().is_some() {
            self.model.warn(node.note("a mocap body is scenery here, so its own children collide with it"));
        }
        element.ignore(&["sleep"]);
        self.model.note_fault(element.finish_attributes());

        let index = self
            .model
            .add_body(node, Body { parent: outside.body, pose, gravity_compensation, ..Body::default() })?;
        self.model.order.push(index);
        self.model.note_fault(register(&mut self.bodies, "body", node, index));
        let contents = self.contents(node, Scope { body: Some(index), frame: Pose::IDENTITY, class })?;
        let known = ["joint", "freejoint", "inertial", "geom", "site", "body"];
        self.model.faults.extend(
            contents.iter().filter(|it| !known.contains(&it.0.tag.as_str())).map(|it| it.0.unsupported()),
        );
        Ok((index, contents))
    }

    fn check_joints(&self, node: &Node, index: usize) -> Result<()> {
        let Body { parent, joints, .. } = &self.model.scene.bodies[index];
        if joints.iter().map(|joint| joint.kind.dofs()).sum::<usize>() > MOST_DOFS_PER_BODY {
            return Err(node.note(format!("a body has at most {MOST_DOFS_PER_BODY} degrees of freedom")));
        }
        if parent.is_some() && joints.iter().any(|joint| joint.kind == JointKind::Free) {
            return Err(node.note("only a body directly under <worldbody> can have a free joint"));
        }
        Ok(())
    }
}
