// Shows in an opened record why search found it.

import { chosen } from "./address.js";
import { folded, wordsIn } from "./search.js";

/**
 * Unfolds each part that holds a typed word.
 * @param {HTMLElement} view
 */
export function unfoldFound(view) {
  const words = wordsIn(chosen("text"));
  for (const part of view.querySelectorAll("details:not(:has(> .meaning))")) {
    const text = folded(part.textContent ?? "");
    if (words.some((word) => text.includes(word))) part.setAttribute("open", "");
  }
  return view;
}

/** Highlights the typed words, in browsers that can do so without changing the document. */
export function highlightFound() {
  if (!CSS.highlights) return;
  const [words, found] = [wordsIn(chosen("text")), new Highlight()];
  for (const record of words.length > 0 ? document.querySelectorAll(".record") : []) {
    const texts = document.createTreeWalker(record, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      for (const word of words) addPlaces(word, texts.currentNode, found);
    }
  }
  CSS.highlights.set("found", found);
}

/**
 * @param {string} word
 * @param {Node} node
 * @param {Highlight} found
 */
function addPlaces(word, node, found) {
  const text = (node.nodeValue ?? "").toLowerCase();
  const within = { startContainer: node, endContainer: node };
  for (let start = text.indexOf(word); start >= 0; start = text.indexOf(word, start + 1)) {
    found.add(new StaticRange({ ...within, startOffset: start, endOffset: start + word.length }));
  }
}
