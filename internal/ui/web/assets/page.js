// What every page does: the theme, the keys, links to steps and the filter of files.
"use strict";
{
  const root = document.documentElement;

  /** Storage can be turned off, and the theme then lasts for one page. @param {(storage: Storage) => void} use */
  const withStorage = (use) => {
    try {
      use(localStorage);
    } catch (error) {
      if (!(error instanceof DOMException)) throw error;
    }
  };

  const switchTheme = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    root.dataset.theme = theme;
    withStorage((storage) => storage.setItem("ctx-theme", theme));
  };

  /**
   * Moves the focus to the next or previous element that a selector matches.
   * @param {string} selector
   * @param {boolean} forward
   */
  const moveFocus = (selector, forward) => {
    const from = document.activeElement?.closest("main *") ?? document.querySelector(":target");
    const side = forward ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
    const items = [...document.querySelectorAll(selector)].filter(
      (item) => !item.closest("[hidden]") && (!from || from.compareDocumentPosition(item) & side),
    );
    const next = items.at(forward ? 0 : -1);
    if (next instanceof HTMLElement) next.focus();
  };

  /** @param {string} key @returns {boolean} whether the key means something */
  const press = (key) => {
    const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
    const search = document.querySelector("#query");
    if (control instanceof HTMLElement) control.click();
    else if (key === "/" && search instanceof HTMLInputElement) {
      search.focus();
      search.select();
    } else if (key === "j" || key === "k") moveFocus("[data-item]", key === "j");
    else if (key === "n" || key === "p") moveFocus(".step:is(.prompt, .failed) [data-item]", key === "n");
    else return false;
    return true;
  };

  /** Opens the step that the address names. */
  const revealStep = () => {
    const step = document.getElementById(location.hash.slice(1))?.closest(".step");
    for (const old of document.querySelectorAll(".wide .step.current")) old.classList.remove("current");
    step?.classList.add("current");
    step?.querySelector("details")?.setAttribute("open", "");
  };

  const filterFiles = () => {
    const filter = document.querySelector("#filter");
    if (!(filter instanceof HTMLInputElement)) return;
    const text = filter.value.toLowerCase();
    for (const link of document.querySelectorAll("#files a")) {
      link.parentElement?.toggleAttribute("hidden", !link.textContent?.toLowerCase().includes(text));
    }
  };

  // This runs before the page is drawn, so that it does not flash in the other theme.
  withStorage((storage) => (root.dataset.theme = storage.getItem("ctx-theme") ?? ""));

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    if (event.target instanceof HTMLInputElement) {
      if (event.key !== "Escape") return;
      event.target.blur();
    } else if (!press(event.key)) return;
    event.preventDefault();
  });
  addEventListener("hashchange", revealStep);
  addEventListener("DOMContentLoaded", () => {
    document.querySelector("#theme")?.addEventListener("click", switchTheme);
    const filter = document.querySelector("#filter");
    if (filter instanceof HTMLInputElement) {
      filter.value ||= new URLSearchParams(location.search).get("filter") ?? "";
      filter.addEventListener("input", filterFiles);
      filterFiles();
    }
    revealStep();
  });
}
