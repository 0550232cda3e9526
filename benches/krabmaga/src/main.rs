//! Boids in krABMaga, as dense as the rovers of `flock` and with the same range. They cast no rays, and never collide.
//!
//! `krabmaga-boids COUNT STEPS` prints the seconds that the steps took.

use std::any::Any;
use std::hash::{Hash, Hasher};
use std::time::Instant;

use krabmaga::engine::agent::Agent;
use krabmaga::engine::fields::field::Field;
use krabmaga::engine::fields::field_2d::{Field2D, Location2D, toroidal_distance, toroidal_transform};
use krabmaga::engine::location::Real2D;
use krabmaga::engine::schedule::Schedule;
use krabmaga::engine::state::State;
use krabmaga::rand::Rng;

const ROOM: f32 = 56.25;
const RANGE: f32 = 10.0;
const STRIDE: f32 = 0.2;

#[derive(Clone, Copy)]
struct Boid {
    id: u32,
    place: Real2D,
    heading: [f32; 2],
}

struct Sky {
    field: Field2D<Boid>,
    side: f32,
    count: u32,
}

impl Agent for Boid {
    fn step(&mut self, state: &mut dyn State) {
        let sky: &Sky = state.as_any().downcast_ref().expect("it is the only state");
        let mut wish = self.heading;
        // The quicker of krABMaga's two searches, which leaves the test of distance to its caller.
        for other in sky.field.get_neighbors_within_relax_distance(self.place, RANGE) {
            let way = [(other.place.x, self.place.x), (other.place.y, self.place.y)];
            let way = way.map(|(to, from)| toroidal_distance(to, from, sky.side));
            let square = way[0] * way[0] + way[1] * way[1];
            if other.id != self.id && square <= RANGE * RANGE {
                let pull = 0.001 - 0.02 / (square + 0.01);
                wish = [0, 1].map(|axis| wish[axis] + 0.05 * other.heading[axis] + pull * way[axis]);
            }
        }
        let length = (wish[0] * wish[0] + wish[1] * wish[1]).sqrt().max(1e-9);
        self.heading = wish.map(|part| part / length);
        self.place.x = toroidal_transform(self.place.x + STRIDE * self.heading[0], sky.side);
        self.place.y = toroidal_transform(self.place.y + STRIDE * self.heading[1], sky.side);
        sky.field.set_object_location(*self, self.place);
    }
}

impl State for Sky {
    fn init(&mut self, schedule: &mut Schedule) {
        let mut random = krabmaga::rng();
        for id in 0..self.count {
            let [x, y, east, north] = [(); 4].map(|()| random.random::<f32>());
            let boid = Boid {
                id,
                place: Real2D { x: x * self.side, y: y * self.side },
                heading: [east - 0.5, north - 0.5],
            };
            self.field.set_object_location(boid, boid.place);
            schedule.schedule_repeating(Box::new(boid), 0.0, 0);
        }
    }

    fn update(&mut self, _: u64) {
        self.field.lazy_update();
    }

    fn reset(&mut self) {}

    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }

    fn as_state(&self) -> &dyn State {
        self
    }

    fn as_state_mut(&mut self) -> &mut dyn State {
        self
    }
}

impl Location2D<Real2D> for Boid {
    fn get_location(self) -> Real2D {
        self.place
    }

    fn set_location(&mut self, place: Real2D) {
        self.place = place;
    }
}

impl PartialEq for Boid {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Boid {}

impl Hash for Boid {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.id.hash(hasher);
    }
}

impl std::fmt::Display for Boid {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.id.fmt(formatter)
    }
}

fn main() {
    let [count, steps] =
        [1, 2].map(|at| std::env::args().nth(at).and_then(|it| it.parse().ok()).expect("COUNT STEPS"));
    let side = (count as f32 * ROOM).sqrt().round();
    let (mut sky, mut schedule) =
        (Sky { field: Field2D::new(side, side, RANGE, true), side, count }, Schedule::new());
    sky.init(&mut schedule);
    let start = Instant::now();
    (0..steps).for_each(|_| schedule.step(&mut sky));
    println!("{}", start.elapsed().as_secs_f64());
}
