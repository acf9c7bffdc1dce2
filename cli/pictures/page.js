// Draws the Page of page.py. Whatever came from a note enters the document through textContent, and so stays text.

const $ = (id) => document.getElementById(id);
const page = JSON.parse($("data").textContent);
const { layout } = page;
const { notes, arrows, moments, paragraphs } = page.frames;
const last = moments.length - 1;
const GUTTER = 116; // room for the dates beside the rows
const MARGIN = 24;

const cards = []; // [note, element]; a timeline by episode can show a note twice
const curves = [];
let step = last;
let chosen = page.focus;

const holds = ([first, end]) => first <= step && step < end;
const versionOf = (note) => notes[note].versions.find((version) => holds(version.span));
const tieOf = (arrow) => arrow.ties.find((tie) => holds(tie.span));
const isDrawn = (arrow) => tieOf(arrow) && versionOf(arrow.cause) && versionOf(arrow.effect);
const touches = (arrow, note) => arrow.cause === note || arrow.effect === note;

function add(parent, tag, className = "", textContent = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent }));
}

function place(element, box) {
  for (const [side, pixels] of Object.entries(box)) element.style[side] = `${pixels}px`;
  return element;
}

function addCard(parent, note) {
  const card = add(parent, "button", note === page.focus ? "card focus" : "card");
  add(card, "b");
  add(card, "small");
  card.onclick = () => choose(note);
  card.onmouseenter = () => highlight(note);
  card.onmouseleave = () => highlight(chosen);
  cards.push([note, card]);
  return card;
}

function buildGraph() {
  const [width, height] = layout.card;
  const sheet = place($("sheet"), { width: GUTTER + layout.size[0] + MARGIN, height: layout.size[1] });
  const svg = place($("arrows").content.firstElementChild, { width: layout.size[0], height: layout.size[1] });
  sheet.append(svg);
  sheet.classList.toggle("crowded", arrows.length > 40);
  arrows.forEach((arrow, number) => {
    const curve = svg.appendChild(document.createElementNS(svg.namespaceURI, "path"));
    curve.setAttribute("class", "arrow");
    curve.setAttribute("d", layout.curves[number]);
    curves.push(curve);
  });
  for (const row of layout.rows) {
    add(place(add(sheet, "div", "row"), { top: layout.corners[row[0]][1], height }), "span", "when");
    for (const note of row) {
      const [left, top] = layout.corners[note];
      place(addCard(sheet, note), { left: GUTTER + left, top, width, height });
    }
  }
}

function buildTimeline() {
  $("fit").hidden = true;
  for (const [label, members] of page.periods) {
    const period = add($("sheet"), "section", "period");
    add(period, "span", "when", label);
    const grid = add(period, "div", "cards");
    for (const note of members) addCard(grid, note);
  }
}

function paint() {
  const sought = $("find").value.toLowerCase();
  const linked = new Set(arrows.filter(isDrawn).flatMap((arrow) => [arrow.cause, arrow.effect]));
  for (const [note, card] of cards) {
    const version = versionOf(note);
    card.classList.toggle("absent", !version || (notes[note].former && !linked.has(note)));
    if (!version) continue;
    const superseded = notes[note].superseded.some(holds);
    const state = superseded ? "superseded" : version.number > 1 && `layer ${version.number}`;
    card.title = `${version.title}\n${version.path}`;
    card.firstChild.textContent = version.title;
    card.lastChild.textContent = [version.day ?? "undated", state].filter(Boolean).join(" · ");
    card.classList.toggle("superseded", superseded);
    card.classList.toggle("fresh", version.span[0] === step);
    card.classList.toggle("unmatched", !card.title.toLowerCase().includes(sought));
  }
  curves.forEach((curve, number) => {
    curve.classList.toggle("absent", !isDrawn(arrows[number]));
    curve.dataset.basis = tieOf(arrows[number])?.basis ?? "linked";
  });
  for (const period of document.querySelectorAll(".period")) period.hidden = !period.querySelector(".card:not(.absent)");
  document.querySelectorAll(".row .when").forEach((label, number) => {
    const shown = layout.rows[number].filter((note) => !notes[note].former || linked.has(note));
    const days = shown.map((note) => versionOf(note)?.day).filter(Boolean).sort();
    label.textContent = [...new Set([days[0], days.at(-1)])].join("\n");
  });
  paintControls();
  highlight(chosen);
  read();
}

