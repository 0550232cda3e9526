//! Where the camera stands, and what it sees.

use glam::{Vec2, Vec3A, vec3a};

use crate::View;

/// The tangent of half the angle from the top of the picture to the bottom, which is 35°.
const SLOPE: f32 = 0.3153;

/// A sphere that holds something.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ball {
    pub centre: Vec3A,
    pub radius: f32,
}

/// What the camera looks at, and from how far.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shot {
    pub(super) target: Vec3A,
    pub(super) distance: f32,
    /// About the radius of a robot, which sets the size of the ground's squares and the water's motes.
    pub(super) scale: f32,
    /// The camera's right, down and forward axes.
    axes: [Vec3A; 3],
}

/// The unit vector at an azimuth about Y, from Z towards X, and at an elevation above the horizon.
pub(super) fn towards(azimuth: f32, elevation: f32) -> Vec3A {
    let ((sine, cosine), (rise, run)) = (libm::sincosf(azimuth), libm::sincosf(elevation));
    vec3a(sine * run, rise, cosine * run)
}

/// The right, down and forward axes of a camera that stands in a direction from its target.
pub(super) fn axes(azimuth: f32, elevation: f32) -> [Vec3A; 3] {
    let (right, forward) =
        (towards(azimuth + std::f32::consts::FRAC_PI_2, 0.0), -towards(azimuth, elevation));
    [right, forward.cross(right), forward]
}

impl Shot {
    /// The nearest shot that has all of some balls in view, and then zoomed. There must be at least one ball.
    pub(super) fn fitting(balls: &[Ball], scale: f32, axes: [Vec3A; 3], view: &View) -> Self {
        let [right, down, forward] = axes;
        // A ball at (x, z) is between the two edges of slope s if |x − eye.x| + r √(1 + s²) ≤ s (z − eye.z). So the
        // eye is where the tightest such edges from either side meet.
        let eye_along = |axis: Vec3A, slope: f32| {
            let overhang = |side: f32| {
                let of = |it: &Ball| {
                    it.centre.dot(side * axis - slope * forward) + it.radius * (1.0 + slope * slope).sqrt()
                };
                balls.iter().map(of).fold(f32::MIN, f32::max)
            };
            let (high, low) = (overhang(1.0), -overhang(-1.0));
            ((high + low) / 2.0, (low - high) / (2.0 * slope))
        };
        let (x, for_width) = eye_along(right, SLOPE * view.size[0] as f32 / view.size[1] as f32);
        let (y, for_height) = eye_along(down, SLOPE);
        let depths = balls.iter().map(|it| it.centre.dot(forward));
        let z = (depths.clone().fold(f32::MAX, f32::min) + depths.fold(f32::MIN, f32::max)) / 2.0;
        let distance = (z - for_width.min(for_height)) / view.zoom;
        Self { target: x * right + y * down + z * forward, distance, scale, axes }
    }
}

/// Steadies the shots of a trial whose future is not known.
#[derive(Default)]
pub(crate) struct Tracker {
    last: Option<(Shot, f64)>,
}

impl Tracker {
    /// The time constants in seconds with which the camera follows, backs away, and closes in. Closing in is slow,
    /// or the picture would pulse with a gait.
    const LAGS: [f64; 3] = [0.3, 0.2, 4.0];
    /// How much further off the camera stands than a still picture needs, to leave room for its lag.
    const ROOM: f32 = 1.25;
    /// The furthest that the target lags, in distances of the camera. The room above allows for it.
    const LEASH: f32 = 0.07;

    /// The steadied shot at a time in seconds, given the shot that fits that moment alone.
    pub(crate) fn follow(&mut self, wanted: Shot, time: f64) -> Shot {
        let mut shot = Shot { distance: Self::ROOM * wanted.distance, ..wanted };
        if let Some((last, then)) = self.last {
            if time <= then {
                return last;
            }
            let [following, backing, closing] = Self::LAGS.map(|lag| libm::exp((then - time) / lag) as f32);
            let kept = if shot.distance > last.distance { backing } else { closing };
            shot.distance += kept * (last.distance - shot.distance);
            shot.target += soft_clamp(following * (last.target - shot.target), Self::LEASH * shot.distance);
            shot.scale = last.scale;
        }
        self.last = Some((shot, time));
        shot
    }
}

/// Shortens a vector smoothly to less than `most`, and hardly changes one that is much shorter.
pub(super) fn soft_clamp(vector: Vec3A, most: f32) -> Vec3A {
    let share = vector.length() / most;
    if share > 1e-6 { vector * (libm::tanhf(share) / share) } else { vector }
}

/// A pinhole camera. A *point* of its picture is in pixels from the top left corner. The *nearness* of a place is 1 over
/// its depth, which over any plane is a linear function of the point.
pub(super) struct Camera {
    pub shot: Shot,
    pub eye: Vec3A,
    pub size: Vec2,
    pub forward: Vec3A,
    /// The focal length, in pixels.
    pub focal: f32,
    /// The ray through the point (x, y) is x times the first of these, plus y times the second, plus the third.
    rays: [Vec3A; 3],
    /// The inverse of `rays`, by rows.
    projection: [Vec3A; 3],
}

impl Camera {
    pub(super) fn new(shot: Shot, view: &View) -> Self {
        let [right, down, forward] = shot.axes;
        let size = Vec2::from(view.size.map(|side| side as f32));
        let (middle, focal) = (size / 2.0, size.y / 2.0 / SLOPE);
        Self {
            shot,
            eye: shot.target - shot.distance * forward,
            size,
            forward,
            focal,
            rays: [right / focal, down / focal, forward - (middle.x * right + middle.y * down) / focal],
            projection: [focal * right + middle.x * forward, focal * down + middle.y * forward, forward],
        }
    }

    /// A place in homogeneous coordinates: the x and y of its point, each times its depth, and then its depth.
    #[inline]
    pub(super) fn project(&self, place: Vec3A) -> Vec3A {
        Vec3A::from(self.projection.map(|row| row.dot(place - self.eye)))
    }

    /// The way from the eye through a point, to a depth of 1.
    #[inline]
    pub(super) fn ray(&self, point: Vec2) -> Vec3A {
        point.x * self.rays[0] + point.y * self.rays[1] + self.rays[2]
    }

    /// The coefficients of x, y and 1 in the nearness of the plane y = 0, unless the eye is under that plane.
    pub(super) fn floor(&self) -> Option<Vec3A> {
        (self.eye.y > 0.0).then(|| Vec3A::from(self.rays.map(|it| it.y)) / -self.eye.y)
    }

    /// How far one pixel reaches along X and Z on a plane. The `plane` is the coefficients of its nearness, and the pixel
    /// sees it along `ray` at `depth`.
    #[inline]
    pub(super) fn footprint(&self, plane: Vec3A, ray: Vec3A, depth: f32) -> Vec3A {
        ((self.rays[0] - ray * (plane.x * depth)).abs() + (self.rays[1] - ray * (plane.y * depth)).abs())
            * depth
    }

    /// Whether any of a ball may be seen between two points, which are opposite corners.
    pub(super) fn sees(&self, ball: Ball, from: Vec2, to: Vec2) -> bool {
        let [x, y, depth] = self.projection;
        let inwards = [x - from.x * depth, to.x * depth - x, y - from.y * depth, to.y * depth - y];
        inwards.iter().all(|normal| normal.dot(ball.centre - self.eye) >= -ball.radius * normal.length())
    }
}
