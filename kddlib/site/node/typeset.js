// Markdown and formulas to HTML, as JupyterLab reads them.
import { readFileSync } from "node:fs";
import katex from "katex";
import { marked } from "marked";
import { highlightText, languages } from "prism-code-editor/prism";
import "prism-code-editor/prism/languages/python";

const KATEX = "../node_modules/katex/dist";
// The first three are matched only so that a dollar sign inside them is left alone.
const PIECES = new RegExp(
  [
    /^[ >]*```[^]*?^[ >]*```/,
    /(?<ticks>`+)[^`].*?\k<ticks>/,
    /\\\\?\$/,
    /\$\$(?<block>[^]+?)\$\$/,
    /(?<environment>\\begin\{(?<name>[a-z]+\*?)\}[^]*?\\end\{\k<name>\})/,
    /\$(?<inline>(?:\\.|[^$\n\\]|\n(?!\s*\n))+)\$(?<stop>[.,:;?]?)/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "gm",
);
// Each of KaTeX's fonts, and the classes that call for it.
const FONTS = {
  "Main-Regular": /class="katex/,
  "Math-Italic": /mathnormal/,
  "Main-Bold": /mathbf|textbf|boldsymbol/,
  "Main-Italic": /mathit|textit/,
  "Math-BoldItalic": /boldsymbol/,
  "AMS-Regular": /amsrm|mathbb|textbb/,
  "Caligraphic-Regular": /mathcal/,
  "Fraktur-Regular": /mathfrak|textfrak/,
  "SansSerif-Regular": /mathsf|textsf/,
  "Script-Regular": /mathscr|textscr/,
  "Typewriter-Regular": /mathtt|texttt/,
  "Size1-Regular": /small-op|delimsizing size1|delim-size1/,
  "Size2-Regular": /large-op|delimsizing size2/,
  "Size3-Regular": /delimsizing size3/,
  "Size4-Regular": /delimsizing size4|delim-size4/,
};

marked.use({
  renderer: {
    code: ({ text, lang }) =>
      `<pre><code>${highlightText(text, languages[lang] ?? languages.plain)}</code></pre>`,
  },
});

const render = (tex, options) => katex.renderToString(tex, { strict: false, ...options });

/** A short formula stays on one line with the punctuation after it. */
function inlineFormula(tex, stop) {
  const html = render(tex, { throwOnError: false }) + stop;
  return tex.length < 24 ? `<span class="unbroken">${html}</span>` : html;
}

/** Formulas that stand side by side are typeset apart, so that a phone can stack them. */
function displayedFormula(tex) {
  try {
    const parts = tex.split("\\qquad").map((part) => render(part, { displayMode: true }));
    return `<span class="formulas">${parts.join("")}</span>`;
  } catch {
    return render(tex, { displayMode: true, throwOnError: false });
  }
}

export function typeset(markdown) {
  const formulas = [];
  // Markdown would take a formula's underscores and backslashes for its own.
  const plain = markdown.replace(PIECES, (piece, ...rest) => {
    const { block, environment, inline, stop } = rest.at(-1);
    const tex = (block ?? environment ?? inline)?.replace(/\n *>/g, "\n");
    if (tex === undefined) return piece.replace(/^\\+\$$/, "\\$");
    formulas.push(inline ? inlineFormula(tex, stop) : displayedFormula(tex));
    return `@@${formulas.length - 1}@@`;
  });
  return marked.parse(plain).replace(/@@(\d+)@@/g, (mark, index) => formulas[index] ?? mark);
}

/** KaTeX's style, holding the fonts that `html` uses, so that a saved page keeps its formulas. */
export function formulaStyle(html) {
  const style = readFileSync(`${KATEX}/katex.min.css`, "utf8");
  return style.replace(
    /(@font-face{[^}]*src:)url\(fonts\/KaTeX_([\w-]+)[^}]*}/g,
    (_, start, font) => {
      if (!FONTS[font]?.test(html)) return "";
      const packed = readFileSync(`${KATEX}/fonts/KaTeX_${font}.woff2`, "base64");
      return `${start}url(data:font/woff2;base64,${packed})}`;
    },
  );
}
