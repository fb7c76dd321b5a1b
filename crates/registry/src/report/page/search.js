// Finds the rows whose records hold some words. What is typed is cut at spaces, as the records'
// text is, so it is enough to look through each block's list of distinct words.

import { codesOf, FIRST_WORD, unpack } from "./blocks.js";
import { at } from "./dom.js";
import { blockStarts, rows } from "./records.js";

/** @typedef {Awaited<ReturnType<typeof prepare>>} Searchable */
/** @typedef {{ lines: number[], records: number[] }} Answer Where a block has a typed word. */

/** "bad" and "face" are in many a digest by chance. */
const PART_OF_A_DIGEST = /^(sha256:)?[0-9a-f]{6,}$/;
const LINE_END = 0x0a;
const BLANK = 0x20;
const BACKSLASH = 0x5c;
const MOST_ANSWERS_KEPT = 32;
const MILLISECONDS_BETWEEN_RESULTS = 300;

/** Whether search sees every record yet. @type {{ state: "reading" | "read" | "failed" }} */
export const evidence = { state: "reading" };

/** @type {Searchable[]} */
const searchables = [];

/**
 * Lower case, with no two spellings of one letter.
 * @param {string} text
 */
export function folded(text) {
  return text.normalize("NFKC").toLowerCase();
}

/**
 * Text that is all ASCII is folded and searched many times faster, so the few words with another
 * character or an escape are taken out of `words` and kept in `odd`, by their lines.
 * @param {number} block
 */
async function prepare(block) {
  const bytes = new Uint8Array(await unpack("words", block));
  const { starts, oddLines } = readLines(bytes);
  const decoder = new TextDecoder();
  const odd = new Map(
    oddLines.map((line) => {
      const word = bytes.subarray(starts[line], at(starts, line + 1) - 1);
      const text = decoder.decode(word);
      word.fill(BLANK);
      return [line, folded(text.includes("\\") ? JSON.parse(`"${text}"`) : text)];
    }),
  );
  const words = decoder.decode(bytes).toLowerCase();
  /** For the last words that were typed. @type {Map<string, Answer>} */
  const answers = new Map();
  const first = at(blockStarts, block);
  return { first, words, starts, odd, answers, ...(await codesOf(block, starts.length - 1)) };
}

/** @param {Uint8Array} bytes */
function readLines(bytes) {
  const [starts, oddLines] = [[0], /** @type {number[]} */ ([])];
  for (let place = 0, lastOdd = -1; place < bytes.length; place++) {
    const byte = bytes[place] ?? 0;
    if (byte === LINE_END) starts.push(place + 1);
    else if ((byte === BACKSLASH || byte > 0x7f) && lastOdd !== starts.length - 1) {
      lastOdd = starts.length - 1;
      oddLines.push(lastOdd);
    }
  }
  starts.push(bytes.length + 1);
  return { starts: new Int32Array(starts), oddLines };
}

/**
 * Readies the blocks, the worst packages first, and lets the page answer between any two.
 * @param {() => void} onProgress
 */
export async function prepareSearch(onProgress) {
  let [state, told] = [/** @type {"read" | "failed"} */ ("read"), performance.now()];
  for (let block = 0; block < blockStarts.length - 1; block++) {
    // A timer would wait a second in a tab that is not shown.
    await new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
    try {
      searchables.push(await prepare(block));
    } catch {
      state = "failed";
    }
    if (performance.now() - told < MILLISECONDS_BETWEEN_RESULTS) continue;
    onProgress();
    told = performance.now();
  }
  evidence.state = state;
  onProgress();
}

/** @param {string} typed */
export function wordsIn(typed) {
  return [...new Set(folded(typed).split(/\s+/))].filter(Boolean);
}

/**
 * A test of whether a row holds every word that was typed.
 * @param {string} typed
 * @returns {(row: import("./data").Row) => boolean}
 */
export function searchTest(typed) {
  const words = wordsIn(typed);
  /** How many of the words, from the first on, each row holds. */
  const held = new Uint32Array(rows.length);
  for (const [count, word] of words.entries()) {
    const note = (/** @type {number} */ place) => {
      if (held[place] === count) held[place] = count + 1;
    };
    for (const block of searchables) {
      for (const record of answerTo(word, block).records) note(block.first + record);
    }
    if (!PART_OF_A_DIGEST.test(word)) continue;
    for (const row of rows) if (row.pin.includes(word)) note(row.place);
  }
  return (row) => held[row.place] === words.length;
}

/**
 * @param {string} word
 * @param {Searchable} block
 */
function answerTo(word, block) {
  const { answers } = block;
  let answer = answers.get(word);
  if (!answer) {
    // Only a word with "cur" can have "curl".
    const wider = [...answers].findLast(([part]) => word.includes(part))?.[1];
    const lines = linesWith(word, block, wider?.lines);
    const isSame = wider && lines.length === wider.lines.length;
    answer = isSame ? wider : { lines, records: recordsWith(lines, block, wider?.records) };
  }
  answers.delete(word);
  answers.set(word, answer);
  if (answers.size > MOST_ANSWERS_KEPT) answers.delete(answers.keys().next().value ?? "");
  return answer;
}

/**
 * @param {string} word
 * @param {Searchable} block
 * @param {number[]} [among]
 */
function linesWith(word, { words, starts, odd }, among) {
  if (among && among.length < starts.length / 10) {
    const textOf = (/** @type {number} */ line) => words.slice(starts[line], starts[line + 1]);
    return among.filter((line) => (odd.get(line) ?? textOf(line)).includes(word));
  }
  const lines = [];
  for (let line = 0, found = words.indexOf(word); found >= 0; ) {
    while ((starts[line + 1] ?? Infinity) <= found) line++;
    lines.push(line);
    found = words.indexOf(word, starts[line + 1]);
  }
  odd.forEach((text, line) => {
    if (text.includes(word)) lines.push(line);
  });
  return lines;
}

/**
 * @param {number[]} lines
 * @param {Searchable} block
 * @param {number[]} [among]
 */
function recordsWith(lines, { starts, codes, recordStarts }, among) {
  if (lines.length === 0) return [];
  const isWanted = new Uint8Array(FIRST_WORD + starts.length);
  for (const line of lines) isWanted[FIRST_WORD + line] = 1;
  return (among ?? recordStarts.slice(1).map((_, record) => record)).filter((record) => {
    const end = recordStarts[record + 1] ?? 0;
    for (let place = recordStarts[record] ?? 0; place < end; place++) {
      if (isWanted[codes[place] ?? 0] === 1) return true;
    }
    return false;
  });
}
