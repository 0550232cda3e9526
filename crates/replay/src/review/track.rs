//! Motion as keys, so that what lies still costs nothing.

/// How one object's translation, rotation and scale change. A track without keys never does.
#[derive(Clone, Debug, Default)]
pub(crate) struct Motion {
    pub t: Track<3>,
    pub r: Track<4>,
    pub s: Track<3>,
}

impl Motion {
    pub(crate) fn is_empty(&self) -> bool {
        self.t.keys.is_empty() && self.r.keys.is_empty() && self.s.keys.is_empty()
    }
}

/// Frames and values, from frame 0 on. Between two keys the value slides evenly.
#[derive(Clone, Debug, Default)]
pub(crate) struct Track<const N: usize> {
    pub keys: Vec<(u32, [f32; N])>,
}

impl<const N: usize> Track<N> {
    /// Takes the value of a frame later than any so far. Until the frame before it, the last value holds, or
    /// else the object's own.
    pub(crate) fn set(&mut self, frame: usize, value: [f32; N], own: [f32; N]) {
        let frame = frame as u32;
        if self.keys.is_empty() {
            self.keys.push((0, if frame == 0 { value } else { own }));
        }
        let (since, held) = self.keys[self.keys.len() - 1];
        if value != held {
            if since + 1 < frame {
                self.keys.push((frame - 1, held));
            }
            self.keys.push((frame, value));
        }
    }

    /// The keys that a log must spell out: the first, and each that differs from the one before.
    pub(crate) fn changes(&self) -> impl Iterator<Item = (usize, [f32; N])> {
        let later = self.keys.windows(2).filter(|pair| pair[0].1 != pair[1].1).map(|pair| &pair[1]);
        self.keys.first().into_iter().chain(later).map(|&(frame, value)| (frame as usize, value))
    }
}
