// The Python that visitors get: started for the build, and afterwards packed for the site.
import { readdirSync, readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const PACKAGES = "import sysconfig; sysconfig.get_path('purelib')";
const PREPARE = `
import shutil, sys
from sysconfig import get_path
sys.dont_write_bytecode = True
shutil.copytree("/build/packages", get_path("purelib"), dirs_exist_ok=True)
shutil.copytree("/build/data", ".", dirs_exist_ok=True)
import kddtools.site.runtime.on_demand, kddtools.site.runtime.kernel`;
const PACK = `
import sys
from kddtools.site.runtime.pack import pack
stdlib = next(path for path in sys.path if path.endswith(".zip"))
lambda modules: pack(stdlib, list(modules), "/build/python")`;

export async function startPython() {
  const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
  for (const name of readdirSync("../wheels")) {
    const wheel = new Uint8Array(readFileSync(`../wheels/${name}`));
    pyodide.unpackArchive(wheel, "zip", { extractDir: pyodide.runPython(PACKAGES) });
  }
  pyodide.mountNodeFS("/build", ".");
  pyodide.runPython(PREPARE);
  return pyodide;
}

export const importedModules = (pyodide) => pyodide.runPython("import sys; sorted(sys.modules)").toJs();

/** Writes python/. A visitor starts with `modules`, and fetches any other when it is imported. */
export const packPython = (pyodide, modules) => pyodide.runPython(PACK)(modules);
