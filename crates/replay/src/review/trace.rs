//! A log as a table.

use super::{Log, Track};
use crate::soft::Deformation;

const COLUMNS: [&str; 10] = ["x", "y", "z", "qx", "qy", "qz", "qw", "sx", "sy", "sz"];

impl Log {
    /// Passes on a heading, and then a row for each frame. A row has the pose and scale of each object that moves, or for a
    /// soft body its points and commands. Y is up.
    pub fn trace(&self, write: &mut dyn FnMut(&[String])) {
        let moving: Vec<_> = self
            .contents()
            .filter(|(_, motion, soft)| soft.map_or(!motion.is_empty(), Deformation::moves))
            .collect();
        let names = moving.iter().flat_map(|(object, _, soft)| {
            let columns = soft.map_or(COLUMNS.map(String::from).into(), soft_columns);
            columns.into_iter().map(|column| format!("{}.{column}", object.name))
        });
        write(&std::iter::once("time".to_owned()).chain(names).collect::<Vec<_>>());
        for frame in 0..self.frames as u32 {
            let mut row = vec![(f64::from(frame) * self.head.time_step) as f32];
            for (object, motion, soft) in &moving {
                if let Some(Deformation { rows, .. }) = soft {
                    row.extend(&rows[(frame as usize).min(rows.len() - 1)]);
                    continue;
                }
                row.extend(held(&motion.t, frame).unwrap_or(object.translation()));
                row.extend(held(&motion.r, frame).unwrap_or(object.rotation()));
                row.extend(held(&motion.s, frame).unwrap_or(object.scale()));
            }
            write(&row.iter().map(f32::to_string).collect::<Vec<_>>());
        }
    }
}

fn soft_columns(body: &Deformation) -> Vec<String> {
    let points =
        (0..body.point_count).flat_map(|point| ["x", "y"].map(|axis| format!("point-{point}.{axis}")));
    let actuators = body.voxels.iter().enumerate().filter(|(_, voxel)| voxel.material.is_actuator());
    points.chain(actuators.map(|(index, _)| format!("voxel-{index}.command"))).collect()
}

fn held<const N: usize>(track: &Track<N>, frame: u32) -> Option<[f32; N]> {
    track.keys[..track.keys.partition_point(|key| key.0 <= frame)].last().map(|key| key.1)
}
