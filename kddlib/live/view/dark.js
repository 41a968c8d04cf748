// Python draws on white paper. On a dark page each colour keeps its hue, and light and dark swap.
const DARK_PAPER = [21, 24, 28];
const COLOUR = /( (?:fill|stroke)=")(#[0-9a-f]{6})/g;
const flipped = new Map();

const lightness = ([red, green, blue]) => 0.213 * red + 0.715 * green + 0.072 * blue;

/** A page is dark where its text is light. */
export const isDark = (element) => lightness(getComputedStyle(element).color.match(/[\d.]+/g) ?? []) > 150;

export function onDark(colour) {
  if (!flipped.has(colour)) {
    const channels = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
    const shift = 255 - 2 * lightness(channels);
    const digits = channels.map((channel, at) => {
      const share = Math.min(Math.max(channel + shift, 0), 255) / 255;
      return Math.round(DARK_PAPER[at] + share * (255 - DARK_PAPER[at])).toString(16);
    });
    flipped.set(colour, `#${digits.join("")}`);
  }
  return flipped.get(colour);
}

export const svgOnDark = (svg) => svg.replace(COLOUR, (_, mark, colour) => mark + onDark(colour));

/** Call `changed(false)` for printing, and `changed()` after that or any change of theme. */
export function watchTheme(changed) {
  const listening = new AbortController();
  addEventListener("beforeprint", () => changed(false), listening);
  addEventListener("afterprint", () => changed(), listening);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => changed(), listening);
  // JupyterLab names its theme in the first attribute, and VS Code in the second.
  const observer = new MutationObserver(() => changed());
  observer.observe(document.body, { attributeFilter: ["data-jp-theme-name", "class"] });
  return () => {
    listening.abort();
    observer.disconnect();
  };
}
