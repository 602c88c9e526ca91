import { mountConsole } from "./console.js";

mountConsole(/** @type {HTMLElement} */ (document.getElementById("console")));
