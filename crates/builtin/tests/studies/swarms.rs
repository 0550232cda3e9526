//! Every swarm's world is repeatable with every brain, keeps its accounts, and refuses what cannot work.

use std::collections::BTreeSet;

use base::{Failure, Outcome, Seed};
use config::{Error, Study};
use environment::{Environment, Episode, PreparedRobot, TrialResult};
use swarm::SwarmScene;

use crate::study;

fn try_swarm(world: &str, changes: &[&str]) -> Result<Study, Error> {
    study(
        &format!(
            "world.kind = '{world}'\npopulations.a = {{ body.kind = 'rover', brain.kind = 'scripted' }}"
        ),
        changes,
    )
}

/// A founder in the first trial of a study.
struct Outing {
    world: Environment,
    entrant: PreparedRobot,
    episode: Box<dyn Episode>,
}

impl Outing {
    fn new(world: &str, changes: &[&str]) -> Self {
        let condition = try_swarm(world, changes).unwrap().conditions.remove(0);
        let (population, trial) = (&condition.populations[0], condition.first_trial());
        let entrant = condition
            .world
            .prepare(population.encoding.robot(&population.founder(Seed::new(1))).unwrap())
            .unwrap();
        Self { episode: condition.world.episode(&[&entrant], trial), world: condition.world, entrant }
    }

    fn crowd(&self) -> &SwarmScene {
        SwarmScene::of(&*self.episode)
    }

    fn place(&self, rover: u32) -> swarm::DVec2 {
        self.crowd().rovers().iter().find(|it| it.id == rover).unwrap().pose().position
    }

    fn measure(&self, name: &str) -> f64 {
        self.episode.measures(0)[self.world.info.measures.iter().position(|it| it.name == name).unwrap()]
    }

    fn total(&self, layer: &str) -> f64 {
        self.crowd()
            .layers()
            .iter()
            .find(|it| it.name == layer)
            .unwrap()
            .values()
            .iter()
            .map(|&it| f64::from(it))
            .sum()
    }

    /// To its end, with a look before each step.
    fn play(&mut self, mut look: impl FnMut(&Self)) -> TrialResult {
        loop {
            look(self);
            if let Some(mut results) = self.episode.step().unwrap() {
                return results.remove(0);
            }
        }
    }
}

#[test]
fn with_every_brain_a_trial_gives_the_same_bits_filmed_or_duplicated_and_another_seed_gives_others() {
    let kinds = rabbitstew_builtin::kinds();
    let is_swarms = |world: &&str| try_swarm(world, &[]).is_ok();
    let worlds: Vec<&str> = kinds.worlds.names().filter(is_swarms).collect();
    assert_eq!(worlds, ["flock", "hunt", "route", "forage", "energy", "ecology"]);
    let brains = || kinds.brains.names().filter(|&it| it != "python");
    for (world, brain) in worlds.into_iter().flat_map(|world| brains().map(move |it| (world, it))) {
        let (case, brain) = (format!("{brain} in {world}"), format!("populations.a.brain.kind={brain}"));
        let outing = |seed: &str| Outing::new(world, &[&brain, seed, "world.seconds=2", "world.robots=9"]);
        let (mut first, mut duplicate) = (outing("seed=1"), None);
        let result = first.play(|it| _ = duplicate.insert(it.episode.duplicate()));
        assert_eq!(duplicate.unwrap().step().unwrap().unwrap(), std::slice::from_ref(&result), "{case}");
        for (value, measure) in result.measures.iter().zip(&first.world.info.measures) {
            assert!(value.is_finite() && (measure.is_signed || *value >= 0.0), "{case}: {measure:?}");
        }

        let Outing { entrant, mut episode, .. } = outing("seed=1");
        episode.start_recording(&["a"], episode.clock());
        assert_eq!(
            environment::rollout(&mut *episode, &[&entrant], &mut (), || false).unwrap(),
            [result],
            "{case}"
        );
        let text = replay::review::write(&episode.finish_recording("a").unwrap());
        assert_eq!(replay::review::read(&text, &|_| Err(String::new())).expect(&case).1, [""; 0], "{case}");
        assert_ne!(outing("seed=2").place(0), outing("seed=1").place(0), "{case}");
    }
}

