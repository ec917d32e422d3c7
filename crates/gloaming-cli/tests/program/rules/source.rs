//! The C that `convert` writes and the script in a page, run against `predict`.

use std::fs;
use std::process::Command;

use crate::{Desk, FIXTURES, last_column};

/// Could end a string, a comment or a script.
const AWKWARD: &str = "a\"b'*/</script><!--??/\\";

/// Runs another program in the desk's folder.
fn run(desk: &Desk, program: &str, arguments: &[&str]) -> String {
    let folder = desk.command("show").get_current_dir().unwrap().to_owned();
    let output = Command::new(program).args(arguments).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// The answers of `m.c` for a row, once it has passed its self-test.
fn in_c(desk: &Desk, row: &str, outputs: usize) -> Vec<f64> {
    let main = format!(
        "#include <stdio.h>\n#include \"m.c\"\nint main(void) {{ const float x[] = {{{row}}}; float y[{outputs}]; \
         m_evaluate(x, y); for (int i = 0; i < {outputs}; i++) printf(\"%.9g \", y[i]); return m_self_test(); }}\n"
    );
    desk.write("main.c", &main);
    run(
        desk,
        "cc",
        &["-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", "main.c", "-lm", "-o", "main"],
    );
    run(desk, "env", &["./main"]).split_whitespace().map(|answer| answer.parse().unwrap()).collect()
}

/// The answers of `m.html` after these changes to its controls, unless Chromium is not installed.
fn in_browser(desk: &Desk, changes: &[(&str, usize, &str)]) -> Option<Vec<f64>> {
    Command::new("chromium").arg("--version").output().ok()?;
    let script = format!(
        "<script>for (const [kind, field, value] of {}) {{
           const control = document.querySelectorAll('.field')[field].querySelector(kind);
           control.value = value;
           control.dispatchEvent(new Event('input'));
         }}
         document.body.textContent = [...document.querySelectorAll('output')].map((o) => ' ' + o.dataset.value + ' ').join('');
         </script></body>",
        serde_json::json!(changes)
    );
    desk.write("moved.html", &desk.read("m.html").replace("</body>", &script));
    let page = run(
        desk,
        "chromium",
        &["--headless", "--no-sandbox", "--user-data-dir=profile", "--dump-dom", "moved.html"],
    );
    let body = page.rsplit("<body>").next().unwrap();
    Some(body.split_whitespace().filter_map(|word| word.parse().ok()).collect())
}

fn assert_same(found: &[f64], csv: &str, from_right: &[usize], tolerance: f64) {
    assert_eq!(found.len(), from_right.len());
    for (found, &column) in found.iter().zip(from_right) {
        let expected: f64 = last_column(csv, column)[1].parse().unwrap();
        assert!((found - expected).abs() <= tolerance, "{found} {expected}");
    }
}

#[test]
fn awkward_names_stay_text_in_c_and_in_the_viewer() {
    let heater = fs::read_to_string(format!("{FIXTURES}/controllers/heater.fll")).unwrap();
    let desk = Desk::with("m.fll", heater.replace("cold", AWKWARD).replace("trend", AWKWARD));
    desk.write("row.csv", "1.5,-0.1\n");
    let csv = desk.ok("predict m.fll row.csv").out;
    let csv = if csv.lines().count() == 1 { format!("header\n{csv}") } else { csv };
    desk.ok("convert m.fll m.c");
    assert_same(&in_c(&desk, "1.5f, -0.1f", 1), &csv, &[0], 1e-4);
    desk.ok("show m.fll --report m.html");
    if let Some(answers) = in_browser(&desk, &[(".slider", 0, "1.5"), (".slider", 1, "-0.1")]) {
        assert_same(&answers, &csv, &[0], 1e-9);
    }
}

#[test]
fn learned_models_take_text_and_gaps_in_c_and_in_the_viewer() {
    let cases = [
        (
            "petal_width --inputs petal_length,species --model tsk",
            "petal_length,species\n,versicolor\n",
            "NAN, 1",
            1,
        ),
        (
            "petal_width --inputs petal_length,species --model scorecard",
            "petal_length,species\n4.5,versicolor\n",
            "4.5f, 1",
            1,
        ),
        (
            "species --inputs petal_length,petal_width --model scorecard",
            "petal_length,petal_width\n4.9,\n",
            "4.9f, NAN",
            3,
        ),
    ];
    for (options, table, row, answers) in cases {
        let desk = Desk::with("row.csv", table);
        desk.ok(&format!("fit @iris.csv --target {options} --cv 2 --save m.json --report m.html"));
        let csv = desk.ok("predict m.json row.csv").out;
        let header =
            csv.lines().next().unwrap().trim_end_matches(",missing_inputs").rsplit(',').enumerate();
        let prefix = if answers == 1 { "predicted_" } else { "probability_" };
        let mut columns: Vec<_> =
            header.filter(|(_, name)| name.starts_with(prefix)).map(|(place, _)| place).collect();
        columns.reverse();
        desk.ok("convert m.json m.c");
        assert_same(&in_c(&desk, row, answers), &csv, &columns, 1e-4);

        let values =
            row.split(", ").map(|value| value.trim_end_matches('f').trim_start_matches("NAN"));
        let changes: Vec<_> =
            values.enumerate().map(|(field, value)| (".entry", field, value)).collect();
        if let Some(found) = in_browser(&desk, &changes) {
            assert_same(&found, &csv, &columns, 1e-9);
        }
    }
}
