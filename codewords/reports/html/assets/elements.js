// Shared by every page. Strings become text nodes, never markup, so a post cannot act on the page.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const present = (value) => value !== null && value !== undefined && value !== "" && value !== false;
const whole = (number) => number?.toLocaleString("en");
const percent = (share) => (present(share) ? `${Math.round(share * 100)}%` : null);
const decimal = (number) => number?.toLocaleString("en", { maximumSignificantDigits: 3 });
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (present(value)) node.setAttribute(name, value);
  }
  node.replaceChildren(...children.flat(2).filter(present));
  return node;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const show = (id, ...children) => fill(byId(id), {}, children);

// A list of [name, value], leaving out what does not apply.
function facts(className, pairs) {
  const items = pairs
    .filter(([, value]) => present(value))
    .map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]);
  const grouped = className === "figures" ? items.map((item) => html("div", {}, item)) : items;
  return items.length ? html("dl", { class: className }, grouped) : null;
}

function showView(name) {
  for (const button of document.querySelectorAll("[data-view]")) {
    button.setAttribute("aria-pressed", button.dataset.view === name);
    byId(button.dataset.view).hidden = button.dataset.view !== name;
  }
}

// What each key does in the list of terms. Only the arrows repeat when held, so a long press decides once.
const keys = {};

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || byId("keys").open) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  let action = byId("terms").hidden ? null : keys[key];
  if (event.target.matches("input:not([type=checkbox]), select")) {
    const leaves = key === "Escape" || (key === "Enter" && event.target.matches("input"));
    action = leaves ? focusRow : null;
  } else if (key === "?") {
    action = () => byId("keys").showModal();
  }
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || key.startsWith("Arrow")) action(event);
}

document.addEventListener("keydown", onKey);
for (const button of document.querySelectorAll("[data-view]")) button.onclick = () => showView(button.dataset.view);
byId("show-keys").onclick = () => byId("keys").showModal();
byId("close-keys").onclick = () => byId("keys").close();
