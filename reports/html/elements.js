// Builds elements. Strings become text nodes, so nothing in a report is ever read as markup.

function fill(node, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(key, value);
    else if (value !== undefined) node.setAttribute(key, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) node.append(child);
  }
  return node;
}

/** Children may be nested lists; null, false and "" are left out. */
const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const wholeNumbers = new Intl.NumberFormat("en-US");
const whole = (count) => wholeNumbers.format(count);
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

function rounded(given) {
  const value = Number(given);
  if (!Number.isFinite(value)) return String(given);
  return Math.abs(value) >= 1e6 ? value.toExponential(1) : String(Number(value.toPrecision(3)));
}

const percent = (share) => `${rounded(100 * share)}%`;
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const unique = (items) => [...new Set(items)];
const note = (text) => html("p", {class: "note"}, text);

function table(titles, rows) {
  return html("table", {class: "plain"},
    html("thead", {}, html("tr", {}, titles.map((title) => html("th", {}, title)))),
    html("tbody", {}, rows.map((row) => html("tr", {}, row.map((cell) => html("td", {}, cell))))));
}

/** Pairs of a label and a value; those with no value are left out. */
function facts(pairs) {
  return html("dl", {}, pairs.filter(([, value]) => value).map(
    ([label, value]) => [html("dt", {}, label), html("dd", {}, value)]));
}

/** `choose` gets the value, which is "" for `anyLabel`. */
function menu(name, anyLabel, values, choose) {
  return html("select", {name, "aria-label": name, change: (event) => choose(event.target.value)},
    anyLabel && html("option", {value: ""}, anyLabel),
    values.map((value) => html("option", {value}, value)));
}

/** Its body is built when it is first opened. */
function disclosure(attributes, summary, makeBody) {
  const node = html("details", attributes, html("summary", {}, summary));
  node.addEventListener("toggle", () => node.append(makeBody()), {once: true});
  return node;
}
