//! A genome that has been scored.

use std::cmp::Ordering;

use base::{DynEncoding, Genome};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// The latest evaluation is at least this share of a running mean, which thus follows opponents that change.
const LEAST_WEIGHT: f64 = 0.2;
/// A lead of this many times the usual gap between a score and its running mean is too large to be noise.
const CLEAR_LEAD: f64 = 4.0;
/// With fewer running means than this, one member's collapse would pass for the usual gap, and so excuse itself.
const LEAST_RESCORED: usize = 3;

/// The score of a robot in a generation that has no real score to rank failures below. It is below any real score, fits
/// in an `f32`, and is never shown or averaged.
pub const NO_SCORE: f64 = -1e30;

/// The task on which a score was earned, in a run's order. Scores of different tasks cannot be compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Phase {
    /// Scored with no opponent, as in a contest's warm-up.
    #[default]
    Alone,
    /// Scored in a contest's bouts.
    Opposed,
}

/// An individual, and how it did when it was last scored. Higher is better.
#[derive(Clone)]
#[non_exhaustive]
pub struct Member {
    /// The member's latest score.
    pub score: f64,
    /// The value of each of the search's formulas. Empty if a trial failed, or a formula had no value.
    pub criteria: Vec<f64>,
    /// Whether none of the member's trials failed.
    pub is_sound: bool,
    /// The genome that the member's children inherit.
    pub genome: Genome,
    /// The value of each formula in each trial, trial by trial.
    #[doc(hidden)]
    pub cases: Vec<f64>,
    /// The generation in which the member was last scored.
    #[doc(hidden)]
    pub generation: u32,
    /// The genome that earned the score, if the member learned something that its children do not inherit.
    #[doc(hidden)]
    pub learned: Option<Genome>,
    /// Whether another generation's starts, noise or opponents could give the member another score.
    #[doc(hidden)]
    pub is_noisy: bool,
    /// The task on which the member was last scored.
    #[doc(hidden)]
    pub phase: Phase,
    /// The running means, if the member is noisy and has been scored more than once on this task.
    mean: Option<RunningMean>,
}

/// The means of several evaluations of one member.
#[derive(Clone, Serialize, Deserialize)]
struct RunningMean {
    evaluations: u32,
    score: f64,
    criteria: Vec<f64>,
}

impl Member {
    /// A member that has nothing but a score.
    #[doc(hidden)]
    pub fn new(genome: Genome, score: f64) -> Self {
        Self {
            score,
            criteria: Vec::new(),
            is_sound: true,
            genome,
            cases: Vec::new(),
            generation: 0,
            learned: None,
            is_noisy: false,
            phase: Phase::Alone,
            mean: None,
        }
    }

    /// How many evaluations are behind the member's running means.
    #[doc(hidden)]
    pub fn evaluations(&self) -> u32 {
        self.mean.as_ref().map_or(1, |mean| mean.evaluations)
    }

    pub(crate) fn mean_score(&self) -> f64 {
        self.mean.as_ref().map_or(self.score, |mean| mean.score)
    }

    pub(crate) fn mean_criteria(&self) -> &[f64] {
        self.mean.as_ref().map_or(&self.criteria, |mean| &mean.criteria)
    }

    /// The member with its running means in place of its latest score and criteria.
    pub(crate) fn averaged(self) -> Self {
        Self { score: self.mean_score(), criteria: self.mean_criteria().to_vec(), ..self }
    }

    /// Carries on the running means of the same individual, as it was before it was scored again.
    pub(crate) fn continue_means(&mut self, former: &Self) {
        if !self.is_noisy || self.phase != former.phase || [self.score, former.score].contains(&NO_SCORE) {
            return;
        }
        let evaluations = former.evaluations() + 1;
        let weight = f64::max(1.0 / f64::from(evaluations), LEAST_WEIGHT);
        let blend = |mean: f64, latest: f64| mean + weight * (latest - mean);
        let criteria = match (former.mean_criteria(), &self.criteria[..]) {
            ([], known) | (known, []) => known.to_vec(),
            (means, latest) => means.iter().zip(latest).map(|(&mean, &latest)| blend(mean, latest)).collect(),
        };
        self.mean =
            Some(RunningMean { evaluations, score: blend(former.mean_score(), self.score), criteria });
    }

    /// Orders members best first. Of two with equal scores, one that failed a trial is the worse.
    pub(crate) fn by_rank(&self, other: &Self) -> Ordering {
        other.score.total_cmp(&self.score).then(other.is_sound.cmp(&self.is_sound))
    }

