//! The social mechanisms keep their promises on random networks, with messages lost and rovers taken away.

use std::collections::BTreeMap;

use base::{Seed, Stream};
use rabbitstew_swarm::social;
use rabbitstew_swarm::social::{Coalition, Contagion, Election, Landmarks, Roles, Sight, Switching};

/// Rovers at random in a square, each of which hears those near it.
struct Network {
    neighbours: Vec<Vec<usize>>,
    codes: Vec<f32>,
    stream: Stream,
}

impl Network {
    fn random(seed: u64, reach: f32) -> Self {
        let mut stream = Seed::new(seed).stream();
        let places = Vec::from_iter((0..60).map(|_| [stream.unit(), stream.unit()]));
        let is_near = |a: usize, b: usize| {
            a != b && libm::hypotf(places[a][0] - places[b][0], places[a][1] - places[b][1]) < reach
        };
        let neighbours = (0..60).map(|a| (0..60).filter(|&b| is_near(a, b)).collect()).collect();
        Self { neighbours, codes: (0..60).map(|_| social::code(&mut stream)).collect(), stream }
    }

    fn step<T, W: Copy>(
        &mut self,
        all: &mut [T],
        loss: f32,
        words: fn(&T) -> W,
        mut hear: impl FnMut(&mut T, Vec<W>),
    ) {
        let sent = Vec::from_iter(all.iter().map(words));
        for (own, neighbours) in all.iter_mut().zip(&self.neighbours) {
            hear(own, neighbours.iter().filter(|_| !self.stream.chance(loss)).map(|&it| sent[it]).collect());
        }
    }

    /// The hops to each rover that can be reached from one, by a breadth-first search.
    fn hops(&self, from: usize) -> BTreeMap<usize, u32> {
        let (mut hops, mut queue) = (BTreeMap::from([(from, 0)]), std::collections::VecDeque::from([from]));
        while let Some(rover) = queue.pop_front() {
            for &next in &self.neighbours[rover] {
                if !hops.contains_key(&next) {
                    hops.insert(next, hops[&rover] + 1);
                    queue.push_back(next);
                }
            }
        }
        hops
    }

    /// The one with the highest code among those that a rover is connected to.
    fn best(&self, rover: usize) -> usize {
        self.hops(rover).into_keys().max_by(|&a, &b| self.codes[a].total_cmp(&self.codes[b])).unwrap()
    }

    fn cut_off(&mut self, rover: usize) {
        self.neighbours[rover].clear();
        self.neighbours.iter_mut().for_each(|others| others.retain(|&it| it != rover));
    }
}

#[test]
fn each_connected_group_has_one_leader_and_another_when_that_has_gone() {
    for (seed, loss) in (0..40).zip([0.0, 0.3].into_iter().cycle()) {
        let mut network = Network::random(seed, 0.12 + seed as f32 / 400.0);
        let mut all = Vec::from_iter(network.codes.iter().map(|&code| Election::new(code, 60)));
        for _ in 0..2 {
            (0..130).for_each(|_| network.step(&mut all, loss, Election::words, Election::hear));
            for (rover, election) in all.iter().enumerate() {
                let (leader, hops) = (network.best(rover), network.hops(rover));
                assert_eq!(election.leader(), network.codes[leader], "seed {seed}");
                assert!(election.hops() == hops[&leader] || (loss > 0.0 && election.hops() > hops[&leader]));
            }
            network.cut_off(network.best(0));
        }
    }
}

#[test]
fn by_kvorums_rule_each_follows_the_best_of_its_own_neighbours() {
    let mut network = Network::random(1, 0.2);
    let mut all = Vec::from_iter(network.codes.iter().map(|&code| Election::among_neighbours(code, 5)));
    (0..10).for_each(|_| network.step(&mut all, 0.0, Election::words, Election::hear));
    for (rover, election) in all.iter().enumerate() {
        let best = network.neighbours[rover]
            .iter()
            .map(|&it| network.codes[it])
            .fold(network.codes[rover], f32::max);
        assert_eq!(election.leader(), best);
    }
}

