// Answers from the `File` of pictures/page.py, in the shapes that the service gives them.

const file = JSON.parse($("data").textContent);
const { answer } = file;
const notesById = new Map(file.notes.map((note) => [note.id, note]));
const allVersions = file.notes.flatMap((note) => note.versions);
const spans = [...allVersions, ...file.links, ...file.missing];
const moments = [...new Set(spans.flatMap((span) => [span.valid_from, span.valid_to]))].filter(Boolean).sort();
const everyPath = new Map(
  allVersions.sort((a, b) => (a.valid_from < b.valid_from ? -1 : 1)).map((it) => [it.path, it.note]),
);
const MOST_FOUND = 200;
const ONLY_THESE = "This file has only the notes of its own answer, so others may be missing here.";

/** The last moment up to a day or an instant, or "" if there is none. */
function momentAt(at) {
  if (!at) return moments.at(-1) ?? "";
  if (isInstant(at)) return moments.findLast((moment) => moment <= at) ?? "";
  if (!/^\d{4}(-\d\d){0,2}$/.test(at)) throw new Refusal(`“${at}” is not a date.`);
  return moments.findLast((moment) => localTime(moment, file.timezone).day.slice(0, at.length) <= at) ?? "";
}

/** The notes by id, the edges and the missing causes, as they were at a moment. */
function stateAt(moment) {
  const holds = (span) => span.valid_from <= moment && !(span.valid_to && span.valid_to <= moment);
  const notes = new Map();
  for (const { id, versions } of file.notes) {
    const version = versions.findLast(holds);
    if (version) notes.set(id, { ...version, id, layer: version.number, superseded_by: [] });
  }
  const edges = new Map();
  for (const link of file.links.filter(holds)) {
    const [effect, cause] = [notes.get(link.effect), notes.get(link.cause)];
    if (link.type === "SUPERSEDES") cause?.superseded_by.push(effect?.path);
    else if (effect && cause && (link.basis || !edges.has(link.effect + link.cause))) {
      edges.set(link.effect + link.cause, {
        ...link,
        from: effect.path,
        to: cause.path,
        evidence_in: link.in_cause && cause.path,
      });
    }
  }
  return { notes, edges: [...edges.values()], missing: file.missing.filter(holds), isLast: moment === momentAt() };
}

function noteAt(path, state) {
  const id = [...state.notes.values()].find((note) => note.path === path)?.id ?? everyPath.get(path);
  if (!id) throw new Refusal(`${path} is not in this file.`);
  return notesById.get(id);
}

function textAt(version) {
  const [fields, ...pieces] = file.texts[`${version?.note}-${version?.number}`] ?? [];
  return fields === undefined
    ? null
    : { fields: file.fields[fields], blocks: pieces.flatMap((piece) => file.pieces[piece]) };
}

function readNote({ note: path, version: number, as_of }) {
  const moment = momentAt(as_of);
  const { id, versions: every, links } = noteAt(path, stateAt(moment));
  const versions = every.filter((version) => version.valid_from <= moment);
  const withText = versions.filter((version) => version.change !== "deleted");
  const shown = withText.findLast((version) => number === undefined || version.number === number);
  if (!shown)
    throw new Refusal(
      withText.length ? `${path} had no version ${number} then.` : `${path} did not exist yet at that time.`,
    );
  const isPinned = number !== undefined || versions.at(-1) !== shown;
  const recorded = shown.recorded_at && shown.recorded_at <= moment ? shown.recorded_at : moment;
  const state = stateAt(isPinned ? recorded : moment);
  const linked = Object.entries(links).map(([name, other]) => [name, state.notes.get(other)?.path]);
  return {
    note: state.notes.get(id) ?? { ...shown, id, layer: shown.number, superseded_by: [] },
    versions,
    text: textAt(shown),
    lacking: `This version's text did not fit in this file. The command backstory get-note ${shown.path}@${shown.number} prints it.`,
    before: textAt(withText[withText.indexOf(shown) - 1]),
    links: Object.fromEntries(linked),
    neighbours: [...state.notes.values()],
    edges: state.edges.filter((edge) => edge.effect === id || edge.cause === id),
    missing: state.missing.filter((cause) => cause.effect === id),
    outlinks: [],
    backlinks: [],
    notices: ["Only the notes in this file are listed."],
  };
}

function reachedFrom(start, edges, direction, depth) {
  const [near, far] = direction === "why" ? ["effect", "cause"] : ["cause", "effect"];
  const onward = grouped(edges, (edge) => edge[near]);
  const depths = new Map([[start, 0]]);
  for (const [id, steps] of depths) {
    if (steps === depth) continue;
    for (const edge of onward.get(id) ?? []) if (!depths.has(edge[far])) depths.set(edge[far], steps + 1);
  }
  return depths;
}

function walkFrom({ note: path, direction, as_of }) {
  const state = stateAt(momentAt(as_of));
  const { id } = noteAt(path, state);
  if (!state.notes.has(id)) throw new Refusal(`${path} was not among the notes at that time.`);
  const isOwn = id === answer.start && direction === answer.direction;
  const isAnswer = isOwn && state.isLast;
  const isWhole = answer.partial_from === null || momentAt(as_of) < answer.partial_from;
  const reached = reachedFrom(id, state.edges, direction, isOwn ? answer.depth : null);
  const ids = new Set(isAnswer ? answer.notes : [...state.notes.keys()].filter((other) => reached.has(other)));
  return {
    walk: {
      note: state.notes.get(id),
      notes: [...ids].filter((other) => other !== id).map((other) => state.notes.get(other)),
      edges: state.edges.filter((edge) => ids.has(edge.effect) && ids.has(edge.cause)),
      reasons: isAnswer ? answer.reasons : [],
      related: isAnswer ? answer.related : [],
      links: [],
      notices: isAnswer ? file.notices : isOwn && isWhole ? [] : [ONLY_THESE],
    },
    missing: direction === "why" ? state.missing.filter((cause) => ids.has(cause.effect)) : [],
  };
}

