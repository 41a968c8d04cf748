// TeX to SVG, with the MathJax and the font that JupyterLab has.
import { MathJaxTexFont } from "@mathjax/mathjax-tex-font/js/svg.js";
import { AssistiveMmlHandler } from "@mathjax/src/js/a11y/assistive-mml.js";
import { liteAdaptor } from "@mathjax/src/js/adaptors/liteAdaptor.js";
import { RegisterHTMLHandler } from "@mathjax/src/js/handlers/html.js";
import { TeX } from "@mathjax/src/js/input/tex.js";
import { mathjax } from "@mathjax/src/js/mathjax.js";
import { SVG } from "@mathjax/src/js/output/svg.js";

const PACKAGES = `Base Ams AmsCd Bbox Boldsymbol Braket Cancel Cases Centernot Color Colortbl
  ConfigMacros Empheq Enclose Extpfeil Gensymb Html Mathtools Newcommand NoErrors NoUndefined
  Textcomp TextMacros Unicode Upgreek Verb`.split(/\s+/);
for (const name of PACKAGES) {
  await import(`@mathjax/src/js/input/tex/${name.toLowerCase()}/${name}Configuration.js`);
}
/** A formula of fewer characters stays on one line, with the punctuation after it. */
const SHORT = 24;
/** Numbers, rows and aligned environments are laid out only in a display, which does not wrap. */
const NEEDS_DISPLAY = /\\(tag|label|(over|atop|choose)\b|begin\{(?!cases|.?matrix))|^(?![^]*\\begin)[^]*\\\\/;
/** These reach past a \qquad, so their formula cannot be set in parts. */
const REACHES_ON = /(?<!\\)%|\\(color|rm|bf|it|sf|tt|cal|small|[Ll]arge)\b/;
/** How MathJax marks what it could not read, and a reference that it could not follow. */
const UNKNOWN = /(?<=<mtext[^>]*mathcolor="red"[^>]*>)\\[^<]+/g;
const UNNUMBERED = /<mtext[^>]*>\(?\?\?\?/;
const adaptor = liteAdaptor();
AssistiveMmlHandler(RegisterHTMLHandler(adaptor));

/** The formulas of one page, which share their macros, labels and glyphs. */
export class Formulas {
  /** What could not be set, since it was last emptied. */
  errors = [];
  #causes = [];
  #svg = new SVG({ fontData: MathJaxTexFont, fontCache: "global" });
  #document = mathjax.document("", {
    OutputJax: this.#svg,
    InputJax: new TeX({
      packages: PACKAGES.map((name) => name.toLowerCase()),
      // Every package is loaded already.
      macros: { require: ["", 1] },
      formatError: (tex, error) => {
        this.#causes.push(error.message);
        return tex.formatError(error);
      },
    }),
  });

  inline(tex, stop) {
    const isShort = tex.length < SHORT;
    const html = this.#set(isShort ? `{${tex}\n}` : tex, false) + stop;
    return isShort ? `<span class="unbroken">${html}</span>` : html;
  }

  /** Formulas that stand side by side are set apart, and may wrap, so that they fit a phone. */
  displayed(tex) {
    const parts = NEEDS_DISPLAY.test(tex)
      ? [this.#set(tex, true)]
      : splitOutsideGroups(tex).map((part) => this.#set(`\\displaystyle ${part}`, false));
    return `<span class="formulas">${parts.join("")}</span>`;
  }

  #set(tex, display) {
    // A product stays on one line.
    const joined = tex.replaceAll(" \\cdot ", " \\nobreak\\cdot ");
    const html = adaptor.outerHTML(this.#document.convert(joined, { display }));
    const causes = this.#causes.splice(0);
    for (const name of html.match(UNKNOWN) ?? []) causes.push(`${name} is not defined`);
    if (UNNUMBERED.test(html)) causes.push("It refers to no formula above with a \\tag");
    const start = tex.replace(/^\\displaystyle |^\{([^]*)\n\}$/, "$1").trim().replace(/\s+/g, " ");
    this.errors.push(...causes.map((cause) => `$${start.slice(0, 40)}$ cannot be set. ${cause}.`));
    return html.replace(/ (data-(latex|latex-item|c|mjx-texclass)|xmlns(:xlink)?)="[^"]*"/g, "");
  }

  get style() {
    return adaptor.cssText(this.#svg.styleSheet(this.#document));
  }

  get glyphs() {
    const glyphs = adaptor.outerHTML(this.#svg.fontCache.getCache());
    return `<svg style="display: none">${glyphs}</svg>`;
  }
}

/** The pieces between each \qquad that is inside no braces, brackets or environment. */
function splitOutsideGroups(tex) {
  if (REACHES_ON.test(tex)) return [tex];
  let depth = 0;
  const marked = tex.replace(/\\[a-z]+|\\.|[{}]/gi, (token) => {
    if (["{", "\\left", "\\begin"].includes(token)) depth++;
    if (["}", "\\right", "\\end"].includes(token)) depth--;
    return token === "\\qquad" && !depth ? "\0" : token;
  });
  return marked.split("\0");
}
