//! The standard messages that we use. CDR has no names, so only the order and the types of the fields count.

use ros2_client::MessageTypeName;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(crate) trait Message: Serialize + DeserializeOwned + 'static {
    /// The message's package, and its name there.
    const TYPE: [&str; 2];

    /// The name of the message's type in DDS.
    fn dds_type() -> String {
        MessageTypeName::new(Self::TYPE[0], Self::TYPE[1]).dds_msg_type()
    }
}

impl Message for Twist {
    const TYPE: [&str; 2] = ["geometry_msgs", "Twist"];
}

impl Message for TwistStamped {
    const TYPE: [&str; 2] = ["geometry_msgs", "TwistStamped"];
}

impl Message for Odometry {
    const TYPE: [&str; 2] = ["nav_msgs", "Odometry"];
}

impl Message for LaserScan {
    const TYPE: [&str; 2] = ["sensor_msgs", "LaserScan"];
}

impl Message for FloatArray {
    const TYPE: [&str; 2] = ["std_msgs", "Float32MultiArray"];
}

impl Message for String {
    const TYPE: [&str; 2] = ["std_msgs", "String"];
}

/// A `Clock` has no field but its time.
impl Message for Time {
    const TYPE: [&str; 2] = ["rosgraph_msgs", "Clock"];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Time {
    pub sec: i32,
    pub nanosec: u32,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Header {
    pub stamp: Time,
    pub frame_id: String,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Twist {
    /// The velocity in m/s: forward, leftward and upward.
    pub linear: [f64; 3],
    /// The angular velocity in rad/s, about the forward, leftward and upward axes.
    pub angular: [f64; 3],
}

#[derive(Serialize, Deserialize)]
pub(crate) struct TwistStamped {
    pub header: Header,
    pub twist: Twist,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Odometry {
    pub header: Header,
    pub child_frame_id: String,
    pub position: [f64; 3],
    /// A quaternion, as X, Y, Z and W.
    pub orientation: [f64; 4],
    pub pose_covariance: [[f64; 6]; 6],
    pub twist: Twist,
    pub twist_covariance: [[f64; 6]; 6],
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct LaserScan {
    pub header: Header,
    pub angle_min: f32,
    pub angle_max: f32,
    pub angle_increment: f32,
    pub time_increment: f32,
    pub scan_time: f32,
    pub range_min: f32,
    pub range_max: f32,
    pub ranges: Vec<f32>,
    pub intensities: Vec<f32>,
}

/// A `Float32MultiArray`.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct FloatArray {
    pub dim: Vec<Dimension>,
    /// How many elements of `data` are padding before the values.
    pub data_offset: u32,
    pub data: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Dimension {
    pub label: String,
    pub size: u32,
    pub stride: u32,
}
