//! Rabbitstew, with a kind of its own for each thing that can be added.

mod annealing;
mod cart_pole;
mod fetch;
mod one_fifth;
mod spine;
mod sumo;
mod truncation;
mod waves;

use std::process::ExitCode;

use rabbitstew::Kinds;

fn main() -> ExitCode {
    let kinds = Kinds::default()
        .with_world::<fetch::Fetch>("fetch")
        .with_contest::<sumo::Sumo>("sumo")
        .with_brain::<waves::Waves>("waves")
        .with_body::<spine::Spine>("spine")
        .with_search::<truncation::Truncation>("truncation")
        .with_optimiser::<one_fifth::OneFifth>("one-fifth")
        .with_learner::<annealing::Annealing>("annealing")
        .with_simulator::<cart_pole::Track, cart_pole::Balance>("cart-pole")
        .with_fixed_body::<cart_pole::Cart>("cart");
    rabbitstew::main(kinds)
}
