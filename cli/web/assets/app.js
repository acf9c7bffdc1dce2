// Shows the view that the address names, and runs the bar above it.
// A view has `load(route)`, which asks `source`, and `draw(answer, {route, moment})`, which gives {title, content}.

const VIEWS = {
  note: noteView,
  history: historyView,
  why: walkView("why"),
  after: walkView("after"),
  search: searchView,
  ...source.views,
};
const scrolls = new Map(); // by address, for Back
let shown = { route: {}, hash: null, moment: {} };
let turn = 0;
let typedDay = null;

async function show() {
  const [route, mine] = [currentRoute(), ++turn];
  scrolls.set(shown.hash, scrollY);
  $("view").ariaBusy = "true";
  const view = Object.hasOwn(VIEWS, route.view) ? VIEWS[route.view] : { load: noSuchView };
  const asked = [async () => source.moment({ as_of: route.at }), async () => view.load(route)];
  const [time, loaded] = await Promise.allSettled(asked.map((ask) => ask()));
  if (mine !== turn) return; // the reader has gone on
  const failure = time.reason ?? loaded.reason;
  const moment = time.value ?? { ...shown.moment, at: null, earlier: null, later: null, reason: null };
  const { title, content } = failure ? failed(failure) : drawn(view, loaded.value, { route, moment });

  const kept = document.activeElement.dataset?.keep;
  const listScroll = document.querySelector(".versions")?.scrollTop;
  document.title = [title, moment.vault ?? "Backstory"].filter(Boolean).join(" · ");
  $("bar").hidden = $("foot").hidden = failure?.status === 401;
  paintBar(route, moment);
  fill($("view"), content).ariaBusy = "false";
  document.querySelector(".rail")?.dispatchEvent(new Event("shown"));
  settle(route, kept, listScroll);
  shown = { route: $("bar").hidden ? {} : route, hash: location.hash, moment };
}

function drawn(view, loaded, context) {
  try {
    return view.draw(loaded, context);
  } catch (failure) {
    return failed(failure);
  }
}

function noSuchView() {
  throw new Refusal("There is nothing at this address.");
}

function failed(failure) {
  if (!(failure instanceof Refusal)) {
    reportError(failure);
    return failed(new Refusal(`The page has a fault: ${failure.message}`, 500));
  }
  if (failure.status === 401) return { title: "Sign in", content: source.signIn(failure.message) };
  const passing = failure.status === 429 || failure.status >= 500;
  const title = passing ? "That did not work" : "Nothing to show";
  const cure = passing
    ? el("button.primary", { click: show }, "Try again")
    : el("a", { href: address({ view: "home" }) }, "Go to the front page");
  return {
    title,
    content: el(
      "div.single",
      el("header.head", heading(title)),
      el("p.notice", { role: "alert" }, failure.message),
      cure,
    ),
  };
}

/** Scroll and focus. A new view starts at its heading, and a step through time leaves the reader where they are. */
function settle(route, kept, listScroll) {
  const isReturn = history.state?.seen && scrolls.has(location.hash);
  const isStep = ["view", "note", "q", "tag", "from", "h"].every((key) => route[key] === shown.route[key]);
  history.replaceState({ seen: true }, "");
  const list = document.querySelector(".versions");
  if (list) {
    list.scrollTop = listScroll ?? 0;
    const { offsetTop } = list.querySelector("[aria-current]");
    if (offsetTop < list.scrollTop || offsetTop > list.scrollTop + list.clientHeight - 60)
      list.scrollTop = offsetTop - 120;
  }
  const again = kept && $("view").querySelector(`[data-keep="${kept}"][href]`);
  const first = $("view").querySelector("[data-first]");
  if (first || !isStep || kept || document.activeElement === document.body) {
    (first || again || $("view").querySelector("h1")).focus({ preventScroll: true });
  }
  const place = route.h && placeNamed(route.h);
  if (isReturn) scrollTo(0, scrolls.get(location.hash));
  else if (place && !isStep) place.scrollIntoView();
  else if (!isStep || route.v !== shown.route.v) scrollTo(0, 0);
}

function paintBar(route, moment) {
  const instant = isInstant(route.at) && !Number.isNaN(Date.parse(route.at)) && localTime(route.at, moment.timezone);
  const latest = moment.at ? localTime(moment.at, moment.timezone).day : "";
  const day = instant ? instant.day : (route.at ?? latest);
  $("home").textContent = moment.vault ?? "Backstory";
  $("home").href = address({ view: "home" });
  if (route.q !== shown.route.q) $("find").value = route.q ?? "";
  const isTyping = document.activeElement === $("day") && route.at === typedDay;
  if (!isTyping) $("day").value = /^\d{4}-\d\d-\d\d$/.test(day) ? day : "";
  $("earlier").ariaDisabled = !moment.earlier;
  $("later").ariaDisabled = !moment.later;
  $("past").hidden = !route.at;
  $("moment").textContent = `As of ${dateName(day)}${instant ? `, ${instant.time}` : ""}`;
  $("reason").textContent = instant && route.at === moment.at ? (moment.reason ?? "") : "";
  $("now").href = addressAt(null);
}

function addressAt(at) {
  return address({ ...currentRoute(), at, v: null });
}

/** A query that names one note opens it. Any other is searched for. */
async function submitSearch(event) {
  event.preventDefault();
  const [q, route, mine] = [$("find").value.trim(), currentRoute(), ++turn];
  if (!q) return show();
  $("view").ariaBusy = "true";
  const staysInTrace = route.view === "trace";
  const found = staysInTrace ? null : await findNotes({ q, at: route.at }).catch(() => null); // the view says why
  if (mine !== turn) return;
  const note = found && noteMeant(found, q);
  const target = address(note ? { view: "note", note: note.path, q } : { view: staysInTrace ? "trace" : "search", q });
  if (target === location.hash) show();
  else location.hash = target;
}

for (const step of ["earlier", "later"]) {
  $(step).onclick = () => {
    if (shown.moment[step]) location.hash = addressAt(shown.moment[step]);
  };
}
$("day").onchange = () => {
  const day = $("day").value;
  // A date that is still being typed is empty, or has a year such as 0020.
  if (day >= "1000") location.hash = addressAt((typedDay = day));
  else if (!day && !$("day").validity.badInput) location.hash = addressAt(null);
};
$("finder").onsubmit = submitSearch;
$("now").textContent = source.present;
fill($("foot"), source.footer());
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  $("find").select();
  $("find").focus();
});
addEventListener("hashchange", show);
history.scrollRestoration = "manual";
show();
