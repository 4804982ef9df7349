// Unpacks what html.c and trends.c wrote.

const CELL_STRINGS = ["test", "variant", "code", "reason", "output", "warnings", "flags", "sources",
                      "digest", "sameCodeAs"];
const CELL_FIELDS = [...CELL_STRINGS, "ineffective", "moved", "error", "runTime", "compileTime",
                     "comparison", "series"];
const FAILING = new Set(["FAIL", "XPASS", "UNRESOLVED", "TIMEOUT"]);
const NOT_RUN = new Set(["UNSUPPORTED", "SKIPPED", "VANISHED"]);
const ONE_NIGHT = 18 * 3600 * 1000; // the runs of one night start within this many milliseconds

function decodeSeries(text) {
  const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  return [...text.matchAll(/(.)(.)(?:\((\d+)\))?/g)].flatMap(([, high, low, repeats]) =>
    Array(Number(repeats ?? 1)).fill(digits.indexOf(high) * 64 + digits.indexOf(low)));
}

// The scale is history.h's. A night without a value is null.
function decodeLevels(text) {
  return decodeSeries(text).map(level =>
    level === 0 ? null : level === 1 ? 0 : level === 4095 ? Infinity : 10 ** ((level - 2002) / 50));
}

// Each series has one entry for each night.
function cellHistory(report, cell) {
  const [verdicts, errors, runs, compiles] = cell.series;
  const nights = cell.track.nights;
  const spread = values => nights.map((_, night) => {
    const back = (nights.length - 1 - night) / report.timeStep;
    return Number.isInteger(back) ? values[values.length - 1 - back] : null;
  });
  return {
    verdicts: decodeSeries(verdicts).map(
      value => ({code: report.codes[value % 16 - 1] ?? "absent", newDigest: value >= 16})),
    error: decodeLevels(errors),
    run: spread(decodeLevels(runs)),
    compile: spread(decodeLevels(compiles)),
  };
}

function unpackTrack(report, track) {
  const string = index => report.strings[index] ?? "";
  track.last = track.nights.at(-1);
  track.tests = new Map();
  track.cells = track.cells.map(fields => {
    const cell = {track, changes: []};
    CELL_FIELDS.forEach((key, i) => cell[key] = i < CELL_STRINGS.length ? string(fields[i]) : fields[i]);
    cell.name = `${track.suite} :: ${track.target}/${cell.test}/${cell.variant}`;
    if (!track.tests.has(cell.test))
      track.tests.set(cell.test, new Map());
    track.tests.get(cell.test).set(cell.variant, cell);
    return cell;
  });
  for (const group of track.changes) {
    group.items = group.items.map(([test, variant, detail]) => {
      const change = {group, cell: track.tests.get(string(test)).get(string(variant)),
                      detail: string(detail).replace("->", "→")};
      change.cell.changes.push(change);
      return change;
    });
  }
}

function loadReport() {
  const report = JSON.parse(document.getElementById("data").textContent);
  report.suites = [...new Set(report.tracks.map(track => track.suite))];
  for (const track of report.tracks) {
    track.title = report.suites.length > 1 ? `${track.suite} :: ${track.target}` : track.target;
    unpackTrack(report, track);
  }
  const started = track => Date.parse(track.last.started);
  const newest = Math.max(...report.tracks.map(started).filter(Number.isFinite));
  for (const track of report.tracks)
    track.missedLastNight = newest - started(track) > ONE_NIGHT;
  report.cells = report.tracks.flatMap(track => track.cells);
  return report;
}
