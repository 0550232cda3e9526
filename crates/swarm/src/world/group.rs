//! A group of rovers that belongs to a world.

use std::sync::LazyLock;

use base::{Genome, Invalid, Registry, Stream};
use environment::{BodyKind, BuildContext, Robot, RobotEncoding, WorldContext};
use serde_json::{Value, json};

use super::settings::{ANYWHERE, GroupSettings};
use crate::map::check_name;
use crate::{Map, RoverModel, RoverSpec};

static ROVERS: LazyLock<Registry<RoverModel>> =
    LazyLock::new(|| Registry::default().with("rover", |model: RoverModel| model.checked().map(Box::new)));

pub(crate) struct Group {
    pub name: String,
    pub count: usize,
    /// The layer on which the group starts.
    pub start: Option<usize>,
    pub spec: RoverSpec,
    encoding: RobotEncoding,
    /// The genome of the champion that the group is made of, if it names one.
    genome: Option<Genome>,
}

impl Group {
    /// Makes a group, and fills in the defaults of its body and brain.
    pub(crate) fn new(
        name: &str,
        settings: &mut GroupSettings,
        map: &Map,
        timestep: f64,
        context: &WorldContext,
    ) -> Result<Self, Invalid> {
        check_name("a group", name).map_err(Invalid::new)?;
        let build = |[body, brain, genome]: [&mut Value; 3]| {
            for (table, kind) in [(&mut *body, "rover"), (&mut *brain, "scripted")] {
                table.as_object_mut().map(|table| table.entry("kind").or_insert(kind.into()));
            }
            if body["kind"] != "rover" {
                return Err(Invalid::at("body", "a group's body is a \"rover\""));
            }
            let (model, brain) = (ROVERS.make("body", body)?, context.brains.make("brain", brain)?);
            let encoding =
                model.encoding(BuildContext::new(&*brain, &*context.genomes.make("genome", genome)?))?;
            Ok((encoding, RoverSpec::new(&model, map, timestep).map_err(|fault| fault.within("body"))?))
        };
        let of_champion = |path: &str| -> Result<_, Invalid> {
            let file: &Value = context.files.get(path).ok_or_else(|| Invalid::new("its file is missing"))?;
            let (encoding, spec) =
                build(["body", "brain", "encoding"].map(|key| file[key].clone()).each_mut())?;
            let genes = file["genome"].pointer("/members/0").unwrap_or(&file["genome"]);
            Ok((Some(encoding.read(genes).map_err(Invalid::new)?), (encoding, spec)))
        };
        let misfit = |why| Invalid::at("champion", format!("this champion cannot be a group here: {why}"));
        let mut direct = json!({ "kind": "direct" });
        let (genome, (encoding, spec)) = match &settings.champion {
            Some(path) => of_champion(path).map_err(misfit)?,
            None => (None, build([&mut settings.body, &mut settings.brain, &mut direct])?),
        };
        let (name, count, start) = (name.to_owned(), settings.count, start(&settings.start, map)?);
        Ok(Self { name, count, start, spec, encoding, genome })
    }

    /// The robot of which each of the group's rovers is a copy, in one trial.
    pub(crate) fn robot(&self, stream: &mut Stream) -> Robot {
        let genome = self.genome.clone().unwrap_or_else(|| self.encoding.founder(stream));
        self.encoding.robot(&genome).expect("every brain makes a rover")
    }
}

/// The layer that the key `start` names, unless it says anywhere.
pub(crate) fn start(name: &str, map: &Map) -> Result<Option<usize>, Invalid> {
    (name != ANYWHERE).then(|| map.layer(name)).transpose().map_err(|why| Invalid::at("start", why))
}
