//! Figures of progress in a contest, which the scores within a population do not show.

use std::collections::BTreeMap;

use evolve::mean;
use serde_json::json;
use study::analysis::{Match, Player};
use study::store::Bout;

use super::evolution::Effort;
use super::{Curve, Figure, Kind, first_within, rounded};
use crate::data::{Arm, ChampionBouts, Competition, StudyData, described};
use crate::statistics::{Contest, bradley_terry, cyclic_triples};
use crate::tables::{Table, table};

/// The most cells in all heat maps. Those of a larger sweep would outweigh the rest of its page.
const MOST_CELLS: usize = 60_000;

/// Each side's score in a drawn bout, if all conditions agree on it.
fn draw(data: &StudyData) -> Option<f64> {
    let mut all = data.conditions.iter().filter(|it| it.is_contest()).map(|it| it.world.info.fitness.draw);
    all.next()?.filter(|&first| all.all(|other| other == Some(first)))
}

/// Each population's mean score in the champion bouts, counting those between some ranks.
pub(crate) fn champion_bouts(data: &StudyData) -> Vec<Figure> {
    let views = [
        ("best against best", "Jucovy's measure: the best of each population meet.", [1, 1]),
        ("best against all", "A population's best meets each of the other's champions.", [1, u32::MAX]),
        ("all against all", "Each of a population's champions meets each of the other's.", [u32::MAX; 2]),
    ];
    let view = |(title, caption, [own_ranks, other_ranks]): (&str, &str, [u32; 2])| {
        let title = format!("Champion bouts: {title}");
        let mut figure =
            Figure::new(Kind::Curves, title, ["generation", "mean score"], caption).ruled(draw(data));
        for arm in &data.arms {
            let score = |bout: &Bout| {
                let sides = [
                    (&bout.population_a, bout.rank_a, bout.rank_b, bout.score_a),
                    (&bout.population_b, bout.rank_b, bout.rank_a, bout.score_b),
                ];
                let (.., score) = sides.into_iter().find(|&(name, own, other, _)| {
                    name == arm.population() && own <= own_ranks && other <= other_ranks
                })?;
                score
            };
            let point = |(generation, bouts): &ChampionBouts| {
                Some([(*generation).into(), mean(bouts.iter().filter_map(score))?])
            };
            let runs = data.competitions[arm.place.0].rounds.iter();
            let curves = runs.map(|(replicate, all)| (*replicate, all.iter().filter_map(point).collect()));
            figure.begin_arm(arm);
            figure.add_curves(&Vec::from_iter(curves));
        }
        figure.finish()
    };
    views.into_iter().filter_map(view).collect()
}

/// Each match from both sides: a player, its opponent and its score.
fn sides(matches: &[Match]) -> impl Iterator<Item = (Player, Player, f64)> {
    matches.iter().flat_map(|it| [0, 1].map(|side| (it.players[side], it.players[1 - side], it.scores[side])))
}

/// Plots a value of each player, as a curve over the generations for each run of each arm.
fn by_generation(
    data: &StudyData,
    [title, y, caption]: [&str; 3],
    values: impl Fn(&Competition) -> BTreeMap<Player, f64>,
) -> Figure {
    let (effort, values) = (Effort::of(data), Vec::from_iter(data.competitions.iter().map(values)));
    let mut figure = Figure::new(Kind::Curves, title, [effort.name(), y], caption);
    for arm in &data.arms {
        let mut curves = BTreeMap::<u32, Vec<_>>::new();
        for (player, &value) in values[arm.place.0].iter().filter(|(it, _)| it.population == arm.place.1) {
            curves.entry(player.replicate).or_default().push([effort.spent(arm, player.generation), value]);
        }
        figure.begin_arm(arm);
        figure.add_curves(&curves.into_iter().collect::<Vec<Curve>>());
    }
    figure
}

