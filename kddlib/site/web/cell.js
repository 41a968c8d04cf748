// One cell that a visitor can change: its editor, its buttons and what it shows.
import { createEditor } from "prism-code-editor";
import {
  addEditorHotkey,
  defaultKeymap,
  editHistory,
  editorCommands,
} from "prism-code-editor/commands";
import "prism-code-editor/languages/python";
import "prism-code-editor/prism/languages/python";
import { Figure } from "./figure.js";
import { button, make, say } from "./status.js";

const NOT_RUN = "Edited, and not run yet. Python still has the version that ran last.";

export class Cell {
  /** The live figures, by key. */
  figures = new Map();
  /** The source that Python is given. It differs from `text` until an edit has been run. */
  running;
  /** The source that last ran to its end, and when. Only that is safe to run after a reload. */
  ran;
  ranAt = 0;
  /** The lesson's text when the edit was made. A spare cell has none. */
  editedFrom;
  stoppedHere = false;
  #discarded = null;
  #quiet = false;

  /** `given` is a cell from build.py. A spare one, which the visitor added, has `after` instead. */
  constructor(notebook, element, given) {
    Object.assign(this, { notebook, element, given, id: given.id, isCode: given.type === "code" });
    this.isSpare = "after" in given;
    this.running = this.ran = this.editedFrom = given.source;
    const box = make("div", { className: "source" });
    this.remark = make("p", { className: "remark" });
    this.outputs = make("div", { className: "outputs" });
    this.runButton = button("Run", () => {
      say("");
      notebook.run(this);
    });
    this.resetButton = button("Reset", () => this.#reset());
    element.replaceChildren(box, this.outputs);
    this.#addEditor(box);
    box.append(make("div", { className: "tools" }, this.remark, ...this.#buttons()));
    this.update();
    if (given.outputs) this.#display(given);
  }

  get text() {
    return this.editor.value;
  }

  /** Change the text without saving it. */
  set text(value) {
    this.#quiet = true;
    if (value !== this.text) this.editor.setOptions({ value });
    this.#quiet = false;
    this.update();
  }

  get isEdited() {
    return this.text !== this.given.source;
  }

  /** Whether Python lacks what the visitor sees in this cell. */
  get isUnsettled() {
    return this.isCode && (this.text !== this.running || Boolean(this.result?.error));
  }

  /** Bring the buttons and the remark up to date. */
  update() {
    const remarks = [
      this.given.remark,
      this.stoppedHere && "Python was stopped in this cell.",
      this.isEdited && this.editedFrom !== this.given.source
        ? "This cell has changed since you edited it. Reset shows the new one."
        : "",
      this.isCode && this.text !== this.running ? NOT_RUN : "",
      this.outputs.hidden && "Run the answer above, without an error, to see this check.",
    ];
    this.remark.textContent = remarks.filter(Boolean).join(" ");
    this.resetButton.textContent = this.#discarded === null ? "Reset" : "Undo reset";
    this.resetButton.hidden = !this.isEdited && this.#discarded === null;
    this.element.classList.toggle("edited", this.isEdited);
    if (!this.given.locked) this.notebook.hideOutdatedChecks();
  }

  /** Show the result of a run, and bring its figures to life. */
  async show(result) {
    this.#display(result);
    for (const figure of this.figures.values()) await figure.connect();
  }

  #display({ outputs, error, needs }) {
    this.result = { outputs, error };
    const old = this.figures;
    this.figures = new Map();
    let parts = outputs.map((output) => {
      if (!output.figure) return make("pre", {}, output.text);
      const kept = old.get(output.figure);
      const shareable = !this.isSpare && this.notebook.setup.kind !== "deck";
      const figure =
        kept?.name === output.name ? kept : new Figure(this.notebook.python, output, shareable);
      this.figures.set(figure.key, figure);
      return figure.element;
    });
    for (const [key, figure] of old) if (this.figures.get(key) !== figure) figure.view?.close();
    if (needs.length) parts = this.#withSavedOutput(parts, needs);
    if (error) parts.push(make("pre", { className: "error", role: "alert" }, error.text));
    // Taking a figure out of the page, even for a moment, would lose its focus and its drag.
    for (const child of [...this.outputs.children]) if (!parts.includes(child)) child.remove();
    parts.forEach((part, index) => {
      const there = this.outputs.children[index] ?? null;
      if (there !== part) this.outputs.insertBefore(part, there);
    });
    for (const { figure, opening } of outputs) if (opening) this.figures.get(figure).mount(opening);
    [...this.editor.lines].forEach((line, n) => line.classList.toggle("wrong", n === error?.line));
    this.element.classList.toggle("has-figure", this.figures.size > 0);
    this.notebook.hideOutdatedChecks();
  }

  #withSavedOutput(parts, needs) {
    const saved = this.figures.size ? "" : this.given.html;
    const words =
      `This cell needs ${needs.join(" and ")}, which this page lacks. ` +
      (saved ? "Here is its saved output. In Jupyter it runs." : "Only the rest of it has run.");
    const remark = make("p", { className: "remark" }, words);
    return [remark, ...(saved ? [make("div", { className: "saved", innerHTML: saved })] : parts)];
  }

  #addEditor(box) {
    const { notebook, given, isCode } = this;
    const options = { tabSize: 4, wordWrap: true, lineNumbers: isCode, readOnly: given.locked };
    const language = isCode ? "python" : "text";
    this.editor = createEditor(box, { ...options, language, value: given.source }, editHistory());
    const { textarea } = this.editor;
    textarea.ariaLabel = isCode
      ? "Python code. Shift+Enter runs it; Escape leaves."
      : "Your answer";
    textarea.spellcheck = !isCode;
    if (!isCode) textarea.placeholder = "Write your answer here.";
    textarea.readOnly = given.locked;
    if (isCode) {
      this.editor.addExtensions(editorCommands(defaultKeymap, []));
      const keys = { "Shift+Enter": "click", "Mod+Enter": "click", Escape: "focus" };
      for (const [key, action] of Object.entries(keys)) {
        // Precedence 0 comes before the editor's own keys, and `true` stops them.
        addEditorHotkey(this.editor, key, () => this.runButton[action]() ?? true, 0);
      }
    }
    this.editor.on("update", () => {
      if (this.#quiet) return;
      this.#discarded = null;
      this.update();
      notebook.store.save(this);
    });
  }

  #buttons() {
    const { notebook } = this;
    const buttons = this.isCode ? [this.runButton] : [];
    this.runButton.className = "run";
    if (this.isSpare) buttons.unshift(button("Remove", () => this.#remove()));
    else buttons.unshift(this.resetButton);
    if (notebook.setup.kind === "homework" && this.isCode && !this.given.locked) {
      const add = () => notebook.addSpare({ after: this.given.after ?? this.id }).editor.textarea;
      buttons.unshift(button("Add scratch cell", () => add().focus()));
    }
    return buttons;
  }

  #reset() {
    const [text, discarded] = [this.text, this.#discarded];
    this.#discarded = discarded === null ? text : null;
    this.editedFrom = this.ran = this.given.source;
    this.text = discarded ?? this.given.source;
    this.notebook.store.save(this);
    if (this.isCode && discarded === null) this.notebook.run(this);
  }

  #remove() {
    if (!this.text.trim() || confirm("Remove this cell and what you wrote in it?")) {
      this.notebook.remove(this);
    }
  }
}
