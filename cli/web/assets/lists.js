// The views of many notes: the front page, search, trace, and notes by date.

const PAGE_LENGTH = 100;
const NEWEST = 8;
const MOST_PER_CHANGE = 4;
const MOST_CHANGES = 8;

let lastSearch = {};

/** Opening a note from the search box asks twice in a row, so an answer is kept for a moment. */
async function findNotes({ q = "", at }) {
  const key = JSON.stringify([q, at]);
  if (lastSearch.key !== key || Date.now() > lastSearch.until) {
    lastSearch = { key, answer: await source.search({ query: q, as_of: at }), until: Date.now() + 2000 };
  }
  return lastSearch.answer;
}

function matchCount({ results, total }) {
  if (total !== undefined) return counted(total, "match", "matches");
  return results.length === 1 ? "1 match" : `${results.length} best matches`;
}

/** Whether a query is a note's title, its path, its file's name, or its number, as `EIP 4844` is. */
function isNamedBy(note, query) {
  const [words, path] = [wordsOf(query), note.path.replace(/\.\w+$/, "")];
  const file = path.split("/").at(-1);
  if ([note.title, note.path, path, file].some((name) => wordsOf(name).join() === words.join()))
    return words.length > 0;
  const number = /^(?:[A-Z]{2,5}[-_ #]*)?0*(\d+)$/.exec(query.trim())?.[1];
  return Boolean(number) && !/\d{4}-\d\d-\d\d/.test(file) && wordsOf(file).find((word) => /\d/.test(word)) === number;
}

/** The one note that a query names or, in a file, the only one that matches. */
function noteMeant({ results, total }, query) {
  const named = results.filter((note) => isNamedBy(note, query));
  return named.length === 1 ? named[0] : total === 1 ? results[0] : null;
}

function highlighted(text, query) {
  const sought = wordsOf(query).filter((word) => word.length > 2 || /\d/.test(word));
  const isSought = (token) => wordsOf(token).some((word) => sought.some((start) => word.startsWith(start)));
  return phrase(text, (part) =>
    (part.match(TOKEN) ?? []).map((token) => (isSought(token) ? el("mark", token) : token)),
  );
}

function searchHead({ route }) {
  const views = [
    ["Notes", { view: "search", q: route.q }],
    ["Over time", { view: "trace", q: route.q }],
  ];
  return el("header.head", heading(`“${route.q ?? ""}”`), source.trace && tabs("This search", route, views));
}

const searchView = {
  load: findNotes,
  draw(found, context) {
    const query = context.route.q ?? "";
    const hit = (note) =>
      entry(
        note,
        context,
        note.snippet && el("p.snippet", note.heading && el("b", `${note.heading}: `), highlighted(note.snippet, query)),
      );
    const weak =
      found.weak &&
      found.results.length > 0 &&
      el("p.notice.warning", "No note seems to be about this. These are only the nearest.");
    const list = found.results.length
      ? section(matchCount(found), el("ol.entries.hits", found.results.map(hit)))
      : hint("No note matches.");
    return {
      title: `Search for “${query}”`,
      content: [searchHead(context), el("div.single", weak || notices(found.notices), list)],
    };
  },
};

const traceView = {
  load: (route) => source.trace({ query: route.q ?? "", as_of: route.at }),
  draw(found, context) {
    const sentence = (it) => {
      const text = it.was
        ? prose(marked([it.was], [it.text]))
        : it.change === "removed"
          ? el("del", it.text)
          : highlighted(it.text, found.query);
      return el("p.sentence", badge(it.change, it.change), " ", el("span", text));
    };
    const version = (entries) => {
      const [first] = entries;
      const where = noteLink(first, { v: first.layer, h: first.heading });
      return el("li.entry", el("p.name", where), facts(first.reason, first.author), entries.map(sentence));
    };
    const day = ([written, entries]) =>
      period(dateName(written), [...grouped(entries, (it) => `${it.path}@${it.layer}`).values()].map(version));
    const days = [...grouped(found.entries, (it) => it.written)].map(day);
    const body = days.length
      ? [hint("What the notes said about this, as it was added, reworded and removed."), days]
      : hint("No note has said anything about this.");
    return {
      title: `“${found.query}” over time`,
      content: [searchHead(context), el("div.single", notices(found.notices), body)],
    };
  },
};

function period(label, items) {
  return el("section.period", el("h2", label), el("ul.entries", items));
}

/** A file's timeline. */
const timelineView = {
  load: (route) => source.timeline({ as_of: route.at }),
  draw(found, context) {
    const periods = found.periods.map(({ label, notes }) =>
      period(
        dateName(label),
        notes.map((note) => entry(note, context)),
      ),
    );
    return {
      title: found.title,
      content: [
        el("header.head", heading(found.title), facts(counted(found.total, "note"))),
        el("div.single", notices(found.notices), periods),
      ],
    };
  },
};

const notesView = {
  load: (route) =>
    source.list({ tag: route.tag, offset: Number(route.from) || 0, limit: PAGE_LENGTH, as_of: route.at }),
  draw({ notes, total }, context) {
    const { route } = context;
    const [title, from] = [route.tag ? `Tagged ${route.tag}` : "All notes", Number(route.from) || 0];
    const months = [...grouped(notes, (note) => note.date?.slice(0, 7) ?? "Undated")];
    const turn = (name, to) => el("a.step", { href: address({ view: "notes", tag: route.tag, from: to }) }, name);
    const turns = el(
      "div.steps",
      from > 0 && turn("‹ Newer", Math.max(from - PAGE_LENGTH, 0)),
      from + notes.length < total && turn("Older ›", from + PAGE_LENGTH),
    );
    const periods = months.map(([month, some]) =>
      period(
        dateName(month),
        some.map((note) => entry(note, context)),
      ),
    );
    return {
      title,
      content: [el("header.head", heading(title), facts(counted(total, "note"))), el("div.single", periods, turns)],
    };
  },
};

const frontView = {
  load: (route) => Promise.all([source.latest({ as_of: route.at }), source.list({ limit: NEWEST, as_of: route.at })]),
  draw([{ changes }, { notes, total }], context) {
    const { moment } = context;
    const touched = (it) => {
      const to = it.change === "added" || it.change === "deleted" ? {} : { view: "history", v: it.number };
      return el("p.touched", badge(it.change, it.change === "renamed" ? "moved" : it.change), " ", noteLink(it, to));
    };
    const change = (some) =>
      el(
        "li.entry",
        el("p.name", some[0].reason ?? "Edited"),
        facts(dayName(some[0].at, moment), some[0].author),
        some.slice(0, MOST_PER_CHANGE).map(touched),
        some.length > MOST_PER_CHANGE && facts("and others"),
      );
    const latest = [...grouped(changes, (it) => it.at).values()].slice(0, MOST_CHANGES).map(change);
    const all = el("a", { href: address({ view: "notes" }) }, counted(total, "note"));
    const main = latest.length
      ? section("Latest changes", el("ol.entries.changes", latest))
      : hint("Nothing had been recorded yet.");
    const newest =
      notes.length > 0 &&
      section(
        "Newest notes",
        el(
          "ul.entries",
          notes.map((note) => entry(note, context)),
        ),
      );
    return {
      title: "",
      content: [
        el("header.head", heading(moment.vault), facts(all)),
        el("div.columns", el("div", main), el("aside", newest)),
      ],
    };
  },
};
