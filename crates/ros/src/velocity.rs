//! The two ends of `cmd_vel`. Some robots and controllers have a `Twist` there and others a `TwistStamped`, so each end
//! takes the type of whoever is at the other. It begins with `Twist`, so that the topic is there to be found.

use std::time::{Duration, Instant};

use crate::Error;
use crate::message::{Header, Message, Time, Twist, TwistStamped};
use crate::node::Node;
use crate::peers::Role;
use crate::topic::{COMMANDS, Publisher, Subscriber};

/// How long a new publisher waits for an existing subscriber to discover it. A subscriber drops what was sent before then,
/// and a publisher cannot ask whether discovery has happened.
const DISCOVERY: Duration = Duration::from_millis(500);
/// RustDDS waits for a subscriber of the other type to acknowledge what it never takes, and sends no more once it is
/// 8,192 messages ahead. So while there is such a subscriber, a publisher is replaced after this many.
const RENEWAL: u64 = 1024;
/// The frame of a robot's own body, by ROS's convention.
const BODY_FRAME: &str = "base_link";

/// Publishes commands in each type that has a subscriber.
pub(crate) struct VelocityPublisher {
    pub name: String,
    plain: Channel<Twist>,
    stamped: Channel<TwistStamped>,
}

impl VelocityPublisher {
    pub(crate) fn open(node: &mut Node, name: String) -> Result<Self, Error> {
        let plain = Channel { current: Some(node.publish(name.clone(), COMMANDS)?), ..Channel::CLOSED };
        Ok(Self { name, plain, stamped: Channel::CLOSED })
    }

    /// Keeps a publisher of each type that has a subscriber, and no other, since ROS's tools refuse a topic of two types.
    /// Returns the types that are being listened to.
    pub(crate) fn adapt(&mut self, node: &mut Node) -> Result<Vec<String>, Error> {
        let plain = node.peers.has::<Twist>(Role::Subscriber, &self.name);
        let stamped = node.peers.has::<TwistStamped>(Role::Subscriber, &self.name);
        if !plain && !stamped {
            return Ok(Vec::new());
        }
        let heard = [
            self.plain.adapt(node, &self.name, plain, stamped)?,
            self.stamped.adapt(node, &self.name, stamped, plain)?,
        ];
        Ok(heard.into_iter().flatten().collect())
    }

    /// Sends a command in each open type. `stamp` is the time by the robot's clock.
    pub(crate) fn send(&mut self, twist: Twist, stamp: Time) {
        self.plain.send(twist);
        self.stamped.send(TwistStamped { header: Header { stamp, frame_id: BODY_FRAME.into() }, twist });
    }
}

/// The publisher of one of the two types, and any that is to replace it.
struct Channel<M: Message> {
    current: Option<Publisher<M>>,
    /// How many messages `current` has sent.
    sent: u64,
    /// The publisher that is to take over, and when it was opened.
    successor: Option<(Publisher<M>, Instant)>,
}

impl<M: Message> Channel<M> {
    const CLOSED: Self = Self { current: None, sent: 0, successor: None };

    /// Opens or closes publishers, and returns the message's type if a message would be heard.
    fn adapt(
        &mut self,
        node: &mut Node,
        name: &str,
        is_wanted: bool,
        is_shared: bool,
    ) -> Result<Option<String>, Error> {
        let is_due = is_shared && self.sent >= RENEWAL;
        if !is_wanted {
            *self = Self::CLOSED;
        } else if self.successor.is_none() && (self.current.is_none() || is_due) {
            self.successor = Some((node.publish(name.to_owned(), COMMANDS)?, Instant::now()));
        }
        let ready = self.successor.iter().filter(|it| it.1.elapsed() >= DISCOVERY).map(|it| &it.0);
        let is_heard = ready.chain(&self.current).any(|it| node.peers.is_connected(it.guid()));
        Ok(is_heard.then(|| M::TYPE.join("/")))
    }

    fn send(&mut self, message: M) {
        // Not sooner, or the last message might be closed in with the old publisher.
        if let Some((successor, _)) = self.successor.take_if(|it| it.1.elapsed() >= DISCOVERY) {
            (self.current, self.sent) = (Some(successor), 0);
        }
        if let Some(publisher) = &self.current {
            publisher.send(message);
            self.sent += 1;
        }
    }
}

/// Takes commands of either type.
pub(crate) struct VelocitySubscriber {
    plain: Subscriber<Twist>,
    stamped: Option<Subscriber<TwistStamped>>,
}

impl VelocitySubscriber {
    pub(crate) fn open(node: &mut Node, name: String) -> Result<Self, Error> {
        Ok(Self { plain: node.subscribe(name, COMMANDS)?, stamped: None })
    }

    pub(crate) fn name(&self) -> &str {
        &self.plain.name
    }

    /// Subscribes to `TwistStamped` too, once anything publishes it.
    pub(crate) fn adapt(&mut self, node: &mut Node) -> Result<(), Error> {
        if self.stamped.is_none() && node.peers.has::<TwistStamped>(Role::Publisher, self.name()) {
            let stamped = node.subscribe(self.name().to_owned(), COMMANDS)?;
            self.stamped.insert(stamped).is_shared = true;
        }
        Ok(())
    }

    /// The result of `read` on the next command that it accepts. Time stamps are ignored.
    pub(crate) fn next<T>(&mut self, read: impl Fn(Twist) -> Result<T, String>) -> Option<T> {
        self.plain.next(&read).or_else(|| self.stamped.as_mut()?.next(|it| read(it.twist)))
    }
}
