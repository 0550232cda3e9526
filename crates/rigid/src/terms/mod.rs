//! Scene terms: what a study's formulas may ask of objects, points and parts, such as `box.x` or
//! `least(distance(robot, box))`. Each term becomes a measure under its own text. `docs/tasks.md` lists them.

mod subject;
mod tracker;

use base::{Formula, Invalid, Reference, spelling, suggestion};
use body::Morphology;
use environment::Measure;

use self::subject::{Subject, Subjects};
pub(crate) use self::tracker::TermTracker;
use crate::layout::Layout;
use crate::settings::RigidSettings;
use crate::tasks::Setup;

const MOST_TERMS: usize = 100;

/// What is known of one subject at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Property {
    Coordinate(usize),
    Speed,
    Tilt,
    Heading,
    Joint,
}

const PROPERTIES: [(&str, Property); 7] = [
    ("x", Property::Coordinate(0)),
    ("y", Property::Coordinate(1)),
    ("z", Property::Coordinate(2)),
    ("speed", Property::Speed),
    ("tilt_degrees", Property::Tilt),
    ("heading_degrees", Property::Heading),
    ("joint", Property::Joint),
];

/// A number that the scene has at each moment. `S` identifies a subject.
#[derive(Clone, Debug, PartialEq)]
enum Quantity<S = Subject> {
    Property(S, Property),
    Distance {
        ends: [S; 2],
        is_horizontal: bool,
    },
    /// With no second subject, anything else counts.
    Touching(S, Option<S>),
    Time,
}

/// A way to sum up a formula over a trial.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Statistic {
    Start,
    Least,
    Greatest,
    Mean,
}

const STATISTICS: [(&str, Statistic); 4] = [
    ("start", Statistic::Start),
    ("least", Statistic::Least),
    ("greatest", Statistic::Greatest),
    ("mean", Statistic::Mean),
];
const RELATIONS: [&str; 3] = ["distance", "horizontal_distance", "touching"];

#[derive(Clone, Debug)]
enum Term {
    /// The latest value of the quantity with this index.
    Latest(usize),
    /// A statistic of a formula, whose names are the quantities.
    Over(Statistic, Formula),
}

/// The keys of a formula in the world's table.
type Path = Vec<String>;

fn locate(path: &Path, why: &str) -> Invalid {
    let message = match &path[..] {
        [_, measure] => format!("in the measure {measure}: {why}"),
        _ => format!("in {}: {why}", path.join(".")),
    };
    Invalid { path: path.clone(), message }
}

/// All the scene terms of a world's formulas.
#[derive(Default)]
pub(crate) struct SceneTerms {
    /// Each quantity, and the keys of the first formula that names it.
    quantities: Vec<(Quantity, Path)>,
    terms: Vec<(String, Term)>,
}

impl SceneTerms {
    /// Finds the terms in a world's formulas. Plain names are measures, which are checked elsewhere.
    pub(crate) fn of(setup: &dyn Setup, settings: &RigidSettings, layout: &Layout) -> Result<Self, Invalid> {
        let subjects = Subjects { setup, scenery: &settings.scenery, props: &layout.props };
        let measures =
            settings.scoring.measures.iter().map(|(name, text)| (vec!["measures", name], text.as_str()));
        let others = [("fitness", settings.scoring.formula()), ("stop_if", settings.stop_if.as_deref())];
        let others = others.into_iter().filter_map(|(key, text)| Some((vec![key], text?)));
        let mut terms = Self::default();
        for (keys, text) in others.chain(measures) {
            let path = Vec::from_iter(keys.iter().map(|&key| key.to_owned()));
            let mut add =
                |it: &Reference| if it.is_plain() { Ok(0) } else { terms.add_term(it, &subjects, &path) };
            Formula::parse_with(text, &mut add).map_err(|why| locate(&path, &why))?;
        }
        Ok(terms)
    }

    /// Whether any term names the point that has this index.
    pub(crate) fn names_point(&self, index: usize) -> bool {
        self.quantities.iter().any(|it| it.0.subjects().contains(&&Subject::Point(index)))
    }

