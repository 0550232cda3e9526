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

/// What discovery has told of publishers and subscribers. Every question is answered from the latest news.
pub(crate) struct Peers {
    news: DomainParticipantStatusListener,
    graph: RefCell<Graph>,
    say: fn(&str),
}

/// A publisher or a subscriber.
struct End {
    /// As ROS writes it, such as `/cmd_vel`.
    topic: String,
    role: Role,
    /// As DDS writes it.
    type_name: String,
}

#[derive(Default)]
struct Graph {
    /// Ours and theirs. One that has gone stays here, as its last messages may be unread.
    ends: BTreeMap<GUID, End>,
    /// Those of other nodes that have not gone, by role and then by topic.
    present: [BTreeMap<String, BTreeSet<GUID>>; 2],
    /// Each end of ours, with each end of another node's that it has been matched with.
    matches: BTreeSet<(GUID, GUID)>,
    warned: BTreeSet<String>,
}

impl Peers {
    pub(crate) fn new(news: DomainParticipantStatusListener, say: fn(&str)) -> Self {
        Self { news, graph: RefCell::default(), say }
    }

    pub(crate) fn add_own<M: Message>(&self, guid: GUID, topic: &str, role: Role) {
        let end = End { topic: topic.to_owned(), role, type_name: M::dds_type() };
        self.graph.borrow_mut().ends.insert(guid, end);
    }

    /// Takes in the news, which DDS drops if too much is left unread.
    pub(crate) fn follow_news(&self) {
        let mut graph = self.graph.borrow_mut();
        while let Some(event) = self.news.try_recv_status() {
            if let Some(warning) = graph.note(event).filter(|it| graph.warned.insert(it.clone())) {
                (self.say)(&format!("warning: {warning}"));
            }
        }
    }

    fn latest(&self) -> RefMut<'_, Graph> {
        self.follow_news();
        self.graph.borrow_mut()
    }

    /// Whether another node publishes a topic, or subscribes to it, with the type `M`.
    pub(crate) fn has<M: Message>(&self, role: Role, topic: &str) -> bool {
        let graph = self.latest();
        let mut ends = graph.present[role as usize].get(topic).into_iter().flatten();
        ends.any(|guid| graph.ends[guid].type_name == M::dds_type())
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
    fn note(&mut self, event: Event) -> Option<String> {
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
                let topic = &self.ends.get(&ours)?.topic;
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
        self.ends.insert(guid, End { topic: topic.to_owned(), role, type_name });
    }

    fn forget(&mut self, is_gone: impl Fn(GUID) -> bool) {
        self.matches.retain(|&(ours, theirs)| !is_gone(ours) && !is_gone(theirs));
        self.present
            .iter_mut()
            .flat_map(BTreeMap::values_mut)
            .for_each(|ends| ends.retain(|&it| !is_gone(it)));
    }

    fn mismatch(&self, ours: GUID, theirs: GUID) -> Option<[&End; 2]> {
        Some([self.ends.get(&ours)?, self.ends.get(&theirs)?]).filter(|[a, b]| a.type_name != b.type_name)
    }
}

/// There is nothing to warn of where the types are the two of `cmd_vel`, since we then open an end of the other.
fn wrong_type(ends @ [ours, theirs]: [&End; 2]) -> Option<String> {
    let velocities = [Twist::dds_type(), TwistStamped::dds_type()];
    let role = match theirs.role {
        Role::Publisher => "a publisher of",
        Role::Subscriber => "a subscriber to",
    };
    let [wanted, found] =
        ends.map(|it| it.type_name.replace("::msg::dds_::", "/").trim_end_matches('_').to_owned());
    (!ends.iter().all(|it| velocities.contains(&it.type_name)))
        .then(|| format!("{role} {} has the type {}, not {wanted}", ours.topic, found.escape_debug()))
}
