//! What is particular to each learner of blended rules.

use gloaming_models::ndarray::{Array1, Array2, Axis, array};
use gloaming_models::*;
use proptest::prelude::*;

use crate::{LEARNERS, LINEAR, bent, learned, normal, rmse};

#[test]
fn tsk_finds_a_bend_with_few_rules_and_names_its_sides() {
    let ((x, y), (new_x, new_y)) = (bent(400, 11), bent(2000, 12));
    let model = Tsk::new().fit(x.view(), y.view()).unwrap();
    assert!(rmse(&model.predict(new_x.view()).unwrap().values, &new_y) < 0.115);
    let text = model.rules().to_string();
    assert!(
        model.shares().len() <= 3 && text.contains("x1 is low") && text.contains("x1 is high"),
        "{text}"
    );
    assert!((model.shares().iter().sum::<f64>() - 1.0).abs() < 1e-12);
}

#[test]
fn tsk_rarely_finds_rules_in_pure_noise() {
    let rules = |seed| {
        let (x, y) = (normal(60, 5, seed), normal(60, 1, !seed));
        Tsk::new().fit(x.view(), y.column(0)).unwrap().shares().len()
    };
    assert!((0..20).filter(|&seed| rules(seed) == 1).count() >= 16);
}

#[test]
fn tsk_stays_sane_on_the_outliers_of_skewed_inputs() {
    for seed in 0..6 {
        let x = (normal(2250, 5, seed) * 0.7).exp();
        let y = x.map_axis(Axis(1), |x| x[0].ln() * f64::from(x[1] > 1.0) + 1.0 / (1.0 + x[2]));
        let ((x, new_x), (y, new_y)) =
            (x.view().split_at(Axis(0), 250), y.view().split_at(Axis(0), 250));
        let predicted = Tsk::new().fit(x, y).unwrap().predict(new_x).unwrap().values;
        assert!(rmse(&predicted, &new_y.to_owned()) < 0.8 * new_y.std(0.0), "seed {seed}");
    }
}

#[test]
fn a_granular_answer_is_the_blend_of_its_triangles() {
    let (x, y) = bent(150, 18);
    let settings = Granular::incremental().recipe(Recipe::Published);
    let model = settings
        .contexts(Contexts::Peaks(vec![-0.5, 0.0, 1.5]))
        .clusters(2)
        .fit(x.view(), y.view())
        .unwrap();
    let mut triangles: Vec<_> =
        model.granules().iter().map(|g| g.answer.map(|y| (y * 1e9).round() / 1e9)).collect();
    triangles.sort_by(|a, b| a[1].total_cmp(&b[1]));
    triangles.dedup();
    assert_eq!(triangles, [[-1.0, -0.5, 0.0], [-0.5, 0.0, 1.5], [0.0, 1.5, 3.0]]);

    let (line, prediction) = (model.line().unwrap(), model.predict(x.view()).unwrap());
    for (row, x) in x.rows().into_iter().enumerate() {
        let nearness = |granule: &Granule| {
            let gap = |j: usize| {
                (x[j] - granule.center[j])
                    / (model.inputs()[j].range[1] - model.inputs()[j].range[0])
            };
            gap(0).hypot(gap(1)).powi(-2)
        };
        let total: f64 = model.granules().iter().map(nearness).sum();
        let [left, right] = prediction.feet.as_ref().unwrap()[row];
        for (corner, found) in [left, prediction.values[row], right].into_iter().enumerate() {
            let blend: f64 =
                model.granules().iter().map(|g| nearness(g) / total * g.answer[corner]).sum();
            assert!(
                (line.constant + line.slopes[0] * x[0] + line.slopes[1] * x[1] + blend - found)
                    .abs()
                    < 1e-6
            );
        }
    }
    assert!((prediction.values - y).sum().abs() < 1e-9, "the constant leaves no bias");
}

#[test]
fn the_granular_default_finds_the_input_that_bends() {
    let x = normal(400, 5, 19);
    let y = x.column(3).abs() + x.column(0);
    let model = Granular::incremental().fit(x.view(), y.view()).unwrap();
    assert!(model.weights()[3] > 0.9, "{:?}", model.weights());
    assert!(model.to_string().contains("if x4 is low"), "{model}");
}