pub(crate) fn master_tournament(data: &StudyData) -> Option<Figure> {
    let means = |competition: &Competition| {
        let mut scores: BTreeMap<Player, Vec<f64>> = BTreeMap::new();
        sides(&competition.tournament)
            .for_each(|(player, _, score)| scores.entry(player).or_default().push(score));
        scores.into_iter().filter_map(|(player, all)| Some((player, mean(all.into_iter())?))).collect()
    };
    let caption =
        "Champions of evenly spaced generations meet all the others of their run, earlier and later.";
    by_generation(data, ["Master tournament", "mean score", caption], means).ruled(draw(data)).finish()
}

/// A CIAO plot (current individual against ancestral opponents) for each pair of populations, and each against itself.
pub(crate) fn ciao_plots(data: &StudyData) -> Vec<Figure> {
    let plot = |a: &Arm, b: &Arm| {
        let mut cells: BTreeMap<[u32; 2], Vec<f64>> = BTreeMap::new();
        for (own, other, score) in sides(&data.competitions[a.place.0].tournament) {
            if [own.population, other.population] == [a.place.1, b.place.1] {
                cells.entry([other.generation, own.generation]).or_default().push(score);
            }
        }
        let (name, rival) = (a.population(), if a.place == b.place { "itself" } else { b.population() });
        let within =
            if data.competitions.len() > 1 { format!(", {}", described(a.condition)) } else { String::new() };
        let axes =
            [format!("generation of the opponent, {}", b.population()), format!("generation of {name}")];
        let caption = format!(
            "The score of each champion of {name} against each opponent, as a mean over the runs. Steady progress makes the upper left blue; bands mean cycling."
        );
        let title = format!("CIAO: {name} against {rival}{within}");
        let mut figure = Figure::new(Kind::Matrix, title, [&axes[0], &axes[1]], caption);
        figure.begin_arm(a);
        for ([x, y], scores) in cells {
            figure.rows.push(json!([0, null, x, y, rounded(mean(scores.into_iter()).unwrap_or_default())]));
        }
        figure.ruled(a.condition.world.info.fitness.draw).finish()
    };
    let pairs = data.arms.iter().enumerate().flat_map(|(index, a)| {
        data.arms[index..].iter().take_while(move |b| b.place.0 == a.place.0).map(move |b| (a, b))
    });
    first_within(MOST_CELLS, pairs.filter_map(|(a, b)| plot(a, b)))
}

/// The players of some matches, and those matches with each player given by its index.
fn numbered(matches: &[Match]) -> (Vec<Player>, Vec<Contest>) {
    let mut players: Vec<Player> = matches.iter().flat_map(|it| it.players).collect();
    players.sort_unstable();
    players.dedup();
    let contest = |it: &Match| Contest {
        players: it.players.map(|player| players.partition_point(|other| *other < player)),
        wins: it.wins.map(|wins| f64::from(wins) + f64::from(it.bouts - it.wins[0] - it.wins[1]) / 2.0),
    };
    let contests = matches.iter().map(contest).collect();
    (players, contests)
}

pub(crate) fn ratings(data: &StudyData) -> Option<Figure> {
    let rate = |competition: &Competition| {
        let (players, contests) = numbered(&competition.ladder);
        players.iter().copied().zip(bradley_terry(players.len(), &contests)).collect()
    };
    let caption = "Bradley-Terry ratings, from bouts against the final champions of other replicates, which no robot here has evolved against. \
         A lead of 400 is odds of 10 to 1. Each condition has its own zero.";
    by_generation(data, ["Ratings", "rating", caption], rate).finish()
}

pub(crate) fn cycles(data: &StudyData) -> Option<Table> {
    let share = |matches: &[Match]| {
        let (players, contests) = numbered(matches);
        match cyclic_triples(players.len(), &contests) {
            [_, 0] => String::new(),
            [cyclic, all] => format!("{:.1}% of {all}", 100.0 * cyclic as f64 / all as f64),
        }
    };
    let all = data.conditions.iter().zip(&data.competitions);
    let rows =
        all.map(|(condition, it)| vec![described(condition), share(&it.ladder), share(&it.tournament)]);
    let rows = rows.filter(|row| row[1..].iter().any(|cell| !cell.is_empty()));
    let caption = "The share of threes of champions in which each beats the next. With none, one rating says it all; chance gives 25%.";
    table("Cyclic triples", caption, "Condition|Across replicates|Within runs", rows)
}
