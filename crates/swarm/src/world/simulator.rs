//! All that the trials of a swarm's world share: the map, the groups, the events and the clock.

use std::sync::Arc;

use base::{Invalid, Seed, suggestion};
use environment::{Clock, EnvironmentInfo, Footprint, RobotRef, Sentence, Simulator, Trial, WorldContext};
use serde_json::{Value, json};

use super::group::Group;
use super::settings::SwarmSettings;
use super::task::TaskDefaults;
use super::{RoverBody, SwarmScene, group};
use crate::{GROUND, MOST_ROVERS, Map, MapSettings, RoverModel, RoverSpec};

/// A group's index is kept in a byte, and the viewer has this many colours.
const MOST_GROUPS: usize = 16;
/// The limits of a replay: its frames, and its sightings (rovers times frames). The lower usual limit on sightings is for a
/// small swarm, whose replay also has an object for each rover.
const USUAL_FRAMES: u32 = 600;
const SMALL: usize = 200;
const USUAL_SIGHTINGS: [usize; 2] = [48_000, 1_500_000];
const MOST_FRAMES: u32 = 20_000;
const MOST_SIGHTINGS: usize = 30_000_000;

/// The bytes that a trial takes for each rover, without its brain, and for each cell of the map. A replay takes the third
/// for each rover in each frame. `benches/memory.py` measures the peaks that they are fitted to.
const ROVER_BYTES: f64 = 500.0;
const CELL_BYTES: f64 = 1.0;
const SIGHTING_BYTES: f64 = 5.0;

/// The simulator of swarms, with one world's map, groups and events.
pub struct SwarmSimulator {
    pub(crate) settings: SwarmSettings,
    /// The map without its patches.
    map: Map,
    /// The layer on which the population's rovers start.
    start: Option<usize>,
    /// The world's other groups. Their indices count from 1, since the population's own rovers are group 0.
    pub(crate) groups: Vec<Group>,
    /// The events, in order of time.
    pub(crate) events: Vec<ScheduledEvent>,
    pub(crate) clock: Clock,
    defaults: TaskDefaults,
}

/// An event, counted in steps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScheduledEvent {
    pub step: u32,
    pub group: usize,
    pub remove: usize,
    pub role: Option<u8>,
    pub add: usize,
}

impl SwarmSimulator {
    /// Checks the settings, and fills in those defaults that depend on other keys.
    pub(crate) fn new(
        settings: &mut SwarmSettings,
        defaults: TaskDefaults,
        context: &WorldContext,
    ) -> Result<Self, Invalid> {
        let SwarmSettings { layout, groups, timestep, .. } = settings;
        let image = layout.image.as_ref().and_then(|path| context.files.get::<Vec<u8>>(path));
        let patches =
            serde_json::from_value(defaults.patches.clone()).expect("a world's own patches are sound");
        let map = layout.draw(image.map_or(&[], Vec::as_slice), defaults.size, patches, *timestep)?;
        if groups.len() >= MOST_GROUPS {
            let message = format!("a world has at most {} other groups", MOST_GROUPS - 1);
            return Err(Invalid::at("groups", message));
        }
        let group = |(name, own): (&String, _)| {
            // A world's own group has no line in the study to point at.
            let named =
                |fault: Invalid| Invalid { message: format!("in the group \"{name}\": {fault}"), ..fault };
            Group::new(name, own, &map, *timestep, context)
                .map_err(|fault| named(fault).within(name).within("groups"))
        };
        let groups: Vec<Group> = groups.iter_mut().map(group).collect::<Result<_, _>>()?;
        let (events, start) = (events(settings, &groups)?, group::start(&settings.start, &map)?);
        let rovers = settings.robots + groups.iter().map(|it| it.count).sum::<usize>();
        let clock = clock(settings, rovers + events.iter().map(|it| it.add).sum::<usize>())?;
        let simulator = Self { settings: settings.clone(), map, start, groups, events, clock, defaults };
        simulator.check_room(&simulator.map_of(Trial::default())).map(|()| simulator)
    }

