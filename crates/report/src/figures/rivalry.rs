//! Figures of progress in a contest, where a score within a population says nothing of it.

use std::collections::BTreeMap;

use evolve::mean;
use study::analysis::{Match, Player};
use study::store::Bout;

use super::evolution::Effort;
use super::{Curve, Figure, Kind};
use crate::statistics::{Contest, bradley_terry, cyclic_triples};
use crate::survey::{Arm, ChampionBouts, Rivalry, Survey, described};
use crate::tables::{Table, table};

/// The heat maps of a larger sweep would outweigh the rest of its page.
const MOST_CELLS: usize = 60_000;

/// Each side's score if a bout is drawn, if all conditions have the same.
fn draw(survey: &Survey) -> Option<f64> {
    let mut all = survey
        .rivalries
        .iter()
        .filter(|it| it.condition.is_contest())
        .map(|it| it.condition.world.info.fitness.draw);
    all.next()?.filter(|&first| all.all(|other| other == Some(first)))
}

/// Each population's mean score in the champion bouts, counting those between some ranks.
pub(crate) fn meetings(survey: &Survey) -> Vec<Figure> {
    let views = [
        ("best against best", "Jucovy's measure: the best of each population meet.", [1, 1]),
        ("best against all", "A population's best meets each of the other's champions.", [1, u32::MAX]),
        ("all against all", "Each of a population's champions meets each of the other's.", [u32::MAX; 2]),
    ];
    let view = |(title, caption, [own_ranks, other_ranks]): (&str, &str, [u32; 2])| {
        let title = format!("Champion bouts: {title}");
        let mut figure =
            Figure::new(Kind::Curves, title, ["generation", "mean score"], caption).ruled(draw(survey));
        for arm in &survey.arms {
            let score = |bout: &Bout| {
                let sides = [
                    (&bout.population_a, bout.rank_a, bout.rank_b, bout.score_a),
                    (&bout.population_b, bout.rank_b, bout.rank_a, bout.score_b),
                ];
                sides
                    .into_iter()
                    .find(|it| it.0 == arm.population() && it.1 <= own_ranks && it.2 <= other_ranks)?
                    .3
            };
            let point = |(generation, bouts): &ChampionBouts| {
                Some([(*generation).into(), mean(bouts.iter().filter_map(score))?])
            };
            let runs = survey.rivalries[arm.place.0].meetings.iter();
            figure.begin_arm(arm);
            figure.add_curves(
                &runs
                    .map(|(replicate, all)| (*replicate, all.iter().filter_map(point).collect()))
                    .collect::<Vec<_>>(),
            );
        }
        figure.finish()
    };
    views.into_iter().filter_map(view).collect()
}

/// Each match from both sides: a player, its opponent and its score.
fn sides(matches: &[Match]) -> impl Iterator<Item = (Player, Player, f64)> {
    matches.iter().flat_map(|it| [0, 1].map(|side| (it.players[side], it.players[1 - side], it.scores[side])))
}

/// A value for each player, as a curve over the generations for each run of each arm.
fn by_generation(figure: &mut Figure, survey: &Survey, values: &[BTreeMap<Player, f64>]) {
    for arm in &survey.arms {
        let (effort, mut curves) = (Effort::of(survey), BTreeMap::<u32, Vec<_>>::new());
        for (player, &value) in
            values[arm.place.0].iter().filter(|(player, _)| player.population == arm.place.1)
        {
            curves.entry(player.replicate).or_default().push([effort.spent(arm, player.generation), value]);
        }
        figure.begin_arm(arm);
        figure.add_curves(&curves.into_iter().collect::<Vec<Curve>>());
    }
}

