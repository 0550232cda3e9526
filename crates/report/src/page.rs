//! Puts a report together.

use config::{Error, Study};
use serde::Serialize;
use serde_json::json;
use study::results::{REPORT, STUDY};
use study::{Results, Steering};

use crate::comparison::Comparison;
use crate::figures::evolution::curves;
use crate::figures::outcomes::{scales, strips, sweeps};
use crate::figures::{Figure, colours, elites, evolution, rivalry};
use crate::gallery::Exhibit;
use crate::survey::{Record, Survey, described};
use crate::tables::Table;
use crate::viewer::{Contents, Viewer};
use crate::words::listed;
use crate::{bundle, comparison, finding, gallery, methods, tables};

/// What can be said of a results folder, as it stands.
pub struct Report<'a> {
    survey: Survey<'a>,
    comparisons: Vec<Comparison>,
}

/// `web/src/report/data.ts` reads this.
#[derive(Serialize)]
struct Data<'a> {
    title: String,
    finding: Vec<String>,
    conditions: Vec<String>,
    arms: usize,
    sections: Vec<Section>,
    exhibits: &'a [Exhibit<'a>],
    methods: String,
    command: &'static str,
    study: String,
}

#[derive(Serialize)]
struct Section {
    title: &'static str,
    figures: Vec<Figure>,
    tables: Vec<Table>,
}

impl<'a> Report<'a> {
    /// Reads the runs, which may be under way.
    pub fn of(results: Results<'a>) -> Result<Self, Error> {
        let survey = Survey::of(results)?;
        Ok(Self { comparisons: comparison::compare(&survey), survey })
    }

    /// In a sentence or two, followed by any caveats.
    pub fn finding(&self) -> Vec<String> {
        finding::sentences(&self.survey, &self.comparisons)
    }

    /// Writes `comparisons.csv` and, if this build has it, the page.
    pub fn write(&self) -> Result<(), Error> {
        let results = self.survey.results;
        comparison::write(results, &self.survey.arms, &self.comparisons)?;
        let Ok(viewer) = Viewer::get() else { return Ok(()) };
        let (exhibits, sections) = (gallery::exhibits(&self.survey), self.sections());
        let packed = gallery::pack(&self.survey, &exhibits, sections.iter().flat_map(|it| &it.figures));
        let (names, replays): (Vec<String>, _) = packed.into_iter().unzip();
        let viewer = viewer.page(&Contents { replays, ..Contents::default() });
        let data = serde_json::to_string(&self.data(&exhibits, sections)).expect("a report is plain data");
        // The finding is there as it is too, for whoever searches the file.
        let contents = json!({ "finding": self.finding(), "data": bundle::packed(&data), "viewer": bundle::packed(&viewer), "replays": names });
        results.write(REPORT, bundle::fill(bundle::REPORT, &contents).as_bytes())
    }

    /// What the live page fetches: the report, and the settings of the searches. Its server has the replays.
    pub fn to_json(&self) -> Result<String, Error> {
        let (exhibits, searches) =
            (gallery::exhibits(&self.survey), Steering::in_force(self.survey.results)?);
        Ok(json!({ "report": self.data(&exhibits, self.sections()), "searches": searches }).to_string())
    }

    /// A replay of a study's folder, with each robot in the colour that its arm has in the figures.
    pub fn in_arm_colours(study: &Study, name: &str, log: String) -> String {
        colours::in_arm_colours(study, name, log)
    }

