// The speaker's view is the deck in a second window, with a third copy that is one press ahead.
// All that they share is the position, by messages, which also pass between local files.
const find = (name) => document.getElementById(name);
const copy = (name) => `${location.pathname}?${name}${location.hash}`;

/** "speaker", "preview", or nothing for the deck that the hall sees. */
export const role = location.search.match(/^\?(speaker|preview)$/)?.[1];
const above = { speaker: opener, preview: parent }[role];
let below;
/** The window whose message is being followed, and which needs no echo. */
let leader;
/** When the position was chosen. If two messages cross, the later choice holds. */
let movedAt = role ? 0 : Date.now();

export const openSpeakersView = () => open(copy("speaker"), "speaker", "width=1200,height=760");

/** Keep the copies at one position. Gives the function to call when this one has moved. */
export function joinCopies(getPosition, setPosition) {
  const tell = (other) => other?.postMessage({ position: getPosition(), movedAt }, "*");
  addEventListener("message", ({ data, source, origin }) => {
    if (origin !== self.origin) return;
    if (data.isNew || (data.isOpen && source !== below)) tell((below = source));
    if (!data.position || data.movedAt < movedAt) return;
    [leader, movedAt] = [source, data.movedAt];
    setPosition(data.position);
    leader = null;
  });
  above?.postMessage({ isNew: true }, "*");
  // A deck that was reloaded has forgotten its speaker's view.
  if (role === "speaker") setInterval(() => above?.postMessage({ isOpen: true }, "*"), 500);
  return () => {
    if (!leader) movedAt = Date.now();
    for (const other of [above, below]) if (other !== leader) tell(other);
  };
}

export function setUpSpeakersView() {
  find("speaker").hidden = false;
  find("speaker").querySelector("iframe").src = copy("preview");
  const tick = () => {
    // Kept in the window's own storage, so that the timer outlasts a reload.
    sessionStorage.started ??= Date.now();
    const seconds = Math.floor((Date.now() - sessionStorage.started) / 1000);
    find("clock").textContent = `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, 0)}`;
    find("time").textContent = new Date().toLocaleTimeString([], { timeStyle: "short" });
  };
  find("clock").onclick = () => tick(sessionStorage.removeItem("started"));
  setInterval(tick, 1000);
  tick();
}

export function showNotes(slide, nextPress) {
  find("notes").innerHTML = slide.querySelector(".notes").innerHTML;
  find("next").textContent = nextPress;
}
