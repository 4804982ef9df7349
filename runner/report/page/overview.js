// The top of the page: the verdict, the failures, and what changed since the night before.

function headline(report) {
  const cells = test => report.cells.filter(cell => test(cell.code)).length;
  const failing = cells(code => FAILING.has(code)), ran = cells(code => !NOT_RUN.has(code));
  const regressions = report.tracks.flatMap(track => track.changes)
    .reduce((sum, group) => sum + (group.regression ? group.items.length : 0), 0);
  const since = regressions ? `${count(regressions, "regression")} since the night before` : "";
  if (failing)
    return ["bad", `${count(failing, "cell")} of ${number(ran)} failed`, since];
  if (cells(code => code === "SKIPPED") || report.tracks.some(track => track.interrupted))
    return ["known", "The run was cut short", since];
  if (!ran)
    return ["known", "No cell could run", since];
  const clean = `No failure in ${count(ran, "cell")}`;
  const missed = report.tracks.filter(track => track.missedLastNight).length;
  return regressions ? ["known", since, clean]
    : missed ? ["known", clean, `but ${count(missed, "target")} did not run last night`] : ["good", clean, ""];
}

function trackSummary(track) {
  const night = track.last, [shard, shards] = track.shard;
  const facts = [night.compiler, night.compiler_build !== "release" && night.compiler_build, night.cpu,
                 night.libc, night.size && `size ${night.size}`, nightText(night),
                 shards > 1 && `only shard ${shard} of ${shards}`];
  return element("div", {class: "track"},
    element("div", {}, element("b", {}, track.title),
      element("span", {class: "muted"}, facts.filter(Boolean).join(" · "))),
    element("div", {class: "tally"},
      track.missedLastNight && element("span", {class: "badge known"}, "did not run last night"),
      Object.entries(night.codes).map(([code, cells]) =>
        element("span", {class: `badge ${toneOf(code)}`}, `${number(cells)} ${code}`))));
}

function drawVerdict(report) {
  const [tone, title, remark] = headline(report);
  const notes = [...new Set(report.tracks.flatMap(track => track.notes))];
  document.title = `${title} – fprepro`;
  byId("verdict").dataset.tone = tone;
  fill(byId("verdict"), element("h2", {}, title, element("span", {class: "muted"}, remark)),
    report.tracks.map(trackSummary),
    notes.length && element("details", {}, element("summary", {}, count(notes.length, "note")),
      notes.map(note => element("p", {}, note))));
}

function cellLink(view, cell, text) {
  return element("button", {class: "link", click: () => view.select(cell, true)}, text);
}

function drawFailures(view) {
  const failures = view.cells.filter(cell => FAILING.has(cell.code));
  const entry = cell => element("details", {class: "failure", open: failures.length === 1 && ""},
    element("summary", {}, badge(cell.code), element("b", {}, cell.name),
      element("span", {class: "muted"}, cell.reason)),
    outputBlock(cell.output),
    cellLink(view, cell, "Figures and history"));
  fill(byId("failures"), failures.length && [
    element("h2", {}, "Failures", element("span", {class: "muted"}, number(failures.length))),
    element("div", {class: "card"}, shortList(failures, 25, entry)),
  ]);
}

function changeGroup(view, group) {
  const items = group.items.filter(change => view.matches(change.cell));
  const tone = group.regression ? "bad" : group.fix ? "good" : "idle";
  const entry = ({cell, detail}) => element("div", {class: "change"},
    cellLink(view, cell, `${cell.test}/${cell.variant}`), element("span", {}, detail));
  return items.length && element("details", {open: tone !== "idle" && ""},
    element("summary", {}, element("span", {class: `badge ${tone}`}, number(items.length)),
      element("b", {}, group.title), group.regression && element("span", {class: "muted"}, "regression")),
    element("div", {class: "entries"}, shortList(items, 12, entry)));
}

function trackChanges(view, track) {
  const before = track.nights.at(-2);
  const groups = track.changes.map(group => changeGroup(view, group)).filter(Boolean);
  const compiler = before.compiler && before.compiler !== track.last.compiler ? `, ${before.compiler}` : "";
  return element("div", {class: "card"},
    element("h3", {}, track.title, element("span", {class: "muted"}, `against ${nightText(before)}${compiler}`)),
    track.warnings.map(warning => element("p", {class: "warning"}, warning)),
    groups.length ? element("div", {class: "groups"}, groups)
                  : element("p", {class: "muted"}, track.changes.length ? "No change matches." : "Nothing changed."));
}

function drawChanges(view) {
  const tracks = view.tracks.filter(track => track.nights.length > 1);
  fill(byId("changes"), tracks.length && element("h2", {}, "Since the night before"),
    tracks.map(track => trackChanges(view, track)));
}
