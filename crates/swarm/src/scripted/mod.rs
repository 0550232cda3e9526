//! Hand-written brains for rovers. Their parameters can be swept, evolved, or made to differ among rovers.

mod assembly;
mod flocker;
mod forager;
mod gatherer;
mod hunter;
mod prey;
mod route;
mod script;
mod wanderer;
mod wheels;
mod wiring;

use std::sync::Arc;

use base::{Invalid, Registry, Stream, schema, schema_of};
use brain::{Brain, BrainEncoding, BrainKind, Ports};
use genome::{Genes, GenomeKind, Trait};
use indexmap::IndexMap;
use replay::swarm::IoSpec;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::script::run;

/// A hand-written [script](swarms.md#scripts) that controls a `rover`. Unless some of its settings evolve, a run is a
/// single evaluation.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Scripted {
    /// The kind of script, and its settings. The default is the world's own script.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "ScriptKind")]
    script: Option<ScriptKind>,
    /// Numeric settings of the script that evolve, each as `key = [least, most]`.
    evolve: IndexMap<String, [f64; 2]>,
    /// Numeric settings of the script that differ between rovers, each as `key = spread`. Each rover's value is up to
    /// `spread` more or less than the script's.
    vary: IndexMap<String, f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
#[schemars(extend("type" = "object"))]
enum ScriptKind {
    /// Roams at random. Like every script, it steers clear of whatever its sensor `obstacles` sees.
    Wanderer(wanderer::Wanderer),
    /// Signals its heading, and turns with its neighbours and towards them. It needs the sensors `pose` (a position) and
    /// `neighbours` (signals).
    Flocker(flocker::Flocker),
    /// Hunts in a pack, or alone. It needs `eyes` (a superlocator), `pose`, and an `inbox` for 10 words.
    Hunter(hunter::Hunter),
    /// Grazes, and flees from any colour but its own. It needs `eyes`.
    Prey(prey::Prey),
    /// Roams until it finds the goal, and then broadcasts the landmarks that it passed. It needs `eyes` and 3 words.
    Scout(route::Scout),
    /// Waits for a scout's landmarks, and then follows them. It needs `eyes`, and an `inbox` for 3 words.
    Follower(route::Follower),
    /// Brings food home and marks the way, as a scout or as a forager. It needs `food` (a locator), `nest` (a detector),
    /// `left` and `right` (trails), `home` and `load`, a grip, and to mark `trail`.
    Forager(forager::Forager),
    /// Brings resources to a base, and chooses them by equation 1 of Rovbo and Ovsyannikova. It needs `eyes`, `base` (a
    /// detector), `home`, `energy`, `load`, `needs` (news) and a grip.
    Gatherer(gatherer::Gatherer),
    /// Runs one [social mechanism](swarms.md#social-mechanisms), and shows its state as a role. It needs an `inbox` for 5 words.
    Assembly(assembly::Assembly),
}

impl ScriptKind {
    fn brain(self, io_spec: &IoSpec) -> Result<Box<dyn Brain>, String> {
        match self {
            Self::Wanderer(script) => run(script, io_spec),
            Self::Flocker(script) => run(script, io_spec),
            Self::Hunter(script) => run(script, io_spec),
            Self::Prey(script) => run(script, io_spec),
            Self::Scout(script) => run(script, io_spec),
            Self::Follower(script) => run(script, io_spec),
            Self::Forager(script) => run(script, io_spec),
            Self::Gatherer(script) => run(script, io_spec),
            Self::Assembly(script) => run(script, io_spec),
        }
    }
}

/// A script's settings for one model of rover, with the settings that vary and their spreads.
struct Template {
    settings: Value,
    io_spec: IoSpec,
    varying: Vec<(Trait, f64)>,
}

/// Adds the kind `scripted` to a registry.
pub fn with_scripted(kinds: Registry<dyn BrainKind>) -> Registry<dyn BrainKind> {
    kinds.with("scripted", |settings: Scripted| Ok(Box::new(settings)))
}

/// A script finds its sensors by name, so ports alone are not enough for it.
impl BrainKind for Scripted {
    fn encoding(&self, _: Ports, _: &GenomeKind) -> Result<BrainEncoding, Invalid> {
        Err(Invalid::at("brain", "a \"scripted\" brain needs a body of the kind \"rover\""))
    }
}

impl Scripted {
    /// Whether any of the script's settings evolve.
    pub(crate) fn evolves(&self) -> bool {
        !self.evolve.is_empty()
    }

    /// The script's brains, wired to one model of rover. A fault's path is within the brain's table.
    pub(crate) fn wired(&self, io_spec: &IoSpec, genome: &GenomeKind) -> Result<BrainEncoding, Invalid> {
        let script = self.script.clone().unwrap_or(ScriptKind::Wanderer(Default::default()));
        let (settings, all) =
            (serde_json::to_value(&script).expect("settings are plain data"), schema_of::<ScriptKind>());
        let (name, rules) =
            schema::kinds(&all).find(|kind| settings["kind"] == kind.0).expect("it is one of them");
        script
            .brain(io_spec)
            .map_err(|missing| Invalid::at("script", format!("the script \"{name}\" needs {missing}")))?;

        let evolving = Trait::evolving(rules, &self.evolve, "script")?;
        let varying = |(key, &spread): (&String, &f64)| match Trait::of(rules, key, "script")? {
            _ if spread < 0.0 => Err(Invalid::at(key, "a spread is 0 or more")),
            number => Ok((number, spread)),
        };
        let varying: Vec<_> =
            self.vary.iter().map(varying).collect::<Result<_, _>>().map_err(|it| it.within("vary"))?;
        let io_spec = io_spec.clone();
        let decode = move |genes: &mut Genes| {
            let mut template =
                Template { settings: settings.clone(), io_spec: io_spec.clone(), varying: varying.clone() };
            evolving.iter().for_each(|number| template.settings[&number.key] = number.read(genes));
            let brain = template.brain(&template.settings);
            if varying.is_empty() {
                brain
            } else {
                Box::new(VariedBrain { template: Arc::new(template), brain })
            }
        };
        Ok(genome.encoding(Box::new(decode), |_| 0))
    }
}

impl Template {
    fn brain(&self, settings: &Value) -> Box<dyn Brain> {
        let script = ScriptKind::deserialize(settings).expect("each number is of its type");
        script.brain(&self.io_spec).expect("no number changes what a script needs")
    }
}

/// A brain that draws its own values of the varying settings when it begins.
struct VariedBrain {
    template: Arc<Template>,
    brain: Box<dyn Brain>,
}

impl Brain for VariedBrain {
    fn begin(&mut self, mut stream: Stream) {
        let mut settings = self.template.settings.clone();
        for (number, spread) in &self.template.varying {
            let usual = settings[&number.key].as_f64().unwrap_or_default();
            settings[&number.key] = number.nearest(usual + spread * f64::from(stream.between(-1.0, 1.0)));
        }
        self.brain = self.template.brain(&settings);
        self.brain.begin(stream);
    }

    fn think(&mut self, period: f32, sensors: &[f32], effectors: &mut [f32]) {
        self.brain.think(period, sensors, effectors);
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        Box::new(Self { template: self.template.clone(), brain: self.brain.duplicate() })
    }

    fn roles(&self) -> &[&str] {
        self.brain.roles()
    }
}
