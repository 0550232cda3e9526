// Bundles the viewer and the report, each into one page: `node bundle.js FOLDER`.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { buildSync } from "esbuild";

const packages = new Set();

/** @type {(entry: string, define?: Record<string, string>) => string} */
function bundle(entry, define) {
  const { outputFiles, metafile } = buildSync({
    entryPoints: [entry],
    absWorkingDir: import.meta.dirname,
    define,
    bundle: true,
    minify: true,
    target: ["chrome111", "firefox115", "safari16.4"],
    legalComments: "none",
    metafile: true,
    write: false,
  });
  for (const input of Object.keys(Object.values(metafile.outputs)[0].inputs)) {
    const name = /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(input)?.[1];
    if (name) packages.add(name);
  }
  return outputFiles[0].text.trim();
}

/**
 * The licence of a bundled package, which must travel with its code.
 * @type {(name: string) => string}
 */
function notice(name) {
  const folder = join(import.meta.dirname, "node_modules", name);
  const { version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((it) => /^licen[cs]e/i.test(it));
  const text = readFileSync(join(folder, file), "utf8").replaceAll("--", "==");
  return `${name} ${version} (${license}), whose source is the npm package of that name\n\n${text.trim()}`;
}

/**
 * Writes a page, and returns the digest of its script. `inner` is that of a page which it shows in a frame.
 * @type {(name: string, script: string, style: string, inner?: string) => string}
 */
function writePage(name, script, style, inner) {
  if (/<!--|<\/script/i.test(script)) throw new Error("the script would not survive inside a page");
  const digest = `'sha256-${createHash("sha256").update(script).digest("base64")}'`;
  const parts = {
    script: `<script type="module">${script}</script>`,
    style: `<style>${bundle(style)}</style>`,
    policy: inner ? `script-src ${digest} ${inner}; frame-src 'self' blob:` : `script-src ${digest}`,
    notices: `<!--\nThis page includes:\n\n${[...packages].sort().map(notice).join("\n\n\n")}\n-->`,
  };
  const template = readFileSync(join(import.meta.dirname, "src/index.html"), "utf8");
  writeFileSync(
    join(process.argv[2], name),
    template.replace(/\{\{(\w+)\}\}/g, (_, part) => parts[part]),
  );
  packages.clear();
  return digest;
}

const reader = JSON.stringify(bundle("src/log/worker.ts"));
const viewer = writePage(
  "viewer.html",
  bundle("src/main.tsx", { READER_SOURCE: reader }),
  "src/style/index.css",
);
writePage("report.html", bundle("src/report/main.tsx"), "src/style/report.css", viewer);
