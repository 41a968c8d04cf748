// A drill: its question, a box for each number or an option to choose, and its buttons.
import { KINDS, make, shell } from "../../live/view/shell.js";
import { attempts, noteAttempt } from "./attempts.js";

const HTML = `
  <form class="kdd-drill" novalidate>
    <div class="kdd-question" id="question" aria-live="polite"></div>
    <div class="kdd-boxes" role="group" aria-label="Your answer"></div>
    <div class="kdd-buttons">
      <button class="kdd-check">Check</button>
      <button class="kdd-hint" type="button">Hint</button>
      <button class="kdd-show" type="button" aria-expanded="false">Show working</button>
      <button class="kdd-new" type="button">New numbers</button>
      <button class="kdd-next" type="button" hidden>Next question</button>
    </div>
    <p class="kdd-verdict" role="status"></p>
    <div class="kdd-hints" aria-live="polite"></div>
    <p class="kdd-working" aria-live="polite"></p>
  </form>`;
const COMMA = "A comma counts as the decimal point. Write a thousand as 1000.";
const WAITING = "Waiting for Python…";

/** A true minus sign reads better, on the screen and aloud. */
const typeset = (text) => text.replace(/(^|[\s([])-(?=\d)/g, "$1−");

/** Paragraphs, and a table for each run of indented lines, of which the first is its header. */
function paragraphs(text) {
  const blocks = text.match(/(?:^ +\S.*\n?)+|^.+/gm) ?? [];
  return blocks.map((block) => {
    if (!block.startsWith(" ")) return make("p", {}, block);
    const rows = block.trim().split("\n").map((line, row) => {
      const cells = line.trim().split(/ {2,}/).map((cell) => make(row ? "td" : "th", {}, cell));
      return make("tr", {}, ...cells);
    });
    return make("table", {}, ...rows);
  });
}

/** A phone's number pad has no minus, so each box has a button for it. */
function numberBox(label, index) {
  const id = `box-${index}`;
  const field = make("input", { id, type: "text", inputMode: "decimal", autocomplete: "off" });
  const sign = make("button", { type: "button", ariaLabel: `Change the sign of ${label}` }, "±");
  sign.onclick = () => {
    field.value = /^[-−–]/.test(field.value) ? field.value.slice(1) : `-${field.value}`;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    field.focus();
  };
  return make("div", {}, make("label", { htmlFor: id }, label), field, sign);
}

function option([letter, text]) {
  const field = make("input", { type: "radio", name: "option", value: letter });
  return make("label", { className: "kdd-option" }, field, `${letter}. ${typeset(text)}`);
}

const wording = (round) => JSON.stringify([round?.text, round?.boxes, round?.options]);

KINDS.practice = (element, host, opening) => {
  const { host: root, parts } = shell(element, HTML, "practice");
  Object.assign(root, { className: "kdd-practice", role: "group", ariaLabel: "Practice question" });
  const fields = () => [...parts.boxes.querySelectorAll("[type=text], :checked")];
  let round = null;
  // A press that Python has not answered yet. On a page, it may come before Python has started.
  let pending = null;

  function say(text = "", right = "") {
    parts.verdict.textContent = text;
    parts.verdict.dataset.right = right;
  }

  function showWorking(open) {
    parts.working.textContent = open ? typeset(round.working) : "";
    parts.show.ariaExpanded = open;
  }

  /** False if there is none left. */
  function addHint() {
    const { hints } = round;
    const at = parts.hints.children.length;
    if (hints[at]) parts.hints.append(make("p", {}, `Hint ${at + 1} of ${hints.length}: ${hints[at]}`));
    return at < hints.length;
  }

  function begin(next) {
    // A question with only one form still starts afresh when it is asked for again.
    const isSame = wording(next) === wording(round) && !pending?.new;
    round = next;
    if (isSame) return;
    const usual = (index) => (next.boxes > 1 ? `Entry ${index + 1}` : "Answer");
    const box = (_, index) => numberBox(next.labels[index] ?? usual(index), index);
    parts.question.replaceChildren(...paragraphs(typeset(next.text)));
    const options = Object.entries(next.options).map(option);
    parts.boxes.replaceChildren(...Array.from({ length: next.boxes }, box), ...options);
    parts.next.hidden = !next.mixed;
    parts.hints.replaceChildren();
    showWorking(false);
    say();
  }

  function ask(request) {
    pending = request;
    say(WAITING);
    host.send(request);
  }

  /** The mixed practice opens on a fixed question, since only this browser knows the weakest. */
  function startWithWeakest() {
    if (round.mixed && attempts().length) ask({ new: true, attempts: attempts() });
  }

  parts.drill.onsubmit = (event) => {
    event.preventDefault();
    const typed = fields().map((field) => field.value.trim());
    if (typed.some(Boolean)) ask({ typed });
    else say(round.boxes ? "Type your answer first." : "Choose an answer first.");
  };
  // Shift+Enter is a habit in a notebook, where it would run the cell and lose the answer.
  parts.boxes.onkeydown = (event) => {
    if (event.key !== "Enter" || !event.target.matches("input")) return;
    event.preventDefault();
    event.stopPropagation();
    parts.check.click();
  };
  parts.boxes.oninput = ({ target }) => {
    pending = null;
    // Many a phone's number pad has a comma and no point.
    const at = target.value.indexOf(",");
    if (at >= 0) target.setRangeText(".", at, at + 1, "end");
    const isInDoubt = at >= 0 || (parts.verdict.textContent === COMMA && target.value.includes("."));
    say(isInDoubt ? COMMA : "");
  };
  parts.hint.onclick = () => addHint() || say("That was the last hint. Show working has every step.");
  parts.show.onclick = () => showWorking(!parts.working.textContent);
  parts.new.onclick = () => ask({ new: true });
  parts.next.onclick = () => {
    ask({ new: true, moveOn: true, attempts: attempts() });
    root.scrollIntoView({ block: "nearest" });
  };
  // The revision page's "Try again".
  root.addEventListener("kdd-ask", ({ detail: topic }) => {
    ask({ new: true, topic });
    root.scrollIntoView({ block: "center" });
    parts.all.focus({ preventScroll: true });
  });

  host.onMessage((reply) => {
    const isFirst = !round;
    if (reply.text !== undefined) {
      begin(reply);
    } else if (reply.verdict && pending?.typed) {
      say(typeset(reply.verdict), reply.right);
      if (reply.right || reply.counts) noteAttempt(round.topic, round.word, reply.right);
      if (reply.hint) addHint();
    }
    if (reply.verdict || pending?.new) pending = null;
    if (isFirst && round) startWithWeakest();
    if (root.classList.contains("kdd-live")) return;
    root.classList.add("kdd-live");
    parts.drill.hidden = false;
    host.onLive?.();
  });
  if (opening.text === undefined) parts.drill.hidden = true;
  else begin(opening);
  host.send({});
  if (round) startWithWeakest();

  return {
    refresh() {
      host.send(pending?.new ? pending : {});
      if (pending?.typed) host.send(pending);
    },
    status(text) {
      if (text || parts.check.disabled) say(text);
      parts.check.disabled = parts.new.disabled = parts.next.disabled = Boolean(text);
    },
    close: () => root.remove(),
  };
};
