;;; emacs.el --- Eglot against the real server  -*- lexical-binding: t; -*-

;;; Commentary:

;; Run by `emacs --batch' in the test project, with skillsift on PATH.

;;; Code:

(package-initialize)
(require 'skillsift)

(defun skillsift-test-eventually (what condition)
  "Wait until CONDITION, described by WHAT, holds."
  (with-timeout (30 (error "Timed out waiting until %s" what))
    (while (not (funcall condition))
      (accept-process-output nil 0.05)))
  (message "ok: %s" what))

(defun skillsift-test-underlined ()
  "Return the text under each diagnostic."
  (flymake-start)
  (mapcar (lambda (found) (buffer-substring-no-properties (flymake-diagnostic-beg found) (flymake-diagnostic-end found)))
          (flymake-diagnostics)))

(find-file ".claude/agents/reviewer.md")
;; Eglot connects after the current command, and batch mode runs no command loop.
(run-hooks 'post-command-hook)
(skillsift-test-eventually "the misspelt tool is underlined"
                           (lambda () (equal (skillsift-test-underlined) '("Grpe"))))

(search-forward "Grpe")
(delete-char -4)
(insert "WebF")
(eglot--signal-textDocument/didChange)
(completion-at-point)
(eglot--signal-textDocument/didChange)
(skillsift-test-eventually "completion finishes the tool and the warning goes"
                           (lambda () (and (looking-back "Read, WebFetch" nil) (null (skillsift-test-underlined)))))

(with-temp-file "../settings.json"
  (insert "{ \"hooks\": { \"PreToolUze\": [] } }\n"))
(find-file "../settings.json")
(run-hooks 'post-command-hook)
(skillsift-test-eventually "the misspelt event in the settings is underlined"
                           (lambda () (string-match-p "PreToolUze" (apply #'concat (skillsift-test-underlined)))))

;;; emacs.el ends here
