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
import { button, make, write } from "./status.js";

export class Cell {
  /** The live figures, by key. */
  figures = new Map();
  /** The text that gave the outputs, and whether it gave them in the present Python. */
  shownFor;
  ranHere = false;
  /** The text that last ran without hanging, and when. */
  ran;
  ranAt = 0;
  /** Whether Python seems to be stuck on it; whether Python was stopped for that. */
  hanging = false;
  leftOut = false;
  /** The lesson's text when the edit was made. A spare cell has none. */
  editedFrom;
  /** The text that Reset, or opening a file, replaced. */
  discarded = null;
  /** Every figure that it has shown. One that comes back is as the visitor left it. */
  #known = new Map();
  #outputsRemark = "";
  /** The `line` of this cell that failed when a later cell or a figure used it, and the `error`. */
  #fault = null;
  #quiet = false;

  /** `given` is a cell from build.py. A spare one, which the visitor added, has a `place`. */
  constructor(notebook, element, given) {
    Object.assign(this, { notebook, element, given, id: given.id, isCode: given.type === "code" });
    this.isSpare = "place" in given;
    this.shownFor = this.ran = this.editedFrom = given.source;
    const box = make("div", { className: "source" });
    this.remark = make("p", { className: "remark" });
    this.outputs = make("div", { className: "outputs" });
    this.runButton = button("Run", () => notebook.run(this));
    this.resetButton = button("Reset", () => this.#replace(given.source));
    this.undoButton = button("Undo reset", () => this.#replace(this.discarded));
    const summary = given.fold && make("summary", {}, given.fold);
    this.fold = summary && make("details", { className: "fold" }, summary, box);
    element.replaceChildren(this.fold || box, this.outputs);
    this.#addEditor(box);
    box.append(make("div", { className: "tools" }, this.remark, ...this.#buttons()));
    if (given.outputs) this.#display(given);
    this.#update();
  }

  get text() {
    return this.editor.value;
  }

  /** Change the text without saving it. */
  set text(value) {
    this.#quiet = true;
    if (value !== this.text) this.editor.setOptions({ value });
    this.#quiet = false;
    if (this.fold && this.isEdited) this.fold.open = true;
    this.remember();
  }

  get isEdited() {
    return this.text !== this.given.source;
  }

  get isUntried() {
    return this.isEdited && !this.leftOut && this.text !== this.ran;
  }

  /** What the visitor has done to each figure, for Python to do to the next one. */
  get kept() {
    return Object.fromEntries([...this.#known].map(([key, figure]) => [key, figure.kept]));
  }

  /** The build has put the author's own text into plain Python. */
  python(text) {
    if (this.leftOut) return "";
    return text === this.given.source ? (this.given.python ?? text) : text;
  }

  /** Show the state of things, after saving any changes to it. */
  remember(changes) {
    Object.assign(this, changes);
    if (changes) this.notebook.store.save(this);
    this.#update();
    this.notebook.update();
  }

  /** Let the cell run as if for the first time. */
  reopen() {
    if (this.leftOut) this.remember({ leftOut: false, ran: null });
    for (const figure of this.#known.values()) if (figure.kind === "explorer") figure.kept = null;
  }

  /** `outdated`: its answer has changed. `edited`: the visitor has changed this cell or one above. */
  updateOutputs({ outdated, edited }) {
    const isTheLessons = edited && !this.ranHere && this.result?.outputs.some(({ text }) => text);
    let remark = outdated ? "Run the answer above, without an error, to see this check." : "";
    if (isTheLessons) remark = "Checking, as soon as Python is ready.";
    for (const figure of this.figures.values()) figure.explain({ edited });
    if (remark === this.#outputsRemark) return;
    this.#outputsRemark = remark;
    this.outputs.classList.toggle("outdated", Boolean(remark));
    this.#update();
  }

  /** Make one line red: that of `fault`, or else, if it `counts`, that of the cell's own error. */
  markFault(fault, counts) {
    const wrong = fault?.line ?? (counts ? this.result?.error?.line : undefined);
    [...this.editor.lines].forEach((line, n) => line.classList.toggle("wrong", n === wrong));
    if (fault === this.#fault) return;
    this.#fault = fault;
    this.#update();
  }

  /** Show the result of running `text`, and bring its figures to life. */
  async show(result, text) {
    Object.assign(this, { shownFor: text, ranHere: true });
    this.#display(result);
    this.remember();
    for (const output of result.outputs) await this.figures.get(output.figure)?.connect(output);
  }

  #update() {
    const remarks = [
      this.given.remark,
      this.leftOut && "Stopped, and left out until you change this cell or press its Run.",
      this.isEdited && this.editedFrom !== this.given.source
        ? "This cell has changed since you edited it. Reset shows the new one."
        : "",
      this.isCode && this.ranHere && this.text !== this.shownFor && "Edited, and not run yet.",
      this.#fault && `Line ${this.#fault.line} failed when it was used: ${this.#fault.error}`,
      this.#outputsRemark,
    ];
    const words = remarks.filter(Boolean).join(" ");
    write(this.remark, words);
    write(this.undoButton, this.isEdited ? "Swap with earlier text" : "Undo reset");
    this.resetButton.toggleAttribute("hidden", !this.isEdited);
    this.undoButton.toggleAttribute("hidden", this.discarded === null);
    this.element.classList.toggle("edited", this.isEdited);
  }

  #display(result) {
    const { outputs, error } = (this.result = result);
    const old = this.figures;
    this.figures = new Map();
    const parts = outputs.map((output) => {
      if (!output.figure) return make("pre", {}, output.text);
      this.figures.set(output.figure, this.#figureFor(output));
      return this.figures.get(output.figure).element;
    });
    // A figure whose cell fails stays where it is, and says why.
    const broken = [...old.values()].filter(({ key }) => error && !this.figures.has(key));
    for (const figure of broken) {
      figure.fail(error.text);
      this.figures.set(figure.key, figure);
      parts.push(figure.element);
    }
    for (const [key, figure] of old) if (this.figures.get(key) !== figure) figure.close();
    if (this.given.needs?.length && this.shownFor === this.given.source) parts.push(...this.#saved());
    if (error && (!broken.length || this.isEdited)) {
      parts.push(make("pre", { className: "error", role: "alert" }, error.text));
    }
    // Taking a figure out of the page, even for a moment, would lose its focus and its drag.
    parts.forEach((part, index) => {
      const there = this.outputs.children[index] ?? null;
      if (part.matches("figure") ? there === part : there?.isEqualNode(part)) return;
      if (there && !parts.includes(there)) there.replaceWith(part);
      else this.outputs.insertBefore(part, there);
    });
    while (this.outputs.children.length > parts.length) this.outputs.lastChild.remove();
    for (const { figure, opening } of outputs) if (opening) this.figures.get(figure).mount(opening);
    this.markFault(null, true);
    this.element.classList.toggle("has-figure", this.figures.size > 0);
  }

  #figureFor(output) {
    const { Figure, python, setup } = this.notebook;
    if (this.#known.get(output.figure)?.name !== output.name) {
      const shareable = !this.isSpare && setup.kind !== "deck";
      this.#known.set(output.figure, new Figure(python, output, shareable));
    }
    return this.#known.get(output.figure);
  }

  #saved() {
    const { needs, through, html } = this.given;
    const cause = through ? `uses ${through}, which needs` : "needs";
    const words =
      `This cell ${cause} ${needs.join(" and ")}, which this page lacks, so it runs only in Jupyter.` +
      (html ? " Here is its saved output, which does not follow your edits." : "");
    const saved = html ? [make("div", { className: "saved", innerHTML: html })] : [];
    return [make("p", { className: "remark" }, words), ...saved];
  }

  #addEditor(box) {
    const { given, isCode } = this;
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
    this.editor.on("update", () => this.#quiet || this.remember({ leftOut: false }));
  }

  #buttons() {
    const { notebook, given } = this;
    this.runButton.className = "run";
    const add = () => notebook.addSpare({ before: this.id }).editor.textarea.focus();
    const isAnswer = notebook.setup.kind === "homework" && this.isCode && !given.locked;
    return [
      ...(isAnswer && !this.isSpare ? [button("Add scratch cell", add)] : []),
      ...(this.isSpare ? [button("Remove", () => this.#remove())] : []),
      ...(this.isSpare ? [] : [this.undoButton, this.resetButton]),
      ...(this.isCode ? [this.runButton] : []),
    ];
  }

  /** Put in another text, and keep the visitor's own for Undo. */
  replaceText(text) {
    if (text === this.text) return;
    const earlier = text === this.discarded ? null : this.discarded;
    const discarded = this.isEdited ? this.text : earlier;
    this.text = text;
    this.remember({ discarded, editedFrom: this.given.source, leftOut: false });
  }

  #replace(text) {
    this.replaceText(text);
    // The button that was pressed may be hidden now.
    (this.isEdited ? this.resetButton : this.undoButton).focus();
    if (this.isCode && this.notebook.python.running) this.notebook.run();
  }

  #remove() {
    if (this.text.trim() && !confirm("Remove this cell and what you wrote in it?")) return;
    this.notebook.remove(this);
    if (this.notebook.python.running) this.notebook.run();
  }
}
