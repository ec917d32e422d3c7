//! The figures of Echavarría-Heras and others (2020) for Huxley's fiddler crabs.

use std::path::Path;

use anyhow::{Result, ensure};
use gloaming::allometry::{Allometry, Analysis, Correction, Method, Metrics};
use gloaming::inference::readable;
use ndarray::{Array1, Axis};

use super::allometry::{HEADER, summary};
use crate::data::{column, read};
use crate::markdown::table;

/// The count of parameters that their AIC and SEE imply, whatever the number of rules.
const PARAMETERS: usize = 8;

pub(super) fn report(folder: &Path) -> Result<String> {
    let data = read(&folder.join("uca_pugnax.csv"))?;
    let (x, y) = (column(&data, "body_mg")?, column(&data, "chela_mg")?);
    let (u, v) = (x.ln(), y.ln());
    let fit = |settings: Allometry| settings.fit(x.view(), y.view());
    let rules =
        |method, radius| Allometry::new().method(method).radius(radius).parameters(PARAMETERS);
    let two = fit(rules(Method::Pla, 0.8).correction(Correction::None))?;
    let seven = fit(rules(Method::Pla, 0.2).correction(Correction::None))?;
    let mpca = fit(rules(Method::Mpca, 0.668))?;
    let huxley = fit(Allometry::new().method(Method::Huxley))?;

    let fitted = |analysis: &Analysis| u.mapv(|u| analysis.law.curve().value(u));
    let on_logs =
        |analysis| Metrics::new(v.view(), fitted(analysis).view(), PARAMETERS).map(values);
    let on_raw =
        |analysis| Metrics::new(y.view(), fitted(analysis).exp().view(), PARAMETERS).map(values);
    let tama = values(Allometry::new().method(Method::Tama).fit(x.view(), y.view())?.metrics);
    let rounded = values(Metrics::new(v.view(), (&u * 1.542 - 4.507).view(), 2)?);
    let (logs_2, raw_2, logs_7, raw_7) =
        (on_logs(&two)?, on_raw(&two)?, on_logs(&seven)?, on_raw(&seven)?);
    let [early, late] = slopes_either_side(&u, &fitted(&seven), 15);
    ensure!(
        two.rules.len() == 2 && two.breaks.len() == 1,
        "radius 0.8 should give two rules and a break"
    );

    let reproduced = [
        ("TAMA: AIC", -51.4477, tama[0], 0.01),
        ("TAMA as printed (1.542, −4.507): AIC", -51.4477, rounded[0], 1e-4),
        ("MPE", 0.6519, rounded[2], 1e-4),
        ("MPSE", 1.5399, rounded[3], 1e-4),
        ("TSK-PLA, radius 0.8: rules", 2.0, two.rules.len() as f64, 0.0),
        ("break, in ln mg", 5.831, two.breaks[0].x.ln(), 5e-4),
        ("slope of the small crabs' rule", 1.4708, two.rules[0].slope.value, 1e-4),
        ("slope of the large crabs' rule", 1.2676, two.rules[1].slope.value, 1e-4),
        ("AIC", -97.8184, logs_2[0], 1e-4),
        ("SEE", 0.0301, logs_2[1], 1e-4),
        ("MPE", 0.2359, logs_2[2], 1e-4),
        ("MPSE", 0.4239, logs_2[3], 1e-4),
        ("back-transformed: AIC", 199.72, raw_2[0], 0.01),
        ("SEE", 11.56, raw_2[1], 0.01),
        ("MPSE", 1.8548, raw_2[3], 0.01),
        ("TSK-PLA, radius 0.2: rules", 7.0, seven.rules.len() as f64, 0.0),
        ("AIC", -127.57, logs_7[0], 0.1),
        ("SEE", 0.0166, logs_7[1], 5e-4),
        ("MPSE", 0.2058, logs_7[3], 5e-4),
        ("slope of the curve, rows 1 to 15", 1.626, early, 0.001),
        ("slope of the curve, rows 16 to 25", 1.274, late, 0.001),
        ("back-transformed: AIC", 160.43, raw_7[0], 0.1),
        ("SEE", 5.27, raw_7[1], 0.01),
        ("TSK-MPCA, radius 0.668: rules", 2.0, mpca.rules.len() as f64, 0.0),
        ("break, in mg, to 2%", 340.7, mpca.breaks.first().map_or(0.0, |at| at.x), 6.8),
        (
            "Huxley's law (R's `nls`, not published): α",
            1.34286,
            huxley.phases[0].exponent.value,
            1e-5,
        ),
        ("β", 0.043_868, huxley.phases[0].log_coefficient.exp(), 1e-6),
    ];
    let row = |&(name, paper, ours, tolerance): &(&str, f64, f64, f64)| {
        ensure!(
            (paper - ours).abs() <= tolerance,
            "{name} is {ours}, and the published value is {paper}"
        );
        Ok(format!("{name} | {paper} | {} | {tolerance}", readable(ours, 6)))
    };
    let reproduced: Vec<_> = reproduced.iter().map(row).collect::<Result<_>>()?;
    let default = fit(Allometry::new())?;
    ensure!(default.breaks.len() == 1, "the default should find the crabs' break");
    Ok(format!(
        "# The fiddler crabs of Echavarría-Heras and others (2020)\n\n\
         Huxley's 25 size classes of *Uca pugnax*, claw mass on body mass in milligrams \
         ([source and layout](../../fixtures/README.md)), with 8 parameters counted for every TSK fit and no \
         correction factor, as their figures imply. The experiment fails outside a tolerance.\n\n{}\n\
         ## What does not reproduce\n\n{}\n\
         Their tables of eelgrass, trees and pollock were not tried: the first two samples are in their \
         supplement, which we could not obtain, and the third is on request. Their Figure 8 prints the break \
         5.831 as 5.813.\n\n\
         ## The default on the same rows\n\n\
         Its 1% level for a further break was chosen after seeing these rows, so they are no test of that level.\n\n{}",
        table("Quantity | Published | Ours | Tolerance", &reproduced),
        not_reproduced(&seven, &mpca),
        table(HEADER, &[summary(&default)])
    ))
}

/// AIC, SEE, MPE and MPSE.
fn values(metrics: Metrics) -> [f64; 4] {
    [metrics.aic, metrics.see, metrics.mpe, metrics.mpse].map(|value| value.unwrap_or(f64::NAN))
}

fn slopes_either_side(u: &Array1<f64>, v: &Array1<f64>, split: usize) -> [f64; 2] {
    let (u, v) = (u.view().split_at(Axis(0), split), v.view().split_at(Axis(0), split));
    [(u.0, v.0), (u.1, v.1)].map(|(u, v)| {
        let u = &u - u.sum() / u.len() as f64;
        u.dot(&v) / u.dot(&u)
    })
}

fn not_reproduced(seven: &Analysis, mpca: &Analysis) -> String {
    let crossings: Vec<_> = seven.breaks.iter().map(|at| readable(at.x.ln(), 3)).collect();
    table(
        "Quantity | Published | Ours | Why",
        &[
            format!(
                "TSK-PLA, radius 0.2: break, in ln mg | 6.78 | {} | Seven rules cross many times, and they do not say how they chose",
                crossings.join(", ")
            ),
            format!(
                "TSK-MPCA: SEE | 22.42 | {:.2} | Their Appendix B gives the training, but not its epochs or its scale. \
                 We train the terms on the logarithms, which is an inference from their break",
                values(mpca.metrics)[1]
            ),
            format!("TSK-MPCA: AIC | 232.81 | {:.2} | The same", values(mpca.metrics)[0]),
        ],
    )
}
