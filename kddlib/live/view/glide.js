// Moves a picture's marks from where they were to where they are now. Only a mark that is plainly
// the same one moves. Any other fades in at its new place.
const GLIDE_MS = 350;
const REFRESH_MS = 16;
const NUMBER = /-?\d+(?:\.\d+)?/g;
const PLACES = ["d", "x", "y"];

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Everything but a mark's place. A label keeps its kind when its numbers change. */
function kindOf(mark) {
  const style = [...mark.attributes].filter(({ name }) => !PLACES.includes(name));
  const words = /\p{L}/u.test(mark.textContent) ? mark.textContent.replace(/[-−\d.,]/g, "") : mark.textContent;
  return `${style.map(({ value }) => value)} ${words}`;
}

function marksOf(picture) {
  const kinds = new Map();
  for (const mark of picture.querySelectorAll("path, text")) {
    const kind = kindOf(mark);
    if (!kinds.has(kind)) kinds.set(kind, []);
    kinds.get(kind).push({ mark, place: PLACES.map((name) => mark.getAttribute(name) ?? "").join("|") });
  }
  return kinds;
}

const numbersOf = (place) => place.match(NUMBER)?.map(Number) ?? [];

function canGlide(from, to) {
  if (from.replace(NUMBER, "") !== to.replace(NUMBER, "")) return false;
  // Several rings mark several points, and the next picture may mark others.
  if (to.split("a").length > 3) return false;
  // A line whose ends have changed places would shrink to a dot on its way.
  const [[x, y, nextX, nextY], [u, v, nextU, nextV]] = [from, to].map(numbersOf);
  return !((nextX - x) * (nextU - u) + (nextY - y) * (nextV - v) < 0);
}

function put(mark, place) {
  place.split("|").forEach((value, at) => value && mark.setAttribute(PLACES[at], value));
}

export class Glide {
  #moves = [];
  #fades = [];
  #turn;

  constructor(picture) {
    this.picture = picture;
  }

  /** Call `paint`, and let the marks travel to where it puts them. */
  through(paint) {
    const before = marksOf(this.picture);
    this.finish();
    paint();
    for (const [kind, marks] of marksOf(this.picture)) {
      const earlier = (before.get(kind) ?? []).map(({ place }) => place);
      marks.forEach(({ mark, place }, at) => {
        if (earlier.includes(place)) return;
        if (earlier.length === marks.length && canGlide(earlier[at], place)) {
          this.#moves.push({ mark, place, from: numbersOf(earlier[at]) });
        } else this.#fades.push(mark.animate({ opacity: [0.25, 1] }, GLIDE_MS));
      });
    }
    // The first picture already shows some movement.
    this.#advance(performance.now() - REFRESH_MS);
  }

  /** Put every mark at its true place, at once. */
  finish() {
    cancelAnimationFrame(this.#turn);
    for (const { mark, place } of this.#moves.splice(0)) put(mark, place);
    for (const fade of this.#fades.splice(0)) fade.cancel();
  }

  #advance(started) {
    const left = (1 - (performance.now() - started) / GLIDE_MS) ** 3;
    if (left <= 0) return this.finish();
    for (const { mark, place, from } of this.#moves) {
      let at = 0;
      put(mark, place.replace(NUMBER, (to) => Number((to * (1 - left) + from[at++] * left).toFixed(1))));
    }
    this.#turn = requestAnimationFrame(() => this.#advance(started));
  }
}
