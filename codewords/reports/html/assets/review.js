// The controls that turn a report into a review.

const FIELDS = ["meaning", "category", "note", "exceptions", "always_coded"];
const undoable = remembered.get("undoable") ?? [];
const statusOf = (row) => entryOf(row.term).status ?? "undecided";
const isOpen = (row) => ["undecided", "skipped"].includes(statusOf(row));
const shareOf = (row) => saved.shares.get(row.term);
const interval = (share) => share && `${percent(share.low)} to ${percent(share.high)}`;
const say = (message) => show("message", message);
const typed = new Map();

function labelOf(term, post) {
  const same = (mark) => mark.text === post.text && mark.start === post.start;
  return entryOf(term).examples?.find(same)?.label ?? null;
}

// `request` is made when its turn comes, so that it sees the effect of the key presses before it.
function save(term, request, done) {
  inTurn(() => ask("change", { term, ...request() }).then(done), term);
}

function saveUndoably(term, message, requestAndInverse) {
  let inverse;
  const request = () => {
    const [change, undoing] = requestAndInverse();
    inverse = { term, ...undoing };
    return change;
  };
  save(term, request, () => {
    undoable.push(inverse);
    say(`Saved to ${saved.file}: ${message}`);
  });
}

function decide(status) {
  const term = list.selected?.term;
  if (!term) return;
  saveUndoably(term, `${term} ${status}`, () => {
    const { status: before = "undecided", date = "" } = entryOf(term);
    return [{ fields: { status } }, { fields: { status: before, date }, if_status: status }];
  });
  step(1);
}

// A button toggles. A key only sets, so that going over marked posts again cannot clear them.
function mark(post, label, toggles) {
  const { term } = list.selected;
  saveUndoably(term, `a post of ${term}`, () => {
    const before = labelOf(term, post);
    return [
      { example: { ...post, label: toggles && before === label ? null : label } },
      { example: { ...post, label: before } },
    ];
  });
}

function markCurrent(label) {
  const post = selectedPosts()[posts.current];
  if (!posts.shown || !post) return say("Show the posts first: P");
  if (post.end > post.start) mark(post, label);
  focusPost(posts.current + 1);
}

function undo() {
  inTurn(async () => {
    const reopen = list.selected && statusOf(list.selected) !== "undecided";
    const last = undoable.at(-1) ?? (reopen && { term: list.selected.term, fields: { status: "undecided" } });
    if (!last) return say("Nothing to undo");
    await ask("change", last);
    undoable.pop();
    const row = page.rows.find(({ term }) => term === last.term);
    if (row) goTo(row);
    if (last.example) focusPost(selectedPosts().findIndex(({ text }) => text === last.example.text));
    say(last.example ? "Undid a mark" : `${last.term} is now ${statusOf(last)}`);
  });
}

function rankAgain() {
  if (!saved.can_rank) return say("Only the last discover run in this folder can be ranked again");
  if (byId("rank-again").disabled) return;
  byId("rank-again").disabled = true;
  say("Ranking again…");
  inTurn(async () => {
    try {
      await ask("rank", {});
    } catch (error) {
      say(`Could not rank again. ${error.message}`);
      byId("rank-again").disabled = false;
    }
  });
}

function saveField(name) {
  const [{ term }, input] = [list.selected, byId(name)];
  const phrases = () => input.value.split("|").filter((phrase) => phrase.trim());
  const value = name === "always_coded" ? input.checked : name === "exceptions" ? phrases() : input.value;
  // Letters typed while an earlier one is on its way go out together.
  const waiting = typed.has(term);
  typed.set(term, { ...typed.get(term), [name]: value });
  if (waiting) return;
  const request = () => {
    const fields = typed.get(term);
    typed.delete(term);
    return { fields };
  };
  save(term, request, () => say(`Saved to ${saved.file}: ${term}`));
}

function drawFields(evenWhileTyping) {
  const entry = entryOf(list.selected.term);
  for (const input of FIELDS.map(byId)) {
    if (input.type === "checkbox") input.checked = Boolean(entry.always_coded);
    else if (evenWhileTyping || input !== document.activeElement || !document.hasFocus())
      input.value = [entry[input.id] ?? []].flat().join(" | ");
  }
}

function drawControls() {
  const row = list.selected;
  for (const button of document.querySelectorAll("[data-status]"))
    button.ariaPressed = button.dataset.status === statusOf(row);
  for (const button of byId("posts").querySelectorAll("[data-label]"))
    button.ariaPressed = labelOf(row.term, button.post) === button.dataset.label;
  if (data.sample) show("evidence", sampleEvidence(row));
}

