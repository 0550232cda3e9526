//! What evolution, studies and reports may know of a world. It is plain data, which each simulator fills in.

use base::Invalid;

use crate::derived::{self, DerivedMeasures};
use crate::{Clock, FitnessFunction, Measure, Scene, SceneTask, ScoringSettings, WorldContext};

/// The facts about a world.
#[derive(Clone)]
pub struct EnvironmentInfo {
    /// The task's measures, then the scene's, and then those that the study defines.
    pub measures: Vec<Measure<String>>,
    /// How many of the measures are the task's own.
    pub(crate) task_measures: usize,
    /// The indices of the scene's measures that are left out, since the task or the study has its own of their names.
    pub(crate) shadowed: Vec<usize>,
    pub(crate) derived: DerivedMeasures,
    /// How trials are scored.
    pub fitness: FitnessFunction,
    /// The usual clock. A trial's [own](crate::Episode::clock) may divide the same time into other steps.
    pub clock: Clock,
    /// Whether a trial may end before its time, by a rule of the world.
    pub may_end_early: bool,
    /// Whether the frames of a replay are spread over a trial's true length, which is known only once it has been played.
    pub fits_frames_to_trial: bool,
    /// How many sets of starting poses an evaluation has.
    pub starts: u32,
    /// The most robots that share a trial. Any number of copies of one robot count as one.
    pub robots: usize,
    /// Whether the scene runs its own copies of each robot's brain, as a swarm's does.
    pub runs_brains: bool,
    /// Whether each start is played twice, with the sides swapped.
    pub swaps_sides: bool,
    /// How the task changes over the generations.
    pub curriculum: Curriculum,
    /// Whether robots breed inside the world, so that no search is needed. The measure `alive` then counts them.
    pub is_ecology: bool,
    /// The names of the places that sensors may point at.
    pub landmarks: Vec<String>,
    /// The names of the numbers that the task gives robots to sense.
    pub observations: Vec<String>,
    /// A sentence on each setting that can have no effect.
    pub warnings: Vec<String>,
    /// The settings that change what a score means. Each is a value, and words to follow "they have" where two differ.
    pub scale: Vec<(String, &'static str)>,
    /// What a paper's methods should say of the world.
    pub methods: Vec<Sentence>,
    /// What to tell a user whose trials mostly fail for one [cause](base::Outcome::cause), to follow "Most often".
    pub advice: &'static [(&'static str, &'static str)],
    /// What an audit needs to judge a champion fairly.
    pub audit: AuditHints,
    /// The memory that a trial takes.
    pub footprint: Footprint,
}

impl EnvironmentInfo {
    /// The facts about a plain world of this task, in which one robot is alone. The scene takes the `requested`
    /// measures after those that it always has.
    pub fn new<S: Scene, T: SceneTask<S>>(
        task: &T,
        scoring: &ScoringSettings,
        clock: Clock,
        requested: &[Measure<String>],
        context: &WorldContext,
    ) -> Result<Self, Invalid> {
        task.check().map_err(Invalid::new)?;
        let listed = |all: &[Measure]| Vec::from_iter(all.iter().map(|it| it.named(it.name)));
        let own = [listed(T::MEASURES), task.more_measures()].concat();
        // The measures of shape have everyday names, which a study may want for its own.
        let is_redefined = |name: &str| {
            crate::shape::MEASURES.iter().any(|it| it.name == name)
                && base::spelling(name, scoring.measures.keys().map(String::as_str)).is_some()
        };
        let is_shadowed =
            |measure: &Measure| is_redefined(measure.name) || own.iter().any(|it| it.name == measure.name);
        let shared = Vec::from_iter(S::MEASURES.iter().copied().filter(|it| !is_shadowed(it)));
        let mut measures = [&own, &listed(&shared), requested].concat();
        Ok(Self {
            derived: DerivedMeasures::parse(&scoring.measures, &mut measures)?,
            fitness: FitnessFunction::new(scoring, &measures, context)?,
            measures,
            task_measures: own.len(),
            shadowed: (0..S::MEASURES.len()).filter(|&at| is_shadowed(&S::MEASURES[at])).collect(),
            clock,
            may_end_early: false,
            fits_frames_to_trial: false,
            starts: scoring.starts,
            robots: 1,
            runs_brains: S::RUNS_BRAINS,
            swaps_sides: false,
            curriculum: Curriculum::default(),
            is_ecology: false,
            landmarks: Vec::new(),
            observations: Vec::new(),
            warnings: Vec::new(),
            scale: Vec::new(),
            methods: Vec::new(),
            advice: &[],
            audit: AuditHints::default(),
            footprint: Footprint::default(),
        })
    }

