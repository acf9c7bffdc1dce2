// Marks how one tree differs from another, down to the word. A node is a string or [tag, children, attributes].

const MOST_EDITS = 1500; // beyond this many, a stretch counts as replaced whole
const LOOK_AHEAD = 12; // how far to look for the old form of a changed block
const ALIKE = 0.4; // the share of its words that a block must keep to be the same block
const TOKEN =
  /\s+|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}_]|(?<=\d)[.,](?=\d))+|./gsu;

const isText = (node) => typeof node === "string";
const textOf = (node) => (isText(node) ? node : (node[1] ?? []).map(textOf).join(" "));
const isMarked = (node) => !isText(node) && (["ins", "del"].includes(node[0]) || (node[1] ?? []).some(isMarked));

/** The nodes `after`, with what was added inside an `ins`, and what was removed put back inside a `del`. */
function marked(before, after) {
  const [old, now] = [before, after].map((nodes) =>
    nodes.flatMap((node) => (isText(node) ? (node.match(TOKEN) ?? []) : [node])),
  );
  const keyOf = (node) => JSON.stringify(node);
  const result = [];
  let [removed, added, i, j] = [[], [], 0, 0];
  for (const [x, y] of [...common(old.map(keyOf), now.map(keyOf)), [old.length, now.length]]) {
    const differs = x > i || y > j;
    removed = removed.concat(old.slice(i, x));
    added = added.concat(now.slice(j, y));
    [i, j] = [x + 1, y + 1];
    if (differs && now[y] === " " && differsNext(old[i], now[j])) {
      removed.push(" "); // one space does not part two changes
      added.push(" ");
      continue;
    }
    if (removed.length || added.length) result.push(replaced(removed, added));
    if (y < now.length) result.push([now[y]]);
    [removed, added] = [[], []];
  }
  return result.flat();
}

function differsNext(old, now) {
  return old !== undefined && now !== undefined && JSON.stringify(old) !== JSON.stringify(now);
}

/** One changed stretch. An element that is much like a removed one is taken to be that one, edited. */
function replaced(removed, added) {
  if (removed[0] === " " && added[0] === " ") return [" ", ...replaced(removed.slice(1), added.slice(1))];
  if (removed.at(-1) === " " && added.at(-1) === " ")
    return [...replaced(removed.slice(0, -1), added.slice(0, -1)), " "];
  const result = [];
  const wrap = (tag, nodes) => nodes.length && result.push([tag, nodes]);
  let [i, j] = [0, 0];
  added.forEach((node, y) => {
    if (isText(node)) return;
    const alone = removed.length === 1 && added.length === 1;
    const near = removed.slice(i, i + LOOK_AHEAD);
    const x = near.findIndex((old) => old[0] === node[0] && !isText(old) && isEdited(old, node, alone));
    if (x < 0) return;
    wrap("del", removed.slice(i, i + x));
    wrap("ins", added.slice(j, y));
    result.push([node[0], marked(near[x][1] ?? [], node[1] ?? []), node[2]]);
    [i, j] = [i + x + 1, y + 1];
  });
  wrap("del", removed.slice(i));
  wrap("ins", added.slice(j));
  return result;
}

function isEdited(old, now, alone) {
  if (JSON.stringify(old[2]) !== JSON.stringify(now[2]) && now[0] !== "ol") return false; // a link that leads elsewhere
  if (["td", "th"].includes(now[0]) || (alone && now[0] !== "p")) return true;
  const [before, after] = [old, now].map((node) => wordsOf(textOf(node)));
  const enough = ALIKE * Math.max(Math.min(before.length, after.length), before.length / 4, after.length / 4);
  const known = new Set(before);
  if (after.filter((word) => known.has(word)).length < enough) return false;
  return now[0] !== "p" || common(before, after).length >= enough; // a rewritten paragraph reads better replaced whole
}

/** The positions [x, y] of a longest common subsequence of two lists, by Myers's algorithm. */
function common(a, b) {
  let tail = 0;
  while (tail < Math.min(a.length, b.length) && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const [n, m] = [a.length - tail, b.length - tail];
  const ending = Array.from({ length: tail }, (_, at) => [n + at, m + at]);

  // rounds[d][(k + d) / 2] is how far along `a` a path of d edits gets on the diagonal x - y = k.
  const rounds = [];
  const reach = (d, k) => rounds[d][(k + d) / 2];
  const isInsertion = (d, k) => k === -d || (k !== d && reach(d - 1, k - 1) < reach(d - 1, k + 1));
  const begin = (d, k) => (d === 0 ? 0 : isInsertion(d, k) ? reach(d - 1, k + 1) : reach(d - 1, k - 1) + 1);
  const pathTo = (d, k) => {
    const pairs = [];
    for (; d >= 0; d--) {
      for (let x = reach(d, k) - 1; x >= begin(d, k); x--) pairs.push([x, x - k]);
      if (d) k += isInsertion(d, k) ? 1 : -1;
    }
    return pairs.reverse();
  };
  for (let d = 0; d <= MOST_EDITS; d++) {
    rounds.push(new Int32Array(d + 1));
    for (let k = -d; k <= d; k += 2) {
      let x = begin(d, k);
      while (x < n && x - k < m && a[x] === b[x - k]) x++;
      rounds[d][(k + d) / 2] = x;
      if (x >= n && x - k >= m) return [...pathTo(d, k), ...ending];
    }
  }
  return [...Array.from({ length: reach(0, 0) }, (_, at) => [at, at]), ...ending];
}
