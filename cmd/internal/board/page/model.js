"use strict";

const DAY = 86400000;

// What is shown, and the data that it is shown from.
const state = { view: "columns", words: [], kind: "", withFinished: false, shown: new Map() };
let board, tickets, byID;

function load([head, ...all]) {
  board = head;
  tickets = all;
  byID = new Map(all.map((t) => [t.id, Object.assign(t, { children: [], blocks: [] })]));
  for (const t of all) {
    t.finished = t.phase === "closed" || t.phase === "archived";
    t.blockers = (t.blockedBy ?? []).map((id) => byID.get(id)).filter(Boolean);
    t.blockers.forEach((blocker) => blocker.blocks.push(t));
    byID.get(t.parent)?.children.push(t);
  }
}

const fold = (text) => text.normalize("NFKC").toLowerCase();

// As on the command line: an id, a key, or a prefix that only one id has. The name is as an address spells it.
function named(name) {
  const wanted = name.toLowerCase();
  if (!wanted || byID.has(wanted)) return byID.get(wanted);
  const found = tickets.filter((t) => (t.key && encodeURI(t.key.toLowerCase()).toLowerCase() === wanted) || (wanted.length >= 4 && t.id.startsWith(wanted)));
  return found.length === 1 ? found[0] : undefined;
}

function searchText(t) {
  return (t.searchText ??= fold([
    t.id, t.key, t.title, t.labels, t.holder, t.role, t.project, t.body, t.analysis, t.contract, t.plan, t.reason, t.boundary, t.files,
    t.criteria?.map((c) => c.text), t.comments?.map((c) => c.text), t.commits?.map((c) => `${c.hash} ${c.subject}`),
  ].flat().join("\n")));
}

const filtering = () => state.kind !== "" || state.words.length > 0;
const matches = (t) => (!state.kind || t.kind === state.kind) && state.words.every((word) => searchText(t).includes(word));

// Children are appended as nodes or as text, never parsed: this is the one way in which words reach the page.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[name] = value;
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child) element.append(child);
  }
  return element;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const number = (n) => n.toLocaleString("en");
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const moment = (at) => new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
const nameOf = (t) => t.key || t.short;
// A saved page tells of the time when it was written.
const now = () => (board.version ? Date.now() : Date.parse(board.at));

function span(milliseconds) {
  const minutes = Math.max(milliseconds, 0) / 60000;
  if (minutes < 60) return `${Math.floor(minutes)}m`;
  if (minutes < 2 * 24 * 60) return `${Math.floor(minutes / 60)}h`;
  return `${Math.floor(minutes / 24 / 60)}d`;
}

// Long lists are drawn a page at a time, so that the page stays quick at any size.
function paged(name, items, size) {
  const shown = state.shown.get(name) ?? size;
  const onclick = () => {
    state.shown.set(name, shown + 2 * size);
    draw();
  };
  const more = items.length > shown &&
    html("button", { class: "more", "data-focus": `more ${name}`, onclick }, `Show more (${number(items.length - shown)} left)`);
  return [items.slice(0, shown), more];
}

