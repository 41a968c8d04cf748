// Markdown and formulas to HTML, as JupyterLab reads them.
import { marked } from "marked";
import { highlightText, languages } from "prism-code-editor/prism";
import "prism-code-editor/prism/languages/python";

// The first two are code, and are matched only so that a dollar sign inside them is left alone.
const PIECES = new RegExp(
  [
    /^[ >]*(?<fence>```|~~~)[^]*?^[ >]*\k<fence>/,
    /(?<ticks>`+)[^`].*?\k<ticks>/,
    /(?<dollar>\\\\?\$)/,
    /\$\$(?<block>[^]+?)\$\$/,
    /\\\\\[(?<bracketed>[^]+?)\\\\\]/,
    /(?<environment>\\begin\{(?<name>[a-zA-Z]+\*?)\}[^]*?\\end\{\k<name>\})/,
    /(?:\$(?<inline>(?:\\(?:text|mbox)\{[^{}$]*\$[^{}]*\}|\\.|[^$\n\\]|\n(?!\s*\n))+)\$|\\\\\((?<round>[^]+?)\\\\\)|(?<reference>\\(?:eq)?ref\{[^}]*\}))(?<stop>[.,:;?]?)/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "gm",
);
const MARK = /@@(\d+)@@/g;
/** In code, a comment or an attribute, what looked like a formula is plain text. */
const MARK_OR_LITERAL = /<(code|pre)\b[^]*?<\/\1>|<!--[^]*?-->|<[a-z][^>]*>|@@(\d+)@@/gi;
/** JupyterLab drops these from Markdown. Here they would change the whole page. */
const STYLES = /<style\b[^]*?<\/style>/gi;

marked.use({
  renderer: {
    code({ text, lang }) {
      const language = languages[lang?.toLowerCase()] ?? languages.plain;
      return `<pre><code>${highlightText(text, language)}</code></pre>`;
    },
  },
});

/** `formulas` is the page's own, since a macro holds for all the cells below it. */
export function typeset(markdown, formulas) {
  const pieces = [];
  // Markdown would take a formula's underscores and backslashes for its own.
  const plain = markdown.replace(PIECES, (source, ...rest) => {
    const [offset, , groups] = rest.slice(-3);
    if (groups.fence || groups.ticks) return source;
    const line = markdown.slice(markdown.lastIndexOf("\n", offset) + 1, offset);
    const quotes = line.match(/^[ >]*/)[0].replaceAll(" ", "").length;
    return `@@${pieces.push({ ...groups, source, quotes }) - 1}@@`;
  });
  const asWritten = (mark, index) =>
    pieces[index]?.source.replace(/[&<>"]/g, (letter) => `&#${letter.charCodeAt(0)};`) ?? mark;
  const html = marked.parse(plain).replace(STYLES, "");
  return html.replace(MARK_OR_LITERAL, (found, _, index) =>
    pieces[index] ? set(pieces[index], formulas) : found.replace(MARK, asWritten),
  );
}

function set(piece, formulas) {
  const { dollar, block, bracketed, environment, inline, round, reference, stop, quotes } = piece;
  if (dollar) return "$";
  const displayed = block ?? bracketed ?? environment;
  // Only inside a quotation is a > at the start of a line no part of the formula.
  const margin = new RegExp(`\n( *>){0,${quotes}}`, "g");
  const tex = (displayed ?? inline ?? round ?? reference).replace(margin, "\n");
  return displayed ? formulas.displayed(tex) : formulas.inline(tex, stop);
}
