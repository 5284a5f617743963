// The report, indexed for the views.

const report = JSON.parse(document.getElementById("data").textContent);
const backendNames = report.backends.map((backend) => backend.name);
const opNames = unique(report.coverage.map((cell) => cell.op)).sort();

const keyOf = (backend, op, dtype) => JSON.stringify([backend, op, dtype]);
const cellsByKey = new Map(
  report.coverage.map((cell) => [keyOf(cell.backend, cell.op, cell.dtype), cell]));
const cellAt = (backend, op, dtype) => cellsByKey.get(keyOf(backend, op, dtype));

for (const cell of report.coverage) cell.findings = [];
for (const finding of report.findings) {
  finding.dtypes = unique([finding.dtype, ...(finding.seen_in ?? [])]);
  for (const dtype of finding.dtypes) {
    cellAt(finding.backend, finding.op, dtype)?.findings.push(finding);
  }
}

const dtypeFamilies = [/^float(32|64)$/, /^b?float16$/, /^int/, /^uint/, /^bool/, /^complex/, /./];

function sortedDtypes(cells) {
  const family = (dtype) => dtypeFamilies.findIndex((pattern) => pattern.test(dtype));
  return unique(cells.map((cell) => cell.dtype)).sort(
    (a, b) => family(a) - family(b) || a.localeCompare(b, "en", {numeric: true}));
}

function outcomeOf(cell) {
  if (cell.failed > 0 || cell.findings.some((finding) => finding.status === "new")) return "new";
  if (cell.known > 0 || cell.findings.length > 0) return "known";
  if (cell.cases === 0) return "unsupported";
  return cell.unsupported > cell.cases ? "partly" : "passed";
}

/** For each feature, its classes and how many judged cases had each. */
function reachOf(cell) {
  const [place, counts] = cell.reach;
  const features = new Map();
  report.reach_names[place].forEach(([feature, value], i) => {
    if (!features.has(feature)) features.set(feature, []);
    features.get(feature).push({value, cases: counts[i]});
  });
  for (const classes of features.values()) {
    classes.sort((a, b) => a.value.localeCompare(b.value, "en", {numeric: true}));
  }
  return features;
}

/** Names match ignoring case and underscores, as on the command line. */
const plainName = (text) => text.toLowerCase().replaceAll("_", "");

/** A test of whether a text holds every word of the query. */
function matcher(query) {
  const words = plainName(query).split(/\s+/);
  return (text) => words.every((word) => plainName(text).includes(word));
}

const seriesOf = (backend) => `series${backendNames.indexOf(backend) % 6}`;
