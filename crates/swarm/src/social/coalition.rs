//! Coalition formation.

/// Divides rovers into coalitions of a limited size, each of which is a head and some rovers in its radio range.
///
/// A free rover that has not heard a free one with a higher code for some steps becomes a head. A head that has room
/// invites one free rover at a time, and keeps a place for it until it has answered.
#[derive(Clone, Debug)]
pub struct Coalition {
    code: f32,
    size: usize,
    patience: u32,
    /// The code of this rover's head, or 0 while it is free.
    head: f32,
    /// The steps since a member heard its head, or since a free rover heard a free rover with a higher code.
    silence: u32,
    /// A head's members, each with its silence. The last may only have been invited.
    members: Vec<(f32, u32)>,
    invited: f32,
}

impl Coalition {
    /// A free rover. No two rovers may have the same [`code`](super::code). A coalition has at most `size` rovers, and
    /// drops a member that has not been heard for `patience` steps.
    pub fn new(code: f32, size: usize, patience: u32) -> Self {
        Self { code, size, patience, head: 0.0, silence: 0, members: Vec::new(), invited: 0.0 }
    }

    /// The words to send at this step.
    pub fn words(&self) -> [f32; 3] {
        [self.code, self.head, self.invited]
    }

    /// Takes one step, given the words of each message that has come.
    pub fn hear(&mut self, messages: impl IntoIterator<Item = [f32; 3], IntoIter: Clone>) {
        let mut messages = messages.into_iter();
        self.silence += 1;
        if self.head == self.code {
            self.recruit(messages);
        } else if self.head != 0.0 {
            if messages.any(|[code, head, _]| code == self.head && head == code) {
                self.silence = 0;
            } else if self.silence > self.patience {
                (self.head, self.silence) = (0.0, 0);
            }
        } else if let Some([head, ..]) = messages.clone().find(|message| message[2] == self.code) {
            (self.head, self.silence) = (head, 0);
        } else if messages.any(|[code, head, _]| head == 0.0 && code > self.code) {
            self.silence = 0;
        } else if self.silence > self.patience {
            (self.head, self.silence) = (self.code, 0);
        }
    }

    fn recruit(&mut self, messages: impl Iterator<Item = [f32; 3]> + Clone) {
        let (own, patience) = (self.code, self.patience);
        self.members.iter_mut().for_each(|member| member.1 += 1);
        for [code, head, _] in messages.clone() {
            let is_unanswered = code == self.invited && head == 0.0;
            match self.members.iter_mut().find(|member| member.0 == code) {
                Some(member) if head == own || is_unanswered => member.1 = 0,
                Some(member) => member.1 = u32::MAX,
                None if head == own => self.members.push((code, 0)),
                None => {}
            }
            if code == self.invited && !is_unanswered {
                self.invited = 0.0;
            }
        }
        // It waits longer than its members do, so that none still belongs once its place is given away.
        self.members.retain(|member| member.1 <= 2 * patience + 2);
        if self.members.iter().all(|member| member.0 != self.invited) {
            let free = messages.clone().filter(|it| it[1] == 0.0 && self.members.len() + 1 < self.size);
            self.invited = free.fold(0.0, |best, it| it[0].max(best));
            self.members.extend((self.invited != 0.0).then_some((self.invited, 0)));
        }
        // A head that has been alone for long is free to be invited.
        if !self.members.is_empty() {
            self.silence = 0;
        } else if self.silence > 4 * patience && self.size > 1 {
            (self.head, self.silence) = (0.0, 0);
        }
    }

    /// The code of the head of this rover's coalition, which may be its own code. None, while the rover is free.
    pub fn head(&self) -> Option<f32> {
        (self.head != 0.0).then_some(self.head)
    }
}
