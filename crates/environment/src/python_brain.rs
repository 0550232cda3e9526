//! The kind of brain that is a user's Python class.

use std::sync::{Arc, OnceLock};

use base::{Abort, Invalid, Stream};
use brain::{Brain, BrainEncoding, BrainKind, Ports, scramble_weights};
use genome::GenomeKind;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Code, Controller, ControllerClass, Files, Interpreter, Policy};

const MOST_PARAMETERS: usize = 100_000;

/// [A controller of your own](own-code.md#a-controller), written in Python, with a vector of parameters that evolves.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PythonBrain {
    /// The Python file that has the controller, by its path relative to the study file. The results folder keeps a copy.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    path: Option<String>,
    /// The name of the controller's class.
    #[serde(skip_serializing_if = "String::is_empty")]
    controller: String,
    /// The typical size of each parameter in the first generation. Parameters may grow by mutation.
    #[schemars(range(min = 0.001, max = 1000.0))]
    spread: f64,
    /// The number of parameters. The class decides it, and the study records it here.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "usize", range(min = 1, max = MOST_PARAMETERS))]
    parameters: Option<usize>,
    /// Once it has been looked for: the class, or else why it is not at hand.
    #[serde(skip)]
    class: Option<Result<Arc<dyn ControllerClass>, String>>,
    /// The number of parameters, once the class has been fitted to a body.
    #[serde(skip)]
    fitted_size: OnceLock<usize>,
}

impl Default for PythonBrain {
    fn default() -> Self {
        let (controller, fitted_size) = (String::new(), OnceLock::new());
        Self { path: None, controller, spread: 1.0, parameters: None, class: None, fitted_size }
    }
}

impl PythonBrain {
    /// Looks for the controller's class. This must come before the brain is fitted to a body.
    pub fn load(&mut self, files: &Files, interpreter: Option<&dyn Interpreter>) -> Result<(), Invalid> {
        if self.controller.is_empty() {
            return Err(Invalid::new("a \"python\" brain needs the key \"controller\""));
        }
        let code = Code::new(&self.controller, "path", self.path.as_deref(), files)?;
        let class = interpreter
            .map_or(Ok(None), |it| it.controller(code))
            .map_err(|why| Invalid::at("controller", why))?;
        self.class = Some(class.ok_or_else(|| format!("the brain is {}", code.absence("controller"))));
        Ok(())
    }

    /// The number of parameters, once the brain has been fitted to a body.
    pub fn parameters(&self) -> Option<usize> {
        self.fitted_size.get().copied()
    }
}

impl BrainKind for PythonBrain {
    fn encoding(&self, ports: Ports, genome: &GenomeKind) -> Result<BrainEncoding, Invalid> {
        let numbered = |noun: &str, count| Vec::from_iter((0..count).map(|index| format!("{noun}.{index}")));
        self.named_encoding(
            &numbered("sensor", ports.sensors),
            &numbered("effector", ports.effectors),
            genome,
        )
    }

    fn named_encoding(
        &self,
        sensors: &[String],
        effectors: &[String],
        genome: &GenomeKind,
    ) -> Result<BrainEncoding, Invalid> {
        let refusal = |why: &str| Invalid::at("controller", why).within("brain");
        let (controller, size) = match (&self.class, self.parameters) {
            (Some(Ok(class)), _) => {
                class.fitted(sensors, effectors).map(|it| (Ok(it.0), it.1)).map_err(|it| refusal(&it))?
            }
            (Some(Err(absence)), Some(size)) => (Err(Abort::new(absence.clone())), size),
            (Some(Err(absence)), None) => return Err(refusal(absence)),
            (None, _) => return Err(refusal("only a population's robots can have a Python controller")),
        };
        if !(1..=MOST_PARAMETERS).contains(&size) {
            return Err(refusal(&format!(
                "a controller has 1 to {MOST_PARAMETERS} parameters, and this has {size}"
            )));
        }
        self.fitted_size.get_or_init(|| size);
        let spread = self.spread as f32;
        let read = move |genes: &mut genome::Genes| -> Box<dyn Brain> {
            // Each is a unit of its own, so that crossover may cut anywhere.
            let parameter = |_| {
                genes.begin_unit();
                genes.weight(spread)
            };
            let (controller, parameters) = (controller.clone(), (0..size).map(parameter).collect());
            Box::new(Running {
                controller,
                parameters,
                error: Arc::default(),
                seed: 0,
                decisions: 0,
                policy: None,
            })
        };
        Ok(genome.encoding(Box::new(read), |_| 0))
    }
}

struct Running {
    controller: Result<Arc<dyn Controller>, Abort>,
    parameters: Vec<f32>,
    /// The first error of this brain or of any duplicate. After it, no more code is run.
    error: Arc<OnceLock<Abort>>,
    seed: u32,
    decisions: u32,
    /// The instance, from the first decision on.
    policy: Option<Policy>,
}

impl Running {
    fn decide(&mut self, period: f32, sensors: &[f32], effectors: &mut [f32]) -> Result<(), Abort> {
        let policy = match &mut self.policy {
            Some(policy) => policy,
            none => none.insert(self.controller.clone()?.start(&self.parameters, self.seed)?),
        };
        // Rounded, since the period is of single precision.
        let seconds = f64::from(self.decisions) * (f64::from(period) * 1e6).round() / 1e6;
        self.decisions += 1;
        policy(seconds, sensors, effectors)
    }
}

impl Brain for Running {
    fn think(&mut self, period: f32, sensors: &[f32], effectors: &mut [f32]) {
        if self.error.get().is_none()
            && let Err(error) = self.decide(period, sensors, effectors)
        {
            self.error.get_or_init(|| error);
        }
    }

    /// An instance's memory cannot be copied, so the copy starts afresh.
    fn duplicate(&self) -> Box<dyn Brain> {
        let (controller, parameters, error) =
            (self.controller.clone(), self.parameters.clone(), self.error.clone());
        Box::new(Self { controller, parameters, error, seed: self.seed, decisions: 0, policy: None })
    }

    fn begin(&mut self, mut stream: Stream) {
        self.seed = stream.bits();
    }

    fn scramble(&mut self, stream: &mut Stream) -> bool {
        scramble_weights(&mut self.parameters, stream)
    }

    fn is_program(&self) -> bool {
        true
    }

    fn error(&self) -> Option<Abort> {
        self.error.get().cloned()
    }
}
