// Keeps the visitor's edits in the browser: one record for each cell, shared live between tabs.
import { say } from "./status.js";

let latest = 0;

/** Each sorts after the one before it. */
export function newId() {
  latest = Math.max(latest + 1, Date.now());
  return latest.toString(36) + Math.random().toString(36).slice(2, 8);
}

export const termOf = (cells) =>
  /^TERM = "(.*)"$/m.exec(cells.map((cell) => [cell.source].flat().join("")).join("\n"))?.[1];

export class Store {
  /** Each cell's record: its key, and its content when this tab last read or wrote it. */
  #records = new Map();
  /** The terms for which the homework that was found here had been done. */
  terms = new Set();
  #unsaved = new Set();
  /** A run that is still going on must not save its cells again after Start over. */
  #isCleared = false;

  constructor(notebook) {
    const { root, address } = notebook.setup;
    this.notebook = notebook;
    // With the site's own path, so that two courses on one host stay apart.
    this.prefix = `kddlib:${new URL(root, location).pathname}${address}:`;
    this.term = termOf(notebook.setup.cells);
  }

  open() {
    this.#readAll();
    addEventListener("storage", ({ key }) => key?.startsWith(this.prefix) && this.#read(key));
    addEventListener("pageshow", ({ persisted }) => persisted && this.#readAll());
    addEventListener("beforeunload", (event) => this.#unsaved.size && event.preventDefault());
  }

  /** Something else that this page remembers, such as the choice at a Predict. */
  note(name, value) {
    const key = `note:${this.prefix}${name}`;
    try {
      if (value) localStorage.setItem(key, JSON.stringify(value));
      return JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  }

  forgetNote(name) {
    localStorage.removeItem(`note:${this.prefix}${name}`);
  }

  /** Forget all that this browser holds of this page. */
  clear() {
    this.#isCleared = true;
    this.#unsaved.clear();
    for (const key of keys(this.prefix, `note:${this.prefix}`)) localStorage.removeItem(key);
  }

  save(cell, keep = cell.isEdited || cell.discarded !== null) {
    if (this.#isCleared) return;
    const { id, text, ran, ranAt, editedFrom, discarded } = cell;
    const { type, before, after, place } = cell.given;
    const leftOut = cell.leftOut || cell.hanging;
    // Work keeps the term in which it was last changed.
    const term = text === cell.saved?.text ? cell.saved.term : this.term;
    cell.saved = { text, term };
    const position = { type, before, after, place };
    const record = { id, text, ran, ranAt, editedFrom, discarded, leftOut, term, ...position };
    let { key = this.prefix + newId(), seen = null } = this.#records.get(cell) ?? {};
    try {
      const theirs = localStorage.getItem(key) === seen ? null : key;
      // Another tab wrote here unnoticed. Its version gets a cell of its own.
      if (theirs) key = this.prefix + newId();
      seen = keep ? JSON.stringify(record) : null;
      if (keep) localStorage.setItem(key, seen);
      else localStorage.removeItem(key);
      if (keep) this.#records.set(cell, { key, seen });
      else this.#records.delete(cell);
      this.#unsaved.delete(cell);
      if (theirs) this.#read(theirs);
    } catch {
      if (!keep) return;
      this.#unsaved.add(cell);
      const way = this.notebook.setup.notebook ? "Press Download" : "Copy them elsewhere";
      say(
        `This browser cannot save your edits: its storage is full or blocked. ${way} to keep them.`,
      );
    }
  }

  #readAll() {
    // Records that still fit a cell exactly choose first.
    const fits = (key) => this.#homes(parse(localStorage.getItem(key)) ?? {}).exact.length > 0;
    const all = keys(this.prefix).sort((a, b) => fits(b) - fits(a) || a.localeCompare(b));
    for (const key of all) this.#read(key);
  }

  /** The cells that a record could belong to, best first. A rebuilt site may have changed them. */
  #homes({ id, editedFrom, type, before, after }) {
    const free = this.notebook.cells.filter(
      (cell) => !this.#records.has(cell) && !cell.given.locked && cell.given.type === type,
    );
    const named = free.filter((cell) => cell.id === id);
    const unchanged = (cell) => !before && !after && !cell.isSpare && cell.given.source === editedFrom;
    return { exact: [...named, ...free].filter(unchanged), named };
  }

  #read(key) {
    const { notebook } = this;
    const seen = localStorage.getItem(key);
    const record = parse(seen);
    let [cell] = [...this.#records].find(([, known]) => known.key === key) ?? [];
    if (!record) {
      this.#records.delete(cell);
      if (cell?.isSpare) notebook.remove(cell);
      else if (cell) Object.assign(cell, { discarded: null, text: cell.given.source });
      return;
    }
    const { exact, named } = this.#homes(record);
    cell ??= exact[0] ?? named[0] ?? this.#addSpare(record, key);
    this.#records.set(cell, { key, seen });
    const { text, ran, ranAt, term, discarded = null, leftOut = false } = record;
    // A cell that was reset follows the lesson when that changes.
    const isReset = text === record.editedFrom && !cell.isSpare;
    if (!cell.isSpare && !isReset) cell.editedFrom = record.editedFrom;
    if (term) this.terms.add(term);
    Object.assign(cell, { ran, ranAt, discarded, leftOut, saved: { text, term } });
    cell.text = isReset ? cell.given.source : text;
  }

  /** The records of release 0.2.0 have no place. Their keys begin with the time. */
  #addSpare({ id, type, before, after, place }, key) {
    place ??= key.slice(this.prefix.length);
    if (before || after) return this.notebook.addSpare({ type, before, after, place });
    const remark = "Your edit from another tab, or of a cell that is gone.";
    return this.notebook.addSpare({ type, after: id, place, remark });
  }
}

function keys(...prefixes) {
  try {
    return Object.keys(localStorage).filter((key) => prefixes.some((each) => key.startsWith(each)));
  } catch {
    // Storage is blocked. The first edit will say so.
    return [];
  }
}

function parse(text) {
  try {
    const record = JSON.parse(text);
    return typeof record.text === "string" ? record : null;
  } catch {
    return null;
  }
}
