// Draws what the learner can do now: the next step, its question, and the buttons.

import { el } from "./dom.js";
import { PREDICTIONS, command, narration } from "./lesson_cards.js";

/** @typedef {import("./lesson_cards.js").View} View */
/** @typedef {(move: string, prediction?: string) => void} Play */

/** @type {Record<string, string>} */
const BUSY = {
  starting: "Starting…",
  running: "Running…",
  rewinding: "Going back: replaying the earlier steps on a fresh cloud…",
};

function question() {
  const choices = Object.entries(PREDICTIONS).map(([value, words]) =>
    el("label", {}, el("input", { type: "radio", name: "prediction", value }), ` ${words}`),
  );
  return el("fieldset", {}, el("legend", {}, "Predict the plan. Terraform would…"), choices);
}

function chosenPrediction() {
  return document.querySelector("[name=prediction]:checked")?.getAttribute("value") ?? undefined;
}

/** @param {View} view */
function errand({ errand: words = [], shortfalls }) {
  return [
    el("p", {}, "Make this change in the console: ", el("code", {}, words.join(" "))),
    shortfalls &&
      el("p", { class: "error lesson-lines", role: "alert" }, ["Not yet.", ...shortfalls].join("\n")),
  ];
}

/** @param {View} view */
function ending({ steps }) {
  const verdicts = steps.map((step) => step.result?.plan?.verdict).filter(Boolean);
  const right = verdicts.filter((verdict) => verdict === "right").length;
  const score = verdicts.length > 0 && el("p", {}, `You predicted ${right} of ${verdicts.length} plans.`);
  return [el("h2", {}, "That is the whole lesson"), score];
}

/** @param {View} view @param {Play} play */
export function offer(view, play) {
  /** @param {string} label @param {string} move */
  const button = (label, move, kind = "") =>
    el("button", { class: kind, onclick: () => play(move, chosenPrediction()) }, label);
  /** @param {...HTMLElement} forward */
  const buttons = (...forward) => {
    const backward = view.at > 0 || view.steps[0].result ? [button("Back", "back")] : [];
    const spacer = el("span", { class: "spacer" });
    return el("div", { class: "row" }, forward, spacer, backward, button("Start over", "restart"));
  };

  const step = view.steps[view.at];
  if (view.busy) return [el("p", { role: "status" }, BUSY[view.busy])];
  if (!step) return [...ending(view), buttons()];
  if (step.result)
    return [el("p", {}, "This step did not go as the script expects. Go back to try again."), buttons()];
  if (view.errand) {
    const choices = buttons(button("I did it", "done", "primary"), button("Do it for me", "next"));
    return [narration(step), command(step), ...errand(view), choices];
  }
  // A plan's narration tends to give the answer away, so it waits until the plan has run.
  const lead = step.kind === "plan" ? [command(step), question()] : [narration(step), command(step)];
  return [...lead, buttons(button("Next", "next", "primary"))];
}
