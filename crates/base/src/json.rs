//! What is wrong with some JSON.

/// The fault, on one line.
pub fn json_fault(error: &serde_json::Error) -> String {
    match error.to_string().replace(char::is_control, " ") {
        _ if error.is_eof() => "the file is cut short".into(),
        words if error.is_syntax() => format!("this is not JSON: {words}"),
        words => words,
    }
}
