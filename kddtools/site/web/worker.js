// Starts Pyodide, then answers the page's calls to runtime/kernel.py in order.
import { loadPyodide } from "pyodide";
import { info } from "../../node_modules/pyodide/pyodide-lock.json";

const WASM = "pyodide.asm.wasm";
const TO_START = [WASM, "pyodide.asm.mjs", "stdlib.zip", "packages.zip", "data.zip"];
const REPORT_EVERY_MS = 250;
const UNPACK = `
import io, sysconfig, zipfile
from compression.zstd import decompress
lambda packed: zipfile.ZipFile(io.BytesIO(decompress(packed.to_bytes()))).extractall(sysconfig.get_path("purelib"))`;
// Pyodide is given another `fetch`.
const { fetch } = self;
const fail = (error) => postMessage({ failed: String(error?.message ?? error) });

/** Gives a function that passes a stream on, and reports its bytes, each worth `share` of one. */
function counter(files) {
  const total = TO_START.reduce((sum, name) => sum + files[`${name}.bin`].size, 0);
  let [received, told] = [0, 0];
  return (body, share = 1) => {
    const transform = (chunk, stream) => {
      received += chunk.length * share;
      // Each report makes the page draw.
      if (performance.now() > told + REPORT_EVERY_MS) {
        told = performance.now();
        postMessage({ progress: received / total });
      }
      stream.enqueue(chunk);
    };
    return body.pipeThrough(new TransformStream({ transform }));
  };
}

/** One of the files to start with, as a Response which unpacks as it arrives. */
async function downloadPacked(files, counted, name) {
  const response = await fetch(files[`${name}.bin`].url).catch(() => null);
  if (!response?.ok) throw new Error(`${name} could not be downloaded`);
  let body = counted(response.body);
  if (name !== "packages.zip") body = body.pipeThrough(new DecompressionStream("gzip"));
  const type = name === WASM ? "application/wasm" : "text/javascript";
  return new Response(body, { headers: { "Content-Type": type } });
}

/** A browser keeps compiled code only for a file that it got as it is, so the host must pack it. */
async function compileToKeep(files, counted, isStoredCopy) {
  // A host that was too slow for the page must not be waited for now.
  const cache = isStoredCopy ? "only-if-cached" : "force-cache";
  const get = (name) => fetch(files[name].url, { cache, mode: "same-origin" });
  const { headers } = await get("sample.wasm");
  if (!headers.has("Content-Encoding")) throw new Error("This host does not compress WebAssembly.");
  const response = await get(WASM);
  const share = files[`${WASM}.bin`].size / files[WASM].size;
  const progress = counted(response.clone().body, share).pipeTo(new WritableStream());
  const [module] = await Promise.all([WebAssembly.compileStreaming(response), progress]);
  return module;
}

/** Python's `import` cannot wait for a promise. Gives the bytes, or what went wrong. */
function downloadNow(url) {
  const request = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer" });
  try {
    request.open("GET", url, false);
    request.send();
  } catch {
    return "no connection";
  }
  return request.status === 200 ? request.response : `status ${request.status}`;
}

async function start(files, isStoredCopy) {
  const counted = counter(files);
  const download = (name) => downloadPacked(files, counted, name);
  const bytesOf = async (name) => (await download(name)).arrayBuffer();
  const compiled = compileToKeep(files, counted, isStoredCopy).catch(() =>
    WebAssembly.compileStreaming(download(WASM)),
  );
  const loader = download("pyodide.asm.mjs");
  const [stdlib, data] = [bytesOf("stdlib.zip"), bytesOf("data.zip")];
  // Last in line, so that Python can start while NumPy is still arriving.
  const packages = compiled.then(() => bytesOf("packages.zip"));
  // Pyodide would wait for ever on a file that fails, so it is handed each one ready.
  Promise.all([compiled, loader, stdlib, data, packages]).catch(fail);
  self.fetch = async (url) => new Response(`${url}`.endsWith(".zip") ? await stdlib : null);
  WebAssembly.instantiateStreaming = async (_, imports) => {
    const module = await compiled;
    return { module, instance: await WebAssembly.instantiate(module, imports).catch(fail) };
  };
  const pyodide = await loadPyodide({
    indexURL: new URL(".", location).href,
    createPyodideModule: (await import(URL.createObjectURL(await (await loader).blob()))).default,
    lockFileContents: { info, packages: {} },
    env: { PYTHONHASHSEED: "0" },
  });
  pyodide.runPython(UNPACK)(await packages);
  pyodide.unpackArchive(await data, "zip");
  const { Finder } = pyodide.pyimport("kddtools.site.runtime.on_demand");
  const finder = Finder((archive) => downloadNow(files[`${archive}.zip`].url));
  pyodide.pyimport("sys").meta_path.append(finder);
  const { Kernel } = pyodide.pyimport("kddtools.site.runtime.kernel");
  return Kernel((pushed) => postMessage({ pushed }));
}

let kernel;
onmessage = async ({ data: { files, isStoredCopy, name, parts } }) => {
  try {
    if (files) {
      await (kernel = start(files, isStoredCopy));
      postMessage({ started: true });
    } else {
      postMessage({ result: (await kernel).call(name, parts) });
    }
  } catch (error) {
    fail(error);
  }
};
