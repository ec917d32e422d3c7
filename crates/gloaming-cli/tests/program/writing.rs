//! Nothing is lost, damaged or run.

use std::fs::{self, File};
use std::io::Read;
use std::process::Stdio;

use crate::{Desk, last_column};

/// A model of y = 2x + 1, and a table that takes several batches.
fn many_rows(last: &str) -> Desk {
    let desk = Desk::with("few.csv", "x,y\n1,3\n2,5\n4,9\n");
    desk.ok("fit few.csv --target y --model linear --save m.json");
    let row =
        |i: i32| if i % 40_000 == 7 { "NA,no value\n".into() } else { format!("{i},row {i}\n") };
    desk.write("d.csv", &format!("x,note\n{}{last}", (0..100_000).map(row).collect::<String>()));
    desk
}

#[test]
fn batches_keep_every_row_in_order_and_their_notices_are_joined() {
    let run = many_rows("").ok("predict m.json d.csv");
    let (notes, answers) = (last_column(&run.out, 1), last_column(&run.out, 0));
    assert_eq!(answers.len(), 100_001);
    for (row, (note, answer)) in (0..).zip(notes.iter().zip(&answers).skip(1)) {
        if row % 40_000 == 7 {
            assert_eq!((*note, *answer), ("no value", ""));
        } else {
            assert_eq!(*note, format!("row {row}"));
            assert!((answer.parse::<f64>().unwrap() - f64::from(2 * row + 1)).abs() < 1e-6);
        }
    }
    assert!(run.err.contains("no answer for 3 rows (lines 9, 40009, 80009)"), "{}", run.err);
    assert_eq!(run.err.matches("extrapolated").count(), 1);
}

#[test]
fn a_late_failure_leaves_the_old_file_and_no_other() {
    let desk = many_rows("oops,last\n");
    desk.write("out.csv", "old");
    desk.refuses("predict m.json d.csv --output out.csv", 1, "line 100002, column `x`: `oops`");
    assert_eq!(desk.read("out.csv"), "old");
    assert_eq!(fs::read_dir(desk.0.path()).unwrap().count(), 4);
}

