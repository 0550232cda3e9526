//! Tells whether a table's 1.500 or 1,500 is one and a half, or may be a spreadsheet's fifteen hundred.

/// What a table's numbers show of the point and the comma.
#[derive(Default)]
pub(super) struct Marks {
    point: Evidence,
    comma: Evidence,
}

#[derive(Default)]
struct Evidence {
    /// Whether some number has it where it can only be the decimal mark.
    is_decimal: bool,
    /// The first number in which it could set off thousands, and its line.
    doubtful: Option<(usize, String)>,
}

impl Marks {
    pub(super) fn note(&mut self, number: &str, line: usize) {
        let Some((whole, rest)) = number.split_once(['.', ',']) else { return };
        let evidence = if number.contains('.') { &mut self.point } else { &mut self.comma };
        let whole = whole.trim_start_matches(['+', '-', '−']);
        let could_be_thousands = (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && rest.len() == 3
            && rest.bytes().all(|it| it.is_ascii_digit());
        if could_be_thousands {
            evidence.doubtful.get_or_insert_with(|| (line, number.to_owned()));
        } else {
            evidence.is_decimal = true;
        }
    }

    /// The first number that could be read either way, with its line. Where no number shows the table's decimal mark,
    /// it is the customary one: the comma between semicolons, and otherwise the point.
    pub(super) fn doubt(self, delimiter: u8) -> Option<(usize, String)> {
        let (trusts_point, trusts_comma) = match (self.point.is_decimal, self.comma.is_decimal) {
            (false, false) => (delimiter != b';', delimiter == b';'),
            (point, comma) => (!comma, !point),
        };
        let doubts = [(self.point, trusts_point), (self.comma, trusts_comma)];
        doubts.into_iter().filter(|(_, is_trusted)| !is_trusted).filter_map(|(it, _)| it.doubtful).min()
    }
}
