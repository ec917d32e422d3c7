//! How the methods relate to one another, and what every fit satisfies.

use gloaming_cluster::ndarray::{Array2, Axis};
use gloaming_cluster::*;
use proptest::prelude::*;

use crate::textbook::{distances, mean_distances};
use crate::{assert_close, blobs, steps};

fn tables() -> impl Strategy<Value = Array2<f64>> {
    (60..150usize, 2..5usize, 0..1000u64)
        .prop_map(|(rows, columns, seed)| blobs(rows, columns, 3, 5.0, seed))
}

fn start(x: &Array2<f64>) -> Array2<f64> {
    x.select(Axis(0), &[0, 1, 2]) + 0.1
}

/// The objective at a fit's prototypes. Memberships at their best make `Σ u^m D` a function of `D`.
fn objective(method: Method, x: &Array2<f64>, clusters: &Clusters, m: f64) -> f64 {
    let (mut d, w) =
        (distances(x, &clusters.centers()), clusters.memberships(x.view()).unwrap().powf(m));
    if let Some((intercepts, slopes)) = clusters.lines() {
        let (inputs, y) = x.view().split_at(Axis(1), slopes.ncols());
        d = (inputs.dot(&slopes.t()) + intercepts - y).pow2();
    }
    for (i, f) in clusters.covariances().iter().flatten().enumerate() {
        let ((variances, axes), z) =
            (gloaming_solve::principal_axes(f.view()).unwrap(), x - &clusters.centers().row(i));
        let volume = variances.ln().mean().unwrap().exp();
        d.column_mut(i).assign(&(z.dot(&axes.t()).pow2() / variances * volume).sum_axis(Axis(1)));
    }
    let Some(t) = clusters.typicalities(x.view()).unwrap() else { return (w * d).sum() };
    if method == Method::Fpcm {
        return ((w + t.pow2()) * d).sum();
    }
    let fcm =
        FuzzyCMeans::new(3).fuzzifier(m).scale(Scale::None).tolerance(1e-13).fit(x.view()).unwrap();
    let (a, k) = if method == Method::Pcm { (0.0, 1.0) } else { (1.0, 0.25) };
    let scales = mean_distances(&distances(x, &fcm.centers()), m) * k;
    ((w * a + t.pow2()) * d + (1.0 - t).pow2() * scales).sum()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_uncertainty_gives_type_1(x in tables(), m in 1.3..3.0, eta in 1.3..3.0) {
        use Method::*;
        for (uncertain, plain) in [(It2Fcm, Fcm), (Gt2Fcm, Fcm), (It2Pfcm, Pfcm), (It2KernelPfcm, KernelPfcm), (It2MultiKernelPfcm, MultiKernelPfcm), (It2Fcrm, Fcrm)] {
            let fit = |method: Method| {
                let settings = steps(method, &start(&x), 5).fuzzifier(m);
                if method.is_possibilistic() { settings.typicality_exponent(eta) } else { settings }.fit(x.view()).unwrap()
            };
            assert_close(&fit(uncertain).centers(), &fit(plain).centers(), 1e-9);
            assert_close(&fit(uncertain).memberships(x.view()).unwrap(), &fit(plain).memberships(x.view()).unwrap(), 1e-8);
        }
    }

    #[test]
    fn no_weight_on_typicality_gives_fcm(x in tables(), m in 1.3..3.0) {
        // PFCM runs as many iterations of FCM first.
        let pfcm = steps(Method::Pfcm, &start(&x), 4).fuzzifier(m).typicality_weight(0.0).fit(x.view()).unwrap();
        assert_close(&pfcm.centers(), &steps(Method::Fcm, &start(&x), 8).fuzzifier(m).fit(x.view()).unwrap().centers(), 1e-10);
    }

    #[test]
    fn very_wide_kernels_change_nothing(x in tables()) {
        use Method::*;
        let centers = |settings: FuzzyCMeans| settings.fit(x.view()).unwrap().centers();
        let wide = |method| steps(method, &start(&x), 5).kernel_widths([1e9]);
        assert_close(&centers(wide(KernelPfcm)), &centers(steps(Pfcm, &start(&x), 5)), 1e-9);
        assert_close(&centers(wide(It2KernelPfcm)), &centers(steps(It2Pfcm, &start(&x), 5)), 1e-9);
        let pcm = centers(steps(Pcm, &start(&x), 5).fuzzifier(2.0));
        assert_close(&centers(wide(It2KernelPcm).fuzzifier(2.0).typicality_exponent(2.0)), &pcm, 1e-9);
    }

    #[test]
    fn bounds_are_ordered_and_within_the_data(x in tables()) {
        for &method in Method::ALL.iter().filter(|method| method.has_bounds()) {
            let clusters = FuzzyCMeans::new(3).method(method).fit(x.view()).unwrap();
            let ([lower, upper], u) = (clusters.membership_bounds(x.view()).unwrap().unwrap(), clusters.memberships(x.view()).unwrap());
            prop_assert!((&u - lower).iter().chain(&(upper - &u)).all(|&gap| gap >= 0.0));
            let Some([left, right]) = clusters.center_intervals() else { continue };
            for ((i, j), &v) in clusters.centers().indexed_iter() {
                let [low, high] = [f64::min, f64::max].map(|pick| x.column(j).iter().copied().reduce(pick).unwrap());
                prop_assert!([low, left[[i, j]], v, right[[i, j]], high].is_sorted(), "{}", method);
            }
        }
    }

    #[test]
    fn type_1_objectives_never_rise(x in tables(), m in 1.3..3.0) {
        use Method::*;
        let fcm = FuzzyCMeans::new(3).fuzzifier(m).scale(Scale::None).tolerance(1e-13).fit(x.view()).unwrap().centers();
        for method in [Fcm, Fpcm, Pcm, Pfcm, GustafsonKessel, Fcrm] {
            // From converged FCM, so that the scales of typicality are the same in every run.
            let start = if method.takes("typicality_scale") { fcm.clone() } else { start(&x) };
            let after = |iterations| {
                let settings = steps(method, &start, iterations).fuzzifier(m);
                let settings = if method == GustafsonKessel { settings.shrinkage(0.0) } else { settings };
                objective(method, &x, &settings.fit(x.view()).unwrap(), m)
            };
            let objectives: Vec<_> = (1..8).map(after).collect();
            prop_assert!(objectives.is_sorted_by(|a, b| *b <= a * (1.0 + 1e-9)), "{}: {:?}", method, objectives);
        }
    }

    #[test]
    fn the_kernel_objective_never_rises(x in tables()) {
        let fcm = FuzzyCMeans::new(3).fuzzifier(2.0).scale(Scale::None).tolerance(1e-13).fit(x.view()).unwrap().centers();
        let variance = mean_distances(&distances(&x, &fcm), 2.0).mean().unwrap();
        let bent = |v: &Array2<f64>| 2.0 - 2.0 * (distances(&x, v) / (-2.0 * variance)).exp();
        let scales = mean_distances(&bent(&fcm), 2.0) * 0.25;
        let after = |iterations| {
            let clusters = steps(Method::KernelPfcm, &fcm, iterations).fuzzifier(2.0).kernel_widths([1.0]).fit(x.view()).unwrap();
            let (u, t) = (clusters.memberships(x.view()).unwrap(), clusters.typicalities(x.view()).unwrap().unwrap());
            ((u.pow2() + t.pow2()) * bent(&clusters.centers()) + (1.0 - t).pow2() * &scales).sum()
        };
        prop_assert!((1..8).map(after).is_sorted_by(|a, b| *b <= a * (1.0 + 1e-9)));
    }
}
