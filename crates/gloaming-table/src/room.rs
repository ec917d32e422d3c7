//! Whether there is memory for a table. An allocation that fails aborts the program, and one that
//! the system cannot honour gets it killed, so large ones are weighed first.

use std::fs::read_to_string;
use std::path::Path;

use crate::limits::MAX_CELLS;
use crate::{Error, Table};

/// The bytes that are left for all the small things. Less than this is never refused.
const MARGIN: usize = 64 << 20;

impl Table {
    /// Checks that there is memory for so many more numbers for each row, before a copy is made.
    ///
    /// # Errors
    /// If they would pass what the process may take, or on Linux what the machine or container has.
    pub fn check_room(&self, numbers_per_row: usize) -> Result<(), Error> {
        let bytes = self.rows().saturating_mul(numbers_per_row).saturating_mul(size_of::<f64>());
        if bytes < MARGIN || has_room(bytes) {
            return Ok(());
        }
        Err(Error::NoMemory { rows: self.rows(), columns: self.columns.len() })
    }

    /// Checks that reading can go on, when so many bytes of text are kept already.
    pub(crate) fn check_room_for_text(&self, kept: usize) -> Result<(), Error> {
        if kept < MARGIN || has_room(0) {
            return Ok(());
        }
        Err(Error::NoMemory { rows: self.rows(), columns: self.columns.len() })
    }

    /// Makes room for so many rows in all, or refuses them.
    pub(crate) fn reserve(&mut self, rows: usize) -> Result<(), Error> {
        let columns = self.columns.len();
        if rows.saturating_mul(columns) > MAX_CELLS {
            return Err(Error::TooManyCells { rows, columns });
        }
        let capacity = self.columns[0].values.capacity();
        if rows <= capacity {
            return Ok(());
        }
        let bytes = |rows: usize| rows * columns * size_of::<f64>();
        let fits = |&rows: &usize| bytes(rows) < MARGIN || has_room(bytes(rows - self.rows()));
        let no_memory = || Error::NoMemory { rows, columns };
        let room =
            [rows.max(capacity / 4 * 5), rows].into_iter().find(fits).ok_or_else(no_memory)?;
        self.columns.iter_mut().try_for_each(|column| {
            column.values.try_reserve_exact(room - column.values.len()).map_err(|_| no_memory())
        })
    }
}

fn has_room(bytes: usize) -> bool {
    let bytes = bytes.saturating_add(MARGIN);
    let mut trial = Vec::<u8>::new();
    let is_granted = trial.try_reserve_exact(bytes).is_ok();
    // The compiler may otherwise assume that an unused allocation succeeds.
    std::hint::black_box(&trial);
    is_granted
        && [free_in_machine(), free_in_container()].iter().flatten().all(|&free| bytes <= free)
}

fn free_in_machine() -> Option<usize> {
    let figures = read_to_string("/proc/meminfo").ok()?;
    Some(figure(&figures, "MemAvailable:")? + figure(&figures, "SwapFree:")?)
}

/// The tightest limit of the control groups that hold this process, less what it has taken.
fn free_in_container() -> Option<usize> {
    let groups = read_to_string("/proc/self/cgroup").ok()?;
    let version_2 = groups.lines().filter_map(|line| line.strip_prefix("0::/"));
    let limits = (version_2.flat_map(|group| Path::new(group).ancestors()))
        .map(|group| Path::new("/sys/fs/cgroup").join(group).join("memory.max"))
        .chain(["/sys/fs/cgroup/memory/memory.limit_in_bytes".into()]);
    let limit: usize =
        limits.filter_map(|file| read_to_string(file).ok()?.trim().parse().ok()).min()?;
    Some(limit.saturating_sub(figure(&read_to_string("/proc/self/status").ok()?, "RssAnon:")?))
}

/// The bytes on a line such as `SwapFree: 512 kB`.
fn figure(lines: &str, key: &str) -> Option<usize> {
    let value = lines.lines().find_map(|line| line.strip_prefix(key))?;
    value.trim_end_matches("kB").trim().parse::<usize>().ok()?.checked_mul(1024)
}
