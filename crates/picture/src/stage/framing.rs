//! Works out what the camera should keep in view: the robots, and the targets and loose objects near them.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use glam::{BVec3A, Vec3A, Vec3Swizzles};
use replay::review::{Ground, Log};

use super::camera::{Ball, soft_clamp};
use super::shape::Shape;
use crate::color::smoothstep;

/// How many moments are looked at to find the room that something takes.
const MOMENTS: usize = 64;
/// The seconds before and after the present over which a path is smoothed, and over which an object is taken into view.
const SMOOTHING: f64 = 0.6;
const EASING: f64 = 1.5;
/// The moments on each side of the present that such a mean uses.
const TAPS: i32 = 12;
/// Of a body with many parts, this many are enough to find its middle.
const MOST_PARTS: usize = 12;
/// The room around a subject, as shares of its own radius and of its largest part's. The second keeps a compact body,
/// such as a ball, from filling the picture.
const MARGINS: [f32; 2] = [0.04, 0.35];
/// A soft robot's task lies in the terrain about it. So the camera sees this many times as far, and aims above the robot
/// by this share of its reach, since nothing is under the terrain.
const SOFT_ROOM: f32 = 1.35;
const SOFT_LIFT: f32 = 0.35;
/// The gaps from a robot, in its radii, between which the camera lets go of a target, and of another loose object.
const TARGET_GAPS: [f32; 2] = [8.0, 16.0];
const OBJECT_GAPS: [f32; 2] = [2.0, 6.0];
/// Whatever is this many times as large as a robot is scenery.
pub(super) const SCENERY: f32 = 8.0;
/// A scene that grows this many times over from one moment to the next has blown up.
const BLOW_UP: f32 = 10.0;

/// Some shapes that the camera follows together.
pub(super) struct Subject<'a> {
    log: &'a Log,
    shapes: Vec<Shape<'a>>,
    /// How far the shapes reach from their own centre.
    radius: f32,
    /// How far the camera must see from their smoothed path.
    reach: f32,
}

impl<'a> Subject<'a> {
    fn new(log: &'a Log, shapes: Vec<Shape<'a>>, moments: &[f64]) -> Self {
        let mut subject = Self { log, shapes, radius: 0.0, reach: 0.0 };
        let furthest = |subject: &Self, middle: fn(&Self, f64) -> Vec3A| {
            let reaches = moments.iter().flat_map(|&frame| {
                let middle = middle(subject, frame);
                balls(&subject.shapes, frame).map(move |it| it.centre.distance(middle) + it.radius)
            });
            reaches.fold(0.0, f32::max)
        };
        subject.radius = furthest(&subject, Self::centre);
        let largest = balls(&subject.shapes, 0.0).map(|it| it.radius).fold(0.0, f32::max);
        subject.reach =
            furthest(&subject, Self::smoothed) + MARGINS[0] * subject.radius + MARGINS[1] * largest;
        subject
    }

    pub(super) fn color(&self) -> Vec3A {
        self.shapes[0].color
    }

    /// The centre of mass, if the log has it, or else the mean of some parts.
    pub(super) fn centre(&self, frame: f64) -> Vec3A {
        let of_mass = self.shapes[0].part.contestant.and_then(|robot| self.log.centre(robot, frame));
        of_mass.map(Vec3A::from).unwrap_or_else(|| {
            let some = self.shapes.iter().step_by(self.shapes.len().div_ceil(MOST_PARTS));
            some.clone().map(|it| it.posed(frame).bounds.centre).sum::<Vec3A>() / some.len() as f32
        })
    }

    /// A mean with Hann's weights. It takes out the bob of a gait, and looks as far ahead as back, so it never lags.
    fn smoothed(&self, frame: f64) -> Vec3A {
        let (present, last) = (self.centre(frame), (self.log.frames() - 1) as f64);
        let window = (SMOOTHING / self.log.time_step()).max(2.0).min(last);
        let weighted = |(share, weight): (f64, f32)| {
            let then = frame + share * window;
            // Past either end the path is continued by its mirror image, which keeps a steady motion steady.
            let place = match then.clamp(0.0, last) {
                end if end == then => self.centre(then),
                end => 2.0 * self.centre(end) - self.centre(2.0 * end - then),
            };
            (place - present) * weight
        };
        // However wild the motion, the subject stays in the picture.
        present + soft_clamp(hann().map(weighted).sum(), self.radius)
    }

