/** Decides which skillsift program to run. Free of the VS Code API, so that plain Node can test it. */

import { accessSync, constants, statSync } from "node:fs";
import * as path from "node:path";

export const PROGRAM = process.platform === "win32" ? "skillsift.exe" : "skillsift";

export interface Surroundings {
  /** `skillsift.path` in the user's own settings. */
  userSetting?: string;
  /** `skillsift.path` in the workspace's settings. */
  workspaceSetting?: string;
  workspaceFolder?: string;
  trusted: boolean;
  extensionFolder: string;
  home: string;
  /** The value of `PATH`. */
  searchPath: string;
}

export interface Problem {
  problem: string;
  setIn?: "user" | "workspace";
}

export type Lookup = { program: string } | Problem;

export function findProgram(surroundings: Surroundings): Lookup {
  const { trusted, workspaceSetting, userSetting, extensionFolder } = surroundings;
  const ownSetting = trusted ? workspaceSetting : undefined;
  const setting = ownSetting ?? userSetting;
  if (setting) {
    const lookup = fromSetting(surroundings, setting);
    return "problem" in lookup ? { ...lookup, setIn: ownSetting ? "workspace" : "user" } : lookup;
  }
  const program = [path.join(extensionFolder, "bin", PROGRAM), ...onPath(surroundings, PROGRAM)].find(isProgram);
  if (program) {
    return { program };
  }
  return {
    problem:
      "The skillsift program was not found: this extension bundles none, and none is on PATH. " +
      'Install it, or set "skillsift.path".',
  };
}

function fromSetting(surroundings: Surroundings, setting: string): Lookup {
  const { home, trusted, workspaceFolder } = surroundings;
  if (path.basename(setting) === setting) {
    const program = onPath(surroundings, setting).flatMap(withEnding).find(isProgram);
    return program ? { program } : { problem: `"skillsift.path" names ${setting}, which is not on PATH.` };
  }
  let named = setting.replace(/^(~|\$\{userHome\})(?=[/\\])/, () => home).replace(/^\$\{workspaceFolder\}/, ".");
  if (!path.isAbsolute(named)) {
    if (!trusted || !workspaceFolder) {
      return { problem: `"skillsift.path" is relative (${setting}), which works only in a trusted workspace.` };
    }
    named = path.resolve(workspaceFolder, named);
  }
  const program = withEnding(named).find(isProgram);
  return program ? { program } : { problem: `"skillsift.path" names ${named}, which is not a program.` };
}

/** The server starts in the workspace, so a relative entry of PATH would let the workspace supply it. */
function onPath({ searchPath }: Surroundings, name: string): string[] {
  const folders = searchPath.split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return folders.map((folder) => path.join(folder, name));
}

/** One setting serves every system, so Windows' `.exe` may be left out. */
function withEnding(file: string): string[] {
  return [file + path.extname(PROGRAM), file];
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
