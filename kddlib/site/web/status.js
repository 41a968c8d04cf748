// The bar that tells what Python is doing, and the box for anything that needs a sentence.
const find = (name) => document.getElementById(name);

export function showStatus(text, { progress, busy = false } = {}) {
  // This is called for every frame of a drag.
  if (find("status").textContent !== text) {
    find("status").textContent = text;
    find("stop").hidden = !busy;
    find("progress").hidden = progress === undefined;
    find("status").classList.toggle("ready", text === "Python is ready");
  }
  if (progress !== undefined) find("progress").value = progress;
}

export function say(text) {
  find("notice").firstElementChild.textContent = text;
  find("notice").hidden = !text;
}

/** A new element, with properties and children. */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const button = (label, onclick) => make("button", { type: "button", onclick }, label);

find("dismiss").onclick = () => say("");
say("");
