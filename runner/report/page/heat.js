// The heat map. A cell's text says all that its colour does.

const HEAT_STEPS = [1e-15, 1e-13, 1e-10, 1e-7, 1e-4];

const SHOWN = {
  "": () => true,
  failing: cell => FAILING.has(cell.code),
  xfail: cell => cell.code === "XFAIL",
  moved: cell => cell.moved,
  changed: cell => cell.changes.length > 0,
  unrun: cell => NOT_RUN.has(cell.code),
};

function urgency(cell) {
  return FAILING.has(cell.code) ? 4 : cell.changes.some(({group}) => group.regression) ? 3
    : cell.changes.some(({group}) => group.fix) ? 2 : cell.code === "XFAIL" ? 1 : 0;
}

// An unknown error may be of any size, so it comes first. A cell that was not compared comes last.
function largestErrorFirst(a, b) {
  const [left, right] = [a.error ?? -1, b.error ?? -1];
  return b.unknown - a.unknown || (right > left) - (right < left);
}

const worstFirst = (a, b) => urgency(b) - urgency(a) || largestErrorFirst(a, b);

// A row is placed by the first of its cells in the same order.
const ORDERS = {
  "": worstFirst,
  error: largestErrorFirst,
  name: (a, b) => a.test.localeCompare(b.test, "en", {numeric: true}),
  suite: () => 0,
};

// A cell's class and its text.
function heatLook(cell) {
  const error = cell.unknown ? "?"
    : cell.error > 0 ? (cell.measure === "norm" ? "" : `${cell.measure} `) + errorText(cell.error) : "";
  if (cell.code === "PASS" && cell.unknown)
    return ["idle", "pass ?"];
  if (cell.code === "PASS" && error)
    return [`heat${HEAT_STEPS.filter(step => cell.error >= step).length}`, error];
  if (cell.code === "PASS")
    return cell.moved ? ["heat0", "0"] : ["same", cell.comparison && cell.variant !== "strict" ? "=" : "pass"];
  const words = {XFAIL: "xfail", UNSUPPORTED: "n/a", SKIPPED: "skipped"};
  return [toneOf(cell.code), `${words[cell.code] ?? cell.code} ${error}`.trim()];
}

// Made by hand, not by element(): there may be tens of thousands.
function heatCell(cell) {
  const node = document.createElement("td");
  if (cell) {
    [node.className, node.textContent] = heatLook(cell);
    if (cell.changes.some(({group}) => group.regression || group.fix))
      node.dataset.change = cell.changes.some(({group}) => group.regression) ? "worse" : "fixed";
    node.cell = cell;
    cell.node = node;
  }
  return node;
}

function columnHeading(track, variant) {
  const ran = track.cells.filter(cell => cell.variant === variant && !NOT_RUN.has(cell.code));
  const passed = ran.filter(cell => cell.code === "PASS").length;
  const note = !ran.length ? "not run" : `${number(passed)}/${number(ran.length)}` +
    (ran.every(cell => cell.ineffective) ? ", not effective" : " pass");
  return element("th", {scope: "col"}, variant, element("small", {}, note));
}

// A name is never cut. Its folders are set small, and it wraps after a slash.
function rowHeading(test) {
  const parts = test.split(/(?<=\/)/), last = parts.pop();
  return element("th", {scope: "row"},
    parts.length && element("small", {}, parts.map(part => [part, element("wbr", {})])), last);
}

function heatMap(view, track) {
  const order = ORDERS[view.order];
  const variants = [...new Set(track.cells.map(cell => cell.variant))]
    .filter(variant => !view.variant || variant === view.variant);
  const rows = [...track.tests]
    .map(([test, cells]) => ({test, cells, first: [...cells.values()].filter(cell => cell.wanted).sort(order)[0]}))
    .filter(row => row.first).sort((a, b) => order(a.first, b.first));
  const line = ({test, cells}) => element("tr", {}, rowHeading(test),
    variants.map(variant => {
      const node = heatCell(cells.get(variant));
      if (node.cell && !node.cell.wanted)
        node.classList.add("unwanted");
      return node;
    }));
  return rows.length && element("table", {class: rows.length > 200 ? "map long" : "map"},
    element("thead", {}, element("tr", {},
      element("th", {scope: "col"}, track.title, element("small", {}, count(rows.length, "test"))),
      variants.map(variant => columnHeading(track, variant)))),
    element("tbody", {}, rows.map(line)));
}

function drawHeat(view) {
  const maps = view.tracks.map(track => heatMap(view, track)).filter(Boolean);
  fill(byId("maps"), maps.length ? maps : element("p", {class: "empty muted"}, "No cell matches."));
}

function drawLegend() {
  const key = (className, text) => element("span", {class: `key ${className}`}, text);
  const item = (...parts) => element("span", {}, parts);
  fill(byId("legend"),
    item(key("same", "="), " the same bits"),
    item(key("heat0", `< ${HEAT_STEPS[0]}`),
      HEAT_STEPS.map((step, i) => key(`heat${i + 1}`, step.toExponential())),
      " norm error: over the output's largest value"),
    item("? unknown error"),
    item(key("known", "xfail"), " expected"), item(key("idle", "n/a"), " unsupported"),
    item("▲ fixed, ▼ regressed"), element("span", {class: "keys"}, "Keys: arrows move, c copies rerun, e copies explain"));
}

// The next cell in the direction of an arrow key. The maps count as one. Up and down keep to the
// variant while they can, and left and right go on to the next row, so no gap cuts a cell off.
function neighbour(node, key) {
  const step = {ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1}[key];
  if (!step)
    return null;
  const nodes = [...byId("maps").querySelectorAll("td[class]")], at = nodes.indexOf(node);
  const ahead = step > 0 ? nodes.slice(at + 1) : nodes.slice(0, at).reverse();
  if (key === "ArrowLeft" || key === "ArrowRight")
    return ahead[0]?.cell;
  const beyond = ahead.filter(other => other.parentNode !== node.parentNode);
  const inReach = other => other.cell.track === node.cell.track || other.parentNode === beyond[0].parentNode;
  return (beyond.find(other => other.cell.variant === node.cell.variant && inReach(other)) ?? beyond[0])?.cell;
}