function routeAt({ as_of }) {
  const { notes, edges, isLast } = stateAt(momentAt(as_of));
  const answered = new Set(answer.edges.map((pair) => pair.join("")));
  return {
    title: file.title,
    notes: [...notes.values()],
    edges: edges.filter((edge) => !isLast || answered.has(edge.effect + edge.cause)),
    notices: isLast ? file.notices : [ONLY_THESE],
  };
}

function timelineAt({ as_of }) {
  const { notes, isLast } = stateAt(momentAt(as_of));
  const compare = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
  const byDate = (a, b) => compare(a.date ?? "undated", b.date ?? "undated") || compare(a.path, b.path);
  const ordered = isLast ? answer.notes.map((id) => notes.get(id)) : [...notes.values()].sort(byDate);
  const placed = ordered.flatMap((note) =>
    answer.labels[`${note.id}-${note.number}`].map((label) => ({ label, note })),
  );
  const periods = [...grouped(placed, (it) => it.label)].map(([label, some]) => ({
    label,
    notes: some.map((it) => it.note),
  }));
  periods.sort((a, b) =>
    answer.dated ? compare(a.label, b.label) : (a.label === "no episode") - (b.label === "no episode"),
  );
  return { title: file.title, total: notes.size, periods, notices: isLast ? file.notices : [ONLY_THESE] };
}

const pieceWords = [];

/** The notes that have every word: those that it names first, then those with it in their title or path. */
function searchFile({ query, as_of }) {
  const spaced = (text) => ` ${wordsOf(text).join(" ")} `;
  const sought = wordsOf(query).map((word) =>
    /\d/.test(word) ? ` ${word} ` : /^[a-z]/.test(word) ? ` ${word}` : word,
  );
  const plain = (piece) => file.pieces[piece].map(textOf).join(" ");
  const hits = [];
  for (const note of sought.length ? stateAt(momentAt(as_of)).notes.values() : []) {
    const [fields, ...pieces] = file.texts[`${note.id}-${note.number}`] ?? [];
    const name = spaced(`${note.title} ${note.path}`);
    const texts = pieces.map((piece) => (pieceWords[piece] ??= spaced(plain(piece))));
    const everything = [name, spaced(fieldText(Object.values(file.fields[fields] ?? {}))), ...texts];
    const isNamed = isNamedBy(note, query);
    if (!isNamed && !sought.every((word) => everything.some((text) => text.includes(word)))) continue;
    const counts = texts.map((text) => sought.filter((word) => text.includes(word)).length);
    const most = counts.reduce((a, b) => Math.max(a, b), 0);
    const rank = isNamed ? 2 : Number(sought.every((word) => name.includes(word)));
    hits.push({ ...note, rank, snippet: most ? excerpt(plain(pieces[counts.indexOf(most)]), sought) : "" });
  }
  const results = hits.sort((a, b) => b.rank - a.rank).slice(0, MOST_FOUND);
  return { results, total: hits.length, notices: hits.length > MOST_FOUND ? [`Showing the first ${MOST_FOUND}.`] : [] };
}

function excerpt(text, sought) {
  const line = text.replace(/\s+/g, " ");
  const found = line.toLowerCase().indexOf(sought.at(-1).trim());
  const start = line.lastIndexOf(" ", found - 80) + 1;
  const [from, to] = found > 80 ? [start, start + 260] : [0, 260];
  return `${from ? "…" : ""}${line.slice(from, to)}${to < line.length ? "…" : ""}`;
}

function momentOf({ as_of }) {
  const at = momentAt(as_of);
  const fresh = allVersions.filter((version) => version.valid_from === at);
  const reasons = fresh.map((version) => (version.recorded_at === at ? version.reason : "assumed from a note's date"));
  return {
    vault: file.vault,
    timezone: file.timezone,
    at,
    earlier: moments[moments.indexOf(at) - 1],
    later: moments[moments.indexOf(at) + 1],
    reason: [...new Set(reasons)].filter(Boolean).join("; "),
    changed: fresh.map((version) => version.note),
  };
}

/** The file's own walk. At a time when its note was not there, the others are still shown. */
function ownWalkView() {
  const { load, draw } = walkView(answer.direction);
  const { path, title } = notesById.get(answer.start).versions.at(-1);
  return {
    load(route) {
      const { notes, edges } = stateAt(momentAt(route.at));
      if (notes.has(answer.start)) return load({ ...route, note: path });
      const notice = `“${title}” was not among the notes at that time. These others of this file were.`;
      return { title: file.title, notes: [...notes.values()], edges, notices: [notice] };
    },
    draw(found, context) {
      if (!found.walk) return routeView.draw(found, context);
      const route = { ...context.route, view: answer.direction };
      return { ...draw(found, { ...context, route }), title: file.title };
    },
  };
}

const source = {
  moment: momentOf,
  note: readNote,
  route: routeAt,
  search: searchFile,
  timeline: timelineAt,
  walk: walkFrom,
  holds: (path) => everyPath.has(path),
  views: { home: { walk: ownWalkView, route: () => routeView, timeline: () => timelineView }[answer.type]() },
  present: "Back to the latest",
  footer: () =>
    `${file.title}. This file holds ${counted(file.notes.length, "note")} and their history, and asks nothing of any server.`,
};
