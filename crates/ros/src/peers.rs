//! Who is at the other ends of our topics. RustDDS matches two ends by their topic's name alone, whereas other
//! implementations want the same type too, so its match does not show that anything will arrive.

use std::cell::{RefCell, RefMut};
use std::collections::{BTreeMap, BTreeSet};

use ros2_client::dds::rustdds::{
    DomainParticipantStatusEvent as Event, DomainParticipantStatusListener, GUID, StatusEvented,
};

use crate::message::{Message, Twist, TwistStamped};

/// Which end of a topic.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Publisher,
    Subscriber,
}

/// What DDS discovery has found of publishers and subscribers. Every query first takes in the latest events.
pub(crate) struct Peers {
    events: DomainParticipantStatusListener,
    graph: RefCell<Graph>,
    say: fn(&str),
}

/// A publisher or a subscriber.
struct Endpoint {
    /// The topic's name in ROS, such as `/cmd_vel`.
    topic: String,
    role: Role,
    /// The name of the message's type in DDS.
    type_name: String,
}

#[derive(Default)]
struct Graph {
    /// Our endpoints and other nodes'. An endpoint that has gone stays here, as its last messages may be unread.
    endpoints: BTreeMap<GUID, Endpoint>,
    /// The endpoints of other nodes that have not gone, by role and then by topic.
    present: [BTreeMap<String, BTreeSet<GUID>>; 2],
    /// Each end of ours, with each end of another node's that it has been matched with.
    matches: BTreeSet<(GUID, GUID)>,
    warned: BTreeSet<String>,
}

impl Peers {
    pub(crate) fn new(events: DomainParticipantStatusListener, say: fn(&str)) -> Self {
        Self { events, graph: RefCell::default(), say }
    }

    pub(crate) fn add_own<M: Message>(&self, guid: GUID, topic: &str, role: Role) {
        let endpoint = Endpoint { topic: topic.to_owned(), role, type_name: M::dds_type() };
        self.graph.borrow_mut().endpoints.insert(guid, endpoint);
    }

    /// Handles the events of discovery, which DDS drops if too many are left unread.
    pub(crate) fn handle_events(&self) {
        let mut graph = self.graph.borrow_mut();
        while let Some(event) = self.events.try_recv_status() {
            if let Some(warning) = graph.handle(event).filter(|it| graph.warned.insert(it.clone())) {
                (self.say)(&format!("warning: {warning}"));
            }
        }
    }

    fn latest(&self) -> RefMut<'_, Graph> {
        self.handle_events();
        self.graph.borrow_mut()
    }

    /// Whether another node publishes a topic, or subscribes to it, with the type `M`.
    pub(crate) fn has<M: Message>(&self, role: Role, topic: &str) -> bool {
        let graph = self.latest();
        let mut endpoints = graph.present[role as usize].get(topic).into_iter().flatten();
        endpoints.any(|guid| graph.endpoints[guid].type_name == M::dds_type())
    }

    /// Whether an end of ours has been matched with one of the same type.
    pub(crate) fn is_connected(&self, ours: GUID) -> bool {
        let graph = self.latest();
        let mut matches = graph.matches.range((ours, GUID::GUID_UNKNOWN)..).take_while(|it| it.0 == ours);
        matches.any(|&(_, theirs)| graph.mismatch(ours, theirs).is_none())
    }

    /// Whether two ends are known to have different types.
    pub(crate) fn differ(&self, ours: GUID, theirs: GUID) -> bool {
        self.latest().mismatch(ours, theirs).is_some()
    }
}

impl Graph {
    /// Returns a warning, if the event shows two ends that cannot hear each other.
    fn handle(&mut self, event: Event) -> Option<String> {
        match event {
            Event::WriterDetected { writer: it } => {
                self.add(it.guid, &it.topic_name, Role::Publisher, it.type_name)
            }
            Event::ReaderDetected { reader: it } => {
                self.add(it.guid, &it.topic_name, Role::Subscriber, it.type_name)
            }
            Event::RemoteReaderMatched { local_writer: ours, remote_reader: theirs }
            | Event::RemoteWriterMatched { local_reader: ours, remote_writer: theirs } => {
                self.matches.insert((ours, theirs));
                return self.mismatch(ours, theirs).and_then(wrong_type);
            }
            Event::RemoteWriterQosIncompatible { local_reader: ours, .. } => {
                let topic = &self.endpoints.get(&ours)?.topic;
                return Some(format!(
                    "a publisher of {topic} cannot be heard; make its quality of service reliable"
                ));
            }
            Event::ReaderLost { guid, .. } | Event::WriterLost { guid, .. } => self.forget(|it| it == guid),
            Event::ParticipantLost { id, .. } => self.forget(|it| it.prefix == id),
            _ => {}
        }
        None
    }

    fn add(&mut self, guid: GUID, dds_topic: &str, role: Role, type_name: String) {
        // Services have other prefixes.
        let Some(topic) = dds_topic.strip_prefix("rt") else { return };
        self.present[role as usize].entry(topic.to_owned()).or_default().insert(guid);
        self.endpoints.insert(guid, Endpoint { topic: topic.to_owned(), role, type_name });
    }

    fn forget(&mut self, is_gone: impl Fn(GUID) -> bool) {
        self.matches.retain(|&(ours, theirs)| !is_gone(ours) && !is_gone(theirs));
        let topics = self.present.iter_mut().flat_map(BTreeMap::values_mut);
        topics.for_each(|endpoints| endpoints.retain(|&it| !is_gone(it)));
    }

    fn mismatch(&self, ours: GUID, theirs: GUID) -> Option<[&Endpoint; 2]> {
        Some([self.endpoints.get(&ours)?, self.endpoints.get(&theirs)?])
            .filter(|[a, b]| a.type_name != b.type_name)
    }
}

/// The warning for endpoints of different types. There is none for the two types of `cmd_vel`, since we then adapt.
fn wrong_type(endpoints @ [ours, theirs]: [&Endpoint; 2]) -> Option<String> {
    let velocities = [Twist::dds_type(), TwistStamped::dds_type()];
    let role = match theirs.role {
        Role::Publisher => "a publisher of",
        Role::Subscriber => "a subscriber to",
    };
    let [wanted, found] =
        endpoints.map(|it| it.type_name.replace("::msg::dds_::", "/").trim_end_matches('_').to_owned());
    (!endpoints.iter().all(|it| velocities.contains(&it.type_name)))
        .then(|| format!("{role} {} has the type {}, not {wanted}", ours.topic, found.escape_debug()))
}
