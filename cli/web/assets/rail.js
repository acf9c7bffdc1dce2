// Draws arrows beside a list. Each row has a dot. An arrow to the next row runs straight down, and a row's other
// arrows share one lane to the left.

const WIDEST_LANE = 14;
const RAIL_SHARE = 0.17; // of the list's width, at most
const DOT_TOP = 21; // from the top of a row to the middle of its first line
const DOT = 5;
const STUB = 12; // between the dots and the lanes
const CROWDED = 6; // lanes

/** The lane of each row that needs one, the shortest nearest to the dots. `arrows` are {cause, effect}, by row. */
function lanesOf(arrows) {
  const spans = [...grouped(arrows, (arrow) => arrow.cause)].map(([row, own]) => {
    const rows = [row, ...own.map((arrow) => arrow.effect)];
    return { row, first: Math.min(...rows), last: Math.max(...rows) };
  });
  const taken = [];
  const lanes = new Map();
  for (const span of spans.sort((a, b) => a.last - a.first - (b.last - b.first))) {
    const free = taken.findIndex((others) =>
      others.every((other) => other.last < span.first || span.last < other.first),
    );
    const lane = free < 0 ? taken.push([]) - 1 : free;
    taken[lane].push(span);
    lanes.set(span.row, lane);
  }
  return { lanes, count: taken.length };
}

/** The shaft and the tip of an arrow between two dots at `x`, by way of a lane at `laneX` if it has one. */
function arrowPaths(x, from, to, laneX) {
  const gap = DOT + 3;
  if (laneX === undefined) return [`M${x},${from}V${to - gap}`, `M${x - 3},${to - gap - 4}l3,4l3,-4`];
  const down = Math.sign(to - from);
  const out = from + down * 13; // it leaves apart from where others arrive
  const corner = Math.min(8, (x - laneX) / 2);
  const shaft = [
    `M${x},${from}V${out - down * corner}Q${x},${out} ${x - corner},${out}`,
    `H${laneX + corner}Q${laneX},${out} ${laneX},${out + down * corner}`,
    `V${to - down * corner}Q${laneX},${to} ${laneX + corner},${to}H${x - gap}`,
  ];
  return [shaft.join(""), `M${x - gap - 4},${to - 3}l4,3l-4,3`];
}

/** `rows` are list items. Pointing at one, or focusing it, brings out its own arrows. */
function rail(rows, allArrows) {
  // Where arrows share a lane, the strongest is drawn last.
  const arrows = allArrows.filter((arrow) => arrow.cause !== arrow.effect).sort((a, b) => strength(b) - strength(a));
  const isStraight = (arrow) => arrow.effect === arrow.cause + 1;
  const { lanes, count } = lanesOf(arrows.filter((arrow) => !isStraight(arrow)));
  const svg = el("svg", { "aria-hidden": "true" });
  const list = el("ol.entries", rows);
  const whole = el("div.rail", svg, list);
  let lit = null;

  function draw() {
    const gap = Math.min(WIDEST_LANE, (whole.clientWidth * RAIL_SHARE) / count);
    const x = Math.round(count ? count * gap + STUB + 2 : DOT + 2);
    list.style.marginLeft = `${x + 12}px`;
    const tops = rows.map((row) => row.offsetTop + DOT_TOP);
    const own = arrows.filter((arrow) => arrow.cause === lit || arrow.effect === lit);
    const line = (arrow, kind) => {
      const laneX = isStraight(arrow) ? undefined : x - STUB - (lanes.get(arrow.cause) + 1) * gap;
      const [shaft, tip] = arrowPaths(x, tops[arrow.cause], tops[arrow.effect], laneX);
      return [el(`path.arrow.${arrow.basis}${kind}`, { d: shaft }), el(`path.${arrow.basis}${kind}`, { d: tip })];
    };
    const dots = rows.map((row, at) => el("circle", { cx: x, cy: tops[at], r: DOT, class: row.dataset.kind }));
    svg.classList.toggle("dimmed", own.length > 0);
    svg.classList.toggle("crowded", count > CROWDED);
    fill(svg, [arrows.map((arrow) => line(arrow, "")), own.map((arrow) => line(arrow, ".lit")), dots]);
  }

  function light(row) {
    if (row === lit) return;
    lit = row;
    draw();
  }

  rows.forEach((row, at) => {
    for (const event of ["pointerenter", "focusin"]) row.addEventListener(event, () => light(at));
  });
  for (const event of ["pointerleave", "focusout"]) list.addEventListener(event, () => light(null));
  whole.addEventListener("shown", draw);
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(whole);
  return whole;
}
