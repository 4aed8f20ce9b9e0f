//! How much memory this process can still use, as Linux reports it.

use std::fs;
use std::path::Path;

/// Where one version of the control groups, which set a container's limits, keeps its figures.
struct Hierarchy {
    /// Its name in `/proc/self/cgroup`.
    controller: &'static str,
    mount: &'static str,
    limit_file: &'static str,
    /// The field of `memory.stat` that leaves out cached files. Tablebases can fill a group with those,
    /// but they give way.
    used_field: &'static str,
}

const HIERARCHIES: [Hierarchy; 2] = [
    Hierarchy {
        controller: "",
        mount: "sys/fs/cgroup",
        limit_file: "memory.max",
        used_field: "anon",
    },
    Hierarchy {
        controller: "memory",
        mount: "sys/fs/cgroup/memory",
        limit_file: "memory.limit_in_bytes",
        used_field: "total_rss",
    },
];

/// The least that the machine and this process's control groups have left; `None` on other systems.
pub fn bytes(root: &Path) -> Option<u64> {
    let machine =
        field(&root.join("proc/meminfo"), "MemAvailable:").map(|kilobytes| kilobytes << 10);
    HIERARCHIES
        .iter()
        .filter_map(|hierarchy| hierarchy.room(root))
        .chain(machine)
        .min()
}

impl Hierarchy {
    /// A group is also bound by the limits of those above it.
    fn room(&self, root: &Path) -> Option<u64> {
        let groups = fs::read_to_string(root.join("proc/self/cgroup")).ok()?;
        let marker = format!(":{}:/", self.controller);
        let (_, own) = groups.lines().find_map(|line| line.split_once(&marker))?;
        Path::new(own)
            .ancestors()
            .filter_map(|group| self.room_in(&root.join(self.mount).join(group)))
            .min()
    }

    /// `None` if the group has no limit, or is hidden from this container.
    fn room_in(&self, group: &Path) -> Option<u64> {
        let limit: u64 = fs::read_to_string(group.join(self.limit_file))
            .ok()?
            .trim()
            .parse()
            .ok()?;
        Some(limit.saturating_sub(field(&group.join("memory.stat"), self.used_field)?))
    }
}

/// The number that follows the word `name` in a file.
fn field(file: &Path, name: &str) -> Option<u64> {
    fs::read_to_string(file)
        .ok()?
        .split_whitespace()
        .skip_while(|&word| word != name)
        .nth(1)?
        .parse()
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn available(files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            fs::create_dir_all(root.path().join(name).parent().unwrap()).unwrap();
            fs::write(root.path().join(name), text).unwrap();
        }
        bytes(root.path())
    }

    const MACHINE: (&str, &str) = ("proc/meminfo", "MemTotal: 90 kB\nMemAvailable:   10 kB\n");

    #[test]
    fn without_a_container_the_machine_decides() {
        assert_eq!(available(&[]), None);
        assert_eq!(
            available(&[MACHINE, ("proc/self/cgroup", "0::/\n")]),
            Some(10_240)
        );
    }

    #[test]
    fn the_limit_of_a_group_above_counts_and_cached_files_do_not() {
        let files = [
            MACHINE,
            ("proc/self/cgroup", "0::/pod/engine\n"),
            ("sys/fs/cgroup/pod/engine/memory.max", "max\n"),
            ("sys/fs/cgroup/pod/memory.max", "5000\n"),
            (
                "sys/fs/cgroup/pod/memory.stat",
                "inactive_anon 7\nanon 1000\nfile 4000\n",
            ),
        ];
        assert_eq!(available(&files), Some(4000));
    }

    #[test]
    fn an_older_container_sees_its_own_group_at_the_top() {
        let files = [
            MACHINE,
            (
                "proc/self/cgroup",
                "5:cpu:/other\n4:memory:/docker/1f\n0::/\n",
            ),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "3000\n"),
            ("sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_rss 500\n"),
        ];
        assert_eq!(available(&files), Some(2500));
    }
}
