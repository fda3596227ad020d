-- Edits the open feature file as a user would, and prints what the editor has at each point.
local function wait(what, condition)
  assert(vim.wait(60000, condition, 10), 'timed out waiting for ' .. what)
end

local function ask(method, line, text)
  vim.api.nvim_win_set_cursor(0, { line, vim.fn.getline(line):find(text, 1, true) - 1 })
  local replies = vim.lsp.buf_request_sync(0, method, vim.lsp.util.make_position_params(0, 'utf-16'), 60000)
  return select(2, next(replies)).result
end

wait('the server', function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)

vim.api.nvim_buf_set_lines(0, -1, -1, false, { 'When I subscibe to "app" on channel "😀é"', 'Then "app" is installed at ""' })
wait('two faults', function() return #vim.diagnostic.get(0) == 2 end)
local fault = vim.diagnostic.get(0, { lnum = 5 })[1]
print('fault: ' .. vim.fn.getline(6):sub(fault.col + 1, fault.end_col) .. ': ' .. fault.message)

vim.api.nvim_win_set_cursor(0, { 6, 0 })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
wait('the fix', function() return not vim.fn.getline(6):find('subscibe') end)
print('fixed: ' .. vim.fn.getline(6) .. '.')
print('hover: ' .. ask('textDocument/hover', 6, 'subscribe').contents.value)

vim.api.nvim_buf_set_lines(0, 5, 7, false, { 'When I subscribe to "app"', 'Then "app" is installed at "1"' })
local offered = ask('textDocument/completion', 7, '1').items[1]
vim.lsp.util.apply_text_edits({ offered.textEdit }, vim.api.nvim_get_current_buf(), 'utf-16')
wait('no fault', function() return #vim.diagnostic.get(0) == 0 end)
print('completed: ' .. vim.fn.getline(7))