    /// The name of each measure.
    pub fn measure_names(&self) -> Vec<&str> {
        derived::names(&self.measures)
    }

    /// The names of the measures that are the task's own or the study's own, or that the formula uses.
    pub fn main_measures(&self) -> Vec<&str> {
        let shared = self.task_measures..self.measures.len() - self.derived.len();
        let is_main =
            |&at: &usize| !shared.contains(&at) || self.fitness.formula().is_some_and(|it| it.uses(at));
        (0..self.measures.len()).filter(is_main).map(|at| self.measures[at].name.as_str()).collect()
    }

    /// Whether the score may depend on any measure that passes a test. A callback may depend on anything.
    pub fn score_depends_on(&self, test: impl Fn(&Measure<String>) -> bool) -> bool {
        let Some(formula) = self.fitness.formula() else { return true };
        let is_used = |at| self.derived.is_used_by(formula, at, self.measures.len());
        self.measures.iter().enumerate().any(|(at, measure)| test(measure) && is_used(at))
    }
}

/// How a task changes over the generations, which count from one. The default never changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curriculum {
    /// For this many generations at first, each robot of a contest is alone.
    pub warm_up: u32,
    /// The parts of a trial that evolve one after another, each with a brain of its own. There are none, or several.
    pub stages: Vec<Stage>,
    /// If penalties are phased in, or settings change: the generation from which all stays the same. Until then, one
    /// robot's score changes.
    pub phased_until: Option<u32>,
}

/// One part of a trial, such as one motion of a chain.
#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    /// What is asked in the stage, in a word.
    pub name: String,
    /// How many decisions the stage's brain takes.
    pub decisions: u32,
    /// The first generation in which the stage evolves.
    pub generation: u32,
}

/// A sentence for a paper's methods. Where conditions differ, each gap is filled with all their values.
#[derive(Clone, Debug)]
pub struct Sentence {
    /// The text, with `{}` for each value.
    pub template: &'static str,
    /// What fills each gap.
    pub values: Vec<String>,
    /// Whether the sentence is needless unless another condition has other values.
    pub is_trivial: bool,
}

impl Sentence {
    /// A sentence that is always said.
    pub fn new(template: &'static str, values: &[&dyn ToString]) -> Self {
        Self { template, values: values.iter().map(|value| value.to_string()).collect(), is_trivial: false }
    }

    /// A sentence on one setting that has no effect at zero.
    pub fn unless_zero(template: &'static str, value: f64) -> Self {
        Self { is_trivial: value == 0.0, ..Self::new(template, &[&value]) }
    }
}

/// What an audit needs to know of a world.
#[derive(Clone, Copy, Debug, Default)]
pub struct AuditHints {
    /// Whether the scene reports a robot's path, speed, energy and penetration as [`Telemetry`](crate::Telemetry).
    pub has_mechanics: bool,
    /// Whether the ground is a slope, down which a body may go with no help from its motors.
    pub is_sloping: bool,
    /// Whether the task is met by holding one pose, so that constant commands are the right answer.
    pub is_one_pose: bool,
    /// Whether starts differ so little that a robot's first commands need noise, if its trials are to differ.
    pub needs_nudge: bool,
    /// The bounds on measures that a sound champion keeps within.
    pub limits: &'static [Limit],
}

/// A bound on a measure, beyond which an audit flags a champion.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// The name of the measure.
    pub measure: &'static str,
    /// The greatest value that passes.
    pub most: f64,
    /// The kind of flag, in one word.
    pub flag: &'static str,
    /// A sentence that explains the flag, with `{}` for the measure's value.
    pub words: &'static str,
}

/// The memory that a trial takes, where that is too much to ignore.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint {
    /// The bytes of the scene, without brains.
    pub scene: f64,
    /// How many copies of the brain the scene holds.
    pub brains: f64,
    /// The bytes of a replay as it is written.
    pub replay: f64,
}
