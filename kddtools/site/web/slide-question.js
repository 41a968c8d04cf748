// Which of a slide's experiments its question asks about. The others warm up, or go further.
import { isExperiment, labelOf } from "./recorded.js";

/** Of the code cells between a question and its answer: the "Try it", or else the last experiment. */
export function askedAbout(cells) {
  const experiments = cells.filter(({ given }) => isExperiment(given));
  return experiments.find(({ given }) => /^try it\b/i.test(labelOf(given))) ?? experiments.at(-1);
}
