;;; skillsift.el --- Check AI-agent skill files through Eglot  -*- lexical-binding: t; -*-

;; Package-Requires: ((emacs "28.1") (eglot "1.9"))

;;; Commentary:

;; Put this file on `load-path' and add (require 'skillsift) to your init file.
;; Eglot then starts `skillsift server' when you visit a skill, an agent or a
;; command.

;;; Code:

(require 'eglot)

(defgroup skillsift nil
  "A language server for AI-agent skill files."
  :group 'tools)

(defcustom skillsift-program "skillsift"
  "The skillsift program."
  :type 'string)

(defconst skillsift--files
  (rx (or "/SKILL.md" ".agent.md" (seq "/" (or "agent" "command") (? "s") "/" (* nonl) ".md")) eos)
  "The files for which the server starts by itself.")

(defun skillsift--command (&rest _)
  "Return the command that starts the server."
  (list skillsift-program "server"))

(defun skillsift--start ()
  "Start Eglot if this buffer visits a skill, an agent or a command."
  (when (and buffer-file-name (string-match-p skillsift--files buffer-file-name))
    ;; Eglot picks a server by major mode, and Emacs has no Markdown mode built in.
    (when (eq major-mode 'fundamental-mode)
      (text-mode))
    (unless (eq (cdr (assq major-mode eglot-server-programs)) #'skillsift--command)
      (push (cons major-mode #'skillsift--command) eglot-server-programs))
    (eglot-ensure)))

(add-hook 'find-file-hook #'skillsift--start)

(provide 'skillsift)
;;; skillsift.el ends here
