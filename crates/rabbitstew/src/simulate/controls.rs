//! Reads the table of controls for `simulate`, as a program or a spreadsheet writes it.

use std::path::Path;

use base::{spelling, suggestion};
use config::Error;
use config::text::{MEGABYTE, read_text};

const LARGEST_FILE: u64 = 256 * MEGABYTE;
const TIME: [&str; 3] = ["time", "time (s)", "time [s]"];

/// Values for some actuators. Each row holds from its time until the next row's.
#[derive(Debug, Default)]
pub(super) struct Controls {
    /// The actuator of each column.
    pub actuators: Vec<usize>,
    pub times: Vec<f64>,
    /// Row after row.
    values: Vec<f32>,
}

impl Controls {
    pub(super) fn read(path: &Path, actuators: &[&str]) -> Result<Self, Error> {
        let text = read_text(path, LARGEST_FILE)?;
        let missing =
            "has no row of headings; it needs \"time\" and the names of actuators, with commas between them";
        // A title or a comment may have the word too, so a line that also names an actuator is preferred.
        let lines = text.lines().zip(1..).take(100).skip_while(|(line, _)| headings(line).is_none());
        let above = lines.take_while(|(line, _)| !is_numbers(line));
        let found = above.filter_map(|(line, number)| Some((number, line, headings(line)?)));
        let is_known = |name: &String| spelling(name, actuators.iter().copied()).is_some();
        let (first, heading_row, (headings, time, delimiter)) = found
            .max_by_key(|(_, _, (names, ..))| names.iter().any(is_known))
            .ok_or_else(|| Error::in_file(path, missing))?;
        let mut controls = Self::default();
        for (_, heading) in headings.iter().enumerate().filter(|it| it.0 != time && !it.1.is_empty()) {
            controls.add_column(heading, actuators).map_err(|why| Error::on_line(path, first, why))?;
        }
        // A comment needs its space, or a row that begins with a spreadsheet's #N/A would be skipped.
        let is_row = |line: &str| {
            let is_skipped = line == "#" || line.starts_with("# ") || line == heading_row;
            !is_skipped && line.split(delimiter).any(|it| !tidy(it).is_empty())
        };
        let rows = text.lines().zip(1..).skip(first).filter(|row| is_row(row.0));
        for (row, line) in rows.clone() {
            controls
                .add_row(row, &headings, time, delimiter)
                .map_err(|why| Error::on_line(path, line, why))?;
        }
        let cells = rows.flat_map(|(row, line)| cells(row, delimiter).map(move |cell| (tidy(cell), line)));
        let may_have_commas = delimiter != ',' || text.contains('"');
        if let Some((cell, line)) = may_have_commas.then(|| ambiguous(cells, delimiter)).flatten() {
            let advice = "save the table with one decimal mark, and no separators of thousands";
            return Err(Error::on_line(
                path,
                line,
                format!("\"{cell}\" could be decimals or thousands; {advice}"),
            ));
        }
        if controls.times.is_empty() {
            Err(Error::in_file(path, "has headings but no rows"))
        } else {
            Ok(controls)
        }
    }

    pub(super) fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.actuators.len()..][..self.actuators.len()]
    }

    fn add_column(&mut self, heading: &str, actuators: &[&str]) -> Result<(), String> {
        let names = || actuators.iter().copied().filter(|name| !name.is_empty());
        match spelling(heading, names()).and_then(|name| actuators.iter().position(|&it| it == name)) {
            None => Err(format!(
                "the scene has no actuator named \"{heading}\"; {}",
                suggestion(heading, names())
            )),
            Some(it) if self.actuators.contains(&it) => {
                Err(format!("there are two columns for \"{heading}\""))
            }
            Some(it) => {
                self.actuators.push(it);
                Ok(())
            }
        }
    }

    fn add_row(
        &mut self,
        row: &str,
        headings: &[String],
        time: usize,
        delimiter: char,
    ) -> Result<(), String> {
        let mut cells = cells(row, delimiter);
        for (index, heading) in headings.iter().enumerate() {
            match cells.next().unwrap_or_default() {
                // A data frame's index has no heading.
                cell if heading.is_empty() && (index == 0 || tidy(cell).is_empty()) => {}
                _ if heading.is_empty() => {
                    return Err(format!("column {} has a value but no heading", index + 1));
                }
                cell if index == time => self.times.push(number(cell, heading)?),
                cell => self.values.push(number(cell, heading)? as f32),
            }
        }
        match self.times[..] {
            _ if cells.any(|cell| !tidy(cell).is_empty()) => {
                Err("this row has more values than there are headings; write decimals with a point".into())
            }
            [.., before, time] if time < before => {
                Err(format!("time goes back, from {before} to {time}; sort the rows by time"))
            }
            _ => Ok(()),
        }
    }
}

