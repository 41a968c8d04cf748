// The page as an .ipynb file, and such a file back into the page.
import { make, say } from "./status.js";

const MAX_BYTES = 20e6;
const sourceOf = (cell) => [cell.source].flat().join("");
const gradeId = (cell) => cell.metadata?.nbgrader?.grade_id;
const findIn = (cells, pattern) => pattern.exec(cells.map(sourceOf).join("\n"))?.[1];
const termOf = (cells) => findIn(cells, /^TERM = "(.*)"$/m);
const sheetOf = (cells) => findIn(cells, /^hw = homework.Sheet\("(.*?)"/m);

/** The notebook that the page was built from, with the visitor's text in its cells. */
export function download({ setup, cells }) {
  const all = [];
  for (const original of setup.notebook.cells) {
    const position = cells.findIndex((cell) => cell.id === original.id);
    all.push(position < 0 ? original : filled(original, cells[position]));
    for (let next = position + 1; position >= 0 && cells[next]?.isSpare; next++) {
      const { id, isCode, isEdited } = cells[next];
      const blank = { id, cell_type: isCode ? "code" : "markdown", metadata: {} };
      if (isEdited) all.push(filled(blank, cells[next]));
    }
  }
  const text = JSON.stringify({ ...setup.notebook, cells: all }, null, 1);
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
  make("a", { href, download: setup.file }).click();
  const unsettled = cells.find((cell) => !cell.isSpare && cell.isUnsettled);
  if (unsettled && setup.kind === "homework") {
    unsettled.element.scrollIntoView({ block: "center" });
    say("Downloaded, but this cell has an error or has not been run. Grading runs it as it stands.");
  }
}

/** A written answer goes where the sheet's stub was, unless it brings its own code fence. */
function written(original, text, [before, after] = ["", ""]) {
  if (!text) return original;
  return { ...original, source: text.includes("```") ? text : before + text + after };
}

/** The reverse of `written`. */
function answerIn(source, [before, after] = ["", ""]) {
  const isFramed = source.startsWith(before) && source.endsWith(after);
  const text = isFramed ? source.slice(before.length, source.length - after.length) : source;
  return text === "YOUR ANSWER HERE" ? "" : text;
}

function filled(original, { text, isCode, running, result, given }) {
  if (!isCode) return written(original, text, given.around);
  const printed = text === running ? (result?.outputs ?? []).filter((part) => part.text) : [];
  const outputs = printed.map(({ text }) => ({ output_type: "stream", name: "stdout", text }));
  return { ...original, source: text, execution_count: null, outputs };
}

export async function open(notebook, file) {
  const { setup, store } = notebook;
  if (file.size > MAX_BYTES) return say(`${file.name} is over 20 MB, too large to be homework.`);
  let theirs;
  try {
    theirs = JSON.parse(await file.text()).cells.filter((cell) => "source" in cell);
  } catch {
    return say(`${file.name} does not open as a notebook. Choose the .ipynb that you downloaded.`);
  }
  // Of a cell that was copied, grading takes the last copy.
  const partner = (original) =>
    theirs.findLast((cell) => gradeId(original) && gradeId(cell) === gradeId(original)) ??
    theirs.find((cell) => cell.id === original.id && cell.cell_type === original.cell_type);
  const graded = setup.notebook.cells.filter(gradeId);
  const isOurs = sheetOf(theirs) === sheetOf(setup.notebook.cells);
  if (!isOurs || graded.filter(partner).length <= graded.length / 2) {
    return say(`${file.name} is not this homework, so nothing was changed.`);
  }
  const hasWork = notebook.cells.some((cell) => cell.isEdited);
  if (hasWork && !confirm(`Replace your work on this page with ${file.name}?`)) return;

  for (const cell of notebook.cells.filter((cell) => cell.isSpare)) notebook.remove(cell);
  const originals = new Map(setup.notebook.cells.map((original) => [partner(original), original]));
  const givenTexts = setup.notebook.cells.map(sourceOf);
  const texts = new Map(notebook.cells.map((cell) => [cell, cell.given.source]));
  let after = notebook.cells[0].id;
  for (const their of theirs) {
    const [original, text] = [originals.get(their), sourceOf(their)];
    const cell = notebook.cells.find(({ id }) => id === original?.id);
    if (cell) after = cell.id;
    if (cell && !cell.given.locked) texts.set(cell, answerIn(text, cell.given.around));
    if (!original && text.trim() && !givenTexts.includes(text)) {
      const type = their.cell_type === "code" ? "code" : "answer";
      texts.set(notebook.addSpare({ type, after }), text);
    }
  }
  const [term, ourTerm] = [termOf(theirs), termOf(setup.notebook.cells)];
  const warning = ` It was worked for term ${term}, and this page has the numbers of ${ourTerm}.`;
  say(`Opened ${file.name}.${term === ourTerm ? "" : warning}`);
  for (const [cell, text] of texts) {
    cell.ran = cell.editedFrom = cell.given.source;
    cell.text = text;
    store.save(cell);
  }
  runAll(notebook);
}

export function runAll(notebook) {
  notebook.run(...notebook.cells.filter((cell) => cell.isCode && !cell.given.experiment));
}
