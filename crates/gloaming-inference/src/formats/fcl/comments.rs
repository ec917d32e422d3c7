use crate::Error;
use crate::formats::lines;

/// The text with a space for each character of its comments, and a line feed after each line, so
/// that lines and columns keep their numbers.
pub(super) fn blanked(text: &str) -> Result<String, Error> {
    const COMMENTS: [(&str, &str); 3] = [("(*", "*)"), ("/*", "*/"), ("//", "")];
    let mut plain = String::with_capacity(text.len());
    // The line on which a comment opened, and what closes it.
    let mut open: Option<(usize, &str)> = None;
    for (number, mut rest) in lines(text) {
        while let Some(first) = rest.chars().next() {
            let comment = match open {
                Some((_, "")) => rest.len(),
                Some((_, closer)) => rest.find(closer).map_or(rest.len(), |at| {
                    open = None;
                    at + closer.len()
                }),
                None => COMMENTS.iter().find(|(opener, _)| rest.starts_with(opener)).map_or(
                    0,
                    |&(opener, closer)| {
                        open = Some((number, closer));
                        opener.len()
                    },
                ),
            };
            plain.extend(
                rest[..comment].chars().map(|_| ' ').chain((comment == 0).then_some(first)),
            );
            rest = &rest[comment.max(first.len_utf8())..];
        }
        open = open.filter(|(_, closer)| !closer.is_empty());
        plain.push('\n');
    }
    match open {
        Some((line, closer)) => Err(Error::Line {
            line,
            problem: format!("this comment is never closed by `{closer}`"),
        }),
        None => Ok(plain),
    }
}
