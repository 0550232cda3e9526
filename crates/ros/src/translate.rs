//! Converts between a rover's numbers and messages. A round trip at a scale of 1 keeps every bit, since it is worked out in
//! `f64` and rounded back to `f32`.

use replay::swarm::IoSpec;
use swarm::{DVec2, Origin, Pose, RoverSpec, Scan};

use crate::message::{Dimension, FloatArray, Header, LaserScan, Odometry, Time, Twist};

/// `forward` and `turn` come first among the effectors.
pub(crate) const WHEELS: usize = 2;

/// One second, in nanoseconds.
const SECOND: i64 = 1_000_000_000;

impl Time {
    /// The time after `steps` steps of `timestep` seconds.
    pub(crate) fn of(steps: u32, timestep: f64) -> Self {
        Self::default().after(f64::from(steps) * timestep)
    }

    /// The time that is `seconds` later.
    pub(crate) fn after(self, seconds: f64) -> Self {
        let own = i64::from(self.sec) * SECOND + i64::from(self.nanosec);
        let nanoseconds = own + (seconds * SECOND as f64).round() as i64;
        Self { sec: nanoseconds.div_euclid(SECOND) as i32, nanosec: nanoseconds.rem_euclid(SECOND) as u32 }
    }
}

impl Twist {
    pub(crate) fn planar(forward: f64, turn: f64) -> Self {
        Self { linear: [forward, 0.0, 0.0], angular: [0.0, 0.0, turn] }
    }

    /// The twist that a rover's wheel commands ask for, where a cell is `scale` metres.
    pub(crate) fn of([forward, turn]: [f32; WHEELS], io_spec: &IoSpec, scale: f64) -> Self {
        Self::planar(f64::from(forward) * io_spec.speed * scale, f64::from(turn) * io_spec.turn_rate)
    }

    pub(crate) fn wheels(&self, io_spec: &IoSpec) -> Result<[f32; WHEELS], String> {
        let (forward, turn) = (self.linear[0], self.angular[2]);
        match forward.is_finite() && turn.is_finite() {
            true => Ok([forward / io_spec.speed, turn / io_spec.turn_rate].map(|it| it as f32)),
            false => Err("linear.x and angular.z must be finite".into()),
        }
    }
}

impl Odometry {
    pub(crate) fn of(stamp: Time, frame: &str, pose: Pose, twist: Twist) -> Self {
        let (sine, cosine) = libm::sincos(f64::from(pose.heading()) / 2.0);
        Self {
            header: Header { stamp, frame_id: "odom".into() },
            child_frame_id: frame.into(),
            position: pose.position.extend(0.0).into(),
            orientation: [0.0, 0.0, sine, cosine],
            twist,
            ..Self::default()
        }
    }

    /// The pose on a map whose cells are `scale` metres, and on which the odometry's origin is at `origin`.
    pub(crate) fn pose(&self, origin: DVec2, scale: f64) -> Result<Pose, String> {
        let ([x, y, _], [_, _, z, w]) = (self.position, self.orientation);
        // The part of the rotation that is about Z, however the robot leans.
        let (position, heading) = (origin + DVec2::new(x, y) / scale, 2.0 * libm::atan2(z, w));
        match position.is_finite() && heading.is_finite() {
            true => Ok(Pose::new(position, heading as f32)),
            false => Err("its pose must be finite".into()),
        }
    }
}

impl LaserScan {
    pub(crate) fn of(stamp: Time, frame: &str, scan: &Scan, range: f64, timestep: f64) -> Self {
        Self {
            header: Header { stamp, frame_id: frame.into() },
            angle_max: 359_f32.to_radians(),
            angle_increment: 1_f32.to_radians(),
            scan_time: timestep as f32,
            range_max: range as f32,
            ranges: scan.into(),
            ..Self::default()
        }
    }

    /// The ranges in cells of `scale` metres. A ray stands for the whole degrees that are within half a degree of it, or
    /// within half the way to the next ray. Each degree has the nearest of its rays' hits.
    pub(crate) fn scan(&self, scale: f64) -> Result<Scan, String> {
        let [first, step] = [self.angle_min, self.angle_increment].map(|it| f64::from(it).to_degrees());
        if !(first.abs() <= 720.0 && step.abs() <= 360.0) {
            return Err("angle_min and angle_increment must be angles in radians".into());
        }
        // With a little more for rounding, so that no degree falls between two rays.
        let (mut scan, reach) = ([f32::INFINITY; 360], step.abs().max(1.0) / 2.0 + 1e-3);
        for (ray, &range) in self.ranges.iter().enumerate() {
            let Some(metres) = self.hit(range) else { continue };
            let (bearing, distance) = (first + ray as f64 * step, (f64::from(metres) / scale) as f32);
            for degrees in (bearing - reach).ceil() as i64..=(bearing + reach).floor() as i64 {
                let nearest = &mut scan[degrees.rem_euclid(360) as usize];
                *nearest = nearest.min(distance);
            }
        }
        Ok(scan)
    }

