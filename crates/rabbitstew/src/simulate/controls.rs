//! Reads the table of controls for `simulate`, as a program or a spreadsheet writes it.

use std::path::Path;

use base::{is_same_name, suggestion};
use config::Error;
use config::text::{MEGABYTE, read_text};
use csv::{ReaderBuilder, StringRecord};

use super::decimals::Marks;

const LARGEST_FILE: u64 = 256 * MEGABYTE;
const DELIMITERS: [u8; 4] = *b",;\t|";

/// Values for some actuators. Each row holds from its time until the next row's.
#[derive(Debug, Default)]
pub(super) struct Controls {
    /// The actuator of each column.
    pub actuators: Vec<usize>,
    pub times: Vec<f64>,
    /// Row after row.
    values: Vec<f32>,
}

/// What a column of the file holds.
#[derive(Clone, Copy, PartialEq)]
enum Column {
    Time,
    Actuator(usize),
    /// One without a heading, such as a data frame's index.
    Unnamed,
}

impl Controls {
    pub(super) fn read(path: &Path, actuators: &[&str]) -> Result<Self, Error> {
        let text = read_text(path, LARGEST_FILE)?;
        let (skipped, table, delimiter) = find_table(&text).ok_or_else(|| {
            Error::in_file(path, "has no row of headings; it needs \"time\" and the names of actuators, with commas between them")
        })?;
        let mut reader = reader(table, delimiter);
        let mut record = StringRecord::new();
        let (mut controls, mut columns, mut marks) = (Self::default(), Vec::new(), Marks::default());
        while reader.read_record(&mut record).map_err(|error| Error::in_file(path, error))? {
            let line = skipped + line_of(&record, table);
            let fault = |message| Error::on_line(path, line, message);
            if !columns.is_empty() {
                if !is_blank(&record) {
                    controls.push(&record, &columns, actuators, delimiter != b',').map_err(fault)?;
                    let named = record.iter().zip(&columns).filter(|it| *it.1 != Column::Unnamed);
                    named.for_each(|(cell, _)| marks.note(tidy(cell), line));
                }
                continue;
            }
            columns = controls.head(&record, actuators).map_err(fault)?;
            let rest = &table.as_bytes()[reader.position().byte() as usize..];
            // Between semicolons a point may set off thousands.
            if delimiter != b';'
                && let Some((times, values)) = read_plain(rest, &columns, delimiter)
            {
                (controls.times, controls.values) = (times, values);
                break;
            }
        }
        if let Some((line, number)) = marks.doubt(delimiter) {
            let advice = "save the table with one decimal mark, and no separators of thousands";
            return Err(Error::on_line(
                path,
                line,
                format!("\"{number}\" could be decimals or thousands; {advice}"),
            ));
        }
        if controls.times.is_empty() {
            return Err(Error::in_file(path, "has headings but no rows"));
        }
        Ok(controls)
    }

    pub(super) fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.actuators.len()..][..self.actuators.len()]
    }

    fn head(&mut self, headings: &StringRecord, actuators: &[&str]) -> Result<Vec<Column>, String> {
        let mut columns = Vec::new();
        for heading in headings.iter().map(tidy) {
            let exact = actuators.iter().position(|&name| name == heading);
            let column = match exact.or_else(|| sole_match(heading, actuators)) {
                _ if heading.is_empty() => Column::Unnamed,
                _ if is_time(heading) && !columns.contains(&Column::Time) => Column::Time,
                Some(actuator) => Column::Actuator(actuator),
                None => {
                    let hint = suggestion(heading, actuators.iter().copied().filter(|name| !name.is_empty()));
                    return Err(format!("the scene has no actuator named \"{heading}\"; {hint}"));
                }
            };
            if let Column::Actuator(actuator) = column {
                if columns.contains(&column) {
                    return Err(format!("there are two columns for \"{heading}\""));
                }
                self.actuators.push(actuator);
            }
            columns.push(column);
        }
        Ok(columns)
    }

    fn push(
        &mut self,
        cells: &StringRecord,
        columns: &[Column],
        actuators: &[&str],
        decimal_commas: bool,
    ) -> Result<(), String> {
        if (columns.len()..cells.len()).any(|index| !tidy(&cells[index]).is_empty()) {
            return Err(
                "this row has more values than there are headings; write decimals with a point".into()
            );
        }
        for (index, &column) in columns.iter().enumerate() {
            let cell = cells.get(index).unwrap_or_default();
            let value = |name: &str| {
                number(cell, decimal_commas).ok_or_else(|| match tidy(cell) {
                    "" => format!("the value for \"{name}\" is missing"),
                    cell => format!("\"{cell}\", under \"{name}\", is not a number like -0.25"),
                })
            };
            match column {
                Column::Actuator(actuator) => self.values.push(value(actuators[actuator])? as f32),
                Column::Time => match (value("time")?, self.times.last()) {
                    (time, Some(&before)) if time < before => {
                        return Err(format!(
                            "time goes back, from {before} to {time}; sort the rows by time"
                        ));
                    }
                    (time, _) => self.times.push(time),
                },
                Column::Unnamed if index == 0 || tidy(cell).is_empty() => {}
                Column::Unnamed => return Err(format!("column {} has a value but no heading", index + 1)),
            }
        }
        Ok(())
    }
}

