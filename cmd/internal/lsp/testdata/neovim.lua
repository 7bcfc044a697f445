-- Run by TestClientNeovim, in a catalog whose definition has three fixable faults.
local config, encoding = arg[1], arg[2]

local function step(what, holds)
  assert(vim.wait(30000, holds, 10), 'timed out: ' .. what .. '\n' .. vim.inspect(vim.diagnostic.get()))
  print('ok: ' .. what)
end

local function finding(code)
  return vim.iter(vim.diagnostic.get(0)):find(function(d) return d.code == code end)
end

local function marked(d)
  return vim.api.nvim_buf_get_text(0, d.lnum, d.col, d.end_lnum, d.end_col, {})[1]
end

local function is_clean() return #vim.diagnostic.get(0) == 0 end

local exit_code
vim.cmd('filetype on')
vim.lsp.config('*', {
  capabilities = { general = { positionEncodings = { encoding } } },
  on_exit = function(code) exit_code = code end,
})
dofile(config)

vim.cmd.edit('selections/coast/selection.json')
local broken = vim.api.nvim_buf_get_lines(0, 0, -1, true)
step('a broken definition has its findings', function() return finding('DEF002') and finding('DEF004') and finding('DEF005') end)
local client = vim.lsp.get_clients({ name = 'flowvet' })[1]
assert(client.offset_encoding == encoding, client.offset_encoding)
assert(marked(finding('DEF002')) == '"4.0"', marked(finding('DEF002')))
assert(marked(finding('DEF004')) == '"aboutHash"', marked(finding('DEF004')))

local version = finding('DEF002')
vim.api.nvim_buf_set_text(0, version.lnum, version.col, version.end_lnum, version.end_col, { '"flowmcp/4.0.0"' })
step('a repair clears its finding, unsaved', function() return not finding('DEF002') and finding('DEF004') end)

local function break_again()
  vim.api.nvim_buf_set_lines(0, 0, -1, true, broken)
  step('the findings come back', function() return finding('DEF002') and finding('DEF004') and finding('DEF005') end)
end

break_again()
for _, code in ipairs({ 'DEF002', 'DEF004', 'DEF005' }) do
  vim.api.nvim_win_set_cursor(0, { finding(code).lnum + 1, finding(code).col })
  vim.lsp.buf.code_action({ context = { only = { 'quickfix' } }, apply = true })
  step('the quick fix removes ' .. code, function() return not finding(code) end)
end
step('the definition is clean', is_clean)
vim.cmd('silent write quick-fixes.txt')

break_again()
vim.lsp.buf.code_action({ context = { only = { 'source.fixAll' } }, apply = true })
step('fix all leaves it clean', is_clean)
vim.cmd('silent write fix-all.txt')

assert(os.remove('providers/tidewatch/tides.mjs'))
step('a deleted schema gives DEF006', function() return finding('DEF006') end)
assert(marked(finding('DEF006')) == '"tidewatch.tides"', marked(finding('DEF006')))

client:stop()
step('the server exits with 0', function() return exit_code == 0 end)
