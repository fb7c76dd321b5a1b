-- skillsift for Neovim 0.11 or later. Put this file in the `lsp` folder of your configuration, and
-- add `vim.lsp.enable("skillsift")` to init.lua.

-- Cursor's rule files.
vim.filetype.add({ extension = { mdc = "markdown" } })

return {
  cmd = { "skillsift", "server" },
  -- The server is silent about files that no agent host reads.
  filetypes = { "markdown", "json", "jsonc", "toml", "yaml" },
  root_markers = { "skillsift.toml", ".git", ".claude", ".agents", ".codex", ".cursor", ".gemini", ".opencode" },
  capabilities = { experimental = { commands = { "editor.action.triggerSuggest", "skillsift.showReferences" } } },
  commands = {
    ["editor.action.triggerSuggest"] = function()
      vim.lsp.completion.get()
    end,
    ["skillsift.showReferences"] = function(command)
      local position = command.arguments[2]
      vim.api.nvim_win_set_cursor(0, { position.line + 1, position.character })
      vim.lsp.buf.references()
    end,
  },
}
