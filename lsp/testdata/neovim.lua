-- Works on a copy of the examples as a person would, through Neovim's own client and commands.
local function wait_for(what, holds)
  assert(vim.wait(60000, holds, 10), 'never saw ' .. what .. '\n' .. table.concat(vim.fn.getline(1, '$'), '\n') .. vim.inspect(vim.diagnostic.get()))
end

local function text()
  return table.concat(vim.fn.getline(1, '$'), '\n')
end

local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, 'c') > 0, 'no ' .. pattern)
end

local function colour(pattern)
  go_to(pattern)
  return vim.fn.synIDattr(vim.fn.synID(vim.fn.line('.'), vim.fn.col('.'), 1), 'name')
end

local function diagnosed(code)
  return function()
    return #vim.tbl_filter(function(d)
      return d.code == code or d.user_data and d.user_data.lsp.code == code
    end, vim.diagnostic.get(0)) > 0
  end
end

local function edit()
  vim.cmd('edit cart.seq')
  assert(vim.bo.filetype == 'seq', 'the file type is ' .. vim.bo.filetype)
  vim.fn.append(4, { "     clik   '#😀é'   # a slip", '  eval js`return "{{url}}" // #`', '  expect "{{1}}" matches /#"/' })
  for pattern, want in pairs({
    sequence = 'seqDeclaration', clik = 'seqVerb', ['#😀'] = 'seqString', slip = 'seqComment', ['return'] = 'javaScriptStatement',
    expect = 'seqKeyword', ['1}}'] = 'seqNumber', matches = 'seqOperator', ['#"/'] = 'seqRegex', ['button('] = 'seqBuiltin',
  }) do
    assert(colour(pattern) == want, pattern .. ' is coloured as ' .. colour(pattern))
  end
  vim.cmd('6,7delete')
  wait_for('the unknown verb', diagnosed('unknown-verb'))
end

local function complete()
  go_to('clik')
  local at = { line = 4, character = 8 }
  local replies = vim.lsp.buf_request_sync(0, 'textDocument/completion', { textDocument = { uri = vim.uri_from_bufnr(0) }, position = at }, 60000)
  local _, reply = next(replies)
  local click = vim.tbl_filter(function(item)
    return item.label == 'click'
  end, reply.result.items)[1]
  vim.lsp.util.apply_text_edits({ click.textEdit }, vim.api.nvim_get_current_buf(), 'utf-16')
  wait_for('the diagnostic go', function()
    return #vim.diagnostic.get(0) == 0
  end)
end

local function format()
  if vim.lsp.buf.format then
    vim.lsp.buf.format({ timeout_ms = 60000 })
  else
    vim.lsp.buf.formatting_sync(nil, 60000)
  end
  assert(vim.fn.getline(5) == '  click "#😀é"  # a slip', 'formatted as ' .. vim.fn.getline(5))
end

local function jump_and_rename()
  local cart = vim.api.nvim_get_current_buf()
  go_to('add-to-cart')
  vim.lsp.buf.definition()
  wait_for('the helper', function()
    return vim.fn.expand('%:t') == 'shop.seq' and vim.fn.getline('.') == 'helper add-to-cart {'
  end)
  vim.lsp.buf.rename('put-in-cart')
  wait_for('the new name', function()
    return text():find('helper put-in-cart', 1, true)
  end)
  vim.api.nvim_set_current_buf(cart)
  assert(text():find('run put-in-cart', 1, true) and not text():find('add-to-cart', 1, true), 'the caller was not renamed')
end

local function run_lens()
  vim.fn.mkdir('alone')
  vim.fn.writefile({}, 'alone/seq.toml')
  vim.fn.writefile({ '<title>Here</title>' }, 'alone/page.html')
  local page = vim.uri_from_fname(vim.fn.getcwd() .. '/alone/page.html')
  vim.fn.writefile({ 'sequence wrong {', '  goto "' .. page .. '"', '  expect title == "There", timeout: 100ms', '}' }, 'alone/wrong.seq')
  vim.cmd('edit alone/wrong.seq')
  wait_for('the lens', function()
    return #vim.lsp.codelens.get(vim.lsp.codelens.enable and { bufnr = 0 } or vim.api.nvim_get_current_buf()) == 1
  end)
  vim.lsp.codelens.run()
  wait_for('the failure', diagnosed('ASSERT_FAILED'))
  local failure = vim.diagnostic.get(0)[1]
  assert(failure.lnum == 2 and failure.message:find('Here'), vim.inspect(failure))
end

local ok, failure = pcall(function()
  edit()
  complete()
  format()
  jump_and_rename()
  run_lens()
end)
io.stdout:write(ok and 'all went well\n' or failure .. '\n')
vim.cmd(ok and 'qall!' or 'cquit!')
