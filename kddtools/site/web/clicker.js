// The keys of a deck. They stay the clicker's after a control has been touched.
const ALWAYS = { PageDown: "next", PageUp: "previous", F5: "fullScreen" };
const UNLESS_TYPING = {
  ArrowRight: "next",
  ArrowDown: "next",
  " ": "next",
  ArrowLeft: "previous",
  ArrowUp: "previous",
  b: "blank",
  ".": "blank",
  q: "code",
  s: "speaker",
};

export function takeKeys(actions) {
  // Someone who reached a control with Tab has a keyboard, and wants the control's own keys.
  let tabbed = false;
  addEventListener("pointerdown", () => (tabbed = false), true);

  const takeKey = (event) => {
    const [target] = event.composedPath();
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    tabbed = (tabbed && target !== document.body) || key === "Tab";
    const isDecimalPoint = key === "." && target.matches("input:is([type=number], [type=text])");
    const typing = tabbed || target.matches("textarea, .jump-to-slide-input") || isDecimalPoint;
    const action = ALWAYS[key] ?? (typing ? null : UNLESS_TYPING[key]);
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    target.blur();
    tabbed = false;
    actions[action]();
  };
  // While capturing, so before any control sees the key.
  addEventListener("keydown", takeKey, true);
}
