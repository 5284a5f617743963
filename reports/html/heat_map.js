// Ops by dtypes with the backends side by side, and a panel on the chosen cell.

function errorShade(cell) {
  if (cell.cases === 0) return "unsupported";
  if (cell.worst_share > 1) return "new";
  return `heat${[0, 0.1, 0.25, 0.5].filter((step) => cell.worst_share > step).length}`;
}

const colourings = {
  "colour by outcome": {
    shadeOf: outcomeOf,
    legend: {passed: "passed", partly: "mostly unsupported", known: "known finding",
             new: "new finding", unsupported: "not judged"},
  },
  "colour by error": {
    shadeOf: errorShade,
    legend: {heat0: "exact", heat1: "to 10% of the limit", heat2: "25%", heat3: "50%",
             heat4: "100%", new: "past it"},
  },
};

function reachFacts(cell) {
  return facts([...reachOf(cell)].map(([feature, classes]) => [feature, classes.map(
    ({value, cases}) => html("span", {class: cases > 0 ? "chip" : "chip unreached"},
      value, html("small", {}, cases > 0 ? whole(cases) : "never")))]));
}

function cellPanel(cell) {
  const peers = backendNames.map((backend) => cellAt(backend, cell.op, cell.dtype)).filter(Boolean);
  const plotted = peers.filter(hasErrors);
  const reasons = Object.entries(cell.unsupported_reasons ?? {}).sort((a, b) => b[1] - a[1]);
  const section = (title, present, body) => present && [html("h3", {}, title), body()];
  return html("div", {},
    html("h2", {}, cell.op, " ", html("small", {}, `${cell.dtype} on ${cell.backend}`)),
    table(["backend", "cases", "failed", "known", "worst ULP", "unjudged"], peers.map((peer) => [
      [html("i", {class: seriesOf(peer.backend)}), peer.backend],
      whole(peer.cases), whole(peer.failed), whole(peer.known),
      peer.cases ? rounded(peer.worst_ulps) : "–", peer.cases ? percent(peer.unjudged_share) : "–"])),
    section("Findings", cell.findings.length > 0, () => cell.findings.map(findingRow)),
    section("Errors", plotted.length > 0, () => errorPlots(plotted)),
    section("Values", cell.histogram, () => histogramPlot(cell.histogram, cell.backend)),
    section("Unsupported", reasons.length > 0,
      () => facts(reasons.map(([reason, cases]) => [whole(cases), reason]))),
    section("Cases that were judged", cell.reach[1].length > 0, () => reachFacts(cell)));
}

/** Each backend's dtypes. One that it judged for no op would be a column of nothing. */
function columnGroups() {
  return backendNames.map((backend) => {
    const own = report.coverage.filter((cell) => cell.backend === backend);
    const judged = own.filter((cell) => cell.cases > 0);
    return {backend, dtypes: sortedDtypes(judged.length > 0 ? judged : own)};
  }).filter(({dtypes}) => dtypes.length > 0);
}

function heatMapHead(groups) {
  const gap = () => html("td", {class: "gap"});
  return html("thead", {},
    html("tr", {class: "backends"}, html("td"), groups.map(({backend, dtypes}) =>
      [html("th", {colspan: dtypes.length, title: backend}, backend), gap()])),
    html("tr", {class: "dtypes"}, html("td"), groups.map(({dtypes}) =>
      [dtypes.map((dtype) => html("th", {}, html("span", {}, dtype))), gap()])));
}

function heatMapView() {
  const groups = columnGroups();
  const squares = new Map();
  const panel = html("aside", {class: "card"}, note("Choose a cell."));
  const choose = (square) => {
    if (!squares.has(square)) return;
    grid.querySelector(".chosen")?.classList.remove("chosen");
    square.classList.add("chosen");
    panel.replaceChildren(cellPanel(squares.get(square)));
  };
  const squareOf = (cell) => {
    if (!cell) return html("td");
    const title = `${cell.op}, ${cell.dtype} on ${cell.backend}: ${counted(cell.cases, "case")}`;
    const square = html("td", {title, tabindex: 0});
    squares.set(square, cell);
    return square;
  };
  const rows = opNames.map((op) => ({op, node: html("tr", {}, html("th", {title: op}, op), groups.map(
    ({backend, dtypes}) => [dtypes.map((dtype) => squareOf(cellAt(backend, op, dtype))), html("td")]))}));
  const grid = html("table", {
    class: "heat",
    click: (event) => choose(event.target),
    keydown: (event) => event.key === "Enter" && choose(event.target),
  }, heatMapHead(groups), html("tbody", {}, rows.map(({node}) => node)));

  const legend = html("span", {class: "legend"});
  const colour = (name) => {
    const colouring = colourings[name];
    for (const [square, cell] of squares) square.dataset.shade = colouring.shadeOf(cell);
    legend.replaceChildren(...Object.entries(colouring.legend).map(
      ([shade, label]) => html("span", {}, html("i", {"data-shade": shade}), label)));
  };
  colour("colour by outcome");
  const first = (shade) => grid.querySelector(`[data-shade=${shade}]`);
  choose(first("new") ?? first("known") ?? first("passed"));

  const troubled = new Set(report.findings.map((finding) => finding.op));
  let matches = matcher("");
  let onlyTroubled = false;
  const refresh = () => {
    for (const {op, node} of rows) node.hidden = !matches(op) || (onlyTroubled && !troubled.has(op));
  };
  const chooseOps = (value) => {
    onlyTroubled = value !== "";
    refresh();
  };
  return {
    node: html("div", {},
      html("div", {class: "controls"}, menu("ops", "all ops", ["ops with findings"], chooseOps),
        menu("colours", null, Object.keys(colourings), colour), legend),
      html("div", {class: "split"}, html("div", {class: "card scroll"}, grid), panel)),
    filter(test) {
      matches = test;
      refresh();
    },
  };
}
