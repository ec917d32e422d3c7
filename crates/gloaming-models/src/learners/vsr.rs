mod minimum;
mod product;
mod structure;

use gloaming_cluster::strongest;
use gloaming_inference::{Name, Variable};
use gloaming_kernel::{Axis, Progress, Scale, SettingError, Tiles};
use ndarray::{Array1, Array2, ArrayView1, ArrayView2};
use serde::Deserialize;

use self::structure::Structure;
use crate::causal::Frequency;
use crate::fitting::antecedents::Antecedents;
use crate::fitting::change::as_change;
use crate::fitting::network::{Consequents, Premises};
use crate::fitting::training::{Training, Weighted, check_size};
use crate::models::classifier::Parts;
use crate::{Classifier, Dataset, Error, Learn, Learned, Notice, RuleModel};

const MAX_TERMS: usize = 20;
/// More coefficients are slower, and no more accurate.
const USUAL_COEFFICIENTS: usize = 600;
const ROWS_PER_RULE: usize = 3;

/// Variable structure regression: a rule for each combination of terms that the rows show.
///
/// Each input is split into terms such as low and high by fuzzy c-means. Of all their combinations,
/// those survive that some rows belong to ([`Combinations`](crate::causal::Combinations)). By default
/// the terms are Gaussians joined by the product, and each rule has a linear function that is shrunk
/// towards one global line. Two or three terms, their overlap and the shrinkage are chosen by marginal
/// likelihood. Without strong evidence for more, the model is that line alone.
///
/// ```
/// use gloaming_models::{Vsr, ndarray::{Array1, Array2}};
///
/// let x = Array2::from_shape_fn((100, 2), |(row, j)| [row % 10, row / 10][j] as f64 - 4.5);
/// let y = &x.column(0) * &x.column(1);
/// let model = Vsr::new().terms(2).fit(x.view(), y.view())?;
/// assert_eq!(model.rules().rules().len(), 4);
/// assert!((model.predict(x.view())?.values[0] - y[0]).abs() < 0.5);
///
/// let same_sign: Array1<usize> = y.mapv(|y| usize::from(y > 0.0));
/// let classifier = Vsr::new().fit_classes(x.view(), same_sign.view())?;
/// assert_eq!(classifier.predict(x.view())?.values, same_sign.mapv(|class| class as f64));
/// # Ok::<(), gloaming_models::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Vsr {
    published: bool,
    #[serde(rename = "terms_per_input", deserialize_with = "one_count")]
    terms: Option<usize>,
    frequency: Frequency,
    max_rules: Option<usize>,
    seed: u64,
}

impl Vsr {
    /// The default described above.
    pub fn new() -> Self {
        Self::default()
    }

    /// Our reconstruction of the published basis expansion: two terms joined by the minimum, and a constant for each rule. In
    /// regression the terms are tuned by gradient; a classifier's rules vote for their commonest class.
    pub fn published(self) -> Self {
        Self { published: true, ..self }
    }

    /// The number of terms of each input, from 2 to 20. An input with fewer values gets fewer.
    pub fn terms(self, terms: usize) -> Self {
        Self { terms: Some(terms), ..self }
    }

    /// How many rows a combination needs in order to become a rule; one by default.
    pub fn frequency(self, frequency: Frequency) -> Self {
        Self { frequency, ..self }
    }

    /// The most rules, of which the most frequent are kept. By default as many as have 600
    /// coefficients in all; and unless published, one for every 3 rows, or 8 if that is more.
    pub fn max_rules(self, max_rules: usize) -> Self {
        Self { max_rules: Some(max_rules), ..self }
    }

    /// The seed of the choice among equally frequent combinations, and of a large table's sample.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Checks the settings without any data.
    ///
    /// # Errors
    /// If one is out of range, or two exclude each other.
    pub fn check(&self) -> Result<(), SettingError> {
        let terms = self.terms.unwrap_or(2);
        SettingError::unless(
            (2..=MAX_TERMS).contains(&terms),
            "terms_per_input",
            "from 2 to 20",
            terms,
        )?;
        self.frequency.check()?;
        SettingError::at_least("max_rules", self.max_rules, 1)
    }

    /// Learns to predict `y` from the rows of `x`, where NaN is a gap. [`Learn`] takes text too.
    ///
    /// # Errors
    /// Those of [`Dataset::of_arrays`] and of [`Learn::learn`].
    pub fn fit(&self, x: ArrayView2<f64>, y: ArrayView1<f64>) -> Result<RuleModel, Error> {
        self.check()?;
        self.regress(&Dataset::of_arrays(x.view(), y.view())?, Progress::NONE)
    }

    /// Learns to tell classes apart. They are numbered from 0.
    ///
    /// # Errors
    /// Those of [`Dataset::of_classes`] and of [`Learn::learn`].
    pub fn fit_classes(
        &self,
        x: ArrayView2<f64>,
        classes: ArrayView1<usize>,
    ) -> Result<Classifier, Error> {
        self.check()?;
        self.classify(&Dataset::of_classes(x.view(), classes)?, Progress::NONE)
    }