    /// The distance of a ray's hit, if any. Negative infinity is something too near to measure. Many lasers give 0 for no
    /// echo.
    fn hit(&self, range: f32) -> Option<f32> {
        if range == f32::NEG_INFINITY {
            return Some(self.range_min.max(0.0));
        }
        (range > 0.0 && (self.range_min..=self.range_max).contains(&range)).then_some(range)
    }
}

impl FloatArray {
    pub(crate) fn plain(data: &[f32]) -> Self {
        Self::after(&[], data)
    }

    /// An array whose padding is the step's number, since it has no header. An `f32` holds the number of any step exactly.
    pub(crate) fn at(step: u32, data: &[f32]) -> Self {
        Self::after(&[step as f32], data)
    }

    fn after(padding: &[f32], data: &[f32]) -> Self {
        let size = data.len() as u32;
        let dim = vec![Dimension { label: String::new(), size, stride: size }];
        Self { dim, data_offset: padding.len() as u32, data: [padding, data].concat() }
    }

    pub(crate) fn step(&self) -> Option<u32> {
        self.data.first().filter(|_| self.data_offset > 0).map(|&it| it as u32)
    }

    /// The values after the padding, which must be `count` finite numbers.
    pub(crate) fn values(&self, count: usize) -> Result<Vec<f32>, String> {
        match self.data.get(self.data_offset as usize..).unwrap_or_default() {
            values if values.len() != count => {
                Err(format!("after data_offset it has {} numbers, and this rover has {count}", values.len()))
            }
            values if values.iter().any(|it| !it.is_finite()) => Err("its numbers must be finite".into()),
            values => Ok(values.into()),
        }
    }
}

/// The indices of those of a rover's readings that have this origin.
pub(crate) fn indices(spec: &RoverSpec, origin: Origin) -> Vec<usize> {
    spec.origins().filter(|it| it.1 == origin).flat_map(|it| it.0.places()).collect()
}

/// The origins of readings that have no standard message, and their topics.
pub(crate) const ARRAYS: [(Origin, &str); 2] = [(Origin::Radio, "signals"), (Origin::Other, "readings")];

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use base::Seed;

    use super::*;

    #[test]
    fn commands_and_headings_come_back_with_every_bit() {
        let io_spec = IoSpec { instruments: Vec::new(), effectors: Vec::new(), speed: 2.4, turn_rate: 1.7 };
        let mut stream = Seed::new(1).stream();
        let random = std::iter::repeat_with(|| stream.between(-1.0, 1.0)).take(10_000);
        for share in random.chain([-1.0, -0.0, 0.0, 1e-30, 1.0]) {
            let wheels = Twist::of([share, -share], &io_spec, 1.0).wheels(&io_spec).unwrap();
            assert_eq!(wheels.map(f32::to_bits), [share, -share].map(f32::to_bits));
            let pose = Pose::new(DVec2::new(0.1, 7.3), share * PI);
            let message = Odometry::of(Time::default(), "", pose, Twist::default());
            assert_eq!(message.pose(DVec2::ZERO, 1.0), Ok(pose));
        }
    }

    #[test]
    fn a_scan_comes_back_with_every_bit() {
        let scan =
            std::array::from_fn(|it| if it % 7 == 3 { f32::INFINITY } else { 20.0 / (1 + it % 11) as f32 });
        assert_eq!(LaserScan::of(Time::default(), "", &scan, 20.0, 0.1).scan(1.0), Ok(scan));
    }

    /// The degrees at which a foreign laser finds anything, and how far that is in cells of half a metre.
    fn hits(first: f32, step: f32, ranges: &[f32]) -> Vec<(usize, f32)> {
        let (angle_min, angle_increment, ranges) = (first.to_radians(), step.to_radians(), ranges.into());
        let laser = LaserScan { range_min: 0.25, range_max: 8.0, ..LaserScan::default() };
        let message = LaserScan { angle_min, angle_increment, ranges, ..laser };
        message.scan(0.5).unwrap().into_iter().enumerate().filter(|it| it.1.is_finite()).collect()
    }

    #[test]
    fn fine_rays_give_their_nearest_hit_and_coarse_ones_fill_their_gaps() {
        assert_eq!(hits(-1.25, 0.25, &[3.0, 1.0, 2.0]), [(359, 2.0)]);
        assert_eq!(
            hits(90.0, -3.0, &[1.0, 2.0]),
            [(86, 4.0), (87, 4.0), (88, 4.0), (89, 2.0), (90, 2.0), (91, 2.0)]
        );
    }

    #[test]
    fn a_range_that_is_no_measurement_is_no_hit_unless_it_is_too_near() {
        assert_eq!(hits(0.0, 1.0, &[0.0, 0.1, 9.0, f32::NAN, f32::INFINITY, f32::NEG_INFINITY]), [(5, 0.5)]);
    }
}
