// Whose work a homework's page holds. On a shared computer it may be someone else's, or last term's.
import { say } from "./status.js";

const STUDENT_ID = /^ *STUDENT_ID *= *["'](.*?)["']/m;
/** A pause in typing, after which a new ID takes effect. */
const PAUSE_MS = 400;

export class Owner {
  #banner = document.getElementById("earlier");
  #timer;
  /** The ID that the page last had. */
  #last;

  constructor(notebook) {
    this.notebook = notebook;
    this.idCell = notebook.code.find((cell) => STUDENT_ID.test(cell.given.source));
    this.#sayWhatWasHere();
    if (!this.idCell) return;
    this.#last = this.#typed;
    this.#noteOwner();
    this.idCell.editor.on("update", () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.noticeNewId(), PAUSE_MS);
    });
    this.idCell.element.addEventListener("focusout", () => this.#noteOwner());
    document.addEventListener("input", ({ target }) => {
      if (!this.idCell.element.contains(target)) this.#noteOwner();
    });
  }

  /** An opened file has replaced all the work, so the work is now that of the file's ID. */
  takeFromFile() {
    this.notebook.store.note("owner", { id: this.#typed });
    this.#last = this.#typed;
    this.#banner.hidden = true;
  }

  get #typed() {
    return idIn(this.idCell?.text);
  }

  /** The ID under which the first answer was written. */
  get #owner() {
    return this.notebook.store.note("owner")?.id;
  }

  get #work() {
    return this.notebook.cells.filter((cell) => cell.isEdited || cell.discarded !== null);
  }

  #noteOwner() {
    if (this.#owner || !this.#work.some((cell) => cell !== this.idCell)) return;
    this.notebook.store.note("owner", { id: this.#typed });
  }

  noticeNewId() {
    clearTimeout(this.#timer);
    const { idCell, notebook } = this;
    if (!this.#typed) return;
    // The numbers and the checks on the page are still those of the ID before.
    if (this.#last && this.#last !== this.#typed) {
      say("");
      notebook.run();
    }
    this.#last = this.#typed;
    this.#banner.hidden = !this.#owner || this.#owner === this.#typed;
    if (this.#banner.hidden) return;
    idCell.element.after(this.#banner);
    this.#banner.firstElementChild.textContent =
      `The answers on this page were written under the ID ${this.#owner}. ` +
      "If they are not yours, start over, or you will hand them in.";
  }

  #sayWhatWasHere() {
    if (!this.#work.length) return;
    const { store } = this.notebook;
    const student = this.#owner || this.#typed;
    const term = [...store.terms].find((each) => each !== store.term);
    this.#banner.firstElementChild.textContent =
      `This browser holds earlier work on this sheet${student ? `, under the ID ${student}` : ""}. ` +
      (term
        ? `It was done for term ${term}, and this page has the numbers of ${store.term}.`
        : "If it is not yours, or is from another term, start over.");
    this.#banner.hidden = false;
  }
}

const idIn = (source = "") => STUDENT_ID.exec(source)?.[1].trim().toLowerCase() ?? "";
