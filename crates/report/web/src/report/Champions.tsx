import type { VNode } from "preact";
import { useState } from "preact/hooks";

import { Choice } from "../ui/controls";
import { AuditView } from "./AuditView";
import type { Exhibit, Step } from "./data";
import { BodyDiagram, BrainDiagram } from "./Diagrams";
import { Captioned } from "./Figures";
import { type Player, Screening } from "./Screening";

/** A step of an arm's history, as it was when it was chosen. A running study must neither drop nor interrupt it. */
interface Chosen extends Step {
  label: string;
  version?: number;
}

/** One arm's best champion at a time, from the arms of one condition or of all. */
export function Champions(props: { exhibits: Exhibit[]; condition?: number; player: Player }): VNode {
  const { condition, player } = props;
  const [wanted, setWanted] = useState<Exhibit>();
  // With none, the champion itself is shown.
  const [chosen, setChosen] = useState<Chosen>();
  const exhibits = props.exhibits.filter((it) => it.condition === (condition ?? it.condition));
  const exhibit =
    exhibits.find((it) => it.label === wanted?.label) ??
    exhibits.find((it) => it.population === wanted?.population) ??
    exhibits.at(0);
  if (!exhibit) return <p class="hint">This page has no champion of that condition.</p>;

  const { label, summary, audit, outcome, replicate } = exhibit;
  const history = historyWith(exhibit, chosen);
  // Another arm is shown at the same generation, or as near as it has one.
  const step = chosen && (history.find((it) => it.generation >= chosen.generation) ?? history.at(-1));
  const shown = step ?? (exhibit.replay === null ? history.at(-1) : undefined);
  const replay = shown?.replay ?? exhibit.replay;
  const slide = ({ valueAsNumber }: HTMLInputElement): void =>
    setChosen({ ...history[valueAsNumber], label, version: history.at(-1)?.generation });
  return (
    <>
      <div class="row choices">
        <Choice
          label="Arm"
          value={label}
          options={exhibits.map((it) => [it.label, it.label])}
          onChange={(picked) => setWanted(exhibits.find((it) => it.label === picked))}
        />
        <button aria-pressed={!step} onClick={() => setChosen(undefined)}>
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
              value={step ? history.indexOf(step) : history.length - 1}
              onInput={(event) => slide(event.currentTarget)}
              onClick={(event) => slide(event.currentTarget)}
            />
            <span>{step && `generation ${step.generation}`}</span>
          </label>
        )}
      </div>
      {replay ? (
        <>
          <Screening
            title="Replay"
            player={player}
            replay={replay}
            version={step ? chosen.version : (shown ?? summary)?.generation}
          />
          <p class="hint">{captionOf(exhibit, shown)}</p>
        </>
      ) : (
        <p class="hint">The study has kept no replay of this arm.</p>
      )}
      <p>
        The best champion of this arm is from replicate {replicate}
        {summary && `, generation ${summary.generation}`}
        {outcome !== null && `, with an outcome of ${outcome.toFixed(2)}`}. Its file is{" "}
        <code>{exhibit.file}</code>.
      </p>
      {/* A scripted rover has no links of either kind to draw, a soft body has no graph, and a policy has too large a one. */}
      {summary && summary.body.links.length + summary.brain.links.length > 0 && (
        <div class="figures">
          {summary.body.nodes.length > 0 && (
            <Captioned
              title="Its body"
              caption="Parts, and the joints by which they grow from each other. A dot marks the end of a link."
            >
              <BodyDiagram diagram={summary.body} />
            </Captioned>
          )}
          {summary.brain.links.length > 0 && (
            <Captioned
              title="Its brain"
              caption="From sensors on the left to motors on the right. Blue weights are positive, and orange ones negative."
            >
              <BrainDiagram diagram={summary.brain} inputs={summary.inputs} outputs={summary.outputs} />
            </Captioned>
          )}
        </div>
      )}
      {summary?.programs && <Programs programs={summary.programs} />}
      {audit && <AuditView audit={audit} />}
    </>
  );
}

/** A longer history has fewer of the early generations, and may have lost the one that is chosen. */
function historyWith({ label, history }: Exhibit, chosen?: Chosen): Step[] {
  if (chosen?.label !== label || history.some((it) => it.generation === chosen.generation)) return history;
  return [...history, chosen].sort((a, b) => a.generation - b.generation);
}

/** What the replay is of: a `step` of the history, or else the champion. */
function captionOf({ is_contest: isContest }: Exhibit, step?: Step): string {
  if (step) return `The best of the arm's first run, after generation ${step.generation}.`;
  return isContest
    ? "A training bout: the first of those that gave the champion its score in evolution, with any opponent in grey. " +
        "A champion may lose one. Its outcome comes from other bouts, on fresh starts."
    : "A training trial: the first of those that gave the champion its score in evolution. " +
        "Its outcome comes from other trials, on fresh starts.";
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
