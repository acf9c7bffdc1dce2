// Addresses: `#/VIEW/NOTE?at=…`. All that a view shows is in its address, and the token never is.
// at: a day or an instant; q: words; v: a version; h: a heading; tag and from: a list's filter and offset.

function currentRoute() {
  const [, view, note, query] = /^#?\/?([^/?]*)\/?([^?]*)\??(.*)$/s.exec(location.hash);
  return { ...Object.fromEntries(new URLSearchParams(query)), view: view || "home", note: decoded(note) };
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // a stray percent sign, typed by hand
  }
}

/** The address of a view. It keeps the page's date unless given another. */
function address({ view, note, ...options }) {
  const given = Object.entries({ at: currentRoute().at, ...options }).filter(([, value]) => value);
  const query = new URLSearchParams(given).toString().replaceAll("%3A", ":");
  const path = note ? `/${encodeURIComponent(note).replaceAll("%2F", "/")}` : "";
  return `#/${view === "home" ? "" : view}${path}${query && `?${query}`}`;
}

const isInstant = (at) => Boolean(at?.includes("T"));