#[test]
fn no_command_overwrites_its_input() {
    let desk = many_rows("");
    let path = |name| desk.0.path().join(name);
    fs::hard_link(path("few.csv"), path("link.csv")).unwrap();
    desk.refuses("predict m.json few.csv --output link.csv", 2, "reads or writes it already");
    desk.refuses("predict m.json few.csv --output m.json", 2, "reads or writes it already");

    let mut from_it = desk.command("predict m.json - --output few.csv");
    assert_eq!(
        from_it.stdin(File::open(path("few.csv")).unwrap()).output().unwrap().status.code(),
        Some(2)
    );
    let onto_it = File::options().append(true).open(path("few.csv")).unwrap();
    assert_eq!(
        desk.command("predict m.json few.csv").stdout(onto_it).output().unwrap().status.code(),
        Some(2)
    );
    assert_eq!(desk.read("few.csv"), "x,y\n1,3\n2,5\n4,9\n");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = many_rows("");
    let mut command = desk.command("predict m.json d.csv");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_named() {
    many_rows("").refuses(
        "predict m.json d.csv --output /dev/full",
        1,
        "cannot write /dev/full: No space",
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_finished_fit_reaches_every_output_that_can_be_written() {
    for command in [
        "fit @workbooks/crabs.csv --target claw --model linear",
        "cluster @workbooks/crabs.csv --clusters 2",
        "allometry @workbooks/crabs.csv --x länge --y mass",
    ] {
        let desk = Desk::new();
        let whole = desk.ok(&format!("{command} --save model --report page"));
        for (outputs, expected) in [
            ("--save /dev/full --report kept", "page"),
            ("--save kept --report /dev/full", "model"),
        ] {
            let run = desk.run(&format!("{command} {outputs}"));
            assert!(run.status == 1 && run.err.contains("cannot write /dev/full"), "{}", run.err);
            assert!(
                run.out == whole.out && desk.read("kept") == desk.read(expected),
                "{command} {outputs}"
            );
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_table_that_will_not_fit_in_memory_is_refused() {
    let row = |row: usize| {
        (0..40).map(|j| ((row * 7 + j * j) % 10).to_string()).collect::<Vec<_>>().join(",") + "\n"
    };
    let names: Vec<_> = (0..40).map(|j| format!("x{j}")).collect();
    let desk = Desk::with(
        "d",
        names.join(",") + "\n" + &(0..10).map(row).collect::<String>().repeat(100_000),
    );
    // The table's numbers take 320 MB.
    for megabytes in [300, 700] {
        for line in ["fit d --target x0 --model linear", "cluster d --clusters 2"] {
            let script = format!("ulimit -v {}; exec \"$0\" {line}", megabytes * 1000);
            let mut shell = std::process::Command::new("sh");
            shell
                .current_dir(desk.0.path())
                .env("RAYON_NUM_THREADS", "2")
                .env("MALLOC_ARENA_MAX", "1");
            let output =
                shell.args(["-c", &script, env!("CARGO_BIN_EXE_gloaming")]).output().unwrap();
            let message = String::from_utf8_lossy(&output.stderr);
            assert!(
                output.status.code() == Some(1) && message.contains("not enough memory"),
                "{script}: {message}"
            );
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_open_stream_is_added_to() {
    let desk = Desk::with("d", "room,humidity\n40,10\n");
    for (output, is_error) in
        [("/dev/stdout", false), ("/dev/fd/1", false), ("log", false), ("/dev/stderr", true)]
    {
        desk.write("log", "earlier\n");
        let log = File::options().append(true).open(desk.0.path().join("log")).unwrap();
        let mut command = desk.command(&format!("predict @fan.fis d --output {output}"));
        let command = if is_error { command.stderr(log) } else { command.stdout(log) };
        assert!(command.status().unwrap().success());
        let log = desk.read("log");
        assert!(log.starts_with("earlier\nroom,") && log.contains("\n40,10,85"), "{output}: {log}");
    }
}

#[test]
#[cfg(unix)]
fn a_replaced_file_keeps_its_links_owner_and_permissions() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

    let desk = Desk::with("d", "room,humidity\n40,10\n");
    let path = |name| desk.0.path().join(name);
    let answers = desk.ok("predict @fan.fis d").out;
    for old in ["short", &"long".repeat(100)] {
        desk.write("first", old);
        fs::hard_link(path("first"), path("second")).unwrap();
        desk.ok("predict @fan.fis d --output second");
        assert_eq!(desk.read("first"), answers);
        fs::remove_file(path("second")).unwrap();
    }

    symlink("future", path("link")).unwrap();
    desk.ok("predict @fan.fis d --output link");
    assert_eq!(desk.read("future"), answers);

    fs::set_permissions(path("future"), fs::Permissions::from_mode(0o640)).unwrap();
    // Only the administrator may give a file away.
    _ = chown(path("future"), Some(4321), Some(8765));
    let about =
        || path("future").metadata().map(|file| (file.uid(), file.gid(), file.mode())).unwrap();
    let before = about();
    desk.ok("predict @fan.fis d --output link");
    assert_eq!(about(), before);
    assert!(path("link").is_symlink());
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let name = "a\u{1b}[31m\u{9b}2J\u{7f}";
    let rows = (1..30).map(|row| format!("{},{},{}\n", row % 7, row * row % 11, row * 3 % 13));
    let desk = Desk::with("d", format!("{name},b,c\n{}-999,1,1\n", rows.collect::<String>()));
    desk.write("other", "b\n1\n");
    for line in [
        "fit d --target c --model linear --save m.json",
        "show m.json",
        "show m.json --json",
        "cluster d --clusters 2",
        "causal d --outcome c",
        "predict m.json other",
    ] {
        let run = desk.run(line);
        let printed = run.out + &run.err;
        assert!(printed.contains("[31m"), "{line}: {printed}");
        assert!(!printed.contains(|c: char| c.is_control() && c != '\n'), "{line}: {printed:?}");
    }
    assert_eq!(desk.json("fit d --target c --model linear")["inputs"][0], name);
    assert!(desk.ok("predict m.json d").out.starts_with(name));
}

#[test]
fn what_a_spreadsheet_would_run_stays_text() {
    let desk = Desk::with("d.csv", "x,@kind\n-1,=1+1\n-2,=1+1\n-3,=1+1\n8,it's\n9,it's\n7,it's\n");
    desk.ok("fit d.csv --target=@kind --save m.json");
    let csv = desk.ok("predict m.json d.csv").out;
    assert!(
        csv.starts_with("x,'@kind,probability_=1+1,probability_it's,predicted_@kind,")
            && last_column(&csv, 0)[1..] == [["'=1+1"; 3], ["it's"; 3]].concat(),
        "{csv}"
    );
}
