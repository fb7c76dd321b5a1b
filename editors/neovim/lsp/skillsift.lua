-- skillsift for Neovim 0.11 or later. Put this file in the `lsp` folder of your configuration, and
-- add `vim.lsp.enable("skillsift")` to init.lua.

return {
  cmd = { "skillsift", "server" },
  -- The server is silent about files that are no skill, agent or manifest.
  filetypes = { "markdown", "json", "jsonc", "toml", "yaml" },
  root_markers = { "skillsift.toml", ".git", ".claude", ".agents" },
  before_init = function(params)
    -- Neovim 0.11 pulls only the edited buffer's diagnostics and cannot be asked to pull the others, which
    -- would leave a collision standing in the other file. Without this capability the server pushes them.
    if not vim.tbl_get(params.capabilities, "workspace", "diagnostics", "refreshSupport") then
      params.capabilities.textDocument.diagnostic = nil
    end
  end,
}
