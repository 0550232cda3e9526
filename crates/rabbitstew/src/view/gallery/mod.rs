//! The champions that `view` shows when it is given no path. `scripts/gallery` evolves and picks them, and writes
//! everything in the crate's `gallery` folder.

mod caption;

use std::path::Path;

use config::{Champion, Error, TrialSelector};
use replay::{Recording, review};
use report::viewer;
use report::viewer::{Card, Picture};
use serde::Deserialize;

use self::caption::{Caption, ChampionFile};

/// The contents of each file, by its path within the folder.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/gallery.rs"));

/// An item of `index.json`: the champions that were picked from the runs of one study.
#[derive(Deserialize)]
struct Selection {
    command: String,
    runs: u32,
    /// The stems of the names of the champions' files.
    champions: Vec<String>,
}

/// The gallery's page, and the champion behind each of its cards.
pub(super) struct Gallery {
    pub page: viewer::Gallery,
    /// The text of a champion's file, for each card in turn.
    champions: Vec<&'static str>,
}

impl Gallery {
    pub(super) fn built_in() -> Self {
        let index: Vec<Selection> = serde_json::from_slice(file("index.json")).expect("the index is sound");
        let (mut cards, mut champions) = (Vec::new(), Vec::new());
        for selection in &index {
            for (number, stem) in (1..).zip(&selection.champions) {
                let text = str::from_utf8(file(&format!("{stem}.json"))).expect("JSON is UTF-8");
                let champion: ChampionFile = serde_json::from_str(text).expect("the champion is sound");
                let Caption { group, title, task, result } = Caption::of(&champion);
                let picture = |theme: &str| Picture::webp(file(&format!("pictures/{stem}-{theme}.webp")));
                let is_numbered = selection.champions.len() > 1;
                cards.push(Card {
                    name: if is_numbered { format!("{title} {number}") } else { title.into() },
                    group,
                    task,
                    result,
                    command: selection.command.clone(),
                    replicate: champion.replicate,
                    runs: selection.runs,
                    light: picture("light"),
                    dark: picture("dark"),
                });
                champions.push(text);
            }
        }
        Self { page: viewer::Gallery { runs: index.iter().map(|it| it.runs).sum(), cards }, champions }
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.page.cards.iter().map(|card| card.name.as_str())
    }

    /// The log of the first trial behind a champion's score, if a card has this name.
    pub(super) fn log(&self, name: &str) -> Option<Result<String, Error>> {
        let (label, text) = (Path::new(name), self.champions[self.names().position(|it| it == name)?]);
        Some(Champion::parse(text, label, crate::kinds()).and_then(|champion| {
            let rerun = champion.rerun(TrialSelector::default()).map_err(|why| Error::in_file(label, why))?;
            Ok(review::write(&Recording { name: name.to_owned(), ..rerun.recording }))
        }))
    }
}

fn file(path: &str) -> &'static [u8] {
    let found = FILES.iter().find(|file| file.0 == path);
    found.unwrap_or_else(|| panic!("the gallery lacks {path}; see scripts/gallery")).1
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_kind_of_world_has_a_champion_that_earns_its_score_again() {
        let (gallery, mut shown) = (Gallery::built_in(), BTreeSet::new());
        for (name, text) in gallery.names().zip(&gallery.champions) {
            let champion = Champion::parse(text, Path::new(name), crate::kinds()).unwrap();
            assert_eq!(
                (champion.other_engine(), champion.evaluation().unwrap().score),
                (None, champion.score()),
                "{name}; see scripts/gallery"
            );
            shown.insert(serde_json::from_str::<ChampionFile>(text).unwrap().world.kind);
        }
        assert_eq!(shown, crate::kinds().worlds.names().map(str::to_owned).collect());
    }

    #[test]
    fn each_card_has_a_name_of_its_own_and_comes_from_one_of_the_runs_that_it_counts() {
        let gallery = Gallery::built_in();
        assert_eq!(BTreeSet::from_iter(gallery.names()).len(), gallery.page.cards.len());
        for card in &gallery.page.cards {
            assert!((1..=card.runs).contains(&card.replicate), "{}", card.name);
        }
    }

    #[test]
    fn the_program_carries_no_spare_file_and_its_pictures_are_small() {
        assert_eq!(FILES.len(), 1 + 3 * Gallery::built_in().champions.len());
        let pictures = FILES.iter().filter(|file| file.0.starts_with("pictures/"));
        let bytes: usize = pictures.map(|file| file.1.len()).sum();
        assert!(bytes < 450_000, "the pictures take {bytes} bytes");
    }
}
