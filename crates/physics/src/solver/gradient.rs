//! Lengths and errors that depend on several joints or links, each with its Jacobian row.

use std::ops::Range;

use fearless_simd::{Simd, prelude::*};
use glam::{Affine3A, Vec3A};

use super::row::RowBlock;
use crate::dynamics::Dynamics;
use crate::impulses::{Account, LinkageImpulse};
use crate::lanes::{Lanes, Wide, load_six, weighted_sum};
use crate::model::LinkId;
use crate::rotation::to_affine;
use crate::spatial::Spatial;
use crate::step_context::StepContext;
use crate::wide::WideSpatial;
use crate::{JointId, JointSum, Site, Tendon, Transmission};

/// How one link adds to a gradient: through the rate of its hinge or slider, and through its own velocity.
#[derive(Clone, Copy, Debug)]
struct Term {
    link: LinkId,
    in_joint: f32,
    /// The force on the link, about its tree's centre of mass, for each unit of force along the gradient.
    on_link: Spatial,
    /// Whether the reaction to `on_link` acts on the same tree, which then gains no momentum.
    is_internal: bool,
}

/// A scalar function of the pose, linearised.
#[derive(Clone, Debug)]
pub(crate) struct Gradient {
    pub(super) value: f32,
    pub(super) rate: f32,
    /// `J Jᵀ`: the change of rate per unit of impulse.
    pub inverse_mass: f32,
    pub(super) blocks: Range<usize>,
    terms: Range<usize>,
}

/// The terms and Jacobian rows of some gradients. Add the terms of a gradient, and then [finish](Self::finish) it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Gradients {
    terms: Vec<Term>,
    pub(super) blocks: Vec<RowBlock>,
    /// The number of terms that belong to finished gradients.
    finished: usize,
}

/// A site at the present moment.
#[derive(Clone, Copy)]
pub(super) struct PosedSite {
    link: Option<LinkId>,
    /// The site's frame, relative to `com`.
    pub frame: Affine3A,
    /// The centre of mass of the site's tree, or else the world's origin.
    com: Vec3A,
}

impl PosedSite {
    pub(super) fn new(step: StepContext, site: &Site) -> Self {
        let mount = site.body.map(|body| &step.model.bodies[body]);
        let (link, frame) =
            (mount.and_then(|it| it.link), to_affine(mount.map_or(site.pose, |it| it.pose * site.pose)));
        match link {
            Some(id) => Self { link, frame: step.link_frame(id) * frame, com: step.state.trees[id.tree].com },
            None => Self { link, frame, com: Vec3A::ZERO },
        }
    }

    /// The vector to `other`. Within one tree it is as exact far from the origin as near it.
    pub(super) fn offset_to(&self, other: &Self) -> Vec3A {
        (other.com - self.com) + (other.frame.translation - self.frame.translation)
    }
}

impl Gradients {
    pub(super) fn clear(&mut self) {
        self.terms.clear();
        self.blocks.clear();
        self.finished = 0;
    }

    /// Adds the terms of a sum of joints, times `factor`.
    pub(super) fn add_joints(&mut self, step: StepContext, sum: &JointSum, factor: f32) {
        let term = |&(joint, weight): &(JointId, f32)| Term {
            link: step.model.link_of(joint),
            in_joint: weight * factor,
            on_link: Spatial::ZERO,
            is_internal: true,
        };
        self.terms.extend(sum.iter().map(term));
    }

    /// Adds the terms of the second site's motion relative to the first: along `linear`, and about `angular`.
    pub(super) fn add_relative_motion(
        &mut self,
        sites: &[PosedSite; 2],
        Spatial { angular, linear }: Spatial,
    ) {
        let [first, second] = sites.map(|site| site.link.map(|link| link.tree));
        for (site, sign) in sites.iter().zip([-1.0, 1.0]) {
            let on_link = Spatial { angular: angular + site.frame.translation.cross(linear), linear } * sign;
            self.terms.extend(site.link.map(|link| Term {
                link,
                in_joint: 0.0,
                on_link,
                is_internal: first == second,
            }));
        }
    }

