//! Rule systems against the textbook, published values, and each other.

mod closed_forms;
mod edges;
mod fcl;
mod findings;
mod fis;
mod fll;
mod gaps;
mod mamdani;
mod nested;
mod text;
mod tsk;
mod type_2;

use gloaming_inference::ndarray::Array2;
use gloaming_inference::*;
use proptest::prelude::*;
use proptest::sample::select;

fn triangle(a: f64, b: f64, c: f64) -> Membership {
    Membership::triangle(a, b, c).unwrap()
}

/// The variables of the tipping problem in MathWorks' documentation.
fn tipping() -> (Vec<Variable>, Vec<Variable>) {
    let service = Variable::new("service", 0.0, 10.0)
        .term("poor", Membership::gaussian(0.0, 1.5).unwrap())
        .term("good", Membership::gaussian(5.0, 1.5).unwrap())
        .term("excellent", Membership::gaussian(10.0, 1.5).unwrap());
    let food = Variable::new("food", 0.0, 10.0)
        .term("rancid", Membership::trapezoid(0.0, 0.0, 1.0, 3.0).unwrap())
        .term("delicious", Membership::trapezoid(7.0, 9.0, 10.0, 10.0).unwrap());
    let tip = Variable::new("tip", 0.0, 30.0)
        .term("cheap", triangle(0.0, 5.0, 10.0))
        .term("average", triangle(10.0, 15.0, 20.0))
        .term("generous", triangle(20.0, 25.0, 30.0));
    (vec![service, food], vec![tip])
}

fn parse(rules: &str) -> Result<RuleSystem, Error> {
    let (inputs, outputs) = tipping();
    RuleSystem::parse(inputs, outputs, rules)
}

const TIPPER: &str = "if service is poor or food is rancid then tip is cheap
if service is good then tip is average
if service is excellent or food is delicious then tip is generous
";

fn answer(system: &RuleSystem, x: &[f64]) -> Option<f64> {
    system.evaluator().evaluate(x).unwrap()[0]
}

fn any_set() -> impl Strategy<Value = Membership> {
    (0..5, 0.0..10.0, 0.5..4.0, 0.5..4.0).prop_map(|(kind, c, u, v): (_, f64, f64, f64)| {
        let shape = match kind {
            0 => Shape::Gaussian { center: c, width: u },
            1 => Shape::Bell { center: c, width: u, slope: v },
            2 => Shape::Trapezoid { corners: [c - u, c, c + 1.0, c + 1.0 + v] },
            _ => Shape::Triangle { corners: [c - u, c, c + v] },
        };
        shape.try_into().unwrap()
    })
}

fn any_operators(is_tsk: bool) -> impl Strategy<Value = Operators> {
    use Defuzzifier::{Bisector, Centroid, MeanOfMaxima, WeightedAverage, WeightedSum};
    let and = select(&[TNorm::Minimum, TNorm::Product, TNorm::Einstein, TNorm::Lukasiewicz]);
    let or = select(&[TConorm::Maximum, TConorm::ProbabilisticOr, TConorm::Hamacher]);
    let implication = select(&[Implication::Minimum, Implication::Product]);
    let aggregation =
        select(&[Aggregation::Maximum, Aggregation::Sum, Aggregation::ProbabilisticOr]);
    let defuzzifiers: &[_] = if is_tsk {
        &[WeightedAverage, WeightedSum]
    } else {
        &[Centroid, Centroid, Bisector, MeanOfMaxima]
    };
    (and, or, implication, aggregation, select(defuzzifiers)).prop_map(
        move |(and, or, implication, aggregation, defuzzifier)| {
            let usual = if is_tsk {
                Operators::TSK
            } else {
                Operators::MAMDANI.with_implication(implication).with_aggregation(aggregation)
            };
            usual.with_and(and).with_or(or).with_defuzzifier(defuzzifier)
        },
    )
}

