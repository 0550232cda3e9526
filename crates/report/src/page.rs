//! Puts a report together.

use config::{Error, Study};
use serde::Serialize;
use serde_json::json;
use study::results::{REPORT, STUDY};
use study::{Results, Steering};

use crate::comparison::Comparison;
use crate::data::{Record, StudyData, described};
use crate::figures::outcomes::{scales, strips, sweeps};
use crate::figures::{Figure, bodies, colours, competition, elites, evolution};
use crate::gallery::BestChampion;
use crate::tables::Table;
use crate::viewer::{Contents, Viewer};
use crate::words::listed;
use crate::{bundle, comparison, finding, gallery, held_out, methods, tables};

/// The most bytes of all the pictures in a page.
const MOST_PICTURE_BYTES: usize = 6 << 20;

/// The statistics and the report of a results folder, finished or not.
pub struct Report<'a> {
    data: StudyData<'a>,
    comparisons: Vec<Comparison>,
    /// The comparisons within the held-out tests.
    held_out: Vec<Comparison>,
}

/// The contents of a report's page, which `web/src/report/data.ts` reads.
#[derive(Serialize)]
struct PageData<'a> {
    title: String,
    finding: Vec<String>,
    conditions: Vec<String>,
    arms: usize,
    sections: Vec<Section>,
    exhibits: &'a [BestChampion<'a>],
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

impl Section {
    fn new(
        title: &'static str,
        figures: impl IntoIterator<Item = Figure>,
        tables: impl IntoIterator<Item = Option<Table>>,
    ) -> Self {
        Self { title, figures: Vec::from_iter(figures), tables: tables.into_iter().flatten().collect() }
    }
}

impl<'a> Report<'a> {
    /// Reads the runs, which may be under way.
    pub fn of(results: Results<'a>) -> Result<Self, Error> {
        let data = StudyData::of(results)?;
        Ok(Self {
            comparisons: comparison::compare(&data),
            held_out: comparison::compare_held_out(&data),
            data,
        })
    }

    /// What the study found, in a sentence or two, followed by any caveats.
    pub fn finding(&self) -> Vec<String> {
        finding::sentences(&self.data, &self.comparisons, &self.held_out)
    }

    /// Writes `comparisons.csv` and, if this build has it, the page.
    pub fn write(&self) -> Result<(), Error> {
        let results = self.data.results;
        comparison::write(results, &self.data.arms, &[&self.comparisons[..], &self.held_out].concat())?;
        let Ok(viewer) = Viewer::get() else { return Ok(()) };
        let (exhibits, sections) = (gallery::exhibits(&self.data), self.sections());
        let packed = gallery::pack(&self.data, &exhibits, sections.iter().flat_map(|it| &it.figures));
        let (names, replays): (Vec<String>, _) = packed.into_iter().unzip();
        let viewer = viewer.page(&Contents { replays, ..Contents::default() });
        let page =
            serde_json::to_string(&self.page_data(&exhibits, sections)).expect("a report is plain data");
        // The finding is there uncompressed too, for whoever searches the file.
        let (finding, page, viewer) = (self.finding(), bundle::packed(&page), bundle::packed(&viewer));
        let contents = json!({ "finding": finding, "data": page, "viewer": viewer, "replays": names });
        results.write(REPORT, bundle::fill(bundle::REPORT, &contents).as_bytes())
    }

    /// What the live page fetches: the report, and the settings of the searches. Replays are fetched apart.
    pub fn to_json(&self) -> Result<String, Error> {
        let (exhibits, searches) = (gallery::exhibits(&self.data), Steering::in_force(self.data.results)?);
        Ok(json!({ "report": self.page_data(&exhibits, self.sections()), "searches": searches }).to_string())
    }

    /// A replay of a study's folder, with each robot in the colour that its arm has in the figures.
    pub fn in_arm_colours(study: &Study, name: &str, log: String) -> String {
        colours::recoloured(study, name, &log).unwrap_or(log)
    }

