//! What can be asked on `/robots`.

use swarm::{DVec2, Pose};

#[derive(Debug, PartialEq)]
pub(super) enum Request {
    Add(Pose),
    Remove(u32),
}

impl Request {
    pub(super) fn read(text: &str) -> Result<Self, String> {
        let number = |word: &str| word.parse::<f64>().ok().filter(|it| it.abs() < 1e6);
        let request = || match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["add", x, y, heading] => {
                Some(Self::Add(Pose::new(DVec2::new(number(x)?, number(y)?), number(heading)? as f32)))
            }
            ["remove", id] => id.parse().ok().map(Self::Remove),
            _ => None,
        };
        let start: String = text.chars().take(60).collect();
        request().ok_or_else(|| format!("{start:?} is neither \"add X Y HEADING\" nor \"remove ID\""))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_requests_with_finite_numbers_are_read() {
        assert_eq!(
            Request::read(" add 1 2.5  -1\n"),
            Ok(Request::Add(Pose::new(DVec2::new(1.0, 2.5), -1.0)))
        );
        assert_eq!(Request::read("remove 7"), Ok(Request::Remove(7)));
        for text in ["", "add 1 2", "add 1 2 nan", "add inf 2 0", "add 1 2 1e300", "remove -1", "remove 1 2"]
        {
            assert!(Request::read(text).is_err(), "{text}");
        }
    }
}