/// Two inputs and two outputs from 0 to 10, and rules that use `hedges`.
fn any_system(hedges: &'static [Hedge]) -> impl Strategy<Value = RuleSystem> {
    let mention = move || (0..3usize, prop::option::weighted(0.25, select(hedges)));
    let mentions = move || (mention(), mention(), 0..4usize);
    let weight = prop_oneof![Just(1.0), 0.0..1.0];
    let rule = (mentions(), mentions(), any::<bool>(), weight, prop::array::uniform3(-9..9));
    let kind = any::<bool>().prop_flat_map(any_operators);
    let sets = prop::array::uniform4(prop::array::uniform3(any_set()));
    (sets, prop::collection::vec(rule, 1..8), kind).prop_map(|(sets, rules, operators)| {
        let is_tsk = operators.defuzzifier.is_weighted();
        let variables = ["a", "b", "y", "z"].into_iter().zip(sets).map(|(name, sets)| {
            let terms = ["low", "mid", "high"].into_iter().zip(sets);
            let terms = terms.filter(|_| !(is_tsk && name >= "y"));
            terms.fold(Variable::new(name, 0.0, 10.0), |v, (name, set)| v.term(name, set))
        });
        let variables: Vec<_> = variables.collect();
        let kept = |(first, second, left_out)| {
            [first, second].into_iter().enumerate().filter(move |&(index, _)| index != left_out)
        };
        let rules = rules.into_iter().map(|(when, then, is_or, weight, c)| {
            let when: Vec<_> = kept(when)
                .map(|(input, (term, hedge))| {
                    hedge.into_iter().fold(Condition::new(input, term), Condition::hedged)
                })
                .collect();
            let [constant, p, q] = c.map(|c| f64::from(c) / 4.0);
            let then = kept(then).map(|(output, (term, hedge))| {
                let consequent = if is_tsk {
                    Consequent::Linear(Linear { constant, slopes: vec![p, q] })
                } else {
                    Consequent::Set { term, hedges: Vec::from_iter(hedge) }
                };
                Conclusion::new(output, consequent)
            });
            let when = if is_or { Antecedent::any(when) } else { Antecedent::all(when) };
            Rule::new(when, then.collect()).weighted(weight)
        });
        let system =
            RuleSystem::new(variables[..2].to_vec(), variables[2..].to_vec(), rules.collect());
        system.unwrap().using(operators).unwrap()
    })
}

fn any_rows(count: usize) -> impl Strategy<Value = Array2<f64>> {
    prop::collection::vec(prop::array::uniform2(0.0..10.0), 1..count).prop_map(Array2::from)
}

/// The largest difference, which is infinite if only one side has an answer somewhere.
fn distance<'a>(a: impl IntoIterator<Item = &'a f64>, b: impl IntoIterator<Item = &'a f64>) -> f64 {
    let gap = |(a, b): (&f64, &f64)| match (a.is_nan(), b.is_nan()) {
        (false, false) => (a - b).abs(),
        (true, true) => 0.0,
        _ => f64::INFINITY,
    };
    a.into_iter().zip(b).map(gap).fold(0.0, f64::max)
}

/// `text` with a few stretches replaced by other stretches of it, or by awkward `pieces`.
fn damaged(text: String, pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    let place = any::<prop::sample::Index>;
    let edit = (place(), 0..6usize, prop::option::weighted(0.7, select(pieces)), place());
    prop::collection::vec(edit, 1..4).prop_map(move |edits| {
        let mut text: Vec<char> = text.chars().collect();
        for (at, length, piece, source) in edits {
            let (at, source) = (at.index(text.len()), source.index(text.len()));
            let copied = || text[source..].iter().copied().take(20).collect();
            let new: Vec<_> = piece.map_or_else(copied, |piece| piece.chars().collect());
            text.splice(at..text.len().min(at + length), new);
        }
        text.into_iter().collect()
    })
}
