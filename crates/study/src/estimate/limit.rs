//! The most memory that this process could have.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// The lowest limit on this process's memory in bytes, and words to follow that amount, if the system tells of any. A
/// limit is what is allowed, not what is free just now, since other programs may end or be swapped out.
pub(super) fn memory_limit() -> Option<(f64, &'static str)> {
    let (mut system, id) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    let only_memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, only_memory);
    let machine = system.total_memory() + system.total_swap();
    let cgroup = system.process(id).and_then(|it| it.cgroup_limits());
    let limits = [
        ((machine > 0).then_some(machine), "that this computer has"),
        (cgroup.map(|it| it.total_memory), "that this job or container is allowed"),
        (resource_limit("Max address space"), "that `ulimit -v` allows"),
        (resource_limit("Max data size"), "that `ulimit -d` allows"),
    ];
    let (bytes, source) = limits.into_iter().filter_map(|it| Some((it.0?, it.1))).min_by_key(|it| it.0)?;
    Some((bytes as f64, source))
}

/// The soft limit in one row of Linux's table, unless it is "unlimited".
fn resource_limit(row: &str) -> Option<u64> {
    let table = std::fs::read_to_string("/proc/self/limits").ok()?;
    table.lines().find_map(|line| line.strip_prefix(row)?.split_whitespace().next()?.parse().ok())
}
