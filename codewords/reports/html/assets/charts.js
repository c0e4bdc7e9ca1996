// Small bar charts, drawn as SVG.

// `parts`, where given, are drawn over the `values` that they are part of.
function barChart({ title, labels, values, parts, tall }) {
  const peak = Math.max(0, ...values);
  if (!peak) return null;
  const bar = (className, place, value) => {
    const height = value ? Math.max(2, (100 * value) / peak) : 0;
    const width = Math.min(0.8, values.length / 20);
    return svg("rect", { class: className, x: place + (1 - width) / 2, width, y: 100 - height, height });
  };
  const describe = (place) =>
    `${whole(values[place])}${parts ? `, ${whole(parts[place])} coded` : ""} (${labels[place]})`;
  const bars = values.map((value, place) => [
    bar(parts ? "whole" : "part", place, value),
    parts && bar("part", place, parts[place]),
    svg("rect", { class: "hover", x: place, width: 1, height: 100 }, svg("title", {}, describe(place))),
  ]);
  const highest = `peak ${describe(values.indexOf(peak))}`;
  const frame = {
    class: tall ? "bars tall" : "bars",
    viewBox: `0 0 ${values.length} 100`,
    preserveAspectRatio: "none",
  };
  return html(
    "figure",
    {},
    html("figcaption", {}, html("h3", {}, title), highest),
    svg("svg", { ...frame, role: "img", "aria-label": `${title}, ${highest}` }, bars),
    labels.length > 1 && html("div", { class: "ticks" }, html("span", {}, labels[0]), html("span", {}, labels.at(-1))),
  );
}

function meter(share) {
  if (!present(share)) return null;
  const filled = html("span", {});
  filled.style.width = percent(share);
  return [percent(share), html("span", { class: "meter" }, filled)];
}
