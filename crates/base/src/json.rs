//! Plain words for what is wrong with some JSON.

/// What serde says, and what we say.
const PLAIN: [(&str, &str); 8] = [
    ("expected f32", "expected a number"),
    ("expected f64", "expected a number"),
    ("expected u32", "expected a whole number, without a point"),
    ("expected u64", "expected a whole number, without a point"),
    ("expected usize", "expected a whole number, without a point"),
    ("expected struct ", "expected the keys of a "),
    ("missing field ", "has no "),
    ("invalid escape", "a backslash in text must be doubled; in a path, write /"),
];

/// One line, without the fault's position.
pub fn json_fault(error: &serde_json::Error) -> String {
    let words = error.to_string();
    let words =
        if error.line() > 0 { words.rsplit_once(" at line ").map_or(&*words, |it| it.0) } else { &words };
    let words =
        PLAIN.iter().fold(words.replace(char::is_control, " "), |words, it| words.replace(it.0, it.1));
    if error.is_eof() {
        "the file is cut short".into()
    } else if words == "recursion limit exceeded" {
        "it is nested deeper than the limit of 128".into()
    } else if error.is_syntax() {
        format!("this is not JSON: {words}")
    } else {
        words
    }
}
