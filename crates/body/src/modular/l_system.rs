//! The encoding in which a grammar is rewritten, and a turtle builds the body from the result, after Miras et al. (2018).

use std::sync::Arc;

use base::{Encoding, MarkedGene, Rejection, Stream};
use serde::{Deserialize, Serialize};

use super::growth::{Gene, Growth};
use super::plan::{ModuleKind, Plan, Slot, child_path};
use super::tree::{self, Tree};

const LONGEST_RULE: usize = 24;
/// The turtle reads no more symbols than this, however many the rules make.
const LONGEST_SENTENCE: usize = 2000;
/// A founder's rule has up to this many groups. Each group faces a slot, mounts a module, and may step back.
const MOST_GROUPS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Command {
    /// Faces a slot, for the next module. A module that lacks the slot uses its front.
    Front,
    Right,
    Back,
    Left,
    /// Steps to the parent of the present module.
    Return,
}

const COMMANDS: [Command; 5] =
    [Command::Front, Command::Right, Command::Back, Command::Left, Command::Return];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Symbol {
    /// Mounts a module on the slot that the turtle faces, unless one is there already, and steps onto it.
    Module(Gene),
    Command(Command),
}

impl Symbol {
    fn random(stream: &mut Stream) -> Self {
        if stream.chance(0.4) {
            Self::Module(Gene::random(stream))
        } else {
            Self::Command(stream.pick(&COMMANDS))
        }
    }
}

/// What each rewriting puts after the core, and then what it puts in place of each [`Gene`].
pub(super) type Rules = [Vec<Symbol>; 1 + Gene::ALL.len()];

pub(super) struct LSystem {
    pub growth: Arc<Growth>,
    pub rewritings: usize,
}

impl LSystem {
    /// The symbols after the core, once the core has been rewritten as often as is allowed.
    fn sentence(&self, rules: &Rules) -> Vec<Symbol> {
        (0..self.rewritings).fold(Vec::new(), |sentence: Vec<Symbol>, _| {
            let rewritten = sentence.iter().flat_map(|symbol| match *symbol {
                Symbol::Module(gene) => &rules[1 + gene as usize][..],
                Symbol::Command(_) => std::slice::from_ref(symbol),
            });
            rules[0].iter().chain(rewritten).take(LONGEST_SENTENCE).copied().collect()
        })
    }

    /// The modules that the turtle mounts, until it has as many as a body may have.
    fn tree(&self, rules: &Rules) -> Tree {
        let (mut tree, mut path, mut facing) = (Tree::new(), String::new(), Slot::Front);
        for symbol in self.sentence(rules) {
            match symbol {
                _ if tree.len() + 1 == self.growth.sizes[1] => break,
                Symbol::Command(Command::Return) => _ = path.pop(),
                Symbol::Command(side) => facing = Slot::SIDES[side as usize],
                Symbol::Module(gene) => {
                    let holder = tree.get(&path).map_or(ModuleKind::Core, |it| it.kind());
                    path = child_path(&path, if holder.has(facing) { facing } else { Slot::Front });
                    tree.entry(path.clone()).or_insert(gene);
                    facing = Slot::Front;
                }
            }
        }
        tree
    }
}

/// Inserts, deletes or replaces one symbol of a rule, or swaps two.
fn change(rule: &mut Vec<Symbol>, stream: &mut Stream) {
    let [first, second] = [(); 2].map(|()| stream.below(rule.len()));
    match stream.below(4) {
        0 if !rule.is_empty() => _ = rule.remove(first),
        1 if !rule.is_empty() => rule.swap(first, second),
        2 if !rule.is_empty() => rule[first] = Symbol::random(stream),
        _ if rule.len() < LONGEST_RULE => rule.insert(stream.below(rule.len() + 1), Symbol::random(stream)),
        _ => {}
    }
}

impl Encoding for LSystem {
    type Genes = Rules;
    type Phenotype = Plan;

    fn random(&self, stream: &mut Stream) -> Rules {
        Rules::default().map(|mut rule| {
            for _ in 0..=stream.below(MOST_GROUPS) {
                rule.extend([
                    Symbol::Command(stream.pick(&COMMANDS[..4])),
                    Symbol::Module(Gene::random(stream)),
                ]);
                rule.extend(stream.chance(0.5).then_some(Symbol::Command(Command::Return)));
            }
            rule
        })
    }

    fn mutate(&self, genes: &Rules, rate: f32, stream: &mut Stream) -> Rules {
        let mut rules = genes.clone();
        for _ in 0..stream.rounded(rate) {
            change(&mut rules[stream.below(genes.len())], stream);
        }
        rules
    }

    /// Each rule comes from either parent.
    fn cross(&self, first: &Rules, second: &Rules, stream: &mut Stream) -> Rules {
        std::array::from_fn(|rule| stream.pick(&[first, second])[rule].clone())
    }

    /// Takes one rule from the second parent.
    fn graft(&self, first: &Rules, second: &Rules, stream: &mut Stream) -> Rules {
        let grafted = stream.below(first.len());
        std::array::from_fn(|rule| if rule == grafted { second } else { first }[rule].clone())
    }

    fn markings(&self, genes: &Rules) -> Option<Vec<MarkedGene>> {
        Some(tree::markings(&self.tree(genes)))
    }

    fn check(&self, genes: &Rules) -> Result<(), String> {
        let is_short = genes.iter().all(|rule| rule.len() <= LONGEST_RULE);
        is_short.then_some(()).ok_or_else(|| format!("a rule has at most {LONGEST_RULE} symbols"))
    }

    fn develop(&self, genes: &Rules) -> Result<Plan, Rejection> {
        self.growth.accept(self.growth.grow_tree(&self.tree(genes)))
    }

    fn shape(&self, plan: &Plan) -> u32 {
        plan.digest()
    }
}