/// The times and values of rows that hold nothing but numbers and are in order. Programs write long tables so, and
/// reading those cell by cell would cost a twentieth as much as the physics.
fn read_plain(mut rows: &[u8], columns: &[Column], delimiter: u8) -> Option<(Vec<f64>, Vec<f32>)> {
    let (mut times, mut values) = (Vec::new(), Vec::with_capacity(rows.len() / 4));
    while !rows.is_empty() {
        for (index, column) in columns.iter().enumerate() {
            let (number, length) =
                fast_float2::parse_partial::<f64, _>(rows).ok().filter(|it| is_sane(&it.0))?;
            rows =
                rows[length..].strip_prefix(&[if index + 1 < columns.len() { delimiter } else { b'\n' }])?;
            match column {
                Column::Time => times.push(number),
                Column::Actuator(_) => values.push(number as f32),
                Column::Unnamed => return None,
            }
        }
    }
    times.is_sorted().then_some((times, values))
}

/// A record's position is where reading began, which may be at blank lines before it.
fn line_of(record: &StringRecord, table: &str) -> usize {
    let (start, line) = record.position().map_or((0, 1), |it| (it.byte() as usize, it.line() as usize));
    line + table.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count()
}

/// Whether a row is empty or a comment. A comment needs its space, or a row that begins with a spreadsheet's #N/A
/// would be skipped.
fn is_blank(cells: &StringRecord) -> bool {
    cells.get(0).is_some_and(|first| first == "#" || first.starts_with("# "))
        || cells.iter().all(|cell| tidy(cell).is_empty())
}

fn reader(table: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter);
    builder.from_reader(table.as_bytes())
}

/// Finds the headings below any title. Returns the number of lines before them, the text from there on,
/// and the delimiter.
fn find_table(text: &str) -> Option<(usize, &str, u8)> {
    // NumPy writes its headings as a comment, and "Time" alone may be a title, so those are tried if nothing else will do.
    let ways: [(&[char], usize); 4] = [(&[], 2), (&['#', ' '], 2), (&[], 1), (&['#', ' '], 1)];
    ways.into_iter().find_map(|(prefixes, fewest)| find_headings(text, prefixes, fewest))
}

fn find_headings<'a>(text: &'a str, prefixes: &[char], fewest: usize) -> Option<(usize, &'a str, u8)> {
    let mut rest = text;
    for (skipped, line) in text.split_inclusive('\n').enumerate().take(100) {
        let headings = line.trim_start_matches(prefixes);
        let has_time = |&delimiter: &u8| {
            let cells =
                reader(headings, delimiter).into_records().next().and_then(Result::ok).unwrap_or_default();
            let names = || cells.iter().map(tidy).filter(|name| !name.is_empty());
            names().any(is_time) && names().count() >= fewest
        };
        // Making a reader is slow, so most lines are ruled out without one.
        if line.to_ascii_lowercase().contains("time")
            && let Some(delimiter) = DELIMITERS.into_iter().find(has_time)
        {
            return Some((skipped, &rest[line.len() - headings.len()..], delimiter));
        }
        rest = &rest[line.len()..];
    }
    None
}

fn is_time(heading: &str) -> bool {
    ["time", "time (s)", "time [s]"].iter().any(|spelling| heading.eq_ignore_ascii_case(spelling))
}

fn sole_match(heading: &str, names: &[&str]) -> Option<usize> {
    let mut matches = (0..names.len()).filter(|&index| is_same_name(names[index], heading));
    matches.next().filter(|_| matches.next().is_none())
}

fn tidy(cell: &str) -> &str {
    cell.trim().trim_matches('"')
}

fn number(cell: &str, decimal_commas: bool) -> Option<f64> {
    let as_typed = || {
        let plain = tidy(cell).replace('−', "-");
        if decimal_commas { plain.replace(',', ".") } else { plain }.parse().ok()
    };
    cell.parse().ok().or_else(as_typed).filter(is_sane)
}

fn is_sane(number: &f64) -> bool {
    number.abs() <= f64::from(f32::MAX)
}
