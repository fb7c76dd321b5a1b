/** Builds skillsift.vsix. `--binary FILE` bundles that program, and `--target` names its platform. */

import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { copyFile, mkdir, rm } from "node:fs/promises";
import { parseArgs } from "node:util";

async function main(): Promise<void> {
  const { binary, target } = parseArgs({ options: { binary: { type: "string" }, target: { type: "string" } } }).values;
  await build({
    entryPoints: ["src/extension.ts"],
    outfile: "dist/extension.js",
    bundle: true,
    minify: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
  });
  await rm("bin", { recursive: true, force: true });
  if (binary) {
    await mkdir("bin");
    await copyFile(binary, binary.endsWith(".exe") ? "bin/skillsift.exe" : "bin/skillsift");
  }
  await createVSIX({
    packagePath: "skillsift.vsix",
    target,
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  });
}

void main();
