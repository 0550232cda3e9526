//! Reads the skeleton in a Biovision (BVH) file, and its pose in the first frame.

mod bones;
mod words;

use physics::Vec3A;

pub(super) use self::bones::Up;
use self::words::Words;
use super::skeleton::MOST_BONES;

/// A line, counted from one, and what is wrong there.
type Fault = (usize, String);

/// A skeleton, in its file's own axes and unit.
#[derive(Clone, Debug)]
pub struct Bvh {
    /// Parents before children.
    joints: Vec<Node>,
}

#[derive(Clone, Debug, Default)]
struct Node {
    name: String,
    parent: Option<usize>,
    offset: Vec3A,
    end: Option<Vec3A>,
    channels: Vec<Channel>,
    /// In the first frame: each axis, and the degrees about it.
    turns: Vec<(usize, f32)>,
}

/// With its axis.
#[derive(Clone, Copy, Debug)]
enum Channel {
    Rotation(usize),
    Position(usize),
    Scale,
}

impl Bvh {
    /// Whether a text is meant as one.
    pub fn is(text: &str) -> bool {
        text.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case("HIERARCHY"))
    }

    /// Reads as far as the first frame.
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let mut words = Words { rest: text, line: 1 };
        words.expect("HIERARCHY")?;
        words.expect("ROOT")?;
        let mut bvh = Self { joints: Vec::new() };
        bvh.read_joint(None, &mut words)?;
        match words.next() {
            None => {}
            Some(word) if word.eq_ignore_ascii_case("MOTION") => bvh.read_pose(&mut words)?,
            Some(word) if word.eq_ignore_ascii_case("ROOT") => {
                return Err(words.fault("this is a second skeleton; a figure's file holds one"));
            }
            other => return Err(words.unexpected(other, "MOTION")),
        }
        if bvh.joints.iter().all(|it| it.end.is_none_or(|end| end == Vec3A::ZERO))
            && bvh.joints[1..].iter().all(|it| it.offset == Vec3A::ZERO)
        {
            return Err((1, "every OFFSET is zero, so this skeleton has no size".into()));
        }
        Ok(bvh)
    }

    fn read_joint(&mut self, parent: Option<usize>, words: &mut Words) -> Result<(), Fault> {
        let (name, index) = (words.name()?, self.joints.len());
        if index == MOST_BONES {
            return Err(words.fault(format!("a figure has at most {MOST_BONES} bones")));
        }
        if self.joints.iter().any(|it| it.name == name) {
            return Err(words.fault(format!("two joints are called {name:?}")));
        }
        words.expect("{")?;
        self.joints.push(Node { name, parent, offset: words.offset()?, ..Node::default() });
        loop {
            let word = words.next();
            match word.unwrap_or_default().to_ascii_uppercase().as_str() {
                "}" => return Ok(()),
                "JOINT" => self.read_joint(Some(index), words)?,
                "CHANNELS" => self.joints[index].channels = words.channels()?,
                "END" => {
                    words.name().and_then(|_| words.expect("{"))?;
                    self.joints[index].end = Some(words.offset()?);
                    words.expect("}")?;
                }
                _ => return Err(words.unexpected(word, "CHANNELS, JOINT, End Site or }")),
            }
        }
    }

    fn read_pose(&mut self, words: &mut Words) -> Result<(), Fault> {
        words.expect("Frames")?;
        if words.number()? == 0.0 {
            return Ok(());
        }
        words.expect("Frame").and_then(|()| words.expect("Time")).and_then(|()| words.number())?;
        let wanted: usize = self.joints.iter().map(|it| it.channels.len()).sum();
        words.skip();
        let given = words.rest.lines().next().unwrap_or_default().split_whitespace().count();
        if given != wanted {
            return Err(words.fault(format!("the first frame has {given} numbers, for {wanted} channels")));
        }
        for Node { parent, offset, channels, turns, .. } in &mut self.joints {
            let mut position = Vec3A::ZERO;
            for channel in channels {
                match (*channel, words.number()?) {
                    (Channel::Rotation(axis), degrees) => turns.push((axis, degrees)),
                    (Channel::Position(axis), place) => position[axis] = place,
                    (Channel::Scale, _) => {}
                }
            }
            // A position takes the place of the offset, though some programs write zeros for "as it is".
            if parent.is_some() && position != Vec3A::ZERO {
                *offset = position;
            }
        }
        Ok(())
    }

    /// A file that holds all that was read, and no more. A long recording need not go into every champion.
    pub fn to_text(&self) -> String {
        let mut text = "HIERARCHY\n".to_owned();
        self.write_joint(0, &mut text);
        let angles = self.joints.iter().flat_map(|it| &it.turns).map(|turn| turn.1.to_string());
        format!("{text}MOTION\nFrames: 1\nFrame Time: 0.04\n{}\n", angles.collect::<Vec<_>>().join(" "))
    }

    fn write_joint(&self, index: usize, text: &mut String) {
        let Node { name, parent, offset, end, turns, .. } = &self.joints[index];
        let place = |it: &Vec3A| format!("OFFSET {} {} {}", it.x, it.y, it.z);
        let channels: String =
            turns.iter().map(|turn| format!(" {}rotation", ["X", "Y", "Z"][turn.0])).collect();
        let kind = if parent.is_none() { "ROOT" } else { "JOINT" };
        *text += &format!("{kind} {name}\n{{\n{}\nCHANNELS {}{channels}\n", place(offset), turns.len());
        self.children(index).for_each(|child| self.write_joint(child, text));
        text.extend(end.iter().map(|end| format!("End Site\n{{\n{}\n}}\n", place(end))));
        *text += "}\n";
    }

    fn children(&self, joint: usize) -> impl Iterator<Item = usize> {
        (0..self.joints.len()).filter(move |&child| self.joints[child].parent == Some(joint))
    }
}
