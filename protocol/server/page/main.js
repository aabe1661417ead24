import { find, on } from "./dom.js";
import { LifeTab } from "./life.js";
import { PlayTab } from "./play.js";

/** @type {LifeTab | undefined} */
let life;

/** @param {string} chosen */
function showTab(chosen) {
  for (const tab of ["play", "life"]) {
    find(tab, HTMLElement).hidden = tab !== chosen;
    find(`${tab}-tab`, HTMLElement).setAttribute("aria-pressed", String(tab === chosen));
  }
  if (chosen === "life") life = life ?? new LifeTab();
  else life?.setRunning(false);
}

on("play-tab", "click", () => showTab("play"));
on("life-tab", "click", () => showTab("life"));
new PlayTab();
