// The front page: how far this browser has come in each lesson, and where to carry on.
import "./page.js";
import { countOf, course, keepShowing, linkTo, results } from "./progress.js";
import { make } from "./status.js";

const [start, where] = ["start", "where"].map((id) => document.getElementById(id));
const beginning = start && { label: "Start", href: start.href, words: where.textContent };

/** The next open question of the furthest lesson that has been begun, or else the page after it. */
function placeToCarryOn() {
  const lessons = course.lessons.map(results);
  const at = lessons.findLastIndex((tasks) => tasks.some((task) => task.isDoneThere));
  if (at < 0) return beginning;
  const [label, tasks] = ["Carry on", lessons[at]];
  const rest = tasks.slice(tasks.findLastIndex((task) => task.isDoneThere));
  const next = rest.find((task) => !task.isDone);
  if (next) {
    const words = [next.lesson.title, next.heading].filter(Boolean).join(": ");
    return { label, href: linkTo(next.lesson.address, next.section || next.anchor), words };
  }
  const lesson = course.lessons[at + 1];
  if (lesson) return { label, href: linkTo(lesson.address), words: lesson.title };
  return course.revision ? { label, href: linkTo(course.revision), words: "Revision" } : beginning;
}

function showOnCard(lesson) {
  const card = [...document.querySelectorAll(".card")].find(
    ({ dataset }) => dataset.address === lesson.address,
  );
  const tasks = results(lesson);
  const value = tasks.filter((task) => task.isDone).length;
  card?.querySelector(".done")?.remove();
  if (!card || !value) return;
  const bar = make("progress", { max: tasks.length, value });
  card.querySelector(".words").append(make("label", { className: "done" }, countOf(tasks), bar));
}

keepShowing(() => {
  if (!start) return;
  course.lessons.forEach(showOnCard);
  const { label, href, words } = placeToCarryOn();
  Object.assign(start, { href, textContent: label });
  where.textContent = words;
});