#[test]
fn cross_validation_gives_a_wavier_target_more_granules() {
    let x = Array2::from_shape_fn((300, 1), |(row, _)| row as f64 / 300.0);
    let granules = |waves: f64| {
        let y = (&x.column(0) * waves).sin() + &normal(300, 1, 20).column(0) * 0.3;
        Granular::incremental().choose_size().fit(x.view(), y.view()).unwrap().granules().len()
    };
    let [few, many] = [2.0, 50.0].map(granules);
    assert!(2 * few <= many, "{few} and {many}");
}

#[test]
fn granularity_follows_its_definitions() {
    let found = Granularity::new(array![0.0, 10.0].view(), &[[-1.0, 1.0], [-9.0, 9.0]]).unwrap();
    assert_eq!((found.coverage, found.specificity), (0.5, 0.4));
}

#[test]
fn vsr_keeps_few_rules_when_every_row_has_its_own_combination() {
    let x = normal(300, 40, 21);
    let y = x.column(0).abs() * 3.0 + x.column(1);
    let model = Vsr::new().published().max_rules(30).fit(x.view(), y.view()).unwrap();
    assert!(matches!(model.notices(), [Notice::RulesLeftOut { kept: 30, surviving: 290.. }]));
    assert!(Vsr::new().fit(x.view(), y.view()).unwrap().shares().len() <= 15);
}

#[test]
fn classifiers_tell_classes_apart_and_survive_odd_ones() {
    let (x, new_x) = (normal(400, 2, 22), normal(1000, 2, 23));
    let quadrant = |x: &Array2<f64>| x.map_axis(Axis(1), |x| usize::from(x[0] * x[1] > 0.0) * 2);
    for vsr in [Vsr::new(), Vsr::new().published()] {
        let fit = |classes: &Array1<usize>| vsr.fit_classes(x.view(), classes.view());
        let saved = serde_json::to_string(&fit(&quadrant(&x)).unwrap()).unwrap();
        let found =
            serde_json::from_str::<Classifier>(&saved).unwrap().predict(new_x.view()).unwrap();
        let correct =
            found.classes().zip(quadrant(&new_x)).filter(|&(found, actual)| found == Some(actual));
        assert!(correct.count() > 870);
        assert!(found.scores.unwrap().sum_axis(Axis(1)).iter().all(|sum| (sum - 1.0).abs() < 1e-6));

        let ones = Array1::ones(400);
        assert_eq!(fit(&ones).unwrap().predict(x.view()).unwrap().values, Array1::<f64>::ones(400));
        assert!(matches!(
            fit(&(0..400).collect()),
            Err(Error::TooManyClasses { classes: 400, .. })
        ));
        assert!(vsr.fit_classes(Array2::zeros((0, 2)).view(), array![].view()).is_err());
    }
}

#[test]
fn one_epoch_of_anfis_equals_recursive_least_squares() {
    let (x, y) = bent(80, 13);
    let anfis = Anfis::new().start(Start::Grid(vec![2, 3])).unscaled().epochs(1);
    let model = anfis.fit(x.view(), y.view()).unwrap();
    let system = model.rules();
    let mut recursion = RecursiveLeastSquares::new(18, 1e-6).unwrap();
    for (x, &y) in x.rows().into_iter().zip(&y) {
        let degree =
            |input: usize, term: usize| system.inputs()[input].terms[term].set.degree(x[input]);
        let strengths = system
            .rules()
            .iter()
            .map(|rule| rule.when.iter().map(|c| degree(c.input, c.term)).product());
        let strengths: Array1<f64> = strengths.collect();
        let shares = &strengths / strengths.sum();
        let design: Array1<f64> =
            shares.iter().flat_map(|share| [1.0, x[0], x[1]].map(|x| share * x)).collect();
        recursion.update(design.view(), y).unwrap();
    }
    let lines = system.rules().iter().map(|rule| rule.then[0].linear().unwrap());
    let batch = lines.flat_map(|line| [line.constant, line.slopes[0], line.slopes[1]]).collect();
    assert!(rmse(&batch, &recursion.coefficients()) < 1e-6);
}

