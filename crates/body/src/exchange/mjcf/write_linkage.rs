//! Writes a body's tendons, equalities and contact pairs as MJCF.

use physics::{ColliderId, Equality, JointSum, Site, Tendon};

use super::write::Writer;
use crate::exchange::xml::Node;

pub(super) fn site_name(index: usize) -> String {
    format!("site.{index}")
}

pub(super) fn geom_name(part: usize, index: usize) -> String {
    format!("geom.{part}.{index}")
}

impl Writer<'_> {
    /// Has a site written with its body, and returns the site's name.
    pub(super) fn site(&mut self, site: Site) -> String {
        self.sites.push(site);
        site_name(self.sites.len() - 1)
    }

    /// The body's tendons, and then one for each side of a coupling that is not a single joint.
    pub(super) fn tendons(&mut self) -> Vec<Node> {
        let linkage = &self.morphology.linkage;
        let mut nodes =
            Vec::from_iter(linkage.tendons.iter().enumerate().map(|(index, it)| self.tendon(index, it)));
        for (index, equality) in linkage.equalities.iter().enumerate().filter(|it| !is_of_joints(it.1)) {
            if let Equality::Coupling { follower, leader, .. } = equality {
                let sides = (1..).zip([follower, leader]).filter(|it| !it.1.is_empty());
                nodes.extend(
                    sides.map(|(side, sum)| self.fixed(sum).with("name", format!("coupling.{index}.{side}"))),
                );
            }
        }
        nodes
    }

    fn fixed(&self, sum: &JointSum) -> Node {
        let terms = sum.iter().map(|&(joint, weight)| {
            Node::new("joint").with("joint", self.joint_name(joint)).with("coef", weight)
        });
        Node::new("fixed").with_children(terms)
    }

    fn tendon(&mut self, index: usize, tendon: &Tendon) -> Node {
        let mut node =
            if tendon.segments.is_empty() { self.fixed(&tendon.joints) } else { Node::new("spatial") };
        for (sites, fraction) in &tendon.segments {
            node.children.push(Node::new("pulley").with("divisor", 1.0 / fraction));
            node.children.extend(sites.map(|site| Node::new("site").with("site", self.site(site))));
        }
        node.with("name", format!("tendon.{index}"))
            .with_nonzero(
                "range",
                &tendon.range.map_or([0.0; 2], |range| range.map(|end| end - tendon.offset)),
            )
            .with_numbers("springlength", &tendon.slack.map(|end| end - tendon.offset))
            .with_nonzero("stiffness", &[tendon.stiffness])
            .with_nonzero("damping", &[tendon.damping])
            .with_nonzero("frictionloss", &[tendon.friction])
    }

    pub(super) fn equalities(&mut self) -> Vec<Node> {
        let equalities = self.morphology.linkage.equalities.iter().enumerate();
        let node = |(index, equality): (usize, &Equality)| match equality {
            Equality::Connect([a, b]) => {
                Node::new("connect").with("site1", self.site(*a)).with("site2", self.site(*b))
            }
            Equality::Weld([a, b]) => {
                Node::new("weld").with("site1", self.site(*a)).with("site2", self.site(*b))
            }
            Equality::Coupling { follower, leader, coefficients } => {
                let tag = if is_of_joints(equality) { "joint" } else { "tendon" };
                let sides = (1..).zip([follower, leader]).filter(|it| !it.1.is_empty());
                sides.fold(Node::new(tag).with_numbers("polycoef", coefficients), |node, (side, sum)| {
                    let name = if tag == "joint" {
                        self.joint_name(sum[0].0)
                    } else {
                        format!("coupling.{index}.{side}")
                    };
                    node.with(&format!("{tag}{side}"), name)
                })
            }
        };
        equalities.map(node).collect()
    }

    pub(super) fn pairs(&self) -> impl Iterator<Item = Node> {
        self.morphology.pairs.iter().map(|pair| {
            let name = |id| {
                if let ColliderId::OfBody { body, index } = id {
                    geom_name(body, index)
                } else {
                    "floor".into()
                }
            };
            let (it, [a, b]) = (pair.surface, pair.colliders.map(name));
            let friction =
                [it.friction, it.friction, it.spinning_friction, it.rolling_friction, it.rolling_friction];
            Node::new("pair")
                .with("geom1", a)
                .with("geom2", b)
                .with("condim", it.grip as u8)
                .with_numbers("friction", &friction)
        })
    }
}

/// Whether an equality couples plain joints, and so needs no tendons.
fn is_of_joints(equality: &Equality) -> bool {
    matches!(equality, Equality::Coupling { follower, leader, .. } if [follower, leader].iter().all(|it| matches!(it[..], [] | [(_, 1.0)])))
}
