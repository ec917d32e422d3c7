//! Sets three learners against each other on rents, whose inputs have text and gaps.

use gloaming_models::ndarray::Array1;
use gloaming_models::{
    Column, CrossValidation, Dataset, Error, Inputs, Learn, LinearRegression, Progress, Scorecard,
    Tsk,
};

const FLATS: usize = 600;

fn main() -> Result<(), Error> {
    let area = Array1::from_shape_fn(FLATS, |flat| 30.0 + (flat * 37 % 101) as f64);
    let district = |flat: usize| ["centre", "harbour", "suburb"][flat % 3];
    let rent = Array1::from_shape_fn(FLATS, |flat| {
        let premium =
            if district(flat) == "harbour" { 9.0 * (area[flat] - 80.0).max(0.0) } else { 0.0 };
        200.0 + 8.0 * area[flat] + premium + 30.0 * (flat as f64).sin()
    });
    let districts = (0..FLATS).map(|flat| (flat % 40 > 0).then(|| district(flat)));
    let inputs =
        Inputs::new(vec![Column::numbers("area", &area), Column::texts("district", districts)])?;
    let data = Dataset::new(inputs, Column::numbers("rent", &rent))?;

    println!("{}", Scorecard::new().learn(&data, Progress::NONE)?.card());
    println!("scorecard {:.1}", held_out_error(&Scorecard::new(), &data)?);
    println!("tsk       {:.1}", held_out_error(&Tsk::new(), &data)?);
    println!("line      {:.1}", held_out_error(&LinearRegression, &data)?);
    Ok(())
}

fn held_out_error(learner: &impl Learn, data: &Dataset) -> Result<f64, Error> {
    Ok(CrossValidation::new(5).run(learner, data, Progress::NONE)?.metrics()?.rmse)
}
