// Bundles the viewer into one page: `node bundle.js OUTPUT.html`.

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

const script = bundle("src/main.tsx", { READER_SOURCE: JSON.stringify(bundle("src/log/worker.ts")) });
if (/<!--|<\/script/i.test(script)) throw new Error("the script would not survive inside a page");

const parts = {
  script: `<script type="module">${script}</script>`,
  style: `<style>${bundle("src/style/index.css")}</style>`,
  hash: createHash("sha256").update(script).digest("base64"),
  notices: `<!--\nThis page includes:\n\n${[...packages].sort().map(notice).join("\n\n\n")}\n-->`,
};
const template = readFileSync(join(import.meta.dirname, "src/index.html"), "utf8");
writeFileSync(
  process.argv[2],
  template.replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]),
);
