//! The sizes, masses and servos of a set of modules.

use base::{Invalid, laid_over};
use physics::{Collider, Pose, Shape, Vec3A};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::plan::{ModuleKind, Slot};

/// A set of modules that is built in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum KitName {
    /// Revolve2's first modules, with a core of 0.25 kg.
    V1,
    /// Revolve2's second modules, with a core of 1.37 kg.
    V2,
    /// ARIEL's modules, with a core of 1 kg.
    Ariel,
}

/// A module's frame has its origin on the slot that the module sits on, and its X pointing outwards. The core's frame is at
/// its centre.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Kit {
    /// The core, of which a body has one.
    core: Core,
    /// The brick.
    brick: Brick,
    /// The active hinge, which turns about its Y.
    pub hinge: Hinge,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Core {
    #[serde(flatten)]
    block: Brick,
    /// How far above the core's centre the slots in its four sides are, in metres.
    #[schemars(range(min = -5.0, max = 5.0))]
    slot_height: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Brick {
    /// The length, the width and the height, in metres.
    #[schemars(inner(range(min = 0.001, max = 10.0)))]
    size: [f64; 3],
    /// The mass, in kg.
    #[schemars(range(min = 0.001, max = 1000.0))]
    mass: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct HingeBox {
    #[serde(flatten)]
    block: Brick,
    /// How far the box's centre is from the hinge's own slot, in metres.
    #[schemars(range(min = 0.0, max = 10.0))]
    centre: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Hinge {
    /// The boxes that are fixed to the hinge's parent.
    #[schemars(length(max = 4))]
    fixed: Vec<HingeBox>,
    /// The boxes that turn.
    #[schemars(length(min = 1, max = 4))]
    moving: Vec<HingeBox>,
    /// How far the axis is from the hinge's own slot, in metres.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub pivot: f64,
    /// How far the slot for a child is from the hinge's own slot, in metres.
    #[schemars(range(min = 0.001, max = 10.0))]
    length: f64,
    /// How far the hinge turns each way, in radians.
    #[schemars(range(min = 0.01, max = 3.0))]
    pub range: f64,
    /// The servo's torque at a standstill, in N·m. Without it there is no limit.
    #[serde(default)]
    #[schemars(with = "f64", range(min = 0.001, max = 10000.0))]
    pub torque: Option<f64>,
    /// The speed at which the servo has no torque left, in rad/s. Without it there is no limit.
    #[serde(default)]
    #[schemars(with = "f64", range(min = 0.01, max = 1000.0))]
    pub top_speed: Option<f64>,
    /// The servo's torque for each radian that it is from its aim, in N·m.
    #[schemars(range(min = 0.001, max = 100000.0))]
    pub stiffness: f64,
    /// The servo's braking torque for each rad/s, in N·m.
    #[schemars(range(min = 0.0, max = 10000.0))]
    pub damping: f64,
    /// The inertia of the servo's rotor, as the joint feels it, in kg·m².
    #[schemars(range(min = 0.0, max = 100.0))]
    pub armature: f64,
}

/// Makes the schema of some changes to a kit, in which every figure may be left out.
pub(super) fn changes_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let mut schema = Kit::json_schema(generator);
    schema.remove("description");
    for table in ["", "/properties/core", "/properties/brick", "/properties/hinge"] {
        schema.pointer_mut(table).and_then(Value::as_object_mut).map(|it| it.shift_remove("required"));
    }
    schema
}

impl Brick {
    fn size(&self) -> Vec3A {
        self.size.map(|side| side as f32).into()
    }

    /// The box, with its centre this far along X.
    fn collider(&self, centre: f64) -> Collider {
        let shape = Shape::Box { half_sides: self.size() / 2.0 };
        Collider {
            pose: Pose::translation(centre as f32, 0.0, 0.0),
            ..Collider::new(shape, self.mass as f32)
        }
    }
}

impl Kit {
    /// A built-in kit, with some of its figures changed. The changes must have been checked against their schema.
    pub(super) fn new(name: KitName, changes: &Map<String, Value>) -> Result<Self, Invalid> {
        let text = match name {
            KitName::V1 => include_str!("../../kits/v1.toml"),
            KitName::V2 => include_str!("../../kits/v2.toml"),
            KitName::Ariel => include_str!("../../kits/ariel.toml"),
        };
        let usual = toml::from_str(text).expect("the built-in kits are tested");
        let kit: Self = serde_json::from_value(laid_over(usual, changes.clone().into()))
            .map_err(|error| Invalid::new(error.to_string()))?;
        let Hinge { pivot, length, torque, top_speed, .. } = kit.hinge;
        if pivot > length {
            Err(Invalid::at("hinge", "a hinge's pivot must be within its length"))
        } else if torque.is_none() && top_speed.is_some() {
            Err(Invalid::at("hinge", "a servo that has a top_speed needs a torque too"))
        } else {
            Ok(kit)
        }
    }

    /// The boxes that move with a module, in its frame.
    pub(super) fn colliders(&self, kind: ModuleKind) -> Vec<Collider> {
        match kind {
            ModuleKind::Core => vec![self.core.block.collider(0.0)],
            ModuleKind::Brick => vec![self.brick.collider(self.brick.size[0] / 2.0)],
            ModuleKind::Hinge => self.hinge.moving.iter().map(|it| it.block.collider(it.centre)).collect(),
        }
    }

    /// The boxes of a module that are fixed to its parent, in the module's frame.
    pub(super) fn mounts(&self, kind: ModuleKind) -> impl Iterator<Item = Collider> {
        self.hinge
            .fixed
            .iter()
            .filter(move |_| kind == ModuleKind::Hinge)
            .map(|it| it.block.collider(it.centre))
    }

    /// Where one of a module's slots is, in the module's frame.
    pub(super) fn slot_position(&self, kind: ModuleKind, slot: Slot) -> Vec3A {
        let outwards = slot.direction();
        match kind {
            ModuleKind::Core => {
                let lift = if outwards.z == 0.0 { self.core.slot_height as f32 } else { 0.0 };
                outwards * self.core.block.size() / 2.0 + Vec3A::Z * lift
            }
            ModuleKind::Brick => (Vec3A::X + outwards) * self.brick.size() / 2.0,
            ModuleKind::Hinge => Vec3A::X * self.hinge.length as f32,
        }
    }
}
