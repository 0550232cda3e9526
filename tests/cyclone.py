"""A ROS 2 node as Cyclone DDS sees one: the standard messages, field by field, under ROS's names for DDS."""

import math
import time
from dataclasses import dataclass, field

import namespace
from cyclonedds.builtin import BuiltinDataReader, BuiltinTopicDcpsPublication
from cyclonedds.domain import Domain, DomainParticipant
from cyclonedds.idl import IdlStruct
from cyclonedds.idl.types import array, float32, float64, int32, sequence, uint32
from cyclonedds.pub import DataWriter
from cyclonedds.qos import Policy, Qos
from cyclonedds.sub import DataReader
from cyclonedds.topic import Topic

LOOPBACK = """<CycloneDDS><Domain>
<General>
  <Interfaces><NetworkInterface address="127.0.0.1"/></Interfaces><AllowMulticast>false</AllowMulticast>
</General>
<Discovery><ParticipantIndex>auto</ParticipantIndex><Peers><Peer address="127.0.0.1"/></Peers></Discovery>
</Domain></CycloneDDS>"""

RELIABLE = Qos(Policy.Reliability.Reliable(10**9), Policy.History.KeepAll)
LATCHED = Qos(Policy.Durability.TransientLocal, base=RELIABLE)
BEST_EFFORT = Qos(Policy.Reliability.BestEffort)


@dataclass
class Time(IdlStruct, typename="builtin_interfaces::msg::dds_::Time_"):
    sec: int32 = 0
    nanosec: uint32 = 0

    def seconds(self):
        return round(self.sec + self.nanosec / 1e9, 9)


@dataclass
class Clock(IdlStruct, typename="rosgraph_msgs::msg::dds_::Clock_"):
    clock: Time


@dataclass
class Header(IdlStruct, typename="std_msgs::msg::dds_::Header_"):
    stamp: Time = field(default_factory=Time)
    frame_id: str = ""


@dataclass
class String(IdlStruct, typename="std_msgs::msg::dds_::String_"):
    data: str


@dataclass
class Dimension(IdlStruct, typename="std_msgs::msg::dds_::MultiArrayDimension_"):
    label: str
    size: uint32
    stride: uint32


@dataclass
class Layout(IdlStruct, typename="std_msgs::msg::dds_::MultiArrayLayout_"):
    dim: sequence[Dimension]
    data_offset: uint32


@dataclass
class Floats(IdlStruct, typename="std_msgs::msg::dds_::Float32MultiArray_"):
    layout: Layout
    data: sequence[float32]


@dataclass
class Vector3(IdlStruct, typename="geometry_msgs::msg::dds_::Vector3_"):
    x: float64 = 0.0
    y: float64 = 0.0
    z: float64 = 0.0


@dataclass
class Quaternion(IdlStruct, typename="geometry_msgs::msg::dds_::Quaternion_"):
    x: float64
    y: float64
    z: float64
    w: float64


@dataclass
class Twist(IdlStruct, typename="geometry_msgs::msg::dds_::Twist_"):
    linear: Vector3
    angular: Vector3


@dataclass
class TwistStamped(IdlStruct, typename="geometry_msgs::msg::dds_::TwistStamped_"):
    header: Header
    twist: Twist


@dataclass
class Pose(IdlStruct, typename="geometry_msgs::msg::dds_::Pose_"):
    position: Vector3
    orientation: Quaternion


@dataclass
class PoseWithCovariance(IdlStruct, typename="geometry_msgs::msg::dds_::PoseWithCovariance_"):
    pose: Pose
    covariance: array[float64, 36]


@dataclass
class TwistWithCovariance(IdlStruct, typename="geometry_msgs::msg::dds_::TwistWithCovariance_"):
    twist: Twist
    covariance: array[float64, 36]


@dataclass
class Odometry(IdlStruct, typename="nav_msgs::msg::dds_::Odometry_"):
    header: Header
    child_frame_id: str
    pose: PoseWithCovariance
    twist: TwistWithCovariance

    def planar(self):
        """X, Y and the heading."""
        position, turn = self.pose.pose.position, self.pose.pose.orientation
        return position.x, position.y, 2 * math.atan2(turn.z, turn.w)


@dataclass
class LaserScan(IdlStruct, typename="sensor_msgs::msg::dds_::LaserScan_"):
    header: Header
    angle_min: float32
    angle_max: float32
    angle_increment: float32
    time_increment: float32
    scan_time: float32
    range_min: float32
    range_max: float32
    ranges: sequence[float32]
    intensities: sequence[float32]


def twist(forward, turn):
    return Twist(Vector3(x=forward), Vector3(z=turn))


def floats(*data):
    return Floats(Layout([], 0), list(data))


def odometry(x, y, heading):
    pose = Pose(Vector3(x, y), Quaternion(0, 0, math.sin(heading / 2), math.cos(heading / 2)))
    exact = [0.0] * 36
    return Odometry(Header(), "", PoseWithCovariance(pose, exact), TwistWithCovariance(twist(0, 0), exact))


def until(look, seconds=20):
    """The first thing that `look` finds."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "it never came"
        time.sleep(0.002)
    return found


class Subscriber:
    def __init__(self, reader):
        self.reader = reader
        self.heard = []

    def all(self):
        # A publisher that leaves gives a sample with no data.
        self.heard += [it for it in self.reader.take(10_000) if it.sample_info.valid_data]
        return self.heard

    def first(self, is_wanted=lambda _: True):
        return until(lambda: next(filter(is_wanted, self.all()), None))

    def at(self, seconds):
        return self.first(lambda it: it.header.stamp.seconds() == seconds)


class Node:
    def __init__(self, domain=0):
        assert namespace.is_confined()
        self.domain = Domain(domain, LOOPBACK)
        self.participant = DomainParticipant(domain)

    def subscribe(self, name, kind, quality=RELIABLE):
        return Subscriber(DataReader(self.participant, Topic(self.participant, f"rt{name}", kind), quality))

    def writer(self, name, kind, quality=RELIABLE):
        return DataWriter(self.participant, Topic(self.participant, f"rt{name}", kind), quality)

    def publish(self, name, kind, quality=RELIABLE):
        """Waits for a subscriber."""
        writer = self.writer(name, kind, quality)
        until(writer.get_matched_subscriptions)
        return writer

    def published_types(self, name):
        """The types of the publishers that a topic has now."""
        found = BuiltinDataReader(self.participant, BuiltinTopicDcpsPublication).take(1000)
        return {it.type_name for it in found if it.sample_info.valid_data and it.topic_name == f"rt{name}"}
