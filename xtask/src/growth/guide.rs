//! The simulated studies of the biologist's guide.

use crate::synthetic::Draws;

/// Each one's name among the synthetic fixtures, and its CSV.
pub(crate) fn guide_sets() -> [(&'static str, String); 3] {
    let stand =
        "diameter_cm,height_m,trees\n10,11,400\n20,17,300\n30,22,150\n40,26,100\n50,29,50\n";
    [("felled_trees", felled_trees()), ("stand", stand.into()), ("claws", claws())]
}

/// `mass = 0.05 diameter² height^0.9`. The 17th tree's mass is typed ten times too large.
fn felled_trees() -> String {
    let mut draws = Draws::new(1);
    let tree = |number: usize| {
        let diameter = draws.uniform(1.8, 4.1).exp();
        let height = 2.8 * diameter.powf(0.6) * (0.18 * draws.normal()).exp();
        let mass = 0.05 * diameter.powi(2) * height.powf(0.9) * (0.15 * draws.normal()).exp();
        format!("{diameter:.1},{height:.1},{:.1}\n", if number == 17 { 10.0 * mass } else { mass })
    };
    "diameter_cm,height_m,mass_kg\n".to_owned() + &(1..=60).map(tree).collect::<String>()
}

/// Half of these crabs are mature at a width of 110 mm, and mature claws are 30% higher.
fn claws() -> String {
    let mut draws = Draws::new(1);
    let crab = |_| {
        let width = draws.uniform(60.0, 160.0);
        let is_mature = draws.uniform(0.0, 1.0) < 1.0 / (1.0 + ((110.0 - width) / 6.0).exp());
        let claw = 0.04 * width.powf(1.3) * (0.04 * draws.normal()).exp();
        format!("{width:.0},{:.1}\n", if is_mature { 1.3 * claw } else { claw })
    };
    "width_mm,claw_mm\n".to_owned() + &(0..250).map(crab).collect::<String>()
}
