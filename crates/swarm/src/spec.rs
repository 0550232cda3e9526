//! A rover's model, fitted to a map: names have become indices, and angles have become vectors.

use base::Invalid;
use glam::DVec2;
use replay::swarm::{IoSpec, SensorSpec};

use crate::layer::{COLOUR, GROUND};
use crate::radio::Sectors;
use crate::ray::{Rays, towards};
use crate::sensor::{Sensor, Spot, StateKey};
use crate::{Map, RoverModel};

/// A rover's model, fitted to one map.
#[derive(Clone, Debug)]
pub struct RoverSpec {
    /// The sensors and effectors that the rover's brain is wired to.
    pub io_spec: IoSpec,
    pub(crate) model: RoverModel,
    /// How each sensor is read.
    pub(crate) readers: Vec<Reader>,
    /// The indices of the optional effectors.
    pub(crate) signal: Option<usize>,
    pub(crate) grip: Option<usize>,
    pub(crate) role: Option<usize>,
    /// The index of the effector `send`. The words follow it.
    pub(crate) send: Option<usize>,
    /// For each mark: the index of its effector, and of its layer.
    pub(crate) marks: Vec<(usize, usize)>,
}

#[derive(Clone, Debug)]
pub(crate) enum Reader {
    /// Rays at these angles from straight ahead. The rays of a cone share one reading.
    Rays {
        layer: usize,
        rays: Rays,
        degrees: Vec<usize>,
        is_cone: bool,
    },
    Spot {
        layer: usize,
        offset: DVec2,
    },
    Odometry,
    StateKey(StateKey),
    Signals(Sectors),
    Inbox,
}

/// Where a real robot would get a sensor's readings from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A [`Scan`](crate::Scan) of the distances to whatever is solid.
    Scan,
    /// The robot's pose.
    Odometry,
    /// The robot's radio.
    Radio,
    /// Anything else.
    Other,
}

impl RoverSpec {
    /// Fits a model to a map and a time step. The error says what the model needs and they lack.
    pub fn new(model: &RoverModel, map: &Map, timestep: f64) -> Result<Self, Invalid> {
        if model.speed * (1.0 + model.variation) * timestep > 1.0 + 1e-9 {
            let most = 1.0 / (1.0 + model.variation) / timestep;
            let message = format!(
                "a rover may not pass a cell in one step, so its speed is at most {most:.3}; or shorten world.timestep"
            );
            return Err(Invalid::at("speed", message));
        }
        let io_spec = model.io_spec();
        let reader = |((name, sensor), instrument)| {
            Reader::new(sensor, instrument, map)
                .map_err(|why| Invalid::at("layer", why).within(name).within("sensors"))
        };
        let mark = |(index, name): (usize, &String)| {
            let layer = map.layer(name).and_then(|layer| match layer {
                GROUND | COLOUR => Err(format!("\"{name}\" holds no amounts, and so cannot be marked")),
                _ if model.marks[..index].contains(name) => Err(format!("\"{name}\" is in marks twice")),
                _ => Ok(layer),
            });
            let effector = io_spec.effector(&format!("mark.{name}")).expect("each mark has one");
            Ok((effector, layer.map_err(|why| Invalid::at(index, why).within("marks"))?))
        };
        Ok(Self {
            readers: model.sensors.iter().zip(&io_spec.instruments).map(reader).collect::<Result<_, _>>()?,
            marks: model.marks.iter().enumerate().map(mark).collect::<Result<_, Invalid>>()?,
            signal: io_spec.effector("signal"),
            grip: io_spec.effector("grip"),
            role: io_spec.effector("role"),
            send: io_spec.effector("send"),
            model: model.clone(),
            io_spec,
        })
    }

    /// Each sensor, and where its readings come from.
    pub fn origins(&self) -> impl Iterator<Item = (&SensorSpec, Origin)> {
        self.io_spec.instruments.iter().zip(&self.readers).map(|(it, reader)| (it, reader.origin(it)))
    }
}

impl Reader {
    fn new(sensor: &Sensor, instrument: &SensorSpec, map: &Map) -> Result<Self, String> {
        let (layer, degrees) = (sensor.layer().map_or(Ok(GROUND), |name| map.layer(name))?, sensor.degrees());
        let rays = |degrees: Vec<i32>, is_cone: bool| Self::Rays {
            layer,
            rays: Rays::new(&map.grid, instrument.range),
            degrees: degrees.into_iter().map(|it| it.rem_euclid(360) as usize).collect(),
            is_cone,
        };
        Ok(match sensor {
            Sensor::Trail(Spot { layer: name, .. }) if !map.layers[layer].settings.directed => {
                return Err(format!(
                    "a trail sensor needs a layer with directed = true, and \"{name}\" is not one"
                ));
            }
            Sensor::Detector(_) | Sensor::Trail(_) => {
                let angle = f64::from(degrees[0].rem_euclid(360)).to_radians();
                Self::Spot { layer, offset: towards(angle) * instrument.range }
            }
            Sensor::Range(cone) => {
                let half = cone.aperture_degrees / 2;
                rays((degrees[0] - half..=degrees[0] + half).collect(), true)
            }
            Sensor::Locator(_) | Sensor::Superlocator(_) => rays(degrees, false),
            Sensor::Position(_) | Sensor::Home(_) => Self::Odometry,
            Sensor::State(state) => Self::StateKey(state.of),
            Sensor::Signals(_) => Self::Signals(Sectors::new(degrees.len())),
            Sensor::Inbox(_) => Self::Inbox,
        })
    }

    pub(crate) fn origin(&self, instrument: &SensorSpec) -> Origin {
        use replay::swarm::ReadingLayout::{Distance, Nearness};
        match self {
            Self::Rays { layer: GROUND, .. } if matches!(instrument.reads, Nearness | Distance) => {
                Origin::Scan
            }
            Self::Odometry => Origin::Odometry,
            Self::Signals(_) | Self::Inbox => Origin::Radio,
            _ => Origin::Other,
        }
    }
}
