// The sortable, searchable list of terms, and which of them is selected.

// Each page fills this in before `start`. A column has a title, a value to sort by and, optionally, how to show it.
const page = {
  rows: data.rows,
  columns: [],
  filters: {},
  searched: (row) => [row.term],
  heading: (row) => [html("h2", {}, row.term)],
  evidence: () => [],
  onSelect: () => {},
  onStart: () => {},
  nothing: "No terms.",
};
const list = { rows: [], selected: null, sortedBy: null, descending: false, lines: new Map() };

function start() {
  page.columns = page.columns.filter((column) => column.always || page.rows.some((row) => present(column.value(row))));
  show(
    "filter",
    Object.keys(page.filters).map((name) => html("option", {}, name)),
  );
  byId("filter").hidden = Object.keys(page.filters).length < 2;
  byId("filter").onchange = byId("search").oninput = () => drawTable();
  const headers = page.columns.map((column) => {
    const button = html("button", { onclick: () => sortBy(column), title: column.help }, column.title);
    return (column.header = html("th", { class: column.style, scope: "col" }, button));
  });
  byId("table").tHead.append(html("tr", {}, headers));
  drawTable();
  focusRow();
  page.onStart();
}

function sortBy(column) {
  list.descending = list.sortedBy === column ? !list.descending : Boolean(column.largestFirst);
  list.sortedBy?.header.removeAttribute("aria-sort");
  column.header.setAttribute("aria-sort", list.descending ? "descending" : "ascending");
  list.sortedBy = column;
  drawTable();
}

// Blank cells come last in either direction.
function compareRows(first, second) {
  const [a, b] = [first, second].map(list.sortedBy.value);
  if (!present(a) || !present(b)) return present(b) - present(a);
  return (typeof a === "string" ? a.localeCompare(b) : a - b) * (list.descending ? -1 : 1);
}

function drawTable(wanted = list.selected) {
  const query = byId("search").value.trim().toLowerCase();
  const passes = page.filters[byId("filter").value] ?? (() => true);
  list.rows = page.rows.filter((row) => passes(row) && page.searched(row).join(" ").toLowerCase().includes(query));
  if (list.sortedBy) list.rows.sort(compareRows);
  list.lines = new Map(list.rows.map((row) => [row, html("tr", { tabindex: -1, onclick: () => select(row) })]));
  list.rows.forEach(drawLine);
  byId("table").tBodies[0].replaceChildren(...list.lines.values());
  show("listed", counted(list.rows.filter((row) => row.term).length, "term"));
  show("nothing", page.rows.length ? "Nothing matches." : page.nothing).hidden = list.rows.length > 0;
  select(list.lines.has(wanted) ? wanted : list.rows[0]);
}

function drawLine(row) {
  const cells = page.columns.map((column) => {
    const value = column.value(row);
    return html("td", { class: column.style }, column.show ? column.show(value, row) : value);
  });
  list.lines.get(row).replaceChildren(...cells);
}

function select(row) {
  const changed = row !== list.selected;
  list.lines.get(list.selected)?.removeAttribute("aria-current");
  list.lines.get(list.selected)?.setAttribute("tabindex", -1);
  list.selected = row;
  byId("pane").hidden = !row;
  if (!row) return;
  const line = list.lines.get(row);
  line.setAttribute("aria-current", "true");
  line.tabIndex = 0;
  line.scrollIntoView({ block: "nearest" });
  if (!changed) return;
  show("heading", page.heading(row));
  show("evidence", page.evidence(row));
  byId("pane").scrollTop = 0;
  resetPosts();
  page.onSelect(row);
}

function focusRow() {
  (list.lines.get(list.selected) ?? byId("search")).focus();
}

function step(by) {
  select(list.rows[list.rows.indexOf(list.selected) + by] ?? list.selected);
  focusRow();
}

// Go to a term, even if the search or the filter hides it.
function goTo(row) {
  showView("terms");
  if (list.lines.has(row)) {
    select(row);
  } else {
    byId("search").value = "";
    byId("filter").value = Object.keys(page.filters).find((name) => page.filters[name](row)) ?? "";
    drawTable(row);
  }
  focusRow();
}

keys.ArrowDown = () => step(1);
keys.ArrowUp = () => step(-1);
keys["/"] = () => byId("search").select();
