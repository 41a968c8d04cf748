// The page as an .ipynb file, and such a file back into the page.
import { make, say } from "./status.js";
import { termOf } from "./store.js";

const MAX_BYTES = 20e6;
const sourceOf = (cell) => [cell.source].flat().join("");
const gradeId = (cell) => cell.metadata?.nbgrader?.grade_id;
const sheetOf = (cells) => /^hw = homework.Sheet\("(.*?)"/m.exec(cells.map(sourceOf).join("\n"))?.[1];

/** Adler-32, which course/copies.py computes for each wording that an earlier copy had. */
function checksum(text) {
  let [low, high] = [1, 0];
  for (const byte of new TextEncoder().encode(text.trim())) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return high * 65536 + low;
}

/** The notebook that the page was built from, with the visitor's text in its cells. */
export function download({ setup, cells }) {
  const current = withCurrentOutputs(cells);
  const added = (id, isBefore) =>
    cells
      .filter((cell) => cell.isEdited && cell.anchor?.id === id && cell.isBefore === isBefore)
      .map((cell) => {
        const cell_type = cell.isCode ? "code" : "markdown";
        return filled({ id: cell.id, cell_type, metadata: {} }, cell, current.includes(cell));
      });
  const all = setup.notebook.cells.flatMap((original) => {
    const cell = cells.find(({ id }) => id === original.id);
    const own = cell ? filled(original, cell, current.includes(cell)) : original;
    return [...added(original.id, true), own, ...added(original.id, false)];
  });
  const text = JSON.stringify({ ...setup.notebook, cells: all }, null, 1);
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
  make("a", { href, download: setup.file }).click();
}

/** The code cells down to the first that has not run as it stands. Grading reads what they show. */
export function withCurrentOutputs(cells) {
  const code = cells.filter((cell) => cell.isCode);
  const stale = code.findIndex((cell) => !cell.ranHere || cell.text !== cell.shownFor);
  return stale < 0 ? code : code.slice(0, stale);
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

function filled(original, { text, isCode, result, given }, isCurrent) {
  if (!isCode) return written(original, text, given.around);
  const printed = isCurrent ? result.outputs.filter((part) => part.text) : [];
  const outputs = printed.map(({ text }) => ({ output_type: "stream", name: "stdout", text }));
  return { ...original, source: text, execution_count: null, outputs };
}

/** Resolves to true if the file's work is now on the page. */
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
  const originals = new Map(setup.notebook.cells.map((original) => [partner(original), original]));
  const { texts, spares } = workIn(theirs, originals, notebook);
  const question = whatIsReplaced(notebook, texts, spares);
  if (question && !confirm(`Open ${file.name}? ${question}`)) return;

  for (const cell of notebook.cells.filter((cell) => cell.isSpare)) notebook.remove(cell);
  for (const [cell, text] of texts) cell.replaceText(text);
  for (const spare of spares) notebook.addSpare(spare).replaceText(spare.text);
  const [term, ourTerm] = [termOf(theirs), store.term];
  const warning = ` It was worked for term ${term}, and this page has the numbers of ${ourTerm}.`;
  say(`Opened ${file.name}.${term === ourTerm ? "" : warning}`);
  if (notebook.python.running) notebook.run();
  return true;
}

/** The text that a file has for each of the page's cells, and the cells that it adds. */
function workIn(theirs, originals, { setup, cells }) {
  const own = cells.filter((cell) => !cell.isSpare);
  const cellOf = (their) => own.find(({ id }) => id === originals.get(their)?.id);
  const givenTexts = setup.notebook.cells.map((cell) => sourceOf(cell).trim());
  const earlierWordings = setup.notebook.metadata.kddlib_earlier ?? [];
  const texts = new Map(own.map((cell) => [cell, cell.given.source]));
  const spares = [];
  theirs.forEach((their, position) => {
    const [original, cell] = [originals.get(their), cellOf(their)];
    let text = sourceOf(their);
    if (cell && !cell.given.locked) texts.set(cell, answerIn(text, cell.given.around));
    if (cell || !text.trim() || givenTexts.includes(text.trim())) return;
    if (earlierWordings.includes(checksum(text))) return;
    if (original) text = text.replace(sourceOf(original).trim(), "").trim();
    const next = theirs.slice(position).map(cellOf).find(Boolean);
    const previous = theirs.slice(0, position).findLast((above) => originals.has(above));
    const isBelowCode = !original && cellOf(previous);
    const where = isBelowCode || !next ? { after: (cellOf(previous) ?? own.at(-1)).id } : { before: next.id };
    const remark = original && "Your file had this in the cell above. Only an answer's box is marked.";
    spares.push({ type: their.cell_type === "code" ? "code" : "answer", text, remark, ...where });
  });
  return { texts, spares };
}

/** What opening a file would do to the work on the page. Nothing, if it would lose none. */
function whatIsReplaced({ cells }, texts, spares) {
  const changed = [...texts].filter(([cell, text]) => cell.isEdited && cell.text !== text);
  const blanked = changed.filter(([cell, text]) => text === cell.given.source);
  const isKept = (cell) => spares.some(({ text }) => text === cell.text);
  const scratch = cells.filter((cell) => cell.isSpare && cell.isEdited && !isKept(cell));
  const names = changed.map(([cell]) => (cell.isCode ? cell.id : `the written answer (${cell.id})`));
  return [
    changed.length && `It replaces your work in: ${names.join(", ")}.`,
    blanked.length && `The file is blank in ${blanked.length === changed.length ? "all" : blanked.length} of these.`,
    changed.length && "Each cell keeps a button that brings its text back.",
    scratch.length && `It removes ${scratch.length} of your scratch cells for good.`,
  ]
    .filter(Boolean)
    .join(" ");
}
