// A formula's terms, in the colours of the marks that they stand for.
import { make, write } from "./shell.js";

/** Finds a whole term, so that "w = 1" is not found in "w = 1.5", nor "b" in "bias". */
function patternOf(term) {
  const literal = term.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const before = /^\d/.test(term) ? "(?<![\\d.])" : /^\p{L}/u.test(term) ? "(?<!\\p{L})" : "";
  const after = /\d$/.test(term) ? "(?![.,]?\\d)" : /\p{L}$/u.test(term) ? "(?!\\p{L})" : "";
  return before + literal + after;
}

/** The spans stay from frame to frame: plain text in the even ones, and terms in the odd ones. */
export function writeTerms(element, text, colours, adapt) {
  const terms = Object.keys(colours).filter(Boolean).sort((a, b) => b.length - a.length);
  const pieces = terms.length ? text.split(new RegExp(`(${terms.map(patternOf).join("|")})`, "u")) : [text];
  while (element.children.length > pieces.length) element.lastChild.remove();
  pieces.forEach((piece, at) => {
    const span = element.children[at] ?? element.appendChild(make("span"));
    write(span, piece);
    if (at % 2) span.style.setProperty("--mark", adapt(colours[piece]));
  });
}
