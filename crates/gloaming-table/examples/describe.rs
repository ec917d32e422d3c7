//! Says what each column of some files holds, and what the reader judged on the way.
//!
//!     cargo run -p gloaming-table --example describe -- fixtures/workbooks/crabs.xlsx

use std::path::Path;

use gloaming_table::{Content, Error, Levels, Options, Table};

fn main() {
    for path in std::env::args_os().skip(1) {
        if let Err(error) = describe(path.as_ref()) {
            println!("{}: {error}", path.display());
        }
    }
}

fn describe(path: &Path) -> Result<(), Error> {
    let table = Table::open(path, &Options::default())?;
    let columns = 0..table.names().len();
    let texts: Vec<_> = columns.clone().filter(|&j| table.content(j) == Content::Text).collect();
    let mut levels = table.levels(&texts)?.into_iter();

    println!("{}: {} rows", path.display(), table.rows());
    for column in columns {
        let summary = match table.content(column) {
            Content::Numbers => {
                table.numbers(column).map_or_else(|why| why.to_string(), of_numbers)
            }
            Content::Text => levels.next().map(of_levels).unwrap_or_default(),
            Content::Nothing => "empty".into(),
        };
        println!("  {}\t{summary}", table.name(column).escape_debug());
    }
    table.notices().iter().for_each(|notice| println!("  note: {notice}"));
    Ok(())
}

fn of_numbers(values: &[f64]) -> String {
    let present = || values.iter().filter(|value| !value.is_nan());
    let count = present().count();
    format!("{count} numbers with mean {}", present().sum::<f64>() / count as f64)
}

fn of_levels(levels: Levels) -> String {
    let count = levels.codes.iter().filter(|&&code| code != Levels::MISSING).count();
    format!("{count} texts, {} of them different", levels.names.len())
}
