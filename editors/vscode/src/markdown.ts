/** Leaves out what VS Code's own Markdown support gives too, so that nothing is listed twice. */

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

/** The languages that it serves. */
export const MARKDOWN_LANGUAGES = ["markdown", "skill", "chatagent", "prompt", "instructions"];

export const withoutRepeats: Middleware = {
  async provideDocumentSymbols(document, token, next) {
    const symbols = (await next(document, token)) as vscode.DocumentSymbol[] | null | undefined;
    const isHeading = ({ kind }: vscode.DocumentSymbol): boolean => kind === vscode.SymbolKind.String;
    return MARKDOWN_LANGUAGES.includes(document.languageId) ? symbols?.filter((it) => !isHeading(it)) : symbols;
  },
  provideCompletionItem(document, position, context, token, next) {
    const inLink = /\]\([^()\s]*$/.test(document.lineAt(position).text.slice(0, position.character));
    return inLink && MARKDOWN_LANGUAGES.includes(document.languageId) ? [] : next(document, position, context, token);
  },
};
