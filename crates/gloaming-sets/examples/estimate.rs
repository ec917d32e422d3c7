//! Adds up rough estimates of a job's cost, and says how well the total fits a budget.

use gloaming_sets::{Defuzzifier, Error, Membership, Shape, TriangularNumber};

fn main() -> Result<(), Error> {
    let hours = [(4.0, 6.0, 12.0), (10.0, 14.0, 20.0), (1.0, 2.0, 6.0)];
    let mut total = TriangularNumber::new(0.0, 0.0, 0.0)?;
    for (low, likely, high) in hours {
        total = total.plus(TriangularNumber::new(low, likely, high)?)?;
    }
    let cost = total.times(TriangularNumber::new(45.0, 50.0, 60.0)?)?;
    let [low, likely, high] = cost.corners();
    println!("The cost is from {low} to {high}, and most likely {likely}.");

    let cost = Membership::from(cost);
    for [from, to] in cost.alpha_cut(0.5)? {
        println!("From {from} to {to}, it is at least half as possible as that.");
    }
    let affordable = Membership::try_from(Shape::RampDown { corners: [900.0, 1200.0] })?;
    if let Some(both) = cost.intersection(&affordable)
        && let Some(best) = both.defuzzify(Defuzzifier::MeanOfMaxima, [low, high])?
    {
        println!(
            "It is affordable with possibility {:.2}, at a cost of {best:.0}.",
            both.degree(best)
        );
    }
    Ok(())
}
