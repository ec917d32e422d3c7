//! What every method must do with awkward input.

use std::ops::ControlFlow;

use gloaming_cluster::ndarray::{Array1, Array2, Axis, array, concatenate};
use gloaming_cluster::*;
use serde_json::Value;

use crate::{accuracy, assert_close, blobs};

/// A method, and whether it estimates its fuzzifier or learns its kernels' weights.
#[derive(Clone, Copy, Debug)]
struct Case(Method, bool);

fn all() -> impl Iterator<Item = Case> {
    let adapts = |method: &&Method| {
        matches!(method, Method::It2Fcm | Method::It2Pfcm) || method.blends_kernels()
    };
    let adapting = Method::ALL.iter().filter(adapts).map(|&method| Case(method, true));
    Method::ALL.iter().map(|&method| Case(method, false)).chain(adapting)
}

fn c_means() -> impl Iterator<Item = Case> {
    all().filter(|case| case.0.is_c_means())
}

impl Case {
    fn settings(self, start: FuzzyCMeans, rows: usize) -> FuzzyCMeans {
        let settings = start.method(self.0);
        match self {
            Self(Method::ContextFcm, _) => settings.context(Array1::linspace(0.5, 1.0, rows)),
            Self(method, true) if method.blends_kernels() => settings.learn_kernel_weights(),
            Self(_, true) => settings.estimate_fuzzifier(),
            Self(_, false) => settings,
        }
    }

    fn fit_with(
        self,
        count: usize,
        x: &Array2<f64>,
        progress: Progress,
    ) -> Result<Clusters, Error> {
        match self.0 {
            Method::Subtractive => Subtractive::new().fit_with_progress(x.view(), progress),
            Method::Mountain => Mountain::new().fit_with_progress(x.view(), progress),
            _ => self
                .settings(FuzzyCMeans::new(count), x.nrows())
                .fit_with_progress(x.view(), progress),
        }
    }

    fn fit(self, x: &Array2<f64>) -> Result<Clusters, Error> {
        self.fit_with(3, x, Progress::NONE)
    }

    fn own_answers(self, x: &Array2<f64>) -> Array2<f64> {
        answers(&self.fit(x).unwrap(), x)
    }
}

/// Memberships, bounds and typicalities side by side, once they are checked to be degrees.
fn answers(clusters: &Clusters, x: &Array2<f64>) -> Array2<f64> {
    let (method, u) = (clusters.method(), clusters.memberships(x.view()).unwrap());
    let (bounds, t) =
        (clusters.membership_bounds(x.view()).unwrap(), clusters.typicalities(x.view()).unwrap());
    assert_eq!((bounds.is_some(), t.is_some()), (method.has_bounds(), method.is_possibilistic()));
    assert!(u.sum_axis(Axis(1)).iter().all(|sum| (sum - 1.0).abs() < 1e-12), "{method}");
    let all =
        bounds.into_iter().flatten().chain(t).fold(u, |all, more| concatenate![Axis(1), all, more]);
    assert!(all.iter().all(|degree| (0.0..=1.0 + 1e-12).contains(degree)), "{method}");
    all
}

fn separated() -> Array2<f64> {
    blobs(150, 3, 3, 12.0, 1)
}

#[test]
fn separated_blobs_are_found_without_a_notice() {
    let x = separated();
    for case in all().filter(|case| !case.0.is_regression()) {
        let clusters = case.fit(&x).unwrap();
        assert_eq!((accuracy(&clusters, &x, 3), clusters.notices()), (1.0, &[][..]), "{case:?}");
        assert_eq!(clusters.method().name().parse(), Ok(case.0));
    }
}

#[test]
fn units_and_offsets_change_no_degree() {
    let x = separated();
    for case in all() {
        let (clusters, expected) = (case.fit(&x).unwrap(), case.own_answers(&x));
        for unit in [1e-20, 1e-150, 1e150, 1e290] {
            assert_close(&case.own_answers(&(&x * unit)), &expected, 1e-7);
            assert_close(
                &(case.fit(&(&x * unit)).unwrap().centers() / unit),
                &clusters.centers(),
                1e-7,
            );
        }
        assert_close(&case.own_answers(&(&x + 1e9)), &expected, 1e-3);
    }
}

#[test]
fn a_constant_column_changes_nothing_and_is_noticed() {
    let x = separated();
    let padded = concatenate![Axis(1), Array2::from_elem((150, 1), 0.1), x];
    for case in all() {
        assert_eq!(case.own_answers(&padded), case.own_answers(&x), "{case:?}");
        let clusters = case.fit(&padded).unwrap();
        assert_eq!(clusters.notices(), [Notice::ConstantColumn { column: 0 }], "{case:?}");
        assert!(clusters.centers().column(0).iter().all(|&value| value == 0.1));
    }
}

