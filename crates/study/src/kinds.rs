//! Makes the parts that a study's tables describe.

use base::schema::validate;
use base::{Built, Invalid, Registry, suggestion};
use body::{BodyKind, Breed, Makeup, Sense, Senses};
use brain::BrainKind;
use genome::GenomeKind;
use search::SearchKind;
use serde_json::{Value, json};
use world::{Fitness, Site, World};

use crate::file::attachments::Attachments;

/// Where a default search has islands, it has one for so many robots, up to a limit.
const ISLAND_SIZE: u32 = 20;
const MOST_ISLANDS: u32 = 8;

/// Every kind that a study file may name. The default holds the built-in ones.
#[expect(missing_docs, reason = "the names say it all")]
pub struct Kinds {
    pub worlds: Registry<dyn World>,
    pub bodies: Registry<dyn BodyKind>,
    pub brains: Registry<BrainKind>,
    pub genomes: Registry<GenomeKind>,
    pub searches: Registry<dyn SearchKind>,
    /// For any world whose `fitness` names a Python function.
    pub fitness: Option<Fitness>,
}

impl Default for Kinds {
    fn default() -> Self {
        Self {
            worlds: world::kinds(),
            bodies: body::kinds(),
            brains: brain::kinds(),
            genomes: genome::kinds(),
            searches: search::kinds(),
            fitness: None,
        }
    }
}

impl Kinds {
    /// Makes the world that a table describes, and fills in the table's defaults.
    pub(crate) fn world(&self, table: &mut Value, files: &Attachments) -> Result<Box<dyn World>, Invalid> {
        let built = validate("world", table, self.worlds.schema()).and_then(|()| {
            let mut furnished = table.clone();
            furnished["files"] = json!(files.named_in(table));
            self.build_world(&furnished)
        });
        let Built { thing, settings } = built.map_err(|fault| fault.within("world"))?;
        *table = settings;
        Ok(thing)
    }

    /// The same from a table that has been checked.
    pub(crate) fn build_world(&self, table: &Value) -> Result<Built<dyn World>, Invalid> {
        let built = self.worlds.build(table)?;
        if let Some((umpire, fitness)) = built.thing.scoring().umpire.as_ref().zip(self.fitness.as_ref()) {
            umpire.appoint(fitness);
        }
        Ok(built)
    }
}

/// The tables of a study that say what robots are made of.
pub(crate) struct Recipe<'a> {
    pub body: &'a mut Value,
    pub brain: &'a mut Value,
    pub genome: &'a mut Value,
}

impl Recipe<'_> {
    /// Makes the breed for a world, and fills in the tables' defaults.
    pub(crate) fn breed(
        mut self,
        world: &dyn World,
        files: &Attachments,
        kinds: &Kinds,
    ) -> Result<Breed, Invalid> {
        self.suit(world)?;
        let (body, brain) = (kinds.bodies.make("body", self.body)?, kinds.brains.make("brain", self.brain)?);
        let genome = kinds.genomes.make("genome", self.genome)?;
        let fit = match (body.senses(), body.rover().zip(world.site())) {
            (Some(senses), _) => {
                check_landmarks(senses, &world.landmarks()).map_err(|fault| fault.within("landmarks"))
            }
            (_, rover) => rover.map_or(Ok(()), |(model, site)| site.rig(model).map(drop)),
        };
        fit.map_err(|fault| fault.within("body"))?;
        let (loaded, founders) =
            (body.path().and_then(|it| files.bodies.get(it)), world.site().and_then(Site::founders));
        let breed = body.breed(Makeup { brain: &brain, genome: &genome, loaded, founders })?;
        let turns: Vec<u32> = world.motions().iter().map(|motion| motion.decisions).collect();
        if turns.is_empty() { Ok(breed) } else { breed.chained(turns) }
    }

    /// Gives the tables the defaults that are the world's to give.
    fn suit(&mut self, world: &dyn World) -> Result<(), Invalid> {
        let (is_rover, is_scripted) = (self.body["kind"] == "rover", self.brain["kind"] == "scripted");
        let refusal = |message: &str| Err(Invalid::at("kind", message).within("body"));
        let usual = match world.site() {
            Some(site) if is_rover => {
                [site.usual_rover().clone(), json!({ "script": { "kind": site.usual_script() } })]
            }
            Some(_) => return refusal("this world is a swarm's, so the body must be of the kind \"rover\""),
            None if is_rover => {
                return refusal("a \"rover\" needs a swarm's world, such as \"flock\" or \"forage\"");
            }
            None => [usual_body(self.body, world), usual_brain(self.body, self.brain)],
        };
        let brain = self.brain.as_object_mut().filter(|_| is_scripted || !is_rover);
        let tables = [self.body.as_object_mut(), brain];
        for (table, usual) in tables.into_iter().zip(&usual).filter_map(|it| Some((it.0?, it.1.as_object()?)))
        {
            for (key, value) in usual {
                table.entry(key).or_insert_with(|| value.clone());
            }
        }
        Ok(())
    }
}

/// Whether a body's shape evolves in a world that has nothing to steer for.
fn evolves_without_target(body: &Value, world: &dyn World) -> bool {
    body["kind"] == "graph" && world.usual_landmarks().is_empty()
}

/// The defaults of a rigid body in a world. With nothing to steer for, whatever rolls would win with little need of a brain.
fn usual_body(body: &Value, world: &dyn World) -> Value {
    let landmarks = world.usual_landmarks();
    if evolves_without_target(body, world) {
        json!({ "landmarks": landmarks, "shapes": ["box"], "wheels": false })
    } else if body["kind"] == "graph" {
        json!({ "landmarks": landmarks, "wheels": true })
    } else {
        json!({ "landmarks": landmarks })
    }
}

/// The defaults of a brain in a rigid body. Circuits start at random in a designed body, so they must be free to be rewired.
fn usual_brain(body: &Value, brain: &Value) -> Value {
    if brain["kind"] == "neural-graph" && body["kind"] != "graph" {
        json!({ "mutation": "sims" })
    } else {
        Value::Null
    }
}

/// The search of a population that names none. A gait's score varies little, so survivors would hold a run to its first
/// good body. A score for steering is noisy, and needs survivors that are scored again.
pub(crate) fn usual_search(body: &Value, size: u32, world: &dyn World) -> Value {
    if evolves_without_target(body, world) {
        json!({ "kind": "tournament", "islands": (size / ISLAND_SIZE).clamp(1, MOST_ISLANDS) })
    } else {
        json!({ "kind": "sims" })
    }
}

fn check_landmarks(senses: &Senses, known: &[&str]) -> Result<(), Invalid> {
    let can_point = senses.sensors.iter().any(|sense| matches!(sense, Sense::Direction | Sense::Offset));
    let mut sensed = senses.landmarks.iter().enumerate().filter(|_| can_point);
    let Some((index, unknown)) = sensed.find(|(_, name)| !known.contains(&name.as_str())) else {
        return Ok(());
    };
    let hint = if known.is_empty() {
        "it has none at all".into()
    } else {
        suggestion(unknown, known.iter().copied())
    };
    Err(Invalid::at(index, format!("the world has no landmark \"{unknown}\"; {hint}")))
}
