// The revision page: the questions to try again, and each lesson's results.
import "./page.js";
import { forgetAttempts } from "./attempts.js";
import { countOf, course, forgetPredict, keepShowing, linkTo, results } from "./progress.js";
import { button, make } from "./status.js";

const NOTHING_DONE = "You have not answered any question in this browser yet.";
const NOTHING_WRONG = "You answered every question that you tried correctly, so none is waiting here.";
const FORGET =
  "Erase this browser's results for all Predicts and drills of the course? Your code and your homework stay.";
const place = document.getElementById("results");

/** A bundled drill is asked here, with new numbers. Any other question needs its lesson. */
function wayTo(task) {
  const label = task.isDone ? "Try again" : "Try";
  const mix = document.querySelector(".kdd-practice");
  if (task.isInMix && mix) {
    return button(label, () => mix.dispatchEvent(new CustomEvent("kdd-ask", { detail: task.drill })));
  }
  const link = make("a", { href: linkTo(task.lesson.address, task.anchor) });
  if (task.isRight === false && !task.drill) link.onclick = () => forgetPredict(task);
  link.textContent = task.isRight ? "Open" : label;
  return link;
}

function row(task) {
  const [state, words] = !task.isDone
    ? ["open", "Not done yet"]
    : task.isRight
      ? ["right", "Right"]
      : ["wrong", "Wrong"];
  const question = make("div", task.drill ? { textContent: task.topic } : { innerHTML: task.question });
  const from = task.drill ? "Drill" : [task.lesson.title, task.heading].filter(Boolean).join(": ");
  const about = make("div", {}, question, make("small", {}, `${words} · ${from}`));
  return make("li", { className: state }, about, wayTo(task));
}

const listOf = (tasks) => make("ul", { className: "tasks" }, ...tasks.map(row));

keepShowing(() => {
  const more = { title: "More drills", tasks: course.others };
  const lessons = [...course.lessons, more].filter(({ tasks }) => tasks.length).map(results);
  const wrong = lessons.flat().filter((task) => task.isRight === false);
  const nothing = lessons.flat().some((task) => task.isDone) ? NOTHING_WRONG : NOTHING_DONE;
  const wasOpen = [...place.querySelectorAll("details")].map((fold) => fold.open);
  const folds = lessons.map((tasks, at) => {
    const summary = make("summary", {}, tasks[0].lesson.title, " ", make("small", {}, countOf(tasks)));
    return make("details", { open: wasOpen[at] }, summary, listOf(tasks));
  });
  place.replaceChildren(
    make("h3", {}, "To try again"),
    wrong.length ? listOf(wrong) : make("p", {}, nothing),
    make("h3", {}, "All questions"),
    ...folds,
  );
});

document.getElementById("forget").onclick = () => {
  if (!confirm(FORGET)) return;
  forgetAttempts();
  for (const task of course.lessons.flatMap(results)) if (!task.drill) forgetPredict(task);
  location.reload();
};
document.getElementById("print").onclick = () => print();
