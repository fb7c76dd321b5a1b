;;; skillsift.el --- Check AI-agent skill files through Eglot  -*- lexical-binding: t; -*-

;; Package-Requires: ((emacs "28.1") (eglot "1.9"))

;;; Commentary:

;; Put this file on `load-path' and add (require 'skillsift) to your init file.
;; Eglot then starts `skillsift server' when you visit a file that an agent host
;; reads: a skill, an agent, hooks, settings, MCP servers or instructions.

;;; Code:

(require 'conf-mode)
(require 'eglot)
(require 'js)

(defgroup skillsift nil
  "A language server for AI-agent skill files."
  :group 'tools)

(defcustom skillsift-program "skillsift"
  "The skillsift program."
  :type 'string)

(defconst skillsift--roots
  '(".a13n-plugin/plugin.yaml" ".agents/agents" ".agents/skills" ".agentty/agents"
    ".agentty/skills" ".claude-plugin/plugin.json" ".claude/AGENTS.md" ".claude/CLAUDE.md"
    ".claude/agents" ".claude/commands" ".claude/output-styles" ".claude/rules"
    ".claude/settings.json" ".claude/settings.local.json" ".claude/skills" ".claude/workflows"
    ".codex-plugin/plugin.json" ".codex/agents" ".codex/config.toml" ".codex/hooks.json"
    ".codex/rules" ".codex/skills" ".cursor-plugin/plugin.json" ".cursor/agents"
    ".cursor/cli.json" ".cursor/commands" ".cursor/environment.json" ".cursor/hooks.json"
    ".cursor/mcp.json" ".cursor/rules" ".cursor/skills" ".cursorrules"
    ".devin/skills" ".devin/workflows" ".gemini/agents" ".gemini/commands"
    ".gemini/policies" ".gemini/settings.json" ".gemini/skills" ".gemini/system.md"
    ".github/agents" ".github/chatmodes" ".github/copilot-instructions.md" ".github/copilot/settings.json"
    ".github/copilot/settings.local.json" ".github/hooks" ".github/instructions" ".github/mcp.json"
    ".github/prompts" ".github/skills" ".kiro/agents" ".kiro/settings/mcp.json"
    ".kiro/skills" ".mcp.json" ".opencode/agent" ".opencode/agents"
    ".opencode/command" ".opencode/commands" ".opencode/mode" ".opencode/modes"
    ".opencode/opencode.json" ".opencode/opencode.jsonc" ".opencode/plugin" ".opencode/plugins"
    ".opencode/skill" ".opencode/skills" ".opencode/tool" ".opencode/tools"
    ".vscode/mcp.json" ".windsurf/hooks.json" ".windsurf/skills" ".windsurf/workflows"
    "AGENTS.md" "AGENTS.override.md" "CLAUDE.local.md" "CLAUDE.md"
    "GEMINI.md" "agents.md" "claude.md" "gemini-extension.json"
    "gemini.md" "opencode.json" "opencode.jsonc" "skills"
    "skillsift.toml")
  "The files and folders that hosts read.  A test writes this list.")

(defconst skillsift--files
  (rx (or "/SKILL.md" ".agent.md" "/hooks/hooks.json"
          (seq "/" (or "agent" "command") (? "s") "/" (* nonl) ".md")
          (seq "/" (regexp (regexp-opt skillsift--roots))
               (? "/" (* nonl) "." (or "md" "mdc" "json" "toml" "yaml"))))
      eos)
  "The files for which the server starts by itself.")

;; Eglot has one server for each major mode, and other JSON and TOML files should keep theirs.
(define-derived-mode skillsift-json-mode js-mode "JSON")
(define-derived-mode skillsift-toml-mode conf-toml-mode "TOML")

(defun skillsift--command (&rest _)
  "Return the command that starts the server."
  (list skillsift-program "server"))

(defun skillsift--start ()
  "Start Eglot if this buffer visits a file that an agent host reads."
  (when (and buffer-file-name (string-match-p skillsift--files buffer-file-name))
    ;; Eglot picks a server by major mode, and Emacs has no Markdown mode built in.
    (pcase (file-name-extension buffer-file-name)
      ((or "json" "jsonc") (skillsift-json-mode))
      ("toml" (skillsift-toml-mode))
      ((guard (eq major-mode 'fundamental-mode)) (text-mode)))
    (unless (eq (cdr (assq major-mode eglot-server-programs)) #'skillsift--command)
      (push (cons major-mode #'skillsift--command) eglot-server-programs))
    (eglot-ensure)))

(add-hook 'find-file-hook #'skillsift--start)

(provide 'skillsift)
;;; skillsift.el ends here
