// Search for static pages, which have no index: it reads every step of the range.
"use strict";
{
  /** @typedef {{address: string, subject: string, commit: string, kind: string, step: number, text: string}} Entry */

  const maxHits = 100;
  const snippetLength = 240;
  const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]+/gu;

  /** Where a script has no spaces, each pair of characters is a word. @param {string} text */
  const wordsOf = (text) => {
    const pairs = (text.match(unspaced) ?? []).flatMap((run) => {
      const characters = [...run];
      return characters.length === 1 ? characters : characters.slice(1).map((next, i) => characters[i] + next);
    });
    const others = text.replace(unspaced, " ").toLowerCase().match(/[\p{L}\p{N}\p{M}]+|\p{So}/gu) ?? [];
    return [...new Set([...others, ...pairs])].slice(0, 400);
  };

  /**
   * Returns the words that must match: not paths, numbers or quoted values, unless there is nothing else.
   * @param {string} query
   */
  const tellingWords = (query) => {
    const fields = query.split(/\s+/).filter((field) => !/[/\\]|:\d|^\W*\d|['"`].*['"`]/.test(field));
    const telling = wordsOf(fields.join(" "));
    return telling.length > 0 ? telling : wordsOf(query);
  };

  /**
   * Returns the entries that have enough of the words, those with the rarest first.
   * @param {Entry[]} entries
   * @param {string} query
   */
  const rank = (entries, query) => {
    const telling = new Set(tellingWords(query));
    const needed = Math.min(Math.floor(telling.size / 2) + 1, 4);
    const hits = entries.map((entry) => ({ entry, lower: entry.text.toLowerCase(), score: 0, telling: 0 }));
    for (const word of wordsOf(query)) {
      const having = hits.filter((hit) => hit.lower.includes(word));
      for (const hit of having) {
        hit.score += Math.log(1 + hits.length / having.length) * (telling.has(word) ? 1 : 0.25);
        hit.telling += Number(telling.has(word));
      }
    }
    return hits
      .filter((hit) => hit.telling >= needed)
      .sort((a, b) => b.score - a.score || a.lower.length - b.lower.length)
      .map((hit) => hit.entry);
  };

  /**
   * @param {string} text
   * @param {RegExp} pattern whose one group is a word of the query
   * @returns {(Node | string)[]}
   */
  const snippet = (text, pattern) => {
    const start = Math.max(text.search(pattern) - 40, 0);
    const part = (start > 0 ? "..." : "") + text.slice(start, start + snippetLength) + (start + snippetLength < text.length ? "..." : "");
    return part.split(pattern).map((textContent, i) => (i % 2 ? Object.assign(document.createElement("mark"), { textContent }) : textContent));
  };

  /** @param {Entry} entry @param {RegExp} pattern */
  const row = (entry, pattern) => {
    const template = /** @type {HTMLTemplateElement} */ (document.getElementById("hit"));
    const item = /** @type {DocumentFragment} */ (template.content.cloneNode(true));
    item.querySelector("a")?.setAttribute("href", entry.address);
    item.querySelector("a")?.append(entry.subject || "(no subject)");
    item.querySelector(".snippet")?.append(...snippet(entry.text, pattern));
    item.querySelector(".chip")?.append(entry.kind);
    item.querySelector(".chip")?.classList.add(entry.kind);
    item.querySelector(".id")?.append(entry.commit);
    item.querySelector(".id")?.after(entry.step ? ` · step ${entry.step}` : "");
    return item;
  };

  document.addEventListener("data", (event) => {
    const query = new URLSearchParams(location.search).get("q") ?? "";
    if (!query.trim()) return;
    document.querySelector("#query")?.setAttribute("value", query);
    const hits = rank(/** @type {CustomEvent<Entry[]>} */ (event).detail, query);
    // A word has no character that is special in a pattern.
    const pattern = new RegExp(`(${tellingWords(query).join("|")})`, "iu");
    const list = document.querySelector("#hits");
    list?.append(...hits.slice(0, maxHits).map((entry) => row(entry, pattern)));
    list?.toggleAttribute("hidden", hits.length === 0);
    const found = `${hits.length} found${hits.length > maxHits ? `, of which these are the best ${maxHits}` : ""}.`;
    document.querySelector("#status")?.replaceChildren(hits.length > 0 ? found : "Nothing found. Try fewer words.");
  });
}
