//! What a person meant who typed something that is not TOML.

/// The message for a syntax error at a byte of a line.
pub(super) fn explain(error: &toml::de::Error, line: &str, column: usize) -> String {
    let reason = error.message().trim();
    let hint = hint(line, column).map(|it| format!("; {it}")).unwrap_or_default();
    format!("{reason}, in `{}`{hint}", String::from_iter(line.trim().chars().take(80)))
}

fn hint(line: &str, column: usize) -> Option<&'static str> {
    let is_in_key = line.find('=').is_none_or(|equals| column <= equals);
    let key = line.split(['=', '#']).next().unwrap_or_default().trim();
    let has_space = key.split('.').any(|name| name.trim_matches(['[', ']', ' ']).contains(' '));
    if line.contains(['“', '”', '‘', '’']) {
        Some("use straight quotes")
    } else if line.contains('\\') {
        Some("in a path, write / for \\")
    } else if is_in_key && (has_space || !key.is_ascii()) && line.contains(['[', '=']) {
        Some("put a name with accents or spaces in quotes")
    } else if line.split('=').skip(1).any(has_decimal_comma) {
        Some("write decimals with a point")
    } else {
        None
    }
}

fn has_decimal_comma(value: &str) -> bool {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let whole_and_rest = value.trim_start_matches([' ', '-']).split_once(',');
    whole_and_rest.is_some_and(|(whole, rest)| whole.chars().all(is_digit) && rest.starts_with(is_digit))
}
