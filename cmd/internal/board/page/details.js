const section = (heading, content) => content && html("section", {}, html("h3", {}, heading), content);
const prose = (text) => text && html("p", { class: "prose", dir: "auto" }, text);
const code = (text) => html("code", {}, text);
const soft = (text) => html("span", { class: "soft" }, text);
const list = (items, item) => items?.length > 0 && html("ul", {}, items.map((each) => html("li", {}, item(each))));
const verdict = (good, yes, no) => html("span", { class: good ? "good" : "alarm" }, good ? yes : no);

function links(heading, related) {
  return section(heading, list(related, (t) =>
    html("a", { class: `link ${t.phase}`, href: `#${t.id}`, title: t.phase, "data-focus": `${heading} ${t.id}` },
      code(nameOf(t)), html("span", { dir: "auto" }, t.title))));
}

function facts(t) {
  const rows = {
    Project: t.project, Role: t.role, Approved: t.approved && "yes", Landed: t.landed && "yes",
    Created: moment(t.created), Updated: moment(t.updated), Closed: t.closed && moment(t.closed),
  };
  return html("dl", {}, Object.entries(rows).map(([name, value]) => value && [html("dt", { class: "soft" }, name), html("dd", {}, value)]));
}

function details(t) {
  return html("article", { class: t.phase },
    html("div", { class: "top" },
      html("code", { class: "soft" }, [t.id, t.key].filter(Boolean).join(" · ")),
      html("button", { "data-focus": "close", onclick: () => dialog.close() }, "Close")),
    html("h2", { id: "details-title", dir: "auto" }, t.title),
    html("div", { class: "chips" },
      t.phase !== "archived" && chip(t.phase, "phased"), chip(t.kind), chip(`P${t.priority}`), chips(t)),
    facts(t),
    section("Description", prose(t.body)),
    section("Cause", prose(t.analysis)),
    section("Boundary", list(t.boundary, code)),
    section("Contract", prose(t.contract)),
    section("Plan", prose(t.plan)),
    section("Criteria", list(t.criteria, (c) => [c.met ? verdict(true, "✓ ") : soft("○ "), c.text])),
    section("Why it was closed", prose(t.reason)),
    links("Parent", [byID.get(t.parent)].filter(Boolean)),
    links("Children", t.children),
    links("Blocked by", t.blockers),
    links("Blocks", t.blocks),
    section("Commits", list(t.commits, (c) => [code(c.hash.slice(0, 7)), " ", c.subject])),
    section("Files", list(t.files, code)),
    section("Evidence", list(t.evidence, (e) => [verdict(e.exit_code === 0, "passed ", "failed "), !e.extra && `${e.check} `, code(e.command)])),
    section("Waivers", list(t.waivers, (w) => [code([w.rule, ...(w.paths ?? [])].join(" ")), ` ${w.reason} `, soft(w.by)])),
    section("Reviews", list(t.reviews, (r) => [verdict(r.verdict === "pass", "pass ", "revise "), soft(`${r.role}, of the ${r.of} `), r.note])),
    section("Open handoffs", list(t.handoffs, (h) => [soft(`${h.as}, to ${h.to} `), h.note])),
    section("Comments", list(t.comments, (c) =>
      html("div", { class: "comment" }, html("b", {}, c.by), " ", soft(moment(c.at)), prose(c.text)))));
}

