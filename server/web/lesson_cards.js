// Draws what the workshop reports: the steps taken so far, and the code.

import { el } from "./dom.js";

/**
 * @typedef {{ attribute: string, code?: string, state: string, cloud: string, odd?: string }} Row
 * @typedef {{ address: string, rows: Row[] }} Table
 * @typedef {{ answers: string[], changes: string[], tables: Table[], prediction?: string, verdict?: string }} Plan
 * @typedef {{ by_hand?: boolean, output?: string[], printed?: string[], checks?: string[],
 *             failure?: string[], plan?: Plan }} Result
 * @typedef {{ narration: string, command?: string, kind: string, result?: Result }} Step
 * @typedef {{ name: string, lines: string[] }} CodeFile
 * @typedef {{ name: string, revision: number, turn: number, take: number, at: number, steps: Step[],
 *             code: CodeFile[], busy?: string, live?: string[], errand?: string[], shortfalls?: string[] }} View
 */

/** @type {Record<string, string>} */
export const PREDICTIONS = {
  nothing: "change no resource",
  update: "update in place",
  create: "create",
  replace: "replace",
  delete: "destroy",
  error: "fail with an error",
};

/** @type {Record<string, { tone: string, word: string }>} */
const VERDICTS = {
  right: { tone: "good", word: "Right." },
  partly: { tone: "warn", word: "Partly right." },
  wrong: { tone: "bad", word: "Not this time." },
};

const SIDES = /** @type {const} */ (["code", "state", "cloud"]);

/** @param {string} line */
function toneOf(line) {
  if (/^\s*(- |-\/\+|✗)|# forces replacement/.test(line)) return "bad";
  if (/^\s*~ | {3}<- /.test(line)) return "warn";
  return /^\s*(\+ |✓)/.test(line) ? "good" : undefined;
}

/** Output, less the indent that all its lines share. @param {string[] | undefined} lines */
function output(lines, kind = "") {
  if (!lines?.length) return null;
  const indent = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  const spans = lines.map((line) => el("span", { class: toneOf(line) }, line.slice(indent)));
  return el("pre", { class: `lesson-lines ${kind}` }, spans);
}

/** @param {Step} step */
export function narration(step) {
  return step.narration ? el("p", { class: "lesson-narration" }, step.narration) : null;
}

/** @param {Step} step */
export function command(step) {
  if (!step.command) return null;
  const tone = step.command.includes("console ") ? "hand" : "terraform";
  return el("code", { class: `lesson-command ${tone}` }, `$ ${step.command}`);
}

/** @param {Plan} plan */
function verdict(plan) {
  if (!plan.prediction || !plan.verdict) return null;
  const { tone, word } = VERDICTS[plan.verdict];
  const truth = plan.answers.map((answer) => PREDICTIONS[answer]).join(" and ");
  const said = plan.verdict === "right" ? "" : `You said “${PREDICTIONS[plan.prediction]}”. `;
  return el(
    "p",
    { class: `lesson-verdict ${tone}` },
    el("strong", {}, word),
    ` ${said}Terraform would ${truth}.`,
  );
}

/** @param {Row} row @param {typeof SIDES[number]} side */
function cell(row, side) {
  const value = row[side];
  if (value === undefined) return el("td", { class: "muted" }, "not set");
  return el("td", {}, row.odd === side || row.odd === "all" ? el("mark", {}, value) : value);
}

/** @param {Table} table */
function threeSides({ address, rows }) {
  const heading = ["attribute", ...SIDES].map((name) => el("th", { scope: "col" }, name));
  const body = rows.map((row) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, row.attribute),
      SIDES.map((side) => cell(row, side)),
    ),
  );
  return el(
    "table",
    { class: "lesson-sides" },
    el("caption", {}, address),
    el("thead", {}, el("tr", {}, heading)),
    el("tbody", {}, body),
  );
}

/** @param {Step} step @param {Result} result */
export function takenCard(step, { by_hand, output: excerpt, printed, checks, failure, plan }) {
  return el(
    "li",
    { class: "card" },
    narration(step),
    el("p", { class: "row" }, command(step), by_hand && el("span", { class: "badge hand" }, "you did this")),
    plan && verdict(plan),
    plan?.tables.map(threeSides),
    output(excerpt, step.command?.startsWith("compare ") ? "lesson-columns" : ""),
    output(checks, "lesson-checks"),
    failure && el("p", { class: "error lesson-lines" }, failure.join("\n")),
    printed && el("details", {}, el("summary", {}, "All that Terraform printed"), output(printed)),
  );
}

/** @param {Step} step @param {string[] | undefined} lines */
export function runningCard(step, lines) {
  return el("li", { class: "card", "aria-busy": "true" }, command(step), output(lines, "lesson-live"));
}

export function welcomeCard() {
  return el(
    "li",
    { class: "card" },
    el("h2", {}, "Three things can disagree"),
    el("p", {}, el("strong", {}, "The code"), " says what you want. It is shown beside this lesson."),
    el("p", {}, el("strong", {}, "The state"), " is what Terraform saw last time, kept in a file."),
    el(
      "p",
      {},
      el("strong", {}, "The cloud"),
      " is what exists now. The console shows it, and can change it.",
    ),
    el("p", { class: "muted" }, "Terraform is real here and the cloud is emulated, so nothing can do harm."),
  );
}

/** @param {CodeFile[]} files */
export function codeListing(files) {
  if (!files.length) return [el("p", { class: "muted" }, "This lesson has no Terraform code.")];
  return files.flatMap(({ name, lines }) => [
    el("h2", {}, name),
    el("pre", { tabindex: 0 }, lines.join("\n")),
  ]);
}
