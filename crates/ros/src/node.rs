//! Our node in a ROS domain: it makes topics, knows who is at their other ends, and waits for them.

use std::fmt::Display;
use std::io::ErrorKind;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use ros2_client::dds::rustdds::Topic;
use ros2_client::dds::rustdds::mio1::{Events, Interest, Poll, Token};
use ros2_client::{Context, ContextOptions, MessageTypeName, Name, NodeName, NodeOptions, QosProfile};

use crate::message::Message;
use crate::peers::{Peers, Role};
use crate::topic::{Publisher, Subscriber};
use crate::{Error, network};

/// Only a message ends a wait, so this is how soon an interrupt or a new peer is noticed.
const LONGEST_WAIT: Duration = Duration::from_millis(20);
/// How long the last messages get to arrive, since a publisher cannot be asked whether they have.
const LINGER: Duration = Duration::from_millis(200);

/// What a node needs of its process.
#[derive(Clone, Copy)]
pub struct Settings {
    /// The domain, as in `ROS_DOMAIN_ID`.
    pub domain: u16,
    /// Whether other computers may reach the node.
    pub is_public: bool,
    /// Once this is set, whatever runs on the node ends.
    pub interrupt: &'static AtomicBool,
    /// Passes a line to the user.
    pub say: fn(&str),
}

pub(crate) struct Node {
    node: ros2_client::Node,
    settings: Settings,
    poll: Poll,
    events: Events,
    pub peers: Rc<Peers>,
}

impl Node {
    /// Opens the node's sockets, and announces it to the domain.
    pub(crate) fn join(namespace: &str, name: &str, settings: Settings) -> Result<Self, Error> {
        let name = Name::new(namespace, name).and(NodeName::new(namespace, name)).map_err(|_| {
            let rule = "its parts are of letters, digits and single underscores, and begin with no digit";
            Error::Input(format!("\"{namespace}\" is not a ROS namespace: {rule}"))
        })?;
        if !settings.is_public {
            network::check_confinement()?;
        }
        let context = Context::with_options(ContextOptions::new().domain_id(settings.domain));
        let context = context.map_err(failed("start DDS"))?;
        let node = context.new_node(name, NodeOptions::new().enable_rosout(false));
        Ok(Self {
            node: node.map_err(failed("make a node"))?,
            poll: Poll::new().map_err(failed("wait for messages"))?,
            events: Events::with_capacity(256),
            peers: Rc::new(Peers::new(context.domain_participant().status_listener(), settings.say)),
            settings,
        })
    }

    fn topic<M: Message>(&self, name: &str, qos: &QosProfile) -> Result<Topic, Error> {
        let parsed = Name::parse(name).map_err(failed(name))?;
        let kind = MessageTypeName::new(M::TYPE[0], M::TYPE[1]);
        self.node.create_topic(&parsed, kind, qos).map_err(failed(format!("make {name}")))
    }

    pub(crate) fn publish<M: Message>(
        &mut self,
        name: String,
        qos: QosProfile,
    ) -> Result<Publisher<M>, Error> {
        let publisher = self.node.create_publisher(&self.topic::<M>(&name, &qos)?, Some(qos));
        let publisher = publisher.map_err(failed(format!("publish {name}")))?;
        self.peers.add_own::<M>(publisher.guid(), &name, Role::Publisher);
        Ok(Publisher { publisher, name })
    }

    pub(crate) fn subscribe<M: Message>(
        &mut self,
        name: String,
        qos: QosProfile,
    ) -> Result<Subscriber<M>, Error> {
        let doing = format!("subscribe to {name}");
        let subscription = self.node.create_subscription(&self.topic::<M>(&name, &qos)?, Some(qos));
        let mut subscription = subscription.map_err(failed(&doing))?;
        let registry = self.poll.registry();
        registry.register(&mut subscription, Token(0), Interest::READABLE).map_err(failed(&doing))?;
        self.peers.add_own::<M>(subscription.guid(), &name, Role::Subscriber);
        Ok(Subscriber::new(name, subscription, Rc::clone(&self.peers), self.settings.say))
    }

    /// Returns when a message may have come, and by the deadline at the latest.
    pub(crate) fn wait(&mut self, deadline: Option<Instant>) -> Result<(), Error> {
        self.peers.handle_events();
        let left = deadline.map_or(LONGEST_WAIT, |it| it.saturating_duration_since(Instant::now()));
        match self.poll.poll(&mut self.events, Some(left.min(LONGEST_WAIT))) {
            Err(error) if error.kind() != ErrorKind::Interrupted => Err(failed("wait for messages")(error)),
            _ => Ok(()),
        }
    }

    /// Waits for the last messages to go out. Their publishers must not have been dropped.
    pub(crate) fn linger(&self) {
        std::thread::sleep(LINGER);
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        self.settings.interrupt.load(Ordering::Relaxed)
    }

    pub(crate) fn say(&self, line: &str) {
        (self.settings.say)(line);
    }
}

fn failed<E: Display>(doing: impl Display) -> impl FnOnce(E) -> Error {
    move |error| Error::Failed(format!("cannot {doing}: {error}"))
}