    /// Whether a statistic's formula asks what is touching.
    fn is_of_contacts(&self, formula: &Formula) -> bool {
        let is_touching = |it: &(Quantity, Path)| matches!(it.0, Quantity::Touching(..));
        self.quantities.iter().enumerate().any(|(index, it)| is_touching(it) && formula.uses(index))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// The measure of each term.
    pub(crate) fn measures(&self) -> Vec<Measure<String>> {
        let is_unsigned = Vec::from_iter(self.quantities.iter().map(|it| it.0.is_never_negative()));
        let measure = |(text, term): &(String, Term)| {
            let is_never_negative = match term {
                Term::Latest(index) => is_unsigned[*index],
                Term::Over(_, formula) => formula.is_never_negative(&is_unsigned),
            };
            let kind = if is_never_negative { Measure::new } else { Measure::signed };
            kind("", "A scene term.").named(text)
        };
        self.terms.iter().map(measure).collect()
    }

    /// Refuses a body that lacks a part or a joint which some formula names.
    pub(crate) fn check_body(&self, body: &Morphology) -> Result<(), Invalid> {
        for (quantity, path) in &self.quantities {
            for subject in quantity.subjects() {
                let Subject::Part(name) = subject else { continue };
                let part = subject::part_named(name, body).map_err(|why| locate(path, &why))?;
                if matches!(quantity, Quantity::Property(_, Property::Joint)) {
                    subject::check_joint(name, body, part).map_err(|why| locate(path, &why))?;
                }
            }
        }
        Ok(())
    }

    fn add_term(&mut self, reference: &Reference, subjects: &Subjects, path: &Path) -> Result<usize, String> {
        if let Some(known) = self.terms.iter().position(|(text, _)| reference.is(text)) {
            return Ok(known);
        }
        let term = match (lookup(reference.name, &STATISTICS), &reference.arguments[..]) {
            (Some(statistic), [text]) => Term::Over(
                statistic,
                Formula::parse_with(text, &mut |it| self.add_quantity(it, subjects, path))?,
            ),
            (Some(_), _) => {
                return Err(format!("{} takes one formula, and follows it over the trial", reference.name));
            }
            (None, _) => Term::Latest(self.add_quantity(reference, subjects, path)?),
        };
        self.terms.push((reference.to_string(), term));
        Ok(self.terms.len() - 1)
    }

    fn add_quantity(
        &mut self,
        reference: &Reference,
        subjects: &Subjects,
        path: &Path,
    ) -> Result<usize, String> {
        let quantity = Quantity::parse(reference, subjects)?;
        if self.quantities.len().max(self.terms.len()) >= MOST_TERMS {
            return Err(format!("a world's formulas have at most {MOST_TERMS} scene terms"));
        }
        Ok(self.quantities.iter().position(|it| it.0 == quantity).unwrap_or_else(|| {
            self.quantities.push((quantity, path.clone()));
            self.quantities.len() - 1
        }))
    }
}

impl Quantity {
    fn parse(reference: &Reference, subjects: &Subjects) -> Result<Self, String> {
        let Reference { name, arguments } = reference;
        match (spelling(name, RELATIONS), &arguments[..]) {
            (_, []) if reference.is("time") => Ok(Self::Time),
            (_, []) => Self::property(name, subjects),
            (Some("touching"), [own]) => Ok(Self::Touching(subjects.solid(own)?, None)),
            (Some("touching"), [own, other]) => {
                Ok(Self::Touching(subjects.solid(own)?, Some(subjects.solid(other)?)))
            }
            (Some(relation), [a, b]) => {
                let ends = [subjects.located(a)?, subjects.located(b)?];
                Ok(Self::Distance { ends, is_horizontal: relation != "distance" })
            }
            (Some(relation), _) => Err(format!("{relation} takes two names, as in {relation}(robot, box)")),
            _ if lookup(name, &STATISTICS).is_some() => {
                Err(format!("{name} cannot be inside start, least, greatest or mean"))
            }
            _ => Err(reference.unknown_function(&[&RELATIONS[..], &STATISTICS.map(|it| it.0)].concat())),
        }
    }

    fn property(name: &str, subjects: &Subjects) -> Result<Self, String> {
        let Some((owner, word)) = name.rsplit_once('.') else {
            return Err(format!(
                "\"{name}\" has no value at each moment; use time, or a term such as robot.z"
            ));
        };
        let subject = subjects.located(owner)?;
        let unknown =
            || format!("\"{owner}\" has no \"{word}\"; {}", suggestion(word, PROPERTIES.map(|it| it.0)));
        let property = lookup(word, &PROPERTIES).ok_or_else(unknown)?;
        subjects.check(owner, &subject, property).map(|()| Self::Property(subject, property))
    }

    fn subjects(&self) -> Vec<&Subject> {
        match self {
            Self::Property(subject, _) => vec![subject],
            Self::Distance { ends, .. } => ends.iter().collect(),
            Self::Touching(own, other) => std::iter::once(own).chain(other).collect(),
            Self::Time => Vec::new(),
        }
    }

    fn is_never_negative(&self) -> bool {
        !matches!(self, Self::Property(_, Property::Coordinate(_) | Property::Heading | Property::Joint))
    }

    /// The quantity with each subject identified in another way.
    fn map<S>(&self, find: impl Fn(&Subject) -> S) -> Quantity<S> {
        match self {
            Self::Property(subject, property) => Quantity::Property(find(subject), *property),
            Self::Distance { ends, is_horizontal } => {
                Quantity::Distance { ends: ends.each_ref().map(find), is_horizontal: *is_horizontal }
            }
            Self::Touching(own, other) => Quantity::Touching(find(own), other.as_ref().map(find)),
            Self::Time => Quantity::Time,
        }
    }
}

fn lookup<T: Copy>(word: &str, table: &[(&str, T)]) -> Option<T> {
    table.iter().find(|it| it.0.eq_ignore_ascii_case(word)).map(|it| it.1)
}