    /// Whether it is a soft robot, and not one that is shown by itself in empty space.
    fn is_on_soft_terrain(&self) -> bool {
        let part = &self.shapes[0].part;
        part.soft.is_some()
            && part.contestant.is_some()
            && !matches!(self.log.scene().ground, Some(Ground::None))
    }

    fn ball(&self, frame: f64) -> Ball {
        let (room, lift) = if self.is_on_soft_terrain() { (SOFT_ROOM, SOFT_LIFT) } else { (1.0, 0.0) };
        Ball { centre: self.smoothed(frame) + lift * self.reach * Vec3A::Y, radius: room * self.reach }
    }
}

/// What to show of a log.
pub(super) struct Framing<'a> {
    pub robots: Vec<Subject<'a>>,
    /// The targets and the loose objects.
    objects: Vec<Subject<'a>>,
    /// What to show if there is no robot to follow.
    whole: Vec<Ball>,
    /// About the radius of a robot.
    pub scale: f32,
    /// Whether something that moves has its middle at or below y = 0, so that the ground had better not hide it.
    pub is_sunken: bool,
}

impl<'a> Framing<'a> {
    pub(super) fn new(log: &'a Log, shapes: &[Shape<'a>]) -> Self {
        let movers: Vec<Shape> = shapes.iter().filter(|it| it.part.moves()).cloned().collect();
        let moments = sound_moments(&movers, log.frames());
        let mut bodies: BTreeMap<usize, Vec<Shape>> = BTreeMap::new();
        for (robot, shape) in shapes.iter().filter_map(|it| Some((it.part.contestant?, it))) {
            bodies.entry(robot).or_default().push(shape.clone());
        }
        let mut robots: Vec<_> = bodies.into_values().map(|body| Subject::new(log, body, &moments)).collect();
        robots.retain(|it| it.reach.is_normal());

        let mut objects = Vec::new();
        if robots.is_empty() {
            robots.extend(traveller(log, &movers, &moments));
        } else {
            let is_loose = |Shape { part, .. }: &&Shape| {
                let is_free = part.soft.map_or(part.moves(), |body| !body.is_anchored());
                part.contestant.is_none() && (part.is_target || is_free)
            };
            let subject = |shape: &Shape<'a>| Subject::new(log, vec![shape.clone()], &moments[..1]);
            objects.extend(shapes.iter().filter(is_loose).map(subject));
        }
        let [low, high] = whole_box(shapes, &movers, &moments);
        let corner = |bits: u8| {
            let is_high = BVec3A::from_array([1, 2, 4].map(|bit| bits & bit != 0));
            Ball { centre: Vec3A::select(is_high, high, low), radius: 0.03 * low.distance(high) }
        };
        let scale = robots.iter().map(|it| it.radius).reduce(f32::max).unwrap_or(low.distance(high) / 4.0);
        objects.retain(|it| it.radius < SCENERY * scale);
        let is_sunken = moments.iter().any(|&frame| balls(&movers, frame).any(|it| it.centre.y <= 0.0));
        Self { robots, objects, whole: (0..8).map(corner).collect(), scale, is_sunken }
    }

    /// What must be in view at a moment.
    pub(super) fn balls(&self, frame: f64) -> Vec<Ball> {
        let robots: Vec<Ball> = self.robots.iter().map(|robot| robot.ball(frame)).collect();
        let near = self.objects.iter().filter_map(|object| {
            let (hold, ball) = (self.hold(object, frame), object.ball(frame));
            let gap = |robot: &Ball| robot.centre.distance(ball.centre) / robot.radius;
            let robot = robots.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
            // As an object falls behind, its ball shrinks into the robot's, so the camera never jumps.
            let radius = hold * (ball.radius + 0.3 * robot.radius);
            Some(Ball { centre: robot.centre.lerp(ball.centre, hold), radius })
        });
        if robots.is_empty() { self.whole.clone() } else { near.chain(robots.iter().copied()).collect() }
    }

    /// How firmly the camera holds an object in view, from 0 to 1. It changes slowly, however fast a robot comes or goes.
    fn hold(&self, object: &Subject, frame: f64) -> f32 {
        // Seen from the side, a far target would leave the robot a speck.
        let is_sought = object.shapes[0].part.is_target && !object.log.has_soft_bodies();
        let [near, far] = if is_sought { TARGET_GAPS } else { OBJECT_GAPS };
        let (window, last) = (EASING / object.log.time_step(), (object.log.frames() - 1) as f64);
        let weighted = |(share, weight): (f64, f32)| {
            let then = (frame + share * window).clamp(0.0, last);
            let place = object.centre(then);
            let gaps =
                self.robots.iter().map(|it| (it.centre(then).distance(place) - object.reach) / it.reach);
            weight * smoothstep(far, near, gaps.fold(f32::MAX, f32::min))
        };
        hann().map(weighted).sum()
    }
}

