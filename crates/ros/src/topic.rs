//! Our ends of topics, and their qualities of service.

use std::rc::Rc;

use ros2_client::dds::rustdds::GUID;
use ros2_client::qos::{Durability, History, WhenFull};
use ros2_client::{Publisher, QosProfile, ReadError, Subscription};

use crate::message::Message;
use crate::peers::Peers;

/// For publishing states. Any subscriber matches it, and one that has hung cannot hold up the simulation.
pub(crate) const STATES: QosProfile = QosProfile::publisher_default()
    .reliability_reliable(WhenFull::Fail)
    .history(History::KeepLast { depth: 10 });
/// For publishing what a late subscriber must know too.
pub(crate) const LATCHED: QosProfile =
    STATES.durability(Durability::TransientLocal).history(History::KeepLast { depth: 1 });
/// For subscribing to sensors. Any publisher matches it.
pub(crate) const SENSORS: QosProfile = QosProfile::subscription_default();
/// For both ends of commands, of which lockstep must lose none. A subscriber that has hung cannot hold up a controller.
pub(crate) const ORDERS: QosProfile = QosProfile::publisher_default()
    .reliability_reliable(WhenFull::Fail)
    .history(History::KeepLast { depth: 1000 });

pub(crate) struct Outlet<M: Message> {
    pub name: String,
    pub publisher: Publisher<M>,
}

impl<M: Message> Outlet<M> {
    pub(crate) fn end(&self) -> GUID {
        self.publisher.guid()
    }

    /// It is dropped only if a subscriber is thousands of messages behind.
    pub(crate) fn send(&self, message: M) {
        self.publisher.publish(message).ok();
    }
}

pub(crate) struct Inlet<M> {
    pub name: String,
    subscription: Subscription<M>,
    peers: Rc<Peers>,
    say: fn(&str),
    /// Whether the node subscribes to the topic with another type too, whose messages RustDDS then shows to both.
    is_shared: bool,
    /// The last. A publisher that is wrong once is likely to be so many times a second.
    fault: String,
}

impl<M: Message> Inlet<M> {
    pub(crate) fn new(name: String, subscription: Subscription<M>, peers: Rc<Peers>, say: fn(&str)) -> Self {
        Self { name, subscription, peers, say, is_shared: false, fault: String::new() }
    }

    /// Has it pass over what it cannot decode, which is for the node's other subscription to the topic.
    pub(crate) fn beside_another(self) -> Self {
        Self { is_shared: true, ..self }
    }

    pub(crate) fn end(&self) -> GUID {
        self.subscription.guid()
    }

    /// What `read` makes of the next message that it accepts. Those that it refuses get a warning.
    pub(crate) fn next<T>(&mut self, mut read: impl FnMut(M) -> Result<T, String>) -> Option<T> {
        loop {
            match self.subscription.take() {
                Ok(None) => return None,
                // CDR has no names, so the bytes of one type may well decode as another.
                Ok(Some((_, info))) if self.peers.differ(self.end(), info.publisher_gid().into()) => {}
                Ok(Some((message, _))) => match read(message) {
                    Ok(value) => return Some(value),
                    Err(fault) => self.warn(fault),
                },
                Err(ReadError::Deserialization { .. }) if self.is_shared => {}
                Err(_) => {
                    self.warn(format!("it is not a {}", M::TYPE.join("/")));
                    return None;
                }
            }
        }
    }

    /// The same for the last of all that have come.
    pub(crate) fn latest<T>(&mut self, mut read: impl FnMut(M) -> Result<T, String>) -> Option<T> {
        std::iter::from_fn(|| self.next(&mut read)).last()
    }

    fn warn(&mut self, fault: String) {
        if fault != self.fault {
            (self.say)(&format!("warning: ignoring a message on {}: {fault}", self.name));
            self.fault = fault;
        }
    }
}
