// The ranked candidates and their evidence.

const CODED_FROM = 0.5;
const joined = (words) => words?.join(", ");
const hasGlossary = "glossary" in data.run.options || data.rows.some((row) => row.glossary_source);
const glossaryWord = (row) => (hasGlossary && row.rank ? (row.glossary_source ? "known" : "new") : null);
const glossaryCell = (word) => word && html("span", { class: word === "known" && "quiet" }, word);
const numbers = { style: "number", largestFirst: true };

page.nothing = "This run found no candidates.";
page.columns = [
  { title: "#", value: (row) => row.rank, style: "number soft" },
  { title: "Term", value: (row) => row.term, style: "term", always: true },
  { title: "Meaning?", help: "The model's guess", value: (row) => joined(row.likely_meaning), style: "soft elastic" },
  { title: "Kind", value: (row) => row.kind, style: "soft" },
  { title: "Glossary", value: glossaryWord, show: glossaryCell },
  { title: "Centrality", value: (row) => row.centrality, show: (value) => value?.toFixed(3), ...numbers },
  { title: "Est. coded", value: (row) => row.coded_share, show: meter, help: "Only the model's estimate", ...numbers },
  { title: "Posts", value: (row) => row.posts, show: whole, ...numbers },
  { title: "Authors", value: (row) => row.authors, show: whole, ...numbers },
  { title: "Uses", value: (row) => row.uses, show: whole, ...numbers },
];
page.searched = (row) => [row.term, row.kind, joined(row.likely_meaning), row.glossary_meaning];
page.filters = { "All terms": (row) => !row.unranked };
if (hasGlossary) page.filters["Not in the glossary"] = (row) => glossaryWord(row) === "new";
if (data.network) page.filters["Best community"] = (row) => row.in_best_community;

page.heading = (row) => [
  html("h2", {}, row.term),
  [row.kind, row.in_best_community && "best community", glossaryWord(row) === "new" && "not in the glossary"]
    .filter(present)
    .map((tag) => html("span", { class: "tag" }, tag)),
];

page.evidence = (row) => [
  facts("figures", [
    ["Score", decimal(row.score)],
    ["Coded share (estimate)", percent(row.coded_share)],
    ["Posts", whole(row.posts)],
    ["Distinct authors", whole(row.authors)],
    ["First seen", row.first_seen],
    ["By frequency", row.baseline_rank && `#${whole(row.baseline_rank)}`],
  ]),
  facts("pairs", [
    ["Why it ranks here", row.reasons?.join(" ")],
    ["Likely meaning", joined(row.likely_meaning) && `${joined(row.likely_meaning)} (the model's guess)`],
    ["Glossary", row.glossary_source && `${row.glossary_meaning ?? "Listed"} (${row.glossary_source})`],
    ["Communities", joined(row.communities)],
  ]),
  row.timeline && barChart({ title: `Posts per ${data.axis.unit}`, labels: data.axis.labels, values: row.timeline }),
  row.unranked && html("p", { class: "quiet" }, row.unranked),
];

posts.group = (post) =>
  present(post.score) && `The model reads these as ${post.score >= CODED_FROM ? "coded" : "regular"}`;
posts.about = (post) => [present(post.score) && `score ${post.score.toFixed(2)}`, post.id && `id ${post.id}`];

show("summary", data.run.terms.length ? `Seeds: ${joined(data.run.terms)}` : "");
if (data.network) drawNetwork(data.network);
