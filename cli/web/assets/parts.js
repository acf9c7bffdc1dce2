// The pieces that several views are made of. A `note` here is a Ref: its path, title, date and so on.

const BASES = {
  declared: "A field in the note's header names the cause",
  stated: "A sentence says that it is a cause",
  likely: "A guess, from the way that it is cited",
  linked: "A plain link, which is not known to be a cause",
  missing: "Named as a cause, but no note is called that",
};

const basisOf = (edge) => edge.basis ?? "linked";
const strength = (edge) => Object.keys(BASES).indexOf(basisOf(edge)); // the strongest is 0
const dayName = (instant, moment) => dateName(localTime(instant, moment.timezone).day);
const badge = (kind, text, title) => el(`span.badge.${kind}`, { title }, text);
const basisBadge = (basis) => badge(`basis.${basis}`, basis === "missing" ? "no such note" : basis, BASES[basis]);
const facts = (...items) => el("p.facts", joined(items, " · "));
const hint = (...text) => el("p.hint", text);
const heading = (text) => el("h1", { tabindex: "-1", dir: "auto" }, phrase(text));
const section = (title, ...content) => el("section", el("h2", title), content);

/** A title or a sentence, with what is between backticks as code, and a table's cells parted by dots. */
function phrase(written, show = (part) => part) {
  const cells = written.replace(/(?:\|\s*:?-{3,}:?\s*)+/g, "|").split(/\s*\|[\s|]*/);
  const text = /^\||\|\s*:?---/.test(written) ? cells.filter(Boolean).join(" · ") : written;
  return text.split(/(?<!`)`([^`]+)`(?!`)/).map((part, at) => (at % 2 ? el("code", show(part)) : show(part)));
}

function noteLink(note, options = {}, text = note.title) {
  if (!source.holds(note.path)) return el("span.title", phrase(text));
  return el(
    "a.title",
    { href: address({ view: "note", note: note.path, ...options }), title: note.path },
    phrase(text),
  );
}

function marksOf(note, { route, moment }) {
  const changed = route.at === moment.at && moment.changed.includes(note.id);
  return [
    changed && badge("changed", note.layer === 1 ? "new" : "changed", "At the moment shown"),
    note.superseded_by?.length > 0 && badge("superseded", "superseded"),
    note.stale && badge("stale", "stale", "Something that it rests on has changed since it was written"),
  ].filter(Boolean);
}

/** A note's title, marks, date and path, followed by `more`. */
function entry(note, context, ...more) {
  return el(
    "li.entry",
    { "data-path": note.path },
    el("p.name", joined([noteLink(note, { h: note.heading }), ...marksOf(note, context)], " ")),
    facts(note.date && dateName(note.date), note.path),
    more,
  );
}

function quotation(edge) {
  if (!edge.evidence) return null;
  return el(
    "p.evidence",
    el("q", phrase(edge.evidence)),
    edge.evidence_in === edge.to && el("small", " said in the cause"),
  );
}

/** A notice is a cause and then a cure, and a cure that is for a programmer is left out. */
function plainly(message) {
  return message.replace(/^`\w+`: /, "").replace(/; [^;]*(`|--\w).*$/s, ".");
}

function notices(messages) {
  return messages.map((message) => el("p.notice", message));
}

function tabs(label, route, items) {
  const tab = ([name, to]) => el("a", { href: address(to), "aria-current": to.view === route.view && "page" }, name);
  return el("nav.tabs", { "aria-label": label }, items.map(tab));
}

/** The top of each of a note's four views. */
function noteHead(note, context) {
  const tag = (name) =>
    el(source.list ? "a.tag" : "span.tag", { href: source.list && address({ view: "notes", tag: name }) }, name);
  const views = { Text: "note", Causes: "why", Effects: "after", History: "history" };
  return el(
    "header.head",
    heading(note.title),
    el("div.about", facts(note.date && dateName(note.date), note.path), marksOf(note, context), note.tags.map(tag)),
    tabs(
      "This note",
      context.route,
      Object.entries(views).map(([name, view]) => [name, { view, note: note.path }]),
    ),
  );
}

/** Something that the reader should be told in place of a view. */
class Refusal extends Error {
  constructor(message, status = 404) {
    super(message);
    this.status = status;
  }
}
