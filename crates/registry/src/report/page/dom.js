// Building blocks of the page. Text reaches the document only through `element` and `visible`.

const HIDDEN = /(?:(?!\t)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}])+/gu;
/** One of these after a letter that is not ASCII is part of ordinary writing. */
const JOINER = /^(?:\ufe0f\u200d|\u200c|\u200d|\u200e|\u200f|\ufe0e|\ufe0f)$/;
const MOST_SPELT = 3;
const PLAIN = /^[ -~]*$/;

/**
 * Spells out control, invisible and bidirectional characters, which could disguise a name.
 * @param {string} text
 */
export function visible(text) {
  if (PLAIN.test(text)) return text;
  return text.replace(HIDDEN, (run, offset) => {
    if (JOINER.test(run) && text.charCodeAt(offset - 1) > 127) return run;
    const codes = Array.from(run, (char) => (char.codePointAt(0) ?? 0).toString(16).toUpperCase());
    const names = codes.map((code) => `U+${code.padStart(4, "0")}`);
    if (names.length > MOST_SPELT) return `<${names[0]} and ${names.length - 1} more>`;
    return names.map((name) => `<${name}>`).join("");
  });
}

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...Child} children Absent ones are left out.
 */
export function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    node.setAttribute(name, name === "title" ? visible(value) : value);
  }
  for (const child of children) if (child) node.append(safe(child));
  return node;
}

/** @param {Node | string} child */
function safe(child) {
  return typeof child === "string" ? visible(child) : child;
}

/**
 * @template {HTMLElement} Parent
 * @param {Parent} node
 * @param {...Child} children
 */
export function fill(node, ...children) {
  node.replaceChildren(...children.flatMap((child) => (child ? safe(child) : [])));
  return node;
}

/**
 * Like `fill`, but leaves in place each element that would be drawn the same, which spares the
 * browser its layout. So elements that look the same must act the same.
 * @param {HTMLElement} node
 * @param {(Element | false)[]} children
 */
export function refill(node, children) {
  let old = node.firstElementChild;
  for (const child of children.filter((it) => it !== false)) {
    const next = old?.nextElementSibling ?? null;
    if (!old) node.append(child);
    else if (!old.isEqualNode(child)) old.replaceWith(child);
    old = next;
  }
  while (old?.nextElementSibling) old.nextElementSibling.remove();
  old?.remove();
}

/**
 * @param {Record<string, string>} attributes
 * @param {() => void} action
 * @param {...Child} children
 */
export function button(attributes, action, ...children) {
  const node = element("button", { type: "button", ...attributes }, ...children);
  node.addEventListener("click", action);
  return node;
}

/**
 * A verdict or a severity, as a shape and a word.
 * @param {string} tone
 */
export function toneLabel(tone) {
  return element("span", { class: "label mark", "data-tone": tone }, tone.replace("-", " "));
}

/**
 * A stranger's words, in their own direction, which then cannot reorder what stands around them.
 * @param {string} text
 */
export function isolated(text) {
  return element("bdi", {}, text);
}

/**
 * Folders read from left to right, in whatever script they are named.
 * @param {string} path
 * @param {number} [line]
 */
export function pathView(path, line) {
  const isolatedNames = () =>
    path
      .split("/")
      .flatMap((name) => ["/", isolated(name)])
      .slice(1);
  const names = PLAIN.test(path) ? [path] : isolatedNames();
  return element("code", { class: "path" }, ...names, line !== undefined && `:${line}`);
}

/**
 * Sets the parts of a message that stand in backticks as code.
 * @param {string} message
 */
export function withCode(message) {
  return message.split(/`([^`]+)`/).map((part, n) => (n % 2 ? element("code", {}, part) : part));
}

/** @param {string} id */
export function byId(id) {
  const node = document.getElementById(id);
  if (!node) throw new Error(`the page has no element "${id}"`);
  return node;
}

/**
 * The elements in which html.rs has put one kind of data.
 * @param {string} kind
 * @returns {NodeListOf<HTMLTemplateElement>}
 */
export function dataElements(kind) {
  return document.querySelectorAll(`template.${kind}`);
}

/**
 * @template T
 * @param {ArrayLike<T>} list
 * @param {number} place
 */
export function at(list, place) {
  const value = list[place];
  if (value === undefined) throw new Error(`the report's data has no entry ${place}`);
  return value;
}

/** @param {number} count */
export function number(count) {
  return `${count}`.replace(/\B(?=(\d{3})+$)/g, ",");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Asks for the page to be drawn again. */
export function redraw() {
  dispatchEvent(new Event("redraw"));
}
