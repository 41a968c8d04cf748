// Runs in a folder that build.py has prepared. Reads job.json; writes made.json and python/.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { Formulas } from "./formulas.js";
import { packPython, startPython } from "./python.js";
import { rehearse } from "./rehearse.js";
import { typeset } from "./typeset.js";

async function bundle(entry, format = "esm") {
  const { outputFiles } = await build({
    entryPoints: [`web/${entry}`],
    bundle: true,
    minify: true,
    write: false,
    format,
    charset: "utf8",
    // The notices are in licences.txt.
    legalComments: "none",
    loader: { ".woff2": "dataurl" },
    external: ["node:*", "ws"],
  });
  return outputFiles[0].text;
}

const pages = JSON.parse(readFileSync("job.json", "utf8"));
mkdirSync("python");
try {
  const pyodide = await startPython();
  rehearse(pages, pyodide);
  packPython(pyodide);
} catch (error) {
  // Node would print a megabyte of Pyodide's source along with it.
  console.error(error.message);
  process.exit(1);
}
const proseStyle = await bundle("prose.css");
for (const page of pages) {
  const formulas = new Formulas();
  for (const cell of page.cells) {
    if (cell.type === "text") cell.html = typeset(cell.source, formulas);
    if (cell.needs?.length) {
      const outputs = cell.saved.map(({ html, markdown }) => html ?? typeset(markdown, formulas));
      cell.html = outputs.join("");
    }
    cell.lost = formulas.errors.splice(0);
    if (cell.type === "text" && /^```mermaid/m.test(cell.source)) {
      cell.lost.push("Its Mermaid diagram is shown as code.");
    }
  }
  Object.assign(page, { style: formulas.style + proseStyle, glyphs: formulas.glyphs });
}
const made = { pages };
for (const entry of ["page.js", "page.css", "deck.js", "deck.css"]) {
  // Inside a <script> element, these three characters could hide its end tag.
  made[entry] = (await bundle(entry)).replaceAll("<!--", "<\\x21--");
}
writeFileSync("python/worker.js", await bundle("worker.js"));
made["offline.js"] = await bundle("offline.js", "iife");
writeFileSync("made.json", JSON.stringify(made));
