// Detections: counts by word and over time, and the posts by score.

const everyPost = data.rows.flatMap((row) => row.examples).sort((a, b) => b.score - a.score);
const allWords = { ...data.total, examples: everyPost };
const nameOf = (row) => row.term || "All words";
const numbers = { style: "number", largestFirst: true };

page.rows = data.rows.length > 1 ? [allWords, ...data.rows] : data.rows;
page.nothing = "None of the words was found.";
page.columns = [
  { title: "Word", value: nameOf, style: "term", always: true },
  { title: "Uses", value: (row) => row.uses, show: whole, ...numbers },
  { title: "Judged coded", value: (row) => row.coded, show: whole, ...numbers },
  { title: "Share", value: (row) => row.coded / row.uses, show: meter, ...numbers },
];
page.heading = (row) => [html("h2", {}, nameOf(row))];
page.evidence = (row) => [
  facts("figures", [
    ["Uses", whole(row.uses)],
    ["Judged coded", whole(row.coded)],
    ["Coded share (estimate)", percent(row.coded / row.uses)],
  ]),
  barChart({
    title: `Uses per ${data.axis.unit}, the coded ones in blue`,
    labels: data.axis.labels,
    values: row.timeline,
    parts: row.coded_timeline,
    tall: true,
  }),
  row.examples.length < row.uses &&
    html(
      "p",
      { class: "quiet" },
      `This page holds ${whole(row.examples.length)} of the ${whole(row.uses)} uses: each word's highest scores. `,
      "A .csv report holds them all.",
    ),
];

const signed = ([word, effect]) => `${word}\u00a0${effect < 0 ? "−" : "+"}${Math.abs(effect).toFixed(2)}`;
posts.group = (post) => `Judged ${post.verdict}`;
posts.about = (post) => [
  `score ${post.score.toFixed(2)}`,
  list.selected === allWords && post.word,
  post.layer !== "general" && `layer: ${post.layer}`,
  post.day,
  post.id ? `id ${post.id}` : post.place,
  post.explanation.length > 0 && `moved by ${post.explanation.map(signed).join(", ")}`,
];

const listedWords = data.words > data.rows.length ? `; the ${whole(data.rows.length)} most often coded are listed` : "";
show("summary", `${counted(allWords.uses, "use")} of ${counted(data.words, "word")}${listedWords}`);
