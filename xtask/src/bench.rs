//! Wall times beside the peers', taken in one run, with the outputs checked against each other.

mod allometry;
mod causal;
mod clustering;
mod forests;
mod learning;
mod memory;
mod peers;
mod rules;
mod scorecard;
mod shapes;
mod tables;

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use gloaming::inference::readable;
pub use memory::print_peak_memory;

use self::peers::Peers;
use crate::generated::write_or_check;
use crate::{chosen, in_root};

const PAGE: &str = "docs/performance.md";
const OPENING: &str = "# Performance\n\n\
    Written by `cargo xtask bench`; `cargo xtask bench SECTION` rewrites one section. Each ratio is of \
    wall times taken in the same run, on the plain release build, in `f64`, with both sides free to \
    use every core. A time is the best of the repeats that fit in about a second, from the array to \
    the result, checks and packing included. On a shared machine, times differ by up to a half \
    between runs. Where both sides compute the same thing, the run fails \
    unless their outputs agree. *From Python* is the same work through our package, in the same process \
    as a Python peer. It does a little more: a clusterer also labels the rows, and a learner measures its \
    training error.\n";

type Section = (&'static str, fn(&Peers) -> Result<String>);
const SECTIONS: &[Section] = &[
    ("Clustering", clustering::section),
    ("Clustering-methods", clustering::every_method),
    ("Rules", rules::section),
    ("Scorecard", scorecard::section),
    ("Learning", learning::section),
    ("Forests", forests::section),
    ("Allometry", allometry::section),
    ("Causal", causal::section),
    ("Tables", tables::section),
    ("Shapes", shapes::section),
    ("Commands", tables::commands),
    ("Memory", memory::section),
];

/// Measures the named sections, or all, and rewrites them in the page.
pub fn run(names: &[String], external: Option<PathBuf>) -> Result<()> {
    let chosen = chosen(SECTIONS, |section| section.0, names)?;
    let peers = Peers::install(external)?;
    let old = fs::read_to_string(in_root(PAGE)).unwrap_or_default();
    let mut parts = vec![OPENING.to_owned()];
    for (name, measure) in SECTIONS {
        let heading = format!("{name}\n");
        if chosen.iter().any(|section| section.0 == *name) {
            eprintln!("measuring {name}");
            let section = format!("{heading}\n{}\nMeasured on {}.\n", measure(&peers)?, hardware());
            println!("{section}");
            parts.push(section);
        } else {
            parts.extend(
                old.split("\n## ").find(|part| part.starts_with(&heading)).map(String::from),
            );
        }
    }
    write_or_check(PAGE, &parts.join("\n## "), false, 0.0)
}

fn hardware() -> String {
    let cpu = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name = cpu.lines().find_map(|line| line.strip_prefix("model name")?.split(": ").nth(1));
    let vectors = [("avx512f", " with AVX-512"), ("avx2", " with AVX2")]
        .into_iter()
        .find(|(flag, _)| cpu.contains(flag));
    let name = name.unwrap_or(std::env::consts::ARCH);
    format!("{} cores of {name}{}", rayon::current_num_threads(), vectors.unwrap_or_default().1)
}

/// The best time in seconds, and the result.
fn time<T, E: Into<anyhow::Error>>(work: impl Fn() -> Result<T, E>) -> Result<(f64, T)> {
    let (began, mut best) = (Instant::now(), f64::INFINITY);
    loop {
        let start = Instant::now();
        let result = std::hint::black_box(work().map_err(Into::into)?);
        best = best.min(start.elapsed().as_secs_f64());
        if began.elapsed() > Duration::from_secs(1) {
            return Ok((best, result));
        }
    }
}

fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|&(size, _)| seconds >= size).unwrap_or((1e-9, "ns"));
    format!("{} {unit}", readable(seconds / size, 3))
}

fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "**missed**" }
}

const RACE_HEADER: &str =
    "Work | Crate | From Python | Peer | Its time | Ratio | From Python | Target";

/// A row under [`RACE_HEADER`]. Times are shown per `items`.
fn race(
    work: &str,
    ours: f64,
    peer: Option<&peers::Outcome>,
    items: f64,
    target: Option<f64>,
) -> String {
    let per_item = |seconds| duration(seconds / items);
    let Some(peer) = peer else {
        return format!("{work} | {} | | not installed, so skipped | | | | ", per_item(ours));
    };
    let python = peer.python.as_ref().map(|python| python.seconds);
    let ratio = |seconds| format!("{}×", readable(peer.seconds / seconds, 2));
    let verdict = |target| {
        let met =
            [Some(ours), python].map(|own| own.is_none_or(|own| peer.seconds / own >= target));
        let words =
            if met == [true, false] { "met; **missed** from Python" } else { verdict(met[0]) };
        format!("{}×, {words}", readable(target, 2))
    };
    format!(
        "{work} | {} | {} | {} | {} | **{}** | {} | {}",
        per_item(ours),
        python.map(per_item).unwrap_or_default(),
        peer.name,
        per_item(peer.seconds),
        ratio(ours),
        python.map(ratio).unwrap_or_default(),
        target.map(verdict).unwrap_or_default()
    )
}
