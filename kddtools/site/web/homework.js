// What only a homework's page does: Run all, Open, and the check at Download.
import { download, open, withCurrentOutputs } from "./files.js";
import { Owner } from "./owner.js";
import { say } from "./status.js";

/** How long Download waits for the checks. The file must be saved even if a cell never ends. */
const PATIENCE_MS = 5000;
const find = (name) => document.getElementById(name);

/** In a new Python, as grading does it. */
function runAll(notebook) {
  for (const cell of notebook.code) cell.reopen();
  return notebook.start();
}

/** What the checks say is part of the file, as grading compares it with its own verdicts. */
async function handIn(notebook, owner) {
  owner.noticeNewId();
  const isChecked = () => !notebook.busy && withCurrentOutputs(notebook.cells).length === notebook.code.length;
  if (!isChecked()) {
    say("Running your checks, so that the file holds them…");
    await Promise.race([notebook.run(), new Promise((done) => setTimeout(done, PATIENCE_MS))]);
  }
  download(notebook);
  const inFile = rightChecks(notebook);
  const saved = `Downloaded ${notebook.setup.file}.`;
  say(`${saved} Checking it from the top…`);
  if (await runAll(notebook)) {
    const again = "\nThe file does not hold these results. Press Download again, and hand in the new file.";
    const isInFile = inFile === rightChecks(notebook);
    say(`${saved} ${await report(notebook)}${isInFile ? "" : again}`);
  } else if (!notebook.python.running) say(`${saved} It is not checked, as Python is not running.`);
}

/** Which checks say "right". The others may give a new hint at each run. */
function rightChecks({ cells }) {
  const outputs = withCurrentOutputs(cells).flatMap((cell) => (cell.given.locked ? cell.result.outputs : []));
  return String(outputs.flatMap(({ text = "" }) => text.match(/\w+: right\./g) ?? []));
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
    failed.length && "A cell has an error. Correct it before you hand in, or it may cost points.",
    cells.some(isBlank) && "A written answer is empty.",
  ]
    .filter(Boolean)
    .join("\n");
}

export function setUpHomework(notebook) {
  const picker = find("picker");
  const owner = new Owner(notebook);
  find("download").onclick = () => handIn(notebook, owner);
  find("run-all").onclick = () => runAll(notebook);
  find("open").onclick = () => picker.click();
  picker.onchange = async () => {
    if (picker.files.length && (await open(notebook, picker.files[0]))) owner.takeFromFile();
    // Otherwise the same file could not be chosen twice.
    picker.value = "";
  };
}
