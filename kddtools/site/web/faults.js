// A typo in a function fails only where the function is used. The red line belongs in the cell
// that the visitor edited, not in the lesson's own cell that called it.

/** As runtime/cell.py and live/errors.py name a line of a function. */
const PLACE = /line (\d+) of (?:another|its) cell: {2}(.*)/g;

/** `cells` are the code cells in order, and `figureErrors` has an error's text by figure. */
export function markFaults(cells, figureErrors) {
  const faults = new Map();
  cells.forEach((cell, index) => {
    const ofFigures = [...cell.figures.keys()].map((key) => figureErrors.get(key));
    for (const text of [cell.result?.error?.text, ...ofFigures].filter(Boolean)) {
      for (const [, line, code] of text.matchAll(PLACE)) {
        const holdsLine = (other) => other.text.split("\n")[line - 1]?.trim() === code;
        const home = cells.slice(0, index + 1).findLast(holdsLine);
        if (home?.isEdited) faults.set(home, { line: Number(line), error: text.split("\n")[0] });
      }
    }
  });
  let isExplained = false;
  for (const cell of cells) {
    cell.markFault(faults.get(cell) ?? null, cell.isEdited || !isExplained);
    isExplained ||= faults.has(cell) || (cell.isEdited && Boolean(cell.result?.error));
  }
}
