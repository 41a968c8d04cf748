// Finds the figure of each cue, which is the one under the same heading, and has it try the cue.
import { typeset } from "./typeset.js";

const HEADING_OR_CUE = /<h[123][\s>]|<a\s[^>]*?href="(#(?:set|play|edit):[^"]*)"/g;
const NO_FORMULAS = { inline: () => "", displayed: () => "" };

/** For each heading, the cues and the explorers under it. */
function underHeadings(cells) {
  const parts = [{ cues: [], figures: [] }];
  for (const cell of cells) {
    parts.at(-1).figures.push(...(cell.outputs ?? []).filter(({ kind }) => kind === "explorer"));
    if (cell.type !== "text") continue;
    for (const [, link] of typeset(cell.source, NO_FORMULAS).matchAll(HEADING_OR_CUE)) {
      if (!link) parts.push({ cues: [], figures: [] });
      else parts.at(-1).cues.push({ cell, link: link.replaceAll("&amp;", "&").replaceAll("&#39;", "'") });
    }
  }
  return parts.filter(({ cues }) => cues.length);
}

/** The last cell down to the figure's that defines the function of an #edit: cue. */
function definingCell(cells, figure, link) {
  const line = `\ndef ${decodeURIComponent(link.slice("#edit:".length))}(`;
  const above = cells.slice(0, cells.findIndex(({ outputs }) => outputs?.includes(figure)) + 1);
  return above.findLast(({ type, source }) => type === "code" && `\n${source}`.includes(line));
}

/**
 * Gives each text cell its `cues`, in order, or says why they are `refused`, and adds the stills
 * to each figure's opening. `record(key, links)` is `record_cues` of runtime/cue_stills.py.
 */
export function rehearseCues(cells, record) {
  for (const { cues, figures } of underHeadings(cells)) {
    const refuse = ({ cell, link }, reason) => (cell.refused ??= []).push(`The cue ${link} does not work. ${reason}`);
    if (figures.length !== 1) {
      const reason = `A cue needs exactly one explorer under its heading, and there are ${figures.length}.`;
      for (const cue of cues) refuse(cue, reason);
      continue;
    }
    const [figure] = figures;
    const isEdit = ({ link }) => link.startsWith("#edit:");
    const { refused, ...recorded } = record(figure.figure, cues.filter((cue) => !isEdit(cue)).map(({ link }) => link));
    figure.opening.cues = recorded;
    for (const cue of cues) {
      const defining = isEdit(cue) ? definingCell(cells, figure, cue.link) : undefined;
      if (isEdit(cue) && !defining) refuse(cue, "No cell above its figure defines that function.");
      if (cue.link in refused) refuse(cue, refused[cue.link]);
      (cue.cell.cues ??= []).push({ figure: figure.figure, cell: defining?.id });
    }
  }
}
