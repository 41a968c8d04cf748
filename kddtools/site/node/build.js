// Runs in a folder that workshop.py has prepared. Each line of input names a task. The task reads
// job.json and writes made.json. Python stays loaded between tasks, which makes a rebuild quick.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { build } from "esbuild";
import { Formulas } from "./formulas.js";
import { importedModules, packPython, startPython } from "./python.js";
import { rehearse } from "./rehearse.js";
import { typeset } from "./typeset.js";

const FORMS = ["page", "deck", "front", "revision", "lab"];
const FINISHED = "\0finished";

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

async function bundleAll() {
  const made = {};
  for (const entry of FORMS.flatMap((form) => [`${form}.js`, `${form}.css`])) {
    // Inside a <script> element, these three characters could hide its end tag.
    made[entry] = (await bundle(entry)).replaceAll("<!--", "<\\x21--");
  }
  made["prose.css"] = await bundle("prose.css");
  made["worker.js"] = await bundle("worker.js");
  made["offline.js"] = await bundle("offline.js", "iife");
  return made;
}

function setText(page) {
  const formulas = new Formulas();
  const outputsOf = ({ saved }) =>
    saved.map(({ html, markdown }) => html ?? typeset(markdown, formulas)).join("");
  for (const cell of page.cells) {
    if (cell.type === "text") cell.html = typeset(cell.source, formulas);
    if (cell.needs?.length) cell.html = outputsOf(cell);
    if (cell.type === "text" && cell.saved?.length) {
      cell.html += `<div class="saved" tabindex="0">${outputsOf(cell)}</div>`;
    }
    cell.lost = formulas.errors.splice(0);
    if (cell.type === "text" && /^```mermaid/m.test(cell.source)) {
      cell.lost.push("Its Mermaid diagram is shown as code.");
    }
  }
  return { cells: page.cells, style: formulas.style, glyphs: formulas.glyphs };
}

const TASKS = {
  scripts: bundleAll,
  async pages(pages, pyodide) {
    await rehearse(pages, pyodide);
    return pages.map(setText);
  },
  imported: (_, pyodide) => importedModules(pyodide),
  pack(modules, pyodide) {
    mkdirSync("python", { recursive: true });
    packPython(pyodide, modules);
    return null;
  },
};

try {
  const pyodide = await startPython();
  for await (const task of createInterface({ input: process.stdin })) {
    const job = JSON.parse(readFileSync("job.json", "utf8"));
    writeFileSync("made.json", JSON.stringify(await TASKS[task](job, pyodide)));
    console.log(`\n${FINISHED}`);
  }
} catch (error) {
  // Node would print a megabyte of Pyodide's source along with it.
  console.error(error.message);
  process.exit(1);
}
