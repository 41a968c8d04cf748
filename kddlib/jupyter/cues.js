// Cues in JupyterLab and Notebook 7, where a notebook's text and its figures share one page.
// Cells that are far from view may be missing from that page, so their sources are read instead.
const CUE = 'a:is([href^="#set:"], [href^="#play:"], [href^="#edit:"])';
const FENCED = /^[ >]*(```|~~~)[^]*?^[ >]*\1/gm;
const HEADING = /^ {0,3}#{1,3}\s|<h[1-3][\s>]/im;

const indexOf = (element) => Number(element.closest("[data-windowed-list-index]")?.dataset.windowedListIndex);

/** The nearest explorer that no heading parts from the cue. */
function figureOf(anchor, notebook, cells) {
  const at = indexOf(anchor);
  const headings = [...anchor.closest(".jp-Cell").querySelectorAll("h1, h2, h3")];
  const hasHeading = (cell) => cell.cell_type === "markdown" && HEADING.test(cell.source.replace(FENCED, ""));
  const isUnderSameHeading = (figure) => {
    const index = indexOf(figure);
    const side = index < at ? Node.DOCUMENT_POSITION_PRECEDING : Node.DOCUMENT_POSITION_FOLLOWING;
    if (headings.some((heading) => anchor.compareDocumentPosition(heading) & side)) return false;
    return !cells.slice(Math.min(index, at) + 1, Math.max(index, at)).some(hasHeading);
  };
  const distance = (figure) => Math.abs(indexOf(figure) - at);
  const figures = [...notebook.querySelectorAll(".kdd-takes-cues")].filter(isUnderSameHeading);
  return figures.sort((a, b) => distance(a) - distance(b))[0];
}

/**
 * Where a notebook shows only the cells in view, as JupyterLab 4.4 does, the others are not
 * displayed. This is JupyterLab's other way to hide a cell, from which a figure can still peek.
 */
function keepInPage({ style }) {
  if (style.display === "none") Object.assign(style, { display: "", opacity: 0, height: 0, padding: 0 });
}

/** Scroll to a cell, a screen at a time while it is missing, and put the cursor in it. */
async function goToCell(index, from, area) {
  const find = () => area.querySelector(`[data-windowed-list-index="${index}"] .cm-content`);
  for (let before; !find()?.checkVisibility({ checkOpacity: true }) && before !== area.scrollTop; ) {
    before = area.scrollTop;
    area.scrollTop += Math.sign(index - from) * area.clientHeight;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  find()?.scrollIntoView({ block: "center" });
  find()?.focus();
}

/** Let the cues under the same heading as `element` move `view`. Gives a function that ends that. */
function followCues(element, view, model) {
  if (!view.cue) return () => {};
  element.classList.add("kdd-takes-cues");
  const onClick = (event) => {
    const anchor = event.target.closest?.(CUE);
    const notebook = anchor?.closest(".jp-Notebook");
    if (!notebook?.contains(element)) return;
    const { cells } = model.widget_manager.context.model.sharedModel;
    if (figureOf(anchor, notebook, cells) !== element) return;
    // JupyterLab would look for a heading of that name, or open the text for editing.
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "dblclick") return;
    const area = element.closest(".jp-WindowedPanel-outer");
    const [, name] = anchor.getAttribute("href").match(/^#edit:(.*)/) ?? [];
    if (!name) {
      keepInPage(element.closest(".jp-Cell"));
      return view.cue(anchor, { area });
    }
    const line = `\ndef ${decodeURIComponent(name)}(`;
    const defines = (cell) => cell.cell_type === "code" && `\n${cell.source}`.includes(line);
    const index = cells.slice(0, indexOf(element) + 1).findLastIndex(defines);
    if (index >= 0) goToCell(index, indexOf(anchor), area);
  };
  const listening = new AbortController();
  for (const type of ["click", "dblclick"]) {
    document.addEventListener(type, onClick, { capture: true, signal: listening.signal });
  }
  return () => listening.abort();
}
