-- skillsift for Neovim 0.11 or later. Put this file in the `lsp` folder of your configuration, and
-- add `vim.lsp.enable("skillsift")` to init.lua.

return {
  cmd = { "skillsift", "server" },
  -- The server is silent about files that are no skill, agent or manifest.
  filetypes = { "markdown", "json", "jsonc", "toml", "yaml" },
  root_markers = { "skillsift.toml", ".git", ".claude", ".agents" },
}