    /// Makes a gradient of the terms that have been added since the last one.
    #[inline(always)]
    pub(super) fn finish<S: Simd>(
        &mut self,
        simd: S,
        step: StepContext,
        dynamics: &Dynamics,
        value: f32,
    ) -> Gradient {
        let (terms, first_block, mut rate) = (self.finished..self.terms.len(), self.blocks.len(), 0.0);
        self.finished = terms.end;
        for &Term { link, in_joint, on_link, .. } in &self.terms[terms.clone()] {
            let joints = &step.state.trees[link.tree].joints[link.pack()];
            rate += in_joint * joints.rate.x.lane(link.index) + on_link.dot(step.link_velocity(link));
            let (in_joint, on_link) =
                (Lanes::splat(simd, in_joint), WideSpatial::splat(simd, on_link).to_array());
            for response in &dynamics.responses[step.model.link(link).responses.clone()] {
                let row = weighted_sum(&load_six(simd, &response.w), &on_link)
                    .add_mul(response.k[0].load(simd), in_joint);
                match self.blocks[first_block..].iter_mut().find(|it| it.block == response.block) {
                    Some(known) => known.row = (known.row.load(simd) + row).store(),
                    None => self.blocks.push(RowBlock { row: row.store(), block: response.block }),
                }
            }
        }
        let blocks = first_block..self.blocks.len();
        Gradient { value, rate, inverse_mass: self.product(simd, &blocks, &blocks), blocks, terms }
    }

    /// The dot product of two rows.
    #[inline(always)]
    pub(super) fn product<S: Simd>(&self, simd: S, a: &Range<usize>, b: &Range<usize>) -> f32 {
        let mut products = Lanes::splat(simd, 0.0);
        for a in &self.blocks[a.clone()] {
            if let Some(b) = self.blocks[b.clone()].iter().find(|b| b.block == a.block) {
                products = products.add_mul(a.row.load(simd), b.row.load(simd));
            }
        }
        products.reduce_sum()
    }

    /// The gradient of a tendon's length.
    #[inline(always)]
    pub(super) fn of_tendon<S: Simd>(
        &mut self,
        simd: S,
        step: StepContext,
        dynamics: &Dynamics,
        tendon: &Tendon,
    ) -> Gradient {
        let mut length = tendon.offset + joint_sum(step, &tendon.joints);
        self.add_joints(step, &tendon.joints, 1.0);
        for (sites, fraction) in &tendon.segments {
            let sites = sites.map(|site| PosedSite::new(step, &site));
            let offset = sites[0].offset_to(&sites[1]);
            self.add_relative_motion(&sites, Spatial::from_linear(offset.normalize_or_zero() * *fraction));
            length += offset.length() * fraction;
        }
        self.finish(simd, step, dynamics, length)
    }

    /// The gradient of the tendon or site that a motor drives.
    #[inline(always)]
    pub(crate) fn of_transmission<S: Simd>(
        &mut self,
        simd: S,
        step: StepContext,
        dynamics: &Dynamics,
        transmission: Transmission,
    ) -> Gradient {
        match transmission {
            Transmission::Tendon(index) => {
                self.of_tendon(simd, step, dynamics, &step.model.linkage.ties.tendons[index])
            }
            Transmission::Site { body, force, torque } => {
                let sites = [None, Some(body)]
                    .map(|body| PosedSite::new(step, &Site { body, pose: Default::default() }));
                let axes = sites[1].frame.matrix3;
                self.add_relative_motion(&sites, Spatial { angular: axes * torque, linear: axes * force });
                self.finish(simd, step, dynamics, 0.0)
            }
            Transmission::Joint { .. } => unreachable!("the joint solver has the motors on joints"),
        }
    }

    /// Gives an `impulse` along a gradient to the trees that it acts on. Between two trees it always counts as
    /// applied, because it may carry energy from one to the other.
    pub(super) fn distribute(
        &self,
        gradient: &Gradient,
        impulse: f32,
        account: Account,
        dynamics: &mut Dynamics,
    ) {
        let terms = &self.terms[gradient.terms.clone()];
        let account = if terms.iter().all(|it| it.link.tree == terms[0].link.tree) {
            account
        } else {
            Account::Applied
        };
        for term in terms.iter().filter(|_| impulse != 0.0) {
            let (link, in_joint, on_link) =
                (term.link.index, term.in_joint * impulse, term.on_link * impulse);
            let impulses = &mut dynamics.trees[term.link.tree].impulses;
            impulses.linkage.push(LinkageImpulse { link, in_joint, on_link, account });
            if !term.is_internal {
                impulses.from_trees += on_link;
            }
        }
    }
}

pub(super) fn joint_sum(step: StepContext, sum: &JointSum) -> f32 {
    let position = |link: LinkId| step.state.trees[link.tree].joints[link.pack()].position.x.lane(link.index);
    sum.iter().map(|&(joint, weight)| weight * position(step.model.link_of(joint))).sum()
}
