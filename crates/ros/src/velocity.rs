//! The two ends of `cmd_vel`. Some robots and controllers have a `Twist` there and others a `TwistStamped`, so each end
//! takes the type of whoever is at the other. It begins with `Twist`, so that the topic is there to be found.

use std::time::{Duration, Instant};

use crate::Error;
use crate::message::{Header, Message, Time, Twist, TwistStamped};
use crate::node::Node;
use crate::peers::Role;
use crate::topic::{Inlet, ORDERS, Outlet};

/// A subscriber drops what was sent before it discovered the publisher, and a publisher cannot ask whether that has
/// happened. So one that is opened for a subscriber which is already there waits this long.
const DISCOVERY: Duration = Duration::from_millis(500);
/// RustDDS waits for a subscriber of the other type to acknowledge what it never takes, and sends no more once it is
/// 8,192 messages ahead. So while there is such a subscriber, a publisher is replaced after this many.
const RENEWAL: u64 = 1024;
/// The frame of a robot's own body, by ROS's convention.
const BODY_FRAME: &str = "base_link";

/// Publishes commands in each type that has a subscriber.
pub(crate) struct VelocityOutlet {
    pub name: String,
    plain: Lane<Twist>,
    stamped: Lane<TwistStamped>,
}

impl VelocityOutlet {
    pub(crate) fn open(node: &mut Node, name: String) -> Result<Self, Error> {
        let plain = Lane { current: Some(node.publish(name.clone(), ORDERS)?), ..Lane::CLOSED };
        Ok(Self { name, plain, stamped: Lane::CLOSED })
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

    /// `stamp` is by the robot's clock.
    pub(crate) fn send(&mut self, twist: Twist, stamp: Time) {
        self.plain.send(twist);
        self.stamped.send(TwistStamped { header: Header { stamp, frame_id: BODY_FRAME.into() }, twist });
    }
}

/// The publishing of one type.
struct Lane<M: Message> {
    current: Option<Outlet<M>>,
    /// By `current`.
    sent: u64,
    /// The publisher that is to take over, and when it was opened.
    successor: Option<(Outlet<M>, Instant)>,
}

impl<M: Message> Lane<M> {
    const CLOSED: Self = Self { current: None, sent: 0, successor: None };

    /// Opens or closes publishers, and returns its type if a message would be heard.
    fn adapt(
        &mut self,
        node: &mut Node,
        name: &str,
        is_wanted: bool,
        is_shared: bool,
    ) -> Result<Option<String>, Error> {
        if !is_wanted {
            *self = Self::CLOSED;
        } else if self.successor.is_none() && (self.current.is_none() || (is_shared && self.sent >= RENEWAL))
        {
            self.successor = Some((node.publish(name.to_owned(), ORDERS)?, Instant::now()));
        }
        let ready = self.successor.iter().filter(|it| it.1.elapsed() >= DISCOVERY).map(|it| &it.0);
        let is_heard = ready.chain(&self.current).any(|it| node.peers.is_connected(it.end()));
        Ok(is_heard.then(|| M::TYPE.join("/")))
    }

    fn send(&mut self, message: M) {
        // Not sooner, or the last message might be closed in with the old publisher.
        if let Some((successor, _)) = self.successor.take_if(|it| it.1.elapsed() >= DISCOVERY) {
            (self.current, self.sent) = (Some(successor), 0);
        }
        if let Some(outlet) = &self.current {
            outlet.send(message);
            self.sent += 1;
        }
    }
}

/// Takes commands of either type.
pub(crate) struct VelocityInlet {
    plain: Inlet<Twist>,
    stamped: Option<Inlet<TwistStamped>>,
}

impl VelocityInlet {
    pub(crate) fn open(node: &mut Node, name: String) -> Result<Self, Error> {
        Ok(Self { plain: node.subscribe(name, ORDERS)?, stamped: None })
    }

    pub(crate) fn name(&self) -> &str {
        &self.plain.name
    }

    /// Subscribes to `TwistStamped` too, once anything publishes it.
    pub(crate) fn adapt(&mut self, node: &mut Node) -> Result<(), Error> {
        if self.stamped.is_none() && node.peers.has::<TwistStamped>(Role::Publisher, self.name()) {
            self.stamped = Some(node.subscribe(self.name().to_owned(), ORDERS)?.beside_another());
        }
        Ok(())
    }

    /// What `read` makes of the next command that it accepts. Its stamp does not count.
    pub(crate) fn next<T>(&mut self, read: impl Fn(Twist) -> Result<T, String>) -> Option<T> {
        self.plain.next(&read).or_else(|| self.stamped.as_mut()?.next(|it| read(it.twist)))
    }
}
