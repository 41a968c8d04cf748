// Runs in a folder that build.py has prepared. Reads job.json; writes made.json and python/.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { rehearse } from "./rehearse.js";
import { formulaStyle, typeset } from "./typeset.js";

async function bundle(entry) {
  const { outputFiles } = await build({
    entryPoints: [`web/${entry}`],
    bundle: true,
    minify: true,
    write: false,
    format: "esm",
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
  await rehearse(pages);
} catch (error) {
  // Node would print a megabyte of Pyodide's source along with it.
  console.error(error.message);
  process.exit(1);
}
for (const page of pages) {
  const texts = page.cells.filter((cell) => cell.type === "text");
  for (const cell of texts) cell.html = typeset(cell.source);
  page.style = formulaStyle(texts.map((cell) => cell.html).join(""));
}
const made = { pages };
for (const entry of ["page.js", "page.css", "deck.js", "deck.css"]) {
  // Inside a <script> element, these three characters could hide its end tag.
  made[entry] = (await bundle(entry)).replaceAll("<!--", "<\\x21--");
}
writeFileSync("python/worker.js", await bundle("worker.js"));
writeFileSync("made.json", JSON.stringify(made));
