//! The champions that `view` shows when it is given no path. `scripts/gallery` evolves them.

use std::path::Path;

use replay::review;
use study::{Champion, Error, Occasion};

macro_rules! by_world {
    ($($kind:literal),*) => { &[$(($kind, include_str!(concat!("../../gallery/", $kind, ".json")))),*] };
}

/// The kind of each one's world, and its file.
const CHAMPIONS: &[(&str, &str)] = by_world!(
    "walk", "swim", "jump", "follow", "contest", "cube", "push", "reach", "hop", "chain", "flock", "hunt",
    "route", "forage", "energy", "ecology"
);

/// The first is the one to open with.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    CHAMPIONS.iter().map(|champion| champion.0)
}

/// The log of the first trial behind a champion's score, if there is one of this name.
pub(super) fn log(name: &str) -> Option<Result<String, Error>> {
    let (label, (_, text)) = (Path::new(name), CHAMPIONS.iter().find(|champion| champion.0 == name)?);
    let film = |champion: Champion| {
        let mut recording =
            champion.rerun(Occasion::default()).map_err(|why| Error::in_file(label, why))?.recording;
        recording.name = format!("{name}: {}", recording.name);
        Ok(review::write(&recording))
    };
    Some(Champion::parse(text, label, crate::kinds()).and_then(film))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_world_has_a_champion_that_earns_its_score_again() {
        let (mut kinds, mut shown) = (Vec::from_iter(crate::kinds().worlds.names()), Vec::from_iter(names()));
        kinds.sort_unstable();
        shown.sort_unstable();
        assert_eq!(kinds, shown);
        for (kind, text) in CHAMPIONS {
            assert_eq!(serde_json::from_str::<serde_json::Value>(text).unwrap()["world"]["kind"], *kind);
            let champion = Champion::parse(text, Path::new(kind), crate::kinds()).unwrap();
            assert_eq!(
                (champion.other_engine(), champion.score_again()),
                (None, champion.score()),
                "{kind}; see scripts/gallery"
            );
        }
    }
}
