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
pub(crate) use self::archive::elites as archived;
use crate::breeding::{Bred, Elitism};
use crate::member::room_to_score_again;
use crate::{Member, SearchKind};

pub(crate) fn with_all(kinds: Registry<dyn SearchKind>) -> Registry<dyn SearchKind> {
    kinds
        .with("tournament", Bred::<tournament::Tournament>::build)
        .with("roulette", Bred::<roulette::Roulette>::build)
        .with("lexicase", Bred::<lexicase::Lexicase>::build)
        .with("afpo", Bred::<afpo::Afpo>::build)
        .with("nsga2", Bred::<nsga2::Nsga2>::build)
        .with("map-elites", Bred::<map_elites::MapElites>::build)
        .with_defaults(
            "drift",
            Bred { elitism: Elitism { elites: 0 }, ..Bred::default() },
            |settings: Bred<drift::Drift>, ()| settings.build(),
        )
}

/// For each of `count` parents, the first of `entrants` members drawn with replacement.
fn first_of(entrants: usize, members: &[Member], count: usize, stream: &mut Stream) -> Vec<usize> {
    (0..count).filter_map(|_| (0..entrants).map(|_| stream.below(members.len())).min()).collect()
}

/// Those that compete to survive where parents and children do so together, with the new first; and how many survive.
///
/// A noisy score says little beside one from other starts. So then only half a generation survives, which leaves room
/// to score all of it again, beside as many children.
fn parents_and_children(old: Vec<Member>, mut new: Vec<Member>, size: usize) -> (Vec<Member>, usize) {
    let survivors =
        if new.iter().any(|member| member.is_noisy) { room_to_score_again(0, size) } else { size };
    new.extend(old.into_iter().filter(|member| !member.is_noisy));
    (new, survivors)
}