    fn regress(&self, data: &Dataset, progress: Progress) -> Result<RuleModel, Error> {
        let learn = |data: &Dataset| {
            let training = Training::new(data, Some(Scale::Standard))?;
            if training.has_nothing_to_learn() {
                return RuleModel::mean(&training);
            }
            let (antecedents, consequents, notice) = if self.published {
                let (rules, consequents, notice) = minimum::tuned(self, &training, progress)?;
                (rules.antecedents(&training)?, consequents, notice)
            } else {
                let (premises, mut consequents, notice) =
                    product::best(self, &training, &training.tiles, progress)?;
                (Antecedents::gaussian(&training, &premises)?, consequents.remove(0), notice)
            };
            let mut model = RuleModel::concluding(&training, antecedents, &consequents)?;
            model.notices.extend(notice);
            Ok(model)
        };
        if self.published { learn(data) } else { as_change(&data.distinct(), learn) }
    }

    fn classify(&self, data: &Dataset, progress: Progress) -> Result<Classifier, Error> {
        let data = if self.published { data } else { &data.distinct() };
        let (names, classes) =
            (data.classes().unwrap_or_default(), data.target().mapv(|class| class as usize));
        let count = names.len();
        let training = Training::new(data, Some(Scale::Standard))?;
        let inputs = training.inputs.len();
        let tiles = Tiles::from_fn(data.rows(), inputs + count, |row, column| {
            if column < inputs {
                training.tiles.get(row, column)
            } else {
                f64::from(classes[row] == column - inputs)
            }
        });
        let tiles = Weighted { tiles, roots: training.tiles.roots.clone() };

        // `members` has a row for each rule: how much of each class it governs.
        let (antecedents, members, consequents, notice) = if training.has_nothing_to_learn() {
            let premises = Premises::single(inputs);
            let members = premises.weighted_sums(&tiles, count);
            (Antecedents::gaussian(&training, &premises)?, members.clone(), votes(&members), None)
        } else if self.published {
            let structure = Structure::new(self, &training, self.terms.unwrap_or(2))?;
            let members = structure.members(classes.view(), count);
            let antecedents = minimum::Rules::new(&structure).antecedents(&training)?;
            (antecedents, members.clone(), votes(&members), structure.crowding())
        } else {
            let (premises, consequents, notice) = product::best(self, &training, &tiles, progress)?;
            let members = premises.weighted_sums(&tiles, count);
            (Antecedents::gaussian(&training, &premises)?, members, consequents, notice)
        };

        let majority = |rule: usize| {
            let class = strongest(members.row(rule));
            (class, members[[rule, class]] / members.row(rule).sum().max(f64::MIN_POSITIVE))
        };
        let majorities = antecedents.order().into_iter().map(majority).collect();
        let output = |(class, consequents): (usize, _)| {
            let name =
                Name { column: data.target_name().into(), level: Some(names[class].clone()) };
            (Variable::new(name, 0.0, 1.0), Axis::IDENTITY, consequents)
        };
        let outputs: Vec<_> = consequents.iter().enumerate().map(output).collect();
        let (system, shares) = antecedents.into_system(&training, &outputs)?;
        let notices: Vec<Notice> = training.notices().into_iter().chain(notice).collect();
        Ok(Classifier(Parts {
            system,
            shares,
            majorities,
            stand_ins: training.encoding.stand_ins,
            notices,
        }))
    }

    /// How many of this many surviving combinations become rules.
    fn rules_kept(&self, surviving: usize, training: &Training) -> Result<usize, Error> {
        let (per_rule, by_rows) = if self.published {
            (1, usize::MAX)
        } else {
            (1 + training.inputs.len(), (training.tiles.rows() / ROWS_PER_RULE).max(8))
        };
        let usual = (USUAL_COEFFICIENTS / per_rule).clamp(1, by_rows);
        let kept = surviving.min(self.max_rules.unwrap_or(usual));
        check_size((kept * per_rule) as f64)?;
        Ok(kept)
    }
}

impl Learn for Vsr {
    type Model = Learned;

    fn learn(&self, data: &Dataset, progress: Progress) -> Result<Learned, Error> {
        self.check()?;
        data.refuse_weights("vsr")?;
        Ok(match data.classes() {
            Some(_) => self.classify(data, progress)?.into(),
            None => self.regress(data, progress)?.into(),
        })
    }
}

fn one_count<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<usize>, D::Error> {
    match super::counts(deserializer)?[..] {
        [count] => Ok(Some(count)),
        _ => Err(serde::de::Error::custom("vsr takes one number for all inputs")),
    }
}

/// For each class, consequents of 1 in the rules where it is the commonest and 0 in the others.
fn votes(members: &Array2<f64>) -> Vec<Consequents> {
    let winners: Array1<usize> = members.rows().into_iter().map(strongest).collect();
    let of_class = |class| Consequents {
        constants: winners.iter().map(|&winner| f64::from(winner == class)).collect(),
        slopes: Vec::new(),
    };
    (0..members.ncols()).map(of_class).collect()
}