#[test]
fn a_duplicated_column_gives_a_sensible_fit() {
    let x = separated();
    let doubled = x.select(Axis(1), &[0, 0, 1, 2]);
    for case in all() {
        if case.0.is_regression() {
            let mut planes = blobs(150, 3, 1, 1.0, 2);
            for (row, mut values) in planes.rows_mut().into_iter().enumerate() {
                values[2] += values[0] + 20.0 * (row % 3) as f64;
            }
            let doubled = planes.select(Axis(1), &[0, 0, 1, 2]);
            let [once, twice] =
                [&planes, &doubled].map(|x| case.fit(x).unwrap().validity(x.view()).unwrap().rmse);
            assert!(once < 1.0 && (once - twice).abs() < 1e-5, "{once} and {twice}");
        } else {
            assert_eq!(accuracy(&case.fit(&doubled).unwrap(), &doubled, 3), 1.0, "{case:?}");
        }
    }
}

#[test]
fn bad_rows_are_refused_with_their_place() {
    for case in all() {
        let mut x = separated();
        let clusters = case.fit(&x).unwrap();
        for bad in [f64::NAN, f64::INFINITY] {
            x[[70, 2]] = bad;
            let asked = [
                clusters.memberships(x.view()).err(),
                clusters.labels(x.view()).err(),
                clusters.validity(x.view()).err(),
            ];
            for error in asked.into_iter().chain([case.fit(&x).err()]) {
                assert!(
                    error.unwrap().to_string().starts_with(&format!("row 70, column 2 is {bad}"))
                );
            }
        }
        let message = |x: Array2<f64>| case.fit(&x).unwrap_err().to_string();
        assert!(message(Array2::ones((9, 2))).contains("only 1 distinct row"));
        assert!(message(Array2::ones((0, 2))).contains("0 rows"));
        assert!(
            clusters
                .labels(Array2::ones((1, 2)).view())
                .unwrap_err()
                .to_string()
                .contains("expected 3 columns")
        );
    }
}

#[test]
fn too_few_distinct_rows_are_counted() {
    for case in c_means() {
        let error =
            case.fit_with(14, &array![[1.0], [2.0], [2.0], [4.0]], Progress::NONE).unwrap_err();
        assert_eq!(error, Error::TooFewDistinctRows { distinct: 3, clusters: 14 });
    }
}

#[test]
fn a_fuzzifier_out_of_range_is_named() {
    for case in c_means() {
        let error = |m: Fuzzifier| {
            case.settings(FuzzyCMeans::new(2), 2)
                .fuzzifier(m)
                .fit(array![[0.0], [1.0]].view())
                .unwrap_err()
                .to_string()
        };
        for m in [1.0, 0.5, f64::NAN, f64::INFINITY] {
            assert_eq!(
                error(m.into()),
                format!("fuzzifier must be a finite number above 1, but is {m}")
            );
        }
        assert!(error(Fuzzifier::Interval([3.0, 2.0])).contains("must ascend"));
    }
}

#[test]
fn a_fuzzifier_near_one_gives_crisp_memberships() {
    for case in c_means().filter(|case| !case.1) {
        for (m, unit) in [(1.0001, 100.0), (1.0001, 0.01), (1.01, 100.0), (1.01, 0.01)] {
            let x = separated() * unit;
            let clusters = case
                .settings(FuzzyCMeans::new(3), 150)
                .fuzzifier(m)
                .scale(Scale::None)
                .fit(x.view())
                .unwrap();
            answers(&clusters, &x);
            assert!(clusters.validity(x.view()).unwrap().partition_coefficient > 0.99, "{case:?}");
        }
    }
}

#[test]
fn a_row_on_a_centre_belongs_to_it_wholly() {
    for case in c_means() {
        let clusters = case.fit(&separated()).unwrap();
        assert_close(
            &clusters.memberships(clusters.centers().view()).unwrap(),
            &Array2::eye(3),
            1e-12,
        );
    }
    for m in [1.1, 2.0, 50.0] {
        let start = FuzzyCMeans::from_centers(blobs(4, 20, 4, 5.0, 7) + 0.5).max_iterations(2);
        let clusters = start.fuzzifier(m).fit(blobs(90, 20, 4, 5.0, 7).view()).unwrap();
        assert_eq!(clusters.memberships(clusters.centers().view()).unwrap(), Array2::<f64>::eye(4));
    }
}

#[test]
fn two_crisp_clusters_have_a_partition_coefficient_of_one() {
    let x = Array2::from_shape_fn((40, 2), |(row, j)| (row % 2 * (j + 1)) as f64 * 0.3);
    // Two points lie on one line, so the regressions get the last column alone.
    for case in all() {
        let x = if case.0.is_regression() { x.select(Axis(1), &[1]) } else { x.clone() };
        let clusters = case.fit_with(2, &x, Progress::NONE).unwrap();
        answers(&clusters, &x);
        assert!(
            (clusters.validity(x.view()).unwrap().partition_coefficient - 1.0).abs() < 1e-9,
            "{case:?}"
        );
    }
}

