// Reveal opens every earlier slide at its end, with its answers. That is right for one press back,
// but someone who goes to a slide by its number or from the overview wants its question.
export function openChosenSlidesAtTheirStart(deck, slides, onMoved) {
  let inOverview = false;
  deck.on("overviewshown", () => (inOverview = true));
  // A click closes the overview first, and then goes to its slide.
  deck.on("overviewhidden", () => setTimeout(() => (inOverview = deck.isOverview())));
  deck.on("beforeslidechange", ({ indexh }) => {
    const slidesBack = deck.getIndices().h - indexh;
    const isTyped = document.activeElement.matches(".jump-to-slide-input");
    if (isTyped || slidesBack > 1 || (slidesBack === 1 && inOverview)) slides[indexh]?.rewind();
    // Reveal reports no move if the number is that of the slide that is shown.
    if (isTyped && slidesBack === 0) queueMicrotask(onMoved);
  });
}
