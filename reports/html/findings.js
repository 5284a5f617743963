// The list of findings, and its filters.

function mismatchTable(finding) {
  const placeOf = ({output, index}) => `${output > 0 ? `output ${output} ` : ""}[${index}]`;
  return [
    table(["index", "expected", "got", "allowed"],
      finding.mismatches.map((each) => [placeOf(each), each.expected, each.got, each.allowed])),
    finding.output_elements && note(
      `${whole(finding.wrong_elements)} of ${counted(finding.output_elements, "element")} wrong`)];
}

function trialsText({inside, outside}) {
  if (!inside?.tried) return "";
  return `failed ${inside.failed} of ${inside.tried} inside, ` +
    `${outside.failed} of ${outside.tried} outside`;
}

function findingBody(finding) {
  const {shrink} = finding;
  const code = (text) => text && html("pre", {}, text);
  return html("div", {class: "body"}, facts([
    ["case", code(finding.call)],
    ["what", code(finding.message)],
    ["wrong", finding.mismatches && mismatchTable(finding)],
    ["values", finding.histogram && histogramPlot(finding.histogram, finding.backend)],
    ...finding.when_text.split("; or ").map((region, i) => [i === 0 ? "when" : "or", region]),
    ["trials", trialsText(finding)],
    ["any", finding.any.join(", ")],
    ["also", finding.other_kinds?.join(", ")],
    ["like", finding.like],
    ["passes", finding.allowance && `with --allow ${finding.allowance}`],
    ...Object.entries(finding.controls ?? {}).map((control) => ["control", control.join(": ")]),
    ["seen", `in ${counted(finding.failures, "case")}, of ${finding.dtypes.join(", ")}`],
    ["shrunk", shrink.from && `from ${shrink.from} in ${counted(shrink.evaluations, "run")}`],
    ["note", finding.remark],
    ["reason", finding.reason],
    ["log", code(finding.log)],
    ["replay", html("pre", {class: "command"}, finding.replay)],
    ["file", finding.case ? disclosure({}, finding.case_file, () => code(finding.case))
                          : finding.case_file],
  ]));
}

function findingRow(finding) {
  return disclosure({class: "finding"}, [
    html("span", {class: `badge ${finding.status}`}, finding.status),
    html("b", {}, finding.id),
    html("span", {class: "kind"}, finding.kind),
    html("span", {class: "where"}, finding.backend),
    html("span", {class: "gist"}, finding.reason || finding.when_text || finding.call),
  ], () => findingBody(finding));
}

function findingsView() {
  const chosen = {status: "", kind: "", backend: ""};
  let matches = matcher("");
  const rows = report.findings.map((finding) => ({
    finding,
    node: findingRow(finding),
    text: [finding.id, finding.kind, finding.backend, finding.when_text, finding.reason,
           finding.message, ...finding.dtypes].join(" "),
  }));
  const tally = html("span", {class: "note tally"});
  const refresh = () => {
    for (const {finding, node, text} of rows) {
      node.hidden = !matches(text) ||
        Object.entries(chosen).some(([key, value]) => value && finding[key] !== value);
    }
    const shown = rows.filter(({node}) => !node.hidden).length;
    tally.textContent = `${shown} of ${counted(rows.length, "finding")}`;
  };
  const menus = Object.keys(chosen).map((key) =>
    menu(key, `any ${key}`, unique(report.findings.map((finding) => finding[key])), (value) => {
      chosen[key] = value;
      refresh();
    }));
  return {
    node: html("div", {}, html("div", {class: "controls"}, menus, tally),
      html("div", {class: "card list"}, rows.map(({node}) => node))),
    filter(test) {
      matches = test;
      refresh();
    },
  };
}
