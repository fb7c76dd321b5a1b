-- Run by `nvim --clean --headless -l` in the test project, with skillsift on PATH.

local editors = vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(arg[0])))
vim.opt.runtimepath:append(editors .. "/neovim")
vim.o.swapfile = false
vim.cmd("filetype on")
vim.lsp.enable("skillsift")

local function eventually(what, condition)
  local held = vim.wait(30000, condition, 20)
  assert(held, "timed out waiting until " .. what .. "; diagnostics: " .. vim.inspect(vim.diagnostic.get()))
  print("ok: " .. what .. "\n")
end

local function underlined()
  return vim.tbl_map(function(found)
    return vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]
  end, vim.diagnostic.get(0))
end

local function ask(method)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  return client:request_sync(method, params, 30000, 0).result
end

vim.cmd.edit(".claude/agents/reviewer.md")
eventually("the misspelt tool is underlined", function()
  return vim.deep_equal(underlined(), { "Grpe" })
end)

vim.fn.search("Grpe")
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return action.isPreferred
  end,
})
eventually("the quick fix corrects it", function()
  return vim.fn.getline(4) == "tools: Read, Grep" and #underlined() == 0
end)

local offered = vim.tbl_map(function(item)
  return item.label
end, ask("textDocument/completion").items)
assert(vim.list_contains(offered, "WebFetch"), vim.inspect(offered))
assert(ask("textDocument/hover").contents.value:find("Claude Code"))

vim.fn.search("draft-notes")
vim.lsp.buf.rename("changelog")
eventually("renaming the skill moves its folder and edits the agent", function()
  return vim.uv.fs_stat(".claude/skills/changelog/SKILL.md") ~= nil and vim.fn.getline(6) == "  - changelog"
end)

vim.fn.cursor(6, 6)
vim.lsp.buf.definition()
eventually("go to definition opens the skill", function()
  return vim.fn.expand("%:p"):find("changelog/SKILL.md", 1, true) ~= nil and vim.fn.getline(2) == "name: changelog"
end)

eventually("the missing template is underlined", function()
  return vim.list_contains(underlined(), "references/template.md")
end)
vim.fn.writefile({ "# Template" }, ".claude/skills/changelog/references/template.md")
eventually("creating it behind the editor's back clears the warning", function()
  return vim.list_contains(underlined(), "argument-hnt") and not vim.list_contains(underlined(), "references/template.md")
end)

vim.fn.writefile({ '{ "hooks": { "PreToolUze": [] } }' }, ".claude/settings.json")
vim.cmd("hide edit .claude/settings.json")
eventually("the misspelt event in the settings is underlined", function()
  return table.concat(underlined()):find("PreToolUze") ~= nil
end)
