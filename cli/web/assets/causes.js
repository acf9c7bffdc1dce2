// Causes and effects: a walk or a route as a map, and the notes next to one note.

/** What one note follows. Those with no sentence to quote share a line for each basis. */
function followsLines(edges, byPath) {
  const line = (basis, some) =>
    el(
      "p.follows",
      basisBadge(basis),
      basis === "linked" ? " to " : " follows ",
      joined(
        some.map((edge) => noteLink(byPath.get(edge.to))),
        "; ",
      ),
    );
  const strongestFirst = [...edges].sort((a, b) => strength(a) - strength(b));
  return [...grouped(strongestFirst, (edge) => (edge.evidence ? edge : basisOf(edge))).values()].map((some) => [
    line(basisOf(some[0]), some),
    quotation(some[0]),
  ]);
}

function legend(bases) {
  const shown = Object.entries(BASES).filter(([basis]) => bases.includes(basis));
  return el(
    "dl.legend",
    shown.map(([basis, meaning]) => el("div", el("dt", basisBadge(basis)), el("dd", meaning))),
  );
}

/** `notes` are in causal order. A missing cause goes just above the first note that names it. */
function causalMap({ notes, edges, missing = [], focus }, context) {
  const byPath = new Map(notes.map((note) => [note.path, note]));
  const causesOf = grouped(edges, (edge) => edge.from);
  const missingOf = grouped(missing, (cause) => cause.effect);
  const [rows, rowOf, rowOfMissing, arrows] = [[], new Map(), new Map(), []];
  for (const note of notes) {
    const names = (missingOf.get(note.id) ?? []).map((cause) => cause.name);
    for (const name of names.filter((name) => !rowOfMissing.has(name))) {
      rowOfMissing.set(name, rows.length);
      rows.push(missingEntry(name));
    }
    for (const name of names) arrows.push({ cause: rowOfMissing.get(name), effect: rows.length, basis: "missing" });
    rowOf.set(note.path, rows.length);
    rows.push(entry(note, context, followsLines(causesOf.get(note.path) ?? [], byPath)));
    rows.at(-1).dataset.kind = note.path === focus?.path ? "focus" : note.superseded_by.length ? "superseded" : "note";
  }
  for (const edge of edges)
    arrows.push({ cause: rowOf.get(edge.to), effect: rowOf.get(edge.from), basis: basisOf(edge) });
  return {
    map: rail(rows, arrows),
    key: arrows.length > 0 && section("Arrows run from cause to effect", legend(arrows.map((arrow) => arrow.basis))),
  };
}

function missingEntry(name) {
  return el("li.entry", { "data-kind": "missing" }, el("p.name", el("span.title", name), " ", basisBadge("missing")));
}

function walkView(direction) {
  const isWhy = direction === "why";
  return {
    load: (route) => source.walk({ note: route.note, direction, as_of: route.at }),
    draw({ walk, missing }, context) {
      const notes = isWhy ? [...walk.notes, walk.note] : [walk.note, ...walk.notes];
      const { map, key } = causalMap({ notes, edges: walk.edges, missing, focus: walk.note }, context);
      const isEmpty = !walk.notes.length && !missing.length;
      const count = counted(walk.notes.length, "note");
      const title = isWhy ? `${count} led to this` : `${count} came of this`;
      const related = walk.related.map((note) => entry(note, context, el("p.snippet", phrase(note.snippet))));
      const links = walk.links.filter((note) => !walk.related.some((other) => other.id === note.id));
      const main = [
        notices(walk.notices.filter((notice) => !isEmpty || !/follows nothing|Nothing follows/.test(notice))),
        isEmpty
          ? hint(isWhy ? "No cause of this note is known." : "Nothing is known to have come of this note.")
          : section(title, map),
      ];
      const beside = [
        walk.reasons.length > 0 &&
          section(
            "In its own words",
            walk.reasons.map((reason) => el("p.reason", el("q", phrase(reason)))),
          ),
        key,
        related.length > 0 &&
          section(`Related, but not known to be ${isWhy ? "causes" : "effects"}`, el("ul.entries.related", related)),
        links.length > 0 &&
          section(
            isWhy ? "It only links to" : "Only linked from",
            el(
              "ul.entries",
              links.map((note) => entry(note, context)),
            ),
          ),
      ];
      return {
        title: `What ${isWhy ? "led to" : "came of"} “${walk.note.title}”`,
        content: [noteHead(walk.note, context), el("div.columns", el("div", main), el("aside", beside))],
      };
    },
  };
}

/** A file's `path` or `chain`. */
const routeView = {
  load: (route) => source.route({ as_of: route.at }),
  draw(found, context) {
    const { map, key } = causalMap(found, context);
    const main = [notices(found.notices), found.notes.length ? map : hint("There are no notes to show.")];
    return {
      title: found.title,
      content: [el("header.head", heading(found.title)), el("div.columns", el("div", main), el("aside", key))],
    };
  },
};

/** A note's direct causes and effects, and its plain links either way. */
function neighbourhood({ note, neighbours, edges, missing, outlinks, backlinks }, context) {
  const byPath = new Map([note, ...neighbours].map((other) => [other.path, other]));
  const item = (other, edge) =>
    el(
      "li.entry",
      el("p.name", joined([noteLink(other), edge && basisBadge(basisOf(edge)), ...marksOf(other, context)], " ")),
      edge && quotation(edge),
    );
  const side = (own, far) =>
    edges
      .filter((edge) => edge[own] === note.path)
      .sort((a, b) => strength(a) - strength(b))
      .map((edge) => item(byPath.get(edge[far]), edge));
  const isCausal = (path) => edges.some((edge) => edge.from === path || edge.to === path);
  const plain = (paths) =>
    paths.filter((path) => !isCausal(path) && byPath.has(path)).map((path) => item(byPath.get(path)));
  const lists = {
    "Comes from": [...side("from", "to"), ...missing.map((cause) => missingEntry(cause.name))],
    "Leads to": side("to", "from"),
    "Links to": plain(outlinks),
    "Linked from": plain(backlinks),
  };
  return Object.entries(lists).map(([title, items]) => items.length > 0 && section(title, shortList(items)));
}

const SHORT_LIST = 6;

function shortList(items) {
  if (items.length <= SHORT_LIST + 2) return el("ul.entries", items);
  const rest = items.slice(SHORT_LIST);
  return [
    el("ul.entries", items.slice(0, SHORT_LIST)),
    el("details", el("summary", `${rest.length} more`), el("ul.entries", rest)),
  ];
}
