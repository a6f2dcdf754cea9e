const PHASES = ["open", "plan", "execute", "verify", "closed"];

const chip = (text, tone = "") => html("span", { class: `chip ${tone}`, dir: "auto" }, text);

function chips(t) {
  const met = t.criteria?.filter((c) => c.met).length;
  return [
    t.holder && chip(t.holder, "phased"),
    t.phase === "open" && !t.ready && chip("waiting", "caution"),
    t.landed && !t.finished && chip("landed, not closed", "caution"),
    t.finished && t.resolution !== "done" && chip(t.resolution),
    t.phase === "archived" && chip("archived"),
    t.risk === "high" && !t.finished && chip("high risk", "alarm"),
    t.criteria && !t.finished && chip(`${met}/${t.criteria.length} met`, met === t.criteria.length ? "good" : ""),
    t.labels?.map((label) => chip(label)),
  ];
}

function card(t) {
  const at = t.closed ?? t.updated;
  return html("a", { class: "card", href: `#${t.id}`, "data-focus": t.id, tabindex: -1 },
    html("span", { class: "head" },
      html("code", {}, nameOf(t)),
      html("span", { class: t.priority < 2 && !t.finished ? "alarm" : "" }, `P${t.priority}`),
      html("span", {}, t.kind),
      html("time", { datetime: at }, span(now() - Date.parse(at)))),
    html("span", { class: "title", dir: "auto" }, t.title),
    html("span", { class: "chips" }, chips(t)));
}

function column(phase, all) {
  const [shown, more] = paged(phase, all, narrow.matches ? 5 : 40);
  const cards = shown.map(card);
  // Tab stops once in each column, and the arrows move within it.
  cards[0]?.setAttribute("tabindex", 0);
  return html("section", { class: `column ${phase}${all.length ? "" : " bare"}`, "aria-label": phase },
    html("h2", {}, phase, html("span", { class: "soft" }, number(all.length))),
    html("ul", { "data-scroll": phase },
      [...cards, more].filter(Boolean).map((item) => html("li", {}, item)),
      all.length === 0 && html("li", { class: "empty" }, filtering() ? "No match" : "None")));
}

function columnsView(found) {
  if (tickets.length === 0) return html("p", { class: "empty" }, "No tickets yet. To file one: ", html("code", {}, "git flowt new TITLE"));
  return html("div", { class: "columns" },
    PHASES.map((phase) => column(phase, found.filter((t) => (t.finished ? "closed" : t.phase) === phase))));
}

// moveFocus steps among the cards by columns and by rows.
function moveFocus(across, down) {
  const grid = [...document.querySelectorAll(".column")].map((c) => [...c.querySelectorAll("a, button")]).filter((items) => items.length);
  const x = grid.findIndex((items) => items.includes(document.activeElement));
  const clamp = (i, list) => list[Math.min(Math.max(i, 0), list.length - 1)];
  if (x < 0) grid[0]?.[0].focus();
  else clamp(grid[x].indexOf(document.activeElement) + down, clamp(x + across, grid)).focus();
}

