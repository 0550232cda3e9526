//! PPO finds the best policy of problems whose answers are known.

use std::convert::Infallible;

use base::{Seed, Stream};
use rabbitstew_ppo::{
    Ending, Policy, Ppo, Practice, Shape, Step, Trainer, Usage, standardised, standardising_factor,
};

const EPISODES: usize = 4;

/// Each copy reads a number about 100, and an input that is not used. Its best action is half of that number's excess over
/// 100, and the reward for it is paid one decision late.
struct Echo {
    copies: usize,
    readings: Vec<f32>,
    owed: [f64; EPISODES],
    steps: usize,
    stream: Stream,
}

impl Practice for Echo {
    type Error = Infallible;

    fn reset(&mut self, episode: usize) {
        self.owed[episode] = 0.0;
    }

    fn observe(&mut self, episode: usize, inputs: &mut [f32]) {
        for copy in 0..self.copies {
            inputs[2 * copy] = 100.0 + self.readings[episode * self.copies + copy];
        }
    }

    fn step(&mut self, actions: &[f32]) -> Result<Vec<Step>, Infallible> {
        self.steps += 1;
        let ending = self.steps.is_multiple_of(50).then_some(Ending::Truncated);
        let errors = Vec::from_iter(actions.iter().zip(&self.readings).map(|(a, b)| f64::from(a - b / 2.0)));
        let step = |(owed, errors): (&mut f64, &[f64])| Step {
            reward: std::mem::replace(owed, -errors.iter().map(|it| it * it).sum::<f64>()),
            ending,
        };
        self.readings.fill_with(|| self.stream.between(-1.0, 1.0));
        Ok(self.owed.iter_mut().zip(errors.chunks(self.copies)).map(step).collect())
    }
}

/// A linear policy after some steps, which are taken in so many calls.
fn trained(from: &Policy, copies: usize, steps: u64, calls: u64) -> Policy {
    let settings = Ppo { rate: 0.003, discount: 0.6, entropy: 0.0, ..Ppo::default() };
    let (shape, stream) = (Shape { inputs: 2, hidden: Vec::new(), outputs: 1 }, Seed::new(1).stream());
    let usage = Usage { inputs: vec![true, false], outputs: vec![vec![true]; copies] };
    let mut trainer = Trainer::new(&settings, &shape, usage, from, stream.clone());
    let mut echo =
        Echo { copies, readings: vec![0.0; EPISODES * copies], owed: [0.0; EPISODES], steps: 0, stream };
    (1..=calls).for_each(|call| trainer.train_until(steps * call / calls, &mut echo).unwrap());
    trainer.policy()
}

/// The greatest distance of a policy's action from the best.
fn error(policy: &Policy) -> f32 {
    let input = |excess: f32| {
        standardised(100.0 + excess, policy.means[0], standardising_factor(policy.variances[0]))
    };
    let miss = |excess: f32| (policy.actor[0] + policy.actor[1] * input(excess) - excess / 2.0).abs();
    miss(-1.0).max(miss(1.0))
}

#[test]
fn one_copy_or_several_learn_the_best_action_from_a_late_reward() {
    for copies in [1, 3] {
        let policy = trained(&Policy::default(), copies, 60_000, 1);
        assert!(error(&policy) < 0.06, "{copies}: {policy:?}");
        assert!((policy.variances[0] - 1.0 / 3.0).abs() < 0.02, "that is the variance of an even spread");
        assert!(policy.log_deviations[0] < -1.0 && policy.actor[2] == 0.0, "{policy:?}");
    }
}

#[test]
fn an_inherited_policy_goes_on_from_where_it_was() {
    let parent = trained(&Policy::default(), 1, 60_000, 1);
    let [child, orphan] = [&parent, &Policy::default()].map(|from| error(&trained(from, 1, 512, 1)));
    assert!(child < 0.1 && orphan > 0.4, "{child} {orphan}");
}

#[test]
fn checkpoints_change_nothing() {
    assert_eq!(trained(&Policy::default(), 2, 5000, 1), trained(&Policy::default(), 2, 5000, 7));
}
