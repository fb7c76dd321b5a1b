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

export type Lookup = { program: string } | { problem: string };

export function findProgram(surroundings: Surroundings): Lookup {
  const { trusted, workspaceSetting, userSetting, extensionFolder, searchPath } = surroundings;
  const setting = (trusted ? workspaceSetting : undefined) ?? userSetting;
  if (setting) {
    return fromSetting(surroundings, setting);
  }
  // The server starts in the workspace, so a relative entry of PATH would let the workspace supply it.
  const folders = searchPath.split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  const candidates = [path.join(extensionFolder, "bin"), ...folders].map((folder) => path.join(folder, PROGRAM));
  const program = candidates.find(isProgram);
  if (program) {
    return { program };
  }
  return {
    problem:
      "The skillsift program was not found: this extension bundles none, and none is on PATH. " +
      'Install it, or set "skillsift.path".',
  };
}

function fromSetting({ home, trusted, workspaceFolder }: Surroundings, setting: string): Lookup {
  let program = /^~[/\\]/.test(setting) ? path.join(home, setting.slice(2)) : setting;
  if (!path.isAbsolute(program)) {
    if (!trusted || !workspaceFolder) {
      return { problem: `"skillsift.path" is relative (${setting}), which works only in a trusted workspace.` };
    }
    program = path.resolve(workspaceFolder, program);
  }
  return isProgram(program) ? { program } : { problem: `"skillsift.path" names ${program}, which is not a program.` };
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
