// What this browser has done of the course. tasks.py lists the Predicts and drills of each lesson.
import { attempts } from "./attempts.js";
import { withoutLetter } from "./predict.js";

export const { course } = JSON.parse(document.getElementById("setup").textContent);
const site = new URL("./", location).pathname;
const noteKey = ({ address }, task) => `note:kddlib:${site}${address}:${task.note}`;

/** True or false. Undefined if nothing was chosen, or an option that the lesson no longer has. */
function predicted(lesson, task) {
  try {
    const { choice, right } = JSON.parse(localStorage.getItem(noteKey(lesson, task))) ?? {};
    const isChosen = ([label]) => withoutLetter(label) === withoutLetter(choice ?? "");
    const [, isRight] = Object.entries(task.options).find(isChosen) ?? [];
    // As in predict.js, a choice is void if its option's verdict has changed.
    return isRight === (right ?? isRight) ? isRight : undefined;
  } catch {
    return undefined;
  }
}

/** Each task, with whether it `isDone`, `isRight` at the last try, and `isDoneThere`, in its lesson. */
export function results(lesson) {
  const all = attempts();
  return lesson.tasks.map((task) => {
    const tries = all.filter(({ name }) => name === task.drill);
    const isRight = task.drill ? tries.at(-1)?.right : predicted(lesson, task);
    const isDone = isRight !== undefined;
    const isDoneThere = task.drill ? tries.some(({ page }) => page === lesson.address) : isDone;
    return { ...task, lesson, isDone, isRight, isDoneThere };
  });
}

/** So that its lesson asks it again. */
export const forgetPredict = (task) => localStorage.removeItem(noteKey(task.lesson, task));

export const linkTo = (address, anchor) =>
  encodeURIComponent(address) + (anchor ? `#${encodeURIComponent(anchor)}` : "");

export function countOf(tasks) {
  const done = tasks.filter((task) => task.isDone).length;
  return `${done} of ${tasks.length} question${tasks.length === 1 ? "" : "s"} done`;
}

/** Call `show` now, and again whenever this tab or another may have changed a result. */
export function keepShowing(show) {
  show();
  for (const event of ["storage", "pageshow", "kdd-attempt"]) addEventListener(event, show);
}
