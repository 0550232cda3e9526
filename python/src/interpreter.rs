//! A user's fitness functions, tasks and controllers, as the engine calls them. `_code.py` finds and checks them.

use std::any::Any;
use std::sync::{Arc, LazyLock};

use config::Kinds;
use environment::{
    Abort, Code, Controller, ControllerClass, FitnessCallback, Interpreter, Policy, TaskClass, TaskInstance,
    TaskStep,
};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use rigid::RigidScene;

use crate::errors::{UserError, refusal};
use crate::scene;

const IN_ARENA: &str = "only the arena has a Python task";

/// The built-in kinds, with the code of a `rabbitstew._code.Library`, if there is one.
pub(crate) fn kinds(library: Option<Py<PyAny>>) -> Kinds {
    // Their schemas take some time to make, and copies share them.
    static BUILT_IN: LazyLock<Kinds> = LazyLock::new(builtin::kinds);
    BUILT_IN.with_interpreter(library.map(interpreter))
}

pub(crate) fn interpreter(library: Py<PyAny>) -> Arc<dyn Interpreter> {
    Arc::new(Object(library))
}

/// Runs a user's code. An exception ends the command.
fn call<T>(work: impl FnOnce(Python) -> PyResult<T>) -> Result<T, Abort> {
    Python::attach(|py| work(py).map_err(|error| Abort::new(UserError::new(py, error))))
}

/// A library, a class of controller, or a controller that has been fitted to a body.
struct Object(Py<PyAny>);

impl Object {
    fn find<T>(
        &self,
        role: &str,
        code: Code,
        wrap: fn(Python, Py<PyAny>) -> PyResult<T>,
    ) -> Result<Option<T>, String> {
        let found = call(|py| {
            let found: Option<Py<PyAny>> =
                self.0.call_method1(py, role, (code.name, code.file))?.extract(py)?;
            found.map(|it| wrap(py, it)).transpose()
        });
        found.map_err(|error| error.to_string())
    }
}

impl Interpreter for Object {
    fn fitness(&self, code: Code) -> Result<Option<FitnessCallback>, String> {
        self.find("fitness", code, |_, function| -> PyResult<FitnessCallback> {
            Ok(Arc::new(move |data| call(|py| function.call1(py, (scene::fields(py, data)?,))?.extract(py))))
        })
    }

    fn task(&self, code: Code) -> Result<Option<Arc<dyn TaskClass>>, String> {
        self.find("task", code, |py, class| -> PyResult<Arc<dyn TaskClass>> {
            Ok(Arc::new(Task { names: class.getattr(py, "names")?.extract(py)?, class }))
        })
    }

    fn controller(&self, code: Code) -> Result<Option<Arc<dyn ControllerClass>>, String> {
        self.find("controller", code, |_, class| -> PyResult<Arc<dyn ControllerClass>> {
            Ok(Arc::new(Self(class)))
        })
    }
}

impl ControllerClass for Object {
    fn fitted(
        &self,
        sensors: &[String],
        effectors: &[String],
    ) -> Result<(Arc<dyn Controller>, usize), String> {
        let fitted = call(|py| {
            let controller = self.0.call1(py, (sensors, effectors))?;
            let size = controller.getattr(py, "size")?.extract(py)?;
            Ok((Arc::new(Self(controller)) as Arc<dyn Controller>, size))
        });
        fitted.map_err(|error| error.to_string())
    }
}

impl Controller for Object {
    fn start(&self, parameters: &[f32], seed: u32) -> Result<Policy, Abort> {
        let decide =
            call(|py| self.0.call_method1(py, "start", (PyArray1::from_slice(py, parameters), seed)))?;
        Ok(Box::new(move |seconds, sensors, effectors| {
            call(|py| {
                let commands = decide.bind(py).call1((seconds, PyArray1::from_slice(py, sensors)))?;
                effectors.copy_from_slice(commands.extract::<PyReadonlyArray1<f32>>()?.as_slice()?);
                Ok(())
            })
        }))
    }
}

struct Task {
    class: Py<PyAny>,
    names: [Vec<String>; 2],
}

/// A name, an x and a y, any z, and a turn in radians.
type Placement = (String, [f32; 2], Option<f32>, f32);

impl TaskClass for Task {
    fn names(&self) -> [Vec<String>; 2] {
        self.names.clone()
    }

    fn reset(&self, scene: &mut dyn Any, seed: u32) -> Result<Arc<dyn TaskInstance>, Abort> {
        let scene: &mut RigidScene = scene.downcast_mut().expect(IN_ARENA);
        call(|py| {
            let names = scene.body_names(0);
            let (bodies, arguments) = (names.len(), (&names, scene::points(scene), seed));
            let trial = self.class.call_method1(py, "start", arguments)?;
            let placements = trial.call_method1(py, "reset", (scene::moment(py, scene, bodies),))?;
            let blame = |why: String| refusal(format!("in the task's reset: {why}"));
            for (name, place, z, heading) in placements.extract::<Vec<Placement>>(py)? {
                scene.place(&name, place, z, heading).map_err(blame)?;
            }
            scene.finish_placing().map_err(blame)?;
            trial.call_method1(py, "begin", (scene::points(scene),))?;
            Ok(Arc::new(Trial { trial, bodies }) as Arc<dyn TaskInstance>)
        })
    }
}

struct Trial {
    trial: Py<PyAny>,
    bodies: usize,
}

impl TaskInstance for Trial {
    fn step(&self, scene: &dyn Any) -> Result<TaskStep, Abort> {
        call(|py| {
            let moment = scene::moment(py, scene.downcast_ref().expect(IN_ARENA), self.bodies);
            let (observations, reward, is_done, measures) =
                self.trial.call_method1(py, "step", (moment,))?.extract(py)?;
            Ok(TaskStep { observations, reward, is_done, measures })
        })
    }
}
