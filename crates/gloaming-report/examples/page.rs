//! Prints the page of a saved model.

use gloaming_report::Report;
use gloaming_report::gloaming::Model;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("give a saved model")?;
    println!("{}", Model::from_json(&std::fs::read_to_string(path)?)?.html());
    Ok(())
}
