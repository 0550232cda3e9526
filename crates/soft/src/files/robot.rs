//! A robot as `numpy.savez(path, body, connections)` writes it.

use std::io::{self, Cursor, Read};

use npyz::{DType, Deserialize, NpyFile, Order, TypeChar, WriteOptions, WriterBuilder};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::Grid;
use crate::grid::LONGEST_ROBOT;

/// The names under which the codes and the joined pairs may be. NumPy gives the first of each to an unnamed array.
const BODY: [&str; 3] = ["arr_0", "body", "structure"];
const CONNECTIONS: [&str; 2] = ["arr_1", "connections"];
/// The most numbers in an array: each join of the largest robot, both ways round.
const MOST_NUMBERS: u64 = 8 * (LONGEST_ROBOT * LONGEST_ROBOT) as u64;
/// The most bytes of an array that are unpacked.
const MOST_BYTES: u64 = 16 * MOST_NUMBERS;

type Rows = Vec<Vec<f64>>;

/// Reads a robot, which must be connected and have an actuator.
pub fn read_robot(bytes: &[u8]) -> Result<Grid, String> {
    let mut archive =
        ZipArchive::new(Cursor::new(bytes)).map_err(|why| format!("is not a NumPy .npz file: {why}"))?;
    let stems = archive.file_names().filter_map(|it| Some(it.ok()?.strip_suffix(".npy")?.to_owned()));
    let others = Vec::from_iter(stems.filter(|it| !BODY.contains(&it.as_str())));
    let mut array = |names: &[&str]| {
        let Some((name, index)) =
            names.iter().find_map(|it| Some((it, archive.index_for_name(&format!("{it}.npy"))?)))
        else {
            return Ok(None);
        };
        let rows = archive.by_index(index).map_err(io::Error::from).and_then(|it| rows(it.take(MOST_BYTES)));
        rows.map(Some).map_err(|why| format!("in the array {name}: {why}"))
    };
    let codes =
        array(&BODY)?.ok_or("has no array of codes; save one with numpy.savez(path, body, connections)")?;
    let mut grid = Grid::from_codes(&codes)?;
    if let Some(rows) = array(&CONNECTIONS)? {
        let [firsts, seconds] = &rows[..] else {
            return Err(format!("the connections must have 2 rows, and have {}", rows.len()));
        };
        let cell = |&number: &f64| match number as usize {
            cell if cell as f64 == number => Ok(cell),
            _ => Err(format!("the connections have {number}, which is no cell's number")),
        };
        let pairs = firsts.iter().zip(seconds).map(|(a, b)| Ok([cell(a)?, cell(b)?]));
        grid = grid.joined_only(&pairs.collect::<Result<Vec<_>, String>>()?)?;
    } else if let Some(name) =
        others.iter().find(|it| matches!(array(&[it]), Ok(Some(rows)) if rows.len() == 2))
    {
        return Err(format!(
            "the array {name} could be the connections; name it connections, or leave it out"
        ));
    }
    grid.check_robot().map(|()| grid)
}

/// Reads an array of two dimensions, of any type of number.
fn rows(reader: impl Read) -> io::Result<Rows> {
    let refusal = |why: String| io::Error::new(io::ErrorKind::InvalidData, why);
    let file = NpyFile::new(reader)?;
    let &[height, width] = file.shape() else {
        return Err(refusal(format!("it must have 2 dimensions, and has {}", file.shape().len())));
    };
    if height.max(1).saturating_mul(width.max(1)) > MOST_NUMBERS {
        return Err(refusal(format!("{height} by {width} is too large for a robot")));
    }
    let (height, width, is_by_rows) = (height as usize, width as usize, file.order() == Order::C);
    let kind =
        if let DType::Plain(it) = file.dtype() { Some((it.type_char(), it.size_field())) } else { None };
    let numbers = match kind {
        Some((TypeChar::Float, 8)) => file.into_vec()?,
        Some((TypeChar::Float, 4)) => converted::<f32>(file, f64::from)?,
        Some((TypeChar::Int, 8)) => converted::<i64>(file, |it| it as f64)?,
        Some((TypeChar::Int, 4)) => converted::<i32>(file, f64::from)?,
        Some((TypeChar::Int, 2)) => converted::<i16>(file, f64::from)?,
        Some((TypeChar::Int, 1)) => converted::<i8>(file, f64::from)?,
        Some((TypeChar::Uint, 8)) => converted::<u64>(file, |it| it as f64)?,
        Some((TypeChar::Uint, 4)) => converted::<u32>(file, f64::from)?,
        Some((TypeChar::Uint, 2)) => converted::<u16>(file, f64::from)?,
        Some((TypeChar::Uint, 1)) => converted::<u8>(file, f64::from)?,
        _ => {
            return Err(refusal(format!("it must hold whole or real numbers, not {}", file.dtype().descr())));
        }
    };
    let at = |row, column| numbers[if is_by_rows { row * width + column } else { column * height + row }];
    Ok((0..height).map(|row| (0..width).map(|column| at(row, column)).collect()).collect())
}

fn converted<T: Deserialize>(file: NpyFile<impl Read>, convert: fn(T) -> f64) -> io::Result<Vec<f64>> {
    Ok(file.into_vec()?.into_iter().map(convert).collect())
}

/// Writes a robot's codes and connections.
pub fn write_robot(grid: &Grid) -> Vec<u8> {
    let codes = Vec::from_iter(grid.codes().into_iter().flatten().map(i64::from));
    let ends = Vec::from_iter((0..2).flat_map(|end| grid.joins().map(move |it| it[end] as i64)));
    let write = || {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, rows, numbers) in [(BODY[0], grid.height(), codes), (CONNECTIONS[0], 2, ends)] {
            archive.start_file(format!("{name}.npy"), SimpleFileOptions::default())?;
            let shape = [rows as u64, (numbers.len() / rows) as u64];
            let mut array =
                WriteOptions::new().default_dtype().shape(&shape).writer(&mut archive).begin_nd()?;
            array.extend(numbers)?;
            array.finish()?;
        }
        io::Result::Ok(archive.finish()?.into_inner())
    };
    write().expect("memory can be written to")
}