#[test]
fn with_enough_roles_no_two_neighbours_share_one_and_with_few_they_are_dealt_evenly() {
    for (seed, reach, roles) in (0..20).map(|seed| (seed, 0.18, 30)).chain([(0, 2.0, 4), (1, 2.0, 7)]) {
        let mut network = Network::random(seed, reach);
        let mut all =
            Vec::from_iter(network.codes.iter().map(|&code| Roles::new(Election::new(code, 60), roles)));
        (0..200).for_each(|_| network.step(&mut all, 0.0, Roles::words, Roles::hear));
        for (rover, own) in all.iter().enumerate() {
            let alike = network.neighbours[rover].iter().filter(|&&it| all[it].role() == own.role()).count();
            assert!(own.role().is_some() && (network.best(rover) != rover || own.role() == Some(0)));
            assert!(
                if reach < 1.0 { alike == 0 } else { (alike + 1).abs_diff(60 / roles) <= 1 },
                "seed {seed}: {alike}"
            );
        }
    }
}

#[test]
fn coalitions_never_pass_their_size_and_are_of_neighbours_and_take_in_nearly_all() {
    for (seed, loss) in (0..30).zip([0.0, 0.2, 0.5].into_iter().cycle()) {
        let (mut network, size) = (Network::random(seed, 0.3), 2 + seed as usize % 4);
        let mut all = Vec::from_iter(network.codes.iter().map(|&code| Coalition::new(code, size, 8)));
        let team = |all: &[Coalition], code: f32| all.iter().filter(|it| it.head() == Some(code)).count();
        for _ in 0..400 {
            network.step(&mut all, loss, Coalition::words, Coalition::hear);
            assert!(network.codes.iter().all(|&code| team(&all, code) <= size), "seed {seed}");
        }
        for (rover, head) in all.iter().enumerate().filter_map(|(rover, it)| Some((rover, it.head()?))) {
            assert!(network.neighbours[rover].iter().chain([&rover]).any(|&it| network.codes[it] == head));
        }
        let together = all.iter().filter(|it| it.head().is_some_and(|head| team(&all, head) > 1)).count();
        assert!(together >= 52, "seed {seed}: {together}");
    }
}

#[test]
fn news_goes_one_hop_a_step_and_then_dies_out() {
    let (mut network, stream) = (Network::random(3, 0.2), &mut Seed::new(0).stream());
    let (mut all, hops) = (vec![Contagion::new(6, 1.0); 60], network.hops(0));
    all[0].begin();
    for step in 1..10 {
        network.step(&mut all, 0.0, |it| (it.word(), ()), |own, heard| _ = own.hear(heard, stream));
        for (rover, own) in all.iter().enumerate() {
            assert_eq!(own.is_active(), step < 6 && hops.get(&rover).is_some_and(|&it| it <= step));
        }
    }
    let catches = |_: &i32| Contagion::new(6, 0.25).hear([(1.0, ())], stream).is_some();
    assert!((900..1100).contains(&(0..4000).filter(catches).count()));
}

#[test]
fn roles_switch_into_the_stationary_distribution_of_their_markov_chain() {
    let (mut switching, stream) = (Switching::new([[0.1, 0.9], [0.6, 0.05]], 0), &mut Seed::new(0).stream());
    let is_second = |_: &i32| {
        switching.conclude(stream.chance(0.25), stream);
        switching.role() == 1
    };
    let (up, down) = (0.75 * 0.1 + 0.25 * 0.9, 0.75 * 0.6 + 0.25 * 0.05);
    assert!(((0..100_000).filter(is_second).count() as f64 / 100_000.0 - up / (up + down)).abs() < 0.01);
}

#[test]
fn a_route_has_each_landmark_once_by_its_last_sighting_and_can_be_told_over_a_poor_radio() {
    let (bearings, mut route) =
        (Vec::from_iter((0..8).map(|it| f64::from(it * 45).to_radians())), Landmarks::default());
    let views = [
        [[0.0, 0.0], [7.0, 9.0], [7.0, 4.0], [7.0, 9.0], [0.0, 0.0], [200.0, 18.0], [0.0, 0.0], [3.0, 1.0]],
        [[0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [7.0, 12.0], [0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 0.0]],
    ];
    views
        .iter()
        .flat_map(|view| Sight::all(&bearings, view.as_flattened()))
        .for_each(|sight| route.see(sight));
    let (mut told, stream) = (Landmarks::default(), &mut Seed::new(0).stream());
    assert!((0..50).any(|step| {
        told.hear(stream.chance(0.4).then(|| route.words(step)));
        told.is_whole()
    }));
    let entries =
        [200, 3, 7, 9].map(|colour| told.find(colour).map(|(place, it)| (place, it.sector, it.remoteness)));
    assert_eq!(entries, [Some((0, 5, 4)), Some((1, 7, 0)), Some((2, 3, 3)), None]);
}
