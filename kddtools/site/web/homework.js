// What only a homework's page does: Run all, the check at Download, and whose work this is.
import { download, open } from "./files.js";
import { say } from "./status.js";

const find = (name) => document.getElementById(name);

/** In a new Python, as grading does it. */
function runAll(notebook) {
  for (const cell of notebook.code) cell.reopen();
  return notebook.start();
}

async function handIn(notebook) {
  // First, so that the file is saved even if a cell never ends.
  download(notebook);
  const saved = `Downloaded ${notebook.setup.file}.`;
  say(`${saved} Checking it from the top…`);
  if (await runAll(notebook)) say(`${saved} ${await report(notebook)}`);
  else if (!notebook.python.running) say(`${saved} It is not checked, as Python is not running.`);
}

async function report({ code, cells, python }) {
  const sources = code.filter((cell) => cell.given.locked).map((cell) => cell.text);
  const names = [...sources.join("\n").matchAll(/^hw\.check\("(.*?)"/gm)].map((found) => found[1]);
  const verdicts = await python.call("verdicts", code.at(-1).id);
  const byVerdict = { right: [] };
  for (const name of names) (byVerdict[verdicts[name] ?? "not checked, after an error"] ??= []).push(name);
  const failed = code.filter((cell) => cell.result.error);
  failed[0]?.element.scrollIntoView({ block: "center" });
  const capital = (words) => words[0].toUpperCase() + words.slice(1);
  const isBlank = (cell) => !cell.isCode && !cell.isSpare && !cell.isEdited;
  return [
    names.length && `Checked from the top: ${byVerdict.right.length} of ${names.length} are right.`,
    ...Object.entries(byVerdict).map(
      ([verdict, which]) => which.length && `${capital(verdict)}: ${which.join(", ")}.`,
    ),
    failed.length && "A cell has an error, as it will have in grading.",
    cells.some(isBlank) && "A written answer is empty.",
  ]
    .filter(Boolean)
    .join("\n");
}

/** Work that was already here may be someone else's, or last term's. */
function sayWhoseWork({ cells, store }) {
  const work = cells.filter((cell) => cell.isEdited || cell.discarded !== null);
  if (!work.length) return;
  const student = /^STUDENT_ID = ["'](.+?)["']/m.exec(work.map((cell) => cell.text).join("\n"));
  const term = [...store.terms].find((each) => each !== store.term);
  find("earlier").firstElementChild.textContent =
    `This browser holds earlier work on this sheet${student ? `, under the ID ${student[1]}` : ""}. ` +
    (term
      ? `It was done for term ${term}, and this page has the numbers of ${store.term}.`
      : "If it is not yours, or is from another term, start over.");
  find("earlier").hidden = false;
}

export function setUpHomework(notebook) {
  const picker = find("picker");
  sayWhoseWork(notebook);
  find("download").onclick = () => handIn(notebook);
  find("run-all").onclick = () => runAll(notebook);
  find("open").onclick = () => picker.click();
  picker.onchange = async () => {
    if (picker.files.length) await open(notebook, picker.files[0]);
    // Otherwise the same file could not be chosen twice.
    picker.value = "";
  };
}
