//! The names that a study gives to its populations and conditions.

use base::Invalid;

const LONGEST_NAME: usize = 40;
/// pandas or R would read these as missing values.
const TAKEN_FOR_NOTHING: [&str; 6] = ["NA", "NaN", "nan", "NULL", "null", "None"];

/// Refuses a name that is not safe. It goes into file names, on systems that may ignore case, and into spreadsheets.
pub(crate) fn check_name(what: &str, name: &str, others: &[&str]) -> Result<(), Invalid> {
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
    if !is_plain || name.len() > LONGEST_NAME {
        let rule =
            format!("up to {LONGEST_NAME} letters, digits, - and _, and begins with a letter or digit");
        return Err(Invalid::new(format!("{what} cannot be called {name:?}; its name is {rule}")));
    }
    if TAKEN_FOR_NOTHING.contains(&name) {
        return Err(Invalid::new(format!(
            "{what} cannot be called {name:?}, which pandas or R reads as a missing value"
        )));
    }
    match others.iter().find(|other| base::spelling(name, [**other]).is_some()) {
        Some(other) if *other == name => Err(Invalid::new(format!("the name \"{name}\" is already taken"))),
        Some(other) => Err(Invalid::new(format!("\"{name}\" and \"{other}\" differ only in case"))),
        None => Ok(()),
    }
}
