//! Robots that are built of a core, bricks and active hinges, as in Revolve2 and ARIEL. `docs/modular.md` explains them.
//!
//! A [`Plan`] says which modules go where, and a kit gives them their sizes. A plan is a design, or comes from a file, or
//! grows from the genes of one of three encodings.

mod ariel;
mod assembly;
mod cppn;
mod growth;
mod kit;
mod l_system;
mod notation;
mod plan;
mod tree;

use std::sync::Arc;

use base::{EncodingOf, Invalid};
use environment::RobotEncoding;
use genome::cppn::CppnSettings;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use self::growth::Growth;
use self::kit::{Kit, KitName};
use self::l_system::LSystem;
use self::plan::MOST_MODULES;
pub use self::plan::Plan;
use self::tree::TreeEncoding;
use crate::budget::Budget;
use crate::hinged::Wiring;
use crate::{BodyFile, BodyKind, BuildContext, Morphology, Sense, Senses};

/// A [modular robot](modular.md): a core, bricks and active hinges. It is the `design` that is named, or the body at `path`,
/// or else it evolves by its `encoding`.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Modular {
    /// One of Revolve2's standard bodies, such as `gecko`, or a body [spelt out](modular.md#designs).
    #[serde(default, skip_serializing_if = "String::is_empty")]
    #[schemars(length(max = 2000))]
    design: String,
    /// The path of a body in ARIEL's JSON, relative to the study file.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    path: String,
    #[serde(flatten)]
    evolving: Evolving,
    /// The set of modules. The default is `ariel` with a `path`, and otherwise `v2`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "KitName")]
    kit: Option<KitName>,
    /// [Changes to the kit's modules](modular.md#a-kit-of-your-own), as in `modules.brick.mass = 0.08`.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    #[schemars(schema_with = "kit::changes_schema")]
    modules: Map<String, Value>,
    /// Whether to simulate [what Revolve2 does](revolve2.md#comparing-scores), and not what it declares.
    like_revolve2: bool,
    #[serde(flatten)]
    budget: Budget,
    #[serde(flatten)]
    senses: Senses,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct Evolving {
    /// The genes from which the body grows.
    encoding: BodyEncoding,
    /// A body with fewer modules than this is rejected. The core counts.
    #[schemars(range(min = 2, max = MOST_MODULES))]
    least_modules: usize,
    /// Growth stops at this many modules.
    #[schemars(range(min = 2, max = MOST_MODULES))]
    most_modules: usize,
    /// Whether all modules are in one level plane, with each hinge's axis level or upright.
    flat: bool,
    /// How many times an `l-system` is rewritten.
    #[schemars(range(min = 1, max = 10))]
    rewritings: usize,
    #[serde(flatten)]
    cppn: CppnSettings,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum BodyEncoding {
    /// The genes are the modules themselves.
    Tree,
    /// A CPPN says what goes in each cell of a grid.
    Cppn,
    /// A grammar is rewritten, and a turtle builds the body from the result.
    LSystem,
}

impl Default for Evolving {
    fn default() -> Self {
        let (encoding, cppn) = (BodyEncoding::Tree, CppnSettings::default());
        Self { encoding, least_modules: 6, most_modules: 15, flat: false, rewritings: 3, cppn }
    }
}

impl Default for Modular {
    fn default() -> Self {
        Self {
            design: String::new(),
            path: String::new(),
            evolving: Evolving::default(),
            kit: None,
            modules: Map::new(),
            like_revolve2: false,
            budget: Budget::default(),
            senses: Senses::of(&[Sense::Direction, Sense::JointAngle, Sense::Clock]),
        }
    }
}

impl Evolving {
    fn plans(&self, kit: Kit) -> Result<Arc<dyn EncodingOf<Plan>>, Invalid> {
        let Self { least_modules, most_modules, flat, rewritings, .. } = *self;
        if least_modules > most_modules {
            let key =
                if least_modules == Self::default().least_modules { "most_modules" } else { "least_modules" };
            let message =
                format!("least_modules ({least_modules}) is more than most_modules ({most_modules})");
            return Err(Invalid::at(key, message));
        }
        let (usual, uses) = (Self::default(), |encoding| self.encoding == encoding);
        if rewritings != usual.rewritings && !uses(BodyEncoding::LSystem) {
            return Err(Invalid::at(
                "rewritings",
                "rewritings has no effect unless encoding is \"l-system\"",
            ));
        } else if self.cppn != usual.cppn && !uses(BodyEncoding::Cppn) {
            return Err(Invalid::at("activations", "activations has no effect unless encoding is \"cppn\""));
        }
        let growth = Arc::new(Growth { kit, sizes: [least_modules, most_modules], is_flat: flat });
        Ok(match self.encoding {
            BodyEncoding::Tree => Arc::new(TreeEncoding(growth)),
            BodyEncoding::Cppn => Arc::new(cppn::encoding(growth, &self.cppn)),
            BodyEncoding::LSystem => Arc::new(LSystem { growth, rewritings }),
        })
    }
}

impl Modular {
    /// The body, unless it is to evolve, and the key that gives it.
    fn fixed_plan(&self, context: BuildContext) -> Result<Option<(Plan, &'static str)>, Invalid> {
        let (plan, key) = match (&*self.design, BodyFile::at(&self.path, context)) {
            (_, None) if !self.path.is_empty() => (Err(BodyFile::IS_SOFT.into()), "path"),
            ("", None) => return Ok(None),
            (design, None) => (Plan::of_design(design), "design"),
            ("", Some(BodyFile::Modular(plan))) => (Ok(plan.clone()), "path"),
            ("", Some(_)) => (Err("this file is not a body of ARIEL's; use kind = \"file\"".into()), "path"),
            (_, Some(_)) => (Err("a body has a design or a path, and not both".into()), "design"),
        };
        if let Some(idle) = base::changed_key(&self.evolving) {
            return Err(Invalid::at(
                &idle,
                format!("{idle} has no effect, since a body that has a {key} does not evolve"),
            ));
        }
        plan.map(|plan| Some((plan, key))).map_err(|why| Invalid::at(key, why))
    }

    fn kit(&self) -> Result<Kit, Invalid> {
        let usual = if self.path.is_empty() { KitName::V2 } else { KitName::Ariel };
        let kit =
            Kit::new(self.kit.unwrap_or(usual), &self.modules).map_err(|fault| fault.within("modules"))?;
        if self.like_revolve2 {
            let changes =
                |module: &str, key: &str| self.modules.get(module).is_some_and(|it| it.get(key).is_some());
            if changes("core", "mass") || changes("hinge", "torque") || changes("hinge", "top_speed") {
                let message = "like_revolve2 overrides the core's mass, and the hinge's torque and top_speed";
                return Err(Invalid::at("modules", message));
            } else if self.budget.is_kept() {
                let message =
                    "with like_revolve2 the servos have no limit to their power, so set budget = false";
                return Err(Invalid::at("like_revolve2", message));
            }
        }
        self.budget.check(kit.hinge.top_speed.is_some())?;
        Ok(kit)
    }

    /// The body of a plan, without sensors.
    fn morphology(&self, plan: Plan, kit: &Kit) -> Morphology {
        let mut body = plan.morphology(kit);
        if self.like_revolve2 {
            assembly::imitate_revolve2(&mut body);
        }
        self.budget.apply(body)
    }
}

impl BodyKind for Modular {
    fn encoding(&self, context: BuildContext) -> Result<RobotEncoding, Invalid> {
        self.senses.check(context)?;
        let within = |fault: Invalid| fault.within("body");
        let kit = self.kit().map_err(within)?;
        let Some((plan, key)) = self.fixed_plan(context).map_err(within)? else {
            let (plans, settings) = (self.evolving.plans(kit.clone()).map_err(within)?, self.clone());
            let wiring = Wiring::new(&self.senses);
            let copies = wiring.copies();
            return RobotEncoding::evolving(
                plans,
                move |plan| wiring.wire(settings.morphology(plan, &kit)),
                copies,
                context,
            );
        };
        let fault = match plan.overlapping(&kit) {
            _ if !plan.has_hinge() => "this body has no hinge, so it cannot move".into(),
            Some([first, second]) => format!("with this kit, {first} and {second} are inside each other"),
            None => return RobotEncoding::fixed(self.senses.fit(self.morphology(plan, &kit)), context),
        };
        Err(within(Invalid::at(key, fault)))
    }
}
