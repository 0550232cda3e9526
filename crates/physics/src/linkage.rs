//! What ties bodies together besides their joints: equalities, which close loops and couple joints, and tendons.

use crate::{JointId, Pose};

/// The equalities and tendons of a scene. Tendons are identified by their indices here.
#[derive(Clone, Debug, Default)]
pub struct Linkage {
    /// The constraints that always hold.
    pub equalities: Vec<Equality>,
    /// The tendons, on which motors may pull.
    pub tendons: Vec<Tendon>,
}

/// A frame that is fixed to a body.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    /// The index of the body. `None` is the world.
    pub body: Option<usize>,
    /// The site's pose in the body's frame.
    pub pose: Pose,
}

/// A weighted sum of the positions of hinges and sliders.
pub type JointSum = Vec<(JointId, f32)>;

/// A constraint that always holds.
#[derive(Clone, Debug)]
pub enum Equality {
    /// Two sites share their origin, as if a ball joint joined them.
    Connect([Site; 2]),
    /// Two sites share their origin and their axes.
    Weld([Site; 2]),
    /// `follower = c₀ + c₁ leader + … + c₄ leader⁴`, where the `c` are the `coefficients`.
    #[expect(missing_docs, reason = "the equation defines them")]
    Coupling { follower: JointSum, leader: JointSum, coefficients: [f32; 5] },
}

/// A length that may have limits, a spring, a damper and dry friction. It is the sum of a fixed part, which follows
/// from joints, and a spatial part, which runs straight from site to site.
#[derive(Clone, Debug, Default)]
pub struct Tendon {
    /// The length when all of `joints` are at zero, apart from the `segments`.
    pub offset: f32,
    /// The joints that add to the length.
    pub joints: JointSum,
    /// The ends of each straight segment, and the fraction of its length that counts, as behind a pulley.
    pub segments: Vec<([Site; 2], f32)>,
    /// The least and greatest length.
    pub range: Option<[f32; 2]>,
    /// The spring's force per unit of length beyond `slack`.
    pub stiffness: f32,
    /// The least and greatest length at which the spring is slack.
    pub slack: [f32; 2],
    /// The damper's force per unit of speed.
    pub damping: f32,
    /// The force that it takes to change the length.
    pub friction: f32,
}

/// An equality or a tendon, which holds on to bodies through sites and joints.
pub trait Tie {
    /// Calls `on_site` for each of the tie's sites, and `on_joint` for each of its joints.
    fn visit(&mut self, on_site: &mut dyn FnMut(&mut Site), on_joint: &mut dyn FnMut(&mut JointId));

    /// The bodies that the tie holds on to. `None` is the world.
    fn bodies(&self) -> Vec<Option<usize>>
    where
        Self: Clone,
    {
        let (mut of_sites, mut of_joints) = (Vec::new(), Vec::new());
        self.clone()
            .visit(&mut |site| of_sites.push(site.body), &mut |joint| of_joints.push(Some(joint.body)));
        [of_sites, of_joints].concat()
    }

    /// A copy for a scene in which each body's index is greater by `first`.
    fn shifted(&self, first: usize) -> Self
    where
        Self: Clone,
    {
        let mut tie = self.clone();
        tie.visit(&mut |site| site.body = site.body.map(|body| first + body), &mut |joint| {
            joint.body += first
        });
        tie
    }
}

impl Tie for Equality {
    fn visit(&mut self, on_site: &mut dyn FnMut(&mut Site), on_joint: &mut dyn FnMut(&mut JointId)) {
        match self {
            Self::Connect(sites) | Self::Weld(sites) => sites.iter_mut().for_each(on_site),
            Self::Coupling { follower, leader, .. } => {
                follower.iter_mut().chain(leader).for_each(|(joint, _)| on_joint(joint));
            }
        }
    }
}

impl Tie for Tendon {
    fn visit(&mut self, on_site: &mut dyn FnMut(&mut Site), on_joint: &mut dyn FnMut(&mut JointId)) {
        self.segments.iter_mut().flat_map(|(sites, _)| sites).for_each(on_site);
        self.joints.iter_mut().for_each(|(joint, _)| on_joint(joint));
    }
}