#[test]
fn no_food_is_made_or_lost_in_foraging_and_pheromone_brings_more_of_it_home() {
    let delivered = |marking: &str| {
        let script = format!("populations.a.brain.script={{kind='forager',marking={marking}}}");
        let mut outing = Outing::new(
            "forage",
            &[
                &script,
                "world.seconds=150",
                "world.size=[70,70]",
                "world.events=[{time=100,remove=20,add=20}]",
            ],
        );
        let food = outing.total("food");
        outing.play(|it| {
            let carried: f32 = it.crowd().rovers().iter().map(|rover| rover.gauges.load * 2.0).sum();
            assert_eq!(it.total("food") + it.measure("carried") + it.measure("delivered"), food);
            assert!(it.measure("carried") == f64::from(carried) || it.crowd().steps() >= 1000);
        });
        outing.measure("delivered")
    };
    let (with, without) = (delivered("1"), delivered("0"));
    assert!(without > 20.0 && with > 1.5 * without, "{with} against {without}");
}

#[test]
fn resources_and_energy_balance_and_rovers_die_of_an_empty_battery() {
    for (charge, has_deaths) in [(3.0, false), (0.2, true)] {
        let mut outing = Outing::new(
            "energy",
            &[&format!("world.charge={charge}"), "world.seconds=300", "world.size=[50,50]"],
        );
        let resources = outing.total("resource");
        outing.play(|it| {
            let sets = it.measure("sets");
            assert_eq!(
                it.total("resource") + it.measure("carried") + it.measure("stock") + 3.0 * sets,
                resources
            );
            assert!((20.0 + charge * sets - it.measure("spent") - it.measure("stored")).abs() < 1e-8);
            assert!(
                it.crowd()
                    .rovers()
                    .iter()
                    .all(|rover| rover.gauges.energy > 0.0 && rover.gauges.energy <= 1.0)
            );
        });
        // A rover's last step may cost more than it has.
        let cost = 20.0 * (outing.measure("survival") * 300.0 / 600.0 + outing.measure("travel") / 400.0);
        assert!(
            (0.0..0.014).contains(&(cost - outing.measure("spent") + 1e-8)) && outing.measure("sets") > 5.0
        );
        assert_eq!(outing.measure("alive") < 20.0, has_deaths);
    }
}

#[test]
fn an_ecology_accounts_for_its_food_its_energy_and_its_rovers() {
    let mut outing =
        Outing::new("ecology", &["populations.a.brain.kind=dense", "world.robots=80", "world.seconds=150"]);
    let result = outing.play(|it| {
        let stored: f64 = it.crowd().rovers().iter().map(|rover| rover.gauges.energy).sum();
        assert_eq!(it.measure("grown") - it.measure("eaten"), it.total("food"));
        assert!((40.0 + 0.2 * it.measure("eaten") - it.measure("spent") - stored).abs() < 1e-8);
        assert_eq!(80.0 + it.measure("births") - it.measure("deaths"), it.crowd().rovers().len() as f64);
    });
    let heirs = result.survivors.unwrap()["members"].as_array().unwrap().clone();
    assert!(outing.measure("ancestors") > 1.5 && heirs.len() as f64 == outing.measure("alive"));
    assert!(BTreeSet::from_iter(heirs.iter().map(ToString::to_string)).len() > heirs.len() / 2);
}

#[test]
fn rovers_that_events_add_and_remove_are_in_the_accounts() {
    let changes = ["world.robots=10", "world.seconds=10", "world.events=[{time=4,remove=5},{time=5,add=20}]"];
    let [mut energy, mut ecology] = ["energy", "ecology"].map(|world| Outing::new(world, &changes));
    let _ = [&mut energy, &mut ecology].map(|outing| outing.play(|_| ()));
    assert!((energy.measure("survival") - (5.0 * 4.0 + 5.0 * 10.0 + 20.0 * 5.0) / 200.0).abs() < 1e-12);
    assert!(
        (energy.measure("spent") + energy.measure("stored") - 30.0 - 1.5 * energy.measure("sets")).abs()
            < 1e-9
    );
    assert!(
        (ecology.measure("spent") + ecology.measure("stored") - 15.0 - 0.2 * ecology.measure("eaten")).abs()
            < 1e-9
    );
    assert_eq!(ecology.measure("deaths"), 5.0);
}

