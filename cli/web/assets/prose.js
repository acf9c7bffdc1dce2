// Builds a note's text from the trees of markdown.py and diff.js. Only the tags named here are ever made.

const BLOCK_TAGS = new Set(
  "blockquote dd details div dl dt h1 h2 h3 h4 h5 h6 hr li ol p pre summary table tbody td tfoot th thead tr ul".split(
    " ",
  ),
);
const INLINE_TAGS = new Set("br code em kbd s strong sub sup u".split(" "));

/** `links` are paths, by the names that the text uses. */
function prose(nodes, links = {}) {
  return nodes.map((node) => {
    if (isText(node)) return node;
    const [tag, children = [], attributes = {}] = node;
    if (tag === "ins" || tag === "del") return change(tag, children, links);
    const content = prose(children, links);
    if (tag === "a" || tag === "image") return proseLink(tag, content, attributes, links);
    if (!BLOCK_TAGS.has(tag) && !INLINE_TAGS.has(tag)) return content;
    const { start, colspan, rowspan, place } = attributes;
    const scrolls = tag === "pre" || tag === "table";
    const kept = { start, colspan, rowspan, "data-place": place, open: tag === "details" && isMarked(node) };
    return el(tag === "h1" ? "h2.top" : tag, { ...kept, dir: BLOCK_TAGS.has(tag) && !scrolls && "auto" }, content);
  });
}

/** Rows and list items cannot go inside an `ins` or a `del`, so a block takes its mark as a class. */
function change(tag, nodes, links) {
  const isBlock = (node) => !isText(node) && BLOCK_TAGS.has(node[0]);
  if (!nodes.some(isBlock)) return el(tag, prose(nodes, links));
  return nodes.map((node) => {
    if (!isBlock(node)) return el(tag, prose([node], links));
    const [block] = prose([node], links);
    block.classList.add(tag === "ins" ? "added" : "removed");
    block.title = tag === "ins" ? "Added" : "Removed";
    return block;
  });
}

/** An image is never fetched: it is named, and leads to its address if that is on the web. */
function proseLink(tag, content, { href, names = [], anchor, place }, links) {
  const path = names.map((name) => Object.hasOwn(links, name) && links[name]).find(Boolean);
  const kind = tag === "image" && !path ? ".image" : "";
  if (path) return el(`a${kind}`, { href: address({ view: "note", note: path, h: anchor }), title: path }, content);
  if (/^(https?:\/\/|mailto:)/i.test(href)) {
    return el(`a.outside${kind}`, { href, title: href, target: "_blank", rel: "noopener noreferrer" }, content);
  }
  if (anchor && !names.length)
    return el("a", { href: address({ ...currentRoute(), view: "note", h: anchor }) }, content);
  return el(`span${kind}`, { "data-place": place }, content);
}

/** The heading or footnote that an anchor names. */
function placeNamed(anchor) {
  const key = (text) => wordsOf(text).join("");
  const places = [...document.querySelectorAll(".prose :is(h2, h3, h4, h5, h6, [data-place])")];
  return (
    places.find((place) => place.dataset.place === anchor) ??
    places.find((place) => key(place.textContent) === key(anchor))
  );
}

function fieldText(value) {
  if (Array.isArray(value)) return value.map(fieldText).join(", ");
  return value && typeof value === "object" ? JSON.stringify(value) : String(value ?? "");
}

/** A header as the rows of a table, with what differs from `before` marked. */
function fieldRows(fields, before = fields) {
  const row = (key, value) => [
    "tr",
    [
      ["th", [key]],
      ["td", value],
    ],
  ];
  return [...new Set([...Object.keys(fields), ...Object.keys(before)])].map((key) => {
    const [old, now] = [before, fields].map((some) => Object.hasOwn(some, key) && [fieldText(some[key])]);
    if (!old || !now) return [now ? "ins" : "del", [row(key, now || old)]];
    const isPhrase = /\s/.test(old + now); // a date or a number reads better replaced whole
    return row(
      key,
      old[0] === now[0]
        ? now
        : isPhrase
          ? marked(old, now)
          : [
              ["del", old],
              ["ins", now],
            ],
    );
  });
}

/** With each run of unchanged blocks folded away, but for the heading that a change stands under. */
function folded(blocks, links) {
  const result = [];
  let run = [];
  const fold = (last) => {
    const above = last ? null : run.findLast((block) => /^h\d$/.test(block[0]));
    const hidden = run;
    const open = ({ target }) => {
      const passages = el("div.unfolded", { tabindex: "-1" }, prose(hidden, links));
      if (above) target.nextElementSibling.remove();
      target.replaceWith(passages);
      passages.focus({ preventScroll: true });
    };
    if (run.length === 1) result.push(el("div.context", prose(run, links)));
    else if (run.length) {
      result.push(el("button.fold", { click: open }, `${run.length} unchanged passages`));
      if (above) result.push(el("div.context", prose([above], links)));
    }
    run = [];
  };
  for (const block of blocks) {
    if (isMarked(block)) {
      fold(false);
      result.push(prose([block], links));
    } else run.push(block);
  }
  fold(true);
  return result;
}
