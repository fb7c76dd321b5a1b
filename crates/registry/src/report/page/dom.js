// Building blocks of the page. Text reaches the document only through `element` and `visible`.

/**
 * Spells out control, invisible and bidirectional characters, which could disguise a name.
 * @param {string} text
 */
export function visible(text) {
  return text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu, (char) => {
    const code = (char.codePointAt(0) ?? 0).toString(16).toUpperCase();
    return `<U+${code.padStart(4, "0")}>`;
  });
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string | null | undefined | false)} children Absent ones are left out.
 */
export function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    node.setAttribute(name, value);
  }
  for (const child of children) {
    if (child) node.append(typeof child === "string" ? visible(child) : child);
  }
  return node;
}

/**
 * @param {Record<string, string>} attributes
 * @param {() => void} action
 * @param {...(Node | string)} children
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

/** @param {string} id */
export function byId(id) {
  const node = document.getElementById(id);
  if (!node) throw new Error(`the page has no element "${id}"`);
  return node;
}

/**
 * @template T
 * @param {T[]} list
 * @param {number} place
 */
export function at(list, place) {
  const value = list[place];
  if (value === undefined) throw new Error(`the report's data has no entry ${place}`);
  return value;
}

/** @param {number} count */
export function number(count) {
  return count.toLocaleString("en-US");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}
