//! Whole studies beside R 4.3, with smatr 3.4-8, segmented 2.1-4, nlme and sizeMat 1.2.0.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use gloaming::allometry::{Allometry, Comparison, Measurements, Study, Tally, Total};
use gloaming::inference::readable;
use gloaming::{AllometryFit, AllometrySettings, GivenSettings, Progress};
use ndarray::{Array2, Axis, array};
use serde_json::{Value, json};

use super::{HEADER, summary};
use crate::data::{column, read};
use crate::markdown::table;

struct Studies<'a> {
    folder: &'a Path,
    /// Estimates that must equal R's.
    matched: Vec<String>,
    /// Errors and p-values, which rest on other assumptions than R's.
    beside: Vec<String>,
    /// The default's verdicts.
    verdicts: Vec<String>,
}

impl Studies<'_> {
    fn fit(&self, file: &str, [x, y]: [&str; 2], settings: Value) -> Result<AllometryFit> {
        let settings = AllometrySettings::from_given(GivenSettings::of(&settings))?;
        Ok(AllometryFit::new(&read(&self.folder.join(file))?, x, y, &settings, Progress::NONE)?)
    }

    fn study(&self, file: &str, columns: [&str; 2], settings: Value) -> Result<Study> {
        Ok(self.fit(file, columns, settings)?.named.study)
    }

    /// To the last digit of R's figure.
    fn matches(&mut self, name: &str, r: &str, ours: f64) -> Result<()> {
        let decimals = r.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let tolerance = 0.6 * 0.1f64.powf(decimals as f64);
        ensure!((r.parse::<f64>()? - ours).abs() <= tolerance, "{name} is {ours}, and R's is {r}");
        self.matched.push(format!("{name} | {r} | {ours:.decimals$}"));
        Ok(())
    }

    fn shows(&mut self, name: &str, r: &str, ours: &[f64]) {
        let ours: Vec<_> = ours
            .iter()
            .map(|&value| readable(value, if ours.len() == 1 { 2 } else { 4 }))
            .collect();
        self.beside.push(format!("{name} | {r} | {}", ours.join(" to ")));
    }

    fn verdict(&mut self, name: &str, study: &Study) -> Result<()> {
        ensure!(
            study.whole.phases.iter().all(|phase| phase.exponent.value > 0.0),
            "{name} has a negative phase"
        );
        self.verdicts.push(format!("{name} | {}", summary(&study.whole)));
        Ok(())
    }

    fn groups(&mut self) -> Result<()> {
        let in_elevation_alone = |comparison: &Comparison| {
            comparison.exponents.p > 0.05 && comparison.elevations.p <= 0.05
        };
        let ruffe =
            self.study("ruffe_by_month.csv", ["length", "weight"], json!({"group": ["month"]}))?;
        let ruffe = ruffe.least_squares.context("not compared")?;
        ensure!(in_elevation_alone(&ruffe), "the ruffe should differ in elevation alone");
        self.shows("Ruffe by month: p of one exponent", "0.925", &[ruffe.exponents.p]);
        self.shows("p of one elevation", "2.1e-7", &[ruffe.elevations.p]);

        let leaves = self.study("leaflife.csv", ["lma", "longev"], json!({"group": ["rain"]}))?;
        let squares = leaves.least_squares.as_ref().context("not compared")?;
        let axis = leaves.major_axis.as_ref().context("not compared")?;
        ensure!(
            in_elevation_alone(squares) && in_elevation_alone(axis),
            "the leaves should differ in elevation alone"
        );
        self.matches("Leaves by rain: common least-squares slope", "1.0608", squares.common.value)?;
        self.matches("elevation of `low`", "-0.4048", squares.pairs[0].elevation.value)?;
        for (group, r) in leaves.groups.iter().zip(["1.4725", "1.3236"]) {
            let slope = group.analysis.line.major_axis.context("no major axis")?;
            self.matches(&format!("major axis slope of `{}`", group.name()), r, slope.value)?;
        }
        self.matches("common major axis slope", "1.3709", axis.common.value)?;
        self.shows("Leaves by rain: p of one least-squares slope", "0.49", &[squares.exponents.p]);
        self.shows("standard error of the elevation", "0.090", &[squares.pairs[0].elevation.error]);
        self.shows("p of one major axis slope", "0.515", &[axis.exponents.p]);
        self.shows("interval of that slope", "1.177 to 1.601", &axis.common.interval());
        self.shows("p of one elevation along it", "1.9e-7 (Wald 27.13)", &[axis.elevations.p]);
        self.shows("p of no shift along it", "0.288", &[axis.shift.context("no shift")?.p]);

        let chicks = self.study(
            "chicks.csv",
            ["Time", "weight"],
            json!({"group": ["Diet"], "subject": "Chick"}),
        )?;
        let p = chicks.shared_exponent_p().context("not compared")?;
        ensure!(p <= 0.05, "the chicks' diets should differ in exponent");
        self.shows(
            "Chicks, as subjects: exponent (R: a mixed model)",
            "0.574 to 0.682",
            &chicks.whole.line.exponent.interval(),
        );
        self.shows("p of one exponent for all diets", "0.019", &[p]);
        self.verdict("Chicks, as subjects", &chicks)
    }

    fn bluegill(&mut self) -> Result<()> {
        let columns = ["length_mm", "weight_g"];
        let all =
            self.fit("bluegill.csv", columns, json!({"keep_outliers": true, "max_phases": 1}))?;
        let line = all.named.study.whole.line;
        let bounds = line.slope.interval().into_iter().chain(line.intercept.interval());
        let names = [
            "Bluegill, all rows: textbook interval of the exponent, from",
            "to",
            "of the ln coefficient, from",
            "to",
        ];
        for ((name, r), ours) in
            names.into_iter().zip(["3.3043", "3.5082", "-13.239", "-12.204"]).zip(bounds)
        {
            self.matches(name, r, ours)?;
        }
        self.matches("first residual", "0.020624", all.rows[0].residual())?;
        self.matches("second residual", "0.064081", all.rows[1].residual())?;
        self.verdict("Bluegill", &self.study("bluegill.csv", columns, json!({}))?)
    }

    fn trees(&mut self) -> Result<()> {
        let (file, columns) = ("whittaker_trees.csv", ["diameter_m", "mass_kg"]);
        let both =
            self.study(file, columns, json!({"covariates": ["height_m"], "max_phases": 1}))?.whole;
        let height = both.law.covariate_exponents()[0];
        self.matches(
            "Whittaker's trees: ln coefficient",
            "7.44613",
            both.phases[0].log_coefficient,
        )?;
        self.matches("exponent of diameter", "2.17164", both.phases[0].exponent.value)?;
        self.matches("its textbook error", "0.0683", both.line.slope.error)?;
        self.matches("exponent of height", "0.45758", height.value)?;
        self.shows(
            "Whittaker's trees: standard error of height's exponent",
            "0.115",
            &[height.error],
        );

        let law = self.study(file, columns, json!({"max_phases": 1}))?.whole.law;
        let mut stand = Tally::new(&law);
        let (sizes, counts) =
            (array![0.1, 0.2, 0.3, 0.4, 0.5], array![400.0, 300.0, 150.0, 100.0, 50.0]);
        stand.add(sizes.view(), Array2::ones((5, 0)).view(), counts.view())?;
        let total = Total::new(&[stand], 0.95)?;
        self.shows("total of 1,000 trees by one law, in kg", "319,917", &[total.value]);
        self.shows("its interval", "295,000 to 349,000", &total.interval);

        let alone = self.study(file, columns, json!({}))?;
        self.verdict(
            "Whittaker's trees (segmented: 2.28 (2.12 to 2.43), 2.56 (2.43 to 2.68), at 0.090)",
            &alone,
        )?;
        let [low, high] = alone.whole.phases.last().context("no phase")?.exponent.interval();
        ensure!(
            high - low <= 2.0 * (2.68 - 2.43),
            "the large trees' interval is over twice segmented's"
        );

        let data = read(&self.folder.join(file))?;
        let species = data.texts(data.find("species")?)?;
        let is_spruce =
            |&row: &usize| species[row].as_ref().is_some_and(|name| name.starts_with("Picea"));
        let rows: Vec<_> = (0..data.rows()).filter(is_spruce).collect();
        let x = column(&data, columns[0])?.select(Axis(0), &rows);
        let y = column(&data, columns[1])?.select(Axis(0), &rows);
        let spruces =
            Allometry::new().study(&Measurements::new(x.view(), y.view()), Progress::NONE)?;
        ensure!(spruces.whole.phases.len() < 3, "15 spruces cannot show three phases");
        self.verdict("Its spruces (R: one law, 2.01 to 2.36; Davies p = 0.02)", &spruces)
    }

    fn crabs(&mut self) -> Result<()> {
        let crabs = self.study(
            "tanner_crabs.csv",
            ["carapace_width", "chela_height"],
            json!({"morphs": true}),
        )?;
        let maturity = crabs.maturity.context("no morphs")?;
        self.matches("Tanner crabs: size at which half are mature", "118.72", maturity.size)?;
        for (morph, [rows, exponent]) in
            crabs.groups.iter().zip([["83", "1.319"], ["140", "1.437"]])
        {
            self.matches(
                &format!("crabs of the {} morph", morph.name()),
                rows,
                morph.analysis.rows as f64,
            )?;
            self.matches("their exponent", exponent, morph.analysis.line.exponent.value)?;
        }
        self.shows(
            "Tanner crabs: interval of the size at maturity",
            "116.3 to 121.2",
            &maturity.interval,
        );
        Ok(())
    }

    fn others(&mut self) -> Result<()> {
        let (file, columns) = ("mammal_brains_repeated.csv", ["body mass", "brain size"]);
        self.verdict("Mammals' brains, species repeated", &self.study(file, columns, json!({}))?)?;
        let by_species = self.study(file, columns, json!({"subject": "species"}))?;
        self.verdict(
            "The same, with species as subjects (R: 0.649, within orders and species)",
            &by_species,
        )?;
        let minnows = self.study("minnows.csv", ["length", "weight"], json!({}))?;
        self.verdict("Minnows (R: 3.00, without the typing error)", &minnows)
    }
}

pub(super) fn report(folder: &Path) -> Result<String> {
    let mut studies =
        Studies { folder, matched: Vec::new(), beside: Vec::new(), verdicts: Vec::new() };
    studies.groups()?;
    studies.bluegill()?;
    studies.trees()?;
    studies.crabs()?;
    studies.others()?;
    Ok(format!(
        "# Whole studies beside R\n\n\
         R is 4.3, with smatr 3.4-8, segmented 2.1-4, nlme and sizeMat 1.2.0. The data are not shipped \
         ([sources and layout](../../fixtures/README.md)).\n\n\
         ## Estimates\n\nThe experiment fails unless each equals R's, up to the rounding of its last digit.\n\n{}\n\
         ## Errors and tests\n\nR's assume even, independent noise, and ours do not. The experiment fails unless the \
         ruffe and the leaves differ in elevation and not in exponent, and the chicks' diets in exponent.\n\n{}\n\
         ## The default's verdicts\n\nThe experiment fails if a phase has a negative exponent.\n\n{}",
        table("Quantity | R | Ours", &studies.matched),
        table("Quantity | R | Ours", &studies.beside),
        table(&format!("Data | {HEADER}"), &studies.verdicts),
    ))
}