#[test]
fn the_smallest_tables_and_the_furthest_rows_get_degrees() {
    let far = array![[1e300, -1e300, 1e300], [1e6, 0.0, 0.0]];
    for case in all() {
        answers(&case.fit(&(separated() * 1e-20)).unwrap(), &far);
        for (count, x) in
            [(1, separated()), (2, blobs(2, 3, 2, 5.0, 1)), (2, blobs(3, 1, 2, 5.0, 1))]
        {
            let clusters = case.fit_with(count, &x, Progress::NONE).unwrap();
            answers(&clusters, &x);
            assert!(clusters.validity(x.view()).unwrap().rmse.is_finite(), "{case:?}");
        }
    }
}

#[test]
fn saved_clusters_give_the_same_answers_row_by_row() {
    let (x, new) = (separated(), blobs(70, 3, 3, 12.0, 2));
    for case in all() {
        let clusters = case.fit(&x).unwrap();
        let loaded: Clusters =
            serde_json::from_str(&serde_json::to_string(&clusters).unwrap()).unwrap();
        assert_eq!(answers(&loaded, &new), answers(&clusters, &new), "{case:?}");
        assert_eq!(
            answers(&loaded, &new.select(Axis(0), &[69])).row(0),
            answers(&clusters, &new).row(69)
        );
    }
}

/// The value with one part removed, or one number or text changed, in every way.
fn damaged(value: &Value) -> Vec<Value> {
    match value {
        Value::Number(_) => [0.0, -1.0, 1e300].map(Value::from).into(),
        Value::String(_) => ["fcm", "it2-kpcm", "fcrm"].map(Value::from).into(),
        Value::Array(items) => {
            let with = |first| [vec![first], items[1..].to_vec()].concat().into();
            damaged(&items[0]).into_iter().map(with).chain([items[1..].into()]).collect()
        }
        Value::Object(fields) => {
            let changes = fields.iter().flat_map(|(key, old)| {
                damaged(old).into_iter().chain([Value::Null]).map(move |new| (key, new))
            });
            let with = |(key, new): (&String, Value)| {
                let mut changed = value.clone();
                changed[key] = new;
                changed
            };
            changes.map(with).collect()
        }
        Value::Bool(flag) => vec![(!flag).into()],
        Value::Null => Vec::new(),
    }
}

#[test]
fn a_damaged_model_is_refused_or_still_gives_degrees() {
    let x = separated();
    for case in all() {
        let versions = damaged(&serde_json::to_value(case.fit(&x).unwrap()).unwrap());
        let loaded: Vec<Clusters> =
            versions.iter().filter_map(|json| serde_json::from_value(json.clone()).ok()).collect();
        assert!(2 * loaded.len() < versions.len(), "{case:?}");
        for clusters in loaded {
            answers(&clusters, &x);
        }
    }
}

#[test]
fn the_thread_count_and_the_layout_change_no_bit() {
    let x = blobs(45_000, 3, 3, 12.0, 1);
    let column_major = x.t().as_standard_layout().into_owned().reversed_axes();
    let pools =
        [1, 5].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for case in all() {
        let fit = |x: &Array2<f64>| match case.0 {
            Method::Subtractive | Method::Mountain => case.fit(x),
            _ => case
                .settings(FuzzyCMeans::new(3), x.nrows())
                .starts(2)
                .max_iterations(3)
                .fit(x.view()),
        };
        assert_eq!(
            pools[0].install(|| fit(&x)).unwrap(),
            pools[1].install(|| fit(&column_major)).unwrap()
        );
    }
}

#[test]
fn a_fit_can_be_cancelled() {
    for case in all() {
        let error = case.fit_with(3, &separated(), Progress::new(&|_| ControlFlow::Break(())));
        assert_eq!(error.unwrap_err().to_string(), "the fit was cancelled");
    }
}

#[test]
fn settings_that_make_no_sense_are_refused() {
    let (x, with) = (separated(), |method| FuzzyCMeans::new(2).method(method));
    let degrees = |last| Array1::from_shape_fn(150, |row| if row == 149 { last } else { 0.0 });
    for (settings, message) in [
        (with(Method::Fcm).fuzzifier(1.5..=2.5), "it2-fcm can"),
        (with(Method::Fcm).estimate_fuzzifier(), "only it2-fcm and it2-pfcm estimate it"),
        (with(Method::Pcm).membership_weight(1.0), "does not apply to pcm"),
        (with(Method::Pfcm).typicality_exponent(1.0), "exponent must be a finite number above 1"),
        (
            with(Method::Pfcm).membership_weight(0.0).typicality_weight(0.0),
            "where memberships have no weight",
        ),
        (with(Method::KernelPfcm).kernel_widths([1.0, 2.0]), "for mkpfcm and it2-mkpfcm several"),
        (with(Method::Mountain), "does not apply to mountain"),
        (with(Method::ContextFcm), "needs context"),
        (with(Method::Fcm).context(degrees(1.5)), "row 149 is 1.5"),
        (with(Method::Fcm).context(degrees(0.0)), "no row has a degree above 0"),
        (FuzzyCMeans::search(2..=1000), "to 100, but is 2 to 1000"),
    ] {
        let error = settings.fit(x.view()).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    let error = Mountain::new().fit(blobs(20, 9, 2, 5.0, 1).view()).unwrap_err();
    assert!(matches!(error, Error::GridTooLarge { points: 5, columns: 9, .. }));
}