/// If a line is a row of headings: those, the place of the time among them, and the delimiter.
fn headings(line: &str) -> Option<(Vec<String>, usize, char)> {
    // NumPy writes its headings as a comment.
    let line = Some(line.trim_start_matches(['#', ' '])).filter(|it| it.to_lowercase().contains("time"))?;
    b",;\t| ".iter().find_map(|&delimiter| {
        let mut reader = csv::ReaderBuilder::new().delimiter(delimiter).from_reader(line.as_bytes());
        let headings = Vec::from_iter(reader.headers().ok()?.iter().map(|it| tidy(it).to_owned()));
        let time = headings.iter().position(|it| spelling(it, TIME).is_some())?;
        Some((headings, time, delimiter.into()))
    })
}

/// The first number such as 1.500 whose mark may set off thousands. Unless other numbers show the decimal mark, that is
/// the comma between semicolons, and otherwise the point.
fn ambiguous<'a>(
    cells: impl Iterator<Item = (&'a str, usize)> + Clone,
    delimiter: char,
) -> Option<(&'a str, usize)> {
    let may_be_thousands = |cell: &str| {
        let (whole, rest) =
            cell.trim_start_matches(['+', '-', '−']).split_once(['.', ',']).unwrap_or_default();
        matches!(whole.as_bytes(), [b'1'..=b'9', ..])
            && whole.len() <= 3
            && rest.len() == 3
            && rest.parse::<u16>().is_ok()
    };
    let is_shown = |mark| cells.clone().any(|(cell, _)| cell.contains(mark) && !may_be_thousands(cell));
    let untrusted: &[char] = match ['.', ','].map(is_shown) {
        [true, true] => &['.', ','],
        [false, has_comma] if has_comma || delimiter == ';' => &['.'],
        _ => &[','],
    };
    cells.clone().find(|(cell, _)| cell.contains(untrusted) && may_be_thousands(cell))
}

/// Whether a line begins with a number and has no words, as a row of the table does.
fn is_numbers(line: &str) -> bool {
    let is_word = |letter: char| letter.is_alphabetic() && !matches!(letter, 'e' | 'E');
    tidy(line).starts_with(|it: char| it.is_ascii_digit()) && !line.contains(is_word)
}

/// The cells of a row. A delimiter within quotes is part of its cell.
fn cells(row: &str, delimiter: char) -> impl Iterator<Item = &str> + Clone {
    let mut is_quoted = false;
    row.split(move |letter| {
        is_quoted ^= letter == '"';
        letter == delimiter && !is_quoted
    })
}

fn tidy(cell: &str) -> &str {
    cell.trim().trim_matches('"')
}

fn number(cell: &str, heading: &str) -> Result<f64, String> {
    let number = fast_float2::parse(cell).or_else(|_| tidy(cell).replace('−', "-").replace(',', ".").parse());
    number.ok().filter(|it: &f64| it.abs() <= f32::MAX.into()).ok_or_else(|| match tidy(cell) {
        "" => format!("the value for \"{heading}\" is missing"),
        cell => format!("\"{cell}\", under \"{heading}\", is not a number like -0.25"),
    })
}
