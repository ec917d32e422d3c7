//! Checks a controller's design, and then lets it heat a simulated room.

use gloaming_inference::{Error, Evaluator, Membership, RuleSystem, Variable};

struct Thermostat {
    target: f64,
    controller: Evaluator,
}

impl Thermostat {
    fn power(&mut self, temperature: f64, trend: f64) -> Result<f64, Error> {
        Ok(self.controller.evaluate(&[self.target - temperature, trend])?[0].unwrap_or(0.0))
    }
}

fn main() -> Result<(), Error> {
    let error = (Variable::new("error", -3.0, 3.0).clamped())
        .term("warm", Membership::triangle(-3.0, -3.0, 0.0)?)
        .term("right", Membership::triangle(-2.0, 0.0, 2.0)?)
        .term("cold", Membership::triangle(0.0, 3.0, 3.0)?);
    let trend = Variable::new("trend", 0.0, 1.0)
        .clamped()
        .term("rising", Membership::triangle(0.0, 1.0, 1.0)?);
    let rules = "if error is warm or (error is right and trend is rising) then power = 0
                 if error is right and trend is not rising then power = 40
                 if error is cold then power = 100 - 30 * trend";
    let system =
        RuleSystem::parse(vec![error, trend], vec![Variable::new("power", 0.0, 100.0)], rules)?;
    println!("{} gaps", system.gaps().found.len());
    system.findings().iter().for_each(|finding| println!("{}", finding.worded(&system)));

    let mut thermostat = Thermostat { target: 21.0, controller: system.evaluator() };
    let mut temperature = 14.0;
    let mut trend = 0.0;
    for minute in 0..=40 {
        let power = thermostat.power(temperature, trend)?;
        if minute % 5 == 0 {
            println!("minute {minute:2}: {temperature:.1} °C at {power:.0}% power");
        }
        trend = 0.01 * power - 0.025 * (temperature - 5.0);
        temperature += trend;
    }
    Ok(())
}
