//! Our ends of topics, and their qualities of service.

use std::rc::Rc;

use ros2_client::dds::rustdds::GUID;
use ros2_client::qos::{Durability, History, WhenFull};
use ros2_client::{QosProfile, ReadError, Subscription};

use crate::message::Message;
use crate::peers::Peers;

/// The quality of service for states. Any subscriber matches it, and one that has hung cannot hold up the simulation.
pub(crate) const STATES: QosProfile = QosProfile::publisher_default()
    .reliability_reliable(WhenFull::Fail)
    .history(History::KeepLast { depth: 10 });
/// The quality of service for what a late subscriber must know too.
pub(crate) const LATCHED: QosProfile =
    STATES.durability(Durability::TransientLocal).history(History::KeepLast { depth: 1 });
/// The quality of service for subscribing to sensors. Any publisher matches it.
pub(crate) const SENSORS: QosProfile = QosProfile::subscription_default();
/// The quality of service for commands, of which lockstep must lose none. A hung subscriber cannot hold up a controller.
pub(crate) const COMMANDS: QosProfile = STATES.history(History::KeepLast { depth: 1000 });

pub(crate) struct Publisher<M: Message> {
    pub name: String,
    pub publisher: ros2_client::Publisher<M>,
}

impl<M: Message> Publisher<M> {
    pub(crate) fn guid(&self) -> GUID {
        self.publisher.guid()
    }

    /// Publishes a message. It is dropped only if a subscriber is thousands of messages behind.
    pub(crate) fn send(&self, message: M) {
        self.publisher.publish(message).ok();
    }
}

pub(crate) struct Subscriber<M> {
    pub name: String,
    subscription: Subscription<M>,
    peers: Rc<Peers>,
    say: fn(&str),
    /// Whether the node subscribes to the topic with another type too, whose messages RustDDS then shows to both.
    pub is_shared: bool,
    /// The last fault that was reported. A publisher that is wrong once is likely to be wrong many times a second.
    fault: String,
}

impl<M: Message> Subscriber<M> {
    pub(crate) fn new(name: String, subscription: Subscription<M>, peers: Rc<Peers>, say: fn(&str)) -> Self {
        Self { name, subscription, peers, say, is_shared: false, fault: String::new() }
    }

    pub(crate) fn guid(&self) -> GUID {
        self.subscription.guid()
    }

    /// The result of `read` on the next message that it accepts. Messages that it refuses get a warning.
    pub(crate) fn next<T>(&mut self, mut read: impl FnMut(M) -> Result<T, String>) -> Option<T> {
        loop {
            match self.subscription.take() {
                Ok(None) => return None,
                // CDR has no names, so the bytes of one type may well decode as another.
                Ok(Some((_, info))) if self.peers.differ(self.guid(), info.publisher_gid().into()) => {}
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

    /// The result of `read` on the newest message that it accepts. Older messages are discarded.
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
