// Which drills this browser has answered. The records never leave it.
const KEPT_PER_DRILL = 5;

/** A site keeps a record for each page, which its Start over erases. Jupyter has one for all. */
function keys() {
  const { root, address = "" } = document.documentElement.dataset;
  const site = root ? new URL(root, location).pathname : "Jupyter";
  const ending = `:drills of ${site}`;
  return { own: `note:kddlib:${site}${address}${ending}`, ending, page: address };
}

function read(key) {
  try {
    return JSON.parse(localStorage.getItem(key)).filter((attempt) => attempt?.name);
  } catch {
    return [];
  }
}

/** Those that could not be stored, since a browser's storage may be full or blocked. */
const unstored = [];

function storedKeys() {
  try {
    return Object.keys(localStorage).filter((key) => key.endsWith(keys().ending));
  } catch {
    return [];
  }
}

export function forgetAttempts() {
  for (const key of storedKeys()) localStorage.removeItem(key);
}

/** Each has a drill's `name`, its `numbers`, whether it was `right`, and its `page`. Oldest first. */
export function attempts() {
  return [...storedKeys().flatMap(read), ...unstored].sort((one, other) => one.at - other.at);
}

/** Only the first answer to one set of numbers counts, since a later one has had help. */
export function noteAttempt(name, numbers, right) {
  if (attempts().some((earlier) => earlier.name === name && earlier.numbers === numbers)) return;
  const { own, page } = keys();
  const attempt = { name, numbers, right, page, at: Date.now() };
  const all = [...read(own), attempt];
  const old = all.filter((each) => each.name === name).slice(0, -KEPT_PER_DRILL);
  try {
    localStorage.setItem(own, JSON.stringify(all.filter((each) => !old.includes(each))));
  } catch {
    unstored.push(attempt);
  }
  dispatchEvent(new Event("kdd-attempt"));
}
