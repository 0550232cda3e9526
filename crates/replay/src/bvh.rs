//! Writes an animation as Biovision's BVH.

use std::f64::consts::{PI, TAU};
use std::fmt::Write;

use glam::{Quat, Vec3A};

use crate::animation::{Animation, Bone};

/// The text of a BVH file. A bone that translates has position channels too, which take the place of its offset.
pub fn write(animation: &Animation) -> String {
    let (mut text, frames) = (String::from("HIERARCHY\n"), animation.bones[0].poses.len());
    let order = joint(animation, 0, 0, &mut text);
    writeln!(text, "MOTION\nFrames: {frames}\nFrame Time: {:.9}", animation.scenery.interval).ok();

    let mut bones = Vec::from_iter(order.into_iter().map(|it| (it, it.translates(), [0.0; 3])));
    for frame in 0..frames {
        let mut cells = Vec::new();
        for (bone, translates, before) in &mut bones {
            let pose = bone.poses[frame];
            cells.extend(translates.then(|| place(animation, pose.translation)));
            *before = angles(animation.file_rotation(pose.rotation, animation.layout.has_z_up), *before);
            cells.push(numbers(before.map(f64::to_degrees)));
        }
        writeln!(text, "{}", cells.join(" ")).ok();
    }
    text
}

/// Writes the hierarchy from one bone down, and returns those bones in the order in which they were written.
fn joint<'a>(animation: &'a Animation, index: usize, depth: usize, text: &mut String) -> Vec<&'a Bone> {
    let (bone, indent) = (&animation.bones[index], "\t".repeat(depth));
    let name = bone.name.replace(|it: char| it.is_control() || "{}".contains(it), "_");
    let (kind, offset) = (if depth == 0 { "ROOT" } else { "JOINT" }, place(animation, bone.offset));
    let channels = if bone.translates() { "6 Xposition Yposition Zposition" } else { "3" };
    writeln!(text, "{indent}{kind} {name}\n{indent}{{\n{indent}\tOFFSET {offset}").ok();
    writeln!(text, "{indent}\tCHANNELS {channels} Zrotation Xrotation Yrotation").ok();
    let mut order = vec![bone];
    order.extend(animation.children(index).flat_map(|child| joint(animation, child, depth + 1, text)));
    if order.len() == 1 {
        let tip = place(animation, bone.tip);
        writeln!(text, "{indent}\tEnd Site\n{indent}\t{{\n{indent}\t\tOFFSET {tip}\n{indent}\t}}").ok();
    }
    writeln!(text, "{indent}}}").ok();
    order
}

fn place(animation: &Animation, vector: Vec3A) -> String {
    let vector = animation.file_vector(vector, animation.layout.has_z_up) / animation.layout.unit;
    vector.to_array().map(|it| it.to_string()).join(" ")
}

fn numbers(values: [f64; 3]) -> String {
    values.map(|it| ((it * 1e4).round() / 1e4 + 0.0).to_string()).join(" ")
}

/// The angles `[z, x, y]` for which a rotation is `Rz Rx Ry`. Of all such, they are the nearest to those of the frame
/// before, since programs blend each angle by itself and would spin a bone round.
fn angles(rotation: Quat, before: [f64; 3]) -> [f64; 3] {
    let [first, second, third] = Vec3A::AXES.map(|axis| (rotation * axis).to_array().map(f64::from));
    let level = libm::hypot(second[0], second[1]);
    let x = libm::atan2(second[2], level);
    // Where Z and Y line up, only their sum matters.
    let z = if level > 1e-5 { libm::atan2(-second[0], second[1]) } else { before[0] };
    // With the turn about Z undone, the first row is [cos y, 0, sin y].
    let (sine, cosine) = libm::sincos(z);
    let [cos_y, sin_y] = [first, third].map(|column| cosine * column[0] + sine * column[1]);
    let y = libm::atan2(sin_y, cos_y);

    let unwound =
        |angles: [f64; 3]| [0, 1, 2].map(|at| angles[at] + ((before[at] - angles[at]) / TAU).round() * TAU);
    let distance = |angles: &[f64; 3]| (0..3).map(|at| (angles[at] - before[at]).abs()).sum::<f64>();
    let [one, other] = [[z, x, y], [z + PI, PI - x, y + PI]].map(unwound);
    if distance(&one) <= distance(&other) { one } else { other }
}
