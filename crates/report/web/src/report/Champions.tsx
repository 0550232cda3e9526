import type { VNode } from "preact";
import { useState } from "preact/hooks";

import type { Theme } from "../stage/view";
import { Choice } from "../ui/controls";
import type { Audit, Exhibit, Score, Table, Test } from "./data";
import { BodyDiagram, BrainDiagram } from "./Diagrams";
import { Captioned, TableView } from "./Figures";
import { Screening } from "./Screening";

/** One arm's best champion at a time. `viewer` is the address of a viewer that has their replays. */
export function Champions({
  exhibits,
  viewer,
  theme,
}: {
  exhibits: Exhibit[];
  viewer: string;
  theme: Theme;
}): VNode {
  const [label, setLabel] = useState(exhibits[0].label);
  // With none, the champion itself is shown.
  const [generation, setGeneration] = useState<number>();
  const exhibit = exhibits.find((it) => it.label === label) ?? exhibits[0];
  const { history, portrait, audit, outcome, replicate } = exhibit;
  const step = history.findIndex((it) => it.generation === generation);
  const replay = (step < 0 ? exhibit.replay : history[step].replay) ?? history.at(-1)?.replay;
  return (
    <>
      <div class="row choices">
        <Choice
          label="Arm"
          value={exhibit.label}
          options={exhibits.map((it) => [it.label, it.label])}
          onChange={setLabel}
        />
        <button aria-pressed={step < 0} onClick={() => setGeneration(undefined)}>
          Its best champion
        </button>
        {history.length > 1 && (
          <label class="row">
            Its first run
            <input
              type="range"
              aria-label="Generation"
              min={0}
              max={history.length - 1}
              value={step < 0 ? history.length - 1 : step}
              onInput={(event) => setGeneration(history[event.currentTarget.valueAsNumber].generation)}
              onClick={(event) => setGeneration(history[event.currentTarget.valueAsNumber].generation)}
            />
            <span>{step >= 0 && `generation ${history[step].generation}`}</span>
          </label>
        )}
      </div>
      {replay ? (
        <Screening
          title="Replay"
          address={viewer}
          replay={replay}
          theme={theme}
          version={portrait?.generation}
        />
      ) : (
        <p class="hint">Its replays are not in this page.</p>
      )}
      <p>
        The best champion of this arm is from replicate {replicate}
        {portrait && `, generation ${portrait.generation}`}
        {outcome !== null && `, with an outcome of ${outcome.toFixed(2)}`}. Its file is{" "}
        <code>{exhibit.file}</code>.
      </p>
      {/* A scripted rover has no links of either kind to draw. */}
      {portrait && portrait.body.links.length + portrait.brain.links.length > 0 && (
        <div class="figures">
          <Captioned
            title="Its body"
            caption="Parts, and the joints by which they grow from each other. A dot marks the end of a link."
          >
            <BodyDiagram diagram={portrait.body} />
          </Captioned>
          <Captioned
            title="Its brain"
            caption="From sensors on the left to motors on the right. Blue weights are positive, and orange ones negative."
          >
            <BrainDiagram diagram={portrait.brain} inputs={portrait.inputs} outputs={portrait.outputs} />
          </Captioned>
        </div>
      )}
      {portrait?.programs && <Programs programs={portrait.programs} />}
      {audit && <AuditView audit={audit} />}
    </>
  );
}

function Programs({ programs }: { programs: [string, string][] }): VNode {
  return (
    <section aria-label="Its programs">
      <h3>Its programs</h3>
      <dl class="programs">
        {programs.map(([effector, tree]) => (
          <>
            <dt>{effector}</dt>
            <dd>
              <code>{tree}</code>
            </dd>
          </>
        ))}
      </dl>
      <p class="hint">Simplified, without changing what they do. Each value is held between −1 and 1.</p>
    </section>
  );
}

function AuditView({ audit }: { audit: Audit }): VNode {
  const cell = (it: Score | null): string =>
    it
      ? it.score.toFixed(2) +
        (it.error > 0 || it.loss !== 0
          ? ` (${it.loss > 0 ? "−" : "+"}${Math.abs(it.loss).toFixed(2)} ± ${it.error.toFixed(2)})`
          : "")
      : "";
  const isOpposed = audit.tests[0].opposed !== null;
  const table = (title: string, tests: Test[], caption: string, width: number): Table => ({
    title,
    caption,
    columns: ["", "Alone", "Against its opponent"].slice(0, width),
    rows: tests.map((it) => [it.name, cell(it.alone), cell(it.opposed)].slice(0, width)),
  });
  const { penetration, top_speed: speed = 0, energy = 0 } = audit;
  const vitals =
    penetration === undefined
      ? []
      : [
          `Deepest penetration ${(penetration * 1e3).toFixed(1)} mm; top speed of a part ${speed.toFixed(2)} m/s; ${energy.toFixed(1)} J spent in a trial.`,
        ];
  const merit =
    vitals.length > 0
      ? "its score holds at finer time steps, and its brain earns it"
      : "its brain earns its score";
  return (
    <div aria-label="Audit">
      {audit.flags.length === 0 && <p>It passes the audit: {merit}.</p>}
      {audit.flags.map((flag) => (
        <p class="flag">{flag.words}</p>
      ))}
      <p>{[...audit.remarks, ...vitals].join(" ")}</p>
      <div class="figures">
        <TableView
          table={table(
            "Its audit",
            audit.tests,
            `Mean scores over ${audit.trials} fresh starts, with the change and its standard error.`,
            isOpposed ? 3 : 2,
          )}
        />
        <TableView
          table={table("Each sensor and motor cut", audit.cuts, "Likewise, over fewer starts.", 2)}
        />
      </div>
    </div>
  );
}
