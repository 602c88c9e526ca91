import { el } from "./dom.js";

/**
 * Shows a modal dialog, which removes itself when closed.
 * @param {HTMLElement} parent @param {string} label @param {HTMLElement} form
 */
export function openDialog(parent, label, form) {
  const key = document.activeElement?.getAttribute("data-key");
  const dialog = el("dialog", { "aria-label": label }, form);
  dialog.addEventListener("close", () => {
    dialog.remove();
    // The browser gives the keyboard back to the button that opened it, unless that was redrawn.
    const opener = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
    if (document.activeElement === document.body && opener instanceof HTMLElement) opener.focus();
  });
  parent.append(dialog);
  dialog.showModal();
  return dialog;
}
