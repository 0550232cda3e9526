//! The names that a study gives to its populations and conditions.

use base::Invalid;

const LONGEST_NAME: usize = 40;
/// pandas or R would read these as missing values.
const MISSING_VALUES: [&str; 6] = ["NA", "NaN", "nan", "NULL", "null", "None"];

/// Refuses a name that is not safe. Names go into file names, on systems that may ignore case, and into spreadsheets.
pub(crate) fn check_name(what: &str, name: &str, others: &[&str]) -> Result<(), Invalid> {
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
    let rule = format!("up to {LONGEST_NAME} letters, digits, - and _, and begins with a letter or digit");
    let refusal = format!("{what} cannot be called {name:?}");
    Err(Invalid::new(match base::spelling(name, others.iter().copied()) {
        _ if !is_plain || name.len() > LONGEST_NAME => format!("{refusal}; its name is {rule}"),
        _ if MISSING_VALUES.contains(&name) => {
            format!("{refusal}, which pandas or R reads as a missing value")
        }
        Some(other) if other == name => format!("the name \"{name}\" is already taken"),
        Some(other) => format!("\"{name}\" and \"{other}\" differ only in case"),
        None => return Ok(()),
    }))
}