    fn page_data<'b>(&self, exhibits: &'b [BestChampion], sections: Vec<Section>) -> PageData<'b> {
        let (data, conditions) = (&self.data, self.data.conditions);
        let names = Vec::from_iter(conditions[0].populations.iter().map(|it| it.name.as_str()));
        let is_duel = names.len() == 2 && conditions[0].is_contest();
        let subject = if is_duel { names.join(" against ") } else { listed(names) };
        let keys = listed(conditions[0].levels.keys());
        PageData {
            title: if keys.is_empty() { subject } else { format!("{subject}, by {keys}") },
            finding: self.finding(),
            conditions: conditions.iter().map(described).collect(),
            arms: data.arms.len(),
            sections,
            exhibits,
            methods: methods::paragraph(data, &self.comparisons),
            command: methods::COMMAND,
            // From the file, which has the changes that were made on the live page.
            study: std::fs::read_to_string(data.results.path(STUDY))
                .unwrap_or_else(|_| data.results.study.to_toml()),
        }
    }

    fn sections(&self) -> Vec<Section> {
        let data = &self.data;
        let to_target = |record: &Record| record.evaluations_to_target.map(|it| it as f64);
        let outcome = format!("Each final champion's score on fresh starts. {}", scales(data));
        let figures = [
            strips(data, ["Outcome", &outcome], |it| it.outcome),
            strips(data, ["Evaluations to the target", "Only of the runs that reached it."], to_target),
        ];
        let comparisons = tables::comparisons(data, &self.comparisons);
        let tables = [tables::outcomes(data), comparisons, tables::alone(data), tables::flags(data)];
        let mut sections = vec![
            Section::new("Outcomes", figures.into_iter().flatten().chain(sweeps(data)), tables),
            Section::new(
                "Held-out tests",
                held_out::figures(data),
                [held_out::table(data), tables::comparisons(data, &self.held_out)],
            ),
            Section::new("Elites", elites::all(data), []),
        ];

        if data.has_searches() || data.arms.iter().any(|arm| arm.settings().generations > 1) {
            let figures = evolution::scores(data).into_iter().flatten().chain(evolution::measures(data));
            let tables = [tables::failures(data), tables::changes(data)];
            sections.push(Section::new("Evolution", figures, tables));
            sections.push(Section::new("Learning", evolution::learning(data).into_iter().flatten(), []));
            sections.push(Section::new("Shape", bodies::shapes(data), []));
        }

        let figures =
            [competition::ratings(data), competition::master_tournament(data)].into_iter().flatten();
        let figures = figures.chain(competition::champion_bouts(data)).chain(competition::ciao_plots(data));
        sections.push(Section::new("Competitive progress", figures, [competition::cycles(data)]));

        if data.has_searches() {
            let figures = evolution::heredity(data).into_iter().flatten().chain(bodies::family_trees(data));
            sections.push(Section::new("Heredity and diversity", figures, [tables::descent(data)]));
        }
        sections.push(Section::new(
            "Champions",
            bodies::contact_sheets(data).into_iter().chain(evolution::paths(data)),
            [],
        ));
        // The champions come last, and have the first claim.
        let mut room = MOST_PICTURE_BYTES;
        sections
            .iter_mut()
            .rev()
            .flat_map(|it| &mut it.figures)
            .for_each(|it| it.illustrate(data.results, &mut room));
        // The page puts the champions themselves in their section.
        let has_champions = data.records().next().is_some();
        sections.retain(|it| {
            !it.figures.is_empty() || !it.tables.is_empty() || (has_champions && it.title == "Champions")
        });
        sections
    }
}

/// The page that polls its server for a report. Having a `Viewer` proves that this build has the page.
pub fn live_page(_: Viewer) -> String {
    bundle::fill(bundle::REPORT, &json!({}))
}
