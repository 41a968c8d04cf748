// Shows a view in Jupyter. This is appended to the view's script, which defines `mount`.
const WAITING =
  "Waiting for the kernel. If your function loops for ever, press Interrupt (■) in the toolbar.";
const RESTARTED = "The kernel has restarted. Choose Run ▸ Run All Cells.";
// Without a kernel, Run All Cells starts one but runs only the first cell.
const SHUT_DOWN = "The kernel was shut down. Choose Kernel ▸ Restart Kernel and Run All Cells.";
// While a tab waits for an earlier server's kernel, Run All and Restart only erase the outputs.
const CUT_OFF =
  "The connection to the kernel is lost. If Jupyter was stopped, start it again. Then save this " +
  "notebook, reload the page, and choose Run ▸ Run All Cells.";
const THEME = {
  "--kdd-ink": "var(--jp-content-font-color1, currentColor)",
  "--kdd-surface": "var(--jp-layout-color1, var(--vscode-input-background, Canvas))",
  "--kdd-accent": "var(--jp-brand-color1, #0072b2)",
};

/** Tell `view` whenever its kernel cannot answer. Gives a function that ends the watch. */
function watchKernel(model, view) {
  // Only JupyterLab and Notebook 7 hand their kernel to a widget.
  const kernel = model.widget_manager?.kernel;
  let restarted = false;
  const tell = () => {
    if (kernel?.isDisposed || kernel?.status === "dead") view.status(SHUT_DOWN);
    else if (restarted) view.status(RESTARTED);
    else view.status(kernel.connectionStatus === "connected" ? "" : CUT_OFF);
  };
  model.on("comm_live_update", () => {
    restarted = true;
    tell();
  });
  const signals = [kernel?.connectionStatusChanged, kernel?.disposed];
  for (const signal of signals) signal?.connect(tell);
  return () => signals.forEach((signal) => signal?.disconnect(tell));
}

export default {
  async render({ model, el, host }) {
    const { kind, line: reference, still } = model.get("_setup");
    const line = await host.getModel(reference);
    for (const entry of Object.entries(THEME)) el.style.setProperty(...entry);
    Object.assign(el.style, { width: "100%", minWidth: 0 });
    // VS Code has all outputs in one page, so this hides its own still picture by name.
    const hide = `.${still}, .jp-OutputArea-child:has(.${still}) { display: none !important }`;
    const onLive = () => el.append(Object.assign(document.createElement("style"), { textContent: hide }));
    const send = (request) => {
      const kernel = model.widget_manager?.kernel;
      if (kernel && isPartOfMove(request)) holdBusySign(kernel);
      model.send(request);
    };
    // This outlives the view, which is erased if its cell is among those that wait. See widget.py.
    line.on("msg:custom", (message) => message.echo && model.send(message));
    const onMessage = (callback) => line.on("msg:custom", (it) => it.echo || callback(it));
    const view = mount(el, { send, onMessage, onLive, waiting: WAITING }, { kind });
    const unwatch = watchKernel(model, view);
    const unfollow = followCues(el, view, model);
    return () => {
      unwatch();
      unfollow();
      view.close();
    };
  },
};
