use gloaming_inference::ndarray::array;
use gloaming_inference::*;
use proptest::prelude::*;

use crate::{answer, any_rows, any_system, damaged, distance, parse};

const FAN: &str = "[System]
Name='fan'
Type='mamdani'
Version=2.0
NumInputs=2
NumOutputs=1
NumRules=2
AndMethod='min'
OrMethod='max'
ImpMethod='min'
AggMethod='max'
DefuzzMethod='centroid'

[Input1]
Name='room temp'
Range=[10 40]
NumMFs=1
MF1='hot':'trapmf',[20 30 40 40]

[Input2]
Name='damp'
Range=[0 100]
NumMFs=2
MF1='high':'gaussmf',[15 100]
MF2='low':'zmf',[20 60]

[Output1]
Name='speed'
Range=[0 1]
NumMFs=2
MF1='slow':'trimf',[0 0 0.6]
MF2='fast':'gbellmf',[0.2 1.5 1]

[Rules]
1 1, 2 (1) : 2
-1 0, 1 (0.5) : 1
";

fn sugeno() -> String {
    FAN.replace("mamdani", "sugeno")
        .replace("centroid", "wtaver")
        .replace("'trimf',[0 0 0.6]", "'constant',[0.25]")
        .replace("'gbellmf',[0.2 1.5 1]", "'linear',[0.5 2 1]")
}

fn read(text: &str) -> RuleSystem {
    RuleSystem::from_fis(text).unwrap().0
}

const PIECES: &[&str] = &[
    "",
    " ",
    "\n",
    "\r",
    "'",
    "’",
    ",",
    ":",
    "[",
    "]",
    "(",
    "=",
    "%",
    "-",
    ".",
    "0",
    "9",
    "e300",
    "e-320",
    "Inf",
    "-Inf",
    "NaN",
    "99999999999999999999",
    "é",
    "\0",
    "[Input3]\n",
    "if ",
];

proptest! {
    #[test]
    fn a_written_system_reads_back_to_the_last_bit(system in any_system(&[Hedge::Not]), x in any_rows(9)) {
        let text = system.to_fis().unwrap();
        let again = read(&text);
        prop_assert_eq!(again.inputs(), system.inputs());
        let [a, b] = [&system, &again].map(|system| system.predict(x.view()).unwrap().values);
        prop_assert_eq!(distance(&a, &b), 0.0);
        prop_assert_eq!(again.to_fis().unwrap(), text);
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(5000))]

    #[test]
    fn a_damaged_file_gives_a_working_system_or_a_line(
        text in prop_oneof![damaged(FAN.into(), PIECES), damaged(sugeno(), PIECES)],
    ) {
        match RuleSystem::from_fis(&text) {
            Err(error) => prop_assert!(error.to_string().starts_with("line "), "{error}"),
            Ok((system, _)) => {
                let x = array![[25.0, 50.0], [-1e300, 1e300]];
                for mode in [Mode::Exact, Mode::Matlab] {
                    let values = system.predict_in(mode, x.view()).unwrap().values;
                    prop_assert!(values.iter().all(|value| !value.is_infinite()));
                }
                prop_assert!(system.gaps().complete);
                if let Ok(written) = system.to_fis() {
                    prop_assert_eq!(answer(&read(&written), &[25.0, 50.0]), answer(&system, &[25.0, 50.0]));
                }
            }
        }
    }
}

#[test]
fn a_file_means_what_its_numbers_say() {
    let system = read(FAN);
    assert_eq!(
        system.to_string(),
        "if room temp is hot or damp is high then speed is fast
if room temp is not hot then speed is slow with 0.5\n"
    );
    assert_eq!(system.inputs()[1].terms[0].set, Membership::gaussian(100.0, 15.0).unwrap());
    assert_eq!(system.to_fis().unwrap(), FAN);
    // The strengths are 0.5 and 0.25, and the values 12.5 + 2 + 1 and 0.25.
    assert!((answer(&read(&sugeno()), &[25.0, 1.0]).unwrap() - 31.25 / 3.0).abs() < 1e-14);
}

#[test]
fn other_writers_habits_change_nothing() {
    let habits = [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("=", " = "),
        ("'", "\""),
        ("'fan'", "‘fan’ % it's mine"),
        ("[System]", "\u{feff}%% Made by hand\nA fan\n[system]"),
        ("Version=2.0\n", ""),
        ("'mamdani'", "Mamdani"),
        ("[Rules]", "[Rules]\n# first\n\n"),
        ("[10 40]", "[1e+001, 40.000];"),
        ("':'trapmf',", "' : 'trapmf' , "),
        ("'hot':'trapmf'", "hot:trapmf"),
        ("1 1, 2 (1) : 2", "1.000 1.000 , 2.000 (1.000) : 2"),
        ("1 1, 2 (1) : 2", "1\t1\t2 (1):2 % no comma"),
        ("1 1, 2 (1) : 2", "if room temp is hot or damp is high then speed is fast"),
        ("-1 0, 1 (0.5) : 1", "2. If (room temp is not hot) then (speed is slow) (0.5)"),
        ("Range=[0 1]", "Range=[0 1]\nDefault=nan\nLockRange=0"),
        ("[0.25]", "0.25"),
    ];
    for clean in [FAN, &sugeno()] {
        for (old, new) in habits {
            let text = clean.replace(old, new);
            assert_eq!(Format::of(&text), Some(Format::Fis), "{new}");
            assert_eq!(RuleSystem::from_fis(&text), Ok((read(clean), Vec::new())), "{new}");
        }
    }
}