    fn data<'b>(&self, exhibits: &'b [Exhibit], sections: Vec<Section>) -> Data<'b> {
        let (survey, conditions) = (&self.survey, &self.survey.results.study.conditions);
        let names: Vec<String> = conditions[0].populations.iter().map(|it| it.name.clone()).collect();
        let keys: Vec<String> = conditions[0].levels.keys().cloned().collect();
        let subject = if names.len() == 2 && conditions[0].is_contest() {
            names.join(" against ")
        } else {
            listed(&names)
        };
        Data {
            title: if keys.is_empty() { subject } else { format!("{subject}, by {}", listed(&keys)) },
            finding: self.finding(),
            conditions: conditions.iter().map(described).collect(),
            arms: survey.arms.len(),
            sections,
            exhibits,
            methods: methods::paragraph(survey, &self.comparisons),
            command: methods::COMMAND,
            // From the file, which has the changes that were made on the live page.
            study: std::fs::read_to_string(survey.results.path(STUDY))
                .unwrap_or_else(|_| survey.results.study.to_toml()),
        }
    }

    fn sections(&self) -> Vec<Section> {
        let survey = &self.survey;
        let mut sections = Vec::new();
        let mut add = |title, some: Vec<Option<Figure>>, more: Vec<Figure>, tables: Vec<Option<Table>>| {
            let figures = some.into_iter().flatten().chain(more).collect();
            sections.push(Section { title, figures, tables: tables.into_iter().flatten().collect() });
        };

        let to_target = |record: &Record| record.evaluations_to_target.map(|it| it as f64);
        let outcome = format!("Each final champion's score on fresh starts. {}", scales(survey));
        let figures = vec![
            strips(survey, ["Outcome", &outcome], Record::outcome),
            strips(survey, ["Evaluations to the target", "Only of the runs that reached it."], to_target),
        ];
        let tables = vec![
            tables::outcomes(survey),
            tables::comparisons(survey, &self.comparisons),
            tables::alone(survey),
            tables::flags(survey),
        ];
        add("Outcomes", figures, sweeps(survey), tables);
        add("Elites", vec![], elites::all(survey), vec![]);

        let is_contest =
            survey.arms.iter().any(|arm| arm.condition.is_contest() && !arm.condition.is_all_warm_up());
        let caveat = if is_contest {
            "After any warm-up, scores are against an opponent that improves too, and need not rise."
        } else {
            ""
        };
        let figures = match survey.has_searches() {
            true => vec![
                curves(survey, ["Best score", caveat], |row| Some(row.best)),
                curves(survey, ["Mean score", caveat], |row| Some(row.mean)),
                evolution::every_score(survey),
            ],
            false => vec![curves(survey, ["Score", ""], |row| Some(row.best))],
        };
        add(
            "Evolution",
            figures,
            evolution::measures(survey),
            vec![tables::failures(survey), tables::changes(survey)],
        );

        let figures = vec![rivalry::ratings(survey), rivalry::master_tournament(survey)];
        let more = rivalry::meetings(survey).into_iter().chain(rivalry::ciao_plots(survey)).collect();
        add("Competitive progress", figures, more, vec![rivalry::cycles(survey)]);

        let heredity = [
            "Parent-offspring correlation",
            "Of each child's score with the mean of its parents'. Near zero, selection works on noise.",
        ];
        let figures = vec![
            curves(survey, heredity, |row| row.parent_offspring).map(|figure| figure.ruled(0.0)),
            curves(survey, ["Distinct bodies", "Any difference of size or place counts."], |row| {
                Some(row.bodies as f64)
            }),
            curves(survey, ["Distinct layouts", "Only the kinds of part and joint count."], |row| {
                Some(row.layouts as f64)
            }),
            strips(
                survey,
                ["Generation of the last body change", "In the champion's line of descent."],
                |it| it.last_body_change.map(f64::from),
            ),
        ];
        add("Heredity and diversity", figures, vec![], vec![tables::descent(survey)]);
        add("Champions", vec![], evolution::paths(survey), vec![]);
        let has_generations = survey.arms.iter().any(|arm| arm.settings().generations > 1);
        let are_idle = [("Evolution", !has_generations), ("Heredity and diversity", true)];
        sections.retain(|it| survey.has_searches() || !are_idle.contains(&(it.title, true)));
        // The page puts the champions themselves in their section.
        let has_champions = survey.arms.iter().any(|arm| !arm.records.is_empty());
        sections.retain(|it| {
            !it.figures.is_empty() || !it.tables.is_empty() || (has_champions && it.title == "Champions")
        });
        sections
    }
}

/// The page that asks its server for a report, again and again. Having a `Viewer` proves that this build has it.
pub fn live_page(_: Viewer) -> String {
    bundle::fill(bundle::REPORT, &json!({}))
}
