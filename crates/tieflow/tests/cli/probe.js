// Inspects the report that it is appended to, and replaces it with the findings as JSON.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((element) => element.textContent);
const faults = [];

if (document.scripts.length > 1) faults.push("the report has a script");
if (all("[src], link").length > 1) faults.push("the report loads something");

for (const file of files) {
  const parsed = new DOMParser().parseFromString(file, "image/svg+xml");
  if (parsed.querySelector("parsererror, script")) faults.push("an SVG file is not well formed");
}

for (const svg of all("figure svg")) {
  const frame = svg.getBoundingClientRect();
  for (const text of all("text", svg)) {
    const { left, right, top, bottom } = text.getBoundingClientRect();
    const beyond = [frame.left - left, right - frame.right, frame.top - top, bottom - frame.bottom];
    if (Math.max(...beyond) > 1) faults.push(`"${text.textContent}" is cut off`);
  }
}

for (const table of all("table")) {
  const points = new Map();
  for (const cell of all("td.number", table).filter((cell) => cell.textContent.includes("."))) {
    const range = new Range();
    range.setStart(cell.firstChild, cell.textContent.indexOf("."));
    range.setEnd(cell.firstChild, range.startOffset + 1);
    const { left } = range.getBoundingClientRect();
    if (!points.has(cell.cellIndex)) points.set(cell.cellIndex, left);
    if (Math.abs(points.get(cell.cellIndex) - left) > 1.5) {
      faults.push(`${cell.textContent} is out of line`);
    }
  }
}

const findings = JSON.stringify({
  faults,
  figures: all("figure svg").length,
  files: files.length,
  cells: texts("td"),
  labels: texts("svg text"),
});
// As escapes, markup survives the dump of the page.
const escape = (character) => `\\u00${character.charCodeAt(0).toString(16)}`;
document.body.removeAttribute("class");
document.body.textContent = findings.replace(/[<>&]/g, escape);
