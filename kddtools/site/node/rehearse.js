// Runs the pages in the Python that visitors get. That gives the outputs and still pictures, and
// shows which modules are needed to start.
import { readdirSync, readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { loadPyodide } from "pyodide";

const CELL_SECONDS = 120;
const PACKAGES = "import sysconfig; sysconfig.get_path('purelib')";
const PREPARE = `
import shutil, sys
from sysconfig import get_path
sys.dont_write_bytecode = True
shutil.copytree("/build/packages", get_path("purelib"), dirs_exist_ok=True)
shutil.copytree("/build/data", ".", dirs_exist_ok=True)
import kddtools.site.runtime.on_demand, kddtools.site.runtime.kernel`;
const PACK = `
imported = list(sys.modules)
from kddtools.site.runtime.pack import pack
pack(next(path for path in sys.path if path.endswith(".zip")), imported, "/build/python")
shutil.make_archive("/build/python/data", "zip", "/build/data")`;

/** Adds to each code cell what it shows. */
export async function rehearse(pages) {
  const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
  for (const name of readdirSync("../wheels")) {
    const wheel = new Uint8Array(readFileSync(`../wheels/${name}`));
    pyodide.unpackArchive(wheel, "zip", { extractDir: pyodide.runPython(PACKAGES) });
  }
  pyodide.mountNodeFS("/build", ".");
  pyodide.runPython(PREPARE);
  const { Kernel } = pyodide.pyimport("kddtools.site.runtime.kernel");
  const { Absences } = pyodide.pyimport("kddtools.site.runtime.absent");
  for (const page of pages) {
    const [kernel, absences] = [Kernel(() => {}), Absences()];
    // A cell that turned out to need a package has run in part, which it never does on the page.
    while (runPage(page, kernel, absences));
  }
  pyodide.runPython(PACK);
}

/** Tells whether it found more cells that have to show their saved outputs. */
function runPage(page, kernel, absences) {
  const call = (name, ...parts) => JSON.parse(kernel.call(name, JSON.stringify(parts)));
  let [above, foundMore] = [null, false];
  const run = (cell) => {
    const way = "width" in cell ? ["record", cell.role] : ["run"];
    const opening = (key) => call("opening", key, cell.width);
    Object.assign(cell, call(...way, cell.id, cell.python ?? cell.source, above, {}));
    const figures = cell.outputs.filter((output) => output.figure);
    for (const output of figures) output.opening = opening(output.figure);
    for (const [key, move] of Object.entries(cell.moves ?? {})) move.opening = opening(key);
    cell.has_figure = figures.length > 0;
    cell.text = cell.outputs.map((output) => output.text ?? "").join("");
    if (cell.needs?.length) return;
    const errors = [cell.error?.text, ...figures.map(({ opening }) => opening.wide?.error)];
    const verdict = absences.judge(cell.python ?? cell.source, errors.join("\n"));
    Object.assign(cell, { needs: [], through: "" }, JSON.parse(verdict));
    if (!cell.needs.length) return;
    foundMore = true;
    run(cell);
  };
  for (const cell of page.cells.filter((cell) => cell.type === "code")) {
    try {
      runInNewContext("run(cell)", { run, cell }, { timeout: 1000 * CELL_SECONDS });
    } catch (error) {
      throw new Error(`${page.name}: ${error.message}, in this cell:\n${cell.source}`);
    }
    above = cell.id;
  }
  return foundMore;
}
