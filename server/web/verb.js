// The form for a console verb. It is made from the verb's usage, so a new verb needs nothing here.

import { ApiError, post } from "./api.js";
import { openDialog } from "./dialog.js";
import { el, fill } from "./dom.js";
import { consoleLine } from "./script.js";

/** @typedef {{ name: string, usage: string, help: string, types?: string[] }} Verb */
/** @typedef {{ id: string, name?: string }} Target */

/** @type {Record<string, string>} */
const EXAMPLES = {
  "KEY=VALUE": "Environment=manual",
  KEY: "Environment",
  TYPE: "t3.small",
  PORT: "22",
  SOURCE: "0.0.0.0/0",
  DESTINATION: "0.0.0.0/0",
  GIB: "100",
  DEVICE: "/dev/sdf",
};

/** A power-off terminates an instance whose shutdown behaviour says so. @param {Verb} verb */
export const isDestructive = (verb) => ["terminate", "delete", "power-off"].includes(verb.name);
/** @param {string} text */
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
/** @param {Verb} verb */
export const titleOf = (verb) => capitalised(verb.name.replaceAll("-", " "));

/** The input for a word of a usage: NAME, [OPTIONAL] or REPEATED... @param {string} word */
function fieldFor(word) {
  const name = word.replace(/[[\].]/g, "");
  const optional = word.startsWith("[");
  const repeated = word.endsWith("...");
  const input = el(repeated ? "textarea" : "input", {
    name,
    required: !optional,
    placeholder: EXAMPLES[name],
    spellcheck: "false",
    autocomplete: "off",
  });
  const note = (optional && " (optional)") || (repeated && " (one on each line)");
  return {
    label: el(
      "label",
      {},
      el("span", {}, name.replace("|", " or "), el("span", { class: "muted" }, note)),
      input,
    ),
    words: () => input.value.split("\n").filter(Boolean),
  };
}

/**
 * Asks for a verb's arguments, runs it, and stays open to show a refusal.
 * @param {import("./console.js").Console} app
 * @param {Verb[]} verbs to choose from
 * @param {Target} [target] asked for if absent
 */
export function openVerb(app, verbs, target) {
  const choice = el(
    "select",
    { "aria-label": "Verb", hidden: verbs.length === 1, onchange: draw },
    verbs.map((verb) => el("option", {}, verb.name)),
  );
  const [heading, help, inputs, line] = [el("h2"), el("p"), el("div", { class: "stack" }), el("pre")];
  const refusal = el("p", { class: "error", role: "alert" });
  const cancel = el("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const submit = el("button");
  /** @type {ReturnType<typeof fieldFor>[]} */
  let fields = [];
  const chosen = () => verbs[choice.selectedIndex];
  const args = () => [
    chosen().name,
    ...(target ? [target.id] : []),
    ...fields.flatMap((field) => field.words()),
  ];

  function drawLine() {
    line.textContent = `driftrig ${consoleLine(args())}`;
  }

  function draw() {
    const verb = chosen();
    fields = verb.usage
      .split(" ")
      .slice(target ? 1 : 0)
      .map(fieldFor);
    heading.textContent = target
      ? `${titleOf(verb)}: ${target.name ?? target.id}`
      : "Change something by hand";
    fill(
      help,
      `${capitalised(verb.help)}. `,
      isDestructive(verb) &&
        el("strong", {}, verb.name === "power-off" ? "That may terminate it." : "This cannot be undone."),
    );
    fill(
      inputs,
      fields.map((field) => field.label),
    );
    inputs.hidden = !fields.length;
    refusal.textContent = "";
    submit.textContent = titleOf(verb);
    submit.className = isDestructive(verb) ? "primary danger" : "primary";
    drawLine();
  }

  /** @param {Event} event */
  async function run(event) {
    event.preventDefault();
    submit.disabled = true;
    try {
      app.status.textContent = (
        await post("console", { args: args() }, { region: app.journal.usedRegion() })
      ).summary;
      dialog.close();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      fill(refusal, el("strong", {}, error.code), ` ${error.message}`);
      submit.disabled = false;
      submit.focus();
    }
    await app.poll();
  }

  draw();
  const dialog = openDialog(
    app.element,
    heading.textContent ?? "",
    el(
      "form",
      { onsubmit: run, oninput: drawLine },
      heading,
      choice,
      help,
      inputs,
      el("div", {}, el("span", { class: "muted" }, "The same from a terminal"), line),
      refusal,
      el("div", { class: "row" }, el("span", { class: "spacer" }), cancel, submit),
    ),
  );
  // Enter, pressed once too often, must not destroy anything.
  if (target && !fields.length) (isDestructive(chosen()) ? cancel : submit).focus();
}
