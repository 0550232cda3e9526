//! The built-in ways to choose parents.

mod afpo;
mod archive;
mod drift;
mod lexicase;
mod map_elites;
mod nsga2;
mod roulette;
mod tournament;

use base::{Registry, Stream};

pub use self::archive::Axis;
pub(crate) use self::archive::elites as archive_elites;
use crate::genetic::{Elitism, GeneticAlgorithm};
use crate::member::room_to_score_again;
use crate::{Member, SearchKind};

pub(crate) fn with_all(kinds: Registry<dyn SearchKind>) -> Registry<dyn SearchKind> {
    kinds
        .with("tournament", GeneticAlgorithm::<tournament::Tournament>::build)
        .with("roulette", GeneticAlgorithm::<roulette::Roulette>::build)
        .with("lexicase", GeneticAlgorithm::<lexicase::Lexicase>::build)
        .with("afpo", GeneticAlgorithm::<afpo::Afpo>::build)
        .with("nsga2", GeneticAlgorithm::<nsga2::Nsga2>::build)
        .with("map-elites", GeneticAlgorithm::<map_elites::MapElites>::build)
        .with_defaults(
            "drift",
            GeneticAlgorithm { elitism: Elitism { elites: 0 }, ..GeneticAlgorithm::default() },
            |settings: GeneticAlgorithm<drift::Drift>, ()| settings.build(),
        )
}

/// Chooses `count` parents, each the earliest of `draws` members that are drawn with replacement.
fn earliest_of(draws: usize, members: &[Member], count: usize, stream: &mut Stream) -> Vec<usize> {
    (0..count).filter_map(|_| (0..draws).map(|_| stream.below(members.len())).min()).collect()
}

/// The pool from which parents and children survive together, with the new members first; and how many survive.
///
/// A noisy score says little beside one from other starts. So then only half a generation survives, which leaves room
/// to score all of it again, beside as many children.
fn parents_and_children(old: Vec<Member>, mut new: Vec<Member>, size: usize) -> (Vec<Member>, usize) {
    let survivors =
        if new.iter().any(|member| member.is_noisy) { room_to_score_again(0, size) } else { size };
    new.extend(old.into_iter().filter(|member| !member.is_noisy));
    (new, survivors)
}