    /// Completes the facts about the world, whose task `needs` some layers.
    pub(crate) fn describe(&self, info: &mut EnvironmentInfo, needs: &[&str]) {
        let (rovers, [width, height]) = (self.settings.robots, self.map.grid.size());
        (info.may_end_early, info.fits_frames_to_trial) = (true, self.settings.record_interval.is_none());
        info.is_ecology = self.founders().is_some();
        info.warnings = self.idle_settings(&self.map_of(Trial::default()), needs);
        let counted = info.score_depends_on(|measure| measure.is_total).then(|| rovers.to_string());
        info.scale = vec![(counted.unwrap_or_default(), "different numbers of rovers")];
        info.methods = vec![Sentence::new(
            "Trials began with {} of the population's rovers on a map of {} cells ({}).",
            &[&rovers, &format!("{width} by {height}"), &base::word_for(self.settings.layout.edges)],
        )];
        info.advice = &[("obstructed", "rovers did not fit where they start")];
        info.footprint = Footprint {
            scene: rovers as f64 * ROVER_BYTES + self.map.grid.area() as f64 * CELL_BYTES,
            // Every rover has a copy, and a second while the swarm is put in order.
            brains: 2.0 * rovers as f64,
            replay: rovers as f64 * f64::from(self.clock.steps / self.clock.record) * SIGHTING_BYTES,
        };
    }

    fn idle_settings(&self, map: &Map, needs: &[&str]) -> Vec<String> {
        let MapSettings { legend, map: text, image, .. } = &self.settings.layout;
        let is_empty = |name: &&&str| map.layers[self.layer(name)].filled().next().is_none();
        let warn = |name| format!("the map has nothing in the layer \"{name}\", which this world is about");
        let mut warnings: Vec<String> = needs.iter().filter(is_empty).map(warn).collect();
        if self.events.iter().any(|event| event.step > self.clock.steps) {
            warnings.push("an event comes after the trial has ended".into());
        }
        if !legend.is_empty() && text.is_none() && image.is_none() {
            warnings.push("there is a legend, and no map or image to use it".into());
        }
        warnings
    }

    /// Checks that the rovers fit on a map. Random patches may leave a little more or less room in other trials.
    fn check_room(&self, map: &Map) -> Result<(), Invalid> {
        let (ground, [width, height]) = (&map.layers[GROUND], map.grid.size());
        let open = map.grid.area() - ground.filled().count();
        let too_many = |count: usize, room: usize, place: &str| {
            format!("{count} rovers do not fit {place}, which has {room} open cells; each needs one")
        };
        let whole_map = format!("a map of {width} by {height}");
        let their_start = |layer: usize| format!("their start, \"{}\"", map.layers[layer].name);
        for (group, (_, start)) in self.starts().enumerate() {
            let room = start
                .map_or(open, |it| map.layers[it].filled().filter(|&it| ground.value(it) == 0.0).count());
            let before = self.starts().take(group + 1).filter(|it| start.is_none_or(|_| it.1 == start));
            let (count, all) =
                (before.map(|it| it.0).sum(), self.starts().take(group + 1).map(|it| it.0).sum());
            let comes = self.events.iter().filter(|it| it.group == group).map(|it| it.add).sum();
            let message = match start {
                Some(layer) if room == 0 && comes > 0 => too_many(comes, 0, &their_start(layer)),
                _ if all > MOST_ROVERS => format!("a map holds at most {MOST_ROVERS} rovers, not {all}"),
                _ if all > open => too_many(all, open, &whole_map),
                Some(layer) if count > room => too_many(count, room, &their_start(layer)),
                _ => continue,
            };
            return Err(match group.checked_sub(1) {
                None => Invalid::at("robots", message),
                Some(other) => {
                    Invalid::at("count", message).within(&self.groups[other].name).within("groups")
                }
            });
        }
        let mut counts: Vec<usize> = self.starts().map(|group| group.0).collect();
        for event in &self.events {
            counts[event.group] = counts[event.group].saturating_sub(event.remove) + event.add;
            let (all, room) = (counts.iter().sum(), open.min(MOST_ROVERS));
            if all > room {
                return Err(Invalid::at("events", too_many(all, room, &whole_map)));
            }
        }
        Ok(())
    }

    /// For each group: how many rovers start, and on which layer.
    pub(crate) fn starts(&self) -> impl Iterator<Item = (usize, Option<usize>)> {
        let others = self.groups.iter().map(|it| (it.count, it.start));
        [(self.settings.robots, self.start)].into_iter().chain(others)
    }