#[test]
fn validation_rows_pick_an_epoch_that_suits_them() {
    let ((x, y), (new_x, new_y)) = (bent(30, 14), bent(300, 15));
    let error = |anfis: Anfis| {
        let model = anfis.fit(x.view(), y.view()).unwrap();
        rmse(&model.predict(new_x.view()).unwrap().values, &new_y)
    };
    let anfis = Anfis::new().start(Start::Grid(vec![3]));
    let picked = error(anfis.clone().validation(new_x.clone(), new_y.clone()));
    assert!(picked < error(anfis.clone()) && picked <= error(anfis.epochs(1)));
}

#[test]
fn a_huge_grid_is_refused_before_it_is_built() {
    let (x, y) = (normal(50, 70, 16), normal(50, 1, 17));
    let error = Anfis::new().start(Start::Grid(vec![2])).fit(x.view(), y.column(0)).unwrap_err();
    assert!(matches!(error, Error::TooManyCoefficients { limit: 3000, .. }));
}

#[test]
fn the_granular_refinement_moves_the_contexts_down_the_gradient() {
    let (x, y) = bent(300, 24);
    let poorly_placed = Granular::incremental().contexts(Contexts::Peaks(vec![-0.2, 0.0, 0.2]));
    let error = |recipe| {
        let model = poorly_placed.clone().recipe(recipe).fit(x.view(), y.view()).unwrap();
        rmse(&model.predict(x.view()).unwrap().values, &y)
    };
    assert!(error(Recipe::Refined) < 0.8 * error(Recipe::Published));
}

/// The number that follows a phrase in a rule.
fn number_after(text: &str, phrase: &str) -> f64 {
    text.split_once(phrase).unwrap().1.split([',', ' ', ')']).next().unwrap().parse().unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(12))]
    #[test]
    fn a_printed_answer_slope_or_class_is_the_models_own(seed in 0..1000u64, rare in 0.0..2.0) {
        let (x, y) = bent(200, seed);
        let (x, y) = (x.view(), y.view());
        let models = [Tsk::new().fit(x, y), Anfis::new().epochs(5).fit(x, y), Vsr::new().fit(x, y), Vsr::new().published().fit(x, y)];
        for model in models.map(Result::unwrap) {
            let answer = |point: &[f64]| model.predict(ndarray::aview1(point).insert_axis(Axis(0))).unwrap().values[0];
            for (rule, at) in model.wording().iter().zip(model.at_centers().unwrap()) {
                let text = rule.to_string();
                prop_assert!((number_after(&text, "y is about ") - answer(&at.inputs)).abs() < 0.02, "{text}");
                for (slope, input) in text.split(", ").filter_map(|piece| piece.split_once(" per x")) {
                    let moved = |step: f64| {
                        let mut point = at.inputs.clone();
                        point[input.parse::<usize>().unwrap() - 1] += step;
                        answer(&point)
                    };
                    let (printed, found) = (slope.parse::<f64>().unwrap(), (moved(1e-3) - moved(-1e-3)) / 2e-3);
                    prop_assert!((printed - found).abs() < 0.01 * (1.0 + found.abs()), "{found} in {text}");
                }
            }
        }

        let classifier = Vsr::new().fit_classes(x, y.mapv(|y| usize::from(y > 1.0 + rare)).view()).unwrap();
        for (rule, at) in classifier.wording().iter().zip(classifier.at_centers().unwrap()) {
            let class = classifier.predict(ndarray::aview1(&at.inputs).insert_axis(Axis(0))).unwrap().values[0];
            prop_assert_eq!(number_after(&rule.to_string(), "y is "), class);
        }
    }
}

#[test]
fn one_far_row_on_a_flattening_curve_ruins_neither_tsk_nor_igm() {
    for seed in 0..6 {
        let x = normal(100, 1, seed).mapv(|z| 1e4 * (0.7 * z).exp());
        let (y, far) = (x.column(0).mapv(f64::log10), x.fold(0.0, |most, &x| x.max(most)) * 2.6);
        let miss = |learn: crate::Learner| {
            let model = learned(learn, x.view(), y.view()).unwrap();
            (model.predict(ndarray::array![[far]].view()).unwrap().values[0] - far.log10()).abs()
        };
        let tsk: crate::Learner = |data, progress| Tsk::new().learn(data, progress).map(Into::into);
        for learn in [tsk, LEARNERS[6]] {
            assert!(
                miss(learn) < 1.5 * miss(LINEAR),
                "seed {seed}: {} {}",
                miss(learn),
                miss(LINEAR)
            );
        }
    }
}
