// Draws what `GET class` says: the progress of the latest push, and a row for each student.

import { el } from "./dom.js";

/**
 * @typedef {{ code: string, message: string }} Refusal
 * @typedef {{ time: string, actor: string, by_hand: boolean, action: string, error?: Refusal }} Action
 * @typedef {{ type: string, id: string, region: string, name?: string, state?: string }} Resource
 * @typedef {{ status: keyof typeof STATUSES, by?: Action, error?: Refusal }} Progress
 * @typedef {{ name: string, key: string, resources: Resource[], more: number, last_action?: Action,
 *   push?: Progress }} Student
 * @typedef {{ args: string[], time: string }} Push
 * @typedef {{ students: Student[], push?: Push }} Roster
 */

const STATUSES = {
  repaired: { tone: "good", label: "repaired" },
  drifted: { tone: "hand", label: "drifted" },
  gone: { tone: "warn", label: "destroyed since" },
  unchanged: { tone: "plain", label: "was already so" },
  missed: { tone: "plain", label: "missed" },
};

/** @param {string} time */
const clockTime = (time) => new Date(time).toLocaleTimeString([], { timeStyle: "short" });

/** @param {Student[]} students @param {Push} [push] */
export function progressView(students, push) {
  if (!push) {
    const ready = students.filter((student) => student.resources.length).length;
    return [
      el("h2", {}, "Nothing pushed yet"),
      el("p", { class: "score" }, `${ready} of ${students.length} have resources`),
      el("p", { class: "muted" }, "When everyone has applied, push a change and watch who repairs it."),
    ];
  }
  const groups = Object.entries(STATUSES).map(([status, look]) => ({
    ...look,
    members: students.filter((student) => student.push?.status === status),
  }));
  const [repaired, drifted, gone] = groups.map((group) => group.members.length);
  const seats = groups.flatMap(({ tone, members }) =>
    members.map(({ name }) => el("span", { class: tone, title: name })),
  );
  const legend = groups
    .filter(({ members }) => members.length)
    .map(({ tone, label, members }) => el("span", { class: `badge ${tone}` }, `${members.length} ${label}`));
  return [
    el("h2", {}, `Pushed at ${clockTime(push.time)}: `, el("code", {}, push.args.join(" "))),
    el("p", { class: "score" }, `${repaired} of ${repaired + drifted + gone} repaired`),
    el("div", { class: "seats", "aria-hidden": "true" }, seats),
    el("div", { class: "row" }, legend),
  ];
}

/** @param {Action} action */
function actorView({ actor, by_hand }) {
  const tone = by_hand ? "hand" : actor === "terraform" ? "terraform" : "plain";
  return el("span", { class: `toned ${tone}` }, by_hand ? "by hand" : `by ${actor}`);
}

/** @param {Progress} progress */
function statusView({ status, by, error }) {
  const { tone, label } = STATUSES[status];
  return [
    el("span", { class: `badge ${tone}` }, label),
    " ",
    by && actorView(by),
    error && el("span", { class: "muted", title: error.message }, error.code),
  ];
}

/** @param {Resource} resource */
function resourceView({ type, id, region, name, state }) {
  return el(
    "span",
    { class: "resource", title: `${id} in ${region}` },
    el("span", { class: "muted" }, type),
    ` ${name ?? id} `,
    state && el("span", { class: `toned ${state === "running" ? "good" : "warn"}` }, state),
  );
}

/** @param {Action} action */
function actionView(action) {
  return [
    el("span", { class: "muted" }, clockTime(action.time)),
    ` ${action.action} `,
    actorView(action),
    " ",
    action.error && el("span", { class: "badge bad", title: action.error.message }, action.error.code),
  ];
}

/** @param {Student} student @param {() => void} onReset */
export function studentRow({ name, key, resources, more, last_action, push }, onReset) {
  const nothing = () => el("span", { class: "muted" }, "none");
  // Not a link, whose address would show the key on the projector.
  const openConsole = () => open(`./#key=${key}`, "_blank", "noopener");
  /** @param {string} label @param {() => unknown} onclick */
  const button = (label, onclick) =>
    el("button", { "data-key": `${label} ${name}`, "aria-label": `${label}: ${name}`, onclick }, label);
  const chips = [...resources.map(resourceView), more > 0 && `and ${more} more`];
  return el(
    "tr",
    {},
    el("th", { scope: "row" }, name),
    el("td", {}, push && statusView(push)),
    el("td", {}, resources.length ? el("div", { class: "row" }, chips) : nothing()),
    el("td", {}, last_action ? actionView(last_action) : nothing()),
    el("td", { class: "actions" }, button("Console", openConsole), button("Reset", onReset)),
  );
}
