//! The keys of the body `voxels`.

use std::sync::Arc;

use base::{EncodingOf, Invalid, Registry};
use environment::{BodyKind, BuildContext, ModularBody, RobotEncoding};
use genome::cppn::CppnSettings;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::encoding::{Canvas, Direct};
use super::wiring::Control;
use super::{Senses, VoxelBody};
use crate::grid::LONGEST_ROBOT;
use crate::tasks::TASKS;
use crate::{Grid, SoftSimulator};

/// Adds the body `voxels` to a registry.
pub fn with_voxels(kinds: Registry<dyn BodyKind>) -> Registry<dyn BodyKind> {
    kinds.with("voxels", |settings: Voxels| Ok(Box::new(settings)))
}

/// A [soft robot](soft.md#bodies) for the world `evogym`. It is the `grid` that is given, or the robot at `path`, or else it
/// evolves by its `encoding`.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Voxels {
    /// Rows of codes, from the top: 0 empty, 1 rigid, 2 soft, 3 horizontal actuator, 4 vertical actuator, 5 fixed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Vec<Vec<i64>>", length(max = LONGEST_ROBOT))]
    grid: Option<Vec<Vec<i64>>>,
    /// The pairs of the `grid`'s cells that are joined, by their numbers from 0 along each row in turn. By default all
    /// neighbours are.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Vec<[usize; 2]>")]
    connections: Option<Vec<[usize; 2]>>,
    /// The path of one of Evolution Gym's robots, as `.npz` or as a JSON world of one object, relative to the study file.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    path: String,
    #[serde(flatten)]
    evolving: Evolving,
    /// How many copies of the brain the body has.
    control: Control,
    /// The frequency of a sine and a cosine that the brain also reads, in Hz. With 0 there are none, as in Evolution Gym.
    #[schemars(range(min = 0.0, max = 50.0))]
    clock: f64,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Evolving {
    /// The genes from which the body grows.
    encoding: BodyEncoding,
    /// The width and the height of the grid in which the body evolves.
    #[schemars(inner(range(min = 1, max = LONGEST_ROBOT)))]
    size: [usize; 2],
    /// A body with fewer voxels than this is rejected.
    #[schemars(range(min = 1, max = 1024))]
    least_voxels: usize,
    #[serde(flatten)]
    cppn: CppnSettings,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum BodyEncoding {
    /// The genes are the cells themselves.
    Direct,
    /// A CPPN says what goes in each cell.
    Cppn,
}

impl Default for Evolving {
    fn default() -> Self {
        Self { encoding: BodyEncoding::Direct, size: [5, 5], least_voxels: 1, cppn: CppnSettings::default() }
    }
}

impl Default for Voxels {
    fn default() -> Self {
        let (path, evolving) = (String::new(), Evolving::default());
        Self { grid: None, connections: None, path, evolving, control: Control::Central, clock: 0.0 }
    }
}

impl Evolving {
    fn grids(&self) -> Result<Arc<dyn EncodingOf<Grid>>, Invalid> {
        let Self { size: size @ [width, height], least_voxels, .. } = *self;
        if least_voxels > width * height {
            let message =
                format!("least_voxels ({least_voxels}) is more than a grid of {width} by {height} holds");
            return Err(Invalid::at("least_voxels", message));
        }
        let canvas = Canvas { size, least_voxels };
        match self.encoding {
            BodyEncoding::Cppn => Ok(Arc::new(canvas.cppn(&self.cppn))),
            BodyEncoding::Direct if self.cppn == CppnSettings::default() => Ok(Arc::new(Direct(canvas))),
            BodyEncoding::Direct => {
                Err(Invalid::at("activations", "activations has no effect unless encoding is \"cppn\""))
            }
        }
    }
}

impl Voxels {
    /// The body, unless it is to evolve.
    fn fixed_grid(&self, context: BuildContext) -> Result<Option<Grid>, Invalid> {
        let (grid, key) = match (&self.grid, &*self.path) {
            (None, _) if self.connections.is_some() => {
                return Err(Invalid::at("connections", "connections has no effect without a grid"));
            }
            (None, "") => return Ok(None),
            (Some(rows), "") => {
                let codes = |row: &Vec<i64>| Vec::from_iter(row.iter().map(|&it| it as f64));
                (Grid::from_codes(&Vec::from_iter(rows.iter().map(codes))), "grid")
            }
            (None, path) => {
                let grid = context.files.and_then(|it| it.get::<Grid>(path)).cloned();
                (grid.ok_or("this file is not a soft robot; use kind = \"file\"".into()), "path")
            }
            (Some(_), _) => (Err("a body has a grid or a path, and not both".into()), "grid"),
        };
        if let Some(idle) = base::changed_key(&self.evolving) {
            let message = format!("{idle} has no effect, since a body that has a {key} does not evolve");
            return Err(Invalid::at(&idle, message));
        }
        let mut grid = grid.map_err(|why| Invalid::at(key, why))?;
        if let Some(pairs) = &self.connections {
            grid = grid.joined_only(pairs).map_err(|why| Invalid::at("connections", why))?;
        }
        grid.check_robot().map_err(|why| Invalid::at(key, why))?;
        Ok(Some(grid))
    }
}

impl BodyKind for Voxels {
    fn encoding(&self, context: BuildContext) -> Result<RobotEncoding, Invalid> {
        let (within, control) = (|fault: Invalid| fault.within("body"), self.control);
        let simulator = context.world.and_then(|it| it.simulator::<SoftSimulator>());
        let senses = Senses {
            observation: simulator.map_or(TASKS[0].observation, SoftSimulator::observation),
            has_voxel_readings: control == Control::Distributed,
            clock: self.clock,
        };
        let assemble = move |grid: Grid| {
            let body = VoxelBody::new(grid, senses);
            ModularBody { modules: control.modules(&body), body }
        };
        match self.fixed_grid(context).map_err(within)? {
            Some(grid) if control == Control::Central => {
                RobotEncoding::fixed(VoxelBody::new(grid, senses), context)
            }
            Some(grid) => {
                let copies = control.copies(&senses, [grid.width(), grid.height()]);
                RobotEncoding::fixed_modular(assemble(grid), copies, context)
            }
            None => {
                let fits = simulator.map_or(Ok(()), |it| it.check_room(self.evolving.size));
                fits.map_err(|why| within(Invalid::at("size", why)))?;
                let copies = control.copies(&senses, self.evolving.size);
                RobotEncoding::evolving(self.evolving.grids().map_err(within)?, assemble, copies, context)
            }
        }
    }
}
