//! Draws a swarm from above: the floor, the layers of its map, and the rovers.

mod grid;
mod layer;
mod rover;

use std::f32::consts::{PI, TAU};

use glam::{Vec2, vec2};
use replay::review::Scene;
use replay::swarm::{Holds, RoverState, SwarmPlayback};

use self::grid::{Grid, Placement};
use crate::color::{self, Theme, hex};
use crate::{Image, View};

/// Okabe and Ito's six colours, and then some of Tol's. A rover's colour tells its group and its role.
const ROVER_COLORS: [u32; 10] =
    [0x0a84d6, 0xe69f00, 0x009e73, 0xcc79a7, 0xd55e00, 0x56b4e9, 0x999933, 0xaa4499, 0x7766dd, 0xee3377];
/// Role 0, and the eight others that an effector can show.
const ROLES: usize = 9;
/// Half a rover's length, in metres.
const RADIUS: f32 = 0.45;
/// Where there is room, rovers are drawn larger than life, up to this radius as a share of the picture's shorter side.
const LEGIBLE: f32 = 1.0 / 75.0;
/// The share of the picture that the whole map fills.
const FILL: f32 = 0.96;

pub(crate) struct Map {
    swarm: SwarmPlayback,
    scene: Scene,
    /// The index among the rovers' colours of each group's first role.
    first_colors: Vec<usize>,
    /// The side of the square that each rover would have to itself, in metres.
    spacing: f32,
}

impl Map {
    pub(crate) fn new(mut swarm: SwarmPlayback, scene: Scene) -> Self {
        // Colours are on top, since they tell one wall or heap from another.
        let order = [Holds::Trails, Holds::Amounts, Holds::Walls, Holds::Colours];
        swarm.layers.sort_by_key(|layer| order.iter().position(|&it| it == layer.holds));
        let take = |taken: &mut usize, roles: &Option<usize>| {
            let count = roles.map_or(1, |named| if named == 0 { ROLES } else { named });
            Some(std::mem::replace(taken, *taken + count))
        };
        let area = swarm.size[0] as f32 * swarm.size[1] as f32;
        Self {
            first_colors: swarm.named_roles.iter().scan(0, take).collect(),
            spacing: (area / swarm.most_rovers().max(1) as f32).sqrt(),
            swarm,
            scene,
        }
    }

    fn size(&self) -> Vec2 {
        Vec2::from(self.swarm.size.map(|side| side as f32))
    }

    pub(crate) fn draw(&self, frame: f64, view: &View) -> Image {
        let (theme, sides) =
            (Theme::of(&self.scene, view.is_dark), Vec2::from(view.size.map(|it| it as f32)));
        let scale = FILL * view.zoom * (sides / self.size()).min_element();
        let placement = Placement { origin: (sides + vec2(-scale, scale) * self.size()) / 2.0, scale };
        let (mut image, ink) = (Image::filled(view.size, theme.background), color::ink_on(theme.background));

        let ([width, height], fence) =
            (self.size().to_array(), (sides.min_element() / 360.0).max(1.0) / scale);
        if !self.swarm.is_torus {
            placement.fill(
                &mut image,
                [-fence, -fence],
                [width + fence, height + fence],
                ink.lerp(theme.ground, 0.3),
            );
        }
        placement.fill(&mut image, [0.0; 2], [width, height], theme.ground);
        for layer in &self.swarm.layers {
            if let Some((_, peak, bytes)) = layer.pictures.iter().rfind(|it| f64::from(it.0) <= frame) {
                let paints = layer::paints(layer, *peak, color::is_light(theme.background));
                let (cell, columns) = (layer.cell as f32, layer.columns);
                let grid =
                    Grid { corner: Vec2::ZERO, end: self.size(), cell, columns, bytes, paints: &paints };
                placement.paint(&mut image, &grid);
            }
        }
        let radius = (RADIUS * scale).max((0.36 * self.spacing * scale).min(LEGIBLE * sides.min_element()));
        for rover in self.rovers(frame) {
            let point =
                placement.origin + vec2(scale, -scale) * Vec2::from(rover.position.map(|it| it as f32));
            let number = self.first_colors[usize::from(rover.group)] + usize::from(rover.role);
            rover::draw(
                &mut image,
                &rover,
                point,
                radius,
                [hex(ROVER_COLORS[number % ROVER_COLORS.len()]), ink],
            );
        }
        image
    }

    /// The rovers at a moment. Between two frames, each goes the short way round a torus and turns the short way.
    fn rovers(&self, frame: f64) -> impl Iterator<Item = RoverState> {
        let (share, mut later) = (frame.fract(), self.swarm.rovers(frame as usize + 1).peekable());
        self.swarm.rovers(frame as usize).map(move |mut rover| {
            if let Some(next) = later.next_if(|it| it.id == rover.id) {
                for (axis, side) in self.swarm.size.map(f64::from).into_iter().enumerate() {
                    let step = next.position[axis] - rover.position[axis];
                    let laps = if self.swarm.is_torus { (step / side).round() } else { 0.0 };
                    rover.position[axis] =
                        (rover.position[axis] + share * (step - laps * side)).rem_euclid(side);
                }
                rover.heading += share as f32 * ((next.heading - rover.heading + PI).rem_euclid(TAU) - PI);
            }
            rover
        })
    }
}