    fn save(&self, encoding: &dyn DynEncoding) -> Value {
        let Self { score, criteria, is_sound, genome, cases, generation, learned, is_noisy, phase, mean } =
            self;
        let mut saved = json!({
            "merit": (score, is_sound, generation, criteria, cases),
            "noise": (is_noisy, phase, mean),
        });
        saved["genome"] = encoding.save(genome);
        saved["learned"] = learned.as_ref().map(|it| encoding.write(it)).into();
        saved
    }

    fn restore(saved: &Value, encoding: &dyn DynEncoding) -> Result<Self, String> {
        let (score, is_sound, generation, criteria, cases) =
            Deserialize::deserialize(&saved["merit"]).map_err(|error| error.to_string())?;
        let noise = Option::deserialize(&saved["noise"]).map_err(|error| error.to_string())?;
        // Engine revision 2 stored none of these, so its scores are all taken for doubtful.
        let (is_noisy, phase, mean) = noise.unwrap_or((true, Phase::Alone, None));
        let learned =
            Some(&saved["learned"]).filter(|it| !it.is_null()).map(|it| encoding.read(it)).transpose()?;
        let genome = encoding.restore(&saved["genome"])?;
        Ok(Self { score, criteria, is_sound, genome, cases, generation, learned, is_noisy, phase, mean })
    }
}

/// Writes members as JSON, for a search that is to resume.
pub fn save_all(members: &[Member], encoding: &dyn DynEncoding) -> Value {
    members.iter().map(|member| member.save(encoding)).collect()
}

/// The members that [`save_all`] wrote.
pub fn restore_all(saved: &Value, encoding: &dyn DynEncoding) -> Result<Vec<Member>, String> {
    let members = saved.as_array().ok_or("its members are not a list")?;
    members.iter().map(|it| Member::restore(it, encoding)).collect()
}

/// The indices of the `count` members with the highest scores, best first. The earlier wins a tie.
pub(crate) fn best_indices(members: &[Member], count: usize) -> Vec<usize> {
    let mut indices = Vec::from_iter(0..members.len());
    indices.sort_by(|&a, &b| members[a].by_rank(&members[b]));
    indices.truncate(count);
    indices
}

/// The `count` members with the highest scores, best first. The earlier wins a tie.
pub(crate) fn best(members: &[Member], count: usize) -> Vec<&Member> {
    best_indices(members, count).into_iter().map(|index| &members[index]).collect()
}

/// The genomes of the best few, to be scored again, leaving at least one of `size` places.
pub(crate) fn elites(members: &[Member], count: usize, size: usize) -> Vec<Genome> {
    best(members, count.min(size - 1)).into_iter().map(|member| member.genome.clone()).collect()
}

/// The member of one generation that has the best running mean, so that no single noisy trial makes a champion. None, if
/// no member has a running mean, or if the highest score leads that member's by far more than noise explains. Where few
/// have running means, that member must also be in the better half of its generation.
pub(crate) fn best_by_mean(generation: &[Member]) -> Option<&Member> {
    let rescored = Vec::from_iter(generation.iter().filter(|member| member.mean.is_some()));
    let best = *rescored.iter().max_by(|a, b| a.mean_score().total_cmp(&b.mean_score()))?;
    let ahead = generation.iter().filter(|member| member.score > best.score).count();
    if rescored.len() < LEAST_RESCORED && 2 * ahead > generation.len() {
        return None;
    }
    let squares = rescored.iter().map(|it| it.score - it.mean_score()).map(|gap| gap * gap);
    let noise = (squares.sum::<f64>() / rescored.len() as f64).sqrt();
    generation.iter().all(|member| member.score <= best.score + CLEAR_LEAD * noise).then_some(best)
}

/// The last generation in which any of these members was scored.
pub(crate) fn latest_generation(members: &[Member]) -> u32 {
    members.iter().map(|member| member.generation).max().unwrap_or(0)
}

/// The task on which the latest of these members were scored.
pub(crate) fn current_phase(members: &[Member]) -> Phase {
    members.iter().map(|member| member.phase).max().unwrap_or_default()
}

/// How many places in a generation of `size` may go to members that are scored again: half, unless the elites are more.
pub(crate) fn room_to_score_again(elites: usize, size: usize) -> usize {
    (size / 2).max(elites)
}

/// How many survive in a generation of `size`: as many as are `wanted`, if that leaves a place for a child, and at least one.
pub(crate) fn survivor_count(wanted: usize, size: usize) -> usize {
    wanted.min(size - 1).max(1)
}
