// Makes elements and words. Strings enter the document only as text nodes, so what a note says stays text.
// document.py joins the scripts into one, so each may use what another defines.

const $ = (id) => document.getElementById(id);
const SVG = "http://www.w3.org/2000/svg";

/** `el("a.chip", {href}, "text")`. The attributes are optional, and children that are false or null are left out. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const drawn = ["svg", "path", "circle"].includes(tag);
  const element = drawn ? document.createElementNS(SVG, tag) : document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value || value === 0) element.setAttribute(name, value);
  }
  return fill(element, children);
}

function fill(element, children) {
  element.replaceChildren();
  for (const child of [children].flat(Infinity)) if (child) element.append(child);
  return element;
}

function joined(items, separator) {
  return items.filter(Boolean).flatMap((item, at) => (at ? [separator, item] : [item]));
}

/** A map from each key to its items, in the order met. */
function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

function counted(number, one, many = `${one}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
}

/** Letters and numbers apart, without case, accents or leading zeros: `EIP-04844` is "eip", "4844". */
function wordsOf(text) {
  const folded = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return (folded.match(/\p{L}+|\p{N}+/gu) ?? []).map((word) => word.replace(/^0+(?=\d)/, ""));
}

const MONTHS = "January February March April May June July August September October November December".split(" ");
const clocks = new Map();

/** The day and the time of day of an instant, in a time zone. */
function localTime(instant, timeZone) {
  if (!clocks.has(timeZone)) {
    const two = { month: "2-digit", day: "2-digit", hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
    clocks.set(timeZone, new Intl.DateTimeFormat("en", { timeZone, year: "numeric", timeZoneName: "short", ...two }));
  }
  const parts = clocks.get(timeZone).formatToParts(new Date(instant));
  const { year, month, day, hour, minute, timeZoneName } = Object.fromEntries(parts.map((it) => [it.type, it.value]));
  return { day: `${year.padStart(4, "0")}-${month}-${day}`, time: `${hour}:${minute} ${timeZoneName}` };
}

/** "6 May 2025", "May 2025" or "2025", as precise as the ISO date is. Other labels stay as they are. */
function dateName(date) {
  const [, year, month, day] = /^(\d{4})-(\d\d)(?:-(\d\d)|$)/.exec(date) ?? [];
  if (!MONTHS[month - 1]) return date;
  return day ? `${Number(day)} ${MONTHS[month - 1].slice(0, 3)} ${year}` : `${MONTHS[month - 1]} ${year}`;
}
