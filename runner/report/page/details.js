// All that is known of the selected cell.

function figureList(cell) {
  const [compared, differing, failing, abs, rel, ulp, norm] = cell.comparison ?? [];
  // The cell's own measure comes first. Where that is `rel`, no `norm` was measured.
  const measures = Object.entries(cell.measure === "norm" ? {norm, rel, abs, ulp} : {rel, abs, ulp});
  const errors = cell.unknown ? "unknown" : differing && measures.map(([measure, error], i) =>
    element(i ? "span" : "b", {class: "unbroken"},
      `${measure} ${measure === "ulp" && error < 1e6 ? number(error) : errorText(error)}`));
  const times = [cell.runTime && `runs in ${timeText(cell.runTime)}`,
                 cell.compileTime && `compiles in ${timeText(cell.compileTime)}`];
  const code = text => text && element("code", {}, text);
  const entries = {
    Values: cell.comparison && `${number(differing)} of ${number(compared)} differ` +
      (failing ? `, and ${number(failing)} fail` : ""),
    "Max error": errors,
    Time: times.filter(Boolean).join(", "),
    Effect: cell.ineffective && "not effective: it does not do here all that it is there to test",
    "Same code": cell.sameCodeAs && `as ${cell.sameCodeAs}`,
    Flags: code(cell.flags && cell.flags.split(" ").map(flag => [element("span", {class: "flag"}, flag), " "])),
    Sources: code(cell.sources),
    Digest: code(cell.digest),
  };
  return element("dl", {}, Object.entries(entries).map(([term, value]) =>
    value && [element("dt", {}, term), element("dd", {}, value)]));
}

// The nights on which the verdict or the bits changed, newest first.
function eventList(nights, verdicts) {
  const events = verdicts.map((verdict, i) => ({...verdict, night: nights[i], was: verdicts[i - 1]?.code}))
    .filter(event => event.code !== event.was || event.newDigest).reverse();
  return shortList(events, 6, ({night, code, newDigest}) => element("div", {class: "event"},
    element("span", {}, nightText(night)), badge(code),
    element("span", {class: "muted", title: night.compiler ?? false},
      [newDigest && "new digest", night.family ?? night.compiler].filter(Boolean).join(", "))));
}

function historyOf(report, cell) {
  const nights = cell.track.nights, history = cellHistory(report, cell);
  const titled = (title, drawing) => element("div", {}, element("small", {}, title), drawing);
  return [
    element("h4", {}, `Over ${count(nights.length, "run")}`),
    element("div", {class: "charts"}, titled("Error", errorChart(nights, history.errors)),
      titled("Run time", chart(nights, history.run, SCALES.time)),
      titled("Compile time", chart(nights, history.compile, SCALES.time))),
    eventList(nights, history.verdicts),
  ];
}

function sinceLine(report, cell) {
  const since = failingSince(report, cell);
  const compiler = night => night.compiler && since.before?.compiler !== since.night.compiler ? `, with ${night.compiler}` : "";
  return since && element("p", {class: "since"}, element("b", {}, sinceText(report, cell)), compiler(since.night),
    since.before && `; last ${since.was} on ${nightText(since.before)}${compiler(since.before)}`);
}

function drawDetails(report, cell) {
  fill(byId("details"),
    cell.node && element("button", {class: "back", click: () => cell.node.scrollIntoView({block: "center"})}, "↑ Map"),
    element("h3", {}, badge(cell.code), `${cell.test}/${cell.variant}`),
    element("p", {class: "muted"}, [cell.track.title, cell.reason].filter(Boolean).join(" · ")),
    !cell.wanted && element("p", {class: "warning"}, "The filters leave this cell out."),
    sinceLine(report, cell),
    cell.changes.map(({group, detail}) => element("p", {}, element("b", {}, `${group.title}: `), detail)),
    commandRows(cell),
    outputBlock(cell.output),
    cell.warnings && element("p", {class: "warning"}, cell.warnings),
    figureList(cell),
    cell.series && historyOf(report, cell));
  byId("details").scrollTop = 0;
}
