const NODE = { width: 210, height: 44, across: 250, down: 60 };
const GROUP_LIMIT = 60;

const inGraph = (t) => t && (state.withFinished || !t.finished);
// A ticket waits for its blockers and its children, so those stand to its left.
const awaited = (t) => [...t.blockers, ...t.children].filter(inGraph);
const neighbours = (t) => [...t.blockers, ...t.children, ...t.blocks, byID.get(t.parent)].filter(inGraph);

// groupsOf returns the linked tickets around each one found, nearest first.
function groupsOf(found) {
  const seen = new Set(), groups = [];
  for (const first of found) {
    if (seen.has(first) || !inGraph(first)) continue;
    const group = new Set([first]);
    for (const t of group) {
      seen.add(t);
      neighbours(t).forEach((other) => group.add(other));
    }
    if (group.size > 1) groups.push([...group]);
  }
  return groups;
}

// layOut puts each ticket one step to the right of all that it waits for, as nearly level with those as there is room.
function layOut(group) {
  const places = new Map(), taken = [];
  const place = (t) => {
    if (places.has(t)) return places.get(t); // merged edits can make a cycle
    const at = { step: 0, row: 0 };
    places.set(t, at);
    const before = awaited(t).filter((other) => group.includes(other)).map(place);
    at.step = Math.max(-1, ...before.map((p) => p.step)) + 1;
    at.row = Math.floor(before.reduce((sum, p) => sum + p.row, 0) / (before.length || 1));
    const rows = (taken[at.step] ??= new Set());
    while (rows.has(at.row)) at.row++;
    rows.add(at.row);
    return Object.assign(at, { x: at.step * NODE.across + 2, y: at.row * NODE.down + 2 });
  };
  group.forEach(place);
  return places;
}

// clipped shortens a text to some columns, of which a wide character takes two.
function clipped(text, columns) {
  let kept = "";
  for (const character of text) {
    if ((columns -= character > "\u1100" ? 2 : 1) < 0) return `${kept}…`;
    kept += character;
  }
  return kept;
}

function edge(from, to, kind) {
  const x1 = from.x + NODE.width, y1 = from.y + NODE.height / 2, x2 = to.x - 2, y2 = to.y + NODE.height / 2;
  const gap = NODE.across - NODE.width - 2;
  const curve = (x, from, y) => `C${x + gap / 2} ${from} ${x + gap / 3} ${y} ${x + gap} ${y}`;
  // A link that skips a step runs in the lane below the tickets that it passes.
  const lane = y1 + NODE.down / 2;
  const d = to.step - from.step === 1 ? curve(x1, y1, y2) : `${curve(x1, y1, lane)}H${x2 - gap}${curve(x2 - gap, lane, y2)}`;
  return [
    svg("path", { class: `edge ${kind}`, d: `M${x1} ${y1}${d}` }),
    svg("path", { class: "edge", d: `M${x2 - 5} ${y2 - 4}l5 4l-5 4` }),
  ];
}

function node(t, at) {
  const found = filtering() && matches(t) ? " found" : "";
  return svg("a", { class: `node ${t.phase}${found}`, href: `#${t.id}`, "data-focus": t.id, transform: `translate(${at.x} ${at.y})` },
    svg("title", {}, t.title),
    svg("rect", { width: NODE.width, height: NODE.height, rx: 7 }),
    svg("circle", { cx: 13, cy: 14, r: 4 }),
    svg("text", { class: "soft", x: 23, y: 18 }, `${clipped(nameOf(t), 16)} · ${t.phase}`),
    svg("text", { x: 9, y: 35 }, clipped(t.title, 27)));
}

function groupFigure(whole) {
  const places = layOut(whole.slice(0, GROUP_LIMIT)), all = [...places];
  const width = Math.max(...all.map(([, at]) => at.x)) + NODE.width + 2, height = Math.max(...all.map(([, at]) => at.y)) + NODE.height + 10;
  return html("div", { class: "group", "data-scroll": whole[0].id },
    svg("svg", { width, height },
      all.map(([t, to]) => awaited(t).map((other) => places.has(other) && edge(places.get(other), to, other.parent === t.id ? "child" : ""))),
      all.map(([t, at]) => node(t, at))),
    whole.length > GROUP_LIMIT &&
      html("p", { class: "soft" }, `${number(whole.length - GROUP_LIMIT)} more are linked to these. Search for one to see what is near it.`));
}

function graphView(found) {
  const [groups, more] = paged("groups", groupsOf(found), 20);
  const onchange = (event) => {
    state.withFinished = event.target.checked;
    draw();
  };
  const toggle = html("input", { type: "checkbox", "data-focus": "finished", onchange });
  toggle.checked = state.withFinished;
  return html("div", {},
    html("div", { class: "legend" },
      html("span", {}, "What must finish first is on the left: a blocker with a solid line, a child with a dashed one."),
      html("label", {}, toggle, " Show finished")),
    html("div", { class: "groups" }, groups.map(groupFigure)),
    more,
    groups.length === 0 && html("p", { class: "empty" }, "None of these tickets waits for another."));
}

