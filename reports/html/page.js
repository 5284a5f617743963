// The verdict, the backends, and the tabs. A view is built when it is first shown.

function backendCard(backend) {
  const cells = report.coverage.filter((cell) => cell.backend === backend.name);
  const total = (key) => sum(cells.map((cell) => cell[key]));
  const ops = unique(cells.filter((cell) => cell.cases > 0).map((cell) => cell.op)).length;
  const findings = (status) => report.findings.filter(
    (finding) => finding.backend === backend.name && finding.status === status).length;
  const figure = (count, label, style = "") =>
    html("span", {class: count > 0 ? style : ""}, html("b", {}, whole(count)), label);
  const part = (shade, key) => html("i", {"data-shade": shade, style: `flex-grow: ${total(key)}`,
    title: `${whole(total(key))} ${key}`});
  const allowed = [...backend.allowances, ...report.allow].join(", ");
  return html("section", {class: "card backend"},
    html("h2", {}, backend.name, " ", html("small", {}, `${backend.version} · ${backend.device}`)),
    html("div", {class: "figures"}, figure(findings("new"), "new", "bad"),
      figure(findings("known"), "known", "warned"), figure(ops, "ops"),
      figure(total("cases"), "cases")),
    html("div", {class: "meter"}, part("passed", "passed"), part("known", "known"),
      part("new", "failed"), part("unsupported", "unsupported")),
    allowed && note(`Allowed: ${allowed}`));
}

function warnings() {
  const stale = report.rules.filter((rule) => rule.stale);
  const lines = [
    ...report.caveats,
    ...report.gates.unmet.map((gate) => `Unmet gate on ${gate.backend}: ${gate.message}`),
  ];
  const list = (items) => html("ul", {}, items.map((item) => html("li", {}, item)));
  return lines.length + stale.length > 0 && html("div", {class: "card warnings"}, list(lines),
    stale.length > 0 && disclosure({}, counted(stale.length, "stale rule"),
      () => list(stale.map((rule) => `On ${rule.backend}, ${rule.origin}: ${rule.reason}`))));
}

function runView() {
  const describe = (backend) => html("section", {class: "card"}, html("h2", {}, backend.name), facts([
    ["argument", backend.argument],
    ["processor", backend.instruction_set],
    ["allowed", backend.allowances.join(", ")],
    ...Object.entries(backend.checks_not_applied).map(
      ([check, reason]) => ["not checked", `${check}: ${reason}`]),
    ["not in the catalog", backend.unknown_ops.join(", ")],
  ]));
  const settings = html("section", {class: "card"}, html("h2", {}, "Run"), facts([
    ["seed", report.seed],
    ["cases a cell", report.cases_per_cell],
    ["where", report.where.join(" ")],
    ["allowed", report.allow.join(", ")],
    ["strict", report.strict && "yes"],
    ...Object.entries(report.summary).map(
      ([key, count]) => [key.replace("_", " "), count && whole(count)]),
  ]));
  return {node: html("div", {class: "gallery"}, settings, report.backends.map(describe)), filter() {}};
}

const tabs = [
  {id: "coverage", title: "Coverage", make: heatMapView},
  {id: "findings", title: `Findings (${report.findings.length})`, make: findingsView},
  {id: "accuracy", title: "Accuracy", make: accuracyView},
  {id: "random", title: "Random ops", make: randomView},
  {id: "run", title: "Run", make: runView},
];
for (const tab of tabs) tab.link = html("a", {href: `#${tab.id}`}, tab.title);

const main = html("main");
const search = html("input", {type: "search", placeholder: "Filter", "aria-label": "Filter", input: show});

function show() {
  const current = tabs.find((tab) => `#${tab.id}` === location.hash) ?? tabs[0];
  for (const tab of tabs) tab.link.setAttribute("aria-current", tab === current);
  current.view ??= current.make();
  current.view.filter(matcher(search.value));
  if (main.firstChild !== current.view.node) main.replaceChildren(current.view.node);
}

document.title = `opconform: ${report.headline}`;
fill(document.body, {}, [
  html("header", {},
    html("h1", {class: report.failed ? "bad" : "good"}, report.headline),
    note(`opconform · ${counted(report.summary.cases, "case")} judged · seed ${report.seed}`)),
  html("div", {class: "gallery"}, report.backends.map(backendCard)),
  warnings(),
  html("nav", {}, tabs.map((tab) => tab.link), search),
  main,
]);
addEventListener("hashchange", show);
show();
