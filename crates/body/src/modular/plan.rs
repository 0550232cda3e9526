//! Which modules a body has, and how they are joined, whatever their sizes.

use std::collections::BTreeMap;
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use base::Seed;
use environment::shape::Piece;
use physics::{Quat, Vec3A, turn};

/// The most modules in any body, with its core.
pub(super) const MOST_MODULES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ModuleKind {
    Core,
    Brick,
    Hinge,
}

impl ModuleKind {
    pub(super) fn name(self) -> &'static str {
        ["core", "brick", "hinge"][self as usize]
    }

    /// Whether a module of this kind has a slot.
    pub(super) fn has(self, slot: Slot) -> bool {
        match self {
            Self::Core => true,
            Self::Brick => slot != Slot::Back,
            Self::Hinge => slot == Slot::Front,
        }
    }
}

/// A face of a module, on which another may sit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    Front,
    Right,
    Back,
    Left,
    Top,
    Under,
}

impl Slot {
    pub(super) const ALL: [Self; 6] =
        [Self::Front, Self::Right, Self::Back, Self::Left, Self::Top, Self::Under];
    /// The slots that Revolve2's modules have, and on which bodies grow.
    pub(super) const SIDES: [Self; 4] = [Self::Front, Self::Right, Self::Back, Self::Left];

    pub(super) fn name(self) -> &'static str {
        ["front", "right", "back", "left", "top", "underside"][self as usize]
    }

    pub(super) fn letter(self) -> char {
        self.name().as_bytes()[0].into()
    }

    pub(super) fn of_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|slot| slot.letter() == letter)
    }

    /// The way out of the slot, in its module's frame.
    pub(super) fn direction(self) -> Vec3A {
        [Vec3A::X, Vec3A::NEG_Y, Vec3A::NEG_X, Vec3A::Y, Vec3A::Z, Vec3A::NEG_Z][self as usize]
    }

    /// The axes of a child on this slot that has a roll, in its parent's frame. The top and the underside are ARIEL's.
    pub(super) fn rotation(self, Roll(eighths): Roll) -> Quat {
        let unrolled = match self {
            Self::Front => Quat::IDENTITY,
            Self::Right => turn(Vec3A::Z, -FRAC_PI_2),
            Self::Back => turn(Vec3A::Z, PI),
            Self::Left => turn(Vec3A::Z, FRAC_PI_2),
            Self::Top => turn(Vec3A::Y, -FRAC_PI_2),
            Self::Under => turn(Vec3A::X, PI) * turn(Vec3A::Y, -FRAC_PI_2),
        };
        unrolled * turn(Vec3A::X, f32::from(eighths) * FRAC_PI_4)
    }
}

/// A turn of a module, and of all that it carries, about the way out of its slot. It is in eighths of a full turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Roll(u8);

impl Roll {
    pub(super) const QUARTER: Self = Self(2);

    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    /// The roll of so many degrees, if they are a multiple of 45.
    pub(super) fn of_degrees(degrees: i32) -> Option<Self> {
        (degrees % 45 == 0).then_some(Self((degrees / 45).rem_euclid(8) as u8))
    }

    /// The angle, from 0 to 315.
    pub(super) fn degrees(self) -> i32 {
        45 * i32::from(self.0)
    }
}

impl std::ops::Sub for Roll {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self((self.0 + 8 - other.0) % 8)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Module {
    pub kind: ModuleKind,
    pub roll: Roll,
}

/// The modules of a body, each under its *path*: the letters of the slots that lead to it from the core. Paths sort depth
/// first, so equal bodies list their modules in one order, however they were made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan(pub(super) BTreeMap<String, Module>);

/// The path of a module's parent, and the slot that the module sits on. The core has neither.
pub(super) fn attachment(path: &str) -> Option<(&str, Slot)> {
    let slot = Slot::of_letter(path.chars().next_back()?)?;
    Some((&path[..path.len() - 1], slot))
}

pub(super) fn child_path(parent: &str, slot: Slot) -> String {
    format!("{parent}{}", slot.letter())
}

/// Where a module is on a grid that has a cell for each module, and how it is turned. The core is at the origin.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct GridPose {
    /// After a roll of 45°, a place may be between cells.
    place: Vec3A,
    rotation: Quat,
}

impl GridPose {
    pub(super) fn child(self, slot: Slot, roll: Roll) -> Self {
        Self {
            place: self.place + self.rotation * slot.direction(),
            rotation: self.rotation * slot.rotation(roll),
        }
    }

    pub(super) fn cell(self) -> Vec3A {
        self.place.round()
    }
}

impl Plan {
    /// A body that is nothing but its core.
    pub(super) fn bare() -> Self {
        Self([(String::new(), Module { kind: ModuleKind::Core, roll: Roll::default() })].into())
    }

    /// Puts a module on a slot of one that the body has, and returns its path. An error says why it cannot go there.
    pub(super) fn attach(&mut self, parent: &str, slot: Slot, module: Module) -> Result<String, String> {
        let (path, holder) = (child_path(parent, slot), self.0[parent].kind);
        if module.kind == ModuleKind::Core {
            Err("a body has only one core".into())
        } else if !holder.has(slot) {
            Err(format!("a {} has no {} slot", holder.name(), slot.name()))
        } else if self.0.contains_key(&path) {
            Err(format!("the {} of this {} has two modules", slot.name(), holder.name()))
        } else if self.0.len() == MOST_MODULES {
            Err(format!("a body has at most {MOST_MODULES} modules"))
        } else {
            self.0.insert(path.clone(), module);
            Ok(path)
        }
    }

    /// The slots of a module that have children.
    pub(super) fn filled_slots(&self, path: &str) -> impl Iterator<Item = Slot> {
        Slot::ALL.into_iter().filter(move |&slot| self.0.contains_key(&child_path(path, slot)))
    }

    pub(super) fn has_hinge(&self) -> bool {
        self.0.values().any(|module| module.kind == ModuleKind::Hinge)
    }

    /// A module's name as a part, such as `hinge-bf`.
    pub(super) fn name(&self, path: &str) -> String {
        let kind = self.0[path].kind.name();
        if path.is_empty() { kind.into() } else { format!("{kind}-{path}") }
    }

    /// What tells this body from others.
    pub(super) fn digest(&self) -> u32 {
        Seed::new(0).name(&self.to_string()).bits()
    }

    /// Each module as a cell of the grid, for the measures of shape.
    pub(crate) fn pieces(&self) -> Vec<Piece> {
        let mut poses = BTreeMap::<&str, GridPose>::new();
        let piece = |(path, &Module { kind, roll }): (_, _)| {
            let path = String::as_str(path);
            let pose =
                attachment(path).map(|(parent, slot)| poses[parent].child(slot, roll)).unwrap_or_default();
            poses.insert(path, pose);
            Piece {
                bounds: [pose.cell() - 0.5, pose.cell() + 0.5],
                volume: 1.0,
                kind: kind.name(),
                neighbours: self.filled_slots(path).count() + usize::from(kind != ModuleKind::Core),
                can_branch: kind != ModuleKind::Hinge,
                is_jointed: kind == ModuleKind::Hinge,
            }
        };
        self.0.iter().map(piece).collect()
    }
}
