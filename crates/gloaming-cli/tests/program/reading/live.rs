//! `predict` as a step in a pipe that stays open.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::Desk;

struct Conversation {
    child: Child,
    lines: Receiver<String>,
}

impl Conversation {
    fn start(desk: &Desk, line: &str) -> Self {
        let mut command = desk.command(line);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let out = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = channel();
        std::thread::spawn(move || out.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { child, lines }
    }

    fn say(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    /// The limit only keeps a program that never answers from holding up the suite.
    #[track_caller]
    fn hear(&self) -> String {
        self.lines.recv_timeout(Duration::from_mins(2)).unwrap()
    }

    /// Closes the input, and returns the notices.
    fn end(self) -> String {
        let output = self.child.wait_with_output().unwrap();
        let notices = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{notices}");
        assert_eq!(self.lines.iter().next(), None);
        notices
    }
}

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    let rows = ["36,60", "40,10", "21.5,", "9,8"];
    for (header, end) in [
        ("room,humidity\n", "\n"),
        ("", "\n"),
        ("Cellar\r\n\r\nroom,humidity\r\n", "\r\n"),
        ("", "\r"),
    ] {
        let desk = Desk::with("d", format!("{header}{}", rows.join(end)));
        let whole = desk.ok("predict @fan.fis d");
        let mut expected = whole.out.lines();

        let mut talk = Conversation::start(&desk, "predict @fan.fis -");
        talk.say(header);
        for (index, row) in rows.iter().enumerate() {
            talk.say(&format!("{row}{end}"));
            if index == 0 {
                assert_eq!(talk.hear(), expected.next().unwrap());
            }
            assert_eq!(talk.hear(), expected.next().unwrap());
        }
        assert_eq!(talk.end(), whole.err);
    }
}

#[test]
fn a_footer_that_comes_after_a_pause_is_still_left_out() {
    let desk = Desk::new();
    let mut talk = Conversation::start(&desk, "predict @fan.fis -");
    talk.say("site,room,humidity\nhall,40,10\nTotal,40,10\n");
    talk.hear();
    assert!(talk.hear().starts_with("hall,40,10,85"));
    assert!(talk.end().contains("left out the totals or notes from line 3"));
}
