// A kernel reports "busy" and then "idle" for each frame. JupyterLab answers both by redrawing its
// status bar, its toolbar and the tab's icon, which is half of the browser's work in a drag.
// It has no setting for that, so its private `_updateStatus` is wrapped for the length of a move.
const REST_MS = 300;

/** Keep "busy" from JupyterLab until the figure rests. A kernel that is still busy then shows so. */
function holdBusySign(kernel) {
  if (!kernel.kddHold) {
    const update = kernel._updateStatus;
    // On the kernel, since each figure has its own copy of this script.
    const hold = (kernel.kddHold = { isBusy: false });
    kernel._updateStatus = (status) => {
      hold.isBusy = status === "busy";
      if (!hold.isBusy) update.call(kernel, status);
    };
    hold.release = () => {
      delete kernel._updateStatus;
      delete kernel.kddHold;
      if (hold.isBusy) kernel._updateStatus("busy");
    };
  }
  clearTimeout(kernel.kddHold.timer);
  kernel.kddHold.timer = setTimeout(kernel.kddHold.release, REST_MS);
}

const isPartOfMove = ({ changes = {}, edits = [], progress }) =>
  Object.keys(changes).length > 0 || edits.length > 0 || progress < 1;
