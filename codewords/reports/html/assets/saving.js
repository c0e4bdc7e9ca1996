// Talking to the review server. The page shows only what the server says is on disk.

// Often enough that a second tab, or an edit in the terminal, shows up before it matters.
const REFRESH_MS = 2000;
const token = new URLSearchParams(location.search).get("token");
// The server's last answer. review.js adds what happens `onChange` and `onIdle`.
const saved = { entries: new Map(), shares: new Map(), text: "" };
const requests = { queue: Promise.resolve(), waiting: 0, unsaved: 0, lost: [] };
const entryOf = (term) => saved.entries.get(term) ?? {};

async function ask(path, body) {
  const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(path, { ...options, headers: { "X-Token": token } }).catch(() => {
    throw new Error("The review has stopped. Run codewords review again; what was saved is kept.");
  });
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  if (text === saved.text) return;
  const state = JSON.parse(text);
  Object.assign(saved, state, { text, entries: new Map(state.entries), shares: new Map(state.shares) });
  saved.onChange();
}

// Requests run one at a time, in the order of the key presses. `term` names what is lost if this one fails.
function inTurn(work, term) {
  requests.waiting += 1;
  if (term) requests.unsaved += 1;
  requests.queue = requests.queue.then(async () => {
    try {
      await work();
      requests.lost = requests.lost.filter((lost) => lost !== term);
      showProblem("");
    } catch (error) {
      if (term && !requests.lost.includes(term)) requests.lost.push(term);
      showProblem(error.message);
    }
    requests.waiting -= 1;
    if (term) requests.unsaved -= 1;
    if (!requests.waiting) saved.onIdle();
  });
}

function showProblem(cause) {
  const text = `${requests.lost.length ? `Not saved: ${requests.lost.join(", ")}. ` : ""}${cause}`;
  if (text !== byId("problem").textContent) show("problem", text).hidden = !text;
}

function refresh() {
  if (!requests.waiting && !document.hidden) inTurn(() => ask("state"));
}

// What this tab must remember while it reloads for a new ranking.
const remembered = {
  get: (name) => JSON.parse(sessionStorage.getItem(`${token} ${name}`)),
  set: (name, value) => sessionStorage.setItem(`${token} ${name}`, JSON.stringify(value)),
};

setInterval(refresh, REFRESH_MS);
addEventListener("focus", refresh);
addEventListener("beforeunload", (event) => requests.unsaved && event.preventDefault());
