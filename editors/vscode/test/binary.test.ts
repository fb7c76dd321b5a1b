import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { after, test } from "node:test";
import { findProgram, PROGRAM } from "../src/binary";

const root = mkdtempSync(path.join(tmpdir(), "skillsift-"));
after(() => rmSync(root, { recursive: true }));

function install(folder) {
  mkdirSync(path.join(root, folder), { recursive: true });
  const program = path.join(root, folder, PROGRAM);
  writeFileSync(program, "", { mode: 0o755 });
  return program;
}

const onPath = install("path");
const bundled = install("extension/bin");
const inWorkspace = install("workspace");
const inHome = install("home");

function find(overrides) {
  return findProgram({
    trusted: true,
    workspaceFolder: path.dirname(inWorkspace),
    extensionFolder: root,
    home: path.dirname(inHome),
    searchPath: path.dirname(onPath),
    ...overrides,
  });
}

test("a setting wins over the bundle, and the bundle over PATH", () => {
  const extensionFolder = path.join(root, "extension");
  assert.deepEqual(find({}), { program: onPath });
  assert.deepEqual(find({ extensionFolder }), { program: bundled });
  assert.deepEqual(find({ extensionFolder, userSetting: `~/${PROGRAM}` }), { program: inHome });
  assert.deepEqual(find({ userSetting: inHome, workspaceSetting: `./${PROGRAM}` }), { program: inWorkspace });
});

test("an untrusted workspace cannot choose the program", () => {
  assert.deepEqual(find({ trusted: false, workspaceSetting: inWorkspace }), { program: onPath });
  assert.match(find({ trusted: false, userSetting: `./${PROGRAM}` }).problem, /trusted workspace/);
  const searchPath = path.relative(process.cwd(), path.dirname(inWorkspace));
  assert.match(find({ trusted: false, searchPath }).problem, /not found/);
});

test("a missing program is named, and no other is run in its place", () => {
  assert.match(find({ userSetting: path.join(root, "absent") }).problem, /absent, which is not a program/);
  assert.match(find({ searchPath: "" }).problem, /none is on PATH.*skillsift\.path/);
});

test("a setting may be a bare name or start with a variable", () => {
  assert.deepEqual(find({ userSetting: "skillsift" }), { program: onPath });
  assert.deepEqual(find({ userSetting: "${workspaceFolder}/skillsift" }), { program: inWorkspace });
  assert.deepEqual(find({ userSetting: "${userHome}/skillsift" }), { program: inHome });
  assert.match(find({ trusted: false, userSetting: "${workspaceFolder}/skillsift" }).problem, /trusted workspace/);
  assert.deepEqual(find({ workspaceSetting: "absent" }), {
    problem: '"skillsift.path" names absent, which is not on PATH.',
    setIn: "workspace",
  });
});
