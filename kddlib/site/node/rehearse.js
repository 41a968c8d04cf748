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
import kddlib.site.runtime.on_demand, kddlib.site.runtime.kernel`;
const PACK = `
imported = list(sys.modules)
from kddlib.site.runtime.pack import pack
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
  const { Kernel } = pyodide.pyimport("kddlib.site.runtime.kernel");
  for (const page of pages)
    runPage(
      page,
      Kernel(() => {}),
    );
  pyodide.runPython(PACK);
}

function runPage(page, kernel) {
  const call = (name, ...parts) => JSON.parse(kernel.call(name, JSON.stringify(parts)));
  const cells = page.cells.filter((cell) => cell.type === "code");
  const order = cells.map((cell) => cell.id);
  const run = (cell) => {
    try {
      const task = () =>
        call("run", cell.id, cell.source, order, cell.experiment ? "experiment" : "");
      return runInNewContext("task()", { task }, { timeout: 1000 * CELL_SECONDS });
    } catch (error) {
      throw new Error(`${page.name}: ${error.message}, in this cell:\n${cell.source}`);
    }
  };
  for (const cell of cells.filter((cell) => !cell.experiment)) {
    Object.assign(cell, run(cell));
    const figures = cell.outputs.filter((output) => output.figure);
    for (const output of figures) output.opening = call("opening", output.figure);
    cell.has_figure = figures.length > 0;
  }
  // Last, so that no still picture gives an answer away. Only their mistakes are of interest.
  for (const cell of cells.filter((cell) => cell.experiment)) cell.mistake = run(cell).error;
}
