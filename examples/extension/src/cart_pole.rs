//! A simulator, with a body and a task for it: the cart and pole of Barto, Sutton and Anderson (1983).

use std::sync::Arc;

use rabbitstew::{
    Abort, Body, Canvas, CanvasRecorder, Clock, Draw, Flow, Measure, Outcome, RobotRef, Scene, SceneTask,
    Seed, Simulator, Stream, Trial,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The masses of the cart and the pole in kg, half the pole's length in metres, and gravity in m/s².
const CART: f32 = 1.0;
const POLE: f32 = 0.1;
const HALF: f32 = 0.5;
const GRAVITY: f32 = 9.8;

/// A cart on a track, with a pole hinged on top.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Cart {
    /// The greatest force on the cart, in newtons.
    #[schemars(range(min = 0.0, max = 100.0))]
    force: f32,
}

impl Default for Cart {
    fn default() -> Self {
        Self { force: 10.0 }
    }
}

impl Body for Cart {
    fn sensor_names(&self) -> Vec<String> {
        ["position", "velocity", "angle", "spin"].map(String::from).into()
    }

    fn effector_names(&self) -> Vec<String> {
        vec!["push".into()]
    }
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Track {}

impl Simulator for Track {
    type Body = Cart;
    type Scene = CartPole;

    const BODIES: &'static str = "a body of the kind \"cart\"";

    fn reset(self: &Arc<Self>, robots: &[RobotRef<Cart>], trial: Trial, clock: Clock) -> CartPole {
        let mut stream = Seed::new(trial.seed.into()).stream();
        let state = [(); 4].map(|()| stream.between(-0.05, 0.05));
        CartPole { cart: robots[0].body.clone(), timestep: clock.timestep as f32, state, push: 0.0 }
    }
}

#[derive(Clone)]
pub struct CartPole {
    cart: Arc<Cart>,
    timestep: f32,
    /// In the order of the cart's sensors.
    state: [f32; 4],
    push: f32,
}

impl Scene for CartPole {
    type Recorder = CanvasRecorder;

    fn observe(&self, _: usize, sensors: &mut [f32]) {
        sensors.copy_from_slice(&self.state);
    }

    fn act(&mut self, _: usize, effectors: &[f32]) {
        self.push = self.cart.force * effectors[0].clamp(-1.0, 1.0);
    }

    fn step(&mut self) -> Result<(), Vec<Outcome>> {
        let [position, velocity, angle, spin] = &mut self.state;
        let (sine, cosine) = libm::sincosf(*angle);
        let driving = (self.push + POLE * HALF * *spin * *spin * sine) / (CART + POLE);
        let turning = (GRAVITY * sine - cosine * driving)
            / (HALF * (4.0 / 3.0 - POLE * cosine * cosine / (CART + POLE)));
        *velocity += self.timestep * (driving - POLE * HALF * turning * cosine / (CART + POLE));
        *spin += self.timestep * turning;
        *position += self.timestep * *velocity;
        *angle += self.timestep * *spin;
        Ok(())
    }
}

impl Draw for CartPole {
    fn draw(&self, canvas: &mut Canvas) {
        let [x, _, angle, _] = self.state;
        let ((sine, cosine), (half_sine, half_cosine)) = (libm::sincosf(angle), libm::sincosf(angle / 2.0));
        canvas.cuboid("cart", Some(0), [0.5, 0.3, 0.2], [x, 0.0, 0.1], [0.0, 0.0, 0.0, 1.0]);
        let centre = [x + HALF * sine, 0.0, 0.2 + HALF * cosine];
        canvas.cuboid("pole", Some(0), [0.04, 0.04, 2.0 * HALF], centre, [0.0, half_sine, 0.0, half_cosine]);
    }
}

/// Keep the pole within 12° of upright, and the cart within 2.4 m of its start.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Balance {}

impl SceneTask<CartPole> for Balance {
    /// The steps so far.
    type State = u32;

    const MEASURES: &'static [Measure] =
        &[Measure::new("balanced", "The seconds until the pole or the cart is too far.")];
    const FITNESS: &'static str = "balanced";

    fn reset(&self, _: &mut CartPole, _: &mut Stream) -> u32 {
        0
    }

    fn after_step(&self, steps: &mut u32, scene: &mut CartPole) -> Result<Flow, Abort> {
        let [position, _, angle, _] = scene.state;
        *steps += 1;
        Ok(if position.abs() > 2.4 || angle.abs() > 12_f32.to_radians() {
            Flow::Stop
        } else {
            Flow::Continue
        })
    }

    fn measure(&self, &steps: &u32, scene: &CartPole, _: usize) -> Vec<f64> {
        vec![f64::from(steps as f32 * scene.timestep)]
    }
}
