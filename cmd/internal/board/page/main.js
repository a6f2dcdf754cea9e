const VIEWS = { columns: columnsView, graph: graphView, throughput: throughputView };
const POLL_INTERVAL = 2000;

const element = (id) => document.getElementById(id);
const view = element("view"), dialog = element("details"), search = element("search");
const narrow = matchMedia("(max-width: 700px)");

const marked = (within, attribute, name) => name && within.querySelector(`[${attribute}="${CSS.escape(name)}"]`);

// redraw replaces what a container holds, and keeps the reader's place in it.
function redraw(container, content) {
  const focused = container.contains(document.activeElement) && document.activeElement.dataset.focus;
  const scrolled = [...container.querySelectorAll("[data-scroll]")].map((e) => [e.dataset.scroll, e.scrollLeft, e.scrollTop]);
  container.replaceChildren(content);
  for (const [name, left, top] of scrolled) marked(container, "data-scroll", name)?.scrollTo(left, top);
  if (focused) marked(container, "data-focus", focused)?.focus({ preventScroll: true });
}

function draw() {
  const found = tickets.filter(matches);
  document.title = `${board.name} · board`;
  element("name").textContent = board.name;
  element("notices").textContent = (board.notices ?? []).join("\n");
  const summary = (filtering() ? `${number(found.length)} of ` : "") + count(tickets.length, "ticket");
  if (element("summary").textContent !== summary) element("summary").textContent = summary; // screen readers say each change
  for (const button of document.querySelectorAll("nav button")) button.setAttribute("aria-current", button.dataset.view === state.view);
  redraw(view, VIEWS[state.view](found));
}

// The address names the open ticket, so that it can be linked to and Back works.
let opener;
function drawDetails() {
  const t = named(location.hash.slice(1));
  if (!t) return dialog.close();
  redraw(dialog, details(t));
  if (!dialog.open) {
    opener = t.id;
    dialog.showModal();
  } else if (!dialog.contains(document.activeElement)) {
    dialog.querySelector("button").focus({ preventScroll: true });
  }
}

function show(name) {
  state.view = name;
  draw();
  view.scrollTo(0, 0);
}

function filter() {
  state.words = fold(search.value).split(/\s+/).filter(Boolean);
  state.kind = element("kind").value;
  state.shown.clear();
  draw();
  for (const scroller of [view, ...view.querySelectorAll("[data-scroll]")]) scroller.scrollTo(0, 0);
}

const MOVES = { ArrowLeft: [-1, 0], h: [-1, 0], ArrowRight: [1, 0], l: [1, 0], ArrowUp: [0, -1], k: [0, -1], ArrowDown: [0, 1], j: [0, 1] };

function onKey(event) {
  const { key, target } = event;
  if (dialog.open || event.ctrlKey || event.metaKey || event.altKey || event.isComposing || target.matches?.("select")) return;
  if (target === search) {
    if (key !== "ArrowDown" && key !== "Enter") return;
    view.querySelector("a")?.focus();
  } else if (key === "/") {
    search.focus();
    search.select();
  } else if (key >= "1" && key <= "3") {
    show(Object.keys(VIEWS)[key - 1]);
  } else if (MOVES[key] && state.view === "columns") {
    moveFocus(...MOVES[key]);
  } else {
    return;
  }
  event.preventDefault();
}

// A browser may refuse storage to a page that was opened as a file.
function setTheme(theme) {
  try {
    theme ??= localStorage.getItem("flowt-theme");
    localStorage.setItem("flowt-theme", theme ?? "");
  } catch {}
  document.documentElement.dataset.theme = element("theme").value = theme ?? "";
}

async function poll() {
  const freshness = element("freshness");
  try {
    const answer = document.hidden ? null : await fetch(`data?known=${board.version}`);
    if (answer && !answer.ok) throw new Error(await answer.text());
    if (answer?.status === 200) {
      load(await answer.json());
      draw();
      drawDetails();
    }
    Object.assign(freshness, { className: "", textContent: "Live" });
  } catch (error) {
    Object.assign(freshness, { className: "lost", textContent: `Not live (${error.message.trim()}); as of ${moment(board.at)}` });
  }
  setTimeout(poll, POLL_INTERVAL);
}

load(JSON.parse(element("data").textContent));
element("data").remove();
setTheme();
draw();
drawDetails();
element("freshness").textContent = `As of ${moment(board.at)}`;

for (const button of document.querySelectorAll("nav button")) button.onclick = () => show(button.dataset.view);
search.oninput = element("kind").onchange = filter;
element("theme").onchange = (event) => setTheme(event.target.value);
dialog.onclick = (event) => event.target === dialog && dialog.close();
dialog.onclose = () => {
  if (dialog.open) return;
  if (location.hash) history.pushState(null, "", location.pathname + location.search);
  marked(view, "data-focus", opener)?.focus();
};
addEventListener("hashchange", () => {
  drawDetails();
  dialog.scrollTo(0, 0);
});
addEventListener("keydown", onKey);
addEventListener("resize", () => state.view === "throughput" && draw());
narrow.onchange = draw;
if (board.version) {
  poll();
  setInterval(draw, 60000); // ages grow
}
