// A card of plots for each op, in one dtype at a time.

/** `cardsOf` turns the cells of one dtype into cards, each with its `op` and `node`. */
function gallery(cells, whenEmpty, cardsOf) {
  if (cells.length === 0) return {node: note(whenEmpty), filter() {}};
  const dtypes = sortedDtypes(cells);
  const holder = html("div", {class: "gallery"});
  let cards = [];
  let matches = matcher("");
  const refresh = () => {
    for (const {op, node} of cards) node.hidden = !matches(op);
  };
  const show = (dtype) => {
    cards = cardsOf(cells.filter((cell) => cell.dtype === dtype));
    holder.replaceChildren(...cards.map(({node}) => node));
    refresh();
  };
  show(dtypes[0]);
  return {
    node: html("div", {},
      html("div", {class: "controls"}, menu("dtype", null, dtypes, show), backendLegend(backendNames)),
      holder),
    filter(test) {
      matches = test;
      refresh();
    },
  };
}

function card(op, remark, plots) {
  const title = html("h2", {}, op, " ", html("small", {}, remark));
  return {op, node: html("section", {class: "card"}, title, plots)};
}

/** The ops that came nearest to their limit are first. */
function accuracyView() {
  return gallery(report.coverage.filter(hasErrors), "No error was measured.", (cells) =>
    unique(cells.map((cell) => cell.op)).map((op) => {
      const own = cells.filter((cell) => cell.op === op);
      return {op, own, worst: Math.max(...own.map((cell) => cell.worst_share))};
    }).sort((a, b) => b.worst - a.worst).map(({op, own, worst}) =>
      card(op, worst > 1 ? "past the limit" : `${percent(worst)} of the limit`, errorPlots(own))));
}

function randomView() {
  return gallery(report.coverage.filter((cell) => cell.histogram), "No random op was judged.",
    (cells) => cells.sort((a, b) => a.op.localeCompare(b.op)).map((cell) =>
      card(cell.op, cell.backend, histogramPlot(cell.histogram, cell.backend))));
}