pub(crate) fn master_tournament(survey: &Survey) -> Option<Figure> {
    let means = |rivalry: &Rivalry| {
        let mut scores: BTreeMap<Player, Vec<f64>> = BTreeMap::new();
        sides(&rivalry.tournament)
            .for_each(|(player, _, score)| scores.entry(player).or_default().push(score));
        scores.into_iter().filter_map(|(player, all)| Some((player, mean(all.into_iter())?))).collect()
    };
    let caption =
        "Champions of evenly spaced generations meet all the others of their run, earlier and later.";
    let mut figure =
        Figure::new(Kind::Curves, "Master tournament", [Effort::of(survey).name(), "mean score"], caption)
            .ruled(draw(survey));
    by_generation(&mut figure, survey, &survey.rivalries.iter().map(means).collect::<Vec<_>>());
    figure.finish()
}

/// One for each population against itself, and for each two.
pub(crate) fn ciao_plots(survey: &Survey) -> Vec<Figure> {
    let plot = |a: &Arm, b: &Arm| {
        let rivalry = &survey.rivalries[a.place.0];
        let mut cells: BTreeMap<[u32; 2], Vec<f64>> = BTreeMap::new();
        for (own, other, score) in sides(&rivalry.tournament)
            .filter(|it| [it.0.population, it.1.population] == [a.place.1, b.place.1])
        {
            cells.entry([other.generation, own.generation]).or_default().push(score);
        }
        let (name, rival) = (a.population(), if a.place == b.place { "itself" } else { b.population() });
        let within =
            if survey.rivalries.len() > 1 { format!(", {}", described(a.condition)) } else { String::new() };
        let axes =
            [format!("generation of the opponent, {}", b.population()), format!("generation of {name}")];
        let caption = format!(
            "The score of each champion of {name} against each opponent, as a mean over the runs. Steady progress makes the upper left blue; bands mean cycling."
        );
        let mut figure = Figure::new(
            Kind::Matrix,
            format!("CIAO: {name} against {rival}{within}"),
            [&axes[0], &axes[1]],
            caption,
        )
        .ruled(rivalry.condition.world.info.fitness.draw);
        figure.begin_arm(a);
        cells
            .into_iter()
            .for_each(|([x, y], all)| figure.add_cell(x, y, mean(all.into_iter()).unwrap_or_default()));
        figure.finish()
    };
    let pairs = survey.arms.iter().enumerate().flat_map(|(index, a)| {
        survey.arms[index..].iter().take_while(move |b| b.place.0 == a.place.0).map(move |b| (a, b))
    });
    let mut cells = 0;
    let fits = |figure: &Figure| {
        cells += figure.rows.len();
        cells <= MOST_CELLS
    };
    pairs.filter_map(|(a, b)| plot(a, b)).take_while(fits).collect()
}

/// The players, and their contests by their places among them.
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

pub(crate) fn ratings(survey: &Survey) -> Option<Figure> {
    let rate = |rivalry: &Rivalry| {
        let (players, contests) = numbered(&rivalry.ladder);
        players.iter().copied().zip(bradley_terry(players.len(), &contests)).collect()
    };
    let caption = "Bradley-Terry ratings, from bouts against the final champions of other replicates, which no robot here has evolved against. \
         A lead of 400 is odds of 10 to 1. Each condition has its own zero.";
    let mut figure = Figure::new(Kind::Curves, "Ratings", [Effort::of(survey).name(), "rating"], caption);
    by_generation(&mut figure, survey, &survey.rivalries.iter().map(rate).collect::<Vec<_>>());
    figure.finish()
}

pub(crate) fn cycles(survey: &Survey) -> Option<Table> {
    let share = |matches: &[Match]| {
        let (players, contests) = numbered(matches);
        match cyclic_triples(players.len(), &contests) {
            [_, 0] => String::new(),
            [cyclic, all] => format!("{:.1}% of {all}", 100.0 * cyclic as f64 / all as f64),
        }
    };
    let row = |it: &Rivalry| vec![described(it.condition), share(&it.ladder), share(&it.tournament)];
    let rows =
        survey.rivalries.iter().map(row).filter(|row| row[1..].iter().any(|cell| !cell.is_empty())).collect();
    let caption = "The share of threes of champions in which each beats the next. With none, one rating says it all; chance gives 25%.";
    table("Cyclic triples", caption, "Condition|Across replicates|Within runs", rows)
}
