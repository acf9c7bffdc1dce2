// Answers from `backstory serve`. Addresses are relative, so that the page works under a proxy's prefix.

const BASE = location.pathname.replace(/\/?$/, "/");
const TOKEN_KEY = `backstory token ${BASE}`;
let token = withStorage((storage) => storage.getItem(TOKEN_KEY));

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null; // the browser forbids it, so the token lasts only until the page is closed
  }
}

function keepToken(given) {
  token = given;
  withStorage((storage) => (given ? storage.setItem(TOKEN_KEY, given) : storage.removeItem(TOKEN_KEY)));
}

async function post(path, keywords) {
  if (!token) throw new Refusal("", 401);
  let response, answer;
  try {
    const headers = { Authorization: `Bearer ${encodeURIComponent(token)}`, "Content-Type": "application/json" };
    response = await fetch(location.origin + BASE + path, { method: "POST", headers, body: JSON.stringify(keywords) });
    answer = await response.json();
  } catch {
    throw new Refusal("The server did not answer.", response?.ok === false ? response.status : 503);
  }
  if (response.status === 401) {
    keepToken(null);
    throw new Refusal("That token is not accepted. It may have been removed.", 401);
  }
  if (!response.ok) throw new Refusal(plainly(answer.error ?? "The server refused."), response.status);
  for (const part of [answer, answer.walk]) if (part?.notices) part.notices = part.notices.map(plainly);
  return answer;
}

function signIn(message) {
  const input = el("input", {
    id: "token",
    type: "password",
    required: true,
    autocomplete: "one-time-code",
    "data-first": true,
  });
  const submit = (event) => {
    event.preventDefault();
    keepToken(input.value.trim());
    show();
  };
  return el(
    "form.sign-in",
    { submit },
    heading("Backstory"),
    hint("Ask whoever runs this server for a token. This browser will remember it."),
    el("label", { for: "token" }, "Token"),
    input,
    message && el("p.notice.warning", { role: "alert" }, message),
    el("button.primary", "Open the notes"),
  );
}

function signOut() {
  keepToken(null);
  location.reload();
}

const source = {
  ...Object.fromEntries(
    ["latest", "moment", "note", "search", "trace", "walk"].map((name) => [
      name,
      (keywords) => post(`page/${name}`, keywords),
    ]),
  ),
  list: (keywords) => post("api/list_notes", keywords),
  holds: () => true,
  views: { home: frontView, notes: notesView, trace: traceView },
  present: "Back to today",
  footer: () => el("button.quiet", { click: signOut }, "Sign out"),
  signIn,
};
