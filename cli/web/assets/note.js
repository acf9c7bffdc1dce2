// A note's text, and its history.

const CHANGES = { added: "Added", changed: "Changed", renamed: "Moved", deleted: "Deleted" };

function askForNote(route, changes) {
  const version = /^\d{1,9}$/.test(route.v) ? Number(route.v) : undefined;
  return source.note({ note: route.note, version, changes: changes || version !== undefined, as_of: route.at });
}

function whenRecorded(version, moment) {
  return version.recorded_at ? dayName(version.recorded_at, moment) : "assumed from its date";
}

/** The version shown, and those with text on either side of it. */
function versionsAround({ note, versions }) {
  const withText = versions.filter((version) => version.change !== "deleted");
  const at = withText.findIndex((version) => version.number === note.layer);
  return { previous: withText[at - 1], shown: withText[at], next: withText[at + 1] };
}

function versionBar(reading, { route, moment }) {
  const { previous, shown, next } = versionsAround(reading);
  const step = (version, name, label) => {
    const href = version && address({ view: route.view, note: route.note, v: version.number });
    return el(
      "a.step",
      { href, "data-keep": name, "aria-label": `${name} version`, "aria-disabled": !version && "true" },
      label,
    );
  };
  const number = el("b", `Version ${shown.number} of ${reading.versions.length}`);
  return el(
    "div.version",
    el("div", facts(number, whenRecorded(shown, moment), shown.author), shown.reason && el("p.why", shown.reason)),
    reading.versions.length > 1 &&
      el("div.steps", step(previous, "Previous", "‹ Previous"), step(next, "Next", "Next ›")),
  );
}

function warnings(reading, { route, moment }) {
  const { note, versions, neighbours } = reading;
  const successors = note.superseded_by.map((path) => {
    const found = neighbours.find((other) => other.path === path);
    return path ? noteLink(found ?? { path, title: path }) : "a note that is not in this file";
  });
  const last = versions.at(-1);
  const warn = (...text) => el("p.notice.warning", text);
  return [
    last.change === "deleted" && warn(`This note was deleted on ${dayName(last.valid_from, moment)}.`),
    successors.length > 0 && warn("Superseded by ", joined(successors, "; "), "."),
    note.stale && warn("Something that this note rests on has changed since it was written."),
    route.view === "note" &&
      versionsAround(reading).next &&
      el("p.notice", "This is an earlier version. ", noteLink({ path: route.note }, {}, "Read the latest")),
  ];
}

/** The fields and the body. `compare` marks what differs from the version before, and `fold` hides the rest. */
function noteText(reading, { compare, fold }) {
  const { note, text, before, links } = reading;
  const { previous, shown } = versionsAround(reading);
  if (!text) return hint(shown.pruned ? "The text of this version was pruned." : reading.lacking);
  const isTitle = (block) => block?.[0] === "h1" && wordsOf(textOf(block)).join() === wordsOf(note.title).join();
  const old = compare ? before : null;
  const blocks = old ? marked(old.blocks, text.blocks) : text.blocks;
  const body = isTitle(blocks[0]) && !isMarked(blocks[0]) ? blocks.slice(1) : blocks;
  const rows = fieldRows(text.fields, old?.fields);
  const [changedRows, bodyChanged] = [rows.filter(isMarked), body.some(isMarked)];
  const moved = compare && previous && previous.path !== shown.path;
  const table = (some) => el("table.fields", el("tbody", prose(some)));
  const status = typeof text.fields.status === "string" && `status: ${text.fields.status}`;
  return [
    moved && hint(`Moved from ${previous.path}.`),
    compare && previous && !before && hint("The text of the version before is not here, so nothing is marked."),
    old &&
      !moved &&
      !changedRows.length &&
      !bodyChanged &&
      hint("Nothing that a reader sees has changed: only formatting or comments."),
    changedRows.length > 0 && table(changedRows),
    rows.length > 0 &&
      !(fold && old) &&
      el(
        "details.header",
        el("summary", joined([counted(Object.keys(text.fields).length, "field"), status], " · ")),
        table(fieldRows(text.fields)),
      ),
    el("article.prose", fold && old ? folded(body, links) : prose(body, links)),
  ];
}

const noteView = {
  async load(route) {
    const [reading, found] = await Promise.all([askForNote(route, isInstant(route.at)), route.q && findNotes(route)]);
    return { ...reading, found };
  },
  draw(reading, context) {
    const { route } = context;
    // Marks are for a version that the reader has stepped to, and not for one that merely still holds.
    const compare = Boolean(route.v) || versionsAround(reading).shown.valid_from === route.at;
    const matches =
      reading.found &&
      el(
        "p.matches",
        `${matchCount(reading.found)} for “${route.q}”. `,
        reading.found.results.length > 1 && el("a", { href: address({ view: "search", q: route.q }) }, "See them all"),
      );
    const main = [warnings(reading, context), versionBar(reading, context), noteText(reading, { compare })];
    const beside = [neighbourhood(reading, context), reading.notices.map((notice) => hint(notice))];
    return {
      title: reading.note.title,
      content: [matches, noteHead(reading.note, context), el("div.columns", el("div", main), el("aside", beside))],
    };
  },
};

const historyView = {
  load: (route) => askForNote(route, true),
  draw(reading, context) {
    const { route, moment } = context;
    const item = (version) => {
      const href = version.change !== "deleted" && address({ view: "history", note: route.note, v: version.number });
      const current = version.number === reading.note.layer && "true";
      const what = version.change === "changed" ? version.formatting && "formatting only" : version.change;
      const content = [
        el("span.name", version.reason ?? CHANGES[version.change]),
        facts(String(version.number), whenRecorded(version, moment), version.author, what),
      ];
      return el("li", el(href ? "a" : "div", { href, "aria-current": current, "data-keep": version.number }, content));
    };
    const list = section(
      counted(reading.versions.length, "version"),
      el("ol.versions", reading.versions.map(item).reverse()),
    );
    const main = [
      warnings(reading, context),
      versionBar(reading, context),
      noteText(reading, { compare: true, fold: true }),
    ];
    return {
      title: `The history of “${reading.note.title}”`,
      content: [noteHead(reading.note, context), el("div.columns", el("div", main), el("aside", list))],
    };
  },
};
