//! Bradley-Terry ratings, and a count of the cycles that no rating can explain.

use std::collections::BTreeMap;

const MOST_ROUNDS: usize = 2000;
const TOLERANCE: f64 = 1e-7;

/// The bouts between two players, who are numbered from zero.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Contest {
    pub players: [usize; 2],
    /// The wins of each player. A draw is half a win for each.
    pub wins: [f64; 2],
}

/// The model of Bradley and Terry (1952), in which `i` beats `j` with chance `sᵢ / (sᵢ + sⱼ)`, fitted by Hunter's (2004)
/// iteration. Each player also has one draw against a strength of 1, without which one that never lost would have no
/// finite strength. The ratings are `400 log₁₀ s`, as in chess.
pub fn bradley_terry(players: usize, contests: &[Contest]) -> Vec<f64> {
    let (mut strengths, mut wins) = (vec![1.0; players], vec![0.5; players]);
    for (player, won) in contests.iter().flat_map(|it| it.players.into_iter().zip(it.wins)) {
        wins[player] += won;
    }
    for _ in 0..MOST_ROUNDS {
        let mut exposures: Vec<f64> = strengths.iter().map(|own| 1.0 / (own + 1.0)).collect();
        for &Contest { players: [a, b], wins } in contests {
            let exposure = (wins[0] + wins[1]) / (strengths[a] + strengths[b]);
            exposures[a] += exposure;
            exposures[b] += exposure;
        }
        let mut next: Vec<f64> = wins.iter().zip(exposures).map(|(wins, exposure)| wins / exposure).collect();
        // Only the draws fix the common scale, and the iteration would creep towards it. At the best fit, half of them
        // are expected to be won.
        let expected: f64 = next.iter().map(|own| own / (own + 1.0)).sum();
        next.iter_mut().for_each(|own| *own *= (players as f64 - expected) / expected);
        let change =
            strengths.iter().zip(&next).map(|(old, new)| (new / old - 1.0).abs()).fold(0.0, f64::max);
        strengths = next;
        if change < TOLERANCE {
            break;
        }
    }
    strengths.into_iter().map(|strength| 400.0 * libm::log10(strength)).collect()
}

/// Counts the triples of players in which each pair has a winner: those that form a cycle, and all of them.
pub fn cyclic_triples(players: usize, contests: &[Contest]) -> [usize; 2] {
    let mut leads = vec![BTreeMap::<usize, f64>::new(); players];
    for &Contest { players: [a, b], wins } in contests {
        *leads[a].entry(b).or_default() += wins[0] - wins[1];
        *leads[b].entry(a).or_default() += wins[1] - wins[0];
    }
    leads.iter_mut().for_each(|own| own.retain(|_, lead| *lead != 0.0));
    // Each three is found from its member with the fewest opponents, so a player who met thousands costs little.
    let order = |player: usize| (leads[player].len(), player);
    let mut counts = [0, 0];
    for (a, own) in leads.iter().enumerate() {
        let later: Vec<(usize, f64)> =
            own.iter().map(|(&b, &lead)| (b, lead)).filter(|it| order(it.0) > order(a)).collect();
        for (index, &(b, a_over_b)) in later.iter().enumerate() {
            for &(c, a_over_c) in &later[index + 1..] {
                let Some(b_over_c) = leads[b].get(&c) else { continue };
                counts[0] += usize::from(a_over_b * b_over_c > 0.0 && a_over_b * a_over_c < 0.0);
                counts[1] += 1;
            }
        }
    }
    counts
}
