//! Reads the skeleton in a Biovision (BVH) file, and its pose in the first frame.

mod bones;
mod tokens;

use physics::Vec3A;

pub(super) use self::bones::Up;
use self::tokens::Tokens;
use super::skeleton::MOST_BONES;

/// A line, counted from one, and what is wrong there.
type Fault = (usize, String);

/// A skeleton, in its file's own axes and unit.
#[derive(Clone, Debug)]
pub struct Bvh {
    /// The joints, parents before children.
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

/// One number of each frame. A rotation or a position has the index of its axis.
#[derive(Clone, Copy, Debug)]
enum Channel {
    Rotation(usize),
    Position(usize),
    Scale,
}

impl Bvh {
    /// Whether a text begins as a BVH file does.
    pub fn is(text: &str) -> bool {
        text.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case("HIERARCHY"))
    }

    /// Reads a BVH file as far as the first frame.
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let mut tokens = Tokens { rest: text, line: 1 };
        tokens.expect("HIERARCHY")?;
        tokens.expect("ROOT")?;
        let mut bvh = Self { joints: Vec::new() };
        bvh.read_joint(None, &mut tokens)?;
        match tokens.next() {
            None => {}
            Some(word) if word.eq_ignore_ascii_case("MOTION") => bvh.read_pose(&mut tokens)?,
            Some(word) if word.eq_ignore_ascii_case("ROOT") => {
                return Err(tokens.fault("this is a second skeleton; a figure's file holds one"));
            }
            other => return Err(tokens.unexpected(other, "MOTION")),
        }
        if bvh.joints.iter().all(|it| it.end.is_none_or(|end| end == Vec3A::ZERO))
            && bvh.joints[1..].iter().all(|it| it.offset == Vec3A::ZERO)
        {
            return Err((1, "every OFFSET is zero, so this skeleton has no size".into()));
        }
        Ok(bvh)
    }

    fn read_joint(&mut self, parent: Option<usize>, tokens: &mut Tokens) -> Result<(), Fault> {
        let (name, index) = (tokens.name()?, self.joints.len());
        if index == MOST_BONES {
            return Err(tokens.fault(format!("a figure has at most {MOST_BONES} bones")));
        }
        if self.joints.iter().any(|it| it.name == name) {
            return Err(tokens.fault(format!("two joints are called {name:?}")));
        }
        tokens.expect("{")?;
        self.joints.push(Node { name, parent, offset: tokens.offset()?, ..Node::default() });
        loop {
            let word = tokens.next();
            match word.unwrap_or_default().to_ascii_uppercase().as_str() {
                "}" => return Ok(()),
                "JOINT" => self.read_joint(Some(index), tokens)?,
                "CHANNELS" => self.joints[index].channels = tokens.channels()?,
                "END" => {
                    tokens.name().and_then(|_| tokens.expect("{"))?;
                    self.joints[index].end = Some(tokens.offset()?);
                    tokens.expect("}")?;
                }
                _ => return Err(tokens.unexpected(word, "CHANNELS, JOINT, End Site or }")),
            }
        }
    }

    fn read_pose(&mut self, tokens: &mut Tokens) -> Result<(), Fault> {
        tokens.expect("Frames")?;
        if tokens.number()? == 0.0 {
            return Ok(());
        }
        tokens.expect("Frame").and_then(|()| tokens.expect("Time")).and_then(|()| tokens.number())?;
        let wanted: usize = self.joints.iter().map(|it| it.channels.len()).sum();
        tokens.skip();
        let given = tokens.rest.lines().next().unwrap_or_default().split_whitespace().count();
        if given != wanted {
            return Err(tokens.fault(format!("the first frame has {given} numbers, for {wanted} channels")));
        }
        for Node { parent, offset, channels, turns, .. } in &mut self.joints {
            let mut position = Vec3A::ZERO;
            for channel in channels {
                match (*channel, tokens.number()?) {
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
