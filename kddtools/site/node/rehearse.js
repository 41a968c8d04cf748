// Runs the pages in the Python that visitors get. That gives the outputs and still pictures.
import { runInNewContext } from "node:vm";
import { rehearseCues } from "./cues.js";

const CELL_SECONDS = 120;
/** The height of a lesson's pictures, before web/pinning.js scales them to the window. */
const LESSON_ROOM = 460;

/** Adds to each code cell what it shows. */
export function rehearse(pages, pyodide) {
  const { Kernel } = pyodide.pyimport("kddtools.site.runtime.kernel");
  const { Absences } = pyodide.pyimport("kddtools.site.runtime.absent");
  for (const page of pages) {
    const [kernel, absences] = [Kernel(() => {}), Absences()];
    const call = (name, ...parts) => JSON.parse(kernel.call(name, JSON.stringify(parts)));
    const room = page.kind === "lesson" ? LESSON_ROOM : 0;
    // A cell that turned out to need a package has run in part, which it never does on the page.
    while (runPage(page, call, absences, room));
    const record = (key, links) => call("cues", key, links, room);
    try {
      // A slide's cues are plain text, and the deck's page tries them.
      const cells = page.kind === "deck" ? [] : page.cells;
      runInNewContext("run()", { run: () => rehearseCues(cells, record) }, { timeout: 1000 * CELL_SECONDS });
    } catch (error) {
      throw new Error(`${page.name}: ${error.message}, while its cues were tried.`);
    }
  }
}

/** Tells whether it found more cells that have to show their saved outputs. */
function runPage(page, call, absences, room) {
  let [above, foundMore] = [null, false];
  const run = (cell) => {
    const way = "width" in cell ? ["record", cell.role] : ["run"];
    const opening = (key) => call("opening", key, cell.width, room);
    Object.assign(cell, call(...way, cell.id, cell.python ?? cell.source, above, {}));
    const figures = cell.outputs.filter((output) => output.figure);
    for (const output of figures) output.opening = opening(output.figure);
    for (const [key, move] of Object.entries(cell.moves ?? {})) move.opening = opening(key);
    cell.has_figure = figures.length > 0;
    cell.text = cell.outputs.map((output) => output.text ?? "").join("");
    if (cell.needs?.length) return;
    const errors = [cell.error?.text, ...figures.map(({ opening }) => opening.wide?.error)];
    const verdict = absences.judge(cell.python ?? cell.source, errors.join("\n"));
    Object.assign(cell, { needs: [], through: "" }, JSON.parse(verdict));
    if (!cell.needs.length) return;
    foundMore = true;
    run(cell);
  };
  for (const cell of page.cells.filter((cell) => cell.type === "code")) {
    try {
      runInNewContext("run(cell)", { run, cell }, { timeout: 1000 * CELL_SECONDS });
    } catch (error) {
      throw new Error(`${page.name}: ${error.message}, in this cell:\n${cell.source}`);
    }
    above = cell.id;
  }
  return foundMore;
}
