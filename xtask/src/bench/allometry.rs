use anyhow::{Result, bail};
use gloaming::allometry::{Allometry, Analysis, Curve, broken_line};
use ndarray::Array1;

use super::memory::extra_megabytes;
use super::{Peers, RACE_HEADER, duration, race, time};
use crate::growth::{Noise, Sizes, broken, simulate};
use crate::markdown::table;
use crate::synthetic::Draws;

pub(super) const MEMORY_WORK: &str = "allometry";

fn rows(count: usize) -> (Array1<f64>, Array1<f64>) {
    simulate(
        count,
        Sizes::Even,
        Noise::Constant,
        |u| broken(&[1.5, 1.1], &[2.2], u),
        &mut Draws::new(1),
    )
}

pub(super) fn analyse_a_million_rows() -> Result<Analysis> {
    let (x, y) = rows(1_000_000);
    Ok(Allometry::new().fit(x.view(), y.view())?)
}

pub(super) fn section(peers: &Peers) -> Result<String> {
    let (x, y) = rows(10_000);
    peers.share("x", x.view())?;
    peers.share("y", y.view())?;
    let (alone, curve) = time(|| broken_line(x.view(), y.view()))?;
    let Curve::Phases { hinges, .. } = curve else { bail!("not a broken line") };
    let pwlf = peers.python("allometry.py", "one_break", &[])?;
    pwlf.check([hinges[0].at], 0.05)?;
    let (whole, analysis) = time(|| Allometry::new().fit(x.view(), y.view()))?;
    let segmented = peers.r("segmented", &[])?;
    segmented
        .iter()
        .try_for_each(|peer| peer.check(analysis.breaks.iter().map(|at| at.x.ln()), 0.05))?;
    let races = [
        race("One break, 10,000 rows, the fit alone", alone, Some(&pwlf), 1.0, Some(10.0)),
        race(
            "The whole analysis, with every reading, its tests and 499 bootstraps",
            whole,
            segmented.as_ref(),
            1.0,
            Some(10.0),
        ),
    ];

    let seconds = |count| {
        let (x, y) = rows(count);
        time(|| Allometry::new().fit(x.view(), y.view())).map(|(seconds, _)| seconds)
    };
    let (small, large) = (seconds(100_000)?, seconds(1_000_000)?);
    let memory = if cfg!(target_os = "linux") {
        format!(" That process peaks at {:.0} MB.", extra_megabytes(MEMORY_WORK)?)
    } else {
        String::new()
    };
    Ok(format!(
        "Both peers make the bare fit alone.\n\n{}\n\
         The whole analysis takes {} for 100,000 distinct sizes and {} for 1,000,000: {:.1} times as long.{memory}\n",
        table(RACE_HEADER, &races),
        duration(small),
        duration(large),
        large / small
    ))
}
