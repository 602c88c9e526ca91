// One page of resources as a table.

import { el } from "./dom.js";
import { nameOf, toneOf } from "./kinds.js";

/** @typedef {import("./console.js").Console} Console */

const RESOURCE_ID = /\b((?:i|vol|vpc|subnet|sg|rtb|igw|nat|eni)-[0-9a-f]{17})\b/;

/** A state as a badge, or else text in which IDs are links. @param {Console} app @param {string} label @param {string} [text] */
export function drawFact(app, label, text) {
  if (!text) return [el("span", { class: "muted" }, "–")];
  if (label === "State") return [el("span", { class: `badge ${toneOf(text)}` }, text)];
  return text.split(RESOURCE_ID).map((part, index) => (index % 2 ? app.opener(part, "link id", part) : part));
}

/**
 * @param {Console} app
 * @param {import("./kinds.js").Kind} kind
 * @param {{ id: string, resource: import("./kinds.js").Resource }[]} items
 */
export function drawList(app, kind, items) {
  if (!items.length) {
    return el(
      "p",
      { class: "empty" },
      app.search.value ? "Nothing matches that search." : `There are none in ${app.region}.`,
    );
  }
  const columns = Object.entries(kind.columns);
  const rows = items.map(({ id, resource }) => {
    const name = nameOf(resource);
    return el(
      "tr",
      {},
      el(
        "th",
        { scope: "row" },
        app.opener(id, name ? "link" : "link id", name ?? id),
        " ",
        app.mark(id),
        name && el("div", { class: "id muted" }, id),
      ),
      columns.map(([label, read]) => el("td", {}, drawFact(app, label, read(resource)))),
    );
  });
  const headings = ["Name", ...Object.keys(kind.columns)].map((label) => el("th", { scope: "col" }, label));
  return el(
    "table",
    { "aria-label": kind.title },
    el("thead", {}, el("tr", {}, headings)),
    el("tbody", {}, rows),
  );
}