#[test]
fn no_rule_acts_through_a_wall_and_a_rover_that_does_not_wait_is_timed_from_its_start() {
    let legend = "world.legend={d={den=1,camp=1},p={goal=1,colour=1},l={light=1}}";
    let layers = "world.layers={den={},camp={},goal={}}";
    let wanderer = "populations.a.brain.script.kind=wanderer";
    let measure = |world: &str, map: &str, more: &[&str], name: &str| {
        let map = format!("world.map='{}'", map.replace('/', "\n")).replace('\'', "'''");
        let mut outing = Outing::new(
            world,
            &[&[&map, legend, layers, wanderer, "world.robots=1", "world.seconds=30"], more].concat(),
        );
        outing.play(|_| ());
        outing.measure(name)
    };
    let hunt = |map: &str| {
        measure(
            "hunt",
            map,
            &["world.edges=walls", "world.reach=3", "world.groups.prey.start=light"],
            "catches",
        )
    };
    assert!(hunt("d#l/d#l") == 0.0 && hunt("d.l/d.l") > 0.0);
    let route = |map: &str, name: &str| measure("route", map, &["world.groups.scout.count=0"], name);
    assert_eq!([route("d#/#p", "found"), route("d.../..../.../...p", "found")], [0.0, 1.0]);
    assert!(route("d.../..../.../...p", "search") > 1.0);
}

#[test]
fn a_group_that_starts_anywhere_leaves_room_for_one_that_does_not() {
    let world = "world={kind='flock',robots=7,map='''ll.\n...\n...''',legend.l.light=1,groups.b={count=2,start='light'}}";
    assert!(
        (0..10).all(|seed| !Outing::new("flock", &[world, &format!("seed={seed}")]).crowd().is_obstructed())
    );
}

#[test]
fn settings_that_can_have_no_effect_get_a_warning_and_a_script_needs_no_kind() {
    let changes = [
        "world.events=[{time=999,add=1}]",
        "world.legend.f.food=1",
        "world.patches=[{set.nest=1,size=[9,9],at=[50,50]}]",
    ];
    assert_eq!(try_swarm("forage", &changes).unwrap().warnings().count(), 3);
    let swept = try_swarm("hunt", &["sweep={'populations.a.brain.script.ring'=[10,13]}"]).unwrap();
    assert!(swept.conditions.len() == 2 && swept.warnings().count() == 0);
}

#[test]
fn over_a_lossy_radio_each_connected_group_has_one_leader_and_again_when_all_those_are_taken_away() {
    for seed in 0..5 {
        let mut outing = Outing::new(
            "flock",
            &[
                &format!("seed={seed}"),
                "world={kind='flock',robots=150,seconds=24,events=[{time=10,remove=1000,role=1}]}",
                "populations.a.body={kind='rover',words=5,radio_range=7.5,radio_loss=0.2,effectors=['role'],sensors.inbox.kind='inbox'}",
                "populations.a.brain.script={kind='assembly',trust=8}",
            ],
        );
        let mut counts = Vec::new();
        outing.play(|it| {
            let (rovers, grid) = (it.crowd().rovers(), it.crowd().grid());
            if ![99, 239].contains(&it.crowd().steps()) {
                return;
            }
            let mut unmet = BTreeSet::from_iter(0..rovers.len());
            counts.push([rovers.len(), rovers.iter().filter(|rover| rover.role == 1).count()]);
            while let Some(first) = unmet.pop_first() {
                let (mut group, mut next) = (vec![first], 0);
                while let Some(place) = group.get(next).map(|&slot| rovers[slot].pose().position) {
                    group.extend(unmet.extract_if(.., |&it| {
                        grid.offset(place, rovers[it].pose().position).length() <= 7.5
                    }));
                    next += 1;
                }
                assert_eq!(group.iter().filter(|&&slot| rovers[slot].role == 1).count(), 1, "seed {seed}");
            }
        });
        assert!(counts[0][1] > 5 && counts[1][0] == 150 - counts[0][1], "{counts:?}");
    }
}

#[test]
fn a_pack_catches_what_lone_hunters_cannot_and_a_follower_finds_the_goal() {
    let catches = |pack: bool| {
        let mut outing =
            Outing::new("hunt", &[&format!("populations.a.brain.script={{kind='hunter',pack={pack}}}")]);
        outing.play(|it| assert_eq!(it.crowd().rovers().len(), 9)).measures[0]
    };
    assert!(catches(true) >= catches(false) + 3.0);
    let finds =
        |seed: &u32| Outing::new("route", &[&format!("seed={seed}")]).play(|_| ()).measures[0] < 150.0;
    assert!((0..6).filter(finds).count() >= 4);
}

