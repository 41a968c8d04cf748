// A notebook that runs only in Jupyter. Its page shows the saved outputs, and starts no Python.
document.body.classList.add("drawn");
document.getElementById("download").onclick = () => document.querySelector("[download]").click();
for (const entry of document.querySelectorAll("#contents a")) {
  entry.onclick = () => entry.closest("nav").hidePopover();
}
