//! Reads a `<site>`, where a tendon, an equality or an actuator refers to one.

use physics::{Pose, Site, Vec3A};

use super::compiler::pointing;
use super::{Reader, named};
use crate::exchange::Result;
use crate::exchange::element::Element;

impl Reader<'_> {
    /// The site that an attribute names.
    pub(super) fn site(&self, referrer: &Element, attribute: &'static str) -> Result<Site> {
        let &(node, scope) = named(&self.sites, "site", referrer.required(attribute)?, referrer.node)?;
        let element = self.classes.with_defaults(node, scope.class)?;
        let pose =
            match element.array::<6>("fromto")?.map(|ends| [&ends[..3], &ends[3..]].map(Vec3A::from_slice)) {
                Some([from, to]) => {
                    Pose::from_parts((from + to) / 2.0, pointing(element.direction("fromto", from - to)?))
                }
                None => self.compiler.pose(&element)?,
            };
        element.ignore(&["type", "size", "pos"]);
        element.finish().map(|()| Site { body: scope.body, pose: scope.frame * pose })
    }
}
