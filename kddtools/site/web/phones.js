// The way from a slide to the same place on the deck's page, which a phone can read.
import { renderSVG } from "uqr";

const OWN_ADDRESS = /^(|(.+\.)?localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;
const box = document.getElementById("phones");
const page = new URL(box.dataset.page, location);
const placeOf = (slide) => `${page}#cell-${slide.dataset.cell}`;

export const isShowingCode = () => !box.hidden;

export function showCode(slide, isShown) {
  box.hidden = !isShown;
  if (!isShown) return;
  const [code, words] = box.children;
  const reachable = !OWN_ADDRESS.test(location.hostname);
  code.innerHTML = reachable ? renderSVG(placeOf(slide), { border: 4 }) : "";
  words.textContent = reachable
    ? placeOf(slide)
    : "Phones cannot reach this computer's own address. For a QR code, open the published deck.";
}

/** Unless the visitor chose the slides on that page, or has only this one file. */
export function leadPhoneToPage(slide) {
  const upright = matchMedia("(orientation: portrait) and (max-width: 600px)").matches;
  const chosen = document.referrer === page.href || location.protocol === "file:";
  if (upright && !chosen && self === top) location.replace(placeOf(slide));
}
