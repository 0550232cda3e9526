import { signal } from "@preact/signals";
import { render, type VNode } from "preact";

import { pageContents, unpacked } from "../contents";
import type { Theme } from "../stage/view";
import { followSystemTheme } from "../state/theme";
import type { Report } from "./data";
import { Helm } from "./Helm";
import { Live } from "./live";
import { Page } from "./Page";

const theme = signal<Theme>("light");
followSystemTheme(theme);

// A page that carries no report is a live one.
const { data, viewer, replays } = pageContents() as { data?: string; viewer?: string; replays?: string[] };
const root = document.body.appendChild(document.createElement("div"));
if (data && viewer) {
  void openFile(data, viewer, new Set(replays));
} else {
  const live = new Live();
  void live.watch();
  render(<LivePage live={live} />, root);
}

async function openFile(packedReport: string, packedViewer: string, carried: Set<string>): Promise<void> {
  const report = JSON.parse(await (await unpacked(packedReport)).text()) as Report;
  const address = URL.createObjectURL(await unpacked(packedViewer, "text/html"));
  const Themed = (): VNode => <Page report={report} player={{ address, theme: theme.value, carried }} />;
  document.title = `${report.title} – Rabbitstew`;
  render(<Themed />, root);
}

function LivePage({ live }: { live: Live }): VNode {
  const [snapshot, fault] = [live.snapshot.value, live.fault.value];
  const alert = fault && (
    <p class="flag" role="alert">
      {fault}
    </p>
  );
  if (!snapshot) return <main>{alert ?? "Reading…"}</main>;
  const { report, searches } = snapshot;
  document.title = `${report.title} – Rabbitstew`;
  return (
    <Page report={report} player={{ address: "player", theme: theme.value }}>
      {alert}
      <p>
        <a href="./" target="_blank">
          Every replay, in the viewer
        </a>
      </p>
      <Helm live={live} searches={searches} />
    </Page>
  );
}
