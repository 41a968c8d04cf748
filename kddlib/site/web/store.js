// Keeps the visitor's edits in the browser: one record for each cell, shared live between tabs.
import { say } from "./status.js";

export const newId = () => Date.now().toString(36) + Math.random().toString(36).slice(2, 8);

export class Store {
  /** Each cell's record: its key, and its content when this tab last read or wrote it. */
  #records = new Map();
  #unsaved = new Set();

  constructor(notebook) {
    const { root, address } = notebook.setup;
    this.notebook = notebook;
    // With the site's own path, so that two courses on one host stay apart.
    this.prefix = `kddlib:${new URL(root, location).pathname}${address}:`;
  }

  open() {
    this.#readAll();
    addEventListener("storage", ({ key }) => key?.startsWith(this.prefix) && this.#read(key));
    addEventListener("pageshow", ({ persisted }) => persisted && this.#readAll());
    addEventListener("beforeunload", (event) => this.#unsaved.size && event.preventDefault());
  }

  save(cell, keep = cell.isEdited) {
    const { id, text, ran, ranAt, editedFrom, given } = cell;
    const record = { id, text, ran, ranAt, editedFrom, type: given.type, after: given.after };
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
    let keys = [];
    try {
      keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    } catch {
      // Storage is blocked. The first edit will say so.
    }
    // Records that still fit a cell exactly choose first.
    const fits = (key) => this.#homes(parse(localStorage.getItem(key)) ?? {}).exact.length > 0;
    keys.sort((a, b) => fits(b) - fits(a) || a.localeCompare(b));
    for (const key of keys) this.#read(key);
  }

  /** The cells that a record could belong to, best first. A rebuilt site may have changed them. */
  #homes({ id, editedFrom, type, after }) {
    const free = this.notebook.cells.filter(
      (cell) => !this.#records.has(cell) && !cell.given.locked && cell.given.type === type,
    );
    const named = free.filter((cell) => cell.id === id);
    const unchanged = (cell) => !after && !cell.isSpare && cell.given.source === editedFrom;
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
      else if (cell) cell.text = cell.ran = cell.given.source;
      return;
    }
    const { exact, named } = this.#homes(record);
    cell ??= exact[0] ?? named[0] ?? this.#addSpare(record);
    this.#records.set(cell, { key, seen });
    if (!cell.isSpare) cell.editedFrom = record.editedFrom;
    if (record.editedFrom === cell.given.source) {
      Object.assign(cell, { ran: record.ran, ranAt: record.ranAt });
    }
    cell.text = record.text;
  }

  #addSpare({ id, type, after }) {
    if (after !== undefined) return this.notebook.addSpare({ type, after });
    const remark = "Your edit from another tab, or of a cell that is gone.";
    return this.notebook.addSpare({ type, after: id, remark });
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