#[test]
fn groups_have_their_own_rovers_and_newcomers_wait_for_room() {
    let mut outing = Outing::new(
        "flock",
        &[
            "world={kind='flock',robots=3,seconds=20,layers.door={},patches=[{set.door=1}],events=[{time=1,group='slow',add=4},{time=15,remove=2}]}",
            "world.groups.slow={count=1,start='door',body.speed=0.5,brain={script.kind='wanderer',vary.pace=0.5}}",
        ],
    );
    let mut counts = Vec::new();
    outing.play(|it| counts.push(it.crowd().rovers().len()));
    assert_eq!([counts[9], counts[149], counts[150]], [4, 8, 6]);
    assert!(counts[10] <= 5, "only one at a time fits the door");
    let slow = Vec::from_iter(
        outing.crowd().rovers().iter().filter(|it| it.group == 1).map(|it| it.stride.to_bits()),
    );
    assert!(slow.iter().all(|&it| f32::from_bits(it) <= 0.05) && BTreeSet::from_iter(&slow).len() > 2);
}

#[test]
fn a_rover_that_is_told_to_act_does_just_that() {
    let mut outing = Outing::new("flock", &["world.robots=2", "world.seconds=1", "world.size=[400,400]"]);
    let (start, mut readings) = (outing.place(1), [0.0; 22]);
    outing.episode.act(1, &[0.5, 0.0, 0.0, 0.0]);
    outing.episode.observe(1, &mut readings);
    outing.play(|_| ());
    let way = (outing.place(1) - start).as_vec2();
    assert!((way.x - readings[19]).abs() < 1e-4 && (way.y - readings[20]).abs() < 1e-4);
}

#[test]
fn where_random_walls_leave_too_little_room_the_trial_fails() {
    let crowded = |seed: u32| {
        let world = "world={kind='flock',robots=20,seconds=0.1,size=[6,6],patches=[{set.ground=1,count=30}]}";
        let changes = [&format!("seed={seed}"), world];
        let robots = (1..36)
            .rev()
            .find(|it| try_swarm("flock", &[changes[0], world, &format!("world.robots={it}")]).is_ok());
        Outing::new("flock", &[changes[0], world, &format!("world.robots={}", robots.unwrap())])
            .play(|_| ())
            .outcome
    };
    let outcomes = Vec::from_iter((0..6).map(crowded));
    assert!(outcomes.contains(&Outcome::Failed(Failure::Obstructed)), "{outcomes:?}");
}

#[test]
fn what_cannot_work_is_refused_with_the_reason() {
    for (world, change, words) in [
        (
            "flock",
            "world={kind='flock',robots=101,size=[10,10]}",
            "101 rovers do not fit a map of 10 by 10, which has 100 open",
        ),
        ("flock", "world={kind='flock',robots=9,map='''#..\n...\n...'''}", "which has 8 open cells"),
        ("flock", "world.events=[{time=1,add=30000}]", "30400 rovers do not fit"),
        ("flock", "world.groups.b.count=22101", "22501 rovers do not fit"),
        ("forage", "world.patches=[]", "40 rovers do not fit their start, \"nest\", which has 0"),
        ("flock", "world.events=[{group='b',add=1}]", "there is no group \"b\""),
        ("flock", "world.events=[{time=1}]", "needs rovers to add or to remove"),
        (
            "flock",
            "world={kind='flock',groups.b={count=0,start='light'},events=[{group='b',add=5}]}",
            "5 rovers do not fit",
        ),
        ("hunt", "world.timestep=0.5", "in the group \"prey\""),
        ("flock", "world.record_interval=0.25", "a whole number of steps of 0.1 s"),
        ("flock", "world.groups.b.body.sped=1", "did you mean \"speed\"?"),
        ("flock", "world.groups.b.brain.script.kind=hunter", "needs a superlocator called \"eyes\""),
        ("flock", "populations.a.body.speed=11", "its speed is at most 10.000"),
        ("flock", "populations.a.body.effectors=[]", "needs \"signal\" among the body's effectors"),
        ("flock", "populations.a.brain.evolve.cohesian=[0,1]", "did you mean \"cohesion\"?"),
        (
            "flock",
            "populations.a={body.kind='pioneer',brain.kind='dense'}",
            "needs a body of the kind \"rover\"",
        ),
        ("walk", "seed=1", "a \"rover\" body cannot live in this world"),
        ("walk", "populations.a.body.kind=graph", "a \"scripted\" brain needs a body of the kind \"rover\""),
        ("forage", "world.layers.trail.directed=false", "needs a layer with directed = true"),
        ("forage", "populations.a.body.marks=['trail','scent']", "no layer \"scent\""),
        ("forage", "populations.a={size=1,body.kind='rover',brain.kind='dense'}", "a size of 2 or more"),
        ("ecology", "changes=[{generation=2,population='a',search.elites=1}]", "has no search"),
    ] {
        let Err(Error::Input(reason)) = try_swarm(world, &[change]) else {
            panic!("{change} should be refused")
        };
        assert!(reason.contains(words), "{change}: {reason}");
    }
}