    /// The map of a trial, with its patches.
    pub(crate) fn map_of(&self, trial: Trial) -> Map {
        self.settings.layout.patched(&self.map, &mut Seed::new(trial.seed.into()).name("map").stream())
    }

    /// The index of one of the world's own layers.
    pub(crate) fn layer(&self, name: &str) -> usize {
        self.map.layer(name).expect("a world's own layers are always there")
    }

    /// The index of one of the world's own groups.
    pub(crate) fn group(&self, name: &str) -> u8 {
        let index = self.groups.iter().position(|it| it.name == name);
        1 + index.expect("a world's own groups are always there") as u8
    }

    /// Fits a model of rover to the map and the clock.
    pub(crate) fn spec(&self, model: &RoverModel) -> Result<RoverSpec, Invalid> {
        RoverSpec::new(model, &self.map, self.clock.timestep)
    }

    /// If rovers reproduce inside the world: how many genomes the gene pool starts with.
    pub(crate) fn founders(&self) -> Option<usize> {
        self.defaults.birth_energy.map(|_| self.settings.robots)
    }

    /// The share of a battery that a new rover has.
    pub(crate) fn first_energy(&self) -> f64 {
        self.defaults.birth_energy.unwrap_or(1.0)
    }

    /// How many of the population's rovers a trial starts with.
    pub fn robots(&self) -> usize {
        self.settings.robots
    }
}

impl Simulator for SwarmSimulator {
    type Body = RoverBody;
    type Scene = SwarmScene;

    const BODIES: &'static str = "a body of the kind \"rover\"";

    fn reset(self: &Arc<Self>, robots: &[RobotRef<RoverBody>], trial: Trial, _: Clock) -> SwarmScene {
        SwarmScene::new(self, &robots[0], trial)
    }

    fn robot_defaults(&self, body: &str, _: &str) -> [Value; 2] {
        let rover = if body == "rover" { self.defaults.rover.clone() } else { Value::Null };
        [rover, json!({ "script": { "kind": self.defaults.script } })]
    }
}

fn events(settings: &SwarmSettings, groups: &[Group]) -> Result<Vec<ScheduledEvent>, Invalid> {
    let names = || groups.iter().map(|group| group.name.as_str());
    let mut events = Vec::new();
    for (index, event) in settings.events.iter().enumerate() {
        if event.add + event.remove == 0 {
            return Err(Invalid::at(index, "an event needs rovers to add or to remove").within("events"));
        }
        let unknown = |name: &str| {
            let hint = suggestion(name, names());
            let message = format!(
                "there is no group \"{name}\"; {hint}. For the population's own rovers, leave it out"
            );
            Invalid::at("group", message).within(index).within("events")
        };
        let other =
            event.group.as_ref().map(|name| names().position(|it| it == name).ok_or_else(|| unknown(name)));
        let (step, group) =
            ((event.time / settings.timestep).round() as u32, other.transpose()?.map_or(0, |it| it + 1));
        events.push(ScheduledEvent { step, group, remove: event.remove, role: event.role, add: event.add });
    }
    events.sort_by_key(|event| event.step);
    Ok(events)
}

fn clock(settings: &SwarmSettings, rovers: usize) -> Result<Clock, Invalid> {
    let &SwarmSettings { seconds, timestep, record_interval, .. } = settings;
    let steps = (seconds / timestep).round().max(1.0) as u32;
    let least =
        |frames: u32, sightings: usize| steps.div_ceil(frames.min((sightings / rovers).max(1) as u32));
    let shortest = least(MOST_FRAMES, MOST_SIGHTINGS);
    let record = match record_interval.map(|interval| interval / timestep) {
        None => least(USUAL_FRAMES, USUAL_SIGHTINGS[usize::from(rovers > SMALL)]),
        Some(it) if (it - it.round()).abs() < 1e-6 && it.round() as u32 >= shortest => it.round() as u32,
        Some(_) => {
            let least = (f64::from(shortest) * timestep) as f32;
            let message = format!(
                "record_interval must be a whole number of steps of {timestep} s and, for a replay of this size, at least {least}"
            );
            return Err(Invalid::at("record_interval", message));
        }
    };
    Ok(Clock { timestep, steps, control: 1, record, control_period: timestep as f32 })
}