function paintControls() {
  const fresh = notes.flatMap((note) => note.versions.filter((version) => version.span[0] === step));
  const reasons = new Set(fresh.map((version) => (version.assumed ? "assumed from the note's date" : version.reason)));
  $("step").value = step;
  $("earlier").disabled = step <= 0;
  $("later").disabled = step === last;
  $("moment").textContent = moments[step] ?? "No notes";
  $("reason").textContent = $("reason").title = [...reasons].filter(Boolean).join("; ");
}

function highlight(note) {
  const own = arrows.filter((arrow) => touches(arrow, note) && isDrawn(arrow));
  curves.forEach((curve, number) => {
    if (curve.classList.toggle("near", touches(arrows[number], note))) curve.parentNode.append(curve); // to the front
  });
  for (const [other, card] of cards) {
    card.classList.toggle("chosen", other === chosen);
    card.classList.toggle("near", own.some((arrow) => touches(arrow, other)));
  }
}

function read() {
  const reader = $("reader");
  reader.replaceChildren();
  const version = chosen === null ? null : versionOf(chosen);
  if (!version) {
    add(reader, "p", "facts", chosen === null ? "Click a note to read it." : "The chosen note was not in the vault then.");
    return;
  }
  add(reader, "h2", "", version.title);
  add(reader, "p", "facts", version.path);
  add(reader, "p", "facts", `Layer ${version.number}, ${moments[version.span[0]]}`);
  if (version.reason) add(reader, "p", "facts", version.reason);

  for (const [heading, own, other] of [["Comes from", "effect", "cause"], ["Leads to", "cause", "effect"]]) {
    const drawn = arrows.filter((arrow) => arrow[own] === chosen && isDrawn(arrow));
    if (drawn.length) add(reader, "h3", "", heading);
    for (const arrow of drawn) {
      const { basis, evidence } = tieOf(arrow);
      add(reader, "button", "", versionOf(arrow[other]).title).onclick = () => choose(arrow[other]);
      add(reader, "p", "facts evidence", evidence ? `${basis}: “${evidence}”` : (basis ?? "linked"));
    }
  }

  add(reader, "hr");
  const before = notes[chosen].versions.findLast((other) => other.number < version.number);
  const known = before?.whole ? new Set(before.text) : null;
  for (const number of version.text) {
    const text = paragraphs[number];
    add(reader, "p", styleOf(text), text).classList.toggle("fresh", known !== null && !known.has(number));
  }
  if (!version.whole) add(reader, "p", "facts", "Not all of this text is here; backstory get-note prints the whole.");
}

function styleOf(paragraph) {
  if (/^#+ .*$/.test(paragraph)) return "heading";
  return /^(\s|[|>]|[-*+] |---|\+\+\+|```|~~~|\d+\. )/m.test(paragraph) ? "verbatim" : ""; // headers, lists, tables and code keep their lines
}

function reveal(card, where) {
  card?.scrollIntoView({ block: where, inline: where });
}

function choose(note) {
  chosen = note;
  highlight(note);
  read();
  $("reader").scrollTop = 0;
  reveal(document.querySelector(".chosen"), "nearest");
}

function goTo(target) {
  step = Math.min(Math.max(target, 0), last);
  paint();
}

function fit(wanted) {
  const room = document.querySelector("main").clientWidth;
  $("fit").ariaPressed = wanted;
  $("sheet").style.zoom = wanted ? Math.min(1, room / parseFloat($("sheet").style.width)) : 1;
}

$("step").max = last;
$("step").oninput = (event) => goTo(event.target.valueAsNumber);
$("earlier").onclick = () => goTo(step - 1);
$("later").onclick = () => goTo(step + 1);
$("fit").onclick = () => fit($("fit").ariaPressed !== "true");
$("find").oninput = () => {
  paint();
  reveal(document.querySelector(".card:not(.unmatched, .absent)"), "center");
};
$("notices").textContent = page.notices.join(" ");

if (layout) {
  buildGraph();
  fit(document.querySelector("main").clientWidth > 0.75 * $("sheet").offsetWidth); // any smaller is hard to read
} else {
  buildTimeline();
}
paint();
reveal(document.querySelector(".focus"), "center");