function sampleEvidence(row) {
  const share = shareOf(row);
  const judged = share?.judged ?? 0;
  return [
    facts("figures", [
      ["Uses", whole(row.uses)],
      ["Judged by you", `${judged} of ${row.examples.length} drawn`],
      ["Confirmed as coded", share && `${share.coded} (${percent(share.coded / judged)})`],
      ["95% interval", interval(share)],
    ]),
    judged < row.examples.length &&
      html("p", { class: "quiet" }, "Judge every post: leaving out the hard ones skews the share."),
  ];
}

// Seeds, and watchlist terms that this ranking does not hold, can be edited too.
function addUnrankedRows() {
  const listed = new Set(page.rows.map((row) => row.term));
  const add = (term, unranked) => listed.has(term) || (listed.add(term), page.rows.push({ term, unranked }));
  for (const term of data.run.terms) add(term, "A seed of this run. Accept it to have it detected too.");
  for (const term of saved.entries.keys()) add(term, "On the watchlist, and not part of this ranking.");
}

saved.onChange = () => {
  const first = !saved.drawn;
  saved.drawn = true;
  if (!data.sample) addUnrankedRows();
  list.rows.forEach(drawLine);
  const ranked = page.rows.filter((row) => !row.unranked);
  const seeds = data.run.terms.length ? `Seeds: ${data.run.terms.join(", ")}` : "";
  const progress = `${ranked.filter((row) => !isOpen(row)).length} of ${ranked.length} decided`;
  show("summary", [progress, `${counted(saved.watched, "term")} watched`, seeds].filter(present).join(" · "));
  const resumeAt = list.rows.findIndex((row) => statusOf(row) === "undecided");
  if (first && !data.sample && list.selected === list.rows[0] && resumeAt > 0) step(resumeAt);
  if (list.selected) drawControls();
};
saved.onIdle = () => {
  if (list.selected) drawFields(false);
  if (saved.round > data.round && !document.activeElement.matches(".fields input")) {
    remembered.set("undoable", undoable);
    remembered.set("reveal", byId("reveal-always").checked);
    location.reload();
  }
};

page.rows = [...data.rows];
if (data.sample) {
  const column = (title, value, show) => ({
    title,
    value: (row) => value(shareOf(row)),
    show,
    ...numbers,
    always: true,
  });
  page.columns.push(
    column(
      "Judged",
      (share) => share?.judged ?? 0,
      (judged, row) => `${judged} of ${row.examples.length}`,
    ),
    column("Confirmed", (share) => share && share.coded / share.judged, meter),
    column(
      "95% interval",
      (share) => share?.low,
      (_, row) => interval(shareOf(row)),
    ),
  );
} else {
  page.filters["Still open"] = (row) => !row.unranked && isOpen(row);
  page.filters["Watchlist and seeds"] = (row) => row.unranked || statusOf(row) !== "undecided";
  byId("rank-again").onclick = keys.g = rankAgain;
}
const afterTerm = page.columns.findIndex((column) => column.style === "term") + 1;
page.columns.splice(afterTerm, 0, {
  title: "Decision",
  value: (row) => (statusOf(row) === "undecided" ? null : statusOf(row)),
  show: (status) => status && html("span", { class: status }, status),
  style: "status",
  always: true,
});
const searchedEvidence = page.searched;
page.searched = (row) => [...searchedEvidence(row), entryOf(row.term).meaning, entryOf(row.term).note];
page.onSelect = () => {
  drawFields(true);
  drawControls();
};
page.onStart = () => {
  if (data.round) say("Ranked again with your decisions");
  inTurn(() => ask("state"));
};
posts.controls = (post) =>
  post.end > post.start &&
  Object.entries({ coded: "C", regular: "X" }).map(([label, key]) => {
    const pressed = String(labelOf(list.selected.term, post) === label);
    const attributes = { "data-label": label, "aria-pressed": pressed, onclick: () => mark(post, label, true) };
    return Object.assign(html("button", attributes, `${label} `, html("kbd", { "aria-hidden": "true" }, key)), {
      post,
    });
  });

for (const button of document.querySelectorAll("[data-status]"))
  button.onclick = keys[button.ariaKeyShortcuts] = () => decide(button.dataset.status);
for (const name of FIELDS) byId(name).oninput = () => saveField(name);
for (const [key, name] of Object.entries({ m: "meaning", n: "note", e: "exceptions" }))
  keys[key] = () => byId(name).focus();
byId("undo").onclick = keys.u = undo;
byId("reveal-always").checked = Boolean(remembered.get("reveal"));
keys.c = () => markCurrent("coded");
keys.x = () => markCurrent("regular");
