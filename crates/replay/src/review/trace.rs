//! A log as a table.

use super::{Log, Track};

const COLUMNS: [&str; 10] = ["x", "y", "z", "qx", "qy", "qz", "qw", "sx", "sy", "sz"];

impl Log {
    /// Passes on a heading, and then a row for each frame with the pose and scale of each object that moves. Y is up.
    pub fn trace(&self, write: &mut dyn FnMut(&[String])) {
        let moving: Vec<_> =
            self.head.objects.iter().zip(&self.motions).filter(|(_, it)| !it.is_empty()).collect();
        let names =
            moving.iter().flat_map(|(object, _)| COLUMNS.map(|column| format!("{}.{column}", object.name)));
        write(&std::iter::once("time".to_owned()).chain(names).collect::<Vec<_>>());
        for frame in 0..self.frames as u32 {
            let mut row = vec![(f64::from(frame) * self.head.time_step) as f32];
            for (object, motion) in &moving {
                row.extend(held(&motion.t, frame).unwrap_or(object.translation()));
                row.extend(held(&motion.r, frame).unwrap_or(object.rotation()));
                row.extend(held(&motion.s, frame).unwrap_or(object.scale()));
            }
            write(&row.iter().map(f32::to_string).collect::<Vec<_>>());
        }
    }
}

fn held<const N: usize>(track: &Track<N>, frame: u32) -> Option<[f32; N]> {
    track.keys[..track.keys.partition_point(|key| key.0 <= frame)].last().map(|key| key.1)
}
