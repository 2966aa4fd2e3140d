// Blame: choosing a line shows its card, and its step in the transcript beside it.
"use strict";
{
  /** @param {string} id */
  const byID = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const [main, code, card, pane] = ["main", "code", "card", "pane"].map(byID);
  const invitation = [...card.childNodes];
  const lines = /** @type {HTMLElement[]} */ ([...code.querySelectorAll(".line")]);

  /** @type {HTMLElement | undefined} */
  let current;
  /** The address of the transcripts that the pane has. */
  let shown = "";
  /** Ends when the pane is filled for the current line. */
  let explained = Promise.resolve();
  let entering = false;

  /**
   * Returns HTML that ctx made. Static pages cannot fetch, so theirs comes in a script.
   * @param {string} address
   * @returns {Promise<DocumentFragment>}
   */
  const load = async (address) => {
    const template = document.createElement("template");
    if (main.dataset.earlier) {
      const response = await fetch(address);
      if (!response.ok) throw new Error(response.statusText);
      template.innerHTML = await response.text();
    } else {
      template.innerHTML = await new Promise((resolve, reject) => {
        const script = Object.assign(document.createElement("script"), { src: address, onerror: reject });
        script.addEventListener("data", (event) => resolve(/** @type {CustomEvent<string>} */ (event).detail));
        document.head.append(script);
      });
    }
    return template.content;
  };

  /**
   * Gives a class to some elements, and takes it from the others within a scope.
   * @param {Element} scope
   * @param {string} name
   * @param {Iterable<Element | null | undefined>} elements
   */
  const single = (scope, name, elements) => {
    for (const old of scope.querySelectorAll(`.${name}`)) old.classList.remove(name);
    for (const element of elements) element?.classList.add(name);
  };

  /** Marks a step, its place in the timeline and the lines that it wrote. @param {Element | null | undefined} step */
  const markStep = (step) => {
    single(pane, "current", [step, step && pane.querySelector(`.timeline [href$="#${step.id}"]`)]);
    const call = step?.querySelector("details")?.id;
    single(code, "related", call ? code.querySelectorAll(`[data-call="${call}"]`) : []);
  };

  /** @param {Element | null | undefined} step */
  const openStep = (step) => {
    markStep(step);
    if (!(step instanceof HTMLElement)) return;
    step.querySelector("details")?.setAttribute("open", "");
    // What led to the step is above it, so it gets most of the room.
    const room = pane.clientHeight - step.offsetHeight;
    pane.scrollTop = step.offsetTop - Math.max(room * 0.75, 12);
  };

  /**
   * Fills the pane for a line, unless another has been chosen meanwhile.
   * @param {HTMLElement} line
   */
  const explain = async (line) => {
    if (main.dataset.earlier && !card.querySelector(".card")?.getAttribute("data-pane")) {
      pane.hidden = true;
      // Each of these costs a walk through history, and a held key passes many lines.
      await new Promise((resolve) => setTimeout(resolve, 120));
      if (line !== current) return;
      const address = new URL(main.dataset.earlier, location.href);
      address.searchParams.set("line", line.id.slice(1));
      const earlier = await load(address.href);
      if (line !== current) return;
      card.append(earlier);
    }
    const { pane: address = "", call = "" } = /** @type {HTMLElement} */ (card.lastElementChild).dataset;
    if (address && address !== shown) {
      pane.hidden = true;
      const transcripts = await load(address);
      if (line !== current) return;
      pane.replaceChildren(transcripts);
      shown = address;
    }
    pane.hidden = !address;
    if (address) openStep(document.getElementById(call)?.closest(".step"));
  };

  /** @param {HTMLElement | undefined} line none closes the transcript */
  const choose = (line) => {
    current = line;
    single(code, "current", [line]);
    markStep(null);
    history.replaceState(null, "", line ? `#${line.id}` : location.pathname + location.search);
    if (!line) {
      card.replaceChildren(...invitation);
      pane.hidden = true;
      return;
    }
    const template = /** @type {HTMLTemplateElement} */ (byID(line.dataset.card ?? ""));
    card.replaceChildren(template.content.cloneNode(true));
    line.querySelector("a")?.focus({ preventScroll: true });
    line.scrollIntoView({ block: "nearest" });
    explained = explain(line).catch(() => {
      const textContent = "The transcript could not be loaded. If ctx web has stopped, start it again.";
      if (line === current) card.append(Object.assign(document.createElement("p"), { className: "notice", textContent }));
    });
  };

  /** @param {string} key @returns {Element | null | undefined} the line that a key leads to */
  const lineFor = (key) => {
    if (!current) return lines[0];
    if (key === "j" || key === "k") return lines[lines.indexOf(current) + (key === "j" ? 1 : -1)];
    const run = current.closest(".run");
    return (key === "n" ? run?.nextElementSibling : run?.previousElementSibling)?.querySelector(".line");
  };

  /** Moves the focus to the current line's step, once that is there. */
  const enterPane = async () => {
    entering = true;
    await explained;
    entering = false;
    const step = pane.querySelector(".step.current [data-item]") ?? pane.querySelector("[data-item]");
    if (step instanceof HTMLElement) step.focus();
  };

  /** @param {KeyboardEvent} event @returns {boolean} whether the key means something here */
  const press = ({ key, target }) => {
    if (!(target instanceof Element) || target instanceof HTMLInputElement || byID("keys").matches(":popover-open")) return false;
    if (key === "Escape") choose(pane.contains(target) ? current : undefined);
    else if (pane.contains(target)) return false;
    else if (entering && ["j", "k", "n", "p"].includes(key)) return true; // meant for steps that are still to come
    else if (key === "Enter" && current && (target.closest(".line") || !target.closest("a, button"))) enterPane();
    else if (["j", "k", "n", "p"].includes(key)) {
      const line = lineFor(key);
      if (line instanceof HTMLElement) choose(line);
    } else return false;
    return true;
  };

  /**
   * A step's link leads to its commit's page, but a plain click opens the step here.
   * @param {EventTarget | null} target
   * @returns {boolean} whether the pane has the step
   */
  const followInPane = (target) => {
    const anchor = /** @type {Element} */ (target).closest("a")?.getAttribute("href")?.split("#")[1];
    const step = anchor && !pane.hidden ? document.getElementById(anchor)?.closest(".step") : null;
    if (step) openStep(step);
    return Boolean(step);
  };

  const followAddress = () => {
    const line = lines.find((candidate) => `#${candidate.id}` === location.hash);
    line?.scrollIntoView({ block: "center" });
    if (line) choose(line);
  };

  document.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey || event.altKey) && press(event)) event.preventDefault();
  });
  code.addEventListener("click", (event) => {
    const target = /** @type {Element} */ (event.target);
    const line = target.closest(".line") ?? (target.closest("a") ? null : target.closest(".run")?.querySelector(".line"));
    const selecting = getSelection()?.isCollapsed === false && !target.closest("a");
    if (!(line instanceof HTMLElement) || selecting || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    choose(line);
  });
  byID("side").addEventListener("click", (event) => {
    if (!(event.ctrlKey || event.metaKey) && followInPane(event.target)) event.preventDefault();
  });
  pane.addEventListener("focusin", (event) => {
    const step = /** @type {Element} */ (event.target).closest(".step");
    if (step) markStep(step);
  });
  byID("close").addEventListener("click", () => choose(undefined));
  addEventListener("hashchange", followAddress);
  followAddress();
}
