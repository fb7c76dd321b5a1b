// Unpacks the records, which `block.rs` describes: a list of words, the records' text as codes
// for those words, and frames of JSON with a mark where each text stood.

import { at, dataElements } from "./dom.js";
import { blockStarts } from "./records.js";

const END_OF_TEXT = 0;
const END_OF_RECORD = 1;
const NEW_WORD = 2;
export const FIRST_WORD = 3;
const TEXT_MARK = "\x01";

/**
 * @param {"words" | "codes" | "frames"} part
 * @param {number} block
 */
export function unpack(part, block) {
  const packed = at(dataElements(part), block).content.textContent ?? "";
  const body = new Response(fromBase64(packed)).body;
  return new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** @param {string} packed */
function fromBase64(packed) {
  // Browsers have had this since 2025.
  if (Object.hasOwn(Uint8Array, "fromBase64")) return Uint8Array.fromBase64(packed);
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length);
  for (let place = 0; place < bytes.length; place++) bytes[place] = binary.charCodeAt(place);
  return bytes;
}

/**
 * The codes of a block, with each new word's own, and the place in them of each record and the end.
 * @param {number} block
 * @param {number} words How many the block has.
 */
export async function codesOf(block, words) {
  const bytes = await unpack("codes", block);
  const codes = NEW_WORD + words < 2 ** 16 ? new Uint16Array(bytes) : new Uint32Array(bytes);
  return { codes, recordStarts: numberNewWords(codes) };
}

/** @param {Uint16Array | Uint32Array} codes */
function numberNewWords(codes) {
  const recordStarts = [0];
  for (let place = 0, next = FIRST_WORD; place < codes.length; place++) {
    const code = codes[place];
    if (code === NEW_WORD) codes[place] = next++;
    else if (code === END_OF_RECORD) recordStarts.push(place + 1);
  }
  return recordStarts;
}

/** @param {number} block */
async function unpackWhole(block) {
  const linesOf = async (/** @type {"words" | "frames"} */ part) =>
    new TextDecoder("utf-8", { ignoreBOM: true }).decode(await unpack(part, block)).split("\n");
  const [words, frames] = [await linesOf("words"), await linesOf("frames")];
  return { words, frames, ...(await codesOf(block, words.length)) };
}

/** The next record to be opened is most often in the same one. @type {{ block: number, whole: ReturnType<typeof unpackWhole> } | undefined} */
let lastUnpacked;

/**
 * @param {import("./data").Row} row
 * @returns {Promise<import("./data").ScanRecord>}
 */
export async function recordOf(row) {
  const block = blockStarts.findLastIndex((start) => start <= row.place);
  if (lastUnpacked?.block !== block) lastUnpacked = { block, whole: unpackWhole(block) };
  const { words, frames, codes, recordStarts } = await lastUnpacked.whole;
  const number = row.place - at(blockStarts, block);
  let start = at(recordStarts, number);
  const nextText = () => {
    const text = codes.subarray(start, codes.indexOf(END_OF_TEXT, start));
    start += text.length + 1;
    return Array.from(text, (code) => at(words, code - FIRST_WORD)).join(" ");
  };
  const record = JSON.parse(at(frames, number).replaceAll(TEXT_MARK, nextText));
  return { ...record, digest: record.digest === "" ? row.pin : record.digest };
}
