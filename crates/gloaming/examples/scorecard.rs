//! Learns a scorecard from a CSV file or a workbook, and prints it with its held-out error.

use gloaming::{Columns, Fit, FitSettings, Learner, Progress, Table};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, path, target] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give a file, and the column of numbers to predict".into());
    };
    let table = Table::open(path.as_ref(), &gloaming::table::Options::default())?;
    let (columns, learners, settings) =
        (Columns::default(), [Learner::default()], FitSettings::default());
    let fit = Fit::new(&table, target, &columns, &learners, &settings, Progress::NONE)?;

    fit.notices.iter().for_each(|notice| eprintln!("{notice}"));
    for (line, share) in fit.named.model.wording() {
        println!("{:3.0}% of rows: {line}", 100.0 * share);
    }
    if let Some(validation) = &fit.named.validation {
        println!("held-out RMSE: {:.4}", validation.metrics.rmse);
    }
    Ok(())
}
