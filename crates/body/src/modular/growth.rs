//! Grows a body breadth first from its core, by asking an encoding what goes on each free slot.

use std::collections::VecDeque;

use base::{Rejection, Stream};
use physics::{Pose, Vec3A};
use serde::{Deserialize, Serialize};

use super::assembly::{Solid, mounting};
use super::kit::Kit;
use super::plan::{GridPose, Module, ModuleKind, Plan, Roll, Slot, child_path};

/// A module as every encoding names it. A turn is a quarter of a roll. Turning a hinge changes its axis alone, and
/// not what it carries, so that one mutation makes one change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Gene {
    Brick,
    TurnedBrick,
    Hinge,
    TurnedHinge,
}

impl Gene {
    pub(super) const ALL: [Self; 4] = [Self::Brick, Self::TurnedBrick, Self::Hinge, Self::TurnedHinge];

    /// Bricks and hinges are equally likely, but a brick is seldom turned, since that lifts limbs off the ground.
    pub(super) fn random(stream: &mut Stream) -> Self {
        let is_hinge = stream.chance(0.5);
        Self::new(is_hinge, stream.chance(if is_hinge { 0.5 } else { 0.2 }))
    }

    pub(super) fn new(is_hinge: bool, is_turned: bool) -> Self {
        Self::ALL[2 * usize::from(is_hinge) + usize::from(is_turned)]
    }

    pub(super) fn kind(self) -> ModuleKind {
        if matches!(self, Self::Brick | Self::TurnedBrick) { ModuleKind::Brick } else { ModuleKind::Hinge }
    }
}

/// The limits within which bodies grow.
pub(super) struct Growth {
    pub kit: Kit,
    /// The least and the most modules, with the core.
    pub sizes: [usize; 2],
    /// Whether bricks are never turned.
    pub is_flat: bool,
}

/// A module whose slots are yet to be filled.
struct Bud {
    path: String,
    /// The module's index among those grown.
    index: usize,
    grid: GridPose,
    /// The roll that the module's child must undo, which is a hinge's own turn.
    twist: Roll,
}

impl Growth {
    /// `choose` is given the path and the cell of each slot that has room, and the kind of module that the slot is on. A module that would overlap another is left out.
    pub(super) fn grow(&self, mut choose: impl FnMut(&str, Vec3A, ModuleKind) -> Option<Gene>) -> Plan {
        let mut plan = Plan::bare();
        let mut grown = vec![(Vec3A::ZERO, Solid::new(&self.kit, ModuleKind::Core, Pose::IDENTITY))];
        let core = Bud { path: String::new(), index: 0, grid: GridPose::default(), twist: Roll::default() };
        let mut buds = VecDeque::from([core]);
        while let Some(bud) = buds.pop_front() {
            let holder = plan.0[&bud.path].kind;
            for slot in Slot::SIDES.into_iter().filter(|&slot| holder.has(slot)) {
                let (path, cell) =
                    (child_path(&bud.path, slot), bud.grid.child(slot, Roll::default()).cell());
                let has_room = grown.len() < self.sizes[1] && grown.iter().all(|it| it.0 != cell);
                let Some(gene) = has_room.then(|| choose(&path, cell, holder)).flatten() else { continue };
                let is_turned = gene == Gene::TurnedHinge || gene == Gene::TurnedBrick && !self.is_flat;
                let (kind, turn) = (gene.kind(), if is_turned { Roll::QUARTER } else { Roll::default() });
                let module = Module { kind, roll: turn - bud.twist };
                let solid = Solid::new(
                    &self.kit,
                    kind,
                    grown[bud.index].1.pose * mounting(&self.kit, holder, slot, module),
                );
                if grown.iter().enumerate().all(|(index, it)| index == bud.index || !it.1.overlaps(&solid)) {
                    let twist = if kind == ModuleKind::Hinge { turn } else { Roll::default() };
                    plan.0.insert(path.clone(), module);
                    buds.push_back(Bud {
                        path,
                        index: grown.len(),
                        grid: bud.grid.child(slot, module.roll),
                        twist,
                    });
                    grown.push((cell, solid));
                }
            }
        }
        plan
    }

    /// Rejects a body that is too small, or that cannot move.
    pub(super) fn accept(&self, plan: Plan) -> Result<Plan, Rejection> {
        if !plan.has_hinge() {
            Err(Rejection::Motorless)
        } else if plan.0.len() < self.sizes[0] {
            Err(Rejection::Undersized)
        } else {
            Ok(plan)
        }
    }
}
