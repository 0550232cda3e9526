//! The most memory that this process could have.

use std::fmt;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use super::Bytes;

/// It is what is allowed, and not what is free just now, since other programs may end or be swapped out.
pub(super) struct Limit {
    pub bytes: Bytes,
    /// Words to follow the amount.
    source: &'static str,
}

impl Limit {
    /// The lowest that applies. There is none where the system tells nothing.
    pub(super) fn of_this_process() -> Option<Self> {
        let (mut system, id) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
        system.refresh_memory();
        let only_memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, only_memory);
        let (process, machine) = (system.process(id), system.total_memory() + system.total_swap());
        let limits = [
            ((machine > 0).then_some(machine), "that this computer has"),
            (
                process.and_then(|it| it.cgroup_limits()).map(|it| it.total_memory),
                "that this job or container is allowed",
            ),
            (resource_limit("Max address space"), "that `ulimit -v` allows"),
            (resource_limit("Max data size"), "that `ulimit -d` allows"),
        ];
        let (bytes, source) =
            limits.into_iter().filter_map(|it| Some((it.0?, it.1))).min_by_key(|it| it.0)?;
        Some(Self { bytes: Bytes(bytes as f64), source })
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "the {} {}", self.bytes, self.source)
    }
}

/// The soft limit in one row of Linux's table, unless it is "unlimited".
fn resource_limit(row: &str) -> Option<u64> {
    let table = std::fs::read_to_string("/proc/self/limits").ok()?;
    table.lines().find_map(|line| line.strip_prefix(row)?.split_whitespace().next()?.parse().ok())
}
