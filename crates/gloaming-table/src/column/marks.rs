//! Settling whether 1,234 and 1.234 are about one or about a thousand.
//!
//! The column's other cells decide; failing that, the other columns; failing that, a point is
//! decimal, unless the file looks as if it came from where points part thousands.

use crate::column::{Column, Content, Mistake, Spot, Style, cell};
use crate::error::excerpt;
use crate::layout::Layout;
use crate::{Mark, Notice};

const MARKS: [Mark; 2] = [Mark::Point, Mark::Comma];

/// Returns a notice of the first reading that is not sure.
pub(crate) fn settle(columns: &mut [Column], layout: &Layout) -> Option<Notice> {
    let shows = |mark| {
        columns
            .iter()
            .any(|column| column.mark() == Some(mark) && column.content() == Content::Numbers)
    };
    let in_file = MARKS.map(shows);
    let mut notice = None;
    for (column, name) in columns.iter_mut().zip(&layout.names.all) {
        let unsure = |spot: &Spot, mark| Notice::Doubtful {
            line: spot.line,
            column: excerpt(name),
            text: spot.text.clone(),
            read_as: cell::plain(&spot.text, mark).unwrap_or_default(),
        };
        // Beside columns with points, "20,22" may be a list.
        if let Some(Style { mark: Mark::Comma, shown_by: Some(spot) }) = &column.style
            && in_file[Mark::Point as usize]
            && column.mistake.is_none()
        {
            notice.get_or_insert_with(|| unsure(spot, Mark::Comma));
        }
        let doubts = std::mem::take(&mut column.doubts);
        let first = MARKS.into_iter().find_map(|m| Some((m, doubts[m as usize].first.clone()?)));
        let Some((held, first)) = first else { continue };
        if column.style.is_none() {
            let is_uniform = doubts[held as usize].rows.len() == column.numbers();
            let holds_both = doubts.iter().all(|doubts| !doubts.rows.is_empty());
            let verdict = infer(held, is_uniform, in_file, layout).filter(|_| !holds_both);
            let Some((mark, is_sure)) = verdict else {
                column.mistake.get_or_insert(Mistake::Doubtful(first));
                continue;
            };
            if !is_sure && column.mistake.is_none() {
                notice.get_or_insert_with(|| unsure(&first, mark));
            }
            column.style = Some(Style { mark, shown_by: Some(first) });
        }
        let thousands = column.style.iter().flat_map(|s| &doubts[s.mark.other() as usize].rows);
        for &row in thousands {
            column.values[row] = (column.values[row] * 1000.0).round();
        }
    }
    notice
}

/// The decimal mark of a column whose only marks are doubtful ones of the kind `held`, and whether
/// that needs no notice. `is_uniform` if all of its numbers have one, as fixed decimals do.
fn infer(
    held: Mark,
    is_uniform: bool,
    in_file: [bool; 2],
    layout: &Layout,
) -> Option<(Mark, bool)> {
    let is_sheet = layout.dialect.is_sheet;
    let delimiter = layout.dialect.delimiter;
    // Where the comma is decimal, spreadsheets save with semicolons or tabs.
    let is_from_points = !is_sheet && !b";\t".contains(&delimiter);
    match (held, in_file) {
        (Mark::Point, [true, false]) | (Mark::Comma, [false, true]) => Some((held, true)),
        (Mark::Point, [true, true] | [false, false]) if is_from_points => Some((held, true)),
        (Mark::Point, [false, false]) if is_uniform && delimiter != b';' => Some((held, false)),
        (Mark::Point, [false, true]) if !is_from_points => Some((Mark::Comma, false)),
        (Mark::Comma, [true, false]) => Some((Mark::Point, false)),
        _ => None,
    }
}