/// Hann's window: evenly spaced offsets between −1 and 1, with weights that add up to 1.
fn hann() -> impl Iterator<Item = (f64, f32)> {
    let offsets = (-TAPS..=TAPS).map(|tap| f64::from(tap) / f64::from(TAPS + 1));
    offsets.map(|it| (it, ((1.0 + libm::cos(PI * it)) / f64::from(2 * TAPS + 2)) as f32))
}

/// The bounds of some shapes at a moment. A shape that a scale of zero has hidden takes no room.
fn balls(shapes: &[Shape], frame: f64) -> impl Iterator<Item = Ball> {
    shapes.iter().map(move |it| it.posed(frame).bounds).filter(|it| it.radius > 0.0)
}

/// The least and the greatest corner of the box around some balls.
fn box_around(balls: impl Iterator<Item = Ball>) -> Option<[Vec3A; 2]> {
    let boxes = balls.map(|it| [it.centre - it.radius, it.centre + it.radius]);
    boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// Evenly spaced moments, up to where a simulation blows up if it does. What follows that must not set the scale.
fn sound_moments(movers: &[Shape], frames: usize) -> Vec<f64> {
    let count = frames.min(MOMENTS);
    let mut moments = Vec::from_iter((0..count).map(|it| (it * (frames - 1) / (count - 1).max(1)) as f64));
    let Some([low, high]) = box_around(balls(movers, 0.0)) else { return moments };
    let extent = |&frame: &f64| {
        let [from, to] = box_around(balls(movers, frame)).unwrap_or([low, high]);
        from.min(low).distance(to.max(high))
    };
    let extents: Vec<f32> = moments.iter().map(extent).collect();
    moments.truncate((2..count).find(|&it| extents[it] > BLOW_UP * extents[it - 1]).unwrap_or(count));
    moments
}

/// In a log that names no robot: all that moves, if it travels far and together.
fn traveller<'a>(log: &'a Log, movers: &[Shape<'a>], moments: &[f64]) -> Option<Subject<'a>> {
    let body = (!movers.is_empty()).then(|| Subject::new(log, movers.to_vec(), moments))?;
    let travel = |&frame: &f64| (body.centre(frame) - body.centre(0.0)).xz().length();
    (body.reach.is_normal() && moments.iter().any(|it| travel(it) > 2.5 * body.radius)).then_some(body)
}

/// The box around all that moves and the small things near it, which leaves out a floor or a far wall.
fn whole_box(shapes: &[Shape], movers: &[Shape], moments: &[f64]) -> [Vec3A; 2] {
    let Some([low, high]) = box_around(moments.iter().flat_map(|&frame| balls(movers, frame))) else {
        let mut radii: Vec<f32> = balls(shapes, 0.0).map(|it| it.radius).collect();
        radii.sort_by(f32::total_cmp);
        let small = balls(shapes, 0.0).filter(|it| it.radius <= SCENERY * radii[(radii.len() - 1) / 2]);
        return box_around(small).unwrap_or([Vec3A::NEG_ONE, Vec3A::ONE]);
    };
    let is_near = |it: &Ball| it.centre.distance((low + high) / 2.0) + it.radius < 1.5 * low.distance(high);
    box_around(balls(shapes, 0.0).filter(is_near))
        .map_or([low, high], |[from, to]| [low.min(from), high.max(to)])
}
