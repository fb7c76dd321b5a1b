/** What `skillsift server` offers beyond the protocol. */

import { RequestType, RequestType0, type TextDocumentIdentifier } from "vscode-languageclient/node";

export interface Status {
  /** Such as "skill". */
  kind: string;
  hosts: { name: string; skipped: string | null }[];
}

export interface SkillRoot {
  uri: string;
  path: string;
  hosts: string;
}

export interface AboutDocument {
  textDocument: TextDocumentIdentifier;
}

export const STATUS = new RequestType<AboutDocument, Status | null, void>("skillsift/status");
export const PREVIEW = new RequestType<AboutDocument & { arguments: string }, string | null, void>("skillsift/preview");
export const RULE_PAGE = new RequestType<{ rule: string }, string | null, void>("skillsift/rulePage");
export const SKILL_ROOTS = new RequestType0<SkillRoot[], void>("skillsift/skillRoots");

/** The commands that this client runs by itself. The server uses only those that it is told of. */
export const CLIENT_COMMANDS = ["editor.action.triggerSuggest", "skillsift.showRule", "skillsift.showReferences"];
