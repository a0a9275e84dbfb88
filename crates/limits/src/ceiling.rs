//! The limits that the system puts on this process, and which a run must stop short of.
//!
//! Past a cap on address space an allocation fails, and past a cgroup's limit the process is
//! killed. Neither can be reported afterwards. Only Linux enforces them, and it shows them as files.

use std::fmt;
use std::fs;
use std::path::Path;

/// A limit of the system's, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ceiling {
    kind: Kind,
    bytes: usize,
    /// How much of it was taken when it was read.
    used: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    AddressSpace,
    Data,
    Cgroup,
}

/// Each cap on mappings, with its row in `/proc/self/limits` and its use in `/proc/self/status`.
const CAPS: [(Kind, &str, &str); 2] = [
    (Kind::AddressSpace, "Max address space", "VmSize:"),
    (Kind::Data, "Max data size", "VmData:"),
];

/// For each version of cgroups: the controller that `/proc/self/cgroup` names, where it is mounted,
/// the file of the limit, and the row of `memory.stat` for the memory that can't be reclaimed.
const CGROUPS: [[&str; 4]; 2] = [
    ["", "sys/fs/cgroup", "memory.max", "anon "],
    [
        "memory",
        "sys/fs/cgroup/memory",
        "memory.limit_in_bytes",
        "total_rss ",
    ],
];

/// The first version of cgroups writes "no limit" as a number just below 2^63.
const NO_LIMIT: usize = usize::MAX / 4;

impl Ceiling {
    /// Every limit that applies to this process.
    pub fn all() -> Vec<Self> {
        Self::under(Path::new("/"))
    }

    /// The bytes that were left when it was read.
    pub fn room(&self) -> usize {
        self.bytes.saturating_sub(self.used)
    }

    /// Whether memory counts once it is mapped, before it is touched.
    pub fn counts_mappings(&self) -> bool {
        self.kind != Kind::Cgroup
    }

    /// The memory limit under which a run stays clear of it, if its threads need `stacks` bytes.
    pub fn allowance(&self, stacks: usize) -> usize {
        if self.counts_mappings() {
            // A buffer that doubles maps twice what it holds.
            self.room().saturating_sub(stacks) / 2
        } else {
            // A quarter is left for what is touched before the run notices, and for other processes.
            self.room() / 4 * 3
        }
    }

    fn under(root: &Path) -> Vec<Self> {
        let read = |path: &str| fs::read_to_string(root.join(path)).unwrap_or_default();
        let (limits, groups) = (read("proc/self/limits"), read("proc/self/cgroup"));
        let caps = CAPS.into_iter().filter_map(|(kind, limit, usage)| {
            let bytes = number_after(limit, &limits)?;
            let used = number_after(usage, &read("proc/self/status"))? << 10;
            Some(Self { kind, bytes, used })
        });
        caps.chain(groups.lines().flat_map(|line| of_cgroup(root, line)))
            .collect()
    }
}

/// The limits of the group that a line of `/proc/self/cgroup` names, and of those above it.
fn of_cgroup(root: &Path, line: &str) -> Vec<Ceiling> {
    let mut fields = line.splitn(3, ':').skip(1);
    let (controllers, group) = (fields.next(), fields.next().unwrap_or_default());
    let version = (CGROUPS.into_iter()).find(|[wanted, ..]| {
        controllers.is_some_and(|all| all.split(',').any(|one| one == *wanted))
    });
    let Some([_, mount, limit, usage]) = version else {
        return Vec::new();
    };
    let of_folder = |group: &Path| {
        let read = |file| fs::read_to_string(root.join(mount).join(group).join(file)).ok();
        let bytes = number_after("", &read(limit)?).filter(|&bytes| bytes < NO_LIMIT)?;
        let used = read("memory.stat").and_then(|rows| number_after(usage, &rows));
        Some(Ceiling {
            kind: Kind::Cgroup,
            bytes,
            used: used.unwrap_or(0),
        })
    };
    let group = Path::new(group.trim_start_matches('/'));
    group.ancestors().filter_map(of_folder).collect()
}

/// The first word after `label` in the row that starts with it, unless that is "unlimited" or "max".
fn number_after(label: &str, rows: &str) -> Option<usize> {
    let rest = rows.lines().find_map(|row| row.strip_prefix(label))?;
    rest.split_whitespace().next()?.parse().ok()
}

/// Names it, as in "the cgroup's memory limit of 512 MB".
impl fmt::Display for Ceiling {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let megabytes = self.bytes >> 20;
        match self.kind {
            Kind::AddressSpace => {
                write!(out, "the address-space limit of {megabytes} MB (ulimit -v)")
            }
            Kind::Data => write!(out, "the data-size limit of {megabytes} MB (ulimit -d)"),
            Kind::Cgroup => write!(out, "the cgroup's memory limit of {megabytes} MB"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The name and the megabytes of room of each ceiling in a system that has these files.
    fn ceilings(files: &[(&str, &str)]) -> Vec<(String, usize)> {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let found = Ceiling::under(root.path()).into_iter();
        found
            .map(|ceiling| (ceiling.to_string(), ceiling.room() >> 20))
            .collect()
    }

    #[test]
    fn the_soft_cap_counts() {
        let limits = "Max data size  unlimited  unlimited  bytes\n\
                      Max address space  536870912  unlimited  bytes\n";
        let status = "VmPeak:\t99999 kB\nVmSize:\t   12288 kB\n";
        assert_eq!(
            ceilings(&[("proc/self/limits", limits), ("proc/self/status", status)]),
            [("the address-space limit of 512 MB (ulimit -v)".into(), 500)]
        );
    }

    #[test]
    fn a_cgroup_is_limited_by_those_above_it() {
        let found = ceilings(&[
            ("proc/self/cgroup", "0::/jobs/one\n"),
            ("sys/fs/cgroup/jobs/one/memory.max", "max\n"),
            ("sys/fs/cgroup/jobs/memory.max", "268435456\n"),
            (
                "sys/fs/cgroup/jobs/memory.stat",
                "anon_thp 0\nanon 58720256\nfile 99999999\n",
            ),
        ]);
        assert_eq!(found, [("the cgroup's memory limit of 256 MB".into(), 200)]);
    }

    #[test]
    fn a_container_sees_its_own_group_at_the_top() {
        let found = ceilings(&[
            ("proc/self/cgroup", "5:cpu:/docker/a\n4:memory:/docker/a\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "134217728\n"),
        ]);
        assert_eq!(found, [("the cgroup's memory limit of 128 MB".into(), 128)]);
    }

    #[test]
    fn no_limit_is_no_ceiling() {
        let found = ceilings(&[
            ("proc/self/cgroup", "4:memory:/\n"),
            (
                "sys/fs/cgroup/memory/memory.limit_in_bytes",
                "9223372036854771712\n",
            ),
        ]);
        assert_eq!(found, []);
        assert_eq!(ceilings(&[]), []);
    }
}
