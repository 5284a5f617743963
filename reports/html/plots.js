// Small plots in SVG. Each places its marks from 0 to 1 along both axes.

const frame = {width: 320, height: 132, left: 42, right: 12, top: 8, bottom: 20};
const across = (x) => frame.left + x * (frame.width - frame.left - frame.right);
const upward = (y) => frame.height - frame.bottom - y * (frame.height - frame.top - frame.bottom);

/** A tick is a place and a label. */
function plot(caption, xTicks, yTicks, marks) {
  return html("figure", {},
    html("figcaption", {}, caption),
    svg("svg", {viewBox: `0 0 ${frame.width} ${frame.height}`, role: "img", "aria-label": caption},
      yTicks.map(([y, label]) => [
        svg("line", {class: "grid", x1: across(0), x2: across(1), y1: upward(y), y2: upward(y)}),
        svg("text", {x: frame.left - 5, y: upward(y) + 3, "text-anchor": "end"}, label)]),
      xTicks.map(([x, label]) =>
        svg("text", {x: across(x), y: frame.height - 6, "text-anchor": "middle"}, label)),
      marks));
}

function bar(series, from, to, height, tip) {
  const width = Math.max(across(to) - across(from) - 0.6, 0.4);
  return svg("rect",
    {class: series, x: across(from), y: upward(height), width, height: upward(0) - upward(height)},
    svg("title", {}, tip));
}

const polyline = (style, points) =>
  svg("polyline", {class: style, points: points.map(([x, y]) => [across(x), upward(y)]).join(" ")});

/** A random op's values against its law. */
function histogramPlot({edges, counts, expected}, backend) {
  const bins = counts.length;
  const top = Math.max(...counts, ...expected, 1);
  const bars = counts.map((count, i) => bar(seriesOf(backend), i / bins, (i + 1) / bins, count / top,
    `${rounded(edges[i])} to ${rounded(edges[i + 1])}: ${whole(count)}, ` +
    `against ${rounded(expected[i])} expected`));
  const steps = expected.flatMap((count, i) => [i, i + 1].map((edge) => [edge / bins, count / top]));
  return plot(`${counted(sum(counts), "value")}; the line is the law`,
    [0, bins >> 1, bins].map((edge) => [edge / bins, rounded(edges[edge])]),
    [[0, "0"], [1, rounded(top)]], [bars, polyline("law", steps)]);
}

/** How many cases had each worst error, with the cells' bars side by side. */
function errorCountPlot(cells) {
  const bins = cells[0].errors.cases_by_ulps.length;
  const limitOf = (bin) => (bin === 1 ? "½" : String(2 ** (bin - 2)));
  const label = (bin) => (bin === 0 ? "0" : bin === bins - 1 ? "more" : limitOf(bin));
  const most = Math.max(...cells.flatMap((cell) => cell.errors.cases_by_ulps), 10);
  const decades = Math.ceil(Math.log10(most));
  const heightOf = (count) => (Math.log10(count) + 0.3) / (decades + 0.3);
  const bars = cells.map((cell, place) => cell.errors.cases_by_ulps.map((count, bin) => {
    const edge = (part) => (bin + 0.1 + (0.8 * part) / cells.length) / bins;
    return count > 0 && bar(seriesOf(cell.backend), edge(place), edge(place + 1), heightOf(count),
      `${cell.backend}: ${counted(count, "case")} at ${label(bin)} ULP`);
  }));
  return plot("Cases by their worst error, in ULP",
    [0, 1, 2, 4, 6, 9, 12, bins - 1].map((bin) => [(bin + 0.5) / bins, label(bin)]),
    [1, 10 ** decades].map((count) => [heightOf(count), rounded(count)]), bars);
}

/** How near each size of case came to the limit. The scale ends at a thousandth and at ten times. */
function errorBySizePlot(cells) {
  const bins = cells[0].errors.worst_share_by_size.length;
  const placeOf = (bin) => (bin + 0.5) / bins;
  const heightOf = (share) => Math.min(Math.max((Math.log10(share) + 3) / 4, 0), 1);
  const lines = cells.map((cell) => {
    const points = cell.errors.worst_share_by_size
      .map((share, bin) => ({share, bin})).filter(({share}) => share > 0);
    return svg("g", {class: seriesOf(cell.backend)},
      polyline("trend", points.map(({share, bin}) => [placeOf(bin), heightOf(share)])),
      points.map(({share, bin}) =>
        svg("circle", {cx: across(placeOf(bin)), cy: upward(heightOf(share)), r: 2.5},
          svg("title", {}, `${cell.backend}: ${rounded(cell.errors.worst_ulps_by_size[bin])} ULP, ` +
            `${percent(share)} of the limit`))));
  });
  return plot("Worst share of the limit, by elements",
    [[1, "16"], [3, "256"], [5, "4K"], [7, "64K"], [9, "1M"]].map(([bin, text]) => [placeOf(bin), text]),
    [0.001, 0.01, 0.1, 1].map((share) => [heightOf(share), share === 1 ? "limit" : percent(share)]),
    [polyline("limit", [[0, heightOf(1)], [1, heightOf(1)]]), lines]);
}

const hasErrors = (cell) => Boolean(cell?.errors?.worst_share_by_size);
const errorPlots = (cells) => [errorCountPlot(cells), errorBySizePlot(cells)];

const backendLegend = (backends) => html("span", {class: "legend"}, backends.map(
  (backend) => html("span", {}, html("i", {class: seriesOf(backend)}), backend)));