#[test]
fn what_is_put_right_is_told() {
    let negative = FAN.replace("Range=[0 1]", "Range=[-1 1]");
    for (text, notice) in [
        (FAN.replace("[20 60]", "[20 60 0 0]"), "line 25: ignored the surplus"),
        (sugeno().replace("[0.5 2 1]", "[0.5 2 1 0]"), "line 32: ignored the surplus"),
        (FAN.replace("NumRules=2", "NumRules=1"), "line 7 declares 1, but there are 2"),
        (FAN.replace("Version=", "Colour="), "line 4: ignored the key `Colour`"),
        (FAN.replace("'damp'", "'room temp'"), "so it is `room temp_2`"),
        (FAN.replace("[0 0 0.6]", "[1 2 3]"), "`slow` lies outside the range of `speed`"),
        (negative.replace("centroid", "som"), "line 12: the smallest and largest"),
    ] {
        let notices = RuleSystem::from_fis(&text).unwrap().1;
        assert!(notices.len() == 1 && notices[0].to_string().contains(notice), "{notices:?}");
    }
}

#[test]
fn unusual_parameters_mean_what_they_do_to_their_writers() {
    for (shape, degrees) in [
        ("'trapmf',[-Inf -Inf 20 40]", [1.0, 0.75, 0.0]),
        ("'trapmf',[-pi/4 2*pi 60/3 80*pi/2/pi]", [0.0, 0.75, 0.0]),
        ("'smf',[30 10]", [0.0, 1.0, 1.0]),
        ("'rampmf',[40 20]", [1.0, 0.75, 0.0]),
        ("'rectmf',[20 30]", [0.0, 1.0, 0.0]),
    ] {
        let system = read(&FAN.replace("'trapmf',[20 30 40 40]", shape));
        assert_eq!([-1e9, 25.0, 1e9].map(|x| system.inputs()[0].terms[0].set.degree(x)), degrees);
    }
}

#[test]
fn a_trapezoid_whose_top_ends_before_it_starts_is_a_low_triangle() {
    let system = read(&FAN.replace("[20 30 40 40]", "[10 35 25 50]"));
    for system in [read(&system.to_fis().unwrap()), system] {
        let degrees = [20.0, 30.0, 45.0].map(|x| system.inputs()[0].terms[0].set.degree(x));
        assert!(distance(&degrees, &[0.4, 0.8, 0.2]) < 1e-12);
    }
}

#[test]
fn what_cannot_be_read_is_refused_with_its_line() {
    for (text, reason) in [
        (
            FAN.replace("NumRules=2", "NumRules=31"),
            "line 7: the file declares 31 rules but holds 2",
        ),
        (FAN.replace("NumInputs=2", "NumInputs=4000000000"), "line 5: the file declares"),
        (FAN.replace("'zmf'", "'mymf'"), "line 25: `mymf` is not supported"),
        (FAN.replace("[0 0 0.6]", "[0 0 0,6]"), "line 31: expected numbers with decimal points"),
        (FAN.replace("[0 0 0.6]", "[1 0 0.6]"), "line 31: a triangle's corners must ascend"),
        (FAN.replace("[0 0 0.6]", "[0 0 0.6],[1],[0.2 0.2]"), "line 31: this is a type-2 system"),
        (FAN.replace("1 1, 2", "1 3, 2"), "line 35: the rule uses term 3 of `damp`, which has 2"),
        (FAN.replace("1 1, 2", "1, 1 2"), "line 35: the rule has 1 numbers for inputs"),
        (FAN.replace("1 1, 2", "0 0, 2"), "line 35: the rule has no condition"),
        (FAN.replace("1 1, 2", "1.3 1, 2"), "line 35: the hedge in 1.3"),
        (FAN.replace("1 1, 2 (1) : 2", "if damp is hihg"), "line 35, column 12"),
        (sugeno().replace("1 1, 2", "1 1, -2"), "line 35: a negated or hedged Sugeno output"),
        (sugeno().replace("[0.25]", "[0,25]"), "line 31: `constant` takes 1"),
        ("MATLAB 5.0 MAT-file, Platform: PCWIN64\0\0".into(), "binary MAT-file"),
    ] {
        let error = RuleSystem::from_fis(&text).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn no_part_of_a_file_passes_for_the_whole() {
    for end in 0..FAN.trim_end().len() {
        assert!(RuleSystem::from_fis(&FAN[..end]).is_err(), "{end}");
    }
}

#[test]
fn labels_that_other_readers_would_confuse_are_numbered() {
    for (high, low, written) in
        [("max", "да", ["'max_1'", "'да_2'"]), ("a b", "ab", ["'a b'", "'ab_2'"])]
    {
        let text =
            read(&FAN.replace("high", high).replace("'low", &format!("'{low}"))).to_fis().unwrap();
        assert!(written.iter().all(|label| text.contains(label)), "{text}");
    }
}

#[test]
fn what_cannot_be_written_is_refused_by_name() {
    for (rule, reason) in [
        (
            "if food is rancid and (service is poor or service is good) then tip is cheap",
            "in brackets",
        ),
        ("if food is very rancid then tip is cheap", "the hedge `very`, as in rule 1"),
        ("if food is rancid or food is delicious then tip is cheap", "two conditions on `food`"),
    ] {
        let error = parse(rule).unwrap().to_fis().unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
    let unconditional = read(&parse("always tip = 2 * food").unwrap().to_fis().unwrap());
    assert_eq!(answer(&unconditional, &[-1e6, 3.0]), Some(6.0));
}
